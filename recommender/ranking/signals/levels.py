"""Constants that put unshared and circulating articles, with their different weights, on one scale."""

import numpy as np

from profiles.arrays import Floats
from recommender.ranking.signals.signal import Signal, Weights
from recommender.ranking.tastes import Tastes


class PersonalLevel(Signal):
    """Makes average unshared and circulating articles equal on the personal side."""

    name, weights = "personal-level", Weights(0.6, 0)

    def amounts(self, tastes: Tastes) -> Floats:
        return np.ones(len(self.candidates.places))

    def values(self, tastes: Tastes) -> Floats:
        return self.amounts(tastes)


class PublicLevel(PersonalLevel):
    """Does the same on the public side."""

    name, side, weights = "public-level", "public", Weights(5.8, 0)
