"""A front page: one card for each story, varied, and without what the reader has seen or muted."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from profiles.arrays import Bools, Ints, quantile
from recommender.ranking.cards import Card, Stories
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.ranker import Ranker, Ranking
from recommender.ranking.readers import EVERYONE, Reader
from recommender.ranking.reasons import Explanation
from recommender.ranking.signals.requests import LessLikeThis
from recommender.ranking.variety import Crowd
from recommender.settings import Settings
from recommender.snapshots import Snapshot

SCREEN = 10  # cards
DEPTH = 10  # articles for each card
DISLIKED = 0.005  # a squared cosine
DISCOVERY = "Something different from your usual"


class Choice(NamedTuple):
    place: int
    for_discovery: bool


class Editor:
    def __init__(self, ranker: Ranker, stories: Ints) -> None:
        self.ranker, self._settings = ranker, ranker.settings
        self._story_numbers, self._candidates = stories, ranker.prepared.candidates(ranker.settings)
        self.stories = Stories(self._candidates, stories)
        self._public_reasons: dict[int, str] = {}

    @classmethod
    def of(cls, snapshot: Snapshot, settings: Settings) -> "Editor":
        """For the snapshot's recent articles."""
        return cls(Ranker(PreparedPool(snapshot, snapshot.recent), settings), snapshot.stories)

    def with_settings(self, settings: Settings) -> "Editor":
        """It shares the work that those leave the same."""
        if settings == self._settings:
            return self
        return Editor(Ranker(self.ranker.prepared, settings), self._story_numbers)

    def front_page(self, reader: Reader, size: int, seen: Collection[int] = ()) -> list[Card]:
        """It goes on from the pages that had the articles `seen`, even if those came from another snapshot."""
        (ranking,) = self.ranker.rank([reader])
        wanted = self._wanted(reader, seen)
        choices = self._choose(reader, ranking, wanted, size)
        places = np.array([place for place, _ in choices], dtype=int)
        whys = [
            Explanation(why.terms, [DISCOVERY, self._public_reason(place)]) if for_discovery else why
            for (place, for_discovery), why in zip(choices, self.ranker.strategy.explain(reader, places), strict=True)
        ]
        return self.stories.ranked_cards(places, wanted, ranking, whys)

    def choose(self, reader: Reader, ranking: Ranking, size: int) -> list[Choice]:
        return self._choose(reader, ranking, self._wanted(reader), size)

    @cached_property
    def public_order(self) -> Ints:
        return next(self.ranker.rank([EVERYONE])).best()

    @cached_property
    def _public_leads(self) -> Ints:
        return self.stories.leads(self.public_order)

    def _wanted(self, reader: Reader, seen: Collection[int] = ()) -> Bools:
        """To have shared or opened one version is to be done with the story."""
        stories = self.stories
        return ~(stories.unwanted(reader) | stories.shared(reader) | stories.with_any([*reader.given("open"), *seen]))

    def _choose(self, reader: Reader, ranking: Ranking, wanted: Bools, size: int, depth: int = 0) -> list[Choice]:
        """The next card is always the best story that the last nine cards leave room for.

        The best few articles nearly always have that, so the others are sorted only when they do not.
        """
        best = ranking.best(depth := depth or DEPTH * max(size, SCREEN), wanted)
        leads, discovery = self.stories.leads(best), self._settings.discovery
        discoveries = self._discoveries(reader, leads, wanted)
        crowd = Crowd(
            self._candidates.pool.traits, self.ranker.prepared.by_trait, self._settings.most_alike, SCREEN - 1
        )
        choices: list[Choice] = []
        for number in range(size):
            is_due = (number + 1) * discovery // SCREEN > number * discovery // SCREEN
            place, objections = crowd.least_objected(discoveries if is_due else leads)
            if is_due and objections:
                is_due, (place, objections) = False, crowd.least_objected(leads)
            if len(best) == depth and (objections or len(leads) <= SCREEN):
                return self._choose(reader, ranking, wanted, size, depth * DEPTH)
            if objections == np.inf:
                break
            choices.append(Choice(place, is_due))
            crowd.enter(place)
            crowd.objections[self.stories.versions(place)] = np.inf
        return choices

    def _discoveries(self, reader: Reader, leads: Ints, wanted: Bools) -> Ints:
        """Of the stories as everyone gets them, those that fit the reader's profile less than most articles."""
        mixes = self._settings.strategy not in ("user", "trend") and 0 < reader.dial(self._settings.d) < 1
        if not (mixes and reader.has_tastes and len(leads) > SCREEN):
            return leads[:0]
        tastes, _ = self.ranker.prepared.personal_values(self._settings).of((reader,))
        (unusual,) = tastes.fit <= quantile(tastes.fit, 0.5)
        unusual &= wanted & ~self.stories.whole(leads[:SCREEN])
        if reader.given("less"):
            unusual &= LessLikeThis(self._candidates, self._settings).amounts(tastes)[0] < DISLIKED
        return self._public_leads.compress(unusual[self._public_leads])

    def _public_reason(self, place: int) -> str:
        if place not in self._public_reasons:
            (why,) = self.ranker.strategy.explain(EVERYONE, np.array([place]))
            self._public_reasons[place] = why.reasons[0]
        return self._public_reasons[place]
