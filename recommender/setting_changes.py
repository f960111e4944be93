"""How two sets of settings differ: in the history, in a draft and in an experiment."""

from collections.abc import Iterable
from typing import Any

import msgspec

from recommender.settings import SETTINGS, Settings

RANKING_SETTINGS = ("strategy", "d", "k", "weighting", "user_weighting", "interval_hours", "kinds", "beta", "weights")
"""Those that a draft can change."""


class Difference(msgspec.Struct, frozen=True):
    setting: str
    old: Any
    new: Any
    signal: str | None = None
    """Weights differ signal by signal. None in place of a pair of them stands for the default."""

    def holds_in(self, settings: Settings) -> bool:
        value = settings.weights.get(self.signal) if self.signal else getattr(settings, self.setting)
        return bool(msgspec.json.encode(value) == msgspec.json.encode(self.new))  # stored, a tuple is a list


class Change(msgspec.Struct, frozen=True):
    number: int
    at: int
    author: str
    occasion: str
    differences: list[Difference]

    @property
    def undoing(self) -> list[Difference]:
        return [Difference(one.setting, one.new, one.old, one.signal) for one in self.differences]


def differences(old: Settings, new: Settings) -> list[Difference]:
    found = [Difference(name, getattr(old, name), getattr(new, name)) for name in SETTINGS if name != "weights"]
    found += [
        Difference("weights", old.weights.get(signal), new.weights.get(signal), signal)
        for signal in old.weights | new.weights
    ]
    return [difference for difference in found if difference.old != difference.new]


def with_differences(settings: Settings, wanted: Iterable[Difference]) -> Settings:
    """With their new values. All else stays, the weights of other signals too."""
    values, weights = {}, dict[str, Any](settings.weights)
    for difference in wanted:
        if difference.signal:
            weights[difference.signal] = difference.new
        else:
            values[difference.setting] = difference.new
    return settings.changed(values | {"weights": {signal: pair for signal, pair in weights.items() if pair}})
