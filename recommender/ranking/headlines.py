"""Titles that came from slugs, made readable."""

import re

from profiles.concepts import Concept

_WORD = re.compile(r"\w+")
_LOST_PUNCTUATION = [
    (re.compile(r"\bu s\b", re.IGNORECASE), "U.S."),
    (re.compile(r"(?<=\w\w) s\b(?![-.])"), "’s"),
    (re.compile(r"(?<=\wn) t\b(?![-.])"), "’t"),
]


def headline(title: str, concepts: list[Concept]) -> str:
    """A title in lower case gets back its names' capitals and its apostrophes. Others stay as they are."""
    if not title[1:].islower():
        return title
    names = " ".join(concept.name for concept in concepts if concept.kind == "entity")
    capitalised = {word.lower(): word for word in _WORD.findall(names) if len(word) > 1}
    title = _WORD.sub(lambda word: capitalised.get(word[0].lower(), word[0]), title)
    for lost, restored in _LOST_PUNCTUATION:
        title = lost.sub(restored, title)
    return title[0].upper() + title[1:]
