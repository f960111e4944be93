"""The one table of settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self, get_args, get_origin, get_type_hints

import msgspec
from msgspec import Meta

from profiles.concepts import TELLING_KINDS, Kind
from profiles.timeline import Window
from profiles.weighting import TrendWeighting, Weighting
from recommender.errors import TrendweaveError
from recommender.times import DAY, HOUR

StrategyName = Literal["user", "trend", "mix", "boosted", "blend"]
HEAVIEST = 100
Weight = Annotated[float, Meta(ge=0, le=HEAVIEST)]


class SnapshotSettings(msgspec.Struct, frozen=True):
    """The settings that a snapshot is built with. The others apply to it as it is."""

    language: Annotated[str, Meta(description="spaCy's code for the language of most texts")] = "en"
    spacy_pipeline: Annotated[
        str, Meta(description="A trained spaCy pipeline, by name or folder, to find entities and their types")
    ] = ""
    interval_hours: Annotated[float, Meta(ge=0.25, le=24 * 365, description="The length of an interval")] = 24.0
    history_days: Annotated[int, Meta(ge=1, le=3650, description="How far back profiles look")] = 60
    front_page_hours: Annotated[int, Meta(ge=1, le=24 * 30, description="How long an article stays on front pages")] = (
        48
    )

    @property
    def interval(self) -> int:
        """In seconds."""
        return round(self.interval_hours * HOUR)

    def window(self, at: int) -> Window:
        return Window(at, self.interval, self.history_days * DAY)


class Settings(SnapshotSettings, frozen=True):
    strategy: Annotated[StrategyName, Meta(description="How articles are scored")] = "blend"
    d: Annotated[float, Meta(ge=0, le=1, description="From 0, everyone's trends, to 1, only my interests")] = 0.6
    k: Annotated[int, Meta(ge=1, le=100_000, description="How many concepts a trend profile keeps")] = 800
    beta: Annotated[float, Meta(ge=0, le=100, description="How much popularity lifts a score")] = 1.0
    weighting: Annotated[
        Literal["auto", TrendWeighting],
        Meta(description="The weighting of trends; auto is burst for blend, and otherwise t-tfidf"),
    ] = "auto"
    user_weighting: Annotated[Weighting, Meta(description="The weighting of user profiles, outside blend")] = "tf"
    kinds: Annotated[
        tuple[Kind, ...],
        Meta(description="The kinds of concept to match; none means entities, and for blend hashtags and words too"),
    ] = ()
    weights: Annotated[
        dict[str, tuple[Weight, Weight]], Meta(description="The weights of signals, where they are not the defaults")
    ] = {}
    most_alike: Annotated[
        int, Meta(ge=1, le=10, description="Of any ten cards in a row, the most from one source or on one subject")
    ] = 3
    discovery: Annotated[
        int, Meta(ge=0, le=5, description="Of every ten cards, those from outside the reader's interests")
    ] = 1
    poll_minutes: Annotated[int, Meta(ge=1, le=24 * 60, description="The time between polls of a source")] = 15
    retention_days: Annotated[
        int,
        Meta(ge=7, le=36_500, description="How long what live sources collected is kept; the rest is deleted for good"),
    ] = 90
    allowed_hosts: Annotated[
        tuple[str, ...], Meta(description="Hosts that may be fetched although their address is not public")
    ] = ()
    stream_sharers: Annotated[
        int, Meta(ge=2, le=1_000_000, description="The sharers on Bluesky that make a link an article")
    ] = 20
    bluesky_api: Annotated[str, Meta(pattern="^https?://.", description="Bluesky's public API")] = (
        "https://public.api.bsky.app"
    )

    @property
    def trend_weighting(self) -> TrendWeighting:
        if self.weighting != "auto":
            return self.weighting
        return "burst" if self.strategy == "blend" else "t-tfidf"

    @property
    def matched_kinds(self) -> tuple[Kind, ...]:
        return self.kinds or (TELLING_KINDS if self.strategy == "blend" else ("entity",))

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """With these values, which may be text as typed. None leaves a setting as it is."""
        given = {name: described(name).convert(value) for name, value in changes.items() if value is not None}
        settings = msgspec.structs.replace(self, **given)
        if settings.interval_hours > settings.history_days * 24:
            raise TrendweaveError(f"An interval cannot be longer than the history of {settings.history_days} days.")
        return settings

    def for_snapshot(self) -> SnapshotSettings:
        return SnapshotSettings(*(getattr(self, name) for name in SnapshotSettings.__struct_fields__))


@dataclass(frozen=True)
class Setting:
    name: str
    base_type: Any
    limits: Meta

    @property
    def is_list(self) -> bool:
        return get_origin(self.base_type) is tuple

    @property
    def allowed(self) -> str:
        if self.is_list:
            choices = get_args(get_args(self.base_type)[0])
            return f"any of {', '.join(choices)}" if choices else "a list, with commas"
        if get_origin(self.base_type) is dict:
            return f"numbers from 0 to {HEAVIEST}, set with `trendweave weights`"
        if choices := get_args(self.base_type):
            return "one of " + ", ".join(choices)
        if self.base_type is str:
            return "an http or https address" if self.limits.pattern else "text"
        return f"a {'whole ' if self.base_type is int else ''}number from {self.limits.ge} to {self.limits.le}"

    def convert(self, value: Any) -> Any:
        parsed = value.replace(",", " ").split() if self.is_list and isinstance(value, str) else value
        try:
            return msgspec.convert(parsed, Annotated[self.base_type, self.limits], strict=False)
        except msgspec.ValidationError:
            raise TrendweaveError(f"{self.name} must be {self.allowed}, not {value!r}.") from None


SETTINGS = {
    name: Setting(name, *get_args(hint)) for name, hint in get_type_hints(Settings, include_extras=True).items()
}


def described(name: str) -> Setting:
    if name not in SETTINGS:
        raise TrendweaveError(f"There is no setting {name!r}. The settings are {', '.join(SETTINGS)}.")
    return SETTINGS[name]
