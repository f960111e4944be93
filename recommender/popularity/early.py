"""Sharpens a forecast with an article's first shares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from profiles.arrays import Bools, Floats, Ints
from recommender.popularity.estimates import Errors, Estimates
from recommender.times import HOUR, SETTLES_AFTER

CHECKPOINTS = tuple(round(hours * HOUR) for hours in (1 / 3, 1, 2, 3, 6, 12, 24, 36))
FEWEST_WATCHED = 50
BANDS = (0, 2, 4, 8, 16, 32, 64)  # shares so far
FEWEST_IN_BAND = 20


class Glimpses(NamedTuple):
    """What has been seen of each article."""

    age: Ints
    """How long it has been watched; 0 if it has not."""
    shares: Ints
    lately: Floats
    """Shares in the last third of that time; NaN if nobody was looking yet."""
    since_early: Floats
    """In the last two thirds."""

    @classmethod
    def at(cls, age: Ints, count_at: Callable[[Ints], Ints]) -> Self:
        count = count_at(age)
        return cls(age, count, (count - count_at(age * 2 // 3)) * 1.0, (count - count_at(age // 3)) * 1.0)

    def where(self, kept: Bools | Ints) -> "Glimpses":
        return Glimpses(self.age[kept], self.shares[kept], self.lately[kept], self.since_early[kept])


@dataclass(frozen=True)
class _Checkpoint:
    age: int
    weights: Floats
    errors: list[Errors]
    """For each of the first `BANDS`. Most articles stay at a share or two, and say little of those that take off."""

    def estimates(self, seen: Glimpses, at_publication: Floats, top_tenth: float) -> Estimates:
        logs = _logs(seen, at_publication, self.weights)
        band = np.searchsorted(BANDS[: len(self.errors)], seen.shares, "right") - 1
        by_band = (errors.estimates(logs, top_tenth) for errors in self.errors)
        return Estimates(*(np.choose(band, parts) for parts in zip(*by_band, strict=True)))


@dataclass(frozen=True)
class Sharpener:
    """A regression for each checkpoint. Between them, and towards the real count, it interpolates."""

    checkpoints: list[_Checkpoint] = field(default_factory=list)

    @classmethod
    def train(cls, glimpses: list[Glimpses], at_publication: Floats, shares: Ints) -> Self:
        """From a glimpse at each of `CHECKPOINTS`, and forecasts that were made without knowing these articles."""
        checkpoints = []
        for age, seen in zip(CHECKPOINTS, glimpses, strict=False):
            if (watched := seen.age > 0).sum() >= FEWEST_WATCHED:
                seen = seen.where(watched)
                features = _features(seen, at_publication[watched])
                growth = np.log1p(shares[watched]) - np.log1p(seen.shares)
                weights = np.linalg.solve(features.T @ features + np.eye(features.shape[1]), features.T @ growth)
                logs = _logs(seen, at_publication[watched], weights)
                checkpoints.append(_Checkpoint(age, weights, _errors_by_band(seen.shares, logs, shares[watched])))
        return cls(checkpoints)

    def logs(self, seen: Glimpses, at_publication: Floats) -> Floats:
        """The forecast of log(1 + shares)."""
        stages = [_logs(seen, at_publication, point.weights) for point in self.checkpoints]
        return self._between(seen.age, [at_publication, *stages, np.log1p(seen.shares)])

    def estimates(self, seen: Glimpses, at_publication: Floats, errors: Errors, top_tenth: float) -> Estimates:
        stages = [errors.estimates(at_publication, top_tenth)]
        stages += [point.estimates(seen, at_publication, top_tenth) for point in self.checkpoints]
        count, reached = seen.shares * 1.0, (seen.shares > top_tenth) * 1.0
        stages.append(certain := Estimates(count, count, count, reached))
        mixed = (self._between(seen.age, list(part)) for part in zip(*stages, strict=True))
        expected, low, high, chance = (np.maximum(part, least) for part, least in zip(mixed, certain, strict=True))
        return Estimates(expected, low.round(), high.round(), chance)

    def _between(self, age: Ints, stages: list[Floats]) -> Floats:
        ages = [0, *(point.age for point in self.checkpoints), SETTLES_AFTER]
        shares = [np.interp(age, ages, own) for own in np.eye(len(ages))]
        return np.sum(np.multiply(shares, stages), axis=0)


def _errors_by_band(so_far: Ints, logs: Floats, shares: Ints) -> list[Errors]:
    """A band with too few articles borrows those above it."""
    edges = [edge for edge in BANDS if (so_far >= edge).sum() >= FEWEST_IN_BAND]
    bands = [(edge <= so_far) & (so_far < end) for edge, end in zip(edges, [*edges[1:], np.inf], strict=True)]
    bands = [band if band.sum() >= FEWEST_IN_BAND else so_far >= edge for edge, band in zip(edges, bands, strict=True)]
    return [Errors.measure(logs[band], shares[band]) for band in bands]


def _logs(seen: Glimpses, at_publication: Floats, weights: Floats) -> Floats:
    return np.log1p(seen.shares) + (_features(seen, at_publication) @ weights).clip(min=0)


def _features(seen: Glimpses, at_publication: Floats) -> Floats:
    so_far, pace_unknown = np.log1p(seen.shares), np.isnan(seen.lately)
    pace = [np.log1p(np.nan_to_num(gain)) for gain in (seen.lately, seen.since_early)]
    level = [np.ones(len(so_far)), so_far, so_far == 0, np.minimum(so_far, 3)]
    return np.column_stack([*level, *pace, pace_unknown, pace_unknown * so_far, at_publication])
