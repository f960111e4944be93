"""What the signals need to know of a pool of articles. Each part is worked out once, when it is first needed."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import (
    Bools,
    Floats,
    positions,
    row,
    scale_columns,
    scale_rows,
    with_values,
)
from profiles.community import UNSTATED_CONCEPTS
from profiles.concepts import Kind
from profiles.mixing import length, unit_length
from profiles.timeline import fading
from recommender.digests import digest
from recommender.ranking.phrases import PhraseFinder
from recommender.ranking.vectors import Vectors
from recommender.records import source_names
from recommender.snapshots import Pool, Snapshot
from recommender.urls import host_of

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
        self.exclusiveness: Floats = ((catalogue.habits.sum(axis=0)[self.columns] + 1) ** -0.25).astype(np.float32)
        """Lower the more a source is shared."""

        said = catalogue.outlets.T.tocsr()[self.columns] @ catalogue.said
        named = audience.vocabulary.words_within([name.rpartition(".")[0] or name for name in numbers])
        vectors = unit_length(
            unit_length(scale_columns(said.sqrt(), rarity**2))
            + SOURCE_NAME_WEIGHT * unit_length(scale_columns(named, rarity))
        )
        self.vectors = Vectors(with_values(vectors, vectors.data * (vectors.data >= SLIGHT)), audience)
        """What sets each source apart: the rare concepts of the posts that shared it, and the words in its name."""
