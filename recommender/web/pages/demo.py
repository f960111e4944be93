"""Stepping into an account with no password. Only the demo has these routes."""

from itertools import count

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from recommender import times
from recommender.ranking.interests import Portrait
from recommender.ranking.readers import load_readers
from recommender.web.security import for_anyone
from recommender.web.visit import visit

routes = Blueprint("demo", __name__, url_prefix="/demo")


@routes.get("")
@for_anyone
def choose() -> ResponseReturnValue:
    accounts, snapshot = [one for one in visit.store.accounts.all() if not one.is_disabled], visit.edition.snapshot
    readers = load_readers(visit.store, snapshot, [account.key for account in accounts], visit.now + 1)
    with visit.editing() as editor:
        samples = [
            (account, list(Portrait(reader, editor.stories.candidates).weights(["hashtag"], 2)))
            for account, reader in zip(accounts, readers, strict=True)
        ]
    return render_template("entrance/demo.html", samples=samples)


@routes.post("")
@for_anyone
def step_in() -> ResponseReturnValue:
    accounts = visit.store.accounts
    if name := request.form.get("name"):
        visit.sign_in(accounts.named(name) or abort(404, "The demo has no such reader."))
        return redirect(url_for("reading.for_you"), 303)
    free_name = next(name for number in count(1) if not accounts.named(name := f"newcomer_{number}"))
    visit.sign_in(accounts.add(free_name, None, times.now()))
    return redirect(url_for("welcome.form"), 303)
