"""What the signals need to know of a pool of articles. Each part is worked out once, when it is first needed."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import (
    Bools,
    Floats,
    positions,
    scale_columns,
    scale_rows,
    with_values,
)
from profiles.community import UNSTATED_CONCEPTS
from profiles.concepts import Kind
from profiles.mixing import length, unit_length
from profiles.timeline import fading
from recommender.pools import Pool
from recommender.ranking.vectors import Vectors
from recommender.snapshots import Snapshot

SOURCE_NAME_WEIGHT = 0.5
SLIGHT = 0.01  # of a source's vector


class Candidates:
    """Vectors have the columns of the snapshot's audience."""

    def __init__(self, snapshot: Snapshot, pool: Pool, kinds: Collection[Kind]) -> None:
        self.snapshot, self.pool, self.kinds = snapshot, pool, kinds
        self.audience, self.catalogue = snapshot.audience, snapshot.catalogue
        self.rarity = self.audience.rarity[:-1] * self.audience.vocabulary.mask(kinds)
        self.places = self.catalogue.places(pool.keys)
        self.share_ages = self.catalogue.share_ages[self.places]
        self.circulating: Bools = np.diff(self.share_ages.indptr) > 0

    @cached_property
    def concepts(self) -> Vectors:
        return Vectors(scale_columns(self.pool.mentions.over(self.audience.vocabulary), self.rarity > 0), self.audience)

    @cached_property
    def vectors(self) -> Vectors:
        return Vectors(self.as_vectors(self.concepts.matrix), self.audience)

    def as_vectors(self, concepts: csr_array) -> csr_array:
        weighted = scale_columns(concepts, self.rarity)
        return scale_rows(weighted, 1 / np.sqrt(length(weighted) ** 2 + UNSTATED_CONCEPTS))

    @cached_property
    def catalogue_vectors(self) -> csr_array:
        return self.as_vectors(self.catalogue.concepts)

    @cached_property
    def said(self) -> Vectors:
        return Vectors(
            unit_length(scale_columns(self.catalogue.said[self.places].sqrt(), np.sqrt(self.rarity))), self.audience
        )

    def shares(self, half_life: float) -> csr_array:
        """articles × users, fading with age."""
        return with_values(self.share_ages, fading(self.share_ages.data, half_life).astype(np.float32))

    @cached_property
    def sources(self) -> "Sources":
        return Sources(self)


class Sources:
    """The distinct sources of some candidates."""

    def __init__(self, candidates: Candidates) -> None:
        catalogue, audience, rarity = candidates.catalogue, candidates.audience, candidates.rarity
        outlets = candidates.pool.outlets
        self.of_article, self.columns = outlets.of_article, positions(catalogue.outlet_keys, outlets.keys)
        """In the catalogue."""
        self.exclusiveness: Floats = ((catalogue.habits.sum(axis=0)[self.columns] + 1) ** -0.25).astype(np.float32)
        """Lower the more a source is shared."""

        said = catalogue.outlets.T.tocsr()[self.columns] @ catalogue.said
        vectors = unit_length(
            unit_length(scale_columns(said.sqrt(), rarity**2))
            + SOURCE_NAME_WEIGHT * unit_length(scale_columns(outlets.words, rarity))
        )
        self.vectors = Vectors(with_values(vectors, vectors.data * (vectors.data >= SLIGHT)), audience)
        """What sets each source apart: the rare concepts of the posts that shared it, and the words in its name."""

    def by_article(self, amounts: Floats) -> Floats:
        """From readers × sources to readers × articles."""
        return amounts.T.take(self.of_article, axis=0).T
