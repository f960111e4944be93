"""The burst weighting: many more voices than usual.

Equation 4 gives 0 to whatever is mentioned every day, however large it is today, and lets
one busy account make a trend. Burst counts each author or outlet once in an interval.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Bools, Floats, Ints, ratio, scale_columns
from profiles.census import IntervalCounts
from profiles.timeline import DAY, Window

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
    def measure(cls, posts: IntervalCounts, headlines: IntervalCounts, window: Window) -> Self:
        intervals, voices, active = window.intervals, posts.voices + headlines.voices, posts.active + headlines.active

        # Comparing shares of the active voices keeps a quiet Sunday from hiding its news.
        fading = 0.5 ** (np.arange(intervals) / BASELINE_HALF_LIFE)
        fading[0] = 0
        usual_share = ratio(fading @ voices, fading @ active)
        # What comes round every week, such as #FollowFriday, is not news.
        if 0 < (week_ago := round(WEEK / window.interval)) < intervals:
            usual_share = np.maximum(usual_share, ratio(voices[[week_ago]].toarray()[0], active[week_ago]))

        observed, reported = (some[[0]].toarray()[0] for some in (voices, headlines.voices))
        course = scale_columns(voices[:COURSE], observed > 0).astype(np.int32)
        return cls(observed, usual_share * active[0], (reported > 0) | (posts.authors == 1), course)

    def weights(self, wanted: Bools) -> Floats:
        """The root of (observed − expected) / √(expected + 1), where enough voices agree.

        Without the root, the day's largest story would lead every reader's page.
        """
        excess = wanted * np.maximum(self.observed - self.expected, 0) / np.sqrt(self.expected + 1)
        agreed = excess * (self.observed >= FEWEST_VOICES)
        weights: Floats = np.sqrt(agreed if agreed.any() else excess * self.trusted)
        return weights
