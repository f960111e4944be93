"""The part of the API that tells of the whole community, or adds to it."""

import numpy as np
from flask import abort

from profiles.community import NOBODY
from profiles.concepts import Kind
from recommender.harvest import Harvest
from recommender.records import Article, Post
from recommender.store.tally import Tally
from recommender.times import iso, now
from recommender.web.api import schemas
from recommender.web.api.reader import Json, as_profile
from recommender.web.api.routing import LARGEST_BODY, Routes, records_in
from recommender.web.security import for_administrators, taking_up_to
from recommender.web.visit import visit

routes = Routes("community", __name__, description="Trends, forecasts, and the community's data")


@routes.get("/trends")
@routes.arguments(schemas.TrendsQuery, location="query", as_kwargs=True)
@routes.response(200, schemas.Trends)
def trends(limit: int) -> Json:
    """The trends that have stories, as on the page Trending."""
    reader = visit.reader
    with visit.editing():
        found = visit.edition.trending.trends(reader, limit)
    described = [
        {"concept": trend.concept.name, "kind": trend.concept.kind, "weight": trend.weight, "voices": trend.voices}
        | {"stories": [card.exported() for card in trend.cards]}
        for trend in found
    ]
    return {"at": iso(visit.edition.snapshot.at), "trends": described}


@routes.get("/trends/profile")
@routes.arguments(schemas.ProfileQuery, location="query", as_kwargs=True)
@routes.response(200, schemas.Profile)
def trend_profile(kind: list[Kind], limit: int) -> Json:
    """The trend profile of the current interval."""
    community, settings = visit.edition.snapshot.community, visit.edition.settings
    with visit.editing():
        profile = community.trend_profile(kind, settings.trend_weighting, settings.k)
        return as_profile(community.by_concept(profile, limit)[0])


@routes.get("/authors/profile")
@routes.arguments(schemas.AuthorQuery, location="query", as_kwargs=True)
@routes.response(200, schemas.Profile)
@for_administrators
def author_profile(author: str, kind: list[Kind], limit: int) -> Json:
    """The profile of an author, from the community's posts alone. For administrators."""
    snapshot, settings = visit.edition.snapshot, visit.edition.settings
    (user,) = snapshot.users([author]).tolist()
    if user == NOBODY:
        abort(404, snapshot.no_such_user(author))
    with visit.editing():
        profile = snapshot.community.user_profiles(np.array([user]), kind, settings.user_weighting)
        return as_profile(snapshot.community.by_concept(profile, limit)[0])


@routes.post("/forecasts")
@routes.arguments(schemas.Candidates, as_kwargs=True)
@routes.response(200, schemas.Forecasts)
@taking_up_to(LARGEST_BODY)
def forecast(articles: list[Json]) -> Json:
    """Forecast the shares of articles in their first 48 hours. They are not stored."""
    candidates, outlook = records_in(articles, Article), visit.edition.snapshot.outlook
    with visit.editing():
        return {"forecasts": outlook.forecasts(candidates)}


@routes.post("/posts")
@routes.arguments(schemas.NewPosts, as_kwargs=True)
@routes.response(200, schemas.Tally)
@taking_up_to(LARGEST_BODY)
@for_administrators
def add_posts(posts: list[Json]) -> Tally:
    """Add or update posts of the community. For administrators."""
    return visit.store.save(Harvest(posts=records_in(posts, Post)), now() - 1).posts


@routes.post("/articles")
@routes.arguments(schemas.NewArticles, as_kwargs=True)
@routes.response(200, schemas.Tally)
@taking_up_to(LARGEST_BODY)
@for_administrators
def add_articles(articles: list[Json]) -> Tally:
    """Add or update articles. For administrators."""
    return visit.store.save(Harvest(articles=records_in(articles, Article)), now() - 1).articles
