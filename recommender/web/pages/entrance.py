"""Joining, signing in and signing out."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from recommender import passwords, times
from recommender.accounts import Account, Credential
from recommender.errors import TrendweaveError
from recommender.store.credentials import INVITATIONS
from recommender.web.security import for_anyone, local_path
from recommender.web.visit import visit

routes = Blueprint("entrance", __name__)


@routes.route("/sign-in", methods=["GET", "POST"])
@for_anyone
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        if visit.visitor:
            return redirect(local_path(request.args.get("next")))
        return redirect(url_for("demo.choose")) if visit.site.invented else _sign_in_page()
    if not (account := owner_of(request.form.get("name", "").strip(), request.form.get("password", ""))):
        return _sign_in_page("That name and password do not match."), 400
    if account.is_disabled:
        return _sign_in_page("An administrator has disabled this account."), 403
    visit.sign_in(account)
    return redirect(local_path(request.values.get("next")), 303)


@routes.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    return farewell()


@routes.route("/join/<token>", methods=["GET", "POST"])
@for_anyone
def join(token: str) -> ResponseReturnValue:
    store = visit.store
    as_administrator = _invitation(token).kind == "administrator-invitation"
    is_first = as_administrator and not store.accounts.has_administrator()
    page = {"is_first": is_first, "as_administrator": as_administrator, "shortest": passwords.SHORTEST}
    if request.method != "POST":
        return render_template("entrance/join.html", **page)
    try:
        password_hash = passwords.hashed(request.form.get("password", ""))
        with store.writing():
            store.credentials.revoke(_invitation(token))  # looked up again, since two may try at once
            account = store.accounts.add(request.form.get("name", ""), password_hash, times.now(), as_administrator)
    except TrendweaveError as fault:
        return render_template("entrance/join.html", fault=fault, **page), 400
    visit.sign_in(account)
    return redirect(url_for("admin.sources.starters", first=1) if is_first else url_for("welcome.form"), 303)


def owner_of(name: str, password: str) -> Account | None:
    """Every check of a password counts against the limits."""
    rates, accounts = visit.site.rates, visit.store.accounts
    rates.count_guess(name, request.remote_addr)
    account = accounts.named(name)
    if not passwords.matches(password, accounts.password_hash(account) if account else None):
        return None
    rates.forgive_guesses(name)
    return account


def farewell() -> ResponseReturnValue:
    """The browser forgets the pages too, so that the Back button shows the next person nothing."""
    visit.sign_out()
    return redirect(url_for("entrance.sign_in"), 303), {"Clear-Site-Data": '"cache"'}


def _sign_in_page(fault: str | None = None) -> str:
    return render_template("entrance/sign_in.html", fault=fault, has_accounts=bool(visit.store.accounts.all()))


def _invitation(token: str) -> Credential:
    invitation = visit.store.credentials.find(token, times.now(), *INVITATIONS)
    return invitation or abort(404, "This link has been used, or has expired. Ask for a new one.")
