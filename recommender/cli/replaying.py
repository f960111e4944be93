"""What `evaluate` and `tune` share: the period, and its rounds."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click

from recommender.cli import options
from recommender.cli.installation import Installation
from recommender.errors import TrendweaveError
from recommender.progress import Progress
from recommender.times import HOUR, Moment, iso

if TYPE_CHECKING:
    from recommender.evaluation.rounds import Hindsight, Period, Round

MOST_STEPS = 1_000


def period_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in (
        click.option(
            "--step",
            "step_hours",
            default="24h",
            show_default=True,
            metavar="LENGTH",
            callback=options.hours,
            help="The time between two rankings.",
        ),
        click.option("--to", "end", metavar="TIME", callback=options.moment, help="[default: the newest record]"),
        click.option("--from", "start", metavar="TIME", callback=options.moment, help="The first moment to rank at."),
        click.option(
            "--linked/--no-linked", default=True, help="Whether to rank articles that are known only from links."
        ),
    ):
        command = option(command)
    return command


def period_of(
    installation: Installation, start: Moment | None, end: Moment | None, step_hours: float, usual: int
) -> "Period":
    """`usual` is its length when no start is given."""
    from recommender.evaluation.rounds import Period, end_of_data

    store = installation.store
    last = end_of_data(store) if end in (None, "latest") else store.time_of(end)
    first, step = last - usual if start is None else store.time_of(start), round(step_hours * HOUR)
    if first >= last:
        raise TrendweaveError(f"The period from {iso(first)} to {iso(last)} is empty. {installation.dates()}")
    if last - first > MOST_STEPS * step:
        raise TrendweaveError(f"That is more than {MOST_STEPS:,} steps. Choose a shorter period or a longer --step.")
    return Period(first, last, step)


def hindsight_of(installation: Installation, period: "Period", linked: bool) -> "Hindsight":
    from recommender.evaluation.rounds import Hindsight

    return Hindsight(installation.store, period, installation.refresher().look_back, linked)


def with_progress(rounds: Iterable["Round"], period: "Period") -> Iterator["Round"]:
    from recommender.evaluation.rounds import reporting

    return reporting(rounds, period, Progress("Replaying", "steps", len(period.moments)).reach)
