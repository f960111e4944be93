"""The pages of stories that readers were shown."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from recommender import times
from recommender.accounts import Account, Showing, feedback_name
from recommender.store.articles import Articles
from recommender.store.database import Database, as_list


class Showings:
    def __init__(self, database: Database, articles: Articles) -> None:
        self._database, self._articles = database, articles

    def save(self, showings: Iterable[Showing]) -> None:
        """Those of an account that has been deleted meanwhile are not stored."""
        with self._database.writing():
            self._database.execute_many(
                "insert into showings select ?1, ?2, ?3, ?4, ?5, ?6, ?7 from accounts where number = ?2",
                [
                    (s.id, s.account, s.at, s.section, s.previous, as_list(s.leads), as_list(s.versions))
                    for s in showings
                ],
            )

    def shown_up_to(self, account: Account, showing: str) -> list[int] | None:
        """The keys of all articles on that page and those before it. None if the account had no such page."""
        rows = self._database.execute(
            """
            with recursive chain as (
                select previous, leads, versions from showings where id = ? and account = ?
                union all
                select earlier.previous, earlier.leads, earlier.versions
                from showings as earlier join chain on earlier.id = chain.previous
            )
            select leads, versions from chain
            """,
            [showing, account.number],
        ).fetchall()
        return [key for row in rows for keys in row for key in json.loads(keys)] if rows else None

    def impressions(self, account: Account | None = None) -> Iterator[dict[str, Any]]:
        """One for each card, oldest first. Its `url` is None if the article is no longer stored."""
        rows = self._database.execute(
            """
            select name, at, section, id, previous, leads from showings join accounts on number = account
            where ?1 is null or account = ?1 order by showings.rowid
            """,
            [account and account.number],
        )
        for name, at, section, showing, previous, leads in rows:
            page = {"user": feedback_name(name), "at": times.iso(at), "section": section}
            known = self._articles.known(keys := json.loads(leads))
            for position, key in enumerate(keys, 1):
                url = known[key].url if key in known else None
                yield page | {"page": showing, "previous_page": previous, "position": position, "url": url}

    def expire(self, before: int) -> None:
        self._database.execute("delete from showings where at < ?", [before])
