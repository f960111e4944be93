"""Who mentioned what, and when; and the intervals into which that history is cut."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Bools, Ints, incidence

DAY = 24 * 60 * 60


@dataclass(frozen=True)
class Window:
    """The history that counts at one moment. Times and lengths are in seconds."""

    now: int
    interval: int = DAY
    history: int = 60 * DAY

    def holds(self, times: Ints) -> Bools:
        return (self.now - self.history <= times) & (times < self.now)

    def interval_of(self, times: Ints) -> Ints:
        """Intervals are counted back from now: 0 is [now − interval, now)."""
        return (self.now - 1 - times) // self.interval

    def in_own_history(self, authors: Ints, times: Ints) -> Bools:
        """Which posts shape their author's profile. That history ends at the author's last post."""
        past = times < self.now
        last = np.full(authors.max(initial=0) + 1, times.min(initial=0))
        np.maximum.at(last, authors[past], times[past])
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


def count_rows(mentions: csr_array, groups: Ints, size: int) -> csr_array:
    """groups × concepts: how many Boolean rows of each group are true in each column."""
    members = incidence(groups, np.arange(len(groups)), (size, len(groups)))
    return members.astype(np.int32) @ mentions
