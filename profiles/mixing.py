"""Equation 8 of Gao et al., and the cosine by which a profile ranks articles."""

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Floats, Ints, Narrowed, ratio, rows_of_entries, scale_rows


def mix(p: csr_array, t: csr_array, d: float | Floats) -> csr_array:
    """Equation 8: m = d·p + (1 − d)·t, for users × concepts `p` and 1 × concepts `t`.

    `d` is one number, or one for each user.
    """
    d = np.broadcast_to(d, p.shape[0])
    return scale_rows(p, d) + csr_array((1 - d)[:, np.newaxis]) @ t


def length(vectors: csr_array) -> Floats:
    """The Euclidean length of each row."""
    squares = np.square(vectors.data, dtype=np.float64)
    return np.sqrt(np.bincount(rows_of_entries(vectors), squares, vectors.shape[0]))


def unit_length(vectors: csr_array) -> csr_array:
    """Each row divided by its length, so that a dot product is a cosine. Empty rows stay empty."""
    return scale_rows(vectors, ratio(1, length(vectors)))


def rarity(users: int, users_with_concept: Ints) -> Floats:
    """A concept's weight in an article: log((users + 1) / (users who mention it + ½)), each at least 1."""
    weights: Floats = np.log((max(users, 1) + 1) / (np.maximum(users_with_concept, 1) + 0.5))
    return weights


def cosine(profiles: csr_array, articles: csr_array) -> Floats:
    """profiles × articles: cos(m, a), or 0 where either is empty. See `Community.article_vectors`."""
    return Narrowed(unit_length(profiles), np.float64) @ articles.T.tocsr()
