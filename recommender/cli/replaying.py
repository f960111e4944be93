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
    from recommender.evaluation.rounds import Period

    store = installation.store
    last = _end_of_data(installation) if end in (None, "latest") else store.time_of(end)
    first, step = last - usual if start is None else store.time_of(start), round(step_hours * HOUR)
    if first >= last:
        raise TrendweaveError(f"The period from {iso(first)} to {iso(last)} is empty. {installation.dates()}")
    if last - first > MOST_STEPS * step:
        raise TrendweaveError(f"That is more than {MOST_STEPS:,} steps. Choose a shorter period or a longer --step.")
    return Period(first, last, step)


def _end_of_data(installation: Installation) -> int:
    """Readers go on saving and liking for as long as the last articles are on their pages."""
    store = installation.store
    latest = store.time_of("latest")
    pages_empty = max([latest, *(store.dates() or ())]) + installation.settings().front_page_hours * HOUR
    return max(latest, store.feedback.last_liked(before=pages_empty) + 1)


def hindsight_of(installation: Installation, period: "Period", linked: bool) -> "Hindsight":
    from recommender.evaluation.rounds import Hindsight

    return Hindsight(installation.store, period, installation.refresher().look_back, linked)


def with_progress(rounds: Iterable["Round"], period: "Period") -> Iterator["Round"]:
    progress, done = Progress("Replaying", "steps", len(period.moments)), 0
    for round_ in rounds:
        yield round_
        step = period.moments.index(round_.at) + 1
        progress.advance(step - done)
        done = step
