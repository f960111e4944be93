"""Runs steps in another process of this host. That is slower, but an input that crashes one ends only that process."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from recommender.logs import logs_json
from recommender.pipeline.runner import Output, StepFailedError, attempt
from tasks.background import begin_as_child


class IsolatedRunner:
    def __init__(self) -> None:
        self._pool = _new_pool()

    def map(self, step: Callable[..., Output], inputs: Iterable[Any], **shared: Any) -> Iterator[Output]:
        for step_input in inputs:
            try:
                yield self._pool.submit(attempt, step, step_input, shared).result()
            except BrokenProcessPool:
                self._pool = _new_pool()
                raise StepFailedError("Its process was stopped, perhaps for lack of memory.") from None

    def close(self) -> None:
        self._pool.shutdown()


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), begin_as_child, (logs_json(),))
