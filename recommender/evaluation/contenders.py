"""What an evaluation compares."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal, get_args

from profiles.concepts import KINDS
from profiles.weighting import TREND_WEIGHTINGS
from recommender.ranking.signals import SIGNALS
from recommender.settings import Settings, StrategyName

Baseline = Literal["random", "newest", "most-shared"]
Sweep = Literal["weighting", "profile", "d-k", "signals"]

NO_ARTICLE = -1
DIALS = tuple(step / 10 for step in range(11))
CUTS = (10, 50, 100, 200, 500, 800, 1000, 2000)
PAPER_CUT = 500  # k in figures 4 and 5


@dataclass(frozen=True, eq=False)
class Contender:
    strategy: str
    settings: Settings | None = None
    """None for a baseline."""
    sweep: Sweep | None = None
    varied: dict[str, Any] = field(default_factory=dict)
    """What sets it apart from the plain strategy."""

    @property
    def name(self) -> str:
        return " ".join(
            [self.strategy, *(name if value is True else f"{name}={value}" for name, value in self.varied.items())]
        )


BASELINES = [Contender(name) for name in get_args(Baseline)]


def line_up(settings: Settings, strategies: Sequence[str], sweeps: Sequence[Sweep], pages: bool) -> list[Contender]:
    """With no strategies named, all take part, led by the one in use."""
    plain = []
    for strategy in dict.fromkeys(strategies or [settings.strategy, *get_args(StrategyName)]):
        own = settings.changed({"strategy": strategy})
        plain += [Contender(strategy, own), *([Contender(strategy, own, varied={"page": True})] if pages else [])]
    dial_of = next((strategy for strategy in strategies if strategy not in ("user", "trend")), "mix")
    return [*plain, *BASELINES, *(one for sweep in dict.fromkeys(sweeps) for one in _swept(sweep, settings, dial_of))]


def _swept(sweep: Sweep, settings: Settings, dial_of: str) -> list[Contender]:
    """`dial_of` is the strategy whose d and k are swept."""

    def contender(strategy: str, varied: dict[str, Any], **changes: Any) -> Contender:
        return Contender(strategy, settings.changed({"strategy": strategy, **changes}), sweep, varied)

    match sweep:
        case "weighting":
            return [contender("trend", {"weighting": w}, weighting=w, k=PAPER_CUT) for w in TREND_WEIGHTINGS]
        case "profile":
            pairs = product(KINDS, ("trend", "user", "mix"))
            return [contender(strategy, {"kind": kind}, kinds=[kind], k=PAPER_CUT) for kind, strategy in pairs]
        case "d-k":
            return [contender(dial_of, {"d": d, "k": k}, d=d, k=k) for k, d in product(CUTS, DIALS)]
        case "signals":
            return [
                contender("blend", {}),
                *(contender("blend", {"without": name}, weights=settings.weights | {name: (0, 0)}) for name in SIGNALS),
                contender("blend", {"without": "popularity"}, beta=0),
            ]
