"""What a signal is."""

from abc import ABC, abstractmethod
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from profiles.arrays import Floats
from recommender.ranking.candidates import Candidates
from recommender.ranking.tastes import Tastes
from recommender.settings import Settings

Side = Literal["personal", "public"]


class Weights(NamedTuple):
    unshared: float
    circulating: float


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

    def __init__(self, candidates: Candidates, settings: Settings) -> None:
        self.candidates, self.settings = candidates, settings

    @abstractmethod
    def amounts(self, tastes: Tastes) -> Floats:
        """readers × articles or, for a public signal, just articles. Never negative."""

    def values(self, tastes: Tastes) -> Floats:
        return np.log1p(self.amounts(tastes) / self.scale)

    def reason(self, tastes: Tastes, place: int) -> str | None:
        """For a single reader and an article with a telling value: what to say, if anything."""
        return None
