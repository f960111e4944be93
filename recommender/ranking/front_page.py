"""A front page: one card for each story, varied, and without what the reader has seen or muted."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np

from profiles.arrays import Ints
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
        crowd = Crowd(self.ranker.prepared.traits, self._settings.most_alike)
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
