"""What the signals need to know of some readers: their posts and their feedback, as one row each."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import incidence, ratio, scale_columns, scale_rows, summed, with_values
from profiles.community import NOBODY
from recommender.catalogue import fading
from recommender.ranking.candidates import Candidates
from recommender.ranking.phrases import words_within
from recommender.ranking.readers import Reader
from recommender.records import Action

WORTH_IN_POSTS: dict[Action, float] = {"open": 0.5, "save": 2, "more": 2}
INTEREST_IN_POSTS = 3
FOLLOW_IN_REPOSTS = 1
UNTOLD_TIES = 2  # so that a single tie does not make an account all-important
_WORD = re.compile(r"\w+")


class Tastes:
    def __init__(self, readers: Sequence[Reader], candidates: Candidates) -> None:
        self.readers = readers
        self.users = np.array([reader.user for reader in readers], dtype=int)
        self._kinds, self._snapshot = candidates.kinds, candidates.snapshot
        self._audience, self._catalogue = candidates.audience, candidates.catalogue

    def articles(self, worth: Mapping[Action, float]) -> csr_array:
        """readers × the catalogue's articles: the worth of what each did with each, fading with age."""
        acts = [
            (number, key, weight, self._snapshot.at - feedback.at)
            for number, reader in enumerate(self.readers)
            for action, weight in worth.items()
            for key, feedback in reader.given(action).items()
            if action == "less" or key not in reader.given("less")
        ]
        table = np.array(acts, dtype=[("reader", int), ("key", np.int64), ("weight", float), ("age", int)])
        places, values = self._catalogue.places(table["key"]), table["weight"] * fading(table["age"])
        known, shape = places >= 0, (len(self.readers), self._catalogue.concepts.shape[0])
        return summed(table["reader"][known], places[known], values[known], shape)

    @cached_property
    def counts(self) -> csr_array:
        """readers × concepts."""
        posted = self._audience.counts[self.users]
        if not any(reader.feedback for reader in self.readers):
            return posted.astype(np.float64)
        return posted + self._read @ self._catalogue.concepts + self._typed * INTEREST_IN_POSTS

    @cached_property
    def profiles(self) -> csr_array:
        return self._audience.profiles(self.counts, self._kinds)

    @cached_property
    def peers(self) -> csr_array:
        """readers × users."""
        return self._audience.peers(self.profiles, self.users)

    @cached_property
    def trusted(self) -> csr_array:
        """readers × users: those whom each follows or reposts."""
        followers = np.repeat(np.arange(len(self.readers)), [len(reader.follows) for reader in self.readers])
        followed = np.array([user for reader in self.readers for user in reader.follows], dtype=int)
        reposts = self._catalogue.reposts[self.users]
        return _parts(reposts + incidence(followers, followed, reposts.shape) * FOLLOW_IN_REPOSTS)

    @cached_property
    def fellows(self) -> csr_array:
        """readers × users: those who shared what each shared or read. An article that many shared says less."""
        sharers = self._catalogue.shared_by
        picked = (self._catalogue.shared[self.users] + self._read) > 0
        common = scale_columns(picked, ratio(1, np.diff(sharers.indptr))) @ sharers
        return _parts(
            with_values(common, common.data * (common.indices != np.repeat(self.users, np.diff(common.indptr))))
        )

    @cached_property
    def habits(self) -> csr_array:
        """readers × the catalogue's sources."""
        return self._catalogue.habits[self.users] + self._read @ self._catalogue.outlets

    @cached_property
    def names(self) -> csr_array:
        """readers × concepts: the words in each one's handle, as far as its first dot or @."""
        handles = ["" if user == NOBODY else self._snapshot.user_names[user] for user in self.users]
        names = [re.split("[.@]", handle.removeprefix("@").lower())[0][:40] for handle in handles]
        return words_within(names, self._audience.vocabulary)

    @cached_property
    def _read(self) -> csr_array:
        return self.articles(WORTH_IN_POSTS)

    @cached_property
    def _typed(self) -> csr_array:
        typed = (" ".join(interest.target for interest in reader.given("interest").values()) for reader in self.readers)
        return self._audience.vocabulary.mentioning("word", [_WORD.findall(text.lower()) for text in typed])


def _parts(ties: csr_array) -> csr_array:
    return scale_rows(ties, 1 / (ties.sum(axis=1) + UNTOLD_TIES))
