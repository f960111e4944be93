"""The work behind each kind of job, and the results that are stored with it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import msgspec

from recommender.evaluation import tuning
from recommender.evaluation.answering import answers_of
from recommender.evaluation.bootstrap import Interval
from recommender.evaluation.contenders import DIALS, Contender
from recommender.evaluation.fitting import POOLS
from recommender.evaluation.forecast_record import RecordedDay, walk_forward
from recommender.evaluation.rounds import Hindsight, Period, Round, end_of_data, reporting
from recommender.evaluation.scoreboard import DEPTH, Result, Scoreboard
from recommender.jobs import Job, JobKind
from recommender.pipeline.refresher import Refresher
from recommender.setting_changes import Difference, differences
from recommender.store import Store
from recommender.times import DAY, Moment

CUTOFFS = (1, 5, 10)
CUTS = (10, 50, 200, 800, 2000)
SEED = 0


class Figure(msgspec.Struct, frozen=True):
    metric: str
    current: float
    current_interval: Interval
    draft: float
    draft_interval: Interval
    gain_interval: Interval


class Contest(msgspec.Struct, frozen=True):
    pool: str
    questions: int
    figures: list[Figure]

    @classmethod
    def of(cls, current: Result, draft: Result) -> "Contest":
        figures = [
            Figure(name, current.means[name], current.intervals[name], draft.means[name], draft.intervals[name], gain)
            for name, (_, gain) in draft.gains.items()
        ]
        return cls(current.pool, current.questions, figures)


class Cell(msgspec.Struct, frozen=True):
    d: float
    k: int
    mrr: float
    gain_interval: Interval
    """Over the current settings."""


class HeatMap(msgspec.Struct, frozen=True):
    pool: str
    questions: int
    current: float
    cells: list[Cell]


class Findings(msgspec.Struct, frozen=True):
    """Each kind of job fills its own parts. If all are empty, there was too little data."""

    start: int
    end: int
    contests: list[Contest] = []
    heat_maps: list[HeatMap] = []
    fitted: list[Difference] = []
    """From the job's current settings to its draft with the fitted weights, if those gained."""
    checked_from: int | None = None
    record: list[RecordedDay] = []


def findings_of(job: Job) -> Findings | None:
    return msgspec.convert(job.result, Findings | None)


@dataclass(frozen=True)
class Study:
    job: Job
    store: Store
    refresher: Refresher
    moment: Moment
    """Of the site. A replay ends there at the latest."""
    report: Callable[[int, int], None]
    """Takes the steps that are done, and those in all."""

    def carry_out(self) -> Findings:
        work: dict[JobKind, Callable[[], Findings]] = {
            "evaluation": self._evaluation,
            "heat-map": self._heat_map,
            "fit": self._fit,
            "forecast-record": self._forecast_record,
        }
        return work[self.job.kind]()

    def _evaluation(self) -> Findings:
        period, results = self._scored([Contender("draft", self.job.draft)], CUTOFFS)
        return Findings(period.start, period.end, contests=[Contest.of(*own) for own in results])

    def _heat_map(self) -> Findings:
        draft = self.job.draft
        dials, cuts = sorted({*DIALS, draft.d}), sorted({*CUTS, draft.k})
        grid = [{"d": d, "k": k} for k in cuts for d in dials]
        period, results = self._scored([Contender("draft", draft.changed(cell), varied=cell) for cell in grid], ())
        maps = [
            HeatMap(
                current.pool,
                current.questions,
                current.means["MRR"],
                [Cell(**one.contender.varied, mrr=one.means["MRR"], gain_interval=one.gain_interval) for one in cells],
            )
            for current, *cells in results
        ]
        return Findings(period.start, period.end, heat_maps=maps)

    def _fit(self) -> Findings:
        period, draft = self._period(), self.job.draft
        outcome = tuning.tune(self._rounds(period), period, draft, SEED, self.refresher.runner, self.job.settings)
        return Findings(
            period.start,
            period.end,
            contests=[Contest.of(*offer) for offer in outcome.offers],
            fitted=differences(self.job.settings, outcome.fitted) if outcome.is_gain else [],
            checked_from=outcome.checked_from,
        )

    def _forecast_record(self) -> Findings:
        at = self.store.time_of(self.moment)
        record = list(walk_forward(self.store, self.refresher.trainer, at, self.job.days, self.report))
        return Findings(record[0].at if record else at, at, record=record)

    def _scored(self, drafts: list[Contender], cutoffs: Sequence[int]) -> tuple[Period, list[list[Result]]]:
        """For each pool that has questions: the current settings' result, and then the drafts'."""
        period, contenders = self._period(), [Contender("current", self.job.settings), *drafts]
        board = Scoreboard(contenders, cutoffs, SEED)
        for round_ in self._rounds(period):
            board.add(round_, answers_of(contenders, round_, DEPTH, SEED, self.refresher.runner))
        return period, board.results_by_pool()

    def _period(self) -> Period:
        end = min(end_of_data(self.store), self.store.time_of(self.moment))
        stored_days = (end - (self.store.dates() or (end,))[0]) // DAY  # so that a young site has days to fit on
        return Period(end - max(min(self.job.days, stored_days), 1) * DAY, end)

    def _rounds(self, period: Period) -> Iterator[Round]:
        self.report(0, steps := len(period.moments))
        rounds = Hindsight(self.store, period, self.refresher.look_back).replay(self.job.settings.for_snapshot(), POOLS)
        return reporting(rounds, period, lambda done: self.report(done, steps))
