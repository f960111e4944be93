"""Fits weights on the earlier days of a period, and checks them on the later ones."""

from collections.abc import Iterable
from dataclasses import dataclass

from recommender.evaluation.contenders import Contender
from recommender.evaluation.fitting import POOLS, Fitter
from recommender.evaluation.rounds import Period, Round
from recommender.evaluation.scoreboard import DEPTH, Result, Scoreboard
from recommender.ranking.signals import changed_weights
from recommender.settings import Settings

CHECKED_PART = 1 / 3
FEWEST_TO_FIT, FEWEST_TO_CHECK = 100, 50  # questions


@dataclass(frozen=True)
class Tuning:
    checked_from: int
    questions: dict[str, int]
    """By pool, on the earlier days."""
    fitted: Settings
    checks: list[tuple[Result, Result]]
    """For each pool with enough questions: the current and the fitted weights on the later days."""

    @property
    def is_gain(self) -> bool:
        return any(fitted.gain > 0 for _, fitted in self.checks)


def tune(rounds: Iterable[Round], period: Period, settings: Settings, seed: int) -> Tuning:
    checked_from = period.moments[-max(round(len(period.moments) * CHECKED_PART), 1)]
    fitter, current = Fitter(settings, seed), Contender("current", settings)
    contenders: list[Contender] = []
    board = Scoreboard(contenders, [5], seed)
    for round_ in rounds:
        if round_.at < checked_from:
            fitter.add(round_)
            continue
        if not contenders:
            contenders += [current, Contender("fitted", _fitted(fitter, settings))]
        if fitter.questions(round_.pool_name) >= FEWEST_TO_FIT:
            board.add(round_, {contender: contender.answers(round_, DEPTH, seed) for contender in contenders})
    results = board.results()
    checks = [pair for pair in zip(results[::2], results[1::2], strict=True) if pair[0].questions >= FEWEST_TO_CHECK]
    # Only what has gained on the later days may change.
    fitted = _fitted(fitter, settings, [result.pool for _, result in checks if result.gain > 0])
    return Tuning(checked_from, {pool: fitter.questions(pool) for pool in POOLS}, fitted, checks)


def _fitted(fitter: Fitter, settings: Settings, pools: Iterable[str] = POOLS) -> Settings:
    weights = fitter.fit([pool for pool in pools if fitter.questions(pool) >= FEWEST_TO_FIT])
    return settings.changed({"weights": changed_weights(weights)})
