"""Readers' own posts, from their archives and handles. They are apart from the community's, and never join them."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from profiles.arrays import Ints
from profiles.text.tokens import Text
from recommender.accounts import Account
from recommender.digests import digest
from recommender.harvest import Removal
from recommender.news_links import slug_title
from recommender.records import Post, page_key, user_key
from recommender.store.database import Database, among, as_list
from recommender.urls import is_web_url

KEPT = 1_000  # of each origin, the newest
UPLOADED = 0
"""The origin of posts from files. That of others is the number of their source."""
# The community's copy of a post counts already for the account whose author wrote it.
_COUNTED = """
    from own_posts as own join accounts on accounts.number = own.account
    where own.created_at < :at and not (accounts.author is not null and key_in_posts in (select key from posts))
"""


@dataclass(frozen=True)
class OwnPostIndex:
    """By account, and then newest first."""

    accounts: Ints
    times: Ints
    texts: Ints
    reposted: Ints
    """The key of a user, or 0."""
    pages: list[list[int]]


class OwnPosts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, account: int, origin: int, posts: Sequence[Post], now: int) -> None:
        """If the account has been deleted meanwhile, nothing is stored."""
        rows = [_row(post) | {"account": account, "origin": origin, "now": now} for post in posts]
        with self._database.writing():
            changes = self._database.execute_many(
                """
                insert into own_posts
                select :account, :key, :key_in_posts, :origin, :now, :created_at,
                    :text_digest, :reposted, :pages, :record
                from accounts where number = :account
                on conflict do update
                set text_digest = :text_digest, pages = :pages, record = :record where record != :record
                """,
                rows,
            )
            if changes:
                self._database.note_change()
                self._delete(
                    "rowid in (select rowid from own_posts where account = ? and origin = ? "
                    f"order by created_at desc, key limit -1 offset {KEPT})",
                    account,
                    origin,
                )

    def remove(self, account: int, origin: int) -> None:
        self._delete("account = ? and origin = ?", account, origin)

    def remove_deleted(self, account: int, origin: int, removals: Sequence[Removal]) -> None:
        if any(removal.author for removal in removals):
            self.remove(account, origin)
        elif ids := [removal.post_id for removal in removals if removal.post_id]:
            deleted = f"record ->> 'id' {among('?2')} or record ->> 'repost_of' {among('?2')}"
            self._delete(f"account = ?1 and ({deleted})", account, as_list(ids))

    def expire(self, before: int) -> None:
        self._delete(f"origin != {UPLOADED} and stored_at < ?", before)

    def of(self, account: Account) -> list[Post]:
        selecting = "select record from own_posts where account = ? order by created_at, key"
        return [_post(record) for (record,) in self._database.execute(selecting, [account.number])]

    def by_origin(self, account: Account) -> dict[int, int]:
        counting = "select origin, count(*) from own_posts where account = ? group by origin"
        return dict(self._database.execute(counting, [account.number]))

    def counted(self, account: Account, at: int) -> int:
        """How many are in the `index` of that time."""
        parameters = {"at": at, "account": account.number}
        return int(self._database.value(f"select count(*) {_COUNTED} and account = :account", parameters))

    def index(self, at: int) -> OwnPostIndex:
        rows = self._database.execute(
            f"select account, own.created_at, text_digest, reposted, pages {_COUNTED} order by 1, 2 desc, own.key",
            {"at": at},
        ).fetchall()
        accounts, times, texts, reposted = np.array([row[:4] for row in rows], dtype=np.int64).reshape(-1, 4).T
        return OwnPostIndex(accounts, times, texts, reposted, [msgspec.json.decode(row[4]) for row in rows])

    def texts(self, digests: Sequence[int]) -> list[Text]:
        selecting = f"select text_digest, record from own_posts where text_digest {among()}"
        records = dict(self._database.execute(selecting, [as_list(digests)]))
        return [_text(_post(records[text_digest])) for text_digest in digests]

    def _delete(self, condition: str, *parameters: int | str) -> None:
        with self._database.writing():
            if self._database.execute(f"delete from own_posts where {condition}", parameters).rowcount:
                self._database.note_erasure()


def _row(post: Post) -> dict[str, object]:
    text = _text(post)
    return {
        "key": digest(str(post.created_at), post.id or post.text),  # no author: a lone tweets.js names none
        "key_in_posts": post.key,
        "created_at": post.created_at,
        "text_digest": digest(text.body, *post.all_hashtags),
        "reposted": user_key(post.reposted_author) if post.reposted_author else 0,
        "pages": as_list(map(page_key, _links(post))),
        "record": msgspec.json.encode(post).decode(),
    }


def _post(record: str) -> Post:
    return msgspec.json.decode(record, type=Post)


def _links(post: Post) -> list[str]:
    return [url for url in post.shared_links if is_web_url(url)]


def _text(post: Post) -> Text:
    """The articles that an archive links to are seldom stored, but their addresses say what they are about."""
    return Text("\n".join([post.text, *filter(None, map(slug_title, _links(post)))]), post.all_hashtags)
