"""The connector for each kind of source."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from recommender.logs import log
from recommender.sources.live import bluesky, feeds, mastodon
from recommender.sources.live.client import Client, FetchError
from recommender.sources.live.poll import Poll
from recommender.subscriptions import SourceKind

_CONNECTORS: dict[SourceKind, Callable[[Client, Poll], Awaitable[None]]] = {
    "feed": feeds.poll_feed,
    "bluesky-account": bluesky.poll_account,
    "bluesky-follows": bluesky.poll_follows,
    "bluesky-list": bluesky.poll_list,
    "mastodon-account": mastodon.poll_account,
    "mastodon-hashtag": mastodon.poll_hashtag,
    "mastodon-timeline": mastodon.poll_timeline,
    "mastodon-links": mastodon.poll_links,
}


class Polls(NamedTuple):
    polls: list[Poll]
    allowed_hosts: list[str]


def poll_together(batch: Polls) -> list[Poll]:
    """As a step, for a worker."""

    async def with_client() -> list[Poll]:
        async with Client(batch.allowed_hosts) as client:
            return await asyncio.gather(*(carry_out(client, poll) for poll in batch.polls))

    return asyncio.run(with_client())


async def carry_out(client: Client, poll: Poll) -> Poll:
    """It never raises: a failure is part of the outcome."""
    try:
        await _CONNECTORS[poll.source.kind](client, poll)
    except FetchError as error:
        poll.error, poll.lasting_error, poll.retry_at = str(error), error.lasting, error.retry_at
    except ValueError as error:
        poll.error = f"the reply is {error}"
    except Exception as error:  # a reply that no connector foresaw must not stop the other sources
        log.exception("Polling %s failed", poll.source.name)
        poll.error = f"the reply could not be read ({type(error).__name__})"
    return poll
