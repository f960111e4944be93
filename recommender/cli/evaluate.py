"""`evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from recommender.cli import evaluate_popularity, options, replaying
from recommender.cli.installation import Installation
from recommender.cli.output import print_json, print_table, say, warn
from recommender.errors import TrendweaveError
from recommender.settings import Settings, StrategyName
from recommender.times import DAY, HOUR, Moment, iso

if TYPE_CHECKING:
    from recommender.evaluation.scoreboard import Result


@click.group(commands=[evaluate_popularity.popularity, evaluate_popularity.early], invoke_without_command=True)
@replaying.period_options
@click.option(
    "--strategy",
    "strategies",
    type=click.Choice(get_args(StrategyName)),
    multiple=True,
    help="May be repeated; the others are compared with the first.  [default: all]",
)
@click.option(
    "--k",
    "cutoffs",
    type=click.IntRange(1, 1000),
    multiple=True,
    default=(1, 5, 10),
    help="The k of S@k; may be repeated.  [default: 1, 5, 10]",
)
@click.option("--protocol", type=click.Choice(["replay", "paper"]), default="replay", show_default=True)
@click.option(
    "--pool",
    "pools",
    type=click.Choice(["fresh", "circulating", "mixed"]),
    multiple=True,
    help="Of a replay; may be repeated.  [default: fresh, circulating]",
)
@click.option(
    "--sweep",
    "sweeps",
    type=click.Choice(["weighting", "profile", "d-k", "signals"]),
    multiple=True,
    help="Also try each value of this; may be repeated.",
)
@click.option("--page", is_flag=True, help="Also score each strategy's front pages.")
@click.option("--set", "trials", metavar="NAME=VALUE", multiple=True, help="Try a setting without storing it.")
@click.option("--trec", type=click.Path(file_okay=False, path_type=Path), help="Write TREC files into this folder.")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Write a report with plots to this file.")
@options.seed
@options.as_json
@click.pass_context
def evaluate(context: click.Context, /, **chosen: Any) -> None:
    """Replay the last week, and measure how high each strategy ranks what users went on to share, save or like.

    The subcommands measure forecasts.
    """
    if not context.invoked_subcommand:
        _evaluate(context.obj, **chosen)
    elif any(context.get_parameter_source(name) != click.core.ParameterSource.DEFAULT for name in chosen):
        raise click.UsageError(f"The options of {context.invoked_subcommand} go after its name.")


def _evaluate(
    installation: Installation,
    start: Moment | None,
    end: Moment | None,
    step_hours: float,
    linked: bool,
    strategies: tuple[str, ...],
    cutoffs: tuple[int, ...],
    protocol: str,
    pools: tuple[Any, ...],
    sweeps: tuple[Any, ...],
    page: bool,
    trials: tuple[str, ...],
    trec: Path | None,
    html: Path | None,
    seed: int,
    as_json: bool,
) -> None:
    from recommender.evaluation.answering import answers_of
    from recommender.evaluation.contenders import line_up
    from recommender.evaluation.rounds import FEWEST_RELEVANT_IN_PAPER, PAPER_LEAKS
    from recommender.evaluation.scoreboard import DEPTH, Scoreboard
    from recommender.evaluation.trec import TrecWriter

    if protocol == "paper" and pools:
        raise click.UsageError("The paper's protocol has one pool, so --pool is for a replay.")
    if html and not html.parent.is_dir():
        raise TrendweaveError(f"There is no folder {html.parent} for the report.")
    settings = installation.settings().changed(dict(trial.partition("=")[::2] for trial in trials))
    period = replaying.period_of(installation, start, end, step_hours, usual=7 * DAY)
    hindsight, dates = replaying.hindsight_of(installation, period, linked), f"{iso(period.start)} to {iso(period.end)}"
    wanted: dict[Any, str]
    if protocol == "paper":
        rounds, notes = hindsight.paper(settings.for_snapshot()), [f"The paper's protocol on {dates}.", PAPER_LEAKS]
        wanted = {"period": f"{FEWEST_RELEVANT_IN_PAPER} or more new articles"}
    else:
        wanted = {pool: f"an article of the {pool} pool" for pool in pools or ("fresh", "circulating")}
        rounds = hindsight.replay(settings.for_snapshot(), wanted)
        notes = [f"A replay of {dates}, with a ranking every {period.step / HOUR:g} hours."]

    contenders = line_up(settings, strategies, sweeps, page)
    board = Scoreboard(contenders, sorted(set(cutoffs)), seed)
    recorders: list[Scoreboard | TrecWriter] = [board, TrecWriter(trec)] if trec else [board]
    for round_ in replaying.with_progress(rounds, period):
        answers = answers_of(contenders, round_, max(DEPTH, *cutoffs), seed, installation.runner)
        for recorder in recorders:
            recorder.add(round_, answers)
    results = board.results()
    for pool in sorted(wanted.keys() - {result.pool for result in results}):
        warn(f"Nobody shared, saved or liked {wanted[pool]} from {dates}.")
    if results:
        _present(results, notes, settings, html, as_json)
    else:
        warn(f"So there is nothing to report. {installation.dates('; choose a period with --from and --to')}")


def _present(results: list["Result"], notes: list[str], settings: Settings, html: Path | None, as_json: bool) -> None:
    from recommender.evaluation.report import html_report, sections

    if as_json:
        warn(" ".join(notes))
        print_json(result.as_json() for result in results)
    else:
        say(*notes, "")
        for heading, own in sections(results).items():
            say(heading, "=" * len(heading))
            for section in own:
                say(section.title)
                for table in section.tables:
                    print_table(table)
    if html:
        html.write_text(html_report(results, notes, settings), encoding="utf-8")
        warn(f"The report is in {html}.")
