"""Signals from what an article is about."""

from scipy.sparse import csr_array

from profiles.arrays import Floats, scale_columns
from recommender.ranking.reasons import named
from recommender.ranking.signals.signal import Signal, Weights
from recommender.ranking.tastes import WORTH_IN_POSTS, Tastes


class Interests(Signal):
    """The cosine between the reader's profile and the article."""

    name, weights, scale = "interests", Weights(1.8, 0.2), 0.02
    label = "Fits your profile"

    def amounts(self, tastes: Tastes) -> Floats:
        return self.candidates.vectors.dot(tastes.profiles)

    def reason(self, tastes: Tastes, place: int) -> str | None:
        concepts = named(self.candidates.terms(tastes.profiles, self.candidates.vectors, place))
        only_posts = tastes.readers[0].feedback.keys().isdisjoint([*WORTH_IN_POSTS, "interest"])
        return f"You post about {concepts}" if only_posts else f"Fits your interest in {concepts}"


class Speciality(Interests):
    """The article fits the reader's profile, and few others' profiles."""

    name, weights, scale = "speciality", Weights(4, 0), 0.35
    label = "Fits you, and few others"

    def amounts(self, tastes: Tastes) -> Floats:
        return self.candidates.vectors.claim(tastes.profiles)


class OwnName(Signal):
    """The article has a rare word from the reader's handle, best of all one that the reader uses."""

    name, weights, scale = "own-name", Weights(1.8, 1.2), 0.0005
    label = "Mentions your name"

    def amounts(self, tastes: Tastes) -> Floats:
        return self.candidates.concepts.dot(self._words(tastes))

    def reason(self, tastes: Tastes, place: int) -> str | None:
        words = self.candidates.terms(self._words(tastes), self.candidates.concepts, place)
        return f"Mentions “{max((word.name for word in words), key=len)}”, as your handle does"

    def _words(self, tastes: Tastes) -> csr_array:
        return scale_columns(0.1 * tastes.names + tastes.names.multiply(tastes.counts > 0), self.candidates.rarity**4)
