"""What the home and its workers leave for each other in Redis, beside Celery's messages.

All of it expires, and any of it may be lost: whoever waits for a task sends it again.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

import kombu.exceptions
import msgspec
import redis

from recommender import codec
from recommender.digests import content_name
from recommender.errors import TrendweaveError
from recommender.home import DERIVED_FORMAT
from recommender.times import HOUR, MINUTE

PREFIX = f"trendweave-{DERIVED_FORMAT}"  # so that a worker of another version takes no task
HEARTBEAT, SILENCE = 1, 5  # seconds
LARGEST_PIECE = 32_000_000  # bytes; Redis takes no string over 512 MB
TIMEOUTS = {"socket_connect_timeout": 5, "socket_timeout": 30}

_ADDRESS = r"([^/#?@\[\]\s]*@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/\d*)?"
_URL = re.compile(rf"redis://{_ADDRESS}|rediss://{_ADDRESS}(\?ssl_ca_certs=[^&#]+)?")


class UnavailableError(TrendweaveError):
    """Redis or the workers are away. The work is not at fault, and can be tried again as it is."""


class LostError(Exception):
    pass


class Reply(msgspec.Struct):
    output: msgspec.Raw = msgspec.Raw(b"null")
    error: str | None = None
    may_be_the_input: bool = False


class Mailroom:
    def __init__(self, redis_url: str) -> None:
        try:
            self._redis: Any = redis.Redis.from_url(redis_url if _URL.fullmatch(redis_url) else "", **TIMEOUTS)
        except ValueError:
            raise TrendweaveError(
                "A Redis URL looks like redis://:PASSWORD@localhost:6379/0, or rediss://…?ssl_ca_certs=FILE. "
                "In a password, write / as %2F, # as %23, ? as %3F and @ as %40."
            ) from None
        self._last_fetched: tuple[str, Any] | None = None

    def check(self) -> None:
        with naming_redis():
            self._redis.ping()

    def shelve(self, value: object) -> str:
        """For a value that many tasks share. Gives its key, a hash of its content."""
        content = memoryview(codec.to_bytes(value))
        key, unfinished = f"{PREFIX}:shelf:{content_name(content)}", f"{PREFIX}:shelf:{uuid4()}"
        if not self._redis.expire(key, HOUR):
            for start in range(0, len(content), LARGEST_PIECE):
                piece = content[start : start + LARGEST_PIECE]
                self._redis.pipeline().rpush(unfinished, piece).expire(unfinished, HOUR).execute()
            with suppress(redis.ResponseError):  # it was lost just now
                self._redis.rename(unfinished, key)
        return key

    def fetch(self, key: str, kind: type[Any]) -> Any:
        if self._last_fetched is None or self._last_fetched[0] != key:
            self._last_fetched, content = None, bytearray()
            for number in range(self._redis.llen(key)):
                content += self._redis.lindex(key, number) or b""
            if not key.endswith(content_name(content)):
                raise LostError
            self._last_fetched = key, codec.from_buffer(content, kind)
        return self._last_fetched[1]

    def discard(self, keys: Iterable[str]) -> None:
        with suppress(redis.RedisError):
            for key in keys:
                self._redis.unlink(key)

    def reply(self, task: str, reply: Reply) -> None:
        key = f"{PREFIX}:reply:{task}"
        self._redis.pipeline().rpush(key, msgspec.json.encode(reply)).expire(key, 30 * MINUTE).execute()

    def await_reply(self, task: str, seconds: int) -> Reply | None:
        popped = self._redis.blpop([f"{PREFIX}:reply:{task}"], seconds)
        return msgspec.json.decode(popped[1], type=Reply) if popped else None

    def beat(self, tasks: Iterable[str]) -> None:
        """A worker says that it is alive, and which tasks it has taken."""
        beats = self._redis.pipeline()
        for name in ("worker", *tasks):
            beats.set(f"{PREFIX}:alive:{name}", "", ex=SILENCE)
        beats.execute()

    def has_worker(self) -> bool:
        return bool(self._redis.exists(f"{PREFIX}:alive:worker"))

    def knows_of(self, task: str) -> bool:
        """A live worker has taken it, or its reply is there."""
        return bool(self._redis.exists(f"{PREFIX}:alive:{task}", f"{PREFIX}:reply:{task}"))

    def has_tasks(self, queue: str) -> bool:
        return bool(self._redis.llen(queue))


@contextmanager
def naming_redis() -> Iterator[None]:
    try:
        yield
    except redis.AuthenticationError as error:
        raise UnavailableError("Cannot use Redis: its password is missing from the URL, or wrong.") from error
    except (redis.RedisError, kombu.exceptions.OperationalError) as error:
        raise UnavailableError(f"Cannot use Redis: {error}") from error
