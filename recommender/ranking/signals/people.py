"""Signals from other users."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Floats, row
from recommender.ranking.reasons import NAMED, listed, named
from recommender.ranking.signals.signal import Signal, Weights
from recommender.ranking.tastes import Tastes
from recommender.times import HOUR


class PeersInterests(Signal):
    """The article suits the users who are most like the reader better than it suits others."""

    name, weights, scale = "peers-interests", Weights(0.8, 1), 0.3

    def amounts(self, tastes: Tastes) -> Floats:
        candidates = self.candidates
        return candidates.vectors.dot(tastes.peers @ candidates.audience.signatures) / (
            candidates.usual_interest + 0.001
        )


class SharersWords(Signal):
    """The cosine between the reader's profile and the posts that shared the article."""

    name, weights, scale = "sharers-words", Weights(0, 3), 0.003

    def amounts(self, tastes: Tastes) -> Floats:
        return self.candidates.said.dot(tastes.profiles)

    def reason(self, tastes: Tastes, place: int) -> str | None:
        return f"Shared in posts on {named(self.candidates.terms(tastes.profiles, self.candidates.said, place))}"


class PeersShares(Signal):
    """Users who are like the reader have just shared the article."""

    name, weights, scale = "peers-shares", Weights(0, 0.8), 0.0002
    sentence = "Shared by {}, with interests like yours"
    close = 0.999
    """Sharers are named from this part of the mean weight."""

    def amounts(self, tastes: Tastes) -> Floats:
        amounts: Floats = (self._shares @ self.whose(tastes).toarray().T).T
        return amounts

    def reason(self, tastes: Tastes, place: int) -> str | None:
        sharers, freshness = row(self._shares, place)
        whose = self.whose(tastes)
        closeness = whose.toarray()[0, sharers]
        order = np.argsort(-closeness * freshness, kind="stable")
        close = sharers[order[closeness[order] >= self.close * whose.data.mean()]]
        names = [self.candidates.snapshot.user_names[user] for user in close[: NAMED - 1]]
        return self.sentence.format(listed(names)) if names else None

    def whose(self, tastes: Tastes) -> csr_array:
        return tastes.peers

    @cached_property
    def _shares(self) -> csr_array:
        return self.candidates.shares(half_life=12 * HOUR)


class FollowedShares(PeersShares):
    """Accounts that the reader follows or reposts have just shared the article."""

    name, weights, scale = "followed-shares", Weights(0, 0.7), 0.0005
    sentence = "Shared by {}, whom you follow or repost"
    close = 1e-9

    def whose(self, tastes: Tastes) -> csr_array:
        return tastes.trusted
