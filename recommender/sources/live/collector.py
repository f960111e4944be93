"""Runs the sources when they are due, and stores what they bring. No source waits for another."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import partial
from typing import Any, NoReturn

from recommender.errors import TrendweaveError, describe, is_bug
from recommender.logs import log
from recommender.sources.live import links, stream
from recommender.sources.live.client import Client, FetchError
from recommender.sources.live.connectors import carry_out
from recommender.sources.live.poll import Poll
from recommender.store import Store
from recommender.store.tally import Tallies
from recommender.subscriptions import COMMUNITY, Source
from recommender.times import DAY, HOUR, MINUTE

SECONDS_BETWEEN_LOOKS = 1
SECONDS_AFTER_FAILURE = 15
VISIT_LINKS_EVERY = MINUTE
VISIT_LINKS_OF = 7 * DAY
PROMOTE_EVERY = 5 * MINUTE
EXPIRE_EVERY = 6 * HOUR
WHILE_BEHIND = 5  # seconds between the polls of a source that has more

Poller = Callable[[Poll], Awaitable[Poll]]


class Collector:
    def __init__(self, store: Store, client: Client, poller: Poller | None = None) -> None:
        self._store, self._client, self._clock = store, client, client.clock
        self._poller = poller or partial(carry_out, client)
        self._last_complaint = 0

    async def run(self) -> NoReturn:
        running: dict[int | str | None, asyncio.Task[Any]] = {}
        chores = {
            "links": (VISIT_LINKS_EVERY, self.visit_shared_links),
            "stream links": (PROMOTE_EVERY, self.visit_stream_links),
            "expiry": (EXPIRE_EVERY, self.expire),
        }
        chore_due = dict.fromkeys(chores, 0)
        while True:
            now, self._client.allowed_hosts = self._clock(), self._store.settings.read().allowed_hosts
            due = {source.number: source for source in self._store.sources.due(now)}
            for key, task in list(running.items()):
                if task.done():
                    del running[key]
                elif key not in due and key not in chores:  # paused or removed
                    task.cancel()
            for number in due.keys() - running.keys():
                running[number] = asyncio.create_task(self._surviving(self._run_source(due[number])))
            for name, (period, chore) in chores.items():
                if name not in running and chore_due[name] <= now:
                    running[name], chore_due[name] = asyncio.create_task(self._surviving(chore())), now + period
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)

    async def once(self, sources: Sequence[Source]) -> Tallies:
        """Poll these now, bring the stream up to the present, and do the chores."""
        polls = await asyncio.gather(*(self._run_source(source, until=self._clock()) for source in sources))
        await asyncio.gather(self.visit_shared_links(), self.visit_stream_links())
        await self.expire()
        return sum(polls, Tallies())

    async def add(self, source: Source) -> tuple[Source, Tallies]:
        """Try it first, and refuse it if its address is wrong."""
        if known := self._store.sources.find(source):
            raise TrendweaveError(f"That is source {known.number} already.")
        given_address = source.address
        poll = None if source.kind == "bluesky-stream" else await self._poller(self._poll_of(source))
        if poll and poll.lasting_error:
            raise TrendweaveError(f"Cannot add {given_address}: {poll.error}.")
        source = poll.source if poll else source
        with self._store.writing():
            self._store.sources.subscribe([source])
            source.number = (self._store.sources.find(source) or source).number
            return source, self._record(poll) if poll else Tallies()

    async def visit_shared_links(self) -> None:
        now = self._clock()
        leads = self._store.links.unvisited(now, since=now - VISIT_LINKS_OF, imported_too=False)
        await links.visit_all(self._client, self._store, filter(links.worth_visiting, leads))

    async def visit_stream_links(self) -> None:
        leads = self._store.stream.widely_shared(self._clock(), self._store.settings.read().stream_sharers)
        await links.visit_all(self._client, self._store, leads)

    async def expire(self) -> None:
        self._store.expire(self._clock())

    async def _run_source(self, source: Source, until: int | None = None) -> Tallies:
        if source.kind != "bluesky-stream":
            return await self._poll(source)
        try:
            await stream.listen(self._client, self._store, source, lambda at: bool(until and at >= until))
        except FetchError as error:
            source.note_failure(self._clock(), str(error), error.retry_at, first_wait=2)
            with self._store.writing():
                self._store.sources.note_outcome(source)
        return Tallies()

    async def _poll(self, source: Source) -> Tallies:
        poll = await self._poller(self._poll_of(source))
        try:
            return self._record(poll)
        except Exception as error:
            if not (is_bug(error) and (as_stored := self._store.sources.find(source))):
                raise
            log.exception("What %r brought could not be stored", source.name)
            failed = self._poll_of(as_stored)
            failed.error = f"what it brought could not be stored ({type(error).__name__})"
            return self._record(failed)

    def _poll_of(self, source: Source) -> Poll:
        settings, now = self._store.settings.read(), self._clock()
        return Poll(
            source=source,
            now=now,
            horizon=now - settings.history_days * DAY,
            bluesky_api=settings.bluesky_api,
            due=self._store.sources.rechecks_due(source, now),
        )

    def _record(self, poll: Poll) -> Tallies:
        source, now = poll.source, self._clock()
        if poll.error:
            source.note_failure(now, poll.error, poll.retry_at)
            if source.owner == COMMUNITY:
                log.warning("%r: %s", source.name, poll.error, extra={"event": "poll-failed", "source": source.number})
            elif poll.lasting_error and not source.last_success:
                source.paused = True  # a mistyped handle
        else:
            wait = WHILE_BEHIND if poll.has_more else self._store.settings.read().poll_minutes * MINUTE
            source.note_success(now, next_try=now + wait)
        with self._store.writing():
            if source.owner != COMMUNITY and not self._store.sources.find(source):
                return Tallies()  # its reader removed it during the poll
            self._store.sources.plan_rechecks(source, poll.present, poll.gone, now)
            self._store.sources.note_outcome(source)
            if source.owner == COMMUNITY:
                return self._store.save(poll.harvest, poll.now, collected=True)
            self._store.own_posts.save(source.owner, source.number or 0, poll.harvest.surviving_posts(), poll.now)
            self._store.own_posts.remove_deleted(source.owner, source.number or 0, poll.harvest.removals)
            return Tallies()

    async def _surviving(self, work: Coroutine[Any, Any, Any]) -> None:
        """Such as a full disk, or workers that are away. The work is still due, and is begun again in a while."""
        try:
            await work
        except Exception as error:
            if self._last_complaint < self._clock() - MINUTE:  # hundreds of sources may fail alike
                self._last_complaint = self._clock()
                log.error("Collecting failed: %s", describe(error), exc_info=is_bug(error))
            await asyncio.sleep(SECONDS_AFTER_FAILURE)
