"""Runs steps on workers."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, get_type_hints
from uuid import uuid4

from celery import Celery

from recommender import codec
from recommender.errors import TrendweaveError
from recommender.logs import log
from recommender.pipeline.runner import LocalRunner, Output, Runner, StepFailedError
from tasks.app import LONGEST_TASK, create_app, queue_of, task_name
from tasks.mailroom import HEARTBEAT, SILENCE, Mailroom, Reply, UnavailableError, naming_redis

TASKS_UNDER_WAY = 16
PATIENCE = SILENCE  # seconds, for a worker or a task that has given no sign of life
MOST_LOSSES = 4


def runner_for(redis_url: str | None) -> Runner:
    return WorkerRunner(redis_url) if redis_url else LocalRunner()


@dataclass
class _Task:
    step_input: str
    id: str = field(default_factory=lambda: str(uuid4()))
    losses: int = 0


class WorkerRunner:
    def __init__(self, redis_url: str) -> None:
        self._mailroom, self._app = Mailroom(redis_url), create_app(redis_url)

    def map(self, step: Callable[..., Output], inputs: Iterable[Any], **shared: Any) -> Iterator[Output]:
        kind = get_type_hints(step)["return"]
        with naming_redis(), closing(_Consignment(self._app, self._mailroom, step, shared)) as tasks:
            for step_input in inputs:
                tasks.add(codec.to_json(step_input))
                if len(tasks) == TASKS_UNDER_WAY:
                    yield codec.from_json(tasks.next_output(), kind)
            while tasks:
                yield codec.from_json(tasks.next_output(), kind)

    def check(self) -> None:
        with naming_redis():
            _await_worker(self._mailroom)


class _Consignment:
    """The tasks of one step that are under way. Steps change nothing, so one that seems lost is simply sent again."""

    def __init__(self, app: Celery, mailroom: Mailroom, step: Callable[..., Any], shared: dict[str, Any]) -> None:
        self._app, self._mailroom, self._shared = app, mailroom, shared
        self._name, self._queue = task_name(step), queue_of(step)
        self._under_way: deque[_Task] = deque()
        self._shelved: dict[str, str] | None = None

    def __len__(self) -> int:
        return len(self._under_way)

    def add(self, step_input: str) -> None:
        if self._shelved is None:
            _await_worker(self._mailroom)  # or messages would pile up in Redis with each try
            self._shelve()
        self._under_way.append(_Task(step_input))
        self._send(self._under_way[-1])

    def next_output(self) -> bytes:
        """That of the oldest task."""
        while not (reply := self._reply_to(self._under_way[0])):
            self._send_again()
        self._under_way.popleft()
        if reply.error:
            raise (StepFailedError if reply.may_be_the_input else TrendweaveError)(reply.error)
        return bytes(reply.output)

    def close(self) -> None:
        self._mailroom.discard((self._shelved or {}).values())

    def _shelve(self) -> None:
        self._shelved = {name: self._mailroom.shelve(value) for name, value in self._shared.items()}

    def _send(self, task: _Task) -> None:
        # Without `argsrepr`, people's posts would be copied into headers and logs.
        options = {"task_id": task.id, "queue": self._queue, "argsrepr": "(…)", "expires": LONGEST_TASK}
        self._app.send_task(self._name, [task.step_input, self._shelved], **options)

    def _send_again(self) -> None:
        """The oldest task is lost, and others may be."""
        (oldest := self._under_way[0]).losses += 1
        if oldest.losses == MOST_LOSSES:
            raise StepFailedError(f"A task was lost {oldest.losses} times, perhaps with its worker.")
        log.warning("A task was lost, and is sent again", extra={"event": "task-lost", "task": self._name})
        self._shelve()
        for task in self._under_way:
            if not self._mailroom.knows_of(task.id):
                self._send(task)

    def _reply_to(self, task: _Task) -> Reply | None:
        """None if it is lost."""
        last_sign = time.monotonic()
        while not (reply := self._mailroom.await_reply(task.id, HEARTBEAT)):
            _await_worker(self._mailroom)
            if self._mailroom.knows_of(task.id) or self._mailroom.has_tasks(self._queue):
                last_sign = time.monotonic()
            elif time.monotonic() - last_sign > PATIENCE / 2:
                break
        return reply


def _await_worker(mailroom: Mailroom) -> None:
    deadline = time.monotonic() + PATIENCE
    while not mailroom.has_worker():
        if time.monotonic() > deadline:
            raise UnavailableError("No worker of this version answers. Start one with `trendweave worker`.")
        time.sleep(HEARTBEAT / 10)
