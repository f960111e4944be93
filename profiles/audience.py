"""Users in relation to each other: what sets each apart, and who is like whom."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Floats, Ints, Narrowed, with_empty_row, with_values
from profiles.census import Census
from profiles.concepts import TELLING_KINDS, Kind, Vocabulary
from profiles.mixing import rarity, unit_length
from profiles.timeline import Timeline

DAMPING = 0.7  # the tenth post on a subject says less than the first
ENOUGH_USERS = 30
SIGNATURE_FROM = 0.01  # of a profile's length
PEERS = 100


@dataclass(frozen=True)
class Audience:
    """Matrices by user have an empty last row, for `NOBODY`."""

    vocabulary: Vocabulary
    counts: csr_array
    """users × concepts: posts that mention the concept. They fade with age, from the user's last post back."""
    rarity: Floats
    """For each concept and, last, for one that has no column."""
    usual: Floats
    """The mean of all users' profiles."""
    claims: Floats
    """The sum of the squares of all users' profiles."""
    signatures: csr_array
    """concepts × users: the heavy part of each profile, which is enough to compare users."""

    @classmethod
    def of(cls, vocabulary: Vocabulary, census: Census, headlines: Timeline) -> Self:
        (users, width), counts = census.faded.shape, with_empty_row(census.faded)

        # With few users, headlines tell better which concepts are rare.
        by_users = rarity(users, np.bincount(counts.indices, minlength=width + 1))
        by_headlines = rarity(len(headlines.times), np.bincount(headlines.mentions.indices, minlength=width + 1))
        rare = by_users + by_headlines * smallness(users)
        rare /= rare[-1]

        profiles = weighted_profiles(counts, rare[:-1] * vocabulary.mask(TELLING_KINDS))
        return cls(
            vocabulary,
            counts,
            rare,
            usual=profiles.sum(axis=0) / max(users, 1),
            claims=profiles.power(2).sum(axis=0),
            signatures=unit_length(_heavy_part(profiles)).astype(np.float32).T.tocsr(),
        )

    @property
    def users(self) -> int:
        return int(self.counts.shape[0]) - 1

    def profiles(self, counts: csr_array, kinds: Collection[Kind]) -> csr_array:
        """For any counts of concepts: damped, weighted by rarity, and at length 1."""
        return weighted_profiles(counts, self.rarity[:-1] * self.vocabulary.mask(kinds))

    def peers(self, profiles: csr_array, users: Ints) -> Floats:
        """profiles × users: the most similar users other than oneself, with weights that sum to 1."""
        similarity = np.ascontiguousarray(Narrowed(_heavy_part(profiles)) @ self.signatures)
        similarity[np.arange(len(users)), users] = 0
        if self.users > PEERS:
            similarity *= similarity >= np.partition(similarity, -PEERS)[:, -PEERS, np.newaxis]
        similarity **= 2
        return similarity / np.maximum(similarity.sum(axis=1, keepdims=True), np.finfo(np.float32).tiny)


def smallness(users: int) -> float:
    """From 1 for a community of nobody, towards 0."""
    return ENOUGH_USERS / (ENOUGH_USERS + users)


def weighted_profiles(counts: csr_array, weights: Floats) -> csr_array:
    return unit_length(with_values(counts, counts.data**DAMPING * weights[counts.indices]))


def _heavy_part(profiles: csr_array) -> csr_array:
    return with_values(profiles, profiles.data * (profiles.data >= SIGNATURE_FROM))
