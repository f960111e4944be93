"""Scores and orders a pool of articles for any number of readers."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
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
        places = np.concatenate([*chosen, tied])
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
        for some in self.prepared.batches(readers):
            for merits in zip(*self.strategy.scores(some), strict=True):
                yield Ranking([*merits, self.prepared.last_resort])

    def best(self, readers: Sequence[Reader], count: int | None) -> Iterator[tuple[Ints, Floats]]:
        """Each reader's best places and their scores. Batches are ranked in threads, since NumPy and SciPy allow it."""

        def of_batch(some: Sequence[Reader]) -> list[tuple[Ints, Floats]]:
            return [(places := ranking.best(count), ranking.scores[places]) for ranking in self.rank(some)]

        under_way: deque[Future[list[tuple[Ints, Floats]]]] = deque()
        with ThreadPoolExecutor(THREADS) as threads:
            for some in self.prepared.batches(readers):
                under_way.append(threads.submit(of_batch, some))
                if len(under_way) > 2 * THREADS:
                    yield from under_way.popleft().result()
            while under_way:
                yield from under_way.popleft().result()
