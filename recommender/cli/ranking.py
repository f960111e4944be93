"""`feed` and `rank`."""

from pathlib import Path
from typing import Any

import click

from recommender.cli import options
from recommender.cli.files import FILE, articles_in, users_in
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import FaultReport, print_json, say, warn
from recommender.errors import TrendweaveError
from recommender.prose import counted
from recommender.ranking.front_page import Editor
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.ranker import Ranker
from recommender.ranking.readers import EVERYONE
from recommender.times import Moment, age, iso


@click.command()
@click.argument("user", required=False)
@options.at
@options.top(20)
@options.trend_weighting()
@options.kinds()
@options.scoring
@options.as_json
@pass_installation
def feed(
    installation: Installation, /, user: str | None, moment: Moment, top: int, as_json: bool, **scoring: Any
) -> None:
    """Show USER's front page or, with no USER, everyone's."""
    settings = installation.settings(**scoring)
    snapshot = installation.snapshot(moment, settings)
    cards = []
    if snapshot.recent.articles:
        reader = EVERYONE if user is None else installation.readers(snapshot, [user], moment, scoring["d"] is None)[0]
        if user is not None and not (reader.is_known or installation.store.accounts.named(user)):
            hint = "A reader with no posts starts with `trendweave feedback NAME interest WORDS`."
            raise TrendweaveError(f"{snapshot.no_such_user(user)} {hint}")
        cards = Editor.of(snapshot, settings).front_page(reader, top)
    if not cards:
        period = f"the {settings.front_page_hours} hours before {iso(snapshot.at)}"
        warn(f"No unread article from {period}. {installation.coverage(snapshot.at)}")
    if as_json:
        print_json(card.exported() for card in cards)
        return
    for place, card in enumerate(cards, 1):
        article = card.article
        facts = f"{article.outlet} · {age(snapshot.at - (article.published_at or 0))} · score {card.score:.3f}"
        say(
            f"{place:>2}. {card.headline}",
            f"    {facts}",
            f"    {' · '.join(card.why.reasons)}",
            f"    {article.url}",
        )
        if outlets := list(dict.fromkeys(version.outlet for version in card.versions)):
            say(f"    Also at {', '.join(outlets)}")


@click.command()
@click.argument("file", type=FILE)
@click.option("--users", "users_file", type=FILE, required=True, help="A file with one user on each line.")
@options.at
@options.top(None)
@options.trend_weighting()
@options.kinds()
@options.scoring
@options.as_json
@pass_installation
def rank(
    installation: Installation,
    /,
    file: Path,
    users_file: Path,
    moment: Moment,
    top: int | None,
    as_json: bool,
    **scoring: Any,
) -> None:
    """Order the articles in FILE for each user, without storing them."""
    from recommender.pipeline.given_articles import pool_of

    faults = FaultReport()
    settings = installation.settings(**scoring)
    names, articles = users_in(users_file), articles_in(file, faults)
    snapshot = installation.snapshot(moment, settings)
    readers = installation.readers(snapshot, names, moment, own_dials=scoring["d"] is None)
    if unknown := [name for name, reader in zip(names, readers, strict=True) if not reader.is_known]:
        warn(f"The public order is given for {counted(len(unknown), 'unknown user')}, such as {unknown[0]!r}.")
    rankings = Ranker(PreparedPool(snapshot, pool_of(articles, snapshot)), settings).best(readers, top)
    for name, (places, scores) in zip(names, rankings, strict=True):
        best = zip(places.tolist(), scores.tolist(), strict=True)
        if as_json:
            print_json([{"user": name, "items": [{"url": articles[n].url, "score": score} for n, score in best]}])
        else:
            say(name, *(f"  {score:.3f}  {articles[n].title}  {articles[n].url}" for n, score in best))
    faults.fail_if_any()


COMMANDS = [feed, rank]
