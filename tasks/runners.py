"""The ways to run steps outside this process: on workers, or in a process that may die of them."""

import multiprocessing
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from typing import Any, get_type_hints
from uuid import uuid4

from recommender import codec
from recommender.errors import TrendweaveError
from recommender.logs import log, logs_json
from recommender.pipeline.runner import LocalRunner, Output, Runner, StepFailedError, attempt
from tasks.app import LONGEST_TASK, create_app, queue_of, task_name
from tasks.background import begin_as_child
from tasks.mailroom import HEARTBEAT, SILENCE, Mailroom, Reply, UnavailableError, naming_redis

TASKS_UNDER_WAY = 16
PATIENCE = SILENCE  # seconds, for a worker or a task that has given no sign of life
MOST_LOSSES = 3


def runner_for(redis_url: str | None) -> Runner:
    return WorkerRunner(redis_url) if redis_url else LocalRunner()


@dataclass
class _Task:
    step_input: str
    id: str = field(default_factory=lambda: str(uuid4()))
    losses: int = 0


class WorkerRunner:
    """Steps change nothing, so one that seems lost is simply sent again."""

    def __init__(self, redis_url: str) -> None:
        self._mailroom, self._app = Mailroom(redis_url), create_app(redis_url)

    def map(self, step: Callable[..., Output], inputs: Iterable[Any], **shared: Any) -> Iterator[Output]:
        under_way: deque[_Task] = deque()
        shelved: dict[str, str] = {}

        def shelve() -> None:
            self.await_worker()
            shelved.update({name: self._mailroom.shelve(value) for name, value in shared.items()})

        def send(task: _Task) -> None:
            # Without `argsrepr`, people's posts would be copied into headers and logs.
            options = {"task_id": task.id, "queue": queue_of(step), "argsrepr": "(…)", "expires": LONGEST_TASK}
            self._app.send_task(task_name(step), [task.step_input, shelved], **options)

        def next_output() -> Output:
            task = under_way[0]
            while not (reply := self._reply_to(task, queue_of(step))):
                if task.losses == MOST_LOSSES:
                    raise StepFailedError(f"A task was lost {task.losses + 1} times, perhaps with its worker.")
                log.warning("A task was lost, and is sent again", extra={"event": "task-lost", "task": task_name(step)})
                task.losses += 1
                shelve()
                for lost in (one for one in under_way if one is task or not self._mailroom.knows_of(one.id)):
                    send(lost)
            under_way.popleft()
            if reply.error:
                raise (StepFailedError if reply.may_be_the_input else TrendweaveError)(reply.error)
            return codec.from_json(bytes(reply.output), get_type_hints(step)["return"])

        try:
            with naming_redis():
                for number, step_input in enumerate(inputs):
                    if number == 0:
                        shelve()
                    under_way.append(_Task(codec.to_json(step_input)))
                    send(under_way[-1])
                    if len(under_way) == TASKS_UNDER_WAY:
                        yield next_output()
                while under_way:
                    yield next_output()
        finally:
            self._mailroom.discard(shelved.values())

    def await_worker(self) -> None:
        deadline = time.monotonic() + PATIENCE
        with naming_redis():
            while not self._mailroom.has_worker():
                if time.monotonic() > deadline:
                    raise UnavailableError("No worker of this version answers. Start one with `trendweave worker`.")
                time.sleep(HEARTBEAT / 10)

    def _reply_to(self, task: _Task, queue: str) -> Reply | None:
        """None if it is lost."""
        last_sign = time.monotonic()
        while not (reply := self._mailroom.await_reply(task.id, HEARTBEAT)):
            self.await_worker()
            if self._mailroom.knows_of(task.id) or self._mailroom.has_tasks(queue):
                last_sign = time.monotonic()
            elif time.monotonic() - last_sign > PATIENCE / 2:
                break
        return reply


class IsolatedRunner:
    """Slower than `LocalRunner`, but it outlives an input that crashes a step."""

    def __init__(self) -> None:
        self._pool = self._new_pool()

    def map(self, step: Callable[..., Output], inputs: Iterable[Any], **shared: Any) -> Iterator[Output]:
        for step_input in inputs:
            try:
                yield self._pool.submit(attempt, step, step_input, shared).result()
            except BrokenProcessPool:
                self._pool = self._new_pool()
                raise StepFailedError("Its process was stopped, perhaps for lack of memory.") from None

    def _new_pool(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), begin_as_child, (logs_json(),))
