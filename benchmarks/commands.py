"""Commands that read a snapshot, from start to exit."""

import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.bench import Bench, Result, in_turns, run
from benchmarks.readership import published

REPEATS = 15


def commands(bench: Bench) -> Iterator[Result]:
    commands = [["feed", published(bench.filled_home()).user_names[0]], ["trends"]]
    importing = partial(run, sys.executable, "-c", "import scipy.sparse, flask")
    bare, *ours = in_turns([importing, *(partial(bench.run, *words, "--at", "latest") for words in commands)], REPEATS)
    for words, taken in zip(commands, ours, strict=True):
        yield Result(
            f"`{words[0]}`, beside importing scipy.sparse and flask",
            f"{taken / bare:.2f}× the time",
            f"{taken:.2f} s and {bare:.2f} s",
        )
