"""`evaluate popularity` and `evaluate early`."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click
import numpy as np

from recommender.cli import options
from recommender.cli.files import FILE
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import print_json, print_table, say, warn
from recommender.errors import TrendweaveError
from recommender.popularity.counts import Counts
from recommender.popularity.early import CHECKPOINTS, FEWEST_WATCHED
from recommender.popularity.forecaster import FEWEST_EXAMPLES, Examples
from recommender.popularity.outlook import examples_of
from recommender.popularity.paper import MODELS
from recommender.prose import counted
from recommender.times import HOUR, Moment, iso

MOST_TOPICS = 10
_TITLES = {
    4: "forecasts of the highly shared",
    6: "rankings of articles under two days old",
    8: "rankings of the editors' lists, with real counts for old articles",
}
_NEEDS = {
    4: f"{FEWEST_EXAMPLES} counts in half of the articles, from two days or more before the next quarter",
    6: f"{FEWEST_EXAMPLES} counts in 30% of the articles, and two days later over ten articles within 48 hours",
    8: "what table 6 needs, and over ten articles placed within 48 hours",
}


@click.command()
@click.option(
    "--topic",
    "topics",
    multiple=True,
    help="A stored topic or a query; may be repeated.  [default: each stored topic]",
)
@click.option("--model", "models", type=click.Choice(["auto", *MODELS]), multiple=True, help="[default: all]")
@click.option("--repetitions", type=click.IntRange(1, 1000), default=10, show_default=True, help="The paper has 50.")
@options.seed
@options.at
@options.as_json
@pass_installation
def popularity(
    installation: Installation,
    topics: tuple[str, ...],
    models: tuple[str, ...],
    repetitions: int,
    seed: int,
    moment: Moment,
    as_json: bool,
) -> None:
    """Moniz and Torgo's tables 4, 6 and 8, for the stored articles."""
    from recommender.evaluation.popularity import Experiment, Placed

    at, found = installation.store.time_of(moment), False
    for topic, examples in _by_topic(installation, at, topics):
        place = {article.key: number for number, article in enumerate(examples.articles)}
        placings = [(place[page], *rest) for page, *rest in installation.store.placings.of(place, at)]
        placed = Placed(*np.array(placings, dtype=np.int64).reshape(-1, 3).T)
        experiment = Experiment(examples, placed, models or [*MODELS, "auto"], repetitions, seed)
        rows = experiment.rows(topic, installation.runner) if place else []
        for table in sorted({4, 6, *([8] if placings else [])} - {row.table for row in rows}):
            warn(f"No table {table} for {topic} ({counted(len(place), 'settled count')}): it needs {_NEEDS[table]}.")
        found = found or bool(rows)
        for table, some in groupby(rows, lambda row: row.table):
            lines = [{"model": row.model} | row.measures for row in some]
            if as_json:
                print_json({"table": table, "topic": topic} | line for line in lines)
            else:
                say(f"Table {table}, {topic} ({counted(len(place), 'article')}): {_TITLES[table]}")
                print_table(lines)
    if not found:
        raise TrendweaveError(f"There is nothing to evaluate before {iso(at)}. {installation.coverage(at)}")


def _by_topic(installation: Installation, at: int, topics: tuple[str, ...]) -> Iterator[tuple[str, Examples]]:
    store = installation.store
    settled = _settled(installation, at)
    stored = [(article.topic or "").lower() for article in settled.articles]
    sizes = Counter(filter(None, stored))
    usual = sorted(sizes, key=lambda topic: (-sizes[topic], topic))[:MOST_TOPICS]
    for topic in [topic.lower() for topic in topics] or usual or [""]:
        if topic in sizes:
            rows = [n for n, own in enumerate(stored) if own == topic]
        else:
            matching = set(store.search.pages(topic, 0, at))
            rows = [n for n, article in enumerate(settled.articles) if article.key in matching]
        yield topic or "all articles", Examples([settled.articles[n] for n in rows], settled.shares[rows])


def _settled(installation: Installation, at: int) -> Examples:
    store = installation.store
    with store.reading():
        counts = Counts(store.history(at), store.stream)
        places = np.flatnonzero(counts.settled)
        return examples_of(store, counts, places[np.argsort(counts.history.articles.times[places], kind="stable")])


@click.command()
@click.argument("curves", type=FILE, required=False)
@options.seed
@options.at
@options.as_json
@pass_installation
def early(installation: Installation, curves: Path | None, seed: int, moment: Moment, as_json: bool) -> None:
    """Forecasts after 1, 3 and 6 hours, from the stored shares or from a table of CURVES (TS1 to TS144)."""
    from recommender.evaluation.curves import read_curves
    from recommender.evaluation.early_shares import compare

    if curves:
        glimpses, shares = read_curves(curves)
    else:
        settled = _settled(installation, installation.store.time_of(moment))
        glimpses, shares = settled.glimpses, settled.shares
    if not (rows := list(compare(glimpses, shares, seed)) if glimpses else []):
        observed = int((glimpses[CHECKPOINTS.index(6 * HOUR)].age > 0).sum()) if glimpses else 0
        raise TrendweaveError(
            f"Of {counted(len(shares), 'settled article')}, the times of the shares of {observed:,} are known by "
            f"their sixth hour. This needs {FEWEST_WATCHED} such in the first half, and as many in the second."
        )
    lines = [dict(zip(("hours", "method", "articles", "log error", "NDCG@10"), row, strict=True)) for row in rows]
    (print_json if as_json else print_table)(lines)
