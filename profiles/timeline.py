"""Who mentioned what, and when; and the intervals into which that history is cut."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Bools, Floats, Ints, distinct, incidence

DAY = 24 * 60 * 60


@dataclass(frozen=True)
class Window:
    """The history that counts at one moment. Times and lengths are in seconds."""

    now: int
    interval: int = DAY
    history: int = 60 * DAY

    @property
    def intervals(self) -> int:
        return -(-self.history // self.interval)

    def holds(self, times: Ints) -> Bools:
        return (self.now - self.history <= times) & (times < self.now)

    def interval_of(self, times: Ints) -> Ints:
        """Intervals are counted back from now: 0 is [now − interval, now)."""
        return (self.now - 1 - times) // self.interval

    def in_own_history(self, authors: Ints, times: Ints) -> Bools:
        """Which posts shape their author's profile. That history ends at the author's last post."""
        past = times < self.now
        last = last_times(authors, np.where(past, times, times.min(initial=0)))
        return past & (times > last[authors] - self.history)


@dataclass(frozen=True)
class Timeline:
    """Posts or headlines: row i of `mentions` was written by `authors[i]` at `times[i]`.

    Authors are numbered from 0. A headline's author is its outlet.
    """

    mentions: csr_array
    authors: Ints
    times: Ints

    def where(self, kept: Bools) -> "Timeline":
        if kept.all():
            return self
        return Timeline(self.mentions[kept], self.authors[kept], self.times[kept])

    def within(self, window: Window) -> "Timeline":
        return self.where(window.holds(self.times))

    def by_authors(self, size: int) -> Iterator["Timeline"]:
        """In parts of about that many rows, each with all rows of its authors, who are numbered from 0 again."""
        rows_so_far = np.cumsum(np.bincount(self.authors, minlength=1))
        ends = np.searchsorted(rows_so_far, [*range(size, len(self.authors), size), len(self.authors)]) + 1
        for first, end in pairwise([0, *distinct(ends).tolist()]):
            part = self.where((first <= self.authors) & (self.authors < end))
            yield Timeline(part.mentions, part.authors - first, part.times)


def last_times(authors: Ints, times: Ints) -> Ints:
    last = np.full(authors.max(initial=0) + 1, times.min(initial=0))
    np.maximum.at(last, authors, times)
    return last


def fading(ages: Floats | Ints, half_life: float) -> Floats:
    faded: Floats = np.exp2(np.maximum(ages, 0) / np.float64(-half_life))
    return faded


def count_rows(mentions: csr_array, groups: Ints, size: int) -> csr_array:
    """groups × concepts: how many Boolean rows of each group are true in each column."""
    members = incidence(groups, np.arange(len(groups)), (size, len(groups)))
    return members.astype(np.int32) @ mentions
