"""The burst weighting: many more voices than usual.

Equation 4 gives 0 to whatever is mentioned every day, however large it is today, and lets
one busy account make a trend. Burst counts each author or outlet once in an interval.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Bools, Floats, Ints, incidence, ratio, scale_columns
from profiles.timeline import DAY, Timeline, Window, count_rows

FEWEST_VOICES = 2
BASELINE_HALF_LIFE = 7  # intervals
WEEK = 7 * DAY
COURSE = 14  # intervals


@dataclass(frozen=True)
class Burst:
    """For each concept, the voices that mention it in the current interval, and their usual number."""

    observed: Ints
    expected: Floats
    trusted: Bools
    """One voice may do: it is an outlet's, or the only one there is."""
    course: csr_array
    """intervals × concepts: the voices of the current interval and those before it, for concepts that it has."""

    @classmethod
    def measure(cls, posts: Timeline, headlines: Timeline, window: Window) -> Self:
        """Both timelines must lie within the window."""
        intervals = -(-window.history // window.interval)
        counted = [_voices(timeline, window, intervals) for timeline in (posts, headlines)]
        voices: csr_array = sum(mentioning for mentioning, _ in counted)
        active = np.sum([active for _, active in counted], axis=0)

        # Comparing shares of the active voices keeps a quiet Sunday from hiding its news.
        fading = 0.5 ** (np.arange(intervals) / BASELINE_HALF_LIFE)
        fading[0] = 0
        usual_share = ratio(fading @ voices, fading @ active)
        # What comes round every week, such as #FollowFriday, is not news.
        if 0 < (week_ago := round(WEEK / window.interval)) < intervals:
            usual_share = np.maximum(usual_share, ratio(voices[[week_ago]].toarray()[0], active[week_ago]))

        observed, reported = (some[[0]].toarray()[0] for some in (voices, counted[1][0]))
        lone_author = len(np.unique(posts.authors)) == 1
        course = scale_columns(voices[:COURSE], observed > 0).astype(np.int32)
        return cls(observed, usual_share * active[0], (reported > 0) | lone_author, course)

    def weights(self, wanted: Bools) -> Floats:
        """The root of (observed − expected) / √(expected + 1), where enough voices agree.

        Without the root, the day's largest story would lead every reader's page.
        """
        excess = wanted * np.maximum(self.observed - self.expected, 0) / np.sqrt(self.expected + 1)
        agreed = excess * (self.observed >= FEWEST_VOICES)
        weights: Floats = np.sqrt(agreed if agreed.any() else excess * self.trusted)
        return weights


def _voices(timeline: Timeline, window: Window, intervals: int) -> tuple[csr_array, Ints]:
    """Distinct authors by interval: of each concept (intervals × concepts), and in all."""
    author_and_interval = timeline.authors.astype(np.int64) * intervals + window.interval_of(timeline.times)
    turns, turn_of_row = np.unique(author_and_interval, return_inverse=True)
    rows = len(turn_of_row)
    said = incidence(turn_of_row, np.arange(rows), (len(turns), rows)) @ timeline.mentions
    interval_of_turn = turns % intervals
    return count_rows(said, interval_of_turn, intervals), np.bincount(interval_of_turn, minlength=intervals)
