"""How the refreshes of `serve` are going, for the console and for `doctor`."""

from recommender.jobs import Refreshing
from recommender.store.database import Database
from recommender.store.tables import RecordTable

FIRST_WAIT, LONGEST_WAIT = 10, 60  # seconds


class Refreshes:
    def __init__(self, database: Database) -> None:
        self._database, self._table = database, RecordTable(database, "refreshing", Refreshing)

    def state(self) -> Refreshing:
        (state,) = self._table.select()
        return state

    def note_start(self, now: int) -> None:
        """If one is marked as running, its process did not live to say how it went."""
        if self.state().running_since:
            self.note_failure(now, "Its process was stopped, perhaps for lack of memory.")
        self._table.update("true", running_since=now, next_try=0)

    def note_success(self, now: int, seconds: float) -> None:
        self._table.update("true", running_since=None, finished_at=now, seconds=seconds, failures=0, error=None)

    def note_failure(self, now: int, error: str) -> None:
        """The waits double."""
        failures = self.state().failures
        next_try = now + min(FIRST_WAIT << min(failures, 8), LONGEST_WAIT)
        self._table.update("true", running_since=None, failures=failures + 1, error=error, next_try=next_try)

    def ask_for_one(self) -> None:
        with self._database.writing():
            self._table.update("true", next_try=0)
            self._database.note_change()
