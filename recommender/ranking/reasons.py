"""Why an article is on a page: the terms of its score, in words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from profiles.concepts import Concept

MOST_REASONS = 3
NAMED = 3
TELLING = 0.4  # of the largest concept's term
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Explanation:
    terms: dict[str, float]
    """They add up to the score."""
    reasons: list[str]
    """The terms worth a sentence, largest first."""


def shown(concept: Concept) -> str:
    """A concept as readers know it."""
    return {"hashtag": "#{}", "topic": "“{}”", "word": "“{}”"}.get(concept.kind, "{}").format(concept.name)


def without_echoes(concepts: Sequence[Concept]) -> list[Concept]:
    """Next to Amy Coney Barrett, neither “barrett” nor #amyconeybarrett says anything new."""
    said = {
        spelling
        for concept in concepts
        if concept.kind == "entity"
        for words in [_WORD.findall(concept.name.lower())]
        for spelling in (*words, "".join(words))
    }
    return [c for c in concepts if c.kind == "entity" or "".join(_WORD.findall(c.name)) not in said]


def named(terms: dict[Concept, float]) -> str:
    """Given largest first. Names and hashtags say more than words, so words are listed only where those add little."""
    return listed([shown(concept) for concept in without_echoes(list(telling_names(terms) or _telling(terms)))])


def telling_names(terms: dict[Concept, float]) -> dict[Concept, float]:
    return {concept: term for concept, term in _telling(terms).items() if concept.kind in ("entity", "hashtag")}


def _telling(terms: dict[Concept, float]) -> dict[Concept, float]:
    least = TELLING * max(terms.values())
    return {concept: term for concept, term in terms.items() if term >= least}


def listed(items: Sequence[str]) -> str:
    *others, last = items[:NAMED]
    return f"{', '.join(others)} and {last}" if others else last
