"""Scores and orders a pool of articles for any number of readers."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Protocol

import numpy as np

from profiles.arrays import Bools, Floats, Ints
from recommender.ranking.blend import Blend
from recommender.ranking.paper import Mix
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import Explanation
from recommender.settings import Settings

THREADS = min(os.cpu_count() or 1, 4)


class Ranking(NamedTuple):
    """One reader's. Articles are places in the pool, and only those that are asked for get sorted."""

    merits: list[Floats]
    """The scores, and then what breaks their ties."""

    @property
    def scores(self) -> Floats:
        return self.merits[0]

    def best(self, count: int | None = None, among: Bools | None = None) -> Ints:
        """Best first."""
        tied = np.arange(len(self.scores)) if among is None else among.nonzero()[0]
        chosen, room = [], len(tied) if count is None else count
        for merit in self.merits:
            if len(tied) <= room:
                break
            own = merit if len(tied) == len(merit) else merit[tied]
            least = np.partition(own, -room)[-room]
            (reaching,) = (own >= least).nonzero()
            is_above = own[reaching] > least
            chosen.append(tied[reaching[is_above]])
            tied, room = tied[reaching[~is_above]], room - len(chosen[-1])
        return self.ordered(np.concatenate([*chosen, tied]))

    def ordered(self, places: Ints) -> Ints:
        return places[np.lexsort([merit[places] for merit in reversed(self.merits)])[::-1]]


class Strategy(Protocol):
    def scores(self, readers: Sequence[Reader]) -> list[Floats]:
        """readers × articles: the scores, and then any that break their ties."""

    def explain(self, reader: Reader, places: Ints) -> list[Explanation]: ...


class Ranker:
    """A score depends on the snapshot, the reader and the article; never on who or what else is asked about."""

    def __init__(self, prepared: PreparedPool, settings: Settings) -> None:
        self.prepared, self.settings = prepared, settings
        self.strategy: Strategy = (Blend if settings.strategy == "blend" else Mix)(prepared, settings)

    def rank(self, readers: Sequence[Reader]) -> Iterator[Ranking]:
        for scores in _ahead_in_threads(self.strategy.scores, list(self.prepared.batches(readers))):
            for merits in zip(*scores, strict=True):
                yield Ranking([*merits, self.prepared.last_resort])


def _ahead_in_threads(
    score: Callable[[Sequence[Reader]], list[Floats]], batches: list[Sequence[Reader]]
) -> Iterator[list[Floats]]:
    """NumPy and SciPy let other threads run. The first batch goes alone, since it prepares what all share."""
    yield from map(score, batches[:1])
    if len(batches) > 1:
        with ThreadPoolExecutor(THREADS) as threads:
            under_way = deque(threads.submit(score, batch) for batch in batches[1 : THREADS + 2])
            for batch in batches[THREADS + 2 :]:
                under_way.append(threads.submit(score, batch))
                yield under_way.popleft().result()
            yield from (scores.result() for scores in under_way)
