"""Fits weights on the earlier days of a period, and checks them on the later ones."""

from collections.abc import Iterable
from dataclasses import dataclass

from recommender.errors import TrendweaveError
from recommender.evaluation.answering import answers_of
from recommender.evaluation.contenders import Contender
from recommender.evaluation.fitting import POOLS, Fitter
from recommender.evaluation.rounds import Period, Round
from recommender.evaluation.scoreboard import DEPTH, Result, Scoreboard
from recommender.pipeline.runner import Runner
from recommender.ranking.signals import changed_weights
from recommender.settings import Settings
from recommender.times import iso

USUAL_DAYS = 21
CHECKED_PART = 1 / 3
FEWEST_TO_FIT, FEWEST_TO_CHECK = 100, 50  # questions


@dataclass(frozen=True)
class Tuning:
    checked_from: int
    questions: dict[str, int]
    """By pool, on the earlier days."""
    fitted: Settings
    checks: list[tuple[Result, Result]]
    """For each pool with enough questions: the current settings and the fit, on the later days."""
    offers: list[tuple[Result, Result]]
    """Likewise for `fitted`, which keeps a pool's weights where the fit gained nothing."""
    is_gain: bool

    def shortage(self, period: Period) -> str:
        """Why there are no checks."""
        found = " and ".join(f"{count:,} on {pool} articles" for pool, count in self.questions.items())
        return (
            f"Tuning needs {FEWEST_TO_FIT} questions from {iso(period.start)} to {iso(self.checked_from)}, and "
            f"{FEWEST_TO_CHECK} after that. Before it there are {found}. "
            "A question is one day on which a known user shares, saves or likes a recent article."
        )


def check_fittable(settings: Settings) -> None:
    if settings.strategy != "blend":
        raise TrendweaveError(f"Only the strategy blend has weights to fit, and this is {settings.strategy}.")
    if not 0 < settings.d < 1:
        raise TrendweaveError(f"With d = {settings.d:g}, one side of the blend does not count. Set d between 0 and 1.")


def tune(
    rounds: Iterable[Round], period: Period, start: Settings, seed: int, runner: Runner, current: Settings | None = None
) -> Tuning:
    """The fit begins at `start`. If that is a draft, it is compared with the `current` settings all the same."""
    checked_from = period.moments[-max(round(len(period.moments) * CHECKED_PART), 1)]
    fitter, contenders = Fitter(start, seed, runner), list[Contender]()
    board = Scoreboard(contenders, [5], seed)
    for round_ in rounds:
        if round_.at < checked_from:
            fitter.add(round_)
            continue
        if not contenders:
            rival = Contender("current", current or start)
            unchanged = rival if rival.settings == start else Contender("start", start)
            contenders += [rival, unchanged, Contender("fitted", _fitted(fitter, start))]
        if fitter.questions(round_.pool_name) >= FEWEST_TO_FIT:
            board.add(round_, answers_of(list(dict.fromkeys(contenders)), round_, DEPTH, seed, runner))
    pools = [results for results in board.results_by_pool() if results[0].questions >= FEWEST_TO_CHECK]
    # Only what has gained on the later days may change.
    gained = [fit.pool for _, unfitted, fit in pools if fit.gain > unfitted.gain]
    return Tuning(
        checked_from,
        {pool: fitter.questions(pool) for pool in POOLS},
        _fitted(fitter, start, gained),
        checks=[(now, fit) for now, _, fit in pools],
        offers=[(now, fit if fit.pool in gained else unfitted) for now, unfitted, fit in pools],
        is_gain=bool(gained),
    )


def _fitted(fitter: Fitter, settings: Settings, pools: Iterable[str] = POOLS) -> Settings:
    weights = fitter.fit([pool for pool in pools if fitter.questions(pool) >= FEWEST_TO_FIT])
    return settings.changed({"weights": changed_weights(weights)})
