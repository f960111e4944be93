"""Stores showings behind the requests' backs, so that no page waits for a writer or fails with a full disk."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor

from recommender.accounts import Showing
from recommender.errors import TrendweaveError
from recommender.home import Home
from recommender.logs import log
from recommender.store import open_store


class Ledger:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._waiting: deque[Showing] = deque()
        self._writer = ThreadPoolExecutor(1, "ledger")

    def record(self, showing: Showing) -> None:
        self._waiting.append(showing)
        self._writer.submit(self._write)

    def settle(self) -> None:
        """Wait until all that has been recorded is in the store."""
        self._writer.submit(self._write).result()

    def _write(self) -> None:
        if batch := [self._waiting.popleft() for _ in range(len(self._waiting))]:
            try:
                with open_store(self._home.database) as store:
                    store.showings.save(batch)
            except (TrendweaveError, OSError) as error:
                log.error("Impressions were not stored: %s", error)
