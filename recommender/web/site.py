"""What all requests share: the home, and the latest snapshot with its editor."""

import threading
from dataclasses import dataclass, field
from functools import cached_property

from recommender.home import Home
from recommender.ranking.front_page import Editor
from recommender.ranking.trending import Trending
from recommender.settings import Settings
from recommender.snapshots import Slot, Snapshot
from recommender.times import Moment
from recommender.web.ledger import Ledger
from recommender.web.rates import Rates


class NotReadyError(Exception):
    """No snapshot has been published yet."""


@dataclass(frozen=True)
class Edition:
    snapshot: Snapshot
    settings: Settings
    editor: Editor

    @cached_property
    def trending(self) -> Trending:
        return Trending(self.editor)


@dataclass
class Site:
    home: Home
    moment: Moment = "now"
    invented: bool = False
    """The demo."""
    public_url: str | None = None
    """Where readers reach it, if that is through a reverse proxy."""

    rates: Rates = field(default_factory=Rates, init=False)
    ranking: threading.RLock = field(default_factory=threading.RLock, init=False)
    """Held for all work on an edition: SciPy sorts shared matrices in place, and spaCy's vocabulary grows."""

    def __post_init__(self) -> None:
        self.ledger = Ledger(self.home)
        self._slot = Slot.of(self.home, self.moment)
        self._loading = threading.Lock()
        self._published_at: int | None = None
        self._snapshot: Snapshot | None = None
        self._edition: Edition | None = None

    @property
    def collects(self) -> bool:
        return self.moment == "now" and not self.invented

    def edition(self, settings: Settings) -> Edition:
        """If the published snapshot goes missing, readers keep the last good one."""
        with self._loading:
            if (published_at := self._slot.published_at()) != self._published_at:
                self._published_at, self._snapshot = published_at, self._slot.read() or self._snapshot
            if (snapshot := self._snapshot) is None:
                raise NotReadyError
            kept = self._edition
            if kept is None or kept.snapshot is not snapshot or kept.settings != settings:
                with self.ranking:
                    self._edition = kept = Edition(snapshot, settings, Editor.of(snapshot, settings))
            return kept
