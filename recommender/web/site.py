"""What all requests share: the home, and the latest snapshot with its editor."""

import threading
from dataclasses import dataclass, field
from functools import cached_property

from recommender.experiments import Experiment
from recommender.home import Home
from recommender.ranking.front_page import Editor
from recommender.ranking.trending import Trending
from recommender.setting_changes import with_differences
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
    experiment: Experiment | None
    editor: Editor

    @cached_property
    def draft_editor(self) -> Editor:
        """That of the experiment."""
        draft = self.experiment.differences if self.experiment else []
        return self.editor.with_settings(with_differences(self.settings, draft))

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

    def published(self) -> tuple[Snapshot | None, int | None]:
        """The snapshot, and its time in nanoseconds. If it goes missing, readers keep the last good one."""
        with self._loading:
            published_at = self._slot.published_at()
            if published_at not in (None, self._published_at):
                self._published_at, self._snapshot = published_at, self._slot.read() or self._snapshot
            return self._snapshot, self._published_at

    def edition(self, settings: Settings, experiment: Experiment | None) -> Edition:
        if (snapshot := self.published()[0]) is None:
            raise NotReadyError
        kept = self._edition
        if kept and kept.snapshot is snapshot and (kept.settings, kept.experiment) == (settings, experiment):
            return kept
        with self.ranking:
            kept = self._edition  # another request may have prepared this snapshot meanwhile
            editor = kept.editor if kept and kept.snapshot is snapshot else Editor.of(snapshot, settings)
            self._edition = edition = Edition(snapshot, settings, experiment, editor.with_settings(settings))
        return edition
