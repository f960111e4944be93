"""Importing and refreshing."""

import random
from collections import deque
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.bench import Bench, Result, one_core, seconds
from recommender.home import Home
from recommender.pipeline.refresher import Refresher
from recommender.pipeline.runner import LocalRunner
from recommender.store import open_store
from recommender.times import DAY, HOUR

NER_SAMPLE = 5_000  # posts


def first_refresh(bench: Bench) -> Iterator[Result]:
    import spacy

    importing, refreshing = bench.first_run
    with open_store(bench.home.database) as store:
        texts = [post.text for post in store.posts]
    sample = random.Random(0).sample(texts, min(NER_SAMPLE, len(texts)))
    nlp = spacy.load(bench.ner_pipeline, enable=["ner"])
    with one_core():
        theirs = len(sample) / seconds(lambda: deque(nlp.pipe(sample), maxlen=0))
    ours = len(texts) / (importing.seconds + refreshing.seconds)
    yield Result(
        "Import and first refresh, beside NER alone",
        f"{ours / theirs:.1f}× as fast",
        f"{ours:,.0f} and {theirs:,.0f} posts/s; {importing.seconds:.1f} s + {refreshing.seconds:.1f} s; "
        f"{max(importing.peak_megabytes, refreshing.peak_megabytes):,.0f} MB",
    )


def later_refreshes(bench: Bench) -> Iterator[Result]:
    """Hour by hour through the last full day, in a home that has read none of those hours' posts."""
    first = sum(usage.seconds for usage in bench.first_run)
    refresher = Refresher(Home(bench.scratch / "hourly"), LocalRunner())
    with open_store(bench.home.database) as store, one_core():
        midnight = store.time_of("latest") // DAY * DAY
        refresher.refresh(store, midnight - DAY)
        *hours, relearning = (
            seconds(partial(refresher.refresh, store, at)) for at in range(midnight - DAY + HOUR, midnight + 1, HOUR)
        )
    yield Result(
        "Refresh after one more hour, beside import and first refresh",
        f"1/{first / median(hours):.0f} of the time",
        f"median {median(hours):.2f} s, slowest {max(hours):.2f} s; {relearning:.1f} s at midnight",
    )
