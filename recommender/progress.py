"""Progress of long work, as log lines: they read as well in a service's log as on a terminal."""

import time

from recommender.logs import log

SECONDS_BETWEEN_REPORTS = 2


class Progress:
    """Work that ends within two seconds says nothing."""

    def __init__(self, activity: str, unit: str, total: int | None = None) -> None:
        self._activity, self._unit, self._total = activity, unit, total
        self._done = 0
        self._last_report = time.monotonic()

    def advance(self, count: int) -> None:
        self.reach(self._done + count)

    def reach(self, done: int) -> None:
        self._done = done
        if time.monotonic() - self._last_report >= SECONDS_BETWEEN_REPORTS:
            self._last_report = time.monotonic()
            of_total = f" of {self._total:,}" if self._total else ""
            log.info("%s: %s%s %s", self._activity, f"{self._done:,}", of_total, self._unit)
