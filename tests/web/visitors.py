"""The app in this process, and visitors who use its links and forms as a browser with no JavaScript would."""

from contextlib import contextmanager
from functools import cache

from selectolax.lexbor import LexborHTMLParser

from recommender import passwords, times
from recommender.sources.uploads import read_uploads
from recommender.store import open_store
from recommender.web import create_app
from recommender.web.site import Site
from tasks.jobs import do_job
from tests.harness import NOW, NOW_SECONDS

PASSWORD = "correct horse"


@cache
def _password_hash():
    return passwords.hashed(PASSWORD)


class Paper:
    """An installation that is served as of NOW, or live."""

    def __init__(self, trendweave, live=False, **options):
        self.trendweave, self._live = trendweave, live
        self.site = Site(trendweave.home, "now" if live else NOW_SECONDS, **options)
        self.app = create_app(self.site)

    @contextmanager
    def store(self):
        self.site.ledger.settle()
        with open_store(self.trendweave.home.database) as store:
            yield store

    def publish(self, records=()):
        """What `serve` does in the background."""
        if records:
            self.trendweave.load(records)
        with self.store() as store:
            read_uploads(self.trendweave.home, store, times.now() if self._live else NOW_SECONDS - 1)
        self.trendweave.run("refresh", *(() if self._live else ("--at", NOW)))

    def do_jobs(self):
        """Likewise."""
        with self.store() as store:
            while job := store.jobs.take_next():
                do_job(job, self.trendweave.home, store, self.site.moment, None)

    def stranger(self):
        return Visitor(self.app.test_client())

    def reader(self, name, administrator=False):
        visitor = self.stranger()
        with self.store() as store:
            visitor.account = store.accounts.add(name, _password_hash(), times.now(), administrator)
            visitor.token = store.credentials.issue("api", visitor.account, times.now())
            with visitor.client.session_transaction() as session:
                session["token"] = store.credentials.issue("session", visitor.account, times.now())
        return visitor


class Visitor:
    token = None

    def __init__(self, client):
        self.client = client

    def open(self, path, **query):
        return self._arrive(self.client.get(path, query_string=query or None, follow_redirects=True))

    def follow(self, text, within=None):
        return self.open(next(a for a in (within or self.page).css("a") if a.text() == text).attributes["href"])

    def press(self, label, within=None, /, **typed):
        """Submit the form that has this button, with its defaults and what is typed."""
        button = next(b for b in (within or self.page).css("button") if label in (b.text(), b.attrs.get("aria-label")))
        form = button
        while form.tag != "form":
            form = form.parent
        fields = {}
        for one in form.css("input[name]:not([type=checkbox], [type=radio], [type=file]), input[checked]"):
            fields.setdefault(one.attrs["name"], []).append(one.attrs.get("value") or "")
        for select in form.css("select[name]"):
            option = select.css_first("option[selected]") or select.css_first("option")
            fields[select.attrs["name"]] = option.attrs.get("value", option.text()) or ""
        fields |= {button.attrs["name"]: button.attrs.get("value") or ""} if "name" in button.attrs else {}
        return self._arrive(self.client.post(form.attrs["action"], data=fields | typed, follow_redirects=True))

    def post(self, path, **fields):
        """Past the pages' own forms, but with a valid CSRF token."""
        self.open("/account")
        token = self.page.css_first("[name=csrf_token]").attrs["value"]
        return self.client.post(path, data={"csrf_token": token} | fields)

    def api(self, method, path, json=None, **query):
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        return self.client.open(f"/api/v1{path}", method=method, json=json, query_string=query, headers=headers)

    def card(self, headline):
        return next(card for card in self.page.css(".card") if card.css_first(".headline").text() == headline)

    @property
    def headlines(self):
        return [headline.text() for headline in self.page.css(".card .headline")]

    @property
    def text(self):
        return " ".join(self.page.css_first("main").text(separator=" ").split())

    @property
    def secret(self):
        return self.page.css_first("#secret").attrs["value"]

    def _arrive(self, response):
        self.response, self.page = response, LexborHTMLParser(response.text)
        self.status, self.path = response.status_code, response.request.path
        return self
