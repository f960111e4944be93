"""What `serve` keeps doing: collecting from sources, and refreshing the snapshot."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import closing

from filelock import FileLock

from recommender.errors import describe, is_bug
from recommender.home import Home
from recommender.logs import log
from recommender.pipeline.refresher import Refresher
from recommender.pipeline.runner import Runner
from recommender.snapshots import Slot, Snapshot
from recommender.sources.live.client import Client
from recommender.sources.uploads import read_uploads
from recommender.store import Store, open_store
from recommender.store.refreshing import FIRST_WAIT
from recommender.times import Moment, iso, now
from tasks.isolation import IsolatedRunner
from tasks.polling import collector_for
from tasks.runners import WorkerRunner, runner_for

SECONDS_BETWEEN_LOOKS = 1
LONGEST_REST = 12


def keep_fresh(home: Home, moment: Moment, redis_url: str | None) -> None:
    """Read uploads, and refresh whenever the facts, the settings or the time have moved on."""
    with open_store(home.database) as store:
        if store.refreshes.state().running_since and not redis_url:
            # The last process died in a refresh. For as long as a record may be to blame, steps are kept apart.
            with closing(IsolatedRunner()) as isolated:
                for snapshot in _refreshes(home, store, moment, isolated):
                    if not snapshot.set_aside:
                        break
        for _ in _refreshes(home, store, moment, runner_for(redis_url)):
            pass


def _refreshes(home: Home, store: Store, moment: Moment, runner: Runner) -> Iterator[Snapshot]:
    """For ever, each as it is published."""
    refresher, slot = Refresher(home, runner), Slot.of(home, moment)
    snapshot = slot.read()
    while True:
        if (state := store.refreshes.state()).next_try <= now():
            try:
                if isinstance(runner, WorkerRunner):
                    runner.check()  # polls and jobs need them too, and this is how Health learns that they are away
                read_uploads(home, store, now() if moment == "now" else store.time_of(moment) - 1)
                settings = store.settings.read().for_snapshot()
                is_current = snapshot and slot.published_at() and snapshot.is_current(store, moment, settings)
                if state.failures or state.running_since or not is_current:
                    _refresh(refresher, store, moment)
                    if snapshot := slot.read():  # mapped, it takes far less memory than as it was built
                        yield snapshot
            except Exception as error:
                _note_failure(store, error)
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _note_failure(store: Store, error: Exception) -> None:
    log.error("The refresh failed: %s", describe(error), exc_info=is_bug(error), extra={"event": "refresh-failed"})
    try:
        store.refreshes.note_failure(now(), describe(error))
    except OSError:  # with a full disk, not even that can be stored
        time.sleep(FIRST_WAIT)


def _refresh(refresher: Refresher, store: Store, moment: Moment) -> None:
    store.refreshes.note_start(now())
    began = time.monotonic()
    at = refresher.refresh(store, moment).at
    store.refreshes.note_success(now(), seconds := round(time.monotonic() - began, 1))
    log.info("Refreshed as of %s in %s s", iso(at), seconds, extra={"event": "refreshed", "seconds": seconds})
    # Sources write all the time, and must not keep a core busy with refreshing. But news must not wait for long.
    time.sleep(max(min(4 * seconds, LONGEST_REST - seconds), 0))


def keep_collecting(home: Home, redis_url: str | None) -> None:
    """A second `serve` on one home waits here, so that no source is polled twice."""

    async def collect() -> None:
        with open_store(home.database) as store:
            async with Client(store.settings.read().allowed_hosts) as client:
                await collector_for(store, client, runner_for(redis_url)).run()

    with FileLock(home.collect_lock):
        asyncio.run(collect())
