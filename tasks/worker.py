"""A Celery worker, with one thin task for each heavy step. It needs Redis, and no home."""

import os
import socket
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, get_type_hints

import msgspec
import redis
from celery import Celery, signals
from celery.exceptions import CPendingDeprecationWarning
from celery.worker import state
from celery.worker.request import Request

from recommender import codec
from recommender.errors import TrendweaveError
from recommender.evaluation.answering import answer
from recommender.evaluation.fitting import draw_cases
from recommender.evaluation.popularity import repeat_experiment
from recommender.logs import log
from recommender.pipeline import steps
from recommender.pipeline.language import Language
from recommender.pipeline.runner import StepFailedError, attempt
from recommender.settings import Settings
from recommender.sources.live.connectors import poll_together
from recommender.times import MINUTE
from tasks.app import LONGEST_TASK, create_app, queue_of, task_name
from tasks.mailroom import HEARTBEAT, LostError, Mailroom, Reply

STEPS: list[Callable[..., Any]] = [
    poll_together,
    steps.tokenize,
    steps.learn_text_model,
    steps.find_concepts,
    steps.count_posts,
    steps.train_forecaster,
    answer,
    draw_cases,
    repeat_experiment,
]


def work(redis_url: str, concurrency: int | None) -> int:
    """Run until stopped, and return the exit status."""
    (mailroom := Mailroom(redis_url)).check()
    Language.of(Settings()).load()  # before the processes fork, so that they share it and start at once
    app = create_app(redis_url)
    for step in STEPS:
        _register(app, mailroom, step)

    def begin(**_: Any) -> None:
        warnings.simplefilter("ignore", CPendingDeprecationWarning)  # of a setting that is given
        threading.Thread(target=_keep_beating, args=[Mailroom(redis_url)], daemon=True).start()
        log.info("The worker is ready  (Ctrl-C stops it)")

    signals.setup_logging.connect(lambda **_: None, weak=False)  # so that Celery leaves our log as it is
    signals.worker_ready.connect(begin)
    worker = app.Worker(
        hostname=f"trendweave-{os.getpid()}@{socket.gethostname()}",
        queues=sorted(set(map(queue_of, STEPS))),
        concurrency=concurrency,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


def _register(app: Celery, mailroom: Mailroom, step: Callable[..., Any]) -> None:
    kinds = get_type_hints(step)

    def perform(task: Any, step_input: str, shelved: dict[str, str]) -> None:
        began = time.monotonic()
        log.info("Begun: %s", task.name, extra={"event": "task-begun", "task": task.name})
        with suppress(LostError, redis.RedisError):
            shared = {name: mailroom.fetch(key, kinds[name]) for name, key in shelved.items()}
            try:
                output = attempt(step, codec.from_json(step_input, next(iter(kinds.values()))), shared)
                reply = Reply(msgspec.Raw(codec.to_json(output)))
            except (TrendweaveError, OSError) as error:
                reply = Reply(error=str(error), may_be_the_input=isinstance(error, StepFailedError))
            mailroom.reply(task.request.id, reply)
            facts = {"event": "task-done", "task": task.name, "seconds": round(time.monotonic() - began, 2)}
            log.info("Done: %s in %s s", task.name, facts["seconds"], extra=facts)

    app.task(perform, name=task_name(step), bind=True, Request=_Watched, mailroom=mailroom, shared=False, lazy=False)


class _Watched(Request):  # type: ignore[misc]
    """Answers for a task that could not answer itself."""

    def on_failure(self, exc_info: Any, *arguments: Any, **options: Any) -> None:
        self._fail("The worker's process was stopped, perhaps for lack of memory; its log has the details.")
        super().on_failure(exc_info, *arguments, **options)

    def on_timeout(self, soft: bool, timeout: float) -> None:
        self._fail(f"A task took more than {LONGEST_TASK // MINUTE} minutes.")
        super().on_timeout(soft, timeout)

    def _fail(self, cause: str) -> None:
        with suppress(redis.RedisError):
            self.task.mailroom.reply(self.id, Reply(error=cause, may_be_the_input=True))


def _keep_beating(mailroom: Mailroom) -> None:
    while True:
        with suppress(redis.RedisError, RuntimeError):  # the main thread may change the set meanwhile
            mailroom.beat([request.id for request in state.reserved_requests])
        time.sleep(HEARTBEAT)
