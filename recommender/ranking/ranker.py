"""Scores and orders a pool of articles for any number of readers."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from profiles.arrays import Floats, Ints
from profiles.concepts import Kind
from recommender.popularity.outlook import percentile
from recommender.ranking.blend import Blend, PersonalValues
from recommender.ranking.candidates import Candidates
from recommender.ranking.paper import Mix
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import Explanation
from recommender.settings import Settings
from recommender.snapshots import Pool, Snapshot

SCORES_AT_ONCE = 500_000
MOST_READERS_AT_ONCE = 500
DECIMALS = 10  # beyond these, equal scores differ by the order in which they were summed

Asker = TypeVar("Asker", Reader, int)


class Ranking(NamedTuple):
    articles: Ints
    """Places in the pool, best first."""
    scores: Floats


class Strategy(Protocol):
    def scores(self, readers: Sequence[Reader]) -> list[Floats]:
        """readers × articles: the scores, and then any that break their ties."""

    def explain(self, reader: Reader, places: Ints) -> list[Explanation]: ...


class PreparedPool:
    """A pool, with the work that rankers of different settings can share."""

    def __init__(self, snapshot: Snapshot, pool: Pool) -> None:
        self.snapshot, self.pool = snapshot, pool
        self.popularity = percentile(pool.shares, among=snapshot.recent.shares)
        self._personal: dict[tuple[Kind, ...], PersonalValues] = {}

    def personal_values(self, settings: Settings) -> PersonalValues:
        kinds = settings.matched_kinds
        if kinds not in self._personal:
            self._personal[kinds] = PersonalValues(Candidates(self.snapshot, self.pool, kinds), settings)
        return self._personal[kinds]

    def candidates(self, settings: Settings) -> Candidates:
        return self.personal_values(settings).candidates

    @cached_property
    def otherwise(self) -> Ints:
        """The order of articles with equal scores: by shares, and then newest first."""
        articles, shares = self.pool.articles, self.pool.shares.tolist()
        order = sorted(
            range(len(articles)), key=lambda n: (-shares[n], -(articles[n].published_at or 0), articles[n].url)
        )
        return np.array(order, dtype=int)

    def batches(self, readers: Sequence[Asker]) -> Iterator[Sequence[Asker]]:
        at_once = min(max(SCORES_AT_ONCE // max(len(self.popularity), 1), 1), MOST_READERS_AT_ONCE)
        return (readers[start : start + at_once] for start in range(0, len(readers), at_once))


class Ranker:
    """A score depends on the snapshot, the reader and the article; never on who or what else is asked about."""

    def __init__(self, prepared: PreparedPool, settings: Settings) -> None:
        self.prepared, self.settings = prepared, settings
        self.strategy: Strategy = (
            Blend(prepared.personal_values(settings), prepared.popularity, settings)
            if settings.strategy == "blend"
            else Mix(prepared.snapshot.community, prepared.pool.mentions, prepared.popularity, settings)
        )

    def rank(self, readers: Sequence[Reader]) -> Iterator[Ranking]:
        """The whole pool in order, for each reader."""
        otherwise = self.prepared.otherwise
        for some in self.prepared.batches(readers):
            scores = [part.round(DECIMALS)[:, otherwise] for part in self.strategy.scores(some)]
            for order, own in zip(np.lexsort([-part for part in reversed(scores)]), scores[0], strict=True):
                yield Ranking(otherwise[order], own[order])
