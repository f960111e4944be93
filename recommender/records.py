"""The facts that Trendweave is given. A field that is None was not given."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import Any, Literal, TypeVar, get_args

import msgspec

from profiles.text.markup import find_hashtags, find_links
from recommender.digests import digest
from recommender.times import iso
from recommender.urls import canonical_key, host_of

RETWEET = re.compile(r"RT @(\w+):? ")


class Post(msgspec.Struct, frozen=True, kw_only=True):
    id: str | None = None
    author: str
    created_at: int
    text: str
    links: tuple[str, ...] | None = None
    hashtags: tuple[str, ...] | None = None
    repost: bool | None = None
    author_handle: str | None = None
    """For an author that is an identifier, such as a Bluesky DID: the name that people know."""
    original_author: str | None = None
    repost_of: str | None = None
    quote_of: str | None = None
    quoted_links: tuple[str, ...] | None = None

    @property
    def key(self) -> int:
        """An id counts within its author's posts: two files may each number theirs from 1."""
        identity = (self.id,) if self.id else (str(self.created_at), self.text)
        return digest(self.author.removeprefix("@").casefold(), *identity)

    @property
    def all_links(self) -> tuple[str, ...]:
        return tuple(find_links(self.text)) if self.links is None else self.links

    @property
    def all_hashtags(self) -> tuple[str, ...]:
        return tuple(find_hashtags(self.text)) if self.hashtags is None else self.hashtags

    @property
    def shared_links(self) -> tuple[str, ...]:
        """To quote a post is to share its links too."""
        return self.all_links + (self.quoted_links or ())

    @property
    def reposted_author(self) -> str | None:
        by_prefix = RETWEET.match(self.text)
        return self.original_author or (by_prefix[1] if by_prefix else None)

    def completed(self) -> "Post":
        """With links and hashtags taken from the text, unless they were given."""
        return msgspec.structs.replace(self, links=self.all_links, hashtags=self.all_hashtags)


class Count(IntEnum):
    NOT_COLLECTED = -1
    """In place of `shares`, it removes the stored count, where None would keep it."""


class Article(msgspec.Struct, frozen=True, kw_only=True):
    url: str
    title: str
    published_at: int | None = None
    summary: str | None = None
    source: str | None = None
    topic: str | None = None
    shares: int | None = None
    image: str | None = None
    from_link: bool | None = None
    """Known only because it was shared, and titled from its page, a link card or its slug."""

    @property
    def key(self) -> int:
        return page_key(self.url)

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.summary}" if self.summary else self.title

    @property
    def outlet(self) -> str:
        return self.source or host_of(self.url)


class Placing(msgspec.Struct, frozen=True, kw_only=True):
    """An article's position in an editors' ranking, from 1."""

    url: str
    at: int
    position: int
    topic: str | None = None
    source: str | None = None


ArticleAction = Literal["open", "save", "more", "less"]
Action = Literal[ArticleAction, "interest", "weaken", "drop", "follow", "follow-source", "mute", "mute-source"]
ARTICLE_ACTIONS: tuple[Action, ...] = get_args(ArticleAction)
ACTIONS: tuple[Action, ...] = get_args(Action)
RIVALS: dict[Action, Action] = {"more": "less", "less": "more", "weaken": "drop", "drop": "weaken"}
"""On one target, the later of these takes back the other."""


class Feedback(msgspec.Struct, frozen=True):
    """Something that a reader did or asked for."""

    user: str
    at: int
    action: Action
    target: str
    """An article's URL, an account, a source, or some words."""
    until: int | None = None
    """From then on it no longer counts."""

    @property
    def target_key(self) -> int:
        return target_key(self.action, self.target)


Record = TypeVar("Record", Post, Article)


def user_key(name: str) -> int:
    """Handles are the same in any case, and with or without "@"."""
    return digest(name.removeprefix("@").casefold())


@lru_cache(maxsize=32_768)
def page_key(url: str) -> int:
    return digest(canonical_key(url))


def source_names(url: str, source: str | None) -> set[str]:
    """What people may call an article's source: its name, its host, or a domain above that."""
    labels = host_of(url).split(".")
    return {(source or host_of(url)).casefold(), *(".".join(labels[start:]) for start in range(len(labels) - 1))}


def target_key(action: Action, target: str) -> int:
    return page_key(target) if action in ARTICLE_ACTIONS else user_key(target)


def given_fields(record: Post | Article | Placing | Feedback) -> dict[str, Any]:
    return {name: value for name, value in msgspec.structs.asdict(record).items() if value is not None}


def updated(earlier: Record, later: Record) -> Record:
    """A later record keeps the fields that it leaves out."""
    return msgspec.structs.replace(earlier, **given_fields(later))


def exported(record: Post | Article | Placing | Feedback) -> dict[str, Any]:
    fields = given_fields(record)
    return fields | {
        name: iso(fields[name]) for name in ("created_at", "published_at", "at", "until") if name in fields
    }
