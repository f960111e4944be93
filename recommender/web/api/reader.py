"""The part of the API that answers for the token's own reader."""

from typing import Any

from flask import abort

from profiles.concepts import Concept, Kind
from recommender.accounts import Section
from recommender.pipeline.given_articles import pool_of
from recommender.ranking.interests import Portrait
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.ranker import Ranker
from recommender.ranking.sections import SearchOrder
from recommender.records import ARTICLE_ACTIONS, Action, Article, exported
from recommender.times import iso
from recommender.urls import is_web_url
from recommender.web import feedback
from recommender.web.api import schemas
from recommender.web.api.routing import LARGEST_BODY, Routes, records_in
from recommender.web.listings import Listing, listing
from recommender.web.security import taking_up_to
from recommender.web.visit import visit

Json = dict[str, Any]

routes = Routes("reader", __name__, description="For the reader whose token it is")


@routes.get("/feed")
@routes.arguments(schemas.FeedQuery, location="query", as_kwargs=True)
@routes.alt_response(200, schema=schemas.Feed, success=True)
def feed(section: Section, limit: int, after: str | None) -> Json:
    """A page of stories. It is logged as impressions."""
    return _page(listing(section, limit, after))


@routes.get("/search")
@routes.arguments(schemas.SearchQuery, location="query", as_kwargs=True)
@routes.alt_response(200, schema=schemas.Feed, success=True)
def search(q: str, by: SearchOrder, limit: int, after: str | None) -> Json:
    """Stories on a subject, ranked for the reader or by popularity."""
    return _page(listing("search", limit, after, q, by))


@routes.get("/feedback")
@routes.arguments(schemas.FeedbackQuery, location="query", as_kwargs=True)
@routes.response(200, schemas.FeedbackList)
def list_feedback(action: list[Action]) -> Json:
    """All feedback that counts now, oldest first."""
    given = [piece for one in dict.fromkeys(action) for piece in visit.reader.given(one).values()]
    return {"feedback": [exported(piece) for piece in sorted(given, key=lambda piece: piece.at)]}


@routes.post("/feedback")
@routes.arguments(schemas.Feedback, as_kwargs=True)
@routes.response(201, schemas.Feedback)
def give_feedback(action: Action, target: str, until: str | None = None) -> Json:
    """Record feedback. It counts from the next request on."""
    return exported(feedback.give(action, target, until))


@routes.delete("/feedback")
@routes.arguments(schemas.Wish, location="query", as_kwargs=True)
@routes.response(204)
def undo_feedback(action: Action, target: str) -> None:
    """Take feedback back."""
    if (action in ARTICLE_ACTIONS and not is_web_url(target)) or not feedback.undo(action, target):
        abort(404, "There is no such feedback.")


@routes.get("/dial")
@routes.response(200, schemas.Dial)
def dial() -> Json:
    """The reader's own d."""
    return {"d": visit.account.d}


@routes.put("/dial")
@routes.arguments(schemas.Dial, as_kwargs=True)
@routes.response(200, schemas.Dial)
def set_dial(d: float | None) -> Json:
    """Set the reader's own d, from 0 (everyone) to 1 (only me)."""
    visit.store.accounts.set_dial(visit.account, d)
    return {"d": d}


@routes.get("/profile")
@routes.arguments(schemas.ProfileQuery, location="query", as_kwargs=True)
@routes.response(200, schemas.Profile)
def profile(kind: list[Kind], limit: int) -> Json:
    """The profile that ranks the reader's pages. Its weights sum to 1 over entities, hashtags and words."""
    reader = visit.reader
    with visit.editing() as editor:
        return as_profile(Portrait(reader, editor.stories.candidates).weights(kind, limit))


@routes.post("/rankings")
@routes.arguments(schemas.Candidates, as_kwargs=True)
@routes.response(200, schemas.Ranking)
@taking_up_to(LARGEST_BODY)
def rank(articles: list[Json]) -> Json:
    """Order the caller's own candidates for the reader. They are neither stored, grouped nor hidden."""
    candidates, reader, snapshot = records_in(articles, Article), visit.reader, visit.edition.snapshot
    with visit.editing() as editor:
        prepared = PreparedPool(snapshot, pool_of(candidates, snapshot), editor.ranker.prepared)
        ranker = Ranker(prepared, editor.ranker.settings)
        (ranking,) = ranker.rank([reader])
        scores = ranking.scores[places := ranking.best()]
        ranked = zip(places.tolist(), scores.tolist(), ranker.strategy.explain(reader, places), strict=True)
    return {"items": [{"url": candidates[n].url, "score": score, "reasons": why.reasons} for n, score, why in ranked]}


def as_profile(weights: dict[Concept, float]) -> Json:
    concepts = [{"concept": one.name, "kind": one.kind, "weight": weight} for one, weight in weights.items()]
    return {"at": iso(visit.edition.snapshot.at), "concepts": concepts}


def _page(page: Listing) -> Json:
    return {
        "at": iso(visit.edition.snapshot.at),
        "stories": [card.exported() for card in page.cards],
        "next": page.next,
    }
