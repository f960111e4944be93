"""Ten times the data."""

import time
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.bench import Bench, Result, fetched, serving, until
from benchmarks.growth import grow
from benchmarks.load import load, request
from benchmarks.readership import published
from recommender import times
from recommender.harvest import Harvest, Removal
from recommender.records import Article
from recommender.store import Store, open_store

TIMES = 10
ARRIVALS, SECONDS_APART = 20, 3


def scale(bench: Bench) -> Iterator[Result]:
    (scratch := bench.scratch / "grown").mkdir()
    grown = replace(bench, posts=scratch / "posts.jsonl", articles=scratch / "articles.jsonl", scratch=scratch)
    grow({bench.posts: grown.posts, bench.articles: grown.articles}, TIMES)
    (importing, refreshing), usual = grown.first_run, sum(usage.seconds for usage in bench.first_run)
    small, large = published(bench.home), published(grown.home)
    yield Result(
        f"Import and first refresh of {TIMES} times the data",
        f"{(importing.seconds + refreshing.seconds) / TIMES / usual:.2f}× the time per post",
        f"{importing.seconds:.0f} s + {refreshing.seconds:.0f} s; "
        f"{max(importing.peak_megabytes, refreshing.peak_megabytes):,.0f} MB; {len(large.posts.times):,} posts, "
        f"{len(large.user_names):,} users, {len(large.audience.vocabulary) / len(small.audience.vocabulary):.1f} "
        f"times the concepts; a database of {grown.home.database.stat().st_size / 1e6:,.0f} MB",
    )
    yield from _served(bench, "the data")
    yield from _served(grown, f"{TIMES} times the data")


def _served(bench: Bench, size: str) -> Iterator[Result]:
    snapshot = published(bench.home)
    with open_store(bench.home.database) as store:
        account = store.accounts.add("waiting", None, times.now())
        store.accounts.set_author(account, snapshot.user_names[0])
        token = store.credentials.issue("api", account, times.now())
        (lesson,) = store.posts.numbered(store.history(snapshot.learned_before).posts.numbers[-1:].tolist())
        with serving(bench.home) as port:
            usual, seconds = _longest_wait(store, port, token, "usual"), store.refreshes.state().seconds
            store.remove([Removal(post_id=lesson.id)])
            relearning = _longest_wait(store, port, token, "relearning")
            feeds = load(port, [request("/api/v1/feed", f"Authorization: Bearer {token}")], seconds=5)
    yield Result(
        f"From the store to the page, with {size}",
        f"at most {usual:.0f} s",
        f"{relearning:.0f} s while names are learned anew; a refresh takes {seconds} s; {feeds.rate:.0f} API feeds/s",
    )


def _longest_wait(store: Store, port: int, token: str, series: str) -> float:
    at, began = store.time_of("latest") - 1, time.monotonic()
    stored_at: dict[str, float] = {}
    waits: dict[str, float] = {}

    def all_have_arrived() -> bool:
        if len(stored_at) < min((time.monotonic() - began) / SECONDS_APART, ARRIVALS):
            name = f"{series}{len(stored_at)}"
            article = Article(url=f"https://arrivals.example/{name}/", title=name, published_at=at)
            store.save(Harvest(articles=[article]), at)
            stored_at[article.url] = time.monotonic()
        page = fetched(port, "/api/v1/feed?section=latest&limit=100", token) or ""
        waits.update({url: time.monotonic() - stored_at[url] for url in stored_at.keys() - waits if url in page})
        return len(waits) == ARRIVALS

    until(all_have_arrived)
    return max(waits.values())
