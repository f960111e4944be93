"""How well early shares forecast the final count, beside the count so far and constant scaling."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from profiles.arrays import Floats, Ints
from recommender.evaluation import metrics
from recommender.popularity.early import CHECKPOINTS, FEWEST_WATCHED, Glimpses, Sharpener
from recommender.popularity.estimates import rms_error
from recommender.times import HOUR

HOURS = (1, 3, 6)
POOLS, POOL_SIZE = 2_000, 100


class Row(NamedTuple):
    hours: int
    method: str
    articles: int
    log_error: float
    ndcg: float


def compare(glimpses: list[Glimpses], shares: Ints, seed: int) -> Iterator[Row]:
    """Learn from the older half of the articles. Rank random pools of the newer half that had been observed."""
    older, no_forecast = np.arange(len(shares)) < len(shares) // 2, np.zeros(len(shares))
    sharpener = Sharpener.train([seen.where(older) for seen in glimpses], no_forecast[older], shares[older])
    for hours in HOURS:
        seen = glimpses[CHECKPOINTS.index(hours * HOUR)]
        train, test = older & (seen.age > 0), ~older & (seen.age > 0)
        if min(train.sum(), test.sum()) < FEWEST_WATCHED:
            continue
        so_far, final = np.log1p(seen.shares), np.log1p(shares)
        forecasts = {
            "count so far": so_far,
            "constant scaling": so_far + np.mean((final - so_far)[train]),  # Szabo and Huberman
            "auto": sharpener.logs(seen, no_forecast),
        }
        for method, logs in forecasts.items():
            error = rms_error(logs[test], final[test])
            yield Row(hours, method, int(test.sum()), error, _mean_ndcg(logs[test], shares[test], seed))


def _mean_ndcg(logs: Floats, shares: Ints, seed: int) -> float:
    chance = np.random.default_rng(seed)
    pools = (chance.permutation(len(logs))[:POOL_SIZE] for _ in range(POOLS))
    ranked = (metrics.grades_by_shares(shares[pool])[np.argsort(-logs[pool], kind="stable")] for pool in pools)
    return float(np.mean([metrics.ndcg_at(grades, 10) for grades in ranked]))
