"""Everything dated before one moment, as arrays of numbers. Texts are fetched only where needed."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from profiles.arrays import Bools, Ints, positions
from recommender.store.articles import ARTICLES_BEFORE
from recommender.store.database import Database
from recommender.store.rulings import BLOCKED_USERS

UNKNOWN = -1


@dataclass(frozen=True)
class PostIndex:
    """Oldest first."""

    numbers: Ints
    users: Ints
    """Places in `History.user_keys`."""
    times: Ints
    texts: Ints
    """Digests, equal for equal texts."""


@dataclass(frozen=True)
class ArticleIndex:
    """In the order of their keys."""

    keys: Ints
    outlets: Ints
    times: Ints
    texts: Ints
    shares: Ints
    """The imported count, even if it is not due to be known yet; or `UNKNOWN`."""
    from_link: Bools


@dataclass(frozen=True)
class LinkIndex:
    """Post `posts[i]` links to article `articles[i]`. Both are places in their index."""

    posts: Ints
    articles: Ints


@dataclass(frozen=True)
class RepostIndex:
    """At `times[i]`, `users[i]` reposted `authors[i]`. Both are places in `History.user_keys`, and they differ."""

    users: Ints
    authors: Ints
    times: Ints


@dataclass(frozen=True)
class History:
    at: int
    user_keys: Ints
    posts: PostIndex
    articles: ArticleIndex
    links: LinkIndex
    reposts: RepostIndex

    @cached_property
    def first_shares(self) -> LinkIndex:
        """Each user's first link to each article, oldest first. To post a link again is not to share it again."""
        by_time = np.lexsort((self.links.articles, self.links.posts))
        posts, articles = self.links.posts[by_time], self.links.articles[by_time]
        first = np.sort(np.unique(articles << 32 | self.posts.users[posts], return_index=True)[1])
        return LinkIndex(posts[first], articles[first])


def read_history(database: Database, at: int, blocked_pages: list[int]) -> History:
    """Call it within `reading`. No order here depends on the order of imports. What is blocked is left out."""

    def columns(sql: str) -> Ints:
        rows = database.execute(sql, {"at": at})
        return np.fromiter(chain.from_iterable(rows), dtype=np.int64).reshape(-1, len(rows.description)).T

    numbers, users, times, texts = columns(f"""
        select number, user, created_at, text_digest from posts
        where created_at < :at and user not in {BLOCKED_USERS} order by created_at, user, text_digest
    """)
    user_keys, users = np.unique(users, return_inverse=True)
    posts = PostIndex(numbers, users, times, texts)

    rows = columns(f"""
        select page, outlet, published_at, text_digest, coalesce(shares, {UNKNOWN}), from_link is not null
        from ({ARTICLES_BEFORE.format(pages="true")})
    """)
    rows = rows[:, ~np.isin(rows[0], blocked_pages)]
    keys, outlets, times, texts, shares, from_link = rows[:, np.argsort(rows[0])]
    articles = ArticleIndex(keys, outlets, times, texts, shares, from_link.astype(bool))

    linking, pages = columns("select post, page from links where shared_at < :at")
    by_number = np.argsort(numbers, kind="stable")
    linking, linked = positions(numbers[by_number], linking), positions(keys, pages)
    known = (linking >= 0) & (linked >= 0)
    links = LinkIndex(by_number[linking[known]], linked[known])

    reposters, authors, times = columns("""
        select user, reposted_user, created_at from posts
        where reposted_user is not null and reposted_user != user and +created_at < :at
        order by reposted_user, user, created_at
    """)
    reposters, authors = positions(user_keys, reposters), positions(user_keys, authors)
    known = (reposters >= 0) & (authors >= 0)
    reposts = RepostIndex(reposters[known], authors[known], times[known])
    return History(at, user_keys, posts, articles, links, reposts)
