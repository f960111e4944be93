"""All that is counted in posts. The counts of different authors add up, so they can be taken apart, and anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from profiles.arrays import Ints, distinct, incidence, summed
from profiles.timeline import DAY, Timeline, Window, count_rows, fading, last_times
from profiles.weighting import Spread

HALF_LIFE = 14 * DAY


@dataclass(frozen=True)
class IntervalCounts:
    """Row 0 is the interval that ends now."""

    n: csr_array
    """intervals × concepts: n(c, i), the texts that mention the concept."""
    voices: csr_array
    """intervals × concepts: the authors who do."""
    active: Ints
    """The authors of each interval."""
    authors: int

    @classmethod
    def of(cls, timeline: Timeline, window: Window) -> Self:
        texts, intervals = timeline.within(window), window.intervals
        author_and_interval = texts.authors.astype(np.int64) * intervals + window.interval_of(texts.times)
        turns, turn_of_text = np.unique(author_and_interval, return_inverse=True)
        said = count_rows(texts.mentions, turn_of_text, len(turns))
        of_interval = incidence(turns % intervals, np.arange(len(turns)), (intervals, len(turns))).astype(np.int32)
        spoke = csr_array((np.ones_like(said.data), said.indices, said.indptr), said.shape)
        return cls(
            of_interval @ said, of_interval @ spoke, np.diff(of_interval.indptr), len(distinct(turns // intervals))
        )

    def __add__(self, other: "IntervalCounts") -> "IntervalCounts":
        return IntervalCounts(
            self.n + other.n, self.voices + other.voices, self.active + other.active, self.authors + other.authors
        )


@dataclass(frozen=True)
class Census:
    counts: csr_array
    """authors × concepts: the posts of each author's own history that mention the concept."""
    faded: csr_array
    """The same, with posts fading from the author's last one back."""
    intervals: IntervalCounts
    spread: Spread

    @classmethod
    def of(cls, posts: Timeline, window: Window) -> Self:
        """Nothing dated now or later counts."""
        authors = int(posts.authors.max(initial=-1)) + 1
        own, recent = posts.where(window.in_own_history(posts.authors, posts.times)), posts.within(window)
        weights = fading(last_times(own.authors, own.times)[own.authors] - own.times, HALF_LIFE).astype(np.float32)
        faded = summed(own.authors, np.arange(len(weights)), weights, (authors, len(weights))) @ own.mentions
        faded.sort_indices()  # each request merges a row of it
        return cls(
            count_rows(own.mentions, own.authors, authors),
            faded,
            IntervalCounts.of(recent, window),
            Spread.of(recent.mentions, recent.times),
        )

    @classmethod
    def total(cls, parts: Sequence["Census"]) -> Self:
        """Of the parts of `Timeline.by_authors`, in their order."""
        return cls(
            vstack([part.counts for part in parts], format="csr"),
            vstack([part.faded for part in parts], format="csr"),
            sum((part.intervals for part in parts[1:]), parts[0].intervals),
            sum((part.spread for part in parts[1:]), parts[0].spread),
        )
