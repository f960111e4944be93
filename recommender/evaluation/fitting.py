"""Fits the weights of `blend`, for unshared and for circulating articles, to what readers went on to want."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from profiles.arrays import Bools, Floats, Ints
from recommender.evaluation.answering import QUESTIONS_BATCH
from recommender.evaluation.rounds import PoolName, Round
from recommender.pipeline.runner import Runner
from recommender.ranking.blend import Blend
from recommender.ranking.signals import SIGNALS, weights_of
from recommender.ranking.signals.signal import Weights
from recommender.settings import HEAVIEST, Settings

POOLS: tuple[PoolName, ...] = ("fresh", "circulating")  # in the order of `Weights`
MOST_QUESTIONS_PER_ROUND = 400
MOST_RIVALS = 500
UNFORESEEABLE = 0.02  # a question with a far lower chance than this says little about the top of a page
RESTRAINT = 1.0  # the cost of moving a weight by 1, in log-likelihood
DECIMALS = 2


@dataclass(frozen=True)
class Cases:
    """Articles, question after question."""

    values: Floats
    """signals × articles."""
    boost: Floats
    stands_for: Floats
    """Of a large pool only a sample is kept, and each of its articles stands for several."""
    relevant: Bools
    sizes: Ints
    """Of each question."""

    def per_question(self, amounts: Floats) -> Floats:
        return np.add.reduceat(amounts, np.cumsum(self.sizes) - self.sizes)

    def chances(self, scores: Floats) -> Floats:
        """Of each article within its question, in a draw by exp(score)."""
        highest = np.maximum.reduceat(scores, np.cumsum(self.sizes) - self.sizes)
        odds = self.stands_for * np.exp(scores - np.repeat(highest, self.sizes))
        return odds / np.repeat(self.per_question(odds), self.sizes)


@dataclass(frozen=True)
class Sample:
    questions: list[int]
    settings: Settings
    seed: int


def draw_cases(sample: Sample, round_: Round) -> Cases:
    blend, draws, parts = Blend(round_.prepared, sample.settings), np.random.default_rng(sample.seed), []
    for batch in round_.prepared.batches(sample.questions):
        relevant, part = round_.relevant[batch], min(MOST_RIVALS / len(blend.boost), 1)
        kept = relevant | (~round_.seen[batch] & (draws.random(relevant.shape) < part))
        values = blend.values([round_.readers[number] for number in batch])
        *signals, boost = (
            np.broadcast_to(own, kept.shape)[kept] for own in (*(values.get(name, 0) for name in SIGNALS), blend.boost)
        )
        stands_for = np.where(relevant[kept], 1, 1 / part)
        parts.append(Cases(np.array(signals, dtype=np.float32), boost, stands_for, relevant[kept], kept.sum(axis=1)))
    return _joined(parts)


class Fitter:
    def __init__(self, settings: Settings, seed: int, runner: Runner) -> None:
        self._settings, self._draws, self._runner = settings, np.random.default_rng(seed), runner
        self._cases: dict[str, list[Cases]] = defaultdict(list)
        self._dial = np.array([settings.d if s.side == "personal" else 1 - settings.d for s in SIGNALS.values()])

    def add(self, round_: Round) -> None:
        known = [number for number, reader in enumerate(round_.readers) if reader.has_tastes]
        chosen = self._draws.permutation(known)[:MOST_QUESTIONS_PER_ROUND].tolist()
        samples = [
            Sample(chosen[start : start + QUESTIONS_BATCH], self._settings, int(self._draws.integers(2**31)))
            for start in range(0, len(chosen), QUESTIONS_BATCH)
        ]
        self._cases[round_.pool_name] += self._runner.map(draw_cases, samples, round_=round_)

    def questions(self, pool: str) -> int:
        return sum(len(cases.sizes) for cases in self._cases[pool])

    def fit(self, pools: list[str]) -> dict[str, Weights]:
        """The weights for other pools stay as they are, and so does a weight on which there is no evidence."""
        weights = np.array(list(weights_of(self._settings).values()), dtype=float)
        for pool in pools:
            weights[:, POOLS.index(pool)] = self._fit(_joined(self._cases[pool]), weights[:, POOLS.index(pool)])
        return {name: Weights(*own) for name, own in zip(SIGNALS, weights.round(DECIMALS).tolist(), strict=True)}

    def _fit(self, cases: Cases, start: Floats) -> Floats:
        """Maximises the chance that a draw hits a relevant article."""

        def loss(weights: Floats) -> tuple[float, Floats]:
            chances = cases.chances((self._dial * weights).astype(np.float32) @ cases.values + cases.boost)
            hit = np.repeat(hits := cases.per_question(chances * cases.relevant), cases.sizes)
            slopes = (chances * (cases.relevant - hit) / (hit + UNFORESEEABLE)).astype(np.float32)
            moved = weights - start
            cost = RESTRAINT * moved @ moved - np.log(hits + UNFORESEEABLE).sum()
            return float(cost), 2 * RESTRAINT * moved - self._dial * (cases.values @ slopes)

        fitted: Floats = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(0, HEAVIEST)] * len(start)).x
        return fitted


def _joined(parts: list[Cases]) -> Cases:
    return Cases(*(np.concatenate([getattr(part, name) for part in parts], axis=-1) for name in Cases.__annotations__))
