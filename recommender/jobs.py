"""Slow work that an administrator has asked for, and how the refreshes are going."""

from typing import Any, Literal

import msgspec

from recommender.setting_changes import Difference, with_differences
from recommender.settings import Settings

JobKind = Literal["evaluation", "heat-map", "fit", "forecast-record"]
JobState = Literal["waiting", "running", "done", "failed", "cancelled"]
JOB_TITLES: dict[JobKind, str] = {
    "evaluation": "Evaluation",
    "heat-map": "Heat map of d against k",
    "fit": "Fit of the weights",
    "forecast-record": "Record of the forecasts",
}


class Job(msgspec.Struct, frozen=True):
    number: int
    kind: JobKind
    settings: Settings
    """The current ones, when it was asked for."""
    differences: list[Difference]
    days: int
    author: str
    created_at: int
    state: JobState
    attempts: int
    steps: int
    steps_done: int
    error: str | None
    result: Any

    @property
    def title(self) -> str:
        return JOB_TITLES[self.kind]

    @property
    def draft(self) -> Settings:
        return with_differences(self.settings, self.differences)

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "running")


class Refreshing(msgspec.Struct, frozen=True):
    running_since: int | None
    finished_at: int | None
    """The last one that succeeded."""
    seconds: float | None
    failures: int
    """In a row."""
    error: str | None
    next_try: int
