"""Posts."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import astuple, replace

from profiles.text.tokens import Text
from recommender.digests import digest
from recommender.harvest import Removal
from recommender.records import Post, updated, user_key
from recommender.store.database import Database, among, as_list
from recommender.store.links import Links
from recommender.store.tally import Tally

_FIELDS = ", ".join(Post.__struct_fields__)
_DERIVED = "number, key, user, text_digest, refers_to, reposted_user, collected_at"
_LISTS = ("links", "hashtags", "quoted_links")


class Posts:
    def __init__(self, database: Database, links: Links) -> None:
        self._database, self._links = database, links

    def save(self, posts: Sequence[Post], collected_at: int | None = None) -> Tally:
        """Add or update these posts. A repost or quote gains what its original has, whichever came first."""
        with self._database.writing():
            posts = self._not_deleted(posts)
            originals = {post.id: post for post in posts if post.id and not post.repost_of}
            wanted = {referent for post in posts if (referent := post.repost_of or post.quote_of)}
            originals = self._by("id", wanted - originals.keys()) | originals
            tally = self._upsert([_with_original(post, originals) for post in posts], collected_at)
            referring = self._where(f"refers_to {among()}", as_list(originals))
            self._upsert([_with_original(post, originals) for post in referring], collected_at, adopt=False)
        return tally

    def remove(self, removals: Sequence[Removal]) -> tuple[int, list[int]]:
        """With their reposts, which hold their text. Gives their number, and the pages they linked to."""
        numbers: set[int] = set()
        for removal in removals:
            if removal.author:
                condition = "(user = :user or reposted_user = :user) and created_at <= :at"
            else:
                condition = "id = :id or (refers_to = :id and repost_of = :id)"
            parameters = {"id": removal.post_id, "user": user_key(removal.author or ""), "at": removal.at}
            found = self._database.execute(f"select number, id from posts where {condition}", parameters)
            ids = dict(found.fetchall())
            numbers.update(ids)
            if removal.for_good:
                gone = [[digest(post_id)] for post_id in {*ids.values(), removal.post_id} if post_id]
                self._database.execute_many("insert or ignore into deleted_posts values (?)", gone)
        if numbers:
            self._database.note_erasure()
        return len(numbers), self._delete(f"number {among()}", as_list(numbers))

    def rename(self, handles: Mapping[str, str]) -> None:
        for author, handle in handles.items():
            renaming = "update posts set author_handle = ?1 where user = ?2 and author_handle is not ?1"
            if self._database.execute(renaming, [handle, user_key(author)]).rowcount:
                self._database.note_change()

    def expire(self, before: int) -> int:
        expired = int(self._database.value("select count(*) from posts where collected_at < ?", [before]))
        if expired:
            self._delete("collected_at < ?", before)
        return expired

    def __iter__(self) -> Iterator[Post]:
        """Oldest first, each with its links and hashtags."""
        rows = self._database.execute(f"select {_FIELDS} from posts order by created_at, user, text_digest")
        return (_post(row).completed() for row in rows)

    def numbered(self, numbers: Sequence[int]) -> list[Post]:
        """The posts with these numbers from a `History`."""
        posts = self._by("number", numbers)
        return [posts[number] for number in numbers]

    def texts(self, numbers: Sequence[int]) -> list[Text]:
        """Likewise."""
        rows = self._database.execute(
            f"select number, text, hashtags from posts where number {among()}", [as_list(numbers)]
        )
        texts = {number: Text(text, hashtags and tuple(json.loads(hashtags))) for number, text, hashtags in rows}
        return [texts[number] for number in numbers]

    def mentioned(self, ids: Iterable[str]) -> set[str]:
        """Those of these ids that are stored, or that a stored post refers to."""
        rows = self._database.execute(
            f"select id from posts where id {among('?1')} "
            f"union select refers_to from posts where refers_to {among('?1')}",
            [as_list(ids)],
        )
        return {post_id for (post_id,) in rows}

    def dates(self) -> tuple[int, ...]:
        """The oldest and the newest, if there are any."""
        row = self._database.execute("select min(created_at), (select max(created_at) from posts) from posts")
        return tuple(date for date in row.fetchone() if date is not None)

    def _not_deleted(self, posts: Sequence[Post]) -> Sequence[Post]:
        if not self._database.value("select exists (select * from deleted_posts)"):
            return posts
        ids = {digest(post_id): post_id for post in posts for post_id in (post.id, post.repost_of) if post_id}
        rows = self._database.execute(f"select * from deleted_posts where id_digest {among()}", [as_list(ids)])
        deleted = {ids[key] for (key,) in rows}
        return [post for post in posts if not deleted.intersection((post.id, post.repost_of))]

    def _upsert(self, posts: Sequence[Post], collected_at: int | None, adopt: bool = True) -> Tally:
        """A post that an import `adopt`s no longer expires."""
        tally, keys = Tally(), [post.key for post in posts]
        stored = self._by("key", keys)
        changed: dict[int, Post] = {}
        for key, post in zip(keys, posts, strict=True):
            earlier = changed.get(key) or stored.get(key)
            if earlier is None:
                changed[key] = post
                tally.new += 1
            elif (later := _updated(earlier, post)) == earlier or later.completed() == earlier.completed():
                tally.unchanged += 1
            else:
                changed[key] = later
                tally.updated += 1
        these = f"key {among()}"
        if adopt and collected_at is None:
            adopting = f"update posts set collected_at = null where {these} and collected_at is not null"
            self._database.execute(adopting, [as_list(stored)])
        if changed:
            rewritten = as_list(stored.keys() & changed.keys())
            since = dict(self._database.execute(f"select key, collected_at from posts where {these}", [rewritten]))
            self._delete(these, rewritten)
            self._insert(changed, dict.fromkeys(changed, collected_at) | since)
            self._database.note_change()
        return tally

    def _by(self, column: str, values: Iterable[int] | Iterable[str]) -> dict[Any, Post]:
        rows = self._database.execute(
            f"select {column}, {_FIELDS} from posts where {column} {among()}", [as_list(values)]
        )
        return {row[0]: _post(row[1:]) for row in rows}

    def _where(self, condition: str, parameter: str) -> list[Post]:
        rows = self._database.execute(f"select {_FIELDS} from posts where {condition}", [parameter])
        return [_post(row) for row in rows]

    def _delete(self, condition: str, parameter: int | str) -> list[int]:
        """Gives the pages that they linked to."""
        rows = self._database.execute(f"delete from posts where {condition} returning number", [parameter])
        return self._links.remove_of([number for (number,) in rows])

    def _insert(self, posts: dict[int, Post], collected_at: dict[int, int | None]) -> None:
        first = self._database.value("select coalesce(max(number), 0) + 1 from posts")
        rows = [
            (
                number,
                key,
                user_key(post.author),
                digest(post.text, *post.all_hashtags),
                post.repost_of or post.quote_of,
                (reposted := post.reposted_author) and user_key(reposted),
                collected_at[key],
                *[json.dumps(value) if type(value) is tuple else value for value in astuple(post)],
            )
            for number, (key, post) in enumerate(posts.items(), first)
        ]
        places = ", ".join("?" * len(rows[0]))
        self._database.execute_many(f"insert into posts ({_DERIVED}, {_FIELDS}) values ({places})", rows)
        self._links.add(enumerate(posts.values(), first))


def _with_original(post: Post, originals: Mapping[str, Post]) -> Post:
    if post.quote_of and post.quote_of in originals:
        return replace(post, quoted_links=originals[post.quote_of].all_links or None)
    if post.repost_of and post.repost_of in originals:
        original = originals[post.repost_of].completed()
        return replace(post, text=original.text, links=original.links, hashtags=original.hashtags)
    return post


def _updated(earlier: Post, later: Post) -> Post:
    """A repost that only names its original leaves the text that is known."""
    return updated(earlier, replace(later, text=earlier.text) if later.repost_of and not later.text else later)


def _post(row: Sequence[Any]) -> Post:
    fields = {name: value for name, value in zip(Post.__struct_fields__, row, strict=True) if value is not None}
    for name in _LISTS:
        if name in fields:
            fields[name] = tuple(json.loads(fields[name]))
    if "repost" in fields:
        fields["repost"] = bool(fields["repost"])
    return Post(**fields)
