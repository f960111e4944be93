"""A Celery worker for the pipeline's tasks. It needs Redis, and no home."""

import os
import socket
from typing import Any

from celery import signals

from recommender.logs import log
from tasks.app import create_app
from tasks.runners import reachable_shelf


def work(redis_url: str, concurrency: int | None) -> int:
    """Run until stopped, and return the exit status."""
    reachable_shelf(redis_url)
    signals.worker_ready.connect(_report_ready)
    signals.task_success.connect(_report_done)
    worker = create_app(redis_url).Worker(
        hostname=f"trendweave-{os.getpid()}@{socket.gethostname()}",
        concurrency=concurrency,
        # At INFO, Celery logs each result, and with it the words of people's posts.
        loglevel="WARNING",
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


def _report_ready(**_: Any) -> None:
    log.info("The worker is ready  (Ctrl-C stops it)")


def _report_done(sender: Any, **_: Any) -> None:
    log.info("Done: %s", sender.name)
