import asyncio

import pytest

from recommender.sources.live.addresses import source_at
from recommender.sources.live.client import Client
from recommender.sources.live.collector import Collector
from recommender.store import open_store
from tests.harness import NOW_SECONDS


class Live:
    """An installation with a clock that the test moves."""

    def __init__(self, trendweave, store, web):
        self.trendweave, self.store, self.now = trendweave, store, NOW_SECONDS
        store.settings.change({"allowed_hosts": web.host}, "a test")
        store.settings.change({"bluesky_api": web.url}, "a test")

    def add(self, address, kind=None, token=None):
        source = source_at(address, kind)
        source.token = token
        return self._run(lambda collector: collector.add(source))[0]

    def collect(self, after=0):
        self.now += after
        return self._run(lambda collector: collector.once(self.store.sources.due(self.now)))

    @property
    def source(self):
        return self.store.sources.all()[0]

    def texts(self):
        return [post.text for post in self.store.posts]

    def titles(self):
        return sorted(article.title for article in self.store.articles)

    def _run(self, work):
        async def with_client():
            async with Client(self.store.settings.read().allowed_hosts, lambda: self.now) as client:
                return await work(Collector(self.store, client))

        return asyncio.run(with_client())


@pytest.fixture
def live(trendweave, web):
    with open_store(trendweave.home.database) as store:
        yield Live(trendweave, store, web)
