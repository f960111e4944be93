"""Enrichment on Celery workers, through a Redis of its own."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from statistics import median

import numpy as np

from benchmarks.bench import COMMAND, Bench, Result, running, seconds
from benchmarks.load import free_port
from recommender.home import Home
from recommender.pipeline.enrichment import Enricher, StoredTexts
from recommender.pipeline.language import Language
from recommender.store import open_store
from tasks.runners import WorkerRunner

REPEATS = 3


def workers(bench: Bench) -> Iterator[Result]:
    """From text to concepts, with names and topics that have been learned already."""
    port = free_port()
    with running("redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""):
        rounds = [[_enrich(bench, f"redis://127.0.0.1:{port}", count) for count in (1, 2)] for _ in range(REPEATS)]
    one, two = map(median, zip(*rounds, strict=True))
    yield Result("Enrichment on two workers, beside one", f"{one / two:.2f}× as fast", f"{two:.1f} s and {one:.1f} s")


def _enrich(bench: Bench, redis_url: str, count: int) -> float:
    filled, home = bench.filled_home(), Home(bench.scratch / "enriching")
    shutil.rmtree(home.path, ignore_errors=True)
    shutil.copytree(filled.derived("text-models").path, home.derived("text-models").path)
    with ExitStack() as stack, open_store(filled.database) as store:
        words = [str(COMMAND), "--redis", redis_url, "worker", "--concurrency", "1"]
        for worker in [stack.enter_context(running(*words, stderr=subprocess.PIPE)) for _ in range(count)]:
            if not (worker.stderr and any(b"ready" in line for line in worker.stderr)):
                raise SystemExit("A worker did not start.")
        texts = StoredTexts(store, store.history(store.time_of("latest")))
        enricher = Enricher(home, WorkerRunner(redis_url), Language.of(store.settings.read()))
        enricher.text_model(texts)
        digests = np.concatenate([texts.history.posts.texts, texts.history.articles.texts])
        return seconds(partial(enricher.mentions, texts, digests))
