"""What the signals need to know of some readers: their posts and their feedback, as one row each."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from profiles.arrays import Floats, Narrowed, positions, ratio
from profiles.audience import weighted_profiles
from profiles.community import NOBODY
from profiles.concepts import Kind
from profiles.timeline import fading
from recommender.catalogue import HABIT_HALF_LIFE
from recommender.ranking.candidates import Candidates
from recommender.ranking.entries import Entries
from recommender.ranking.readers import Reader
from recommender.records import Action

WORTH_IN_POSTS: dict[Action, float] = {"open": 0.5, "save": 2, "more": 2}
INTEREST_IN_POSTS = 3
LEFT_AFTER: dict[Action, float] = {"weaken": 0.2, "drop": 0}
FOLLOW_IN_REPOSTS = 1
UNUSED_NAME = 0.1  # a word of a handle may be there by chance
UNTOLD_TIES = 2  # so that a single tie does not make an account all-important

_WORD = re.compile(r"\w+")


class Tastes:
    def __init__(self, readers: Sequence[Reader], candidates: Candidates) -> None:
        self.readers, self._snapshot = readers, candidates.snapshot
        snapshot, audience, catalogue = candidates.snapshot, candidates.audience, candidates.catalogue
        self.users = np.array([reader.user for reader in readers], dtype=int)
        users = Entries.picking(self.users)
        own = Entries.listing([[] if reader.own == NOBODY else [reader.own] for reader in readers])
        read = self.articles(WORTH_IN_POSTS) + own @ snapshot.own.shared

        counts = users @ audience.counts + own @ snapshot.own.counts + read @ catalogue.concepts
        counts = self._corrected((counts + self._named("interest") * INTEREST_IN_POSTS).merged())
        self.counts = counts.sparse(len(audience.vocabulary))
        """readers × concepts."""
        self.profiles = Narrowed(profiles := weighted_profiles(self.counts, candidates.rarity))
        self.fit = candidates.vectors.dot(self.profiles)
        """readers × articles: the cosines."""
        self.habits = (users @ catalogue.habits + read @ catalogue.outlets).dense(catalogue.outlets.shape[1])
        """readers × the catalogue's sources."""
        names = users @ snapshot.words_in_names
        is_used = positions(counts.places[counts.values > 0], names.places) >= 0
        self.names = names * (UNUSED_NAME + is_used)
        """readers × concepts: the words in each one's handle, above all those that they use."""

        self.peers = audience.peers(profiles, self.users)
        """readers × users."""
        follows = Entries.listing([list(reader.follows) for reader in readers]) * FOLLOW_IN_REPOSTS
        reposts = users @ catalogue.reposts + own @ snapshot.own.reposts
        self.trusted = _parts((reposts + follows).dense(audience.users + 1))
        """readers × users: those whom each follows or reposts."""
        self.fellows = self._fellows((users @ catalogue.shared + read).merged())
        """readers × users: those who shared what each shared or read."""

    def has_any(self, *actions: Action) -> bool:
        return any(action in reader.feedback for reader in self.readers for action in actions)

    def articles(self, worth: Mapping[Action, float]) -> Entries:
        """readers × the catalogue's articles: the worth of what each did with each, fading with age."""
        acts = [
            (number, key, weight, self._snapshot.at - feedback.at)
            for number, reader in enumerate(self.readers)
            for turned_down in [() if "less" in worth else reader.given("less")]
            for action, weight in worth.items()
            for key, feedback in reader.given(action).items()
            if key not in turned_down
        ]
        table = np.array(acts, dtype=_ACT)
        places = self._snapshot.catalogue.places(table["key"])
        table, places = table[places >= 0], places[places >= 0]
        values = table["weight"] * fading(table["age"], HABIT_HALF_LIFE)
        return Entries(len(self.readers), table["reader"], places, values)

    def _corrected(self, counts: Entries) -> Entries:
        for action, left in LEFT_AFTER.items():
            if self.has_any(action):
                counts *= np.where(np.isin(counts.places, self._named(action).places), left, 1)
        return counts

    def _fellows(self, picked: Entries) -> Floats:
        """An article that many shared says less."""
        sharers = self._snapshot.catalogue.shared_by
        counts = sharers.indptr[picked.columns + 1] - sharers.indptr[picked.columns]
        common = (picked.with_values(ratio(1, counts)) @ sharers).dense(sharers.shape[1])
        common[np.arange(len(self.users)), self.users] = 0
        return _parts(common)

    def _named(self, action: Action) -> Entries:
        """readers × concepts: what each one's targets name, as words, as a name or as a hashtag."""
        return Entries.listing([self._concepts_in(reader, action) for reader in self.readers])

    def _concepts_in(self, reader: Reader, action: Action) -> list[int]:
        if not (targets := [piece.target for piece in reader.given(action).values()]):
            return []
        words = [_WORD.findall(target.lower()) for target in targets]
        names: dict[Kind, list[str]] = {
            "word": [word for own in words for word in own],
            "hashtag": list(map("".join, words)),
            "entity": [*targets, *map(str.title, targets)],
        }
        vocabulary = self._snapshot.audience.vocabulary
        return sorted({column for kind, own in names.items() for column in vocabulary.find(kind, own).tolist()} - {-1})


_ACT = np.dtype([("reader", int), ("key", np.int64), ("weight", float), ("age", int)])


def _parts(ties: Floats) -> Floats:
    ties = np.ascontiguousarray(ties)  # so that a row is summed alike, with or without other rows
    return ties / (ties.sum(axis=1, keepdims=True) + UNTOLD_TIES)
