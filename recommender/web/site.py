"""What all requests share: the home, and the latest snapshot with its editor."""

import threading
from dataclasses import dataclass

from flask import current_app

from recommender.home import Home
from recommender.ranking.front_page import Editor
from recommender.settings import Settings
from recommender.snapshots import Slot, Snapshot
from recommender.times import Moment


class NotReadyError(Exception):
    """No snapshot has been published yet."""


@dataclass(frozen=True)
class Edition:
    snapshot: Snapshot
    settings: Settings
    editor: Editor


class Site:
    def __init__(self, home: Home, moment: Moment = "now", invented: bool = False) -> None:
        self.home, self.moment, self.invented = home, moment, invented
        self._slot = Slot.of(home, moment)
        self._lock = threading.Lock()
        self._published_at: int | None = None
        self._snapshot: Snapshot | None = None
        self._edition: Edition | None = None

    def edition(self, settings: Settings) -> Edition:
        """If the published snapshot goes missing, readers keep the last good one."""
        with self._lock:
            if (published_at := self._slot.published_at()) != self._published_at:
                self._published_at, self._snapshot = published_at, self._slot.read() or self._snapshot
            if (snapshot := self._snapshot) is None:
                raise NotReadyError
            kept = self._edition
            if kept is None or kept.snapshot is not snapshot or kept.settings != settings:
                self._edition = kept = Edition(snapshot, settings, Editor.of(snapshot, settings))
            return kept


def current_site() -> Site:
    site: Site = current_app.extensions["site"]
    return site
