"""Options that several commands share."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any, get_args

import click

from profiles.concepts import KINDS, Kind
from profiles.weighting import TREND_WEIGHTINGS, WEIGHTINGS
from recommender.settings import StrategyName
from recommender.times import Moment, seconds

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def moment(_context: click.Context, _option: click.Parameter, text: str | None) -> Moment | None:
    if text is None:
        return None
    if text == "now":
        return "now"
    if text == "latest":
        return "latest"
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is neither a time like 2026-06-09T08:00:00Z nor 'latest'.") from None
    if not 1970 <= time.year < 9999:
        raise click.BadParameter(f"{text!r} is not between the years 1970 and 9999.")
    return seconds(time)


def hours(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    if not (length := re.fullmatch(r"(\d+(?:\.\d+)?) ?([mhdw])", text.lower())):
        raise click.BadParameter(f"{text!r} is not a length like 30m, 24h or 7d.")
    in_hours = float(length[1]) * {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}[length[2]] / 60
    if not 1 / 60 <= in_hours <= 10 * 365 * 24:
        raise click.BadParameter(f"{text!r} is not between a minute and ten years.")
    return in_hours


at = click.option(
    "--at",
    "moment",
    default="now",
    metavar="TIME",
    callback=moment,
    help="Act as of this time (ISO 8601), or as of the newest post ('latest').  [default: now]",
)
seed = click.option("--seed", type=click.IntRange(min=0), default=0, help="For whatever is drawn at random.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
interval = click.option("--interval", metavar="LENGTH", callback=hours, help="Such as 6h or 7d.  [default: 24h]")
strategy = click.option("--strategy", type=click.Choice(get_args(StrategyName)), help="How to score articles.")
d = click.option("--d", type=float, help="From 0, everyone's trends, to 1, only the user's interests.")
k = click.option("--k", type=int, help="How many concepts the trend profile keeps.")
beta = click.option("--beta", type=float, help="How much popularity lifts a score.")


def top(default: int | None) -> Decorator:
    return click.option(
        "--top",
        type=click.IntRange(min=1),
        default=default,
        show_default=True,
        help="Give at most this many.",
    )


def kinds(*default: Kind) -> Decorator:
    return click.option(
        "--kind",
        "kinds",
        type=click.Choice(KINDS),
        multiple=True,
        default=default,
        show_default=bool(default),
        callback=lambda _context, _option, chosen: chosen or None,
        help="The kind of concept; may be repeated.",
    )


def trend_weighting(default: str | None = None) -> Decorator:
    choice = click.Choice(TREND_WEIGHTINGS)
    return click.option("--weighting", type=choice, default=default, show_default=bool(default), help="Of the trends.")


def user_weighting(flag: str) -> Decorator:
    return click.option(flag, "user_weighting", type=click.Choice(WEIGHTINGS), help="Of the user's profile.")


def scoring(command: Callable[..., Any]) -> Callable[..., Any]:
    """The options that stand in for ranking settings of the same name."""
    for option in (beta, k, d, user_weighting("--user-weighting"), strategy):
        command = option(command)
    return command
