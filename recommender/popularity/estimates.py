"""From a forecast of log(1 + shares) to what people want to know, by the errors made on held-back articles."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from profiles.arrays import Floats, Ints

COVERAGE = 0.8
_LEVELS = np.linspace(0, 1, 201)


class Estimates(NamedTuple):
    expected: Floats
    low: Floats
    high: Floats
    """With `low`, an interval that holds 80% of the outcomes."""
    top_chance: Floats
    """Of reaching the top tenth."""


@dataclass(frozen=True)
class Errors:
    """With none known, a forecast is taken as it is."""

    quantiles: Floats = field(default_factory=lambda: np.zeros(len(_LEVELS)))
    below: float = 0.0
    above: float = 0.0
    mean_over_median: float = 1.0

    @classmethod
    def measure(cls, logs: Floats, shares: Ints) -> Self:
        errors = np.log1p(shares) - logs
        # Counts are whole and often 0, so cutting a tenth off each end would cover far more than 80%.
        tails = np.linspace(0.01, 0.49, 97)
        bounds = list(zip(np.quantile(errors, tails), np.quantile(errors, 1 - tails), strict=True))

        def miss(below_and_above: tuple[float, float]) -> float:
            low, high = (_count(logs + bound) for bound in below_and_above)
            return abs(float(np.mean((low <= shares) & (shares <= high))) - COVERAGE)

        below, above = min(bounds, key=miss)
        usual_errors = errors.clip(max=np.quantile(errors, 0.99, method="lower"))  # one viral hit must not lift all
        mean_over_median = np.exp(logs + usual_errors).sum() / np.exp(logs).sum()
        return cls(np.quantile(errors, _LEVELS), float(below), float(above), float(mean_over_median))

    def estimates(self, logs: Floats, top_tenth: float) -> Estimates:
        """`top_tenth` is the count that an article must exceed."""
        needed = np.log1p(top_tenth + 0.5) - logs
        return Estimates(
            np.maximum(np.exp(logs) * self.mean_over_median - 1, np.exp(logs - 10)),  # ordered even near 0
            _count(logs + self.below),
            _count(logs + self.above),
            1 - np.interp(needed, self.quantiles, _LEVELS),
        )


def _count(logs: Floats) -> Floats:
    return np.expm1(logs).clip(min=0).round()


def rms_error(logs: Floats, outcomes: Floats) -> float:
    return float(np.sqrt(np.mean((logs - outcomes) ** 2)))
