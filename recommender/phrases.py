"""Finds what readers typed in many texts at once."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from profiles.arrays import Bools, Ints

REMEMBERED_PHRASES = 1_000
_WORD = re.compile(r"[^\W_]+[+#]*")
_ACRONYM = re.compile("[A-Z]{2,3}")  # in lower case, US and WHO are other words
_ACCENT = re.compile("[\u0300-\u036f]")
_FIRST_UNSPACED = "\u0e00"  # from Thai on, a word need not end in a space


def words_of(text: str) -> list[str]:
    """Without case and accents."""
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))


@dataclass(frozen=True)
class _Lines:
    """Texts as one string, which a pattern runs through far faster than through each."""

    joined: str
    ends: Ints

    @classmethod
    def of(cls, lines: list[str]) -> Self:
        return cls("".join(lines), np.cumsum([len(line) for line in lines], dtype=int))

    def matching(self, pattern: str) -> Bools:
        matching = np.zeros(len(self.ends), dtype=bool)
        matching[self.ends.searchsorted([found.start() for found in re.finditer(pattern, self.joined)], "right")] = True
        return matching


@dataclass(frozen=True)
class Phrases:
    as_written: _Lines
    as_words: _Lines

    @classmethod
    def of(cls, texts: Sequence[Sequence[str]]) -> Self:
        """Each text comes in parts, and no phrase runs from one into the next."""
        return cls(
            _Lines.of(["".join(f"{part}\n" for part in parts) for parts in texts]),
            _Lines.of(["".join(f" {' '.join(words_of(part))} \n" for part in parts) for parts in texts]),
        )

    @cached_property
    def having(self) -> Callable[[str], Bools]:
        """Which texts have these whole words in a row, the last of them singular or plural."""
        return lru_cache(REMEMBERED_PHRASES)(self._having)

    def _having(self, phrase: str) -> Bools:
        if _ACRONYM.fullmatch(letters := phrase.replace(".", "")):
            return self.as_written.matching(rf"{letters[0]}(?<!\w.)[.]?{'[.]?'.join(letters[1:])}s?(?!\w)")
        if not (wanted := " ".join(words_of(phrase))):
            return np.zeros(len(self.as_words.ends), dtype=bool)
        return self.as_words.matching(
            re.escape(wanted) if wanted[0] >= _FIRST_UNSPACED else f" {_in_either_number(wanted)} "
        )


def _in_either_number(phrase: str) -> str:
    if len(phrase.rpartition(" ")[2]) < 3 or phrase.endswith("news"):
        return re.escape(phrase)
    if stem := re.fullmatch(r"(.{3,}[^aeiou])(?:y|ies)", phrase):
        return f"{re.escape(stem[1])}(?:y|ie|ies)"
    if stem := re.fullmatch(r"(.+(?:x|ss|ch|sh))(?:es)?", phrase):
        return f"{re.escape(stem[1])}(?:es?)?"
    return re.escape(phrase.removesuffix("s") if len(phrase) > 3 else phrase) + "s?"
