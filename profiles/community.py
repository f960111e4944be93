"""A community at one moment: the counts from which any user or trend profile follows."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Floats, Ints, move_columns, ratio, scale_columns, scale_rows, with_empty_row
from profiles.burst import Burst
from profiles.census import Census, IntervalCounts
from profiles.concepts import Concept, Kind, Mentions, Vocabulary
from profiles.mixing import length, rarity
from profiles.timeline import Timeline, Window
from profiles.weighting import (
    TrendWeighting,
    Weighting,
    inverse_document_frequency,
    summing_to_one,
    top_k,
    weigh,
)

NOBODY = -1
"""The number of a user who has no posts, and so an empty profile."""

UNSTATED_CONCEPTS = 2
"""An article is about more than its headline names. Otherwise the shortest headline would win."""


@dataclass(frozen=True)
class Community:
    vocabulary: Vocabulary
    user_counts: csr_array
    """users × concepts: posts that mention the concept. The last row, `NOBODY`, is empty."""
    current_counts: csr_array
    """1 × concepts: n(c, j) of the interval that ends now."""
    idf: Floats
    sigma_hat: Floats
    burst: Burst

    @classmethod
    def observe(
        cls, vocabulary: Vocabulary, posts: Timeline, window: Window, headlines: Timeline | None = None
    ) -> Self:
        """Count the posts. Headlines count for `burst` alone. Nothing dated now or later counts."""
        headlines = headlines or posts.where(np.zeros(len(posts.times), dtype=bool))
        return cls.of(vocabulary, Census.of(posts, window), window, headlines)

    @classmethod
    def of(cls, vocabulary: Vocabulary, census: Census, window: Window, headlines: Timeline) -> Self:
        sigma = census.spread.standard_deviation
        sigma_hat = np.concatenate(
            [ratio(sigma[kind], sigma[kind].max(initial=0)) for kind in vocabulary.columns.values()]
        )
        current_counts, idf, burst = _by_interval(census.intervals, headlines, window)
        return cls(vocabulary, with_empty_row(census.counts), current_counts, idf, sigma_hat, burst)

    def recounted(self, posts: Timeline, window: Window, headlines: Timeline) -> Self:
        """As `observe` would give it, where only the length of the window's intervals differs."""
        current_counts, idf, burst = _by_interval(IntervalCounts.of(posts, window), headlines, window)
        return replace(self, current_counts=current_counts, idf=idf, burst=burst)

    def user_profiles(self, users: Ints, kinds: Collection[Kind], weighting: Weighting = "tf") -> csr_array:
        """p(u) for each user: the user's own TF, with the community's IDF and σ."""
        return summing_to_one(self._weigh(self.user_counts[users], kinds, weighting))

    def trend_profile(self, kinds: Collection[Kind], weighting: TrendWeighting = "t-tfidf", k: int = 800) -> csr_array:
        """t(I) of the interval that ends now, cut to its top k."""
        if weighting == "burst":
            weights = csr_array([self.burst.weights(self.vocabulary.mask(kinds))])
        else:
            weights = self._weigh(self.current_counts, kinds, weighting)
        return summing_to_one(top_k(weights, k))

    def article_vectors(self, articles: Mentions, kinds: Collection[Kind]) -> csr_array:
        """a for each article, at length 1: its concepts, weighted by how few users mention them.

        What no profile can match counts towards the length, but has no column.
        """
        columns = self.vocabulary.find_all(articles.vocabulary)
        weights = self._rarity[columns] * articles.vocabulary.mask(kinds)
        a = scale_columns(articles.matrix, weights)
        full_length = np.sqrt(length(a) ** 2 + UNSTATED_CONCEPTS * self._rarity[-1] ** 2)
        return move_columns(scale_rows(a, 1 / full_length), columns, len(self.vocabulary))

    def by_concept(self, profiles: csr_array, top: int | None = None) -> list[dict[Concept, float]]:
        """Each profile's positive weights, heaviest first."""
        listed = []
        for start, end in pairwise(profiles.indptr.tolist()):
            columns, weights = profiles.indices[start:end], profiles.data[start:end]
            order = np.lexsort((columns, -weights))[:top]
            listed.append({self.vocabulary[columns[n]]: float(weights[n]) for n in order if weights[n] > 0})
        return listed

    @cached_property
    def _rarity(self) -> Floats:
        """For each column and, last, for a concept that has none."""
        users_with_concept = np.bincount(self.user_counts.indices, minlength=len(self.vocabulary) + 1)
        return rarity(self.user_counts.shape[0] - 1, users_with_concept)

    def _weigh(self, counts: csr_array, kinds: Collection[Kind], weighting: Weighting) -> csr_array:
        return weigh(scale_columns(counts, self.vocabulary.mask(kinds)), weighting, self.idf, self.sigma_hat)


def _by_interval(posts: IntervalCounts, headlines: Timeline, window: Window) -> tuple[csr_array, Floats, Burst]:
    intervals = int(np.flatnonzero(posts.active).max(initial=0)) + 1
    idf = inverse_document_frequency(intervals, np.bincount(posts.n.indices, minlength=posts.n.shape[1]))
    return posts.n[[0]], idf, Burst.measure(posts, IntervalCounts.of(headlines, window), window)
