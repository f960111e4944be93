"""Collecting, from servers on loopback that run in a process of their own."""

import asyncio
import json
import random
import resource
import socket
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from email.utils import formatdate
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from aiohttp import web

from benchmarks.bench import Bench, Result, one_core
from recommender import times
from recommender.sources.live.client import Client
from recommender.sources.live.collector import Collector
from recommender.store import open_store
from recommender.subscriptions import Source

EVENTS = 100_000
FEEDS, ITEMS_PER_FEED, FEED_DELAY = 500, 30, 0.2
_WORDS = ["council", "budget", "harbour", "bridge", "probe", "rocket", "storm", "vaccine", "league"]


def stream(bench: Bench) -> Iterator[Result]:
    """Events are 40% posts, a quarter of them with a link; 55% reposts; and 5% deletions."""
    with _server() as host:
        (_, small, _), (taken, large, disk) = (
            _in_new_process(
                bench.scratch / f"stream-{n}",
                [Source(kind="bluesky-stream", address=f"ws://{host}/subscribe?events={n}")],
            )
            for n in (EVENTS, 10 * EVENTS)
        )
    size = sum(map(len, _events(10_000))) / 10_000
    yield Result(
        "Counting the stream, on one core",
        f"{10 * EVENTS / taken:,.0f} events/s",
        f"{small:.0f} MB after {EVENTS:,} events, and {large:.0f} MB after ten times as many; "
        f"{size:.0f} bytes received and {disk / (10 * EVENTS):.0f} stored per event",
    )


def feeds(bench: Bench) -> Iterator[Result]:
    with _server() as host:
        taken, _, _ = _in_new_process(
            bench.scratch / "feeds", [Source(address=f"http://{host}/feed/{n}") for n in range(FEEDS)]
        )
    yield Result(
        f"Polling {FEEDS} feeds that answer after {FEED_DELAY * 1000:.0f} ms",
        f"{taken:.1f} s",
        f"{ITEMS_PER_FEED} items each, all on one host, which gets six requests at a time",
    )


def _in_new_process(home: Path, sources: list[Source]) -> tuple[float, float, int]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_collect, home, sources).result()


def _collect(home: Path, sources: list[Source]) -> tuple[float, float, int]:
    """Seconds, peak megabytes, and bytes stored."""

    async def collect() -> None:
        async with Client(["127.0.0.1"]) as client:
            await Collector(store, client).once(store.sources.all())

    with open_store(home / "trendweave.db") as store, one_core():
        store.settings.change({"stream_sharers": 1_000_000}, "a benchmark")  # so that no link is visited
        store.sources.subscribe(sources)
        began = time.perf_counter()
        asyncio.run(collect())
        taken = time.perf_counter() - began
        if failed := [source.last_error for source in store.sources.all() if source.failures]:
            raise RuntimeError(failed[0])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return taken, peak, (home / "trendweave.db").stat().st_size


@contextmanager
def _server() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        process = get_context("spawn").Process(target=_serve, args=(listener,))
        process.start()
        try:
            yield f"127.0.0.1:{listener.getsockname()[1]}"
        finally:
            process.kill()


def _serve(listener: socket.socket) -> None:
    async def feed(request: web.Request) -> web.Response:
        await asyncio.sleep(FEED_DELAY)
        items = "".join(
            f"<item><title>{_text(8)}</title><link>https://news.example{request.path}/{n}</link>"
            f"<description>&lt;p&gt;{_text(60)}</description><pubDate>{formatdate()}</pubDate></item>"
            for n in range(ITEMS_PER_FEED)
        )
        return web.Response(text=f"<rss version='2.0'><channel>{items}</channel></rss>")

    async def subscribe(request: web.Request) -> web.WebSocketResponse:
        await (connection := web.WebSocketResponse(compress=False)).prepare(request)
        for event in _events(int(request.query["events"])):
            await connection.send_str(event)
        await connection.send_json({"did": "did:plc:last", "time_us": times.now() * 10**6})
        await connection.receive()
        return connection

    app = web.Application()
    app.add_routes([web.get("/feed/{number}", feed), web.get("/subscribe", subscribe)])
    web.run_app(app, sock=listener, print=None)


def _text(words: int) -> str:
    return " ".join(random.choices(_WORDS, k=words))


def _events(count: int) -> Iterator[str]:
    chance, began, cid = random.Random(0), times.now() - count // 100 - 600, "b" * 59
    recent = ["at://did:plc:first/app.bsky.feed.post/0"] * 5_000
    for number in range(count):
        did, at, draw = f"did:plc:{chance.randrange(500_000):024}", began + number // 100, chance.random()
        commit: dict[str, Any] = {"rev": "3" * 13, "operation": "create", "rkey": f"{number:013}", "cid": cid}
        record: dict[str, Any] = {"createdAt": times.iso(at)}
        if draw < 0.4:
            record |= {"$type": "app.bsky.feed.post", "text": _text(20), "langs": ["en"]}
            if draw < 0.1:
                story = number - int(chance.paretovariate(0.3)) * 10 % 50_000
                link = f"https://news.example/story-about-{story}"
                record["embed"] = {"external": {"uri": link, "title": _text(8), "description": _text(25)}}
            recent[number % len(recent)] = f"at://{did}/app.bsky.feed.post/{commit['rkey']}"
        else:
            record |= {"$type": "app.bsky.feed.repost", "subject": {"uri": chance.choice(recent), "cid": cid}}
        commit |= {"collection": record["$type"]} | ({"record": record} if draw < 0.95 else {"operation": "delete"})
        yield json.dumps({"did": did, "time_us": at * 10**6, "kind": "commit", "commit": commit})
