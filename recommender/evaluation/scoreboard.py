"""Scores contenders' answers round by round, and sums them up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from profiles.arrays import Floats, Ints, incidence, ratio, scale_columns
from profiles.mixing import length, unit_length
from recommender.evaluation import metrics
from recommender.evaluation.bootstrap import Bootstrap, Interval
from recommender.evaluation.contenders import NO_ARTICLE, Contender
from recommender.evaluation.rounds import POOL_ORDER, Round
from recommender.ranking.front_page import SCREEN

DEPTH = 100  # a relevant article further down counts as missed
HISTORIES = {"0–9": 0, "10–99": 10, "100+": 100}
"""Groups of questions, by the least number of earlier posts and feedback."""


@dataclass(frozen=True)
class Result:
    contender: Contender
    pool: str
    questions: int
    means: dict[str, float]
    intervals: dict[str, Interval]
    against: Contender
    """The first contender of its sweep, or the first of all."""
    gains: dict[str, tuple[float, Interval]]
    """In MRR and each S@k, over that contender."""
    by_history: dict[str, tuple[int, float]]
    """Questions and MRR."""

    @property
    def gain(self) -> float:
        return self.gains["MRR"][0]

    @property
    def gain_interval(self) -> Interval:
        return self.gains["MRR"][1]

    def as_json(self) -> dict[str, Any]:
        contender = self.contender
        return {
            "strategy": contender.strategy,
            **({"sweep": contender.sweep} if contender.sweep else {}),
            **contender.varied,
            "pool": self.pool,
            "questions": self.questions,
            **self.means,
            "intervals": self.intervals,
            "paired": {"against": self.against.name, "MRR": self.gain, "interval": self.gain_interval},
            "by_history": {group: {"questions": count, "MRR": mrr} for group, (count, mrr) in self.by_history.items()},
        }


class Scoreboard:
    def __init__(self, contenders: Sequence[Contender], cutoffs: Sequence[int], seed: int) -> None:
        self._contenders, self._cutoffs, self._seed = contenders, cutoffs, seed
        self._questions: dict[str, list[Ints]] = defaultdict(list)
        self._scores: dict[tuple[str, Contender], list[dict[str, Floats]]] = defaultdict(list)

    def add(self, round_: Round, answers: dict[Contender, Ints]) -> None:
        days = np.full(len(round_.readers), round_.at)
        self._questions[round_.pool_name].append(np.stack([days, round_.user_keys, round_.history_lengths]))
        for contender, own in answers.items():
            scores = _accuracy(round_, own, self._cutoffs) | _variety(round_, own[:, :SCREEN])
            self._scores[round_.pool_name, contender].append(scores)

    def results(self) -> list[Result]:
        return [result for results in self.results_by_pool() for result in results]

    def results_by_pool(self) -> list[list[Result]]:
        """For each pool that had questions, one for each contender."""
        return [self._results(pool) for pool in sorted(self._questions, key=POOL_ORDER.index)]

    def _results(self, pool: str) -> list[Result]:
        days, users, lengths = np.concatenate(self._questions[pool], axis=1)
        bootstrap, groups = Bootstrap(days, users, self._seed), np.digitize(lengths, list(HISTORIES.values())) - 1
        firsts: dict[str | None, tuple[Contender, dict[str, Floats]]] = {}
        results = []
        for contender in self._contenders:
            rounds = self._scores[pool, contender]
            scores = {metric: np.concatenate([own[metric] for own in rounds]) for metric in rounds[0]}
            mrr = scores["MRR"]
            against, theirs = firsts.setdefault(contender.sweep, (contender, scores))
            gains = {metric: scores[metric] - theirs[metric] for metric in scores if metric.startswith(("MRR", "S@"))}
            results.append(
                Result(
                    contender,
                    pool,
                    len(days),
                    means={metric: float(values.mean()) for metric, values in scores.items()},
                    intervals={metric: bootstrap.interval(v) for metric, v in scores.items() if metric != "coverage"},
                    against=against,
                    gains={metric: (float(own.mean()), bootstrap.interval(own)) for metric, own in gains.items()},
                    by_history={
                        group: (int((groups == number).sum()), float(mrr[groups == number].mean()))
                        for number, group in enumerate(HISTORIES)
                        if number in groups
                    },
                )
            )
        return results


def _accuracy(round_: Round, answers: Ints, cutoffs: Sequence[int]) -> dict[str, Floats]:
    hits = np.take_along_axis(round_.relevant, answers, axis=1) & (answers != NO_ARTICLE)
    in_all = round_.relevant.sum(axis=1)
    return {
        "MRR": metrics.reciprocal_rank(hits),
        **{f"S@{k}": metrics.success_at(hits, k) for k in cutoffs},
        f"NDCG@{SCREEN}": metrics.ndcg_at(hits, SCREEN, ideal=np.arange(SCREEN) < in_all[:, np.newaxis]),
        "MAP": metrics.average_precision(hits, in_all),
    }


def _variety(round_: Round, first: Ints) -> dict[str, Floats]:
    """The part of the pool that is on any first screen, and the mean of 1 − cosine between two cards of one."""
    mentions, is_card = round_.pool.mentions, first != NO_ARTICLE
    screens = incidence(np.nonzero(is_card)[0], first[is_card], round_.relevant.shape)
    words = unit_length(scale_columns(mentions.matrix, mentions.vocabulary.mask(["word"]) * 1.0))
    cards = is_card.sum(axis=1)
    cosines = length(screens @ words) ** 2 - screens @ length(words) ** 2
    variety = {
        "coverage": np.full(len(first), len(np.unique(first[is_card])) / len(mentions)),
        "diversity": 1 - ratio(cosines, cards * (cards - 1)),
    }
    if round_.pool_name == "mixed":
        variety["unshared"] = ratio(screens @ (round_.sharers == 0).astype(float), cards)
    return variety
