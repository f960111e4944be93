"""Live sources, and the posts that each must ask about again."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from recommender.errors import TrendweaveError
from recommender.store.database import Database, among, as_list
from recommender.store.tables import RecordTable
from recommender.store.tally import Tally
from recommender.subscriptions import COMMUNITY, Recheck, Source
from recommender.times import DAY, HOUR

RECHECKS_PER_POLL = 500
_OUTCOME = ("address", "title", "state", "last_success", "last_error", "last_error_at", "failures", "next_try")


class Sources:
    def __init__(self, database: Database) -> None:
        self._database, self._table = database, RecordTable(database, "sources", Source, as_json=["state"])

    def subscribe(self, sources: Sequence[Source]) -> Tally:
        """One that is there already stays as it is."""
        new = 0
        with self._database.writing():
            for source in sources:
                if self.find(source) is None:
                    self._table.insert(**msgspec.structs.asdict(source))
                    new += 1
        return Tally(new=new, unchanged=len(sources) - new)

    def unsubscribe(self, sources: Sequence[Source]) -> None:
        for known in filter(None, map(self.find, sources)):
            self.remove(known.number or 0)

    def has_all(self, sources: Sequence[Source]) -> bool:
        return all(map(self.find, sources))

    def all(self, owner: int = COMMUNITY) -> list[Source]:
        return self._where("owner = ?", owner)

    def due(self, now: int) -> list[Source]:
        return self._where(
            "not paused and next_try <= ? and owner not in (select number from accounts where is_disabled)", now
        )

    def find(self, like: Source) -> Source | None:
        """A feed that has moved, or was found from its site, is also known by the address that was given."""
        condition = "owner = ?3 and kind = ?1 and ?2 in (address, state ->> 'given_address')"
        return next(iter(self._where(condition, like.kind, like.address, like.owner)), None)

    def numbered(self, number: int) -> Source:
        if not (found := self._where("number = ? and owner = ?", min(number, 2**62), COMMUNITY)):
            raise TrendweaveError(f"There is no source {number}.")
        return found[0]

    def change(self, number: int, **fields: Any) -> None:
        self._table.update("number = ?", self.numbered(number).number, **fields)

    def renew_token(self, given: Source) -> Source | None:
        """If it has a token and is a source already, that one gets the token and is tried at once."""
        if known := self.find(given) if given.token else None:
            self.change(known.number or 0, token=given.token, next_try=0)
        return known

    def note_outcome(self, source: Source) -> None:
        """A source that turns out to be another one's twin is removed."""
        alike = "(owner, kind, address) = (?, ?, ?) and number != ?"
        if self._where(alike, source.owner, source.kind, source.address, source.number):
            return self.remove(source.number or 0)
        assignments = ", ".join(f"{name} = :{name}" for name in _OUTCOME)
        self._database.execute(
            f"update sources set {assignments}, paused = max(paused, :paused) where number = :number",
            _row(source),
        )
        return None

    def remove(self, number: int) -> None:
        """What it collected stays until it expires."""
        with self._database.writing():
            self._database.execute("delete from rechecks where source = ?", [number])
            self._database.execute("delete from sources where number = ?", [number])

    def rechecks_due(self, source: Source, now: int) -> list[Recheck]:
        rows = self._database.execute(
            "select reference, post_id from rechecks where source = ? and due <= ? order by due limit ?",
            [source.number, now, RECHECKS_PER_POLL],
        )
        return [Recheck(*row) for row in rows]

    def plan_rechecks(self, source: Source, seen: Iterable[Recheck], gone: Iterable[Recheck], now: int) -> None:
        """Most deletions come soon, so the waits grow: an hour, then three times the age, up to two weeks."""
        self._database.execute_many(
            f"""
            insert into rechecks values (?1, ?2, ?3, ?4, ?4 + {HOUR})
            on conflict do update set due = ?4 + min({14 * DAY}, max({HOUR}, 3 * (?4 - first_seen)))
            where due <= ?4
            """,
            [(source.number, recheck.reference, recheck.post_id, now) for recheck in seen],
        )
        self._database.execute(
            f"delete from rechecks where source = ? and reference {among()}",
            [source.number, as_list(recheck.reference for recheck in gone)],
        )

    def expire(self, before: int) -> None:
        self._database.execute("delete from rechecks where first_seen < ?", [before])

    def _where(self, condition: str, *parameters: Any) -> list[Source]:
        return self._table.select(f"where {condition} order by number", *parameters)


def _row(source: Source) -> dict[str, Any]:
    return msgspec.structs.asdict(source) | {"state": json.dumps(source.state)}
