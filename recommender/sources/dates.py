"""Times as people and spreadsheets spell them."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_tz
from typing import Literal

from dateutil import parser

from recommender.times import HOUR, seconds

DateOrder = Literal["dmy", "mdy"]

_LATEST = 4_102_444_800  # the year 2100
_UNIX_TIME = re.compile(r"(\d{9,10})(\d{3}|\.\d+)?")
_YEAR_FIRST = re.compile(r"\d{4}\D")
_WITH_OFFSET = re.compile(r"\w{3},? (\d\d? \w{3} \d{4}|\w{3} \d\d) [\d:]{8} ([+-]\d{4}|GMT)( \d{4})?")
_ZONES = {"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_ZONES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"WET": 0, "WEST": 1, "MEZ": 1, "MESZ": 2, "MSK": 3, "SAST": 2, "HKT": 8, "SGT": 8, "KST": 9, "AWST": 8}
_ZONES |= {"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3, "AKST": -9, "AKDT": -8, "HST": -10}
# dateutil follows POSIX, where "GMT+2" is west of Greenwich. People mean east.
_BEFORE_OFFSET = re.compile(r"(GMT|UTC)(?=[+-]\d)")


def read_time(text: str, order: DateOrder | None = None) -> int:
    """A time with no zone is in UTC. Raises ValueError, with what is wrong."""
    if unix := _UNIX_TIME.fullmatch(text):
        return int(unix[1])
    try:
        at = seconds(datetime.fromisoformat(text))
    except ValueError:
        at = _as_in_mail(text) or _spelled(_BEFORE_OFFSET.sub("", text), order)
    if not 0 <= at < _LATEST:
        raise ValueError("is not between the years 1970 and 2100")
    return at


def _as_in_mail(text: str) -> int | None:
    """The dates of RSS and of X are too many for dateutil's pace."""
    parts = parsedate_tz(text) if _WITH_OFFSET.fullmatch(text) else None
    return seconds(datetime(*parts[:6], tzinfo=UTC)) - (parts[9] or 0) if parts else None


def _spelled(text: str, order: DateOrder | None) -> int:
    orders = ["mdy"] if _YEAR_FIRST.match(text) else [order] if order else ["dmy", "mdy"]
    readings = {_reading(text, day_first=order == "dmy") for order in orders}
    if len(readings) > 1:
        raise ValueError("could have the day or the month first; pass --dates dmy or --dates mdy")
    return readings.pop()


def _reading(text: str, day_first: bool) -> int:
    if len(text) > 100:
        raise ValueError("is not a date")
    try:
        # dateutil fills in what is missing from a default, so two defaults show whether anything is.
        one, other = (
            seconds(parser.parse(text, default=default, dayfirst=day_first, tzinfos=_offset))
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
        )
    except LookupError as zone:
        raise ValueError(f"has the unknown time zone {zone}; write its offset, such as +02:00") from None
    except (ValueError, ArithmeticError):
        raise ValueError("is not a date; write it like 2026-06-09T08:00:00Z") from None
    if one != other:
        raise ValueError("lacks a year, a month or a day")
    return one


def _offset(zone: str | None, offset: int | None) -> int:
    return offset if offset is not None else _ZONES[zone or "UTC"] * HOUR
