"""Measurements that are cheap enough for every page and scrape."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from recommender import times
from recommender.home import DERIVED_FILES, Home
from recommender.jobs import Job, Refreshing
from recommender.snapshots import Snapshot
from recommender.store import Store
from recommender.subscriptions import Source
from recommender.times import MINUTE, Moment

OVERDUE_AFTER = 10 * MINUTE


@dataclass(frozen=True)
class Vitals:
    now: int
    moment: Moment
    """As of when the site is served."""
    snapshot: Snapshot | None
    snapshot_age: int | None
    """Since it was published."""
    is_behind: bool
    """The snapshot lacks a change of facts or settings."""
    refreshing: Refreshing
    backlog: dict[str, int]
    sources: list[Source]
    blocked_sources: set[str]
    jobs: list[Job]
    dates: tuple[int, int] | None
    database_bytes: int
    derived_bytes: int
    free_bytes: int

    @classmethod
    def measure(
        cls, home: Home, store: Store, moment: Moment, snapshot: Snapshot | None, published_at: int | None
    ) -> Self:
        """`published_at` is in nanoseconds."""
        now = times.now()
        with store.reading():
            posts, articles = store.stored_since(snapshot.marks if snapshot else (0, 0))
            sources, jobs = store.sources.all(), store.jobs.all()
            return cls(
                now=now,
                moment=moment,
                snapshot=snapshot,
                snapshot_age=max(now - published_at // 10**9, 0) if snapshot and published_at else None,
                is_behind=snapshot is None or not snapshot.has_all_of(store, store.settings.read().for_snapshot()),
                refreshing=store.refreshes.state(),
                backlog={
                    "post": posts,
                    "article": articles,
                    "upload": len(store.uploads.waiting()),
                    "poll": sum(source.is_late(now) for source in sources) if moment == "now" else 0,
                    "job": sum(job.state == "waiting" for job in jobs),
                },
                sources=sources,
                blocked_sources=store.rulings.blocked_sources(),
                jobs=jobs,
                dates=store.dates(),
                database_bytes=_size(home.database_files),
                derived_bytes=_size(home.all_derived.rglob(DERIVED_FILES)),
                free_bytes=shutil.disk_usage(home.path).free,
            )

    @property
    def failing_sources(self) -> list[Source]:
        return [source for source in self.sources if source.condition == "failing"]

    @property
    def overdue_sources(self) -> list[Source]:
        """A source that was never polled has no time to be late for."""
        return [source for source in self.sources if source.next_try and source.is_late(self.now - OVERDUE_AFTER)]

    def jobs_that_are(self, *states: str) -> list[Job]:
        return [job for job in self.jobs if job.state in states]


def _size(files: Iterable[Path]) -> int:
    size = 0
    for file in files:
        with suppress(FileNotFoundError):  # a refresh may remove it
            size += file.stat().st_size
    return size
