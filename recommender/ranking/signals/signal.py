"""What a signal is."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar

import numpy as np

from profiles.arrays import Floats
from recommender.ranking.candidates import Candidates
from recommender.ranking.entries import Entries
from recommender.ranking.tastes import Tastes
from recommender.settings import Settings

T = TypeVar("T")
Side = Literal["personal", "public"]


class Weights(NamedTuple):
    unshared: float
    circulating: float


class Subject:
    """The one reader who is given reasons, with what those have in common."""

    def __init__(self, tastes: Tastes) -> None:
        self.tastes, (self.reader,) = tastes, tastes.readers
        self.profile = by_column(Entries.of(tastes.profiles.rows))
        self._remembered: dict[str, Any] = {}

    def once(self, name: str, work_out: Callable[[Tastes], T]) -> T:
        if name not in self._remembered:
            self._remembered[name] = work_out(self.tastes)
        return self._remembered[name]


def by_column(single_row: Entries) -> dict[int, float]:
    return dict(zip(single_row.columns.tolist(), single_row.values.tolist(), strict=True))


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
