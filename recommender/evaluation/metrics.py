"""Ranking metrics. Each takes relevance along the last axis, best first, and is 0 if nothing is relevant."""

import numpy as np

from profiles.arrays import Bools, Floats, Ints, ratio


def reciprocal_rank(relevant: Bools) -> Floats:
    """1 / the rank of the first relevant item."""
    return np.asarray((relevant / _ranks(relevant)).max(axis=-1, initial=0))


def success_at(relevant: Bools, k: int) -> Floats:
    return np.asarray(relevant[..., :k].any(axis=-1), dtype=float)


def precision_at(relevant: Bools, k: int) -> Floats:
    return np.asarray(relevant[..., :k].sum(axis=-1) / k)


def r_precision(relevant: Bools) -> Floats:
    """The precision at R, the number of relevant items."""
    r = relevant.sum(axis=-1)
    return ratio((relevant & (_ranks(relevant) <= r[..., np.newaxis])).sum(axis=-1), r)


def average_precision(relevant: Bools, in_all: Ints | None = None) -> Floats:
    """The mean of the precisions at the relevant items' ranks. Of those `in_all`, one that was cut off counts as 0."""
    precisions = relevant * relevant.cumsum(axis=-1) / _ranks(relevant)
    return ratio(precisions.sum(axis=-1), relevant.sum(axis=-1) if in_all is None else in_all)


def ndcg_at(grades: Ints | Bools, k: int, ideal: Ints | Bools | None = None) -> Floats:
    """Σ (2^grade − 1) / log₂(1 + rank) over the first k, divided by the same for the best order."""

    def gain(ranked: Ints | Bools) -> Floats:
        return np.asarray((2.0 ** ranked[..., :k] - 1) @ (1 / np.log2(1 + _ranks(ranked)[:k])))

    return ratio(gain(grades), gain(-np.sort(-grades.astype(int)) if ideal is None else ideal))


def _ranks(ranked: Ints | Bools) -> Ints:
    return np.arange(1, ranked.shape[-1] + 1)


def grades_by_shares(shares: Ints | Floats) -> Ints:
    """3, 2 and 1 for the 10, 25 and 50 most shared. Equal counts get the grade of the last of them."""
    at_least_as_many = len(shares) - np.searchsorted(np.sort(shares), shares)
    return np.sum([at_least_as_many <= cut for cut in (10, 25, 50)], axis=0)
