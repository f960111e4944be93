"""What `serve` keeps doing: collecting from sources, and refreshing the snapshot."""

import asyncio
import time
from typing import NoReturn

from filelock import FileLock

from recommender.errors import TrendweaveError
from recommender.home import Home
from recommender.pipeline.refresher import Refresher
from recommender.progress import log
from recommender.snapshots import Slot
from recommender.sources.live.client import Client
from recommender.sources.live.collector import Collector
from recommender.sources.uploads import read_uploads
from recommender.store import open_store
from recommender.times import Moment, iso, now
from tasks.runners import runner_for

SECONDS_BETWEEN_LOOKS = 1
SECONDS_AFTER_FAILURE = 10
LONGEST_REST = 10


def keep_fresh(home: Home, moment: Moment, redis_url: str | None) -> NoReturn:
    """Read uploads, and refresh whenever the facts, the settings or the time have moved on."""
    refresher, slot = Refresher(home, runner_for(redis_url)), Slot.of(home, moment)
    snapshot = slot.read()
    while True:
        try:
            with open_store(home.database) as store:
                read_uploads(home, store, now() if moment == "now" else store.time_of(moment) - 1)
                settings = store.settings.read().for_snapshot()
                if not (snapshot and slot.published_at() and snapshot.is_current(store, moment, settings)):
                    began = time.monotonic()
                    snapshot = refresher.refresh(store, moment)
                    log.info("Refreshed as of %s in %.1f s", iso(snapshot.at), time.monotonic() - began)
                    # Sources write all the time, and must not keep a core busy with refreshing.
                    time.sleep(min(4 * (time.monotonic() - began), LONGEST_REST))
            time.sleep(SECONDS_BETWEEN_LOOKS)
        except (TrendweaveError, OSError) as error:
            log.error("The refresh failed, and is tried again in %d s: %s", SECONDS_AFTER_FAILURE, error)
            time.sleep(SECONDS_AFTER_FAILURE)


def keep_collecting(home: Home) -> None:
    """A second `serve` on one home waits here, so that no source is polled twice."""

    async def collect() -> None:
        with open_store(home.database) as store:
            async with Client(store.settings.read().allowed_hosts) as client:
                await Collector(store, client).run()

    with FileLock(home.collect_lock):
        asyncio.run(collect())
