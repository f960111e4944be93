"""The two ways to run the pipeline's tasks: in this process, or on workers."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import celery.exceptions
import kombu.exceptions
import redis
from celery.result import AsyncResult

from recommender.errors import TrendweaveError
from recommender.pipeline.steps import Output, Runner
from recommender.times import MINUTE
from tasks.app import create_app, task_name
from tasks.messages import Shelf

TASKS_UNDER_WAY = 16
PATIENCE = 10  # seconds between checks that a worker is still there
LONGEST_TASK = 30 * MINUTE


def runner_for(redis_url: str | None) -> Runner:
    return WorkerRunner(redis_url) if redis_url else LocalRunner()


class LocalRunner:
    def __init__(self) -> None:
        self._app = create_app()

    def map(self, step: Callable[..., Output], inputs: Iterable[Any], **shared: Any) -> Iterator[Output]:
        task = self._app.tasks[task_name(step)]
        return (task(step_input, **shared) for step_input in inputs)


class WorkerRunner:
    """A lost message fails the refresh and loses nothing: the next one finds the work still undone."""

    def __init__(self, redis_url: str) -> None:
        self._app = create_app(redis_url)
        self._shelf = reachable_shelf(redis_url)

    def map(self, step: Callable[..., Output], inputs: Iterable[Any], **shared: Any) -> Iterator[Output]:
        task = self._app.tasks[task_name(step)]
        under_way: deque[AsyncResult] = deque()
        with _naming_redis(), _forgetting(under_way):
            shelved = {name: self._shelf.put(value) for name, value in shared.items()}
            for step_input in inputs:
                # Without `argsrepr`, people's posts would be copied into headers and logs.
                under_way.append(task.apply_async([step_input], shelved, argsrepr="(…)", expires=LONGEST_TASK))
                if len(under_way) == TASKS_UNDER_WAY:
                    yield self._wait_for(under_way[0])
                    under_way.popleft().forget()
            while under_way:
                yield self._wait_for(under_way[0])
                under_way.popleft().forget()

    def has_worker(self) -> bool:
        with _naming_redis():
            return bool(self._app.control.ping(timeout=PATIENCE / 2, limit=1))

    def _wait_for(self, result: AsyncResult) -> Any:
        deadline = time.monotonic() + LONGEST_TASK
        while time.monotonic() < deadline:
            try:
                value = result.get(timeout=PATIENCE, propagate=False)
            except celery.exceptions.TimeoutError:
                if not self.has_worker():
                    raise TrendweaveError("No worker answers. Start one with `trendweave worker`.") from None
                continue
            if not result.successful():
                raise TrendweaveError(f"A task failed on a worker: {value}")
            return value
        raise TrendweaveError(f"A task got no answer in {LONGEST_TASK // MINUTE} minutes. Refresh again.")


def reachable_shelf(redis_url: str) -> Shelf:
    """Fails at once where Celery would go on retrying."""
    if not redis_url.startswith(("redis://", "rediss://")):
        raise TrendweaveError("A Redis URL looks like redis://localhost:6379/0.")
    with _naming_redis():
        shelf = Shelf.at(redis_url)
        shelf.check()
    return shelf


@contextmanager
def _naming_redis() -> Iterator[None]:
    try:
        yield
    except (redis.RedisError, kombu.exceptions.OperationalError) as error:
        raise TrendweaveError(f"Cannot use Redis: {error}") from error


@contextmanager
def _forgetting(results: Iterable[AsyncResult]) -> Iterator[None]:
    try:
        yield
    finally:
        for result in results:
            result.forget()
