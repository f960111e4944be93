"""What a file or a poll yields, and a batch of that to be stored in one transaction."""

from collections.abc import Iterable
from typing import NamedTuple, Self, assert_never

import msgspec
from msgspec import field

from recommender.records import Article, Feedback, Placing, Post
from recommender.subscriptions import Source


class FeedItem(NamedTuple):
    article: Article
    placing: Placing


class Card(NamedTuple):
    """What a post says of the page that it links to."""

    article: Article


class Removal(msgspec.Struct, frozen=True, kw_only=True):
    """Of one post, or of an author's posts up to a time."""

    post_id: str | None = None
    author: str | None = None
    at: int = 0
    for_good: bool = True
    """If not, the posts are stored again should they reappear."""


class Renaming(NamedTuple):
    author: str
    handle: str


class Skipped(NamedTuple):
    """Left out on purpose. It is reported, but is no fault."""

    cause: str


class Unreadable(NamedTuple):
    """A fault in one part of a document, whose other parts are still read."""

    cause: str


Item = Post | Article | Placing | Feedback | FeedItem | Card | Removal | Renaming | Source | Skipped | Unreadable


class Harvest(msgspec.Struct, kw_only=True):
    posts: list[Post] = field(default_factory=list)
    articles: list[Article] = field(default_factory=list)
    placings: list[Placing] = field(default_factory=list)
    feedback: list[Feedback] = field(default_factory=list)
    feed_items: list[Article] = field(default_factory=list)
    positions: list[Placing] = field(default_factory=list)
    """Of the feed items."""
    cards: list[Article] = field(default_factory=list)
    removals: list[Removal] = field(default_factory=list)
    handles: dict[str, str] = field(default_factory=dict)
    follows: dict[str, list[str]] = field(default_factory=dict)
    """All whom each of these authors follows."""
    subscriptions: list[Source] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)
    """How many items, by cause."""

    def gather(self, items: Iterable[Item]) -> Self:
        for item in items:
            match item:
                case Post():
                    self.posts.append(item)
                case Article():
                    self.articles.append(item)
                case Placing():
                    self.placings.append(item)
                case Feedback():
                    self.feedback.append(item)
                case FeedItem(article, placing):
                    self.feed_items.append(article)
                    self.positions.append(placing)
                case Card(article):
                    self.cards.append(article)
                case Removal():
                    self.removals.append(item)
                case Renaming(author, handle):
                    self.handles[author] = handle
                case Source():
                    self.subscriptions.append(item)
                case Skipped(cause) | Unreadable(cause):
                    self.left_out[cause] = self.left_out.get(cause, 0) + 1
                case _:
                    assert_never(item)
        return self

    def surviving_posts(self) -> list[Post]:
        """Those that this harvest does not also remove."""
        if not self.removals:
            return self.posts
        ids = {removal.post_id for removal in self.removals if removal.post_id}
        gone = {removal.author: removal.at for removal in self.removals if removal.author}
        return [
            post
            for post in self.posts
            if not ids.intersection((post.id, post.repost_of))
            and post.created_at > max(gone.get(post.author, -1), gone.get(post.original_author or "", -1))
        ]
