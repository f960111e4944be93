"""The queue of jobs. It is in the store, so that a job outlives the process that works on it."""

from recommender.errors import TrendweaveError
from recommender.jobs import Job, JobKind
from recommender.setting_changes import Difference, with_differences
from recommender.settings import Settings
from recommender.store.database import Database
from recommender.store.tables import RecordTable

MOST_OPEN = 10
KEPT = 100
MOST_ATTEMPTS = 3
_OPEN = "state in ('waiting', 'running')"
_FRESH = {"state": "waiting", "attempts": 0, "steps": 0, "steps_done": 0, "error": None}


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._table = RecordTable(database, "jobs", Job, as_json=["settings", "differences", "result"])

    def add(self, kind: JobKind, settings: Settings, draft: list[Difference], days: int, author: str, now: int) -> int:
        """Gives its number or, if the same work is under way, that one's."""
        with self._database.writing():
            waiting, wanted = self.open(), (kind, settings, with_differences(settings, draft), days)
            for job in waiting:
                if (job.kind, job.settings, job.draft, job.days) == wanted:
                    return job.number
            if len(waiting) >= MOST_OPEN:
                raise TrendweaveError(f"{MOST_OPEN} jobs are waiting already. Let some finish, or cancel them.")
            number = self._table.insert(
                kind=kind, settings=settings, differences=draft, days=days, author=author, created_at=now, **_FRESH
            )
            self._database.execute(f"delete from jobs where number <= ? and not {_OPEN}", [number - KEPT])
        return number

    def numbered(self, number: int) -> Job | None:
        return self._table.first("where number = ?", number)

    def open(self) -> list[Job]:
        """Oldest first."""
        return self._table.select(f"where {_OPEN} order by number")

    def all(self) -> list[Job]:
        """Newest first."""
        return self._table.select("order by number desc")

    def take_next(self) -> Job | None:
        """For the one process that does jobs. One that is marked as running was therefore cut short."""
        for job in self.open():
            if job.attempts >= MOST_ATTEMPTS:
                self.fail(job, f"Its process was stopped {MOST_ATTEMPTS} times, perhaps for lack of memory.")
            elif self._change(job, _OPEN, state="running", attempts=job.attempts + 1, steps_done=0):
                return job
        return None

    def note_progress(self, job: Job, steps_done: int, steps: int) -> bool:
        """Whether it is still wanted."""
        return self._change(job, "state = 'running'", steps=steps, steps_done=steps_done)

    def put_back(self, job: Job) -> None:
        """It was cut short through no fault of its own."""
        self._change(job, "state = 'running'", **_FRESH)

    def finish(self, job: Job, result: object) -> None:
        self._change(job, "state = 'running'", state="done", result=result)

    def fail(self, job: Job, error: str) -> None:
        self._change(job, _OPEN, state="failed", error=error)

    def cancel(self, job: Job) -> None:
        self._change(job, "state != 'done'", state="cancelled")

    def retry(self, job: Job) -> None:
        self._change(job, "state in ('failed', 'cancelled')", **_FRESH)

    def _change(self, job: Job, condition: str, **fields: object) -> bool:
        return self._table.update(f"number = ? and {condition}", job.number, **fields)
