"""Front pages."""

import numpy as np
from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from scipy.sparse import csr_array

from profiles.community import NOBODY, Community
from profiles.concepts import Concept, Kind
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import without_echoes
from recommender.store import open_store
from recommender.web.site import Edition, NotReadyError, current_site

CARDS = 30
LISTED_CONCEPTS = 10
LISTED_USERS = 8
_LISTED_KINDS: list[Kind] = ["entity", "hashtag"]

pages = Blueprint("pages", __name__)


@pages.get("/healthz")
def health() -> ResponseReturnValue:
    try:
        return {"ready": True, "snapshot_at": _edition().snapshot.at}
    except NotReadyError:
        return {"ready": False}, 503


@pages.get("/")
def everyone() -> ResponseReturnValue:
    if name := request.args.get("user", "").strip():
        return redirect(url_for(".personal", name=name))
    return _front_page(_edition(), NOBODY)


@pages.get("/for/<path:name>")
def personal(name: str) -> ResponseReturnValue:
    edition = _edition()
    (user,) = edition.snapshot.users([name]).tolist()
    if user == NOBODY:
        abort(404, edition.snapshot.no_such_user(name))
    return _front_page(edition, user)


def _edition() -> Edition:
    site = current_site()
    with open_store(site.home.database) as store:
        return site.edition(store.settings.read())


def _front_page(edition: Edition, user: int) -> str:
    snapshot, settings, community = edition.snapshot, edition.settings, edition.snapshot.community
    # Anyone may open these pages, so they rest on public posts alone.
    cards = edition.editor.front_page(Reader(user), CARDS)
    with open_store(current_site().home.database) as store:
        dates = None if cards else store.dates()
    busiest = np.argsort(-community.user_counts.sum(axis=1)[:-1], kind="stable")[:LISTED_USERS]
    return render_template(
        "front_page.html",
        at=snapshot.at,
        name=None if user == NOBODY else snapshot.user_names[user],
        cards=cards,
        dates=dates,
        hours=settings.front_page_hours,
        trends=_leading(community, community.trend_profile(_LISTED_KINDS, settings.trend_weighting)),
        interests=_leading(community, community.user_profiles(np.array([user]), _LISTED_KINDS)),
        others=[snapshot.user_names[other] for other in busiest],
    )


def _leading(community: Community, profile: csr_array) -> list[Concept]:
    (weights,) = community.by_concept(profile, 3 * LISTED_CONCEPTS)
    return without_echoes(list(weights))[:LISTED_CONCEPTS]
