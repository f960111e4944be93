"""What an evaluation compares, and how each answers a round's questions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal, get_args

import numpy as np

from profiles.arrays import Ints
from profiles.concepts import KINDS
from profiles.weighting import TREND_WEIGHTINGS
from recommender.evaluation.rounds import Round
from recommender.ranking.front_page import Editor
from recommender.ranking.ranker import Ranker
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

    def answers(self, round_: Round, depth: int, seed: int) -> Ints:
        """questions × depth: places in the pool, best first, and then `NO_ARTICLE`."""
        answers = np.full((len(round_.readers), depth), NO_ARTICLE)
        for answer, order, seen in zip(answers, self._orders(round_, depth, seed), round_.seen, strict=True):
            unseen = order[~seen[order]][:depth]
            answer[: len(unseen)] = unseen
        return answers

    def _orders(self, round_: Round, depth: int, seed: int) -> Iterable[Ints]:
        if self.settings is None:
            return _baseline_orders(self.strategy, round_, seed)
        ranker = Ranker(round_.prepared, self.settings)
        rankings = ranker.rank(round_.readers)
        if not self.varied.get("page"):
            return (ranking.articles for ranking in rankings)
        editor = Editor(ranker, round_.stories)
        pages = (editor.choose(*asked, depth) for asked in zip(round_.readers, rankings, strict=True))
        return (np.array([choice.place for choice in page], dtype=int) for page in pages)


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


def _baseline_orders(baseline: str, round_: Round, seed: int) -> Iterator[Ints]:
    """Ties are broken at random, anew for each question."""
    snapshot, pool = round_.prepared.snapshot, round_.prepared.pool
    merit = {
        "random": np.zeros(len(pool.articles)),
        "newest": np.array([article.published_at for article in pool.articles]),
        "most-shared": round_.sharers,
    }[baseline]
    luck = np.random.default_rng([seed, abs(snapshot.at)])
    return (np.lexsort((luck.random(len(merit)), -merit)) for _ in round_.readers)
