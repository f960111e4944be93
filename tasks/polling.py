"""Hands the polls of feeds to workers, in batches."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import urlsplit

from recommender.pipeline.runner import LocalRunner, Runner, StepFailedError
from recommender.sources.live.client import Client
from recommender.sources.live.collector import Collector
from recommender.sources.live.connectors import Polls, carry_out, poll_together
from recommender.sources.live.poll import Poll
from recommender.store import Store

BATCH = 50  # feeds
GATHERING = 0.1  # seconds

_Places = dict[int, tuple[asyncio.Task[list[Poll]], int]]
"""By the id of a poll: its batch, and its place in that."""


def collector_for(store: Store, client: Client, runner: Runner) -> Collector:
    return Collector(store, client, None if isinstance(runner, LocalRunner) else WorkerPoller(client, runner))


class WorkerPoller:
    """Accounts and timelines are polled here, since their tokens and their services' rate limits stay on one host."""

    def __init__(self, client: Client, runner: Runner) -> None:
        self._client, self._runner = client, runner
        self._gathered: list[Poll] = []
        self._dispatching: asyncio.Task[_Places] | None = None

    async def __call__(self, poll: Poll) -> Poll:
        if poll.source.kind != "feed":
            return await carry_out(self._client, poll)
        if not (self._gathered and self._dispatching):
            self._dispatching = asyncio.create_task(self._dispatch())
        self._gathered.append(poll)
        # Shielded, so that pausing one feed does not cancel the others.
        batch, place = (await asyncio.shield(self._dispatching))[id(poll)]
        return (await asyncio.shield(batch))[place]

    async def _dispatch(self) -> _Places:
        await asyncio.sleep(GATHERING)
        polls, self._gathered = self._gathered, []
        places: _Places = {}
        for batch in _by_whole_hosts(polls):
            outcome = asyncio.create_task(asyncio.to_thread(self._carry_out, batch))
            places |= {id(poll): (outcome, place) for place, poll in enumerate(batch)}
        return places

    def _carry_out(self, batch: list[Poll]) -> list[Poll]:
        """A feed that crashes its worker fails alone."""
        try:
            (outcomes,) = self._runner.map(poll_together, [Polls(batch, list(self._client.allowed_hosts))])
        except StepFailedError as error:
            if middle := len(batch) // 2:
                return self._carry_out(batch[:middle]) + self._carry_out(batch[middle:])
            batch[0].error = str(error)
            return batch
        return outcomes


def _by_whole_hosts(polls: list[Poll]) -> Iterator[list[Poll]]:
    """So that a publisher gets no more requests at a time from many workers than from one."""
    by_host = defaultdict(list)
    for poll in polls:
        by_host[urlsplit(poll.source.address).hostname].append(poll)
    batch: list[Poll] = []
    for own in by_host.values():
        if len(batch := batch + own) >= BATCH:
            yield batch
            batch = []
    if batch:
        yield batch
