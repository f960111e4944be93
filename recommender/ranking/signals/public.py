"""Signals that are the same for every reader."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Floats, row
from profiles.burst import FEWEST_VOICES
from profiles.mixing import cosine
from profiles.timeline import fading
from recommender.ranking.reasons import named
from recommender.ranking.signals.signal import Signal, Subject, Weights
from recommender.ranking.tastes import Tastes
from recommender.times import DAY, HOUR

VOICES_OF_A_WORD = 5  # fewer use the same word by chance


class Trends(Signal):
    """The cosine between the trend profile and the article."""

    name, side, weights, scale = "trends", "public", Weights(1, 1), 0.03
    label = "Trending"

    def amounts(self, tastes: Tastes) -> Floats:
        cosines: Floats = cosine(self._t, self._a)[0]
        return cosines

    def reason(self, subject: Subject, place: int) -> str | None:
        terms = [(-self._weights[column] * weight, column) for column, weight in self._known_to_trend(place)]
        vocabulary = self.candidates.audience.vocabulary
        trending = {vocabulary[column]: -term for term, column in sorted(terms)}
        return f"Trending: {named(trending)}" if trending else None

    def _known_to_trend(self, place: int) -> list[tuple[int, float]]:
        entries = zip(*(part.tolist() for part in row(self._a, place)), strict=True)
        return [entry for entry in entries if entry[0] in self._weights]

    @cached_property
    def _weights(self) -> dict[int, float]:
        """By column, of the trends that have enough voices to be named."""
        community, (columns, weights) = self.candidates.snapshot.community_for(self.settings), row(self._t, 0)
        fewest = np.where(community.vocabulary.mask(["word"])[columns], VOICES_OF_A_WORD, FEWEST_VOICES)
        enough = community.burst.observed[columns] >= fewest
        return dict(zip(columns[enough].tolist(), weights[enough].tolist(), strict=True))

    @cached_property
    def _t(self) -> csr_array:
        community = self.candidates.snapshot.community_for(self.settings)
        return community.trend_profile(self.candidates.kinds, self.settings.trend_weighting, self.settings.k)

    @cached_property
    def _a(self) -> csr_array:
        return self.candidates.snapshot.community.article_vectors(self.candidates.pool.mentions, self.candidates.kinds)


class RecentShares(Signal):
    """Users have shared the article in the last few hours."""

    name, side, weights, scale = "recent-shares", "public", Weights(0, 7), 0.9
    label, opening = "Shared lately", "Shared by"

    def amounts(self, tastes: Tastes) -> Floats:
        amounts: Floats = self.candidates.shares(half_life=3 * HOUR).sum(axis=1)
        return amounts

    def reason(self, subject: Subject, place: int) -> str | None:
        sharers = len(row(self.candidates.share_ages, place)[0])
        return f"Shared by {sharers:,} accounts" if sharers > 2 else None


class Freshness(Signal):
    """The article is new."""

    name, side, weights, scale = "freshness", "public", Weights(5, 5), 0.3
    label = "New"

    def amounts(self, tastes: Tastes) -> Floats:
        return fading(self.candidates.pool.ages, half_life=DAY)
