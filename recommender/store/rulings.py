"""Blocks and merges. They delete nothing, so lifting one brings everything back."""

from profiles.corrections import Corrections, folded
from recommender.digests import digest
from recommender.errors import TrendweaveError
from recommender.records import source_names
from recommender.rulings import Ruling, RulingKind, corrections_of
from recommender.store.database import Database, among, as_list
from recommender.store.tables import RecordTable

LONGEST_NAME = 200
MOST_RULINGS = 1_000
BLOCKED_USERS = "(select key from rulings where kind = 'account')"


class Rulings:
    def __init__(self, database: Database) -> None:
        self._database, self._table = database, RecordTable(database, "rulings", Ruling)

    def all(self) -> list[Ruling]:
        """Newest first."""
        return self._table.select("order by number desc")

    def corrections(self) -> Corrections:
        return corrections_of(self.all())

    def blocked_sources(self) -> set[str]:
        return {name for (name,) in self._database.execute("select name from rulings where kind = 'source'")}

    def about(self, name: str) -> list[Ruling]:
        return [ruling for ruling in self.all() if folded(ruling.name) == folded(name)]

    def pages_of(self, sources: set[str]) -> list[int]:
        """The keys of their articles."""
        if not sources:
            return []
        rows = self._database.execute(
            f"""
            select page, url, source from (
                select page, url, source, outlet from articles
                union all select page, url, null, null from links where slug_title is not null
            ) as pages
            where outlet {among()} or exists (select * from json_each(?) where instr(lower(pages.url), value))
            """,
            [as_list(map(digest, sources)), as_list(sources)],
        )
        return list({page for page, url, source in rows if not sources.isdisjoint(source_names(url, source))})

    def block_concept(self, name: str, author: str, now: int) -> None:
        self._add("concept", name, digest(folded(name)), author, now)

    def block_source(self, name: str, author: str, now: int) -> None:
        """By its `source_name`. A host stands for its subdomains too."""
        self._add("source", name, digest(name), author, now)

    def block_account(self, name: str, key: int, author: str, now: int) -> None:
        """By the key of its posts' author, so that a new handle does not get round it."""
        self._add("account", name, key, author, now)

    def merge(self, name: str, into: str, author: str, now: int) -> None:
        with self._database.writing():
            corrections = self.corrections()
            if folded(name) not in corrections.merged and folded(corrections.final_name(into)) == folded(name):
                raise TrendweaveError(f"{into} counts as {name} already.")
            self._add("merge", name, digest(folded(name)), author, now, into)

    def lift(self, number: int) -> bool:
        """Whether there was such a ruling."""
        with self._database.writing():
            self._database.note_change()
            return self._database.execute("delete from rulings where number = ?", [number]).rowcount > 0

    def _add(self, kind: RulingKind, name: str, key: int, author: str, now: int, into: str | None = None) -> None:
        for given in (name, name if into is None else into):
            if not folded(given) or len(given) > LONGEST_NAME:
                raise TrendweaveError(f"A name needs 1 to {LONGEST_NAME} characters.")
        with self._database.writing():
            if self._database.value("select count(*) from rulings") >= MOST_RULINGS:
                raise TrendweaveError(f"There can be {MOST_RULINGS:,} blocks and merges. Undo one first.")
            adding = "insert or ignore into rulings values (null, ?, ?, ?, ?, ?, ?)"
            if not self._database.execute(adding, [kind, name, into, author, now, key]).rowcount:
                raise TrendweaveError(f"{name} is {'merged' if into else 'blocked'} already.")
            self._database.note_change()
