"""A reader's profile, as the reader gets to see it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from profiles.arrays import Bools, Ints, row, scale_columns
from profiles.concepts import TELLING_KINDS, Concept, Kind
from profiles.timeline import count_rows
from recommender.own_profiles import TRACKED
from recommender.ranking.candidates import Candidates
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import without_echoes
from recommender.ranking.tastes import WORTH_IN_POSTS, Tastes
from recommender.snapshots import Snapshot
from recommender.times import DAY

FEWEST_PERIODS, MOST_PERIODS = 7, 16
LONGEST_PERIOD = 30 * DAY


@dataclass(frozen=True)
class Interest:
    concept: Concept
    weight: float
    course: list[int]
    """In each period: the reader's posts on it, and the stories on it that they opened or liked."""

    @property
    def name(self) -> str:
        """As a reader would type it."""
        return f"#{self.concept.name}" if self.concept.kind == "hashtag" else self.concept.name


class Activity:
    """A reader's posts and reading, in equal periods from `start` to `end`."""

    def __init__(self, reader: Reader, account: int, snapshot: Snapshot) -> None:
        self._vocabulary = snapshot.community.vocabulary
        days, diary = snapshot.diaries.of_account(account)
        read = {key: piece.at for action in WORTH_IN_POSTS for key, piece in reader.given(action).items()}
        days = np.append(days, np.array(list(read.values()), dtype=int) // DAY * DAY)
        diary = vstack([diary, snapshot.catalogue.concepts[snapshot.catalogue.places(list(read))]], format="csr")

        # The periods end with the reader's last activity, so that an old archive has a course too.
        self.end = int(days.max(initial=0) or snapshot.at // DAY * DAY) + DAY
        span = self.end - int(days.min(initial=self.end - DAY))
        self.period = min(-(-span // (MOST_PERIODS * DAY)) * DAY, LONGEST_PERIOD)
        self._periods = int(np.clip(-(-span // self.period), FEWEST_PERIODS, MOST_PERIODS))
        self.start = self.end - self._periods * self.period
        periods: Ints = (days - self.start) // self.period
        self._by_concept: csr_array = count_rows(diary[periods >= 0], periods[periods >= 0], self._periods).T.tocsr()

    def course(self, concept: Concept) -> list[int]:
        (column,) = self._vocabulary.find(concept.kind, [concept.name])
        periods, counts = row(self._by_concept, column)
        return np.bincount(periods, counts, self._periods).astype(int).tolist()


class Portrait:
    def __init__(self, reader: Reader, candidates: Candidates) -> None:
        self._snapshot = candidates.snapshot
        self._profile = candidates.audience.profiles(Tastes([reader], candidates).counts, TELLING_KINDS)

    def weights(self, kinds: Collection[Kind], top: int) -> dict[Concept, float]:
        """Of a profile that sums to 1."""
        return self._heaviest(self._snapshot.community.vocabulary.mask(kinds), top)

    def leading(self, top: int, activity: Activity) -> tuple[list[Interest], list[Interest]]:
        """Names and hashtags; and the words that are no part of those, and that the news has too."""
        vocabulary, concepts = self._snapshot.community.vocabulary, self._snapshot.catalogue.concepts
        in_news = np.bincount(concepts.indices, minlength=len(vocabulary)) > 0
        names = self.weights(["entity", "hashtag"], TRACKED)
        words = self._heaviest(vocabulary.mask(["word"]) & in_news, TRACKED)
        tags = {concept.name for concept in names if concept.kind == "hashtag"}
        distinct = without_echoes([*names, *(word for word in words if word.name not in tags)])
        named, worded = (
            [
                Interest(concept, weights[concept], activity.course(concept))
                for concept in distinct
                if concept in weights
            ]
            for weights in (names, words)
        )
        return _telling(named, top), _telling(worded, top)

    def _heaviest(self, wanted: Bools, top: int) -> dict[Concept, float]:
        chosen = scale_columns(self._profile, wanted / (self._profile.sum() or 1))
        return self._snapshot.community.by_concept(chosen, top)[0]


def _telling(interests: list[Interest], top: int) -> list[Interest]:
    """Heaviest first. What came up only once is shown only if there is room: it weighs much just for being rare."""
    return sorted(sorted(interests, key=lambda one: sum(one.course) < 2)[:top], key=lambda one: -one.weight)
