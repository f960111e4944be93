"""Signals from what a reader has asked for."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from profiles.arrays import Floats
from profiles.concepts import Concept
from recommender.ranking.entries import Entries
from recommender.ranking.reasons import listed, named
from recommender.ranking.signals.signal import Signal, Subject, Weights
from recommender.ranking.tastes import LEFT_AFTER, Tastes
from recommender.records import Action


class TypedInterests(Signal):
    """The article has the words of an interest that the reader typed."""

    name, weights, scale = "typed-interests", Weights(6, 6), 0.25
    label = "An interest that you chose"

    def applies_to(self, tastes: Tastes) -> bool:
        return tastes.has_any("interest")

    def amounts(self, tastes: Tastes) -> Floats:
        matches = np.zeros((len(tastes.readers), len(self.candidates.places)), np.float32, order="F")
        for own, reader in zip(matches, tastes.readers, strict=True):
            for key, interest in reader.given("interest").items():
                left = min((left for action, left in LEFT_AFTER.items() if key in reader.given(action)), default=1)
                own += self.candidates.pool.phrases.having(interest.target) * np.float32(left)
        return matches

    def reason(self, subject: Subject, place: int) -> str | None:
        interests = [interest.target for interest in subject.reader.given("interest").values()]
        return f"You asked for {listed([f'“{i}”' for i in interests if self.candidates.pool.phrases.having(i)[place]])}"


class FollowedSources(Signal):
    """The article is from a source that the reader follows."""

    name, weights = "followed-sources", Weights(4, 4)
    label = "A source that you follow"

    def applies_to(self, tastes: Tastes) -> bool:
        return tastes.has_any("follow-source")

    def amounts(self, tastes: Tastes) -> Floats:
        followed = np.zeros((len(tastes.readers), len(self.candidates.places)), np.float32, order="F")
        for own, reader in zip(followed, tastes.readers, strict=True):
            for source in reader.given("follow-source").values():
                own[self.candidates.pool.outlets.articles_from(source.target)] = 1
        return followed

    def reason(self, subject: Subject, place: int) -> str | None:
        return f"You follow {self.candidates.pool.articles[place].outlet}"


class MoreLikeThis(Signal):
    """The article resembles those that the reader saved or wanted more of."""

    name, weights, scale = "more", Weights(3, 3), 0.02
    label = "Like stories that you liked"
    actions: ClassVar[Mapping[Action, float]] = {"save": 0.5, "more": 1}

    def applies_to(self, tastes: Tastes) -> bool:
        return tastes.has_any(*self.actions)

    def amounts(self, tastes: Tastes) -> Floats:
        candidates, votes = self.candidates, tastes.articles(self.actions)
        cosines = Entries.of(candidates.catalogue_vectors[votes.columns] @ candidates.vectors.by_concept)
        vote, article = cosines.rows, cosines.columns
        # No article is like itself.
        amounts = cosines.values**2 * votes.values[vote] * (votes.columns[vote] != candidates.places[article])
        return Entries(votes.height, votes.rows[vote], article, amounts).dense(len(candidates.places))

    def reason(self, subject: Subject, place: int) -> str | None:
        return f"You liked stories on {named(subject.once(self, self._terms)[place])}"

    def _terms(self, subject: Subject) -> dict[int, dict[Concept, float]]:
        liked = (subject.tastes.articles(self.actions) @ self.candidates.catalogue.concepts).merged()
        return self.candidates.vectors.leading_terms(liked * self.candidates.rarity[liked.columns], subject.places)


class LessLikeThis(MoreLikeThis):
    """The article resembles those that the reader wanted less of. This counts against it."""

    name, weights = "less", Weights(5, 5)
    label = "Like stories that you turned down"
    actions: ClassVar[Mapping[Action, float]] = {"less": 1}

    def values(self, tastes: Tastes) -> Floats:
        return -super().values(tastes)

    def reason(self, subject: Subject, place: int) -> str | None:
        return None
