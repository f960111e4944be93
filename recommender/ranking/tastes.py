"""What the signals need to know of some readers: their posts and their feedback, as one row each."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain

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
LEFT_AFTER: dict[Action, float] = {"weaken": 0.2, "drop": 0}
FOLLOW_IN_REPOSTS = 1
UNTOLD_TIES = 2  # so that a single tie does not make an account all-important
_WORD = re.compile(r"\w+")


class Tastes:
    def __init__(self, readers: Sequence[Reader], candidates: Candidates) -> None:
        self.readers = readers
        self.users = np.array([reader.user for reader in readers], dtype=int)
        self._kinds, self._snapshot = candidates.kinds, candidates.snapshot
        self._audience, self._catalogue = candidates.audience, candidates.catalogue
        self._own, self._own_rows = candidates.snapshot.own, np.array([reader.own for reader in readers], dtype=int)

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
        counts = self._audience.counts[self.users].astype(np.float64)
        if not any(reader.feedback or reader.own != NOBODY for reader in self.readers):
            return counts
        counts += self._own.counts[self._own_rows]
        counts += self._read @ self._catalogue.concepts + self._named("interest") * INTEREST_IN_POSTS
        for action, left in LEFT_AFTER.items():
            if any(action in reader.feedback for reader in self.readers):
                counts -= counts.multiply(self._named(action)) * (1 - left)
        return counts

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
        reposts = self._catalogue.reposts[self.users] + self._own.reposts[self._own_rows]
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
        return self.articles(WORTH_IN_POSTS) + self._own.shared[self._own_rows]

    def _named(self, action: Action) -> csr_array:
        """readers × concepts, Boolean: what each one's targets name, as words, as a name or as a hashtag."""
        targets = [[piece.target for piece in reader.given(action).values()] for reader in self.readers]
        words = [[_WORD.findall(target.lower()) for target in own] for own in targets]
        vocabulary = self._audience.vocabulary
        return (
            vocabulary.mentioning("word", [list(chain(*own)) for own in words])
            + vocabulary.mentioning("hashtag", [list(map("".join, own)) for own in words])
            + vocabulary.mentioning("entity", [[*own, *map(str.title, own)] for own in targets])
        )


def _parts(ties: csr_array) -> csr_array:
    return scale_rows(ties, 1 / (ties.sum(axis=1) + UNTOLD_TIES))
