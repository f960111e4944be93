"""Articles or sources as rows of concept weights, ready to be multiplied with many profiles."""

from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from profiles.arrays import Floats, Ints, Narrowed, positions
from profiles.audience import Audience, smallness
from profiles.concepts import Concept
from recommender.ranking.entries import Entries
from recommender.ranking.reasons import TELLING

# What is expected of anybody, and what is added to that in a small community, which is no proof of what is rare.
CHANCE, CHANCE_AMONG_FEW = 0.0005, 0.02
CLAIMED, CLAIMED_AMONG_FEW = 0.0005, 0.05


class Vectors:
    """Products are profiles × rows, in single precision and in Fortran order."""

    def __init__(self, matrix: csr_array, audience: Audience) -> None:
        matrix.sum_duplicates()  # or SciPy would do it later, in place, while other threads read
        self.matrix, self._audience = matrix, audience
        self.by_concept: csr_array = matrix.astype(np.float32).T.tocsr()
        self._chance = CHANCE + CHANCE_AMONG_FEW * smallness(audience.users)

    def dot(self, profiles: Narrowed) -> Floats:
        return profiles @ self.by_concept

    def lift(self, profiles: Narrowed) -> Floats:
        """The products, as multiples of their mean over all users. A profile has length 1, or is empty."""
        return self._as_lift(self.dot(profiles), np.diff(profiles.rows.indptr) > 0)

    def lift_of_users(self, weights: Floats) -> Floats:
        """For each row of weights, the weighted sum of those users' lifts."""
        signatures, narrow = self._on_used_concepts
        users = np.flatnonzero(weights.any(axis=0))
        mixed = signatures[users].T @ weights[:, users].T
        return self._as_lift((narrow @ mixed).T, weights.sum(axis=1))

    def claim(self, products: Floats) -> Floats:
        """Lowered where other users' profiles fit well too."""
        return products * self._per_claimed

    def leading_terms(self, profile: Entries, rows: Ints) -> dict[int, dict[Concept, float]]:
        """For each of these rows, the concepts that add most to its product with a single profile; largest first."""
        own = Entries.picking(rows) @ self.matrix
        terms = own.values * np.append(profile.values, 0)[positions(profile.columns, own.columns)]
        largest = np.zeros(len(rows))
        np.maximum.at(largest, own.rows, terms)
        (kept,) = ((terms > 0) & (terms >= TELLING * largest[own.rows])).nonzero()
        kept, vocabulary = kept[np.argsort(-terms[kept], kind="stable")], self._audience.vocabulary
        leading: dict[int, dict[Concept, float]] = {row: {} for row in rows.tolist()}
        for row, column, term in zip(
            *(part[kept].tolist() for part in (rows[own.rows], own.columns, terms)), strict=True
        ):
            leading[row][vocabulary[column]] = term
        return leading

    def _as_lift(self, products: Floats, amounts: np.ndarray) -> Floats:
        products += (self._chance * amounts[:, np.newaxis]).astype(np.float32)
        products *= self._per_usual
        return products

    @cached_property
    def _on_used_concepts(self) -> tuple[csr_array, csc_array]:
        """users × those concepts, and rows × those concepts."""
        used = np.flatnonzero(np.diff(self.by_concept.indptr))
        return self._audience.signatures[used].T.tocsr(), self.by_concept[used].T

    @cached_property
    def _per_usual(self) -> Floats:
        return (1 / (self.matrix @ self._audience.usual + self._chance)).astype(np.float32)

    @cached_property
    def _per_claimed(self) -> Floats:
        """The divisor is about the sum of all users' squared products."""
        anybodys = CLAIMED + CLAIMED_AMONG_FEW * smallness(self._audience.users)
        return (1 / (self.matrix.power(2) @ self._audience.claims + anybodys)).astype(np.float32)
