"""Concepts, and which texts mention them."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress
from typing import Literal, NamedTuple, Self, get_args

import numpy as np
from scipy.sparse import csr_array, vstack

from profiles.arrays import Bools, Ints, incidence, move_columns, row

Kind = Literal["entity", "hashtag", "topic", "word"]
KINDS: tuple[Kind, ...] = get_args(Kind)
TELLING_KINDS: tuple[Kind, ...] = ("entity", "hashtag", "word")
"""Topics are made of these, and add little to them."""
SHORTEST_PIECE, LONGEST_PIECE = 4, 16


class Concept(NamedTuple):
    kind: Kind
    name: str


class Vocabulary:
    """The concept of each matrix column.

    Columns are ordered by kind and then by name, so that no result depends on the order in
    which texts arrived.
    """

    def __init__(self, names: dict[Kind, list[str]]) -> None:
        self.names = names
        ends = accumulate(len(names[kind]) for kind in KINDS)
        self.columns = {kind: slice(end - len(names[kind]), end) for kind, end in zip(KINDS, ends, strict=True)}
        self._indexes: dict[Kind, dict[str, int]] = {}
        self._concepts: dict[int, Concept] = {}

    @classmethod
    def of(cls, names: Mapping[Kind, Iterable[str]]) -> Self:
        return cls({kind: list(dict.fromkeys(sorted(names.get(kind, ())))) for kind in KINDS})

    @classmethod
    def union(cls, parts: Sequence["Vocabulary"]) -> Self:
        return cls.of({kind: chain(*[part.names[kind] for part in parts]) for kind in KINDS})

    def __len__(self) -> int:
        return self.columns[KINDS[-1]].stop

    def __getitem__(self, column: int) -> Concept:
        if column not in self._concepts:
            kind = next((kind for kind, columns in self.columns.items() if column < columns.stop), KINDS[-1])
            self._concepts[column] = Concept(kind, self.names[kind][column - self.columns[kind].start])
        return self._concepts[column]

    def mask(self, kinds: Collection[Kind]) -> Bools:
        """Which columns are of one of these kinds."""
        return np.repeat([kind in kinds for kind in KINDS], [len(self.names[kind]) for kind in KINDS])

    def find(self, kind: Kind, names: Sequence[str]) -> Ints:
        """The column of each name; -1 if it has none."""
        known, first = self.names[kind], self.columns[kind].start
        if names is known or names == known:
            return np.arange(first, first + len(known), dtype=np.int32)
        if len(names) * 8 > len(known) or kind in self._indexes:
            column_of = self._indexes.get(kind) or dict(zip(known, range(first, first + len(known)), strict=True))
            self._indexes[kind] = column_of
            return np.array([column_of.get(name, -1) for name in names], dtype=np.int32)
        # For a few names, searching is cheaper than indexing the whole vocabulary.
        places = ((bisect_left(known, name), name) for name in names)
        return np.array(
            [first + place if known[place : place + 1] == [name] else -1 for place, name in places],
            dtype=np.int32,
        )

    def mentioning(self, kind: Kind, texts: Sequence[Sequence[str]]) -> csr_array:
        """texts × concepts, Boolean, from each text's names. Unknown ones are left out."""
        rows = np.repeat(np.arange(len(texts)), [len(names) for names in texts])
        columns = self.find(kind, list(chain.from_iterable(texts)))
        return incidence(rows[columns >= 0], columns[columns >= 0], (len(texts), len(self)))

    def words_within(self, names: Sequence[str]) -> csr_array:
        """names × concepts: the known words in each name, such as "idaho" and "statesman" in idahostatesman."""
        return self.mentioning("word", [_pieces(name) for name in names])

    def find_all(self, other: "Vocabulary") -> Ints:
        """The column here of each of the other's concepts; -1 if it has none."""
        return np.concatenate([self.find(kind, other.names[kind]) for kind in KINDS])

    def align(self, matrix: csr_array, other: "Vocabulary") -> csr_array:
        """A matrix with the other's columns, given these instead. Concepts unknown here are left out."""
        return matrix if other is self else move_columns(matrix, self.find_all(other), len(self))


def _pieces(name: str) -> list[str]:
    return [
        name[start:end]
        for start in range(len(name))
        for end in range(start + SHORTEST_PIECE, min(start + LONGEST_PIECE, len(name)) + 1)
    ]


class Found(NamedTuple):
    """Mentions of one kind: text `texts[i]` mentions `names[which[i]]`."""

    texts: Ints
    which: Ints
    names: Sequence[str]


@dataclass(frozen=True)
class Mentions:
    """A Boolean texts × concepts matrix: a concept counts once per text."""

    vocabulary: Vocabulary
    matrix: csr_array

    @classmethod
    def collect(cls, found: Mapping[Kind, Found], texts: int) -> "Mentions":
        vocabulary = Vocabulary.of({kind: some.names for kind, some in found.items()})
        rows = np.concatenate([some.texts for some in found.values()])
        columns = np.concatenate([vocabulary.find(kind, some.names)[some.which] for kind, some in found.items()])
        return cls(vocabulary, incidence(rows, columns, (texts, len(vocabulary)))).compact()

    @classmethod
    def of(cls, texts: Sequence[Iterable[Concept]]) -> "Mentions":
        """From each text's concepts, for programs that find concepts in their own way."""
        found: dict[Kind, Found] = {}
        for kind in KINDS:
            pairs = [(text, c.name) for text, concepts in enumerate(texts) for c in concepts if c.kind == kind]
            rows = np.array([text for text, _ in pairs], dtype=int)
            found[kind] = Found(rows, np.arange(len(pairs)), [name for _, name in pairs])
        return cls.collect(found, len(texts))

    @classmethod
    def stack(cls, parts: Sequence["Mentions"]) -> "Mentions":
        """The texts of all parts, one after another."""
        vocabulary = Vocabulary.union([part.vocabulary for part in parts])
        return cls(vocabulary, vstack([part.over(vocabulary) for part in parts], format="csr"))

    def __len__(self) -> int:
        return int(self.matrix.shape[0])

    def concepts(self, text: int) -> list[Concept]:
        return [self.vocabulary[column] for column in sorted(row(self.matrix, text)[0].tolist())]

    def take(self, texts: Ints) -> "Mentions":
        """These texts, with only the concepts that they mention."""
        return Mentions(self.vocabulary, self.matrix[texts]).compact()

    def together_with(self, other: "Mentions") -> "Mentions":
        """The concepts that either gives to the same texts."""
        vocabulary = Vocabulary.union([self.vocabulary, other.vocabulary])
        return Mentions(vocabulary, self.over(vocabulary) + other.over(vocabulary))

    def compact(self) -> "Mentions":
        """Without the concepts that no text mentions."""
        used = np.zeros(len(self.vocabulary), dtype=bool)
        used[self.matrix.indices] = True
        names = {
            kind: list(compress(self.vocabulary.names[kind], used[columns].tolist()))
            for kind, columns in self.vocabulary.columns.items()
        }
        new_columns = np.cumsum(used, dtype=np.int32) - 1
        return Mentions(Vocabulary(names), move_columns(self.matrix, new_columns, int(used.sum())))

    def over(self, vocabulary: Vocabulary) -> csr_array:
        """The matrix with another vocabulary's columns. Concepts that it lacks are left out."""
        return vocabulary.align(self.matrix, self.vocabulary)


def gain_from_links(posts: csr_array, links: csr_array, articles: csr_array) -> csr_array:
    """Each post's concepts together with those of the articles that it links to.

    All are Boolean: posts × concepts, posts × articles and articles × concepts.
    """
    return posts + links @ articles
