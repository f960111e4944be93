"""What an administrator needs to open the site: its first sources, and invitations."""

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from recommender import times
from recommender.accounts import CredentialKind
from recommender.sources.live.addresses import source_at, starter_packs
from recommender.store.credentials import INVITATIONS
from recommender.subscriptions import Source
from recommender.web.security import for_administrators
from recommender.web.visit import visit

routes = Blueprint("admin", __name__, url_prefix="/admin")


@routes.get("/starter-sources")
@for_administrators
def starter_sources() -> ResponseReturnValue:
    polls = times.DAY // (visit.store.settings.read().poll_minutes * times.MINUTE)
    return render_template("admin/starter_sources.html", packs=starter_packs(), on=_switched_on(), polls=polls)


@routes.post("/starter-sources")
@for_administrators
def choose_starter_sources() -> ResponseReturnValue:
    stored, chosen = visit.store.sources, set(request.form.getlist("on"))
    with visit.store.writing():
        dropped = _switched_on() - chosen
        for name, sources in _offers().items():
            if name in chosen:
                stored.subscribe(sources)
            elif name in dropped:
                stored.unsubscribe(sources)
    if "first" in request.args:
        return redirect(url_for("welcome.form"), 303)
    flash("Saved.")
    return redirect(url_for(".starter_sources"), 303)


@routes.get("/invitations")
@for_administrators
def invitations() -> ResponseReturnValue:
    waiting, link = visit.store.credentials.of(visit.account, times.now(), *INVITATIONS), session.pop("new_link", None)
    return render_template("admin/invitations.html", link=link, waiting=waiting, readers=visit.store.accounts.all())


@routes.post("/invitations")
@for_administrators
def invite() -> ResponseReturnValue:
    kind: CredentialKind = "administrator-invitation" if "administrator" in request.form else "invitation"
    label = request.form.get("label", "")
    token = visit.store.credentials.issue(kind, visit.account, times.now(), label)
    session["new_link"] = url_for("entrance.join", token=token, _external=True)
    return redirect(url_for(".invitations"), 303)


@routes.post("/invitations/<int:number>/revoke")
@for_administrators
def revoke_invitation(number: int) -> ResponseReturnValue:
    if not visit.store.credentials.revoke_own(visit.account, number, times.now(), *INVITATIONS):
        abort(404, "That invitation has been used or revoked.")
    flash("That link no longer works.")
    return redirect(url_for(".invitations"), 303)


def _offers() -> dict[str, list[Source]]:
    return starter_packs() | {"stream": [source_at("", "bluesky-stream")]}


def _switched_on() -> set[str]:
    return {name for name, sources in _offers().items() if visit.store.sources.has_all(sources)}
