"""Ten times the data."""

import time
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.bench import Bench, Result, fetched, serving, until
from benchmarks.growth import grow
from benchmarks.load import load, request
from benchmarks.readership import published
from recommender import times
from recommender.harvest import Harvest
from recommender.records import Article
from recommender.store import open_store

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
    for size, one, author in (
        ("the data", bench, small.user_names[0]),
        (f"{TIMES} times the data", grown, large.user_names[0]),
    ):
        yield from _served(one, size, author)


def _served(bench: Bench, size: str, author: str) -> Iterator[Result]:
    with open_store(bench.home.database) as store:
        account, at = store.accounts.add("waiting", None, times.now()), store.time_of("latest") - 1
        store.accounts.set_author(account, author)
        token = store.credentials.issue("api", account, times.now())
        with serving(bench.home) as port:
            stored_at: dict[str, float] = {}
            waits: dict[str, float] = {}
            began = time.monotonic()

            def all_have_arrived() -> bool:
                if len(stored_at) < min((time.monotonic() - began) / SECONDS_APART, ARRIVALS):
                    url = f"https://arrivals.example/{len(stored_at)}/"
                    store.save(Harvest(articles=[Article(url=url, title=f"No{len(stored_at)}", published_at=at)]), at)
                    stored_at[url] = time.monotonic()
                page = fetched(port, "/api/v1/feed?section=latest&limit=100", token) or ""
                waits.update(
                    {url: time.monotonic() - stored_at[url] for url in stored_at.keys() - waits if url in page}
                )
                return len(waits) == ARRIVALS

            until(all_have_arrived)
            seconds = store.refreshes.state().seconds
            feeds = load(port, [request("/api/v1/feed", f"Authorization: Bearer {token}")], seconds=5)
    yield Result(
        f"From the store to the page, with {size}",
        f"at most {max(waits.values()):.0f} s",
        f"{ARRIVALS} articles, {SECONDS_APART} s apart from the start of `serve`; a refresh takes {seconds} s; "
        f"{feeds.rate:.0f} API feeds/s",
    )
