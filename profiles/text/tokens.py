"""Many tokenised texts in a few flat arrays, so that later steps need no loop over tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from profiles.arrays import Bools, Ints, ranges

END = "\n"
"""Closes every text, so that no name runs on into the next one."""


class Text(NamedTuple):
    body: str
    hashtags: tuple[str, ...] | None = ()
    """None for those that are written in the body."""


@dataclass(frozen=True)
class Tokens:
    strings: list[str]
    ids: Ints
    """Each token's place in `strings`. A text is its words, `END`, its hashtags with `#`, and `END`."""
    lengths: Ints
    """The number of tokens in each text."""
    stop_words: frozenset[str]
    tags: Ints | None = None
    """From a trained pipeline, the place in `strings` of each token's tag: "B-ORG", "I-ORG" or "O"."""

    @classmethod
    def stack(cls, parts: Sequence["Tokens"]) -> "Tokens":
        """The texts of all parts, which must come from one pipeline."""
        strings = list(dict.fromkeys(chain.from_iterable(part.strings for part in parts)))
        place = {string: number for number, string in enumerate(strings)}
        moves = [(np.array([place[s] for s in part.strings], dtype=np.int32), part) for part in parts]
        tags = [moved[part.tags] for moved, part in moves if part.tags is not None]
        return cls(
            strings,
            np.concatenate([moved[part.ids] for moved, part in moves]),
            np.concatenate([part.lengths for part in parts]),
            parts[0].stop_words,
            np.concatenate(tags) if tags else None,
        )

    def __len__(self) -> int:
        return len(self.lengths)

    def take(self, texts: Ints) -> "Tokens":
        """These texts, with only the strings that they use."""
        starts = np.cumsum(self.lengths) - self.lengths
        kept = ranges(starts[texts], self.lengths[texts])
        used = np.zeros(len(self.strings), dtype=bool)
        used[self.ids[kept]] = True
        if self.tags is not None:
            used[self.tags[kept]] = True
        moved = np.cumsum(used, dtype=np.int32) - 1
        return Tokens(
            [self.strings[place] for place in np.flatnonzero(used).tolist()],
            moved[self.ids[kept]],
            self.lengths[texts],
            self.stop_words,
            None if self.tags is None else moved[self.tags[kept]],
        )

    @cached_property
    def text_of(self) -> Ints:
        """The text to which each token belongs."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @cached_property
    def lowered(self) -> list[str]:
        return [string.lower() for string in self.strings]

    def where(self, test: Callable[[str], bool]) -> Bools:
        """Which tokens pass. Each distinct string is tested once."""
        return np.fromiter(map(test, self.strings), dtype=bool, count=len(self.strings))[self.ids]

    def spell(self, starts: Ints, ends: Ints) -> list[tuple[str, ...]]:
        """The strings of each span of tokens."""
        lengths = ends - starts
        flat = [self.strings[place] for place in self.ids[ranges(starts, lengths)].tolist()]
        stops = np.cumsum(lengths).tolist()
        return [tuple(flat[stop - n : stop]) for stop, n in zip(stops, lengths.tolist(), strict=True)]
