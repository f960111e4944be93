"""What a signal is."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar

import numpy as np

from profiles.arrays import Floats, Ints
from profiles.concepts import Concept
from recommender.ranking.candidates import Candidates
from recommender.ranking.entries import Entries
from recommender.ranking.tastes import Tastes
from recommender.ranking.vectors import Vectors
from recommender.settings import Settings

T = TypeVar("T")
Side = Literal["personal", "public"]


class Weights(NamedTuple):
    unshared: float
    circulating: float


class Subject:
    """One reader, and the articles for which they get reasons. What those have in common is worked out once."""

    def __init__(self, tastes: Tastes, places: Ints) -> None:
        self.tastes, (self.reader,), self.places = tastes, tastes.readers, places
        self.profile = Entries.of(tastes.profiles.rows)
        self._remembered: dict[object, Any] = {}

    def once(self, owner: object, work_out: Callable[["Subject"], T]) -> T:
        if owner not in self._remembered:
            self._remembered[owner] = work_out(self)
        return self._remembered[owner]

    def terms(self, vectors: Vectors, place: int) -> dict[Concept, float]:
        """The leading terms of the product of the reader's profile and that article's vector."""
        return self.once(vectors, lambda _: vectors.leading_terms(self.profile, self.places))[place]


class Signal(ABC):
    """One named piece of evidence that a reader wants an article. Its docstring describes it to administrators."""

    name: ClassVar[str]
    label: ClassVar[str]
    """What readers see beside its term."""
    side: ClassVar[Side] = "personal"
    weights: ClassVar[Weights]
    """The defaults."""
    scale: ClassVar[float] = 1
    """The amount from which more of it matters less and less."""
    telling: ClassVar[float] = 0
    """The value above which it may be given as a reason."""
    opening: ClassVar[str | None] = None
    """Of the reasons that open alike, one is enough."""

    def __init__(self, candidates: Candidates, settings: Settings) -> None:
        self.candidates, self.settings = candidates, settings

    def applies_to(self, tastes: Tastes) -> bool:
        """If not, its amounts are all 0, and are not worked out."""
        return True

    @abstractmethod
    def amounts(self, tastes: Tastes) -> Floats:
        """readers × articles or, for a public signal, just articles. Never negative, and fastest in Fortran order."""

    def values(self, tastes: Tastes) -> Floats:
        # Not log1p, which most processors have no vector instructions for.
        values = np.multiply(self.amounts(tastes), 1 / self.scale, dtype=np.float32)
        values += 1
        return np.log(values, out=values)

    def reason(self, subject: Subject, place: int) -> str | None:
        """For an article with a telling value: what to say, if anything."""
        return None
