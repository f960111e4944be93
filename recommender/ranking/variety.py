"""What keeps one source or subject from crowding a page."""

from collections import defaultdict, deque

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Floats, Ints, row


class Crowd:
    """Counts the traits of the latest cards. Each trait that is at its limit objects to the articles that have it."""

    def __init__(self, traits: csr_array, by_trait: csr_array, limit: int, cards: int) -> None:
        self._traits, self._by_trait, self._limit, self._cards = traits, by_trait, limit, cards
        self._latest: deque[list[int]] = deque()
        self._counts: dict[int, int] = defaultdict(int)
        self.objections: Floats = np.zeros(traits.shape[0], dtype=np.float32)

    def enter(self, place: int) -> None:
        self._latest.append(row(self._traits, place)[0].tolist())
        for trait in self._latest[-1]:
            self._counts[trait] += 1
            if self._counts[trait] == self._limit:
                self.objections[row(self._by_trait, trait)[0]] += 1
        for trait in self._latest.popleft() if len(self._latest) > self._cards else ():
            if self._counts[trait] == self._limit:
                self.objections[row(self._by_trait, trait)[0]] -= 1
            self._counts[trait] -= 1

    def least_objected(self, places: Ints) -> tuple[int, float]:
        """The first of those with the fewest objections, and their number."""
        if not len(places):
            return -1, np.inf
        objections = self.objections[places]
        return int(places[best := objections.argmin()]), float(objections[best])
