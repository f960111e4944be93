"""Signals from what a reader has asked for."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from profiles.arrays import Floats, distinct
from recommender.ranking.reasons import listed, named
from recommender.ranking.signals.signal import Signal, Weights
from recommender.ranking.tastes import LEFT_AFTER, Tastes
from recommender.records import Action


class TypedInterests(Signal):
    """The article has the words of an interest that the reader typed."""

    name, weights, scale = "typed-interests", Weights(6, 6), 0.25
    label = "An interest that you chose"

    def amounts(self, tastes: Tastes) -> Floats:
        matches = np.zeros((len(tastes.readers), len(self.candidates.places)))
        for own, reader in zip(matches, tastes.readers, strict=True):
            for key, interest in reader.given("interest").items():
                left = min((left for action, left in LEFT_AFTER.items() if key in reader.given(action)), default=1)
                own += self.candidates.phrases.having(interest.target) * left
        return matches

    def reason(self, tastes: Tastes, place: int) -> str | None:
        interests = [interest.target for interest in tastes.readers[0].given("interest").values()]
        return f"You asked for {listed([f'“{i}”' for i in interests if self.candidates.phrases.having(i)[place]])}"


class FollowedSources(Signal):
    """The article is from a source that the reader follows."""

    name, weights = "followed-sources", Weights(4, 4)
    label = "A source that you follow"

    def amounts(self, tastes: Tastes) -> Floats:
        followed = np.zeros((len(tastes.readers), len(self.candidates.places)))
        for own, reader in zip(followed, tastes.readers, strict=True):
            for source in reader.given("follow-source").values():
                own[self.candidates.from_source(source.target)] = 1
        return followed

    def reason(self, tastes: Tastes, place: int) -> str | None:
        return f"You follow {self.candidates.pool.articles[place].outlet}"


class MoreLikeThis(Signal):
    """The article resembles those that the reader saved or wanted more of."""

    name, weights, scale = "more", Weights(3, 3), 0.02
    label = "Like stories that you liked"
    actions: ClassVar[Mapping[Action, float]] = {"save": 0.5, "more": 1}

    def amounts(self, tastes: Tastes) -> Floats:
        candidates, votes = self.candidates, tastes.articles(self.actions)
        voted = distinct(votes.indices)
        cosines = (candidates.as_vectors(candidates.catalogue.concepts[voted]) @ candidates.vectors.matrix.T).tocoo()
        cosines.data = cosines.data**2 * (voted[cosines.row] != candidates.places[cosines.col])
        amounts: Floats = (votes[:, voted] @ cosines).toarray()
        return amounts

    def reason(self, tastes: Tastes, place: int) -> str | None:
        candidates = self.candidates
        liked = tastes.articles(self.actions) @ candidates.catalogue.concepts
        return (
            f"You liked stories on {named(candidates.terms(candidates.as_vectors(liked), candidates.vectors, place))}"
        )


class LessLikeThis(MoreLikeThis):
    """The article resembles those that the reader wanted less of. This counts against it."""

    name, weights = "less", Weights(5, 5)
    label = "Like stories that you turned down"
    actions: ClassVar[Mapping[Action, float]] = {"less": 1}

    def values(self, tastes: Tastes) -> Floats:
        return -super().values(tastes)

    def reason(self, tastes: Tastes, place: int) -> str | None:
        return None
