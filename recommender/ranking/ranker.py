"""Scores and orders a pool of articles for any number of readers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from profiles.arrays import Floats, Ints
from recommender.ranking.blend import Blend
from recommender.ranking.paper import Mix
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import Explanation
from recommender.settings import Settings

DECIMALS = 10  # beyond these, equal scores differ by the order in which they were summed


class Ranking(NamedTuple):
    articles: Ints
    """Places in the pool, best first."""
    scores: Floats

    def scores_of(self, places: Ints) -> list[float]:
        by_place = np.empty(len(self.scores))
        by_place[self.articles] = self.scores
        return by_place[places].tolist()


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
        """The whole pool in order, for each reader."""
        otherwise = self.prepared.otherwise
        for some in self.prepared.batches(readers):
            scores = [part.round(DECIMALS)[:, otherwise] for part in self.strategy.scores(some)]
            for order, own in zip(np.lexsort([-part for part in reversed(scores)]), scores[0], strict=True):
                yield Ranking(otherwise[order], own[order])
