"""Times are whole seconds since 1970, in UTC."""

import math
import time
from datetime import UTC, datetime
from typing import Literal

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
SETTLES_AFTER = 48 * HOUR
"""An article's popularity is its shares in this time after publication."""

Moment = int | Literal["now", "latest"]
"""The time as of which to act. "latest" is just after the newest stored post."""


def now() -> int:
    """Rounded up, so that what was dated a moment ago is in the past."""
    return math.ceil(time.time())


def seconds(moment: datetime) -> int:
    """A time with no zone is in UTC."""
    return math.floor((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())


def iso(at: int) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat().replace("+00:00", "Z")


def age(elapsed: int) -> str:
    """For people: "5 min ago"."""
    return f"{_length(elapsed)} ago" if elapsed >= MINUTE else "just now"


def ahead(wait: int) -> str:
    return f"in {_length(wait + MINUTE - 1)}" if wait > 0 else "now"


def _length(span: int) -> str:
    if span < HOUR:
        return f"{span // MINUTE} min"
    return f"{span // HOUR} h" if span < 2 * DAY else f"{span // DAY} days"


def day(at: int) -> str:
    """For people: "31 Oct 2020"."""
    moment = datetime.fromtimestamp(at, UTC)
    return f"{moment.day} {moment:%b %Y}"


def dateline(at: int) -> str:
    """For people: "Saturday 31 October 2020, 16:00 UTC"."""
    moment = datetime.fromtimestamp(at, UTC)
    return f"{moment:%A} {moment.day} {moment:%B %Y, %H:%M} UTC"
