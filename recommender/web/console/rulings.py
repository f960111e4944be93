"""Blocking concepts, sources and accounts, and merging names."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from profiles.community import NOBODY
from recommender import times
from recommender.errors import TrendweaveError
from recommender.ranking.chronicle import Chronicle
from recommender.web.visit import visit

_NOT_YET = "Nothing has that name just now, so check its spelling."

routes = Blueprint("rulings", __name__, url_prefix="/blocks")


@routes.get("")
def show() -> str:
    return render_template("admin/rulings.html", rulings=visit.store.rulings.all())


@routes.post("")
def add() -> ResponseReturnValue:
    rulings, snapshot, name = visit.store.rulings, visit.edition.snapshot, request.form.get("name", "").strip()
    by_whom, chronicle, done = (visit.account.name, times.now()), Chronicle(snapshot), f"{name} is blocked."
    match request.form.get("kind"):
        case "concept":
            is_known = bool(chronicle.called(name))
            rulings.block_concept(name, *by_whom)
        case "source":
            with visit.editing() as editor:
                is_known = bool(editor.stories.candidates.from_source(name))
            rulings.block_source(name, *by_whom)
        case "account":
            (user,) = snapshot.users([name]).tolist()
            if not (is_known := user != NOBODY):
                raise TrendweaveError(snapshot.no_such_user(name))
            rulings.block_account(name, int(snapshot.user_keys[user]), *by_whom)
        case "merge":
            into = _entity(chronicle, request.form.get("into", "").strip())
            is_known, done = any(one.kind == "entity" for one in chronicle.called(name)), f"{name} counts as {into}."
            rulings.merge(name, into, *by_whom)
        case _:
            abort(400, "That is no kind of block.")
    flash(f"{done} {'Pages follow within a minute.' if is_known else _NOT_YET}")
    return redirect(url_for(".show"), 303)


@routes.post("/<int:number>/lift")
def lift(number: int) -> ResponseReturnValue:
    if not visit.store.rulings.lift(number):
        raise TrendweaveError("That has been undone already.")
    flash("Undone. Pages follow within a minute.")
    return redirect(url_for(".show"), 303)


def _entity(chronicle: Chronicle, typed: str) -> str:
    """As it is spelled in the texts, or the merge would make a third name."""
    known = [concept.name for concept in chronicle.called(typed) if concept.kind == "entity"]
    return known[0] if known and typed not in known else typed
