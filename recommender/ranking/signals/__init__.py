"""The signals of `blend`. To add one, subclass `Signal` and list it here."""

from recommender.errors import TrendweaveError
from recommender.ranking.signals import people, public, requests, sources, subjects
from recommender.ranking.signals.signal import Signal, Weights
from recommender.settings import Settings

_ALL: list[type[Signal]] = [
    subjects.Interests,
    subjects.Speciality,
    subjects.OwnName,
    sources.SourceHabit,
    sources.SourceSubjects,
    people.PeersInterests,
    people.FollowedInterests,
    people.PeersShares,
    people.FellowShares,
    people.FollowedShares,
    people.SharersWords,
    requests.TypedInterests,
    requests.FollowedSources,
    requests.MoreLikeThis,
    requests.LessLikeThis,
    public.Trends,
    public.RecentShares,
    public.Freshness,
]
SIGNALS = {signal.name: signal for signal in _ALL}
TERM_LABELS = {name: signal.label for name, signal in SIGNALS.items()} | {
    "popularity": "Likely to be widely shared",
    "level": "Leaves room for unshared stories",
}


def weights_of(settings: Settings) -> dict[str, Weights]:
    return {name: Weights(*settings.weights.get(name, signal.weights)) for name, signal in SIGNALS.items()}


def changed_weights(weights: dict[str, Weights]) -> dict[str, Weights]:
    """Only these are stored, so that the others follow later defaults."""
    return {name: own for name, own in weights.items() if own != SIGNALS[name].weights}


def signal_called(name: str) -> type[Signal]:
    if name not in SIGNALS:
        raise TrendweaveError(f"There is no signal {name!r}. The signals are {', '.join(SIGNALS)}.")
    return SIGNALS[name]
