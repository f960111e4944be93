"""What a snapshot's public posts and headlines say of concepts: when they are mentioned, by whom, and for how long."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack

from profiles.arrays import Floats, Ints
from profiles.concepts import KINDS, Concept
from profiles.corrections import folded
from profiles.timeline import Window, count_rows
from profiles.weighting import Spread
from recommender.snapshots import Snapshot
from recommender.times import DAY

MOST_STEPS = 30
MOST_TYPES = 8


class Course(NamedTuple):
    step: int
    ends: list[int]
    """Of the steps, oldest first."""
    mentions: dict[Concept, Ints]


class Chronicle:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._vocabulary = snapshot, snapshot.community.vocabulary
        self._timelines = (snapshot.posts, snapshot.headlines)

    def course(self, concepts: Sequence[Concept], interval: int) -> Course:
        """The posts and headlines that mention each, by interval or, if those are long, by day."""
        at, step = self._snapshot.at, min(interval, DAY)
        oldest = min(int(timeline.times.min(initial=at - 1)) for timeline in self._timelines)
        steps = min((at - 1 - oldest) // step + 1, MOST_STEPS)
        window, columns = Window(at, step, steps * step), [self._column(concept) for concept in concepts]
        counts = np.zeros((steps, len(columns)), dtype=int)
        for timeline in self._timelines:
            held = window.holds(timeline.times)
            counts += count_rows(timeline.mentions[:, columns][held], window.interval_of(timeline.times[held]), steps)
        ends = [at - back * step for back in reversed(range(steps))]
        return Course(step, ends, dict(zip(concepts, np.asarray(counts)[::-1].T, strict=True)))

    def authors(self, concept: Concept, most: int) -> list[tuple[str, int]]:
        """Those who mention it most, with the number of such posts."""
        posts = self._snapshot.posts
        counts = Counter(posts.authors[posts.mentions[:, [self._column(concept)]].nonzero()[0]].tolist())
        return [(self._snapshot.user_names[user], count) for user, count in counts.most_common(most)]

    def recent_articles(self, concept: Concept) -> Ints:
        """Places among the candidates."""
        mentions = self._snapshot.recent.mentions
        columns = mentions.vocabulary.find(concept.kind, [concept.name])
        return mentions.matrix[:, columns[columns >= 0]].nonzero()[0]

    def look_up(self, name: str, most: int) -> list[Concept]:
        """Those with that name and, by how often they are mentioned, others that have it in theirs."""
        totals = self._totals()
        return sorted(
            self._containing(name), key=lambda one: (folded(one.name) != folded(name), -totals[self._column(one)])
        )[:most]

    def life_spans(self) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """Equation 5's σ of each concept, in seconds: by kind and, for entities that have one, by type."""
        mentions = vstack([timeline.mentions for timeline in self._timelines], format="csr")
        sigmas = Spread.of(mentions, np.concatenate([one.times for one in self._timelines])).standard_deviation
        mentioned = self._totals() > 0
        by_kind = {str(kind): sigmas[own][mentioned[own]] for kind, own in self._vocabulary.columns.items()}
        columns, types = defaultdict(list), self._snapshot.text_model.names.types
        for column, name in enumerate(self._vocabulary.names["entity"], self._vocabulary.columns["entity"].start):
            if name in types and mentioned[column]:
                columns[types[name]].append(column)
        commonest = sorted(columns, key=lambda name: -len(columns[name]))[:MOST_TYPES]
        return {kind: own for kind, own in by_kind.items() if len(own)}, {
            one: sigmas[columns[one]] for one in commonest
        }

    def _containing(self, name: str) -> list[Concept]:
        part, names = folded(name), self._vocabulary.names
        return [Concept(kind, one) for kind in KINDS for one in names[kind] if part and part in folded(one)]

    def _totals(self) -> Ints:
        width = len(self._vocabulary)
        return np.sum([np.bincount(timeline.mentions.indices, minlength=width) for timeline in self._timelines], axis=0)

    def _column(self, concept: Concept) -> int:
        return int(self._vocabulary.find(concept.kind, [concept.name])[0])
