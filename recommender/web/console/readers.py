"""Inviting, disabling and deleting readers."""

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from recommender import times
from recommender.accounts import Account, CredentialKind
from recommender.errors import TrendweaveError
from recommender.store.credentials import INVITATIONS
from recommender.web.visit import visit

routes = Blueprint("readers", __name__)


@routes.get("/readers")
def show() -> str:
    waiting, link = visit.store.credentials.all(times.now(), *INVITATIONS), session.pop("new_link", None)
    readers = sorted(visit.store.accounts.all(), key=lambda account: account.name.casefold())
    return render_template("admin/readers.html", link=link, waiting=waiting, readers=readers)


@routes.post("/invitations")
def invite() -> ResponseReturnValue:
    kind: CredentialKind = "administrator-invitation" if "administrator" in request.form else "invitation"
    token = visit.store.credentials.issue(kind, visit.account, times.now(), request.form.get("label", ""))
    session["new_link"] = url_for("entrance.join", token=token, _external=True)
    return redirect(url_for(".show"), 303)


@routes.post("/invitations/<int:number>/revoke")
def revoke(number: int) -> ResponseReturnValue:
    waiting = {one.number: one for one in visit.store.credentials.all(times.now(), *INVITATIONS)}
    visit.store.credentials.revoke(waiting.get(number) or abort(404, "That invitation has been used or revoked."))
    flash("That link no longer works.")
    return redirect(url_for(".show"), 303)


@routes.post("/readers")
def change() -> ResponseReturnValue:
    """A button is named `disable` or `enable`, and its value is the account's number."""
    disabling = "disable" in request.form
    account = _somebody_else(request.form.get("disable" if disabling else "enable", 0, type=int))
    visit.store.accounts.set_disabled(account, disabling)
    flash(f"{account.name} is signed out, and cannot sign in." if disabling else f"{account.name} can sign in again.")
    return redirect(url_for(".show"), 303)


@routes.get("/readers/<int:number>/delete")
def confirm(number: int) -> str:
    return render_template("admin/delete_reader.html", reader=_somebody_else(number))


@routes.post("/readers/<int:number>/delete")
def delete(number: int) -> ResponseReturnValue:
    account = _somebody_else(number)
    if request.form.get("name", "").strip().casefold() != account.name.casefold():
        raise TrendweaveError("That is not their name. Nothing was deleted.")
    visit.store.accounts.remove(account)
    flash(f"{account.name} and all their data are deleted.")
    return redirect(url_for(".show"), 303)


def _somebody_else(number: int) -> Account:
    account = next((account for account in visit.store.accounts.all() if account.number == number), None)
    if account == visit.account:
        raise TrendweaveError("That is your own account. You can delete it under Account.")
    return account or abort(404, "There is no such reader.")
