"""A front page: one card for each story, varied, and without what the reader has seen or muted."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from profiles.arrays import Floats, Ints, incidence, row, scale_columns
from recommender.ranking.cards import Card, Stories
from recommender.ranking.phrases import words_of
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.ranker import Ranker, Ranking
from recommender.ranking.readers import EVERYONE, Reader
from recommender.ranking.reasons import Explanation
from recommender.ranking.signals.requests import LessLikeThis
from recommender.settings import Settings
from recommender.snapshots import Snapshot

SCREEN = 10  # cards
DISLIKED = 0.005  # a squared cosine
DISCOVERY = "Something different from your usual"


class Choice(NamedTuple):
    place: int
    for_discovery: bool


class Editor:
    def __init__(self, ranker: Ranker, stories: Ints) -> None:
        self.ranker, self._settings = ranker, ranker.settings
        self._pool, self._candidates = ranker.prepared.pool, ranker.prepared.candidates(ranker.settings)
        self.stories = Stories(self._candidates, stories)

    @classmethod
    def of(cls, snapshot: Snapshot, settings: Settings) -> "Editor":
        """For the snapshot's recent articles."""
        return cls(Ranker(PreparedPool(snapshot, snapshot.recent), settings), snapshot.stories)

    def front_page(self, reader: Reader, size: int, seen: Collection[int] = ()) -> list[Card]:
        """It goes on from the pages that had the articles `seen`, even if those came from another snapshot."""
        (ranking,) = self.ranker.rank([reader])
        wanted = self._wanted(reader, ranking, seen)
        choices = self._choose(reader, wanted, size)
        places = np.array([place for place, _ in choices], dtype=int)
        public_reasons = self._public_reasons([place for place, for_discovery in choices if for_discovery])
        whys = [
            Explanation(why.terms, [DISCOVERY, public_reasons[place]]) if for_discovery else why
            for (place, for_discovery), why in zip(choices, self.ranker.strategy.explain(reader, places), strict=True)
        ]
        return self.stories.ranked_cards(places, wanted, ranking, whys)

    def choose(self, reader: Reader, ranking: Ranking, size: int) -> list[Choice]:
        return self._choose(reader, self._wanted(reader, ranking), size)

    def _choose(self, reader: Reader, wanted: Ints, size: int) -> list[Choice]:
        """The next card is always the best story that the last nine cards leave room for."""
        leads = self.stories.leads(wanted)
        discoveries = self._discoveries(reader, leads)
        crowd = _Crowd(self._traits, self._by_trait, self._settings.most_alike)
        choices: list[Choice] = []
        for number in range(min(size, len(leads))):
            due = (number + 1) * self._settings.discovery // SCREEN > number * self._settings.discovery // SCREEN
            for_discovery = due and bool((crowd.objections[discoveries] == 0).any())
            queue = discoveries if for_discovery else leads
            choices.append(Choice(int(queue[crowd.objections[queue].argmin()]), for_discovery))
            crowd.enter(choices[-1].place)
            if len(choices) >= SCREEN:
                crowd.leave(choices[-SCREEN].place)
        return choices

    def _wanted(self, reader: Reader, ranking: Ranking, seen: Collection[int] = ()) -> Ints:
        """To have shared or opened one version is to be done with the story."""
        stories = self.stories
        hidden = stories.unwanted(reader) | stories.shared(reader) | stories.with_any([*reader.given("open"), *seen])
        wanted: Ints = ranking.articles[~hidden[ranking.articles]]
        return wanted

    def _discoveries(self, reader: Reader, leads: Ints) -> Ints:
        """The half of the stories that fit the reader's profile least, in everyone's order."""
        mixes = self._settings.strategy not in ("user", "trend") and 0 < reader.dial(self._settings.d) < 1
        if not (mixes and reader.has_tastes and len(leads) > SCREEN):
            return leads[:0]
        candidates, (tastes, _) = self._candidates, self.ranker.prepared.personal_values(self._settings).of((reader,))
        (fit,) = candidates.vectors.dot(tastes.profiles)
        rest = leads[SCREEN:]
        if reader.given("less"):
            rest = rest[LessLikeThis(candidates, self._settings).amounts(tastes)[0, rest] < DISLIKED]
        discoveries: Ints = self.public_order[np.isin(self.public_order, rest[fit[rest] <= np.median(fit)])]
        return discoveries

    def _public_reasons(self, places: list[int]) -> dict[int, str]:
        explanations = self.ranker.strategy.explain(EVERYONE, np.array(places)) if places else []
        return {place: why.reasons[0] for place, why in zip(places, explanations, strict=True)}

    @cached_property
    def public_order(self) -> Ints:
        return next(self.ranker.rank([EVERYONE])).articles

    @cached_property
    def _traits(self) -> csr_array:
        """articles × what can crowd a page: sources, names, hashtags and the words of headlines."""
        articles, mentions = self._pool.articles, self._pool.mentions
        subjects = scale_columns(mentions.matrix, mentions.vocabulary.mask(["entity", "hashtag"]))
        subjects += mentions.vocabulary.mentioning("word", [words_of(article.title) for article in articles])
        _, outlets = np.unique([article.outlet.casefold() for article in articles], return_inverse=True)
        return hstack(
            [incidence(np.arange(len(articles)), outlets, (len(articles), len(articles))), subjects], format="csr"
        )

    @cached_property
    def _by_trait(self) -> csr_array:
        return self._traits.T.tocsr()


class _Crowd:
    """Counts the traits of the latest cards. Each trait that is at its limit objects to the articles that have it."""

    def __init__(self, traits: csr_array, by_trait: csr_array, limit: int) -> None:
        self._traits, self._by_trait, self._limit = traits, by_trait, limit
        self._counts = np.zeros(traits.shape[1], dtype=int)
        self.objections: Floats = np.zeros(traits.shape[0])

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
