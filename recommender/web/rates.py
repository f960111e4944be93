"""Limits on how often something may be tried."""

import math
import time
from ipaddress import ip_address, ip_network

from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from recommender import times
from recommender.accounts import LONGEST_NAME, Account

GUESSES_FOR_A_NAME = parse("10 per 15 minutes")
GUESSES_FROM_AN_ADDRESS = parse("50 per 15 minutes")
CHANGES_BY_A_READER = parse("600 per minute")


class Rates:
    def __init__(self) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def count_guess(self, name: str, address: str | None) -> None:
        """Call it before the password is checked, so that guesses made at once all count."""
        self._count(GUESSES_FROM_AN_ADDRESS, "Too many attempts from your address.", "address", _network(address))
        self._count(GUESSES_FOR_A_NAME, "Too many attempts for that name.", "name", _folded(name))

    def forgive_guesses(self, name: str) -> None:
        self._limiter.clear(GUESSES_FOR_A_NAME, "name", _folded(name))

    def count_change(self, account: Account) -> None:
        self._count(CHANGES_BY_A_READER, "Too many requests.", "reader", str(account.number))

    def _count(self, limit: RateLimitItem, complaint: str, *who: str) -> None:
        if not self._limiter.hit(limit, *who):
            wait = max(math.ceil(self._limiter.get_window_stats(limit, *who).reset_time - time.time()), 1)
            raise TooManyRequests(f"{complaint} Try again {times.ahead(wait)}.", retry_after=wait)


def _folded(name: str) -> str:
    return name.casefold()[: 3 * LONGEST_NAME]


def _network(address: str | None) -> str:
    """One IPv6 customer has a whole /64."""
    try:
        parsed = ip_address(address or "")
    except ValueError:
        return "unknown"
    return str(getattr(parsed, "ipv4_mapped", None) or ip_network((parsed, min(parsed.max_prefixlen, 64)), False))
