"""Blocking concepts, sources and accounts, and merging names."""

import re
from collections.abc import Sequence

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from profiles.community import NOBODY
from profiles.concepts import KINDS, Kind
from profiles.corrections import folded
from recommender import times
from recommender.errors import TrendweaveError
from recommender.prose import counted, did_you_mean
from recommender.rulings import source_name
from recommender.web.visit import visit

routes = Blueprint("rulings", __name__, url_prefix="/blocks")


@routes.get("")
def show() -> str:
    return render_template("admin/rulings.html", rulings=visit.store.rulings.all())


@routes.post("")
def add() -> ResponseReturnValue:
    rulings, snapshot, name = visit.store.rulings, visit.edition.snapshot, request.form.get("name", "").strip()
    by_whom, kind = (visit.account.name, times.now()), request.form.get("kind")
    if earlier := next((ruling for ruling in rulings.about(name) if ruling.kind == kind), None):
        state = f"counts as {earlier.merged_into}" if earlier.merged_into else "is blocked"
        raise TrendweaveError(f"{earlier.name} {state} already. To change that, undo it first.")
    match kind:
        case "concept":
            rulings.block_concept(name := _known(name, KINDS), *by_whom)
            done = f"{name} is blocked."
        case "source":
            done = _block_source(source_name(name))
        case "account":
            (user,) = snapshot.users([name]).tolist()
            if user == NOBODY:
                raise TrendweaveError(snapshot.no_such_user(name))
            rulings.block_account(name := snapshot.user_names[user], int(snapshot.user_keys[user]), *by_whom)
            done = f"{name} is blocked."
        case "merge":
            name, into = (_known(typed, ["entity"]) for typed in (name, request.form.get("into", "").strip()))
            rulings.merge(name, into, *by_whom)
            done = f"{name} counts as {into}."
        case _:
            abort(400, "That is no kind of block.")
    flash(f"{done} Pages follow within a minute.")
    return redirect(url_for(".show"), 303)


@routes.post("/<int:number>/lift")
def lift(number: int) -> ResponseReturnValue:
    if not visit.store.rulings.lift(number):
        raise TrendweaveError("That has been undone already.")
    flash("Undone. Pages follow within a minute.")
    return redirect(url_for(".show"), 303)


def _known(typed: str, kinds: Sequence[Kind]) -> str:
    """As it is spelled in the texts. A mistyped name would block nothing, or make a new entity."""
    if typed.startswith("#") and "hashtag" not in kinds:
        raise TrendweaveError("Only entities can be merged, and not hashtags.")
    names = [name for kind in kinds for name in visit.edition.snapshot.community.vocabulary.names[kind]]
    wanted = folded(typed)
    if spellings := [name for name in names if folded(name) == wanted]:
        return typed if typed in spellings else spellings[0]
    raise TrendweaveError(
        f"No {'concept' if len(kinds) > 1 else 'entity'} is called {typed!r}.{_similar(typed, names)}"
    )


def _block_source(name: str) -> str:
    """A host can be blocked before its first article."""
    articles = len(visit.store.rulings.pages_of({name}))
    if not articles and not re.fullmatch(r"[\w-]+(\.[\w-]+)+", name):
        outlets = [article.outlet for article in visit.edition.snapshot.recent.articles]
        raise TrendweaveError(f"No article is from {name!r}. Name a source as its cards do.{_similar(name, outlets)}")
    visit.store.rulings.block_source(name, visit.account.name, times.now())
    return f"All of {name} is blocked: {counted(articles, 'stored article')}, and any to come."


def _similar(typed: str, names: list[str]) -> str:
    wanted = folded(typed)[:100]
    return did_you_mean(wanted, {folded(name): name for name in names if name[:2].casefold() == wanted[:2]}, cutoff=0.7)
