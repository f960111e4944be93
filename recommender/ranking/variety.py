"""What keeps one source or subject from crowding a page."""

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

    def __init__(self, traits: Traits, limit: int) -> None:
        self._traits, self._by_trait, self._limit = traits.by_article, traits.by_trait, limit
        self._counts = np.zeros(self._traits.shape[1], dtype=int)
        self.objections: Floats = np.zeros(self._traits.shape[0])

    def enter(self, place: int) -> None:
        traits, _ = row(self._traits, place)
        self._counts[traits] += 1
        self._object(traits, 1)
        self.objections[place] = np.inf

    def leave(self, place: int) -> None:
        traits, _ = row(self._traits, place)
        self._object(traits, -1)
        self._counts[traits] -= 1

    def _object(self, traits: Ints, change: int) -> None:
        for trait in traits[self._counts[traits] == self._limit]:
            self.objections[row(self._by_trait, trait)[0]] += change
