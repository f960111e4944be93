"""Signals from what an article is about."""

from profiles.arrays import Floats
from profiles.concepts import Concept
from recommender.ranking.entries import Entries
from recommender.ranking.reasons import named
from recommender.ranking.signals.signal import Signal, Subject, Weights
from recommender.ranking.tastes import WORTH_IN_POSTS, Tastes


class Interests(Signal):
    """The cosine between the reader's profile and the article."""

    name, weights, scale = "interests", Weights(1.8, 0.2), 0.02
    label, opening = "Fits your profile", "You post"

    def amounts(self, tastes: Tastes) -> Floats:
        return tastes.fit

    def reason(self, subject: Subject, place: int) -> str | None:
        concepts = named(subject.terms(self.candidates.vectors, place))
        only_posts = subject.reader.feedback.keys().isdisjoint([*WORTH_IN_POSTS, "interest"])
        return f"You post about {concepts}" if only_posts else f"Fits your interest in {concepts}"


class Speciality(Interests):
    """The article fits the reader's profile, and few others' profiles."""

    name, weights, scale = "speciality", Weights(4, 0), 0.35
    label = "Fits you, and few others"

    def amounts(self, tastes: Tastes) -> Floats:
        return self.candidates.vectors.claim(tastes.fit)


class OwnName(Signal):
    """The article has a rare word from the reader's handle, best of all one that the reader uses."""

    name, weights, scale = "own-name", Weights(1.8, 1.2), 0.0005
    label = "Mentions your name"

    def amounts(self, tastes: Tastes) -> Floats:
        return (self._words(tastes) @ self.candidates.concepts.by_concept).dense(len(self.candidates.places))

    def reason(self, subject: Subject, place: int) -> str | None:
        words = subject.once(self, self._terms)[place]
        return f"Mentions “{max((word.name for word in words), key=len)}”, as your handle does"

    def _terms(self, subject: Subject) -> dict[int, dict[Concept, float]]:
        return self.candidates.concepts.leading_terms(self._words(subject.tastes), subject.places)

    def _words(self, tastes: Tastes) -> Entries:
        return tastes.names * self.candidates.rarity[tastes.names.columns] ** 4
