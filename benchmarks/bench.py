"""What every benchmark is given, and what it reports."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.load import free_port
from recommender.home import Home

COMMAND = Path(sys.executable).with_name("trendweave")


class Result(NamedTuple):
    work: str
    figure: str
    detail: str


class Usage(NamedTuple):
    seconds: float
    peak_megabytes: float


@dataclass(frozen=True)
class Bench:
    posts: Path
    articles: Path
    counted: Path | None
    ner_pipeline: str
    scratch: Path

    @cached_property
    def home(self) -> Home:
        return Home(self.scratch / "home")

    @cached_property
    def first_run(self) -> tuple[Usage, Usage]:
        """Fills the home: the import and the first refresh, on one core."""
        with one_core():
            return self.run("import", self.posts, self.articles), self.run("refresh", "--at", "latest")

    def filled_home(self) -> Home:
        assert self.first_run
        return self.home

    def run(self, *words: str | Path) -> Usage:
        return run(COMMAND, "--home", self.home.path, *words)


def run(*words: str | Path) -> Usage:
    began = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(map(str, words))}")
    return Usage(time.perf_counter() - began, usage.ru_maxrss / 1024)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    taken = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        taken.append(time.perf_counter() - began)
    return median(taken)


def in_turns(works: Sequence[Callable[[], object]], repeats: int) -> list[float]:
    """The median seconds of each. Taking turns, they suffer alike from whatever else the machine does."""
    return [median(own) for own in zip(*([seconds(work) for work in works] for _ in range(repeats)), strict=True)]


@contextmanager
def running(*words: str | Path, stderr: int = subprocess.DEVNULL) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=stderr) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving(home: Home) -> Iterator[int]:
    """Yields its port."""
    with running(COMMAND, "--home", home.path, "serve", "--at", "latest", "--port", str(port := free_port())):
        until_ready(port)
        yield port


def until_ready(port: int) -> None:
    until(lambda: fetched(port, "/healthz") is not None)


def until(check: Callable[[], object], patience: float = 600) -> None:
    deadline = time.monotonic() + patience
    while not check():
        if time.monotonic() > deadline:
            raise SystemExit(f"Waited in vain for {patience} s.")
        time.sleep(0.1)


def fetched(port: int, path: str, token: str = "") -> str | None:
    """None unless it is answered with 200."""
    with suppress(ConnectionError), closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path, headers={"Authorization": f"Bearer {token}"})
        return reply.read().decode() if (reply := connection.getresponse()).status == 200 else None
    return None


@contextmanager
def one_core() -> Iterator[None]:
    """For this process, and those that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
