"""What keeps one source or subject from crowding a page."""

from collections import defaultdict, deque

import numpy as np
from scipy.sparse import csr_array, hstack

from profiles.arrays import Floats, Ints, incidence, row, scale_columns
from recommender.ranking.phrases import words_of
from recommender.snapshots import Pool


class Traits:
    """The sources, names, hashtags and headline words of a pool's articles."""

    def __init__(self, pool: Pool) -> None:
        articles, mentions = pool.articles, pool.mentions
        subjects = scale_columns(mentions.matrix, mentions.vocabulary.mask(["entity", "hashtag"]))
        subjects += mentions.vocabulary.mentioning("word", [words_of(article.title) for article in articles])
        _, outlets = np.unique([article.outlet.casefold() for article in articles], return_inverse=True)
        sources = incidence(np.arange(len(articles)), outlets, (len(articles), len(articles)))
        self.by_article: csr_array = hstack([sources, subjects], format="csr")
        self.by_trait: csr_array = self.by_article.T.tocsr()


class Crowd:
    """Counts the traits of the latest cards. Each trait that is at its limit objects to the articles that have it."""

    def __init__(self, traits: Traits, limit: int, cards: int) -> None:
        self._traits, self._limit, self._cards = traits, limit, cards
        self._latest: deque[list[int]] = deque()
        self._counts: dict[int, int] = defaultdict(int)
        self.objections: Floats = np.zeros(traits.by_article.shape[0], dtype=np.float32)

    def enter(self, place: int) -> None:
        self._latest.append(row(self._traits.by_article, place)[0].tolist())
        for trait in self._latest[-1]:
            self._counts[trait] += 1
            if self._counts[trait] == self._limit:
                self.objections[row(self._traits.by_trait, trait)[0]] += 1
        for trait in self._latest.popleft() if len(self._latest) > self._cards else ():
            if self._counts[trait] == self._limit:
                self.objections[row(self._traits.by_trait, trait)[0]] -= 1
            self._counts[trait] -= 1

    def least_objected(self, places: Ints) -> tuple[int, float]:
        """The first of those with the fewest objections, and their number."""
        if not len(places):
            return -1, np.inf
        objections = self.objections[places]
        return int(places[best := objections.argmin()]), float(objections[best])
