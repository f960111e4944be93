"""Signals from other users."""

from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from profiles.arrays import Floats, row
from recommender.ranking.reasons import NAMED, listed, named, telling_names
from recommender.ranking.signals.signal import Signal, Subject, Weights
from recommender.ranking.tastes import Tastes
from recommender.times import HOUR


class PeersInterests(Signal):
    """The article suits the users who are most like the reader better than it suits others."""

    name, weights, scale = "peers-interests", Weights(0.7, 1.6), 0.3
    label = "Suits people like you"
    telling = 2.5

    def amounts(self, tastes: Tastes) -> Floats:
        return self.candidates.vectors.lift_of_users(tastes.peers)

    def reason(self, subject: Subject, place: int) -> str | None:
        return "A subject of people with interests like yours"


class FollowedInterests(Signal):
    """The article suits the accounts that the reader follows or reposts better than it suits others."""

    name, weights, scale = "followed-interests", Weights(1.1, 1), 0.8
    label = "Suits those you follow"
    telling = 1

    def applies_to(self, tastes: Tastes) -> bool:
        return bool(tastes.trusted.any())

    def amounts(self, tastes: Tastes) -> Floats:
        return self.candidates.vectors.lift_of_users(tastes.trusted)

    def reason(self, subject: Subject, place: int) -> str | None:
        return "A subject of accounts that you follow or repost"


class SharersWords(Signal):
    """The posts that shared the article fit the reader's profile, and few others' profiles."""

    name, weights, scale = "sharers-words", Weights(0, 3.2), 0.03
    label = "What its sharers said"

    def applies_to(self, tastes: Tastes) -> bool:
        return self.candidates.share_ages.nnz > 0

    def amounts(self, tastes: Tastes) -> Floats:
        return self.candidates.said.claim(self.candidates.said.dot(tastes.profiles))

    def reason(self, subject: Subject, place: int) -> str | None:
        # The plain words of a post say too little about the article.
        names = telling_names(subject.terms(self.candidates.said, place))
        return f"Shared in posts on {named(names)}" if names else None


class PeersShares(Signal):
    """Users who are like the reader have just shared the article."""

    name, weights, scale = "peers-shares", Weights(0, 1.1), 0.0001
    label, opening = "Shared by people like you", "Shared by"
    sentence = "Shared by {}, with interests like yours"
    close = 0.999
    """Sharers are named from this part of the mean weight."""

    def applies_to(self, tastes: Tastes) -> bool:
        return self._shares.nnz > 0 and bool(self.whose(tastes).any())

    def amounts(self, tastes: Tastes) -> Floats:
        return (self._shares_by_user @ self.whose(tastes).T).T

    def reason(self, subject: Subject, place: int) -> str | None:
        close = subject.once(self, self._close_users)
        shares = zip(*(part.tolist() for part in row(self._shares, place)), strict=True)
        sharers = sorted((-close[user] * freshness, user) for user, freshness in shares if user in close)
        names = [self.candidates.snapshot.user_names[user] for _, user in sharers[: NAMED - 1]]
        return self.sentence.format(listed(names)) if names else None

    def whose(self, tastes: Tastes) -> Floats:
        return tastes.peers

    def _close_users(self, subject: Subject) -> dict[int, float]:
        (weights,) = self.whose(subject.tastes)
        (users,) = (weights >= self.close * weights.sum() / np.count_nonzero(weights)).nonzero()
        return dict(zip(users.tolist(), weights[users].tolist(), strict=True))

    @cached_property
    def _shares(self) -> csr_array:
        return self.candidates.shares(half_life=12 * HOUR)

    @cached_property
    def _shares_by_user(self) -> csc_array:
        return self._shares.tocsc()


class FollowedShares(PeersShares):
    """Accounts that the reader follows or reposts have just shared the article."""

    name, weights, scale = "followed-shares", Weights(0, 0.4), 0.0005
    label = "Shared by those you follow"
    sentence = "Shared by {}, whom you follow or repost"
    close = 1e-9

    def whose(self, tastes: Tastes) -> Floats:
        return tastes.trusted


class FellowShares(PeersShares):
    """Users who have shared the same articles as the reader before have just shared this one."""

    name, weights, scale = "fellow-shares", Weights(0, 0.35), 0.0006
    label = "Shared by people who pick what you pick"
    sentence = "Shared by {}, with picks like yours"

    def whose(self, tastes: Tastes) -> Floats:
        return tastes.fellows
