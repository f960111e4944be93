"""Runs work in a process of its own, so that pages never wait for it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from recommender.errors import describe, is_bug
from recommender.logs import log, log_to_stderr, logs_json

SECONDS_BETWEEN_LOOKS = 0.5
SECONDS_AFTER_FAILURE = 10
NICENESS = 10  # where cores are scarce, pages go first


@contextmanager
def in_background(work: Callable[..., Any], *arguments: Any) -> Iterator[None]:
    """For as long as the block runs. If the work returns or its process dies, it is started again."""
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            # Spawned, because neither threads nor SQLite connections survive a fork.
            process = multiprocessing.get_context("spawn").Process(target=_child, args=(work, arguments, logs_json()))
            process.start()
            while process.is_alive() and not stopping.wait(SECONDS_BETWEEN_LOOKS):
                pass
            process.terminate()
            process.join()
            if process.exitcode and not stopping.is_set():
                facts = {"event": "process-died", "work": work.__name__, "exit_code": process.exitcode}
                log.error(
                    "%s stopped with exit code %s, and is started again", work.__name__, process.exitcode, extra=facts
                )
                stopping.wait(SECONDS_BETWEEN_LOOKS if process.exitcode < 0 else SECONDS_AFTER_FAILURE)

    supervisor = threading.Thread(target=supervise)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def begin_as_child(logs_as_json: bool) -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent too, which stops this process
    threading.Thread(target=exit_with_parent, daemon=True).start()
    log_to_stderr(logs_as_json)


def _child(work: Callable[..., Any], arguments: tuple[Any, ...], logs_as_json: bool) -> None:
    begin_as_child(logs_as_json)
    os.nice(NICENESS)
    try:
        work(*arguments)
    except Exception as error:
        log.error("%s failed: %s", work.__name__, describe(error), exc_info=is_bug(error))
        sys.exit(1)
