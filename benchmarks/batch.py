"""Ranking for every user at once."""

from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench, Result, in_turns
from benchmarks.readership import Cosines, readership
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.ranker import Ranker
from recommender.ranking.readers import Reader
from recommender.settings import Settings
from recommender.snapshots import Snapshot

TOP = 100
REPEATS = 7


def batch(bench: Bench) -> Iterator[Result]:
    snapshot = readership(bench).snapshot
    cosines, users = Cosines.of(snapshot), len(snapshot.user_names)
    strategies = [Settings(strategy="blend"), Settings(strategy="mix")]
    rankers = [Ranker(PreparedPool(snapshot, snapshot.recent), settings) for settings in strategies]
    theirs, *ours = in_turns(
        [
            lambda: [cosines.best(user, TOP) for user in range(users)],
            *(partial(_all, one, snapshot) for one in rankers),
        ],
        REPEATS,
    )
    for settings, taken in zip(strategies, ours, strict=True):
        yield Result(
            f"Top {TOP} for every user by `{settings.strategy}`, beside `cosine_similarity` and a sort for each",
            f"{theirs / taken:.1f}× as fast",
            f"{taken:.2f} s and {theirs:.2f} s; {users:,} users, {len(snapshot.recent.keys):,} candidates",
        )


def _all(ranker: Ranker, snapshot: Snapshot) -> list[object]:
    return list(ranker.best([Reader(user) for user in range(len(snapshot.user_names))], TOP))
