"""A draft lives in an address or a form, as the fields in which it differs from the current settings."""

from collections.abc import Iterable

import msgspec
from werkzeug.datastructures import MultiDict

from recommender.errors import TrendweaveError
from recommender.ranking.signals import SIGNALS, changed_weights, weights_of
from recommender.ranking.signals.signal import Weights
from recommender.ranking.wording import spelled
from recommender.setting_changes import RANKING_SETTINGS, Difference, differences, with_differences
from recommender.settings import HEAVIEST, Settings, Weight

Fields = dict[str, str]
_PLAIN = [name for name in RANKING_SETTINGS if name not in ("kinds", "weights")]


def fields_of(settings: Settings) -> Fields:
    """What the bench's controls show for them."""
    fields = {name: spelled(getattr(settings, name)) for name in _PLAIN} | {"kinds": ",".join(settings.matched_kinds)}
    for signal, weights in weights_of(settings).items():
        fields |= {f"{pool}.{signal}": spelled(weight) for pool, weight in weights._asdict().items()}
    return fields


def fields_for(wanted: Iterable[Difference], current: Settings) -> Fields:
    return typed_in(MultiDict(fields_of(with_differences(current, wanted))), current)


def typed_in(given: MultiDict[str, str], current: Settings) -> Fields:
    """The fields that differ, valid or not. With another strategy, the kinds do too, since each has its own."""
    shown = fields_of(current)
    typed = {name: given[name].strip() for name in shown if name in given}
    if "kinds" in given:
        typed["kinds"] = ",".join(filter(None, given.getlist("kinds")))
    pinned = ["kinds"] if typed.get("strategy", current.strategy) != current.strategy else []
    return {name: text for name, text in typed.items() if text != shown[name] or name in pinned}


def draft_in(given: MultiDict[str, str], current: Settings) -> list[Difference]:
    typed = typed_in(given, current)
    draft = current.changed({name: typed[name] for name in _PLAIN if name in typed})
    if typed.get("kinds") == "":
        raise TrendweaveError("Tick at least one kind of concept.")
    ticked = draft.changed({"kinds": typed.get("kinds")})
    if set(ticked.matched_kinds) != set(draft.matched_kinds):
        draft = ticked
    fields = fields_of(current) | typed
    weights = {
        name: Weights(*(_weight(fields[f"{pool}.{name}"], name) for pool in Weights._fields)) for name in SIGNALS
    }
    return differences(current, draft.changed({"weights": changed_weights(weights)}))


def required(draft: list[Difference]) -> list[Difference]:
    if not draft:
        raise TrendweaveError("The draft is the same as the current settings. Change something first.")
    return draft


def whose_in(given: MultiDict[str, str]) -> Fields:
    """The fields that choose the previewed page, which travel with a draft."""
    return {name: given[name] for name in ("user", "interests") if name in given}


def _weight(typed: str, signal: str) -> float:
    try:
        return msgspec.convert(typed, Weight, strict=False)
    except msgspec.ValidationError:
        label = SIGNALS[signal].label
        raise TrendweaveError(f"A weight of “{label}” must be a number from 0 to {HEAVIEST}, not {typed!r}.") from None
