"""One request: who asks, and what is read for them. Each part is fetched once, when it is first needed."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import cast

from flask import current_app, g, request, session
from flask_wtf.csrf import generate_csrf
from werkzeug.exceptions import Unauthorized
from werkzeug.local import LocalProxy

from recommender import times
from recommender.accounts import Account, Credential, CredentialKind
from recommender.health.findings import Finding, findings
from recommender.health.vitals import Vitals
from recommender.ranking.front_page import Editor
from recommender.ranking.readers import Reader, feedback_time, load_readers
from recommender.store import Store
from recommender.web.site import Edition, Site

API_ROOT, METRICS_PATH = "/api/", "/metrics"


class Visit:
    def __init__(self, site: Site) -> None:
        self.site, self.opened = site, ExitStack()
        self.is_api = request.path.startswith(API_ROOT) or request.path == METRICS_PATH

    @cached_property
    def store(self) -> Store:
        return self.opened.enter_context(self.site.store())

    @cached_property
    def credential(self) -> Credential | None:
        """The API takes no cookie, so no other site can make a browser call it."""
        kinds: list[CredentialKind]
        if self.is_api:
            given, kinds = request.authorization, ["api", "metrics"] if request.path == METRICS_PATH else ["api"]
            token = given.token if given and given.type == "bearer" else None
        else:
            token, kinds = session.get("token"), ["session"]
        return self.store.credentials.find(token, times.now(), *kinds) if token else None

    @cached_property
    def visitor(self) -> Account | None:
        return self.store.accounts.numbered(self.credential.account) if self.credential else None

    @property
    def account(self) -> Account:
        if self.visitor is None:
            raise Unauthorized
        return self.visitor

    @cached_property
    def edition(self) -> Edition:
        return self.site.edition(self.store.settings.read(), self.store.experiments.running())

    @cached_property
    def vitals(self) -> Vitals:
        return Vitals.measure(self.site.home, self.store, self.site.moment, *self.site.published())

    @property
    def findings(self) -> list[Finding]:
        return findings(self.vitals, is_served=True, collects=self.site.collects)

    @property
    def now(self) -> int:
        """The time of what the reader does. With a fixed moment it is just before that, so that it counts."""
        return times.now() if self.site.moment == "now" else self.edition.snapshot.at - 1

    @cached_property
    def reader(self) -> Reader:
        snapshot = self.edition.snapshot
        at = feedback_time(snapshot, self.site.moment)
        return load_readers(self.store, snapshot, [self.account.key], at, own_dials=True)[0]

    def forget_reader(self) -> None:
        """After their feedback has changed."""
        vars(self).pop("reader", None)

    @contextmanager
    def editing(self) -> Iterator[Editor]:
        editor = self.edition.editor
        with self.site.ranking:
            yield editor

    def sign_in(self, account: Account) -> None:
        self.sign_out()
        session["token"] = self.store.credentials.issue("session", account, times.now())
        session.permanent = True
        generate_csrf()  # now, since a cookie that changes with a page keeps the Back button from showing it as it was

    def sign_out(self) -> None:
        if self.credential:
            self.store.credentials.revoke(self.credential)
        session.clear()


def _current() -> Visit:
    if "visit" not in g:
        g.visit = Visit(current_app.extensions["site"])
    return g.visit


def end_visit(_: BaseException | None) -> None:
    if ended := g.pop("visit", None):
        ended.opened.close()


visit = cast(Visit, LocalProxy(_current))
