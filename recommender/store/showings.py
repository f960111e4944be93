"""The pages of stories that readers were shown."""

import json
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from msgspec.structs import astuple

from recommender import times
from recommender.accounts import Account, Showing, feedback_name
from recommender.experiments import Experiment
from recommender.store.articles import Articles
from recommender.store.database import Database
from recommender.store.tables import RecordTable


class Showings:
    def __init__(self, database: Database, articles: Articles) -> None:
        self._database, self._articles = database, articles
        self._table = RecordTable(database, "showings", Showing, as_json=["leads", "versions", "arms"])

    def save(self, showings: Iterable[Showing]) -> None:
        """Those of an account that has been deleted meanwhile are not stored."""
        with self._database.writing():
            self._database.execute_many(
                "insert into showings select ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9 from accounts where number = ?2",
                [
                    [json.dumps(field) if isinstance(field, list) else field for field in astuple(showing)]
                    for showing in showings
                ],
            )

    def around(self, experiment: Experiment) -> list[Showing]:
        """Its own, and those of other sections from its start on; oldest first."""
        return self._table.select(
            "where experiment = ?1 or rowid > (select min(rowid) from showings where experiment = ?1) order by rowid",
            experiment.number,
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
            select name, at, section, id, previous, leads, experiment, arms
            from showings join accounts on number = account
            where ?1 is null or account = ?1 order by showings.rowid
            """,
            [account and account.number],
        )
        for name, at, section, showing, previous, leads, experiment, arms in rows:
            page = {"user": feedback_name(name), "at": times.iso(at), "section": section}
            known = self._articles.known(keys := json.loads(leads))
            for position, (key, arm) in enumerate(zip_longest(keys, json.loads(arms)), 1):
                url = known[key].url if key in known else None
                card = {"page": showing, "previous_page": previous, "position": position, "url": url}
                yield page | card | ({"experiment": experiment, "arm": arm} if experiment else {})

    def expire(self, before: int) -> None:
        self._database.execute("delete from showings where at < ?", [before])
