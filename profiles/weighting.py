"""Equations 3 to 7 of Gao et al.: how much a concept weighs in a profile.

Profiles are the rows of a sparse matrix with one column for each concept.
"""

from dataclasses import dataclass
from typing import Literal, Self, get_args

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Floats, Ints, ratio, scale_columns, scale_rows

Weighting = Literal["tf", "tfidf", "t-tf", "t-tfidf"]
TrendWeighting = Literal[Weighting, "burst"]
WEIGHTINGS: tuple[Weighting, ...] = get_args(Weighting)
TREND_WEIGHTINGS: tuple[TrendWeighting, ...] = get_args(TrendWeighting)


def summing_to_one(profiles: csr_array) -> csr_array:
    """Definitions 1 and 2: each profile is scaled to sum to 1. An empty one stays empty."""
    return scale_rows(profiles, ratio(1, profiles.sum(axis=1)))


def term_frequency(counts: csr_array) -> csr_array:
    """Equation 3: n(c, j) / Σ n(c, j)."""
    return summing_to_one(counts)


def inverse_document_frequency(intervals: int, intervals_with_concept: Ints) -> Floats:
    """The second factor of equation 4: log(|I| / (1 + |{i : n(c, i) > 0}|)), and never negative."""
    idf: Floats = np.log(np.maximum(intervals / (1 + intervals_with_concept), 1))
    return idf


@dataclass(frozen=True)
class Spread:
    """For each concept, of the times of the posts that mention it: their number, mean and Σ (time − mean)²."""

    n: Ints
    mean: Floats
    squares: Floats

    @classmethod
    def of(cls, mentions: csr_array, times: Ints) -> Self:
        """`mentions` is posts × concepts, and `times` has one entry for each post."""
        columns, width = mentions.indices.astype(np.intp), mentions.shape[1]
        ts = np.repeat(times.astype(np.float64), np.diff(mentions.indptr))
        n = np.bincount(columns, minlength=width)
        mean = ratio(np.bincount(columns, ts, width), n)
        # Squaring the differences keeps the precision that squaring the times would lose.
        return cls(n, mean, np.bincount(columns, (ts - mean[columns]) ** 2, width) * 1.0)

    def __add__(self, other: "Spread") -> "Spread":
        """Of both sets of posts, after Chan, Golub and LeVeque."""
        n, gap = self.n + other.n, other.mean - self.mean
        part = ratio(other.n, n)
        return Spread(n, self.mean + gap * part, self.squares + other.squares + gap**2 * self.n * part)

    @property
    def standard_deviation(self) -> Floats:
        """Equation 5: σ(c); 0 for fewer than two posts."""
        return np.sqrt(ratio(self.squares, np.maximum(self.n - 1, 0)))


def weigh(counts: csr_array, weighting: Weighting, idf: Floats, sigma_hat: Floats) -> csr_array:
    """Equations 3, 4, 6 and 7. A profile in which no weight is positive gets plain TF."""
    tf = term_frequency(counts)
    match weighting:
        case "tf":
            return tf
        case "tfidf":
            weights = scale_columns(tf, idf)
        case "t-tf":
            weights = scale_columns(tf, 1 - sigma_hat)
        case "t-tfidf":
            weights = scale_columns(tf, idf * (1 - sigma_hat))
    return weights + scale_rows(tf, np.diff(weights.indptr) == 0)


def top_k(profile: csr_array, k: int) -> csr_array:
    """T@k: a single profile's k heaviest concepts. Ties go to the earlier column."""
    kept = np.lexsort((profile.indices, -profile.data))[:k]
    return csr_array((profile.data[kept], profile.indices[kept], [0, len(kept)]), shape=profile.shape)
