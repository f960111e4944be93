"""Settings and their changes, for people."""

from typing import Any

from recommender.ranking.signals import SIGNALS
from recommender.setting_changes import Difference


def worded(difference: Difference) -> str:
    """As in "d: 0.6 → 0.3"."""
    if (signal := difference.signal) is None:
        nothing = "the strategy’s own" if difference.setting == "kinds" else "none"
        return f"{difference.setting}: {spelled(difference.old) or nothing} → {spelled(difference.new) or nothing}"
    default = SIGNALS[signal].weights if signal in SIGNALS else (0, 0)
    old, new = (" / ".join(map(spelled, pair or default)) for pair in (difference.old, difference.new))
    return f"{signal} weights: {old} → {new}"


def spelled(value: Any) -> str:
    """As it would be typed."""
    if isinstance(value, (tuple, list)):
        return ", ".join(value)
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
