"""What the signals need to know of a pool of articles. Each part is worked out once, when it is first needed."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import (
    Bools,
    Floats,
    move_columns,
    positions,
    row,
    scale_columns,
    scale_rows,
    with_values,
)
from profiles.audience import Audience, smallness
from profiles.community import UNSTATED_CONCEPTS
from profiles.concepts import Concept, Kind
from profiles.mixing import length, unit_length
from recommender.catalogue import fading
from recommender.digests import digest
from recommender.ranking.phrases import PhraseFinder, words_within
from recommender.records import source_names
from recommender.snapshots import Pool, Snapshot
from recommender.urls import host_of

# What is expected of anybody, and what is added to that in a small community, which is no proof of what is rare.
CHANCE, CHANCE_AMONG_FEW = 0.0005, 0.02
CLAIMED, CLAIMED_AMONG_FEW = 0.0005, 0.05
SOURCE_NAME_WEIGHT = 0.5
SLIGHT = 0.01  # of a source's vector


class Vectors:
    """Rows of concept weights, to be multiplied with many profiles."""

    def __init__(self, matrix: csr_array, audience: Audience) -> None:
        self.matrix, self._audience = matrix, audience
        self._chance = CHANCE + CHANCE_AMONG_FEW * smallness(audience.users)
        used = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 0
        self._columns = np.where(used, np.cumsum(used, dtype=np.int32) - 1, -1)
        self._narrow = move_columns(matrix, self._columns, int(used.sum()))

    def dot(self, profiles: csr_array) -> Floats:
        """profiles × rows."""
        dense = np.zeros((self._narrow.shape[1] + 1, profiles.shape[0]))
        owners = np.repeat(np.arange(profiles.shape[0]), np.diff(profiles.indptr))
        dense[self._columns[profiles.indices], owners] = profiles.data  # unused concepts land in the spare row
        products: Floats = (self._narrow @ dense[:-1]).T
        return products

    def lift(self, profiles: csr_array) -> Floats:
        """The products, as multiples of their mean over all users."""
        return (self.dot(profiles) + self._chance * length(profiles)[:, np.newaxis]) / self._usual

    def lift_of_users(self, weights: csr_array) -> Floats:
        """For each row of weights, the weighted sum of those users' lifts."""
        products = (self._narrow @ (self._signatures @ weights.toarray().T)).T
        lift: Floats = (products + self._chance * weights.sum(axis=1)[:, np.newaxis]) / self._usual
        return lift

    def claim(self, profiles: csr_array) -> Floats:
        """The products, lowered where other users' profiles fit well too."""
        return self.dot(profiles) / self._claimed

    @cached_property
    def _signatures(self) -> csr_array:
        """The used concepts × users."""
        return self._audience.signatures[np.flatnonzero(self._columns >= 0)]

    @cached_property
    def _usual(self) -> Floats:
        usual: Floats = self.matrix @ self._audience.usual + self._chance
        return usual

    @cached_property
    def _claimed(self) -> Floats:
        """About the sum of all users' squared products."""
        claimed: Floats = (
            self.matrix.power(2) @ self._audience.claims + CLAIMED + CLAIMED_AMONG_FEW * smallness(self._audience.users)
        )
        return claimed


class Candidates:
    """Vectors have the columns of the snapshot's audience."""

    def __init__(self, snapshot: Snapshot, pool: Pool, kinds: Collection[Kind]) -> None:
        self.snapshot, self.pool, self.kinds = snapshot, pool, kinds
        self.audience, self.catalogue = snapshot.audience, snapshot.catalogue
        self.rarity = self.audience.rarity[:-1] * self.audience.vocabulary.mask(kinds)
        self.places = self.catalogue.places(pool.keys)
        self.share_ages = self.catalogue.share_ages[self.places]
        self.circulating: Bools = np.diff(self.share_ages.indptr) > 0
        self.ages = snapshot.at - np.array([article.published_at or snapshot.at for article in pool.articles])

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
    def said(self) -> Vectors:
        return Vectors(
            unit_length(scale_columns(self.catalogue.said[self.places].sqrt(), np.sqrt(self.rarity))), self.audience
        )

    def shares(self, half_life: float) -> csr_array:
        """articles × users, fading with age."""
        return with_values(self.share_ages, fading(self.share_ages.data, half_life))

    @cached_property
    def sources(self) -> "Sources":
        return Sources(self)

    @cached_property
    def phrases(self) -> PhraseFinder:
        """Names count in full, so that "Donald Trump" finds an article that says "Trump"."""
        mentions, texts = self.pool.mentions, []
        names = mentions.vocabulary.names["entity"]
        for place, article in enumerate(self.pool.articles):
            named = [names[column] for column in row(mentions.matrix, place)[0].tolist() if column < len(names)]
            texts.append([article.title, article.summary or "", (article.topic or "").upper(), *named])
        return PhraseFinder(texts)

    def from_source(self, source: str) -> list[int]:
        """The places of its articles. It is given by name, or by a host, which stands for its subdomains too."""
        name = (host_of(source) if "://" in source else source).casefold()
        return self._by_source.get(name) or self._by_source.get(name.removeprefix("www."), [])

    @cached_property
    def _by_source(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, article in enumerate(self.pool.articles):
            for name in source_names(article.url, article.source):
                places[name].append(place)
        return places

    def terms(self, profile: csr_array, vectors: Vectors, place: int) -> dict[Concept, float]:
        """What each concept adds to the product of a single profile and one article, largest first."""
        columns, weights = row(vectors.matrix, place)
        _, own, theirs = np.intersect1d(profile.indices, columns, assume_unique=True, return_indices=True)
        terms = profile.data[own] * weights[theirs]
        return {
            self.audience.vocabulary[columns[theirs[n]]]: float(terms[n]) for n in np.argsort(-terms, kind="stable")
        }


class Sources:
    """The distinct sources of some candidates."""

    def __init__(self, candidates: Candidates) -> None:
        catalogue, audience, rarity = candidates.catalogue, candidates.audience, candidates.rarity
        numbers: dict[str, int] = {}
        self.of_article = np.array(
            [numbers.setdefault(article.outlet.casefold(), len(numbers)) for article in candidates.pool.articles],
            dtype=int,
        )
        self.columns = positions(catalogue.outlet_keys, np.array([digest(name) for name in numbers], dtype=np.int64))
        """In the catalogue."""
        self.shares: Floats = catalogue.habits.sum(axis=0)[self.columns]

        said = catalogue.outlets.T.tocsr()[self.columns] @ catalogue.said
        named = words_within([name.rpartition(".")[0] or name for name in numbers], audience.vocabulary)
        vectors = unit_length(
            unit_length(scale_columns(said.sqrt(), rarity**2))
            + SOURCE_NAME_WEIGHT * unit_length(scale_columns(named, rarity))
        )
        self.vectors = Vectors(with_values(vectors, vectors.data * (vectors.data >= SLIGHT)), audience)
        """What sets each source apart: the rare concepts of the posts that shared it, and the words in its name."""
