"""`predict` and `top`."""

from pathlib import Path

import click

from recommender.cli import options
from recommender.cli.files import FILE, articles_in
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import FaultReport, print_json, say, warn
from recommender.popularity.counts import Counts
from recommender.popularity.paper import MODELS
from recommender.prose import counted
from recommender.records import Article, exported
from recommender.times import DAY, Moment, age, iso

Forecast = dict[str, object]


@click.command()
@click.argument("file", type=FILE)
@options.at
@click.option("--model", type=click.Choice(["auto", *MODELS]), default="auto", help="Ours, or one of the paper's.")
@options.as_json
@pass_installation
def predict(installation: Installation, file: Path, moment: Moment, model: str, as_json: bool) -> None:
    """Forecast the 48-hour shares of the articles in FILE, without storing them."""
    faults = FaultReport()
    articles = articles_in(file, faults)
    forecasts = (
        _ours(installation, articles, moment) if model == "auto" else _papers(installation, articles, moment, model)
    )
    if as_json:
        print_json({"url": article.url} | forecast for article, forecast in zip(articles, forecasts, strict=True))
    else:
        say(f"{'Expected':>9}  {'80% interval':>16}  {'Top 10%':>7}  Article")
        for article, one in zip(articles, forecasts, strict=True):
            interval, chance = (
                (f"{one['low']:,} to {one['high']:,}", f"{one['top_chance']:.0%}")
                if one.get("low") is not None
                else ("", "")
            )
            say(f"{one['predicted_shares']:>9,.1f}  {interval:>16}  {chance:>7}  {article.title}  {article.url}")
    faults.fail_if_any()


def _ours(installation: Installation, articles: list[Article], moment: Moment) -> list[Forecast]:
    outlook = installation.snapshot(moment, installation.settings()).outlook
    if outlook.forecaster.trial is None:
        warn(
            f"With {counted(outlook.forecaster.examples, 'settled share count')} to learn from, this is the prior: "
            "how many outlets carry the story, how fast, and how high they place it. It orders articles, "
            "but its numbers are not shares. A count settles 48 hours after its article's date or, if it has none, "
            f"after its import. {installation.coverage(outlook.at)}"
        )
    return outlook.forecasts(articles)


def _papers(installation: Installation, articles: list[Article], moment: Moment, name: str) -> list[Forecast]:
    from recommender.pipeline.forecasting import paper_model

    store = installation.store
    with store.reading():
        counts = Counts(store.history(store.time_of(moment)), store.stream)
        model = paper_model(installation.home, store, counts, name)
    return [{"predicted_shares": shares, "scale": counts.scale} for shares in model.predict(articles).tolist()]


@click.command()
@click.argument("query", nargs=-1)
@options.at
@click.option("--days", type=click.IntRange(1, 3650), default=3, show_default=True, help="How far back to look.")
@options.top(20)
@options.as_json
@pass_installation
def top(installation: Installation, query: tuple[str, ...], moment: Moment, days: int, top: int, as_json: bool) -> None:
    """Show the most interesting news on QUERY, by shares and by the editors' order."""
    from recommender.popularity.top import top_news

    outlook, words = installation.snapshot(moment, installation.settings()).outlook, " ".join(query)
    if not (picks := top_news(installation.store, outlook, words, outlook.at - days * DAY, top)):
        subject = f" on {words!r}" if words else ""
        period = f"the {counted(days, 'day')} before {iso(outlook.at)}"
        warn(f"No article{subject} from {period}. {installation.coverage(outlook.at)}")
    for place, (article, score, shares, basis, position) in enumerate(picks, 1):
        if as_json:
            print_json(
                [exported(article) | {"score": score, "predicted_shares": shares, "basis": basis, "position": position}]
            )
            continue
        count = {"count": f"{shares:,.0f} shares", "prior": "no counts yet"}.get(
            basis, f"{shares:,.0f} shares expected"
        )
        facts = [
            article.outlet,
            age(outlook.at - (article.published_at or 0)),
            count,
            position and f"editors' no. {position}",
        ]
        say(
            f"{place:>2}. {article.title}",
            f"    {' · '.join(str(fact) for fact in facts if fact)}",
            f"    {article.url}",
        )


COMMANDS = [predict, top]
