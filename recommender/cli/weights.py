"""`weights` and `tune`."""

import sys
from inspect import getdoc
from typing import TYPE_CHECKING

import click

from recommender.cli import options, replaying
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import print_json, print_table, say, warn
from recommender.ranking.signals import SIGNALS, changed_weights, signal_called, weights_of
from recommender.ranking.signals.signal import Weights
from recommender.settings import HEAVIEST, Settings
from recommender.times import DAY, Moment, iso

if TYPE_CHECKING:
    from recommender.evaluation.tuning import Tuning


@click.command()
@click.argument("signal", required=False)
@click.option("--unshared", type=click.FloatRange(0, HEAVIEST), help="Its weight for articles that nobody has shared.")
@click.option("--circulating", type=click.FloatRange(0, HEAVIEST), help="Its weight for the others.")
@click.option("--reset", is_flag=True, help="Go back to the defaults.")
@options.as_json
@pass_installation
def weights(
    installation: Installation,
    signal: str | None,
    unshared: float | None,
    circulating: float | None,
    reset: bool,
    as_json: bool,
) -> None:
    """Show the weights of blend's signals, or set those of SIGNAL."""
    signals = [signal_called(signal)] if signal else list(SIGNALS.values())
    given = {
        kind: weight
        for kind, weight in zip(Weights._fields, (unshared, circulating), strict=True)
        if weight is not None
    }
    if given and not signal:
        raise click.UsageError("Name the signal whose weight is to change.")
    current = weights_of(installation.settings())
    if given or reset:
        current |= {one.name: (one.weights if reset else current[one.name])._replace(**given) for one in signals}
        installation.store.settings.change({"weights": changed_weights(current)}, installation.author)
    rows = [{"signal": s.name, "side": s.side, **current[s.name]._asdict(), "meaning": getdoc(s)} for s in signals]
    (print_json if as_json else print_table)(rows)


@click.command()
@replaying.period_options
@click.option("--save", is_flag=True, help="Save the fitted weights without asking, if they gain.")
@options.seed
@options.as_json
@pass_installation
def tune(
    installation: Installation,
    start: Moment | None,
    end: Moment | None,
    step_hours: float,
    linked: bool,
    save: bool,
    seed: int,
    as_json: bool,
) -> None:
    """Fit blend's weights on the first two of the last three weeks, and check them on the third."""
    from recommender.evaluation import fitting, tuning

    settings = installation.settings(strategy="blend")
    tuning.check_fittable(settings)
    period = replaying.period_of(installation, start, end, step_hours, usual=tuning.USUAL_DAYS * DAY)
    rounds = replaying.hindsight_of(installation, period, linked).replay(settings.for_snapshot(), fitting.POOLS)
    outcome = tuning.tune(replaying.with_progress(rounds, period), period, settings, seed, installation.runner)
    if not outcome.checks:
        warn(f"Too little data, so the weights stay as they are. {outcome.shortage(period)} {installation.dates()}")
        return
    if as_json:
        print_json(
            result.as_json() | {"weights": weights_of(own)}
            for pair in outcome.checks
            for result, own in zip(pair, (settings, outcome.fitted), strict=True)
        )
    else:
        say(f"Fitted from {iso(period.start)}, and checked from {iso(outcome.checked_from)} to {iso(period.end)}.", "")
        _show(outcome, settings)
    if not outcome.is_gain:
        warn("The fitted weights do no better on the later days, so the weights stay as they are.")
    elif save or (sys.stdin.isatty() and click.confirm("Save the fitted weights?", err=True)):
        installation.store.settings.change({"weights": outcome.fitted.weights}, installation.author, "Fitted by tune")
        warn("Saved. `trendweave weights --reset` brings the defaults back.")
    else:
        warn("Nothing was saved. To save the fitted weights, add --save.")


def _show(outcome: "Tuning", settings: Settings) -> None:
    from recommender.evaluation.bootstrap import verdict
    from recommender.evaluation.report import spanning

    before, after = weights_of(settings), weights_of(outcome.fitted)
    print_table(
        [
            {"signal": name}
            | {
                kind: f"{old:g}" if old == new else f"{old:g} → {new:g}"
                for kind, old, new in zip(Weights._fields, before[name], after[name], strict=True)
            }
            for name in SIGNALS
        ]
    )
    print_table(
        [
            {
                "later articles": current.pool,
                "questions": current.questions,
                "MRR now": current.means["MRR"],
                "fitted": fitted.means["MRR"],
                "gain": fitted.gain,
                "95% interval": spanning(fitted.gain_interval, "+"),
                "verdict": verdict(fitted.gain_interval),
            }
            for current, fitted in outcome.checks
        ]
    )


COMMANDS = [weights, tune]
