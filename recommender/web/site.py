"""What all requests share: the home, and the latest snapshot with its editor."""

import gc
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from profiles.community import NOBODY
from recommender.experiments import Experiment
from recommender.home import Home
from recommender.logs import log
from recommender.ranking.front_page import SCREEN, Editor
from recommender.ranking.readers import EVERYONE, Reader
from recommender.ranking.trending import Trending
from recommender.setting_changes import with_differences
from recommender.settings import Settings
from recommender.snapshots import Slot, Snapshot
from recommender.store import Store, open_store
from recommender.times import Moment
from recommender.web.ledger import Ledger
from recommender.web.rates import Rates

SECONDS_BETWEEN_LOOKS = 0.2
SECONDS_AFTER_FAILURE = 10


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

    def warm_up(self) -> None:
        """Work out what all readers share, which the first of them would otherwise wait for."""
        busiest = int(np.diff(self.snapshot.audience.counts.indptr).argmax()) if self.snapshot.user_names else NOBODY
        self.editor.front_page(Reader(busiest), SCREEN)
        self.trending.trends(EVERYONE, 1)


class _Published(NamedTuple):
    snapshot: Snapshot | None
    at: int | None
    """In nanoseconds."""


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
        self._loading, self._is_watched = threading.Lock(), False
        self._published = _Published(None, None)
        self._edition: Edition | None = None
        self._idle_stores: list[Store] = []
        self._opened = ExitStack()
        weakref.finalize(self, self._opened.close)

    @property
    def collects(self) -> bool:
        return self.moment == "now" and not self.invented

    @contextmanager
    def store(self) -> Iterator[Store]:
        """Connections are used again. A new one takes longer to read the schema than a request takes to rank."""
        try:
            store = self._idle_stores.pop()
        except IndexError:
            store = self._opened.enter_context(open_store(self.home.database))
        try:
            yield store
        finally:
            self._idle_stores.append(store)

    def watch(self) -> None:
        """From now on a thread gets each new snapshot ready, while requests go on with the one before."""

        def keep_looking() -> None:
            while True:
                time.sleep(SECONDS_BETWEEN_LOOKS)
                try:
                    if self._take_up_news():
                        time.sleep(1)
                        gc.collect()  # the last edition has cycles, and would keep its snapshot's file for long
                except Exception:
                    log.exception("The new snapshot cannot be used")
                    time.sleep(SECONDS_AFTER_FAILURE)

        self._take_up_news()
        self._is_watched = True
        threading.Thread(target=keep_looking, daemon=True).start()

    def published(self) -> _Published:
        if not self._is_watched:
            self._take_up_news()
        return self._published

    def edition(self, settings: Settings, experiment: Experiment | None) -> Edition:
        self.published()
        if (kept := self._edition) is None:
            raise NotReadyError
        if (kept.settings, kept.experiment) == (settings, experiment):
            return kept
        with self.ranking:
            kept = self._edition or kept  # there may be a newer one by now
            self._edition = edition = Edition(kept.snapshot, settings, experiment, kept.editor.with_settings(settings))
        return edition

    def _take_up_news(self) -> bool:
        """Whether there was any. If the snapshot goes missing or is damaged, readers keep the last good one."""
        with self._loading:
            if (published_at := self._slot.published_at()) in (None, self._published.at):
                return False
            if not (snapshot := self._slot.read()):
                return False
            with self.store() as store:
                settings, experiment = store.settings.read(), store.experiments.running()
            edition = Edition(snapshot, settings, experiment, Editor.of(snapshot, settings))
            if self._is_watched:
                edition.warm_up()
            with self.ranking:
                self._published, self._edition = _Published(snapshot, published_at), edition
        return True
