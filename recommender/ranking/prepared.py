"""A pool, with the work that rankers of different settings can share."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Floats
from profiles.concepts import Kind
from recommender.pools import Pool
from recommender.popularity.outlook import percentile
from recommender.ranking.candidates import Candidates
from recommender.ranking.readers import EVERYONE, Reader
from recommender.ranking.signals import SIGNALS
from recommender.ranking.tastes import Tastes
from recommender.settings import Settings
from recommender.snapshots import Snapshot

POPULAR_FROM = 0.8  # percentile
SCORES_AT_ONCE = 400_000
MOST_READERS_AT_ONCE = 500

Asker = TypeVar("Asker", Reader, int)


class PersonalValues:
    """The values of the personal signals. No weight changes them, so blends that differ in weights share them."""

    def __init__(self, candidates: Candidates, settings: Settings) -> None:
        self.candidates = candidates
        self.signals = {name: kind(candidates, settings) for name, kind in SIGNALS.items() if kind.side == "personal"}
        self.nobody = Tastes((EVERYONE,), candidates)
        # A front page asks for its reader and for everyone, by turns.
        self.of = lru_cache(maxsize=2)(self._of)

    def _of(self, readers: tuple[Reader, ...]) -> tuple[Tastes, dict[str, Floats]]:
        if not any(reader.has_tastes for reader in readers):
            return self.nobody, {}
        tastes = Tastes(readers, self.candidates)
        return tastes, {name: one.values(tastes) for name, one in self.signals.items() if one.applies_to(tastes)}


class PreparedPool:
    def __init__(self, snapshot: Snapshot, pool: Pool, recent: "PreparedPool | None" = None) -> None:
        """`recent` is the snapshot's own pool, if that has been prepared already."""
        self.snapshot, self.pool, self._recent = snapshot, pool, recent
        self.popularity = percentile(pool.shares, among=snapshot.recent.shares)
        self._personal: dict[tuple[Kind, ...], PersonalValues] = {}

    def popularity_reasons(self, place: int) -> list[str]:
        """None until there are share counts to forecast from."""
        if self.popularity[place] < POPULAR_FROM or not self.snapshot.outlook.forecaster.trial:
            return []
        return [f"Heading for the {max(100 - int(self.popularity[place] * 100), 1)}% most shared"]

    def personal_values(self, settings: Settings) -> PersonalValues:
        kinds = settings.matched_kinds
        if kinds not in self._personal:
            self._personal[kinds] = PersonalValues(Candidates(self.snapshot, self.pool, kinds), settings)
        return self._personal[kinds]

    def candidates(self, settings: Settings) -> Candidates:
        return self.personal_values(settings).candidates

    @cached_property
    def recent(self) -> "PreparedPool":
        if self.pool is self.snapshot.recent:
            return self
        return self._recent or PreparedPool(self.snapshot, self.snapshot.recent)

    @cached_property
    def by_trait(self) -> csr_array:
        return self.pool.traits.T.tocsr()

    @cached_property
    def last_resort(self) -> Floats:
        """What orders articles with equal scores. No two have the same."""
        return -np.argsort(self.pool.by_shares).astype(np.float32)

    def batches(self, readers: Sequence[Asker]) -> Iterator[Sequence[Asker]]:
        at_once = min(
            max(SCORES_AT_ONCE // max(len(self.popularity), len(self.recent.popularity), 1), 1), MOST_READERS_AT_ONCE
        )
        return (readers[start : start + at_once] for start in range(0, len(readers), at_once))
