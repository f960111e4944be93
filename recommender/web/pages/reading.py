"""The sections of the paper."""

from typing import Any

import numpy as np
from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from recommender.accounts import Section
from recommender.ranking import sections
from recommender.ranking.sections import SearchOrder
from recommender.ranking.trending import Trend
from recommender.web.front_pages import Picks
from recommender.web.listings import LONGEST_QUERY, listing, log_showing
from recommender.web.pages.reactions import MUTE_DAYS
from recommender.web.visit import visit

CARDS = 20
TRENDS, TRENDS_IN_BRIEF = 12, 8
HIDDEN_ON_A_PAGE = 30
EXAMPLES_OF_A_MUTE = 5

routes = Blueprint("reading", __name__)


@routes.get("/")
def for_you() -> ResponseReturnValue:
    return _section("for-you", default_d=visit.edition.settings.d)


@routes.get("/rising")
def rising() -> ResponseReturnValue:
    return _section("rising", fresh_for=sections.FRESH_FOR, outlook=visit.edition.snapshot.outlook)


@routes.get("/latest")
def latest() -> ResponseReturnValue:
    return _section("latest")


@routes.get("/saved")
def saved() -> ResponseReturnValue:
    return _section("saved")


@routes.get("/search")
def search() -> ResponseReturnValue:
    query = request.args.get("q", "")[:LONGEST_QUERY].strip()
    by: SearchOrder = "popular" if request.args.get("by") == "popular" else "personal"
    found = listing("search", CARDS, request.args.get("after"), query, by) if query else None
    return render_template(
        "reading/search.html", listing=found, query=query, by=by, trends=_trends(TRENDS_IN_BRIEF, with_cards=False)
    )


@routes.get("/trending")
def trending() -> ResponseReturnValue:
    trends = _trends(TRENDS, with_cards=True)
    showing = log_showing("trending", Picks([card for trend in trends for card in trend.cards]))
    return render_template("reading/trending.html", trends=trends, showing=showing)


@routes.get("/hidden")
def hidden() -> ResponseReturnValue:
    reader, snapshot = visit.reader, visit.edition.snapshot
    skip = max(request.args.get("skip", 0, type=int), 0)
    end = skip + HIDDEN_ON_A_PAGE
    turned_down = list(reversed(reader.given("less").values()))
    opened = [piece for key, piece in reversed(reader.given("open").items()) if key not in reader.given("less")]
    with visit.editing() as editor:
        stories, mutes = editor.stories, []
        for mute in reader.mutes:
            places = np.flatnonzero(stories.muted_by(mute))
            mutes.append((mute, len(places), stories.cards(places[:EXAMPLES_OF_A_MUTE], places)))
        less, read = (sections.cards_of(visit.store, snapshot, some[skip:end]) for some in (turned_down, opened))
        shared = len(stories.leads(np.flatnonzero(stories.shared(reader))))
    older = end if max(len(turned_down), len(opened)) > end else None
    return render_template(
        "reading/hidden.html", mutes=mutes, less=less, read=read, shared=shared, older=older, lengths=MUTE_DAYS
    )


def _section(section: Section, **more: Any) -> str:
    page = listing(section, CARDS, request.args.get("after"))
    return render_template(
        f"reading/{section.replace('-', '_')}.html",
        listing=page,
        trends=_trends(TRENDS_IN_BRIEF, with_cards=False),
        **more,
    )


def _trends(size: int, with_cards: bool) -> list[Trend]:
    reader = visit.reader
    with visit.editing():
        return visit.edition.trending.trends(reader, size, with_cards)
