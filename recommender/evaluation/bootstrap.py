"""Intervals for means over questions, which are not independent: they share users, and they share days."""

import numpy as np

from profiles.arrays import Floats, Ints, summed

RESAMPLES = 1_000
FEWEST_QUESTIONS = 20

Interval = tuple[float, float] | None


class Bootstrap:
    """Resamples days and users at once (Owen's pigeonhole bootstrap), which errs on the wide side.

    All means get the same resamples, so the interval of a difference is paired.
    """

    def __init__(self, days: Ints, users: Ints, seed: int) -> None:
        self._days, self._users = (np.unique(keys, return_inverse=True)[1] for keys in (days, users))
        draws = np.random.default_rng(seed)
        self._day_draws, self._user_draws = (
            draws.multinomial(size, np.full(size, 1 / size), RESAMPLES).T.astype(float)
            for size in (int(self._days.max()) + 1, int(self._users.max()) + 1)
        )
        self._questions = self._totals(np.ones(len(days)))

    def interval(self, values: Floats) -> Interval:
        """95%, for the mean. A few questions have none: resampling them would feign certainty."""
        if len(values) < FEWEST_QUESTIONS:
            return None
        drawn = self._questions > 0
        low, high = np.quantile(self._totals(values)[drawn] / self._questions[drawn], [0.025, 0.975])
        return float(low), float(high)

    def _totals(self, values: Floats) -> Floats:
        table = summed(self._days, self._users, values, (len(self._day_draws), len(self._user_draws)))
        totals: Floats = ((table @ self._user_draws) * self._day_draws).sum(axis=0)
        return totals


def verdict(gain: Interval) -> str:
    low, high = gain or (0, 0)
    return "better" if low > 0 else "worse" if high < 0 else "within chance"
