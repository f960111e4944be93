"""`serve` under load: beside the simplest recommender on the same server, and while it refreshes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from statistics import median

from flask import Flask
from flask.sessions import SecureCookieSessionInterface

from benchmarks.bench import Bench, Result, serving, until_ready
from benchmarks.load import CLIENTS, free_port, load, request
from benchmarks.readership import Cosines, Readership, published, readership
from recommender import times
from recommender.harvest import Harvest
from recommender.home import Home
from recommender.records import Post
from recommender.store import open_store
from recommender.web import create_app
from recommender.web.server import Server
from recommender.web.site import Site
from tasks.schedule import LONGEST_REST

STORIES = 20
SECONDS, ROUNDS = 5, 3
BUSY = 0.5  # of the rate that the server can just bear
TAIL_SECONDS = 45


def api_feed(bench: Bench) -> Iterator[Result]:
    readers = readership(bench)
    with serving(readers.home) as ours, _simplest(readers.home) as theirs:
        plans = [
            (ours, _feeds(readers)),
            (theirs, [request(f"/feed/{user}") for user in range(len(readers.api_tokens))]),
            (theirs, [request("/healthz")]),
        ]
        rounds = [[load(*plan, SECONDS).rate for plan in plans] for _ in range(ROUNDS)]
    feed, cosines, bare = map(median, zip(*rounds, strict=True))
    yield Result(
        f"API feed of {STORIES} stories, beside a route with only `cosine_similarity` and a sort",
        f"{feed / cosines:.2f}× the rate",
        f"{feed:,.0f} and {cosines:,.0f} requests/s, and {bare:,.0f} for a bare route; {CLIENTS} clients, "
        f"{len(readers.api_tokens):,} readers, {len(readers.snapshot.recent.keys):,} candidates",
    )


def while_refreshing(bench: Bench) -> Iterator[Result]:
    readers = readership(bench)
    with serving(readers.home) as port:
        for name, requests in (("the API feed", _feeds(readers)), ("the front page", _front_pages(readers))):
            rate = BUSY * load(port, requests, SECONDS + LONGEST_REST).rate
            for pace, how in ((None, "at full load"), (rate, f"at {rate:.0f} requests/s")):
                idle = load(port, requests, TAIL_SECONDS, pace)
                with _posting(readers.home) as snapshots:
                    busy = load(port, requests, TAIL_SECONDS, pace)
                yield Result(
                    f"p99 of {name} {how} while it refreshes, beside idle",
                    f"{busy.milliseconds(99) / idle.milliseconds(99):.2f}× the time",
                    f"{busy.milliseconds(99):.0f} and {idle.milliseconds(99):.0f} ms; the slowest "
                    f"{busy.milliseconds(100):.0f} and {idle.milliseconds(100):.0f} ms; "
                    f"{len(snapshots) - 1} refreshes in {TAIL_SECONDS} s",
                )


def _feeds(readers: Readership) -> list[bytes]:
    return [request(f"/api/v1/feed?limit={STORIES}", f"Authorization: Bearer {token}") for token in readers.api_tokens]


def _front_pages(readers: Readership) -> list[bytes]:
    app = create_app(Site(readers.home))
    signer, name = SecureCookieSessionInterface().get_signing_serializer(app), app.config["SESSION_COOKIE_NAME"]
    assert signer
    cookies = (signer.dumps({"token": token, "csrf_token": token}) for token in readers.sessions)
    return [request("/", f"Cookie: {name}={cookie}") for cookie in cookies]


@contextmanager
def _posting(home: Home) -> Iterator[set[int | None]]:
    """A post a second, so that `serve` refreshes as often as it ever does. Yields when its refreshes ended."""
    stopping, endings = threading.Event(), set[int | None]()

    def post() -> None:
        with open_store(home.database) as store:
            while not stopping.wait(1):
                endings.add(store.refreshes.state().finished_at)
                new = Post(author="benchmark", created_at=store.time_of("latest") - 1, text=f"It is {times.now()}")
                store.save(Harvest(posts=[new]), times.now())

    (poster := threading.Thread(target=post)).start()
    try:
        yield endings
    finally:
        stopping.set()
        poster.join()
        threading.Event().wait(LONGEST_REST + SECONDS)  # for the last refresh


@contextmanager
def _simplest(home: Home) -> Iterator[int]:
    process = get_context("spawn").Process(target=_serve_cosines, args=(home, port := free_port()))
    process.start()
    try:
        until_ready(port)
        yield port
    finally:
        process.kill()


def _serve_cosines(home: Home, port: int) -> None:
    snapshot, app = published(home), Flask(__name__)
    cosines, urls = Cosines.of(snapshot), [article.url for article in snapshot.recent.articles]
    app.add_url_rule("/healthz", "bare", lambda: "")
    app.add_url_rule("/feed/<int:user>", "feed", lambda user: [urls[place] for place in cosines.best(user, STORIES)])
    Server("127.0.0.1", port).run(app, None, "127.0.0.1")
