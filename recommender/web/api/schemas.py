"""What the API takes and gives."""

from typing import Any

from marshmallow import Schema, fields
from marshmallow.validate import Length, OneOf, Range, Regexp

from profiles.concepts import KINDS
from recommender.records import ACTIONS
from recommender.web.listings import LONGEST_QUERY

MOST_CANDIDATES = 500
MOST_RECORDS = 1_000
LONGEST_CANDIDATE = 2_000  # characters of a title or summary


def _about(description: str = "", **more: Any) -> dict[str, Any]:
    return {"metadata": ({"description": description} if description else {}) | more}


def _time(description: str = "", **options: Any) -> fields.String:
    return fields.String(**_about(description, format="date-time", examples=["2026-06-09T08:00:00Z"]), **options)


def _url() -> fields.String:
    return fields.String(
        required=True, **_about("http or https", format="url", examples=["https://news.example/a-story"])
    )


def _number(least: int, most: int, default: int) -> fields.Integer:
    return fields.Integer(load_default=default, validate=Range(least, most))


class Error(Schema):
    code = fields.Integer(required=True)
    status = fields.String(required=True)
    message = fields.String(required=True)
    errors = fields.Dict(fields.String(), fields.String(), required=True, **_about("Faults by field, if any"))


class Article(Schema):
    url = _url()
    title = fields.String(required=True)
    published_at = _time(allow_none=True)
    summary = fields.String(allow_none=True)
    source = fields.String(allow_none=True)
    topic = fields.String(allow_none=True)
    shares = fields.Integer(allow_none=True, validate=Range(0), **_about("The settled count of its first 48 hours"))
    image = fields.String(allow_none=True)
    from_link = fields.Boolean(allow_none=True, **_about("It is known only because it was shared"))


class Candidate(Article):
    title = fields.String(required=True, validate=Length(max=LONGEST_CANDIDATE))
    summary = fields.String(allow_none=True, validate=Length(max=LONGEST_CANDIDATE))


class Post(Schema):
    author = fields.String(required=True)
    created_at = _time(required=True)
    text = fields.String(required=True)
    id = fields.String(allow_none=True)
    links = fields.List(fields.String(), allow_none=True, **_about("Otherwise they are taken from the text"))
    hashtags = fields.List(fields.String(), allow_none=True)
    repost = fields.Boolean(allow_none=True)
    author_handle = fields.String(allow_none=True)
    original_author = fields.String(allow_none=True)
    repost_of = fields.String(allow_none=True)
    quote_of = fields.String(allow_none=True)
    quoted_links = fields.List(fields.String(), allow_none=True)


class Paging(Schema):
    limit = _number(1, 100, default=20)
    after = fields.String(load_default=None, validate=Length(max=100), **_about("The `next` of the page before"))


class FeedQuery(Paging):
    section = fields.String(load_default="for-you", validate=OneOf(["for-you", "rising", "latest", "saved"]))


class SearchQuery(Paging):
    q = fields.String(required=True, validate=[Length(1, LONGEST_QUERY), Regexp(r"\s*\S", error="It is blank.")])
    by = fields.String(load_default="personal", validate=OneOf(["personal", "popular"]))


class Story(Article):
    headline = fields.String(required=True, **_about("The title, made readable if it came from an address"))
    score = fields.Float(required=True, allow_none=True)
    reasons = fields.List(fields.String(), required=True)
    terms = fields.Dict(fields.String(), fields.Float(), required=True, **_about("They add up to the score"))
    versions = fields.List(fields.Nested(Article), required=True)
    sharers = fields.Integer(required=True)
    first_sharers = fields.List(fields.String(), required=True)


class Feed(Schema):
    at = _time("The moment of the snapshot", required=True)
    stories = fields.List(fields.Nested(Story), required=True)
    next = fields.String(required=True, allow_none=True)


class Wish(Schema):
    action = fields.String(required=True, validate=OneOf(ACTIONS))
    target = fields.String(required=True, **_about("An article's URL, an account, a source, or some words"))


class Feedback(Wish):
    at = _time(dump_only=True)
    until = _time("From then on it no longer counts", allow_none=True)


class FeedbackQuery(Schema):
    action = fields.List(fields.String(validate=OneOf(ACTIONS)), load_default=list(ACTIONS))


class FeedbackList(Schema):
    feedback = fields.List(fields.Nested(Feedback), required=True)


class Dial(Schema):
    d = fields.Float(required=True, allow_none=True, validate=Range(0, 1), **_about("null for the site's default"))


class ProfileQuery(Schema):
    kind = fields.List(fields.String(validate=OneOf(KINDS)), load_default=["entity", "hashtag"])
    limit = _number(1, 10_000, default=100)


class AuthorQuery(ProfileQuery):
    author = fields.String(required=True, validate=Length(1, 300))


class Weight(Schema):
    concept = fields.String(required=True)
    kind = fields.String(required=True, validate=OneOf(KINDS))
    weight = fields.Float(required=True)


class Profile(Schema):
    at = _time(required=True)
    concepts = fields.List(fields.Nested(Weight), required=True)


class TrendsQuery(Schema):
    limit = _number(1, 50, default=10)


class Trend(Weight):
    voices = fields.List(fields.Integer(), required=True, **_about("In each of the last intervals, oldest first"))
    stories = fields.List(fields.Nested(Story), required=True)


class Trends(Schema):
    at = _time(required=True)
    trends = fields.List(fields.Nested(Trend), required=True)


class Candidates(Schema):
    articles = fields.List(fields.Nested(Candidate), required=True, validate=Length(1, MOST_CANDIDATES))


class Ranked(Schema):
    url = _url()
    score = fields.Float(required=True)
    reasons = fields.List(fields.String(), required=True)


class Ranking(Schema):
    items = fields.List(fields.Nested(Ranked), required=True)


class Forecast(Schema):
    url = _url()
    predicted_shares = fields.Float(required=True, **_about("With the basis `prior`, it only orders articles"))
    basis = fields.String(required=True, validate=OneOf(["count", "early shares", "forecast", "prior"]))
    scale = fields.String(required=True, validate=OneOf(["stream", "imported", "sharers"]))
    low = fields.Integer(**_about("With `high`, an 80% interval"))
    high = fields.Integer()
    top_chance = fields.Float(**_about("Of reaching the most shared tenth"))


class Forecasts(Schema):
    forecasts = fields.List(fields.Nested(Forecast), required=True)


class NewPosts(Schema):
    posts = fields.List(fields.Nested(Post), required=True, validate=Length(1, MOST_RECORDS))


class NewArticles(Schema):
    articles = fields.List(fields.Nested(Article), required=True, validate=Length(1, MOST_RECORDS))


class Tally(Schema):
    new = fields.Integer(required=True)
    updated = fields.Integer(required=True)
    unchanged = fields.Integer(required=True)
