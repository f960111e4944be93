"""What every command works on."""

import getpass
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import click

from profiles.community import NOBODY
from recommender.errors import TrendweaveError
from recommender.home import Home
from recommender.pipeline.runner import LocalRunner, Runner
from recommender.ranking.readers import Reader, feedback_time, load_readers
from recommender.records import user_key
from recommender.settings import Settings, SnapshotSettings
from recommender.snapshots import Slot, Snapshot
from recommender.store import Store, open_store
from recommender.times import Moment, iso

if TYPE_CHECKING:
    from recommender.pipeline.refresher import Refresher


@dataclass(frozen=True)
class Installation:
    home: Home
    redis_url: str | None
    until_command_ends: Callable[[AbstractContextManager[Store]], Store]

    @cached_property
    def store(self) -> Store:
        return self.until_command_ends(open_store(self.home.database))

    @property
    def author(self) -> str:
        """For the history of the settings."""
        with suppress(KeyError, OSError):  # in a container, a user may have no name
            return f"{getpass.getuser()} on the command line"
        return "the command line"

    def settings(self, **options: object) -> Settings:
        """The stored settings, with a command's options on top."""
        return self.store.settings.read().changed(options)

    def snapshot(self, moment: Moment, settings: Settings) -> Snapshot:
        """The published snapshot if it is current, and otherwise a new one."""
        wanted = settings.for_snapshot()
        trying = None if wanted == self.settings().for_snapshot() else wanted
        snapshot = Slot.of(self.home, moment, trying).read()
        if snapshot and snapshot.is_current(self.store, moment, wanted):
            return snapshot
        return self.refresh(moment, trying)

    def refresh(self, moment: Moment, trying: SnapshotSettings | None = None) -> Snapshot:
        return self.refresher().refresh(self.store, moment, trying)

    def refresher(self) -> "Refresher":
        from recommender.pipeline.refresher import Refresher

        return Refresher(self.home, self.runner)

    @cached_property
    def runner(self) -> Runner:
        if not self.redis_url:
            return LocalRunner()
        from tasks.runners import WorkerRunner

        return WorkerRunner(self.redis_url)

    def user(self, snapshot: Snapshot, name: str) -> int:
        (user,) = snapshot.users([name]).tolist()
        if user == NOBODY:
            hint = "" if snapshot.user_names else f" {self.coverage()}"
            raise TrendweaveError(snapshot.no_such_user(name) + hint)
        return int(user)

    def feedback_name(self, name: str) -> str:
        """A plain name is an account's, if one has it. With "@" it is always an author's."""
        account = self.store.accounts.named(name)
        return account.user if account else name

    def readers(
        self, snapshot: Snapshot, names: Sequence[str], moment: Moment, own_dials: bool = False
    ) -> list[Reader]:
        keys = [user_key(self.feedback_name(name)) for name in names]
        return load_readers(self.store, snapshot, keys, feedback_time(snapshot, moment), own_dials)

    def coverage(self, at: int | None = None) -> str:
        """For an empty answer: the dates for which there could be one."""
        dates = self.store.dates()
        outside = dates and not (at and dates[0] < at <= dates[1] + 1)
        return self.dates("; choose a time with --at, or --at latest" if outside else "")

    def dates(self, advice: str = "") -> str:
        if dates := self.store.dates():
            return f"The store covers {iso(dates[0])} to {iso(dates[1])}{advice}."
        return "The store is empty; fill it with `trendweave sources` or `trendweave import`."


pass_installation = click.make_pass_decorator(Installation)
