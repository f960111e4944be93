"""The community's sources. A request only records what is wanted; the collector does the fetching."""

from typing import get_args

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from recommender import times
from recommender.errors import TrendweaveError
from recommender.prose import counted
from recommender.sources.formats.opml import LONGEST_TITLE, read_opml, write_opml
from recommender.sources.live.addresses import source_at, starter_packs
from recommender.sources.uploads import MOST_FEEDS
from recommender.subscriptions import SOURCE_KINDS, Condition, Source
from recommender.web.security import local_path, taking_up_to
from recommender.web.visit import visit

LARGEST_OPML = 2_000_000  # bytes

routes = Blueprint("sources", __name__)


@routes.get("/sources")
def show(fault: str | None = None) -> str:
    conditions = get_args(Condition)
    sources = sorted(visit.store.sources.all(), key=lambda s: (conditions.index(s.condition), s.name.casefold()))
    return render_template("admin/sources.html", sources=sources, kinds=SOURCE_KINDS, fault=fault)


@routes.post("/sources/new")
def add() -> ResponseReturnValue:
    stored, typed = visit.store.sources, {name: text.strip() for name, text in request.form.items()}
    try:
        source = source_at(typed.get("address", ""), next((k for k in SOURCE_KINDS if k == typed.get("kind")), None))
    except TrendweaveError as fault:
        return show(str(fault)), 400
    source.subject, source.token = typed.get("subject", "")[:LONGEST_TITLE] or None, typed.get("token") or None
    if stored.renew_token(source):
        flash("That source has the new token.")
    elif known := stored.find(source):
        return show(f"{known.name} is a source already."), 400
    else:
        stored.subscribe([source])
        flash(f"Added. {_when_fetched()}")
    return redirect(url_for(".show"), 303)


@routes.post("/sources")
def change() -> ResponseReturnValue:
    """A button is named for its action, and its value is the source's number."""
    stored = visit.store.sources
    action = next((name for name in ("pause", "poll", "remove") if name in request.form), None) or abort(400)
    number = request.form.get(action, 0, type=int)
    source = stored.numbered(max(number, 0))
    name = source.name[:LONGEST_TITLE]
    if action == "remove":
        stored.remove(number)
        flash(f"Removed {source.address[:LONGEST_TITLE]}. What it collected stays until it expires.")
    elif action == "pause":
        stored.change(number, paused=True)
        flash(f"Paused {name}.")
    else:
        stored.change(number, paused=False, next_try=0)
        flash(_when_fetched())
    return redirect(local_path(request.form.get("next")), 303)


@routes.get("/sources.opml")
def export() -> Response:
    headers = {"Content-Disposition": "attachment; filename=trendweave.opml"}
    return Response(write_opml(visit.store.sources.all()), mimetype="text/x-opml", headers=headers)


@routes.post("/sources.opml")
@taking_up_to(LARGEST_OPML)
def import_() -> ResponseReturnValue:
    if not (file := request.files.get("file")):
        raise TrendweaveError("Choose an OPML file first.")
    try:
        entries = list(read_opml(file.read()))
    except ValueError as fault:
        raise TrendweaveError(f"Nothing was added: {fault}.") from None
    if not 0 < len(feeds := [entry for entry in entries if isinstance(entry, Source)]) <= MOST_FEEDS:
        raise TrendweaveError(
            f"Nothing was added: a file needs 1 to {MOST_FEEDS:,} feeds, and this has {len(feeds):,}."
        )
    tally, skipped = visit.store.sources.subscribe(feeds), len(entries) - len(feeds)
    flash(
        f"Added {counted(tally.new, 'feed')}."
        + (f" Here already: {tally.unchanged:,}." if tally.unchanged else "")
        + (f" Left out {skipped:,} whose address is not http or https." if skipped else "")
    )
    return redirect(url_for(".show"), 303)


@routes.get("/starter-sources")
def starters() -> str:
    polls = times.DAY // (visit.store.settings.read().poll_minutes * times.MINUTE)
    return render_template("admin/starter_sources.html", packs=starter_packs(), on=_switched_on(), polls=polls)


@routes.post("/starter-sources")
def choose_starters() -> ResponseReturnValue:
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
    return redirect(url_for(".starters"), 303)


def _offers() -> dict[str, list[Source]]:
    return starter_packs() | {"stream": [source_at("", "bluesky-stream")]}


def _switched_on() -> set[str]:
    return {name for name, sources in _offers().items() if visit.store.sources.has_all(sources)}


def _when_fetched() -> str:
    if visit.site.collects:
        return "It is being fetched; reload this page in a moment to see how that went."
    return "It is fetched once this site collects."
