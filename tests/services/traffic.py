"""A served installation with a reader who keeps reading and saving, whatever happens to it."""

import json
import shutil
import sqlite3
import threading
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from recommender import times
from tests.harness import Trendweave, article, eventually, get, mounting, post
from tests.web.visitors import PASSWORD


def news(slug, **fields):
    return article(slug, published_at=times.iso(times.now() - 5), **fields)


def chatter(author, posts):
    at = times.iso(times.now() - 60)
    return [post(f"{author}{n % 50}", f"Remark {n} on harbour {author}", created_at=at) for n in range(posts)]


def query(database, sql):
    with closing(sqlite3.connect(database)) as connection:
        return [row[0] for row in connection.execute(sql)]


def prepared(trendweave):
    """Gives the token of an administrator, whose front page has one article."""
    trendweave.run("readers", "add", "ada", "--administrator", typing=PASSWORD)
    trendweave.load([news("first-light")])
    return trendweave.run("readers", "token", "ada").stdout.strip()


class Gate:
    """While it is shut, a step that meets the word "Wedge" waits."""

    def __init__(self, folder):
        self._folder = folder

    @contextmanager
    def holding(self, trendweave, slug):
        """Imports that article, and yields the id of the process that is held in the middle of its step."""
        self._folder.mkdir()
        try:
            trendweave.load([news(slug, summary="Wedge")])
            yield int(eventually(lambda: next(self._folder.iterdir(), None)).name)
        finally:
            shutil.rmtree(self._folder)


class Traffic:
    def __init__(self, address, token):
        self._api, self._bearer = f"{address}/api/v1", {"Authorization": f"Bearer {token}"}
        self.pages, self.acknowledged, self.refused = Counter(), [], Counter()
        self._stopping, self._thread = threading.Event(), threading.Thread(target=self._keep_reading)

    def __enter__(self):
        self._thread.start()
        eventually(lambda: self.acknowledged)
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()

    def shows(self, title):
        return title in get(f"{self._api}/feed?limit=100", **self._bearer)[1]

    def assert_nothing_lost(self, database):
        assert list(self.pages) == [(200, True)]
        assert query(database, "pragma integrity_check") == ["ok"]
        assert sorted(query(database, "select target from feedback")) == sorted(self.acknowledged)

    def _keep_reading(self):
        for number in count():
            status, page = get(f"{self._api}/feed?limit=100", **self._bearer)
            self.pages[status, "First light" in page] += 1
            body = json.dumps({"action": "save", "target": (url := f"https://saved.example/{id(self)}/{number}")})
            try:
                build_opener(ProxyHandler({})).open(
                    Request(f"{self._api}/feedback", body.encode(), self._bearer)
                ).close()
                self.acknowledged.append(url)
            except HTTPError as error:
                self.refused[error.code] += 1
            if self._stopping.wait(0.15):
                return


@contextmanager
def two_workers(trendweave, redis_url):
    """Where the home is, they see an empty folder."""
    with ExitStack() as running:
        workers = []
        for name in ("one", "two"):
            host = Trendweave(trendweave.folder / name, within=mounting(trendweave.home.path, 1))
            workers.append(running.enter_context(host.process("--redis", redis_url, "worker", "--concurrency", 1)))
        eventually(lambda: all("ready" in worker.log.read_text() for worker in workers))
        yield workers
