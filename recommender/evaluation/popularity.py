"""Moniz and Torgo's experiments: Monte Carlo estimates, in time order, for their tables 4, 6 and 8."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from profiles.arrays import Floats, Ints
from recommender.evaluation import metrics
from recommender.pipeline.runner import Runner
from recommender.popularity.coverage import coverage
from recommender.popularity.forecaster import FEWEST_EXAMPLES, Examples, Forecaster
from recommender.popularity.paper.model import PaperModel, features, usual_terms
from recommender.popularity.paper.relevance import Relevance
from recommender.popularity.wording import Terms
from recommender.progress import Progress
from recommender.times import MINUTE, SETTLES_AFTER

RANKED_CASES = 1_000
QUERY_EVERY = 15 * MINUTE
MOST_QUERIES = 200  # in one repetition
LIST_LENGTH = 100
EDITORS, RANDOM = "editors", "random"

Measures = dict[str, float]


class Row(NamedTuple):
    table: int
    model: str
    measures: Measures


class Placed(NamedTuple):
    """Placings, oldest first. Articles are places among the examples."""

    articles: Ints
    times: Ints
    positions: Ints


@dataclass(frozen=True)
class Experiment:
    examples: Examples
    placed: Placed
    models: Sequence[str]
    repetitions: int
    seed: int

    def rows(self, label: str, runner: Runner) -> list[Row]:
        """The mean of each measure. There are none if the examples span too short a time."""
        progress = Progress(f"Evaluating {label}", "repetitions", self.repetitions)
        results: dict[tuple[int, str], list[Measures]] = defaultdict(list)
        for rows in runner.map(repeat_experiment, range(self.repetitions), experiment=self):
            for table, model, measures in rows:
                results[table, model].append(measures)
            progress.advance(1)
        return [
            Row(table, model, {name: float(np.mean([one[name] for one in all_of])) for name in all_of[0]})
            for (table, model), all_of in sorted(results.items(), key=lambda item: item[0][0])
        ]

    def once(self, chance: np.random.Generator) -> list[Row]:
        count = len(self.examples.shares)
        scored = self._score(*self._windows(count // 2, count // 4, chance), chance)
        ranked = self._rank(*self._windows(count * 3 // 10, min(RANKED_CASES, count // 2), chance), chance)
        return [*scored, *ranked]

    def _windows(self, train: int, test: int, chance: np.random.Generator) -> tuple[Ints, Ints]:
        """Training ends two days before the test: later counts would not be known yet."""
        times = self.examples.times
        cut = int(chance.integers(train, len(times) - test + 1))
        earlier = np.arange(cut - train, cut)
        return earlier[times[earlier] + SETTLES_AFTER <= times[min(cut, len(times) - 1)]], np.arange(cut, cut + test)

    def _forecasts(self, train: Ints, test: Ints, chance: np.random.Generator) -> Iterator[tuple[str, Floats]]:
        if len(train) < FEWEST_EXAMPLES:
            return
        known, unknown = ([self.examples.articles[n] for n in part] for part in (train, test))
        if paper_models := [name for name in self.models if name != "auto"]:
            terms, seed = usual_terms(known), int(chance.integers(2**31))
            x, new = features(known, terms), features(unknown, terms)
            for name in paper_models:
                yield (
                    name,
                    PaperModel.fit(name, terms, x, self.examples.shares[train], seed).predict_from(new),
                )
        if "auto" in self.models:
            yield "auto", self._auto(train, test)

    def _auto(self, train: Ints, test: Ints) -> Floats:
        articles, shares = self.examples.articles, self.examples.shares
        forecaster = Forecaster.train(Examples([articles[n] for n in train], shares[train]))
        span = np.arange(train[0], test[-1] + 1)
        spanned, times = [articles[n] for n in span], self.examples.times[span]
        terms = Terms.of(spanned, times)
        reports = forecaster.reports(spanned, terms, times, np.where(span <= train[-1], shares[span], np.nan))
        logs = forecaster.logs(terms, coverage(reports, reports), np.full(len(span), np.inf))[-len(test) :]
        return forecaster.errors.estimates(logs, forecaster.top_tenth).expected

    def _score(self, train: Ints, test: Ints, chance: np.random.Generator) -> Iterator[Row]:
        shares = self.examples.shares
        for name, forecast in self._forecasts(train, test, chance):
            precision, recall, f1 = Relevance.of(shares[train]).scores(shares[test], forecast)
            yield Row(4, name, {"precision": precision, "recall": recall, "F1": f1})

    def _rank(self, train: Ints, test: Ints, chance: np.random.Generator) -> Iterator[Row]:
        if not (forecasts := dict(self._forecasts(train, test, chance))):
            return
        times, shares = self.examples.times, self.examples.shares
        luck = chance.random(len(shares))  # breaks ties, and is the baseline
        moments = np.arange(times[test[0]], times[test[-1]] + 1, QUERY_EVERY) + QUERY_EVERY

        def row(table: int, name: str, pool: Ints, scores: Floats) -> Iterator[Row]:
            grades = metrics.grades_by_shares(shares[pool])[np.lexsort((luck[pool], -scores))]
            if len(pool) > 10 and (grades == 3).any():
                yield Row(table, name, _ranking_measures(grades))

        for now in moments[:: -(-len(moments) // MOST_QUERIES)]:
            young = (times[test] < now) & (times[test] >= now - SETTLES_AFTER)
            for name, forecast in (forecasts | {RANDOM: luck[test]}).items():
                yield from row(6, name, test[young], forecast[young])
            pool, positions = self._editors_list(now)
            is_old = times[pool] + SETTLES_AFTER <= now
            if np.all(is_old | ((pool >= test[0]) & (pool <= test[-1]))):
                yield from row(8, EDITORS, pool, -positions * 1.0)
                for name, forecast in forecasts.items():
                    forecast_of_pool = forecast[(pool - test[0]).clip(0, len(test) - 1)]
                    yield from row(8, name, pool, np.where(is_old, shares[pool], forecast_of_pool))

    def _editors_list(self, now: int) -> tuple[Ints, Ints]:
        """The hundred articles placed most recently, and their last positions. With whole lists, the last one."""
        first, last = np.searchsorted(self.placed.times, [now - SETTLES_AFTER, now])
        newest_first = np.arange(last - 1, first - 1, -1)
        latest = newest_first[
            np.sort(np.unique(self.placed.articles[newest_first], return_index=True)[1])[:LIST_LENGTH]
        ]
        return self.placed.articles[latest], self.placed.positions[latest]


def repeat_experiment(repetition: int, experiment: Experiment) -> list[Row]:
    return experiment.once(np.random.default_rng([experiment.seed, repetition]))


def _ranking_measures(grades: Ints) -> Measures:
    """The ten most shared are relevant."""
    relevant = grades == 3
    measures = {
        "P@5": metrics.precision_at(relevant, 5),
        "P@10": metrics.precision_at(relevant, 10),
        "MAP": metrics.average_precision(relevant),
        "MRP": metrics.r_precision(relevant),
        "MRR": metrics.reciprocal_rank(relevant),
        "NDCG@10": metrics.ndcg_at(grades, 10),
        "NDCG@50": metrics.ndcg_at(grades, 50),
    }
    return {name: float(value) for name, value in measures.items()}
