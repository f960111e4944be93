"""What `serve` keeps doing: collecting from sources, and refreshing the snapshot."""

import asyncio
import time
from typing import NoReturn

from filelock import FileLock

from recommender.errors import describe, is_bug
from recommender.home import Home
from recommender.logs import log
from recommender.pipeline.refresher import Refresher
from recommender.snapshots import Slot, Snapshot
from recommender.sources.live.client import Client
from recommender.sources.live.collector import Collector
from recommender.sources.uploads import read_uploads
from recommender.store import Store, open_store
from recommender.times import Moment, iso, now
from tasks.runners import runner_for

SECONDS_BETWEEN_LOOKS = 1
LONGEST_REST = 10


def keep_fresh(home: Home, moment: Moment, redis_url: str | None) -> NoReturn:
    """Read uploads, and refresh whenever the facts, the settings or the time have moved on."""
    refresher, slot = Refresher(home, runner_for(redis_url)), Slot.of(home, moment)
    snapshot = slot.read()
    while True:
        with open_store(home.database) as store:
            if (state := store.refreshes.state()).next_try <= now():
                try:
                    read_uploads(home, store, now() if moment == "now" else store.time_of(moment) - 1)
                    settings = store.settings.read().for_snapshot()
                    is_current = snapshot and slot.published_at() and snapshot.is_current(store, moment, settings)
                    if state.failures or state.running_since or not is_current:
                        snapshot = _refresh(refresher, store, moment)
                except Exception as error:
                    facts = {"event": "refresh-failed"}
                    log.error("The refresh failed: %s", describe(error), exc_info=is_bug(error), extra=facts)
                    store.refreshes.note_failure(now(), describe(error))
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _refresh(refresher: Refresher, store: Store, moment: Moment) -> Snapshot:
    store.refreshes.note_start(now())
    began = time.monotonic()
    snapshot = refresher.refresh(store, moment)
    store.refreshes.note_success(now(), seconds := round(time.monotonic() - began, 1))
    log.info("Refreshed as of %s in %s s", iso(snapshot.at), seconds, extra={"event": "refreshed", "seconds": seconds})
    # Sources write all the time, and must not keep a core busy with refreshing.
    time.sleep(min(4 * seconds, LONGEST_REST))
    return snapshot


def keep_collecting(home: Home) -> None:
    """A second `serve` on one home waits here, so that no source is polled twice."""

    async def collect() -> None:
        with open_store(home.database) as store:
            async with Client(store.settings.read().allowed_hosts) as client:
                await Collector(store, client).run()

    with FileLock(home.collect_lock):
        asyncio.run(collect())
