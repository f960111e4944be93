"""Stores showings behind the requests' backs, so that no page waits for a writer or fails with a full disk."""

import threading
from collections import deque

from recommender.accounts import Showing
from recommender.errors import TrendweaveError
from recommender.home import Home
from recommender.logs import log
from recommender.store import open_store

GATHERING = 0.5  # seconds; a transaction for each page would keep other writers waiting


class Ledger:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._waiting: deque[Showing] = deque()
        self._planned, self._writing = threading.Lock(), threading.Lock()

    def record(self, showing: Showing) -> None:
        self._waiting.append(showing)
        if self._planned.acquire(blocking=False):
            threading.Timer(GATHERING, self._as_planned).start()

    def settle(self) -> None:
        """Wait until all that has been recorded is in the store."""
        with self._writing:
            self._write()

    def _as_planned(self) -> None:
        self._planned.release()
        self.settle()

    def _write(self) -> None:
        if batch := [self._waiting.popleft() for _ in range(len(self._waiting))]:
            try:
                with open_store(self._home.database) as store:
                    store.showings.save(batch)
            except (TrendweaveError, OSError) as error:
                log.error("Impressions were not stored: %s", error)
