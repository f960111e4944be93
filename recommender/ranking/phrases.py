"""Finds what readers typed in articles, and words in names that have no spaces."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from profiles.arrays import Bools

REMEMBERED_PHRASES = 1_000
_WORD = re.compile(r"[^\W_]+[+#]*")
_ACRONYM = re.compile("[A-Z]{2,3}")  # in lower case, US and WHO are other words
_ACCENT = re.compile("[\u0300-\u036f]")
_FIRST_UNSPACED = "\u0e00"  # from Thai on, a word need not end in a space


def words_of(text: str) -> list[str]:
    """Without case and accents."""
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))


class PhraseFinder:
    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        """Each text comes in parts, and no phrase runs from one into the next."""
        self._texts = texts
        lines = ["".join(f" {' '.join(words_of(part))} \n" for part in parts) for parts in texts]
        self._all, self._ends = "".join(lines), np.cumsum([len(line) for line in lines])
        self.having = lru_cache(REMEMBERED_PHRASES)(self._having)

    def _having(self, phrase: str) -> Bools:
        """Which texts have these whole words in a row, the last of them singular or plural."""
        if _ACRONYM.fullmatch(letters := phrase.replace(".", "")):
            in_capitals = re.compile(rf"(?<!\w){'[.]?'.join(letters)}s?(?!\w)")
            return np.array([any(map(in_capitals.search, parts)) for parts in self._texts], dtype=bool)
        having, wanted = np.zeros(len(self._ends), dtype=bool), " ".join(words_of(phrase))
        if wanted:
            pattern = re.escape(wanted) if wanted[0] >= _FIRST_UNSPACED else f" {_in_either_number(wanted)} "
            starts = [found.start() for found in re.finditer(pattern, self._all)]
            having[np.searchsorted(self._ends, starts, "right")] = True
        return having


def _in_either_number(phrase: str) -> str:
    if len(phrase.rpartition(" ")[2]) < 3 or phrase.endswith("news"):
        return re.escape(phrase)
    if stem := re.fullmatch(r"(.{3,}[^aeiou])(?:y|ies)", phrase):
        return f"{re.escape(stem[1])}(?:y|ie|ies)"
    if stem := re.fullmatch(r"(.+(?:x|ss|ch|sh))(?:es)?", phrase):
        return f"{re.escape(stem[1])}(?:es?)?"
    return re.escape(phrase.removesuffix("s") if len(phrase) > 3 else phrase) + "s?"
