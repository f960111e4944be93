"""A reader's password, tokens and data."""

import msgspec
from flask import Blueprint, Response, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from recommender import passwords, times
from recommender.errors import TrendweaveError
from recommender.personal_data import personal_data
from recommender.web.pages.entrance import farewell, owner_of
from recommender.web.visit import visit

MOST_TOKENS = 20

routes = Blueprint("account", __name__, url_prefix="/account")


@routes.get("")
def show() -> str:
    credentials, account, now = visit.store.credentials, visit.account, times.now()
    return render_template(
        "account.html",
        tokens=credentials.of(account, now, "api"),
        feeds=credentials.of(account, now, "feed"),
        has_password=visit.store.accounts.password_hash(account) is not None,
        shortest=passwords.SHORTEST,
        new_token=session.pop("new_token", None),
        new_feed=session.pop("new_feed", None),
    )


@routes.post("/password")
def change_password() -> ResponseReturnValue:
    account = visit.account
    _confirm_password()
    visit.store.accounts.set_password(account, passwords.hashed(request.form.get("new_password", "")))
    visit.sign_in(account)
    flash("Your password is changed. Your other sessions, your tokens and your private feed have ended.")
    return redirect(url_for(".show"), 303)


@routes.post("/tokens")
def make_token() -> ResponseReturnValue:
    credentials, label = visit.store.credentials, request.form.get("label", "").strip()
    if len(credentials.of(visit.account, times.now(), "api")) >= MOST_TOKENS:
        raise TrendweaveError(f"A reader can have {MOST_TOKENS} tokens. Revoke one first.")
    session["new_token"] = credentials.issue("api", visit.account, times.now(), label)
    return redirect(url_for(".show"), 303)


@routes.post("/feed")
def make_feed() -> ResponseReturnValue:
    token = visit.store.credentials.reissue("feed", visit.account, times.now())
    session["new_feed"] = url_for("atom.picks", token=token, _external=True)
    return redirect(url_for(".show"), 303)


@routes.post("/tokens/<int:number>/revoke")
def revoke(number: int) -> ResponseReturnValue:
    if not visit.store.credentials.revoke_own(visit.account, number, times.now(), "api", "feed"):
        abort(404, "You have no such token.")
    flash("Revoked.")
    return redirect(url_for(".show"), 303)


@routes.get("/export")
def export() -> ResponseReturnValue:
    visit.site.ledger.settle()
    content = msgspec.json.format(msgspec.json.encode(personal_data(visit.store, visit.account)))
    headers = {"Content-Disposition": "attachment; filename=trendweave.json", "Cache-Control": "no-store"}
    return Response(content, mimetype="application/json", headers=headers)


@routes.post("/delete")
def delete() -> ResponseReturnValue:
    _confirm_password()
    visit.store.accounts.remove(visit.account)
    goodbye = farewell()
    flash("Your account and all its data are deleted.")
    return goodbye


def _confirm_password() -> None:
    """The demo's accounts have none."""
    if visit.store.accounts.password_hash(visit.account) and not owner_of(
        visit.account.name, request.form.get("password", "")
    ):
        raise TrendweaveError("That is not your current password. Nothing was changed.")
