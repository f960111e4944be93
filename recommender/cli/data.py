"""`import`, `export` and `refresh`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from recommender import times
from recommender.cli import options
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import FaultReport, print_json, say, summary, warn
from recommender.prose import counted
from recommender.records import exported
from recommender.times import Moment, iso


def _choices(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> object:
    if bad := [choice for choice in given if "=" not in choice]:
        raise click.BadParameter(f"{bad[0]!r} is not like text=Message.")
    return tuple((field.strip(), heading) for field, _, heading in (choice.partition("=") for choice in given))


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="How to read a date like 01/02/2026.")
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADING",
    multiple=True,
    callback=_choices,
    help="The column that holds a field; may be repeated.",
)
@options.as_json
@pass_installation
def import_(installation: Installation, /, paths: tuple[Path, ...], as_json: bool, **how: Any) -> None:
    """Store posts, articles and subscriptions.

    Reads JSON Lines, tables, feeds and OPML, and the archives and API dumps of X, Bluesky and Mastodon.
    """
    from recommender.sources.columns import check_choices
    from recommender.sources.documents import Reading
    from recommender.sources.files import read_path
    from recommender.sources.importing import import_items

    store, faults, reading = installation.store, FaultReport(), Reading(times.now() - 1, **how)
    check_choices(reading.columns)
    items = (item for path in paths for item in read_path(path, reading))
    tallies, left_out = import_items(store, items, reading.now, faults.add)
    for cause, count in left_out.items():
        warn(f"Skipped {count:,}: {cause}.")
    links = store.articles.link_counts()
    if as_json:
        print_json([asdict(tallies) | {"skipped": left_out.total(), "links": asdict(links)}])
    else:
        say(*(summary(tallies) or ["There was nothing to store."]))
        if links.links:
            from_links = counted(links.articles_from_links, "article")
            say(
                f"Of {counted(links.links, 'link')} in the store, {links.matched:,} matched an article and "
                f"{links.unmatched_news:,} became {from_links} titled from cards or slugs; "
                f"{links.links - links.matched - links.unmatched_news:,} did not look like news."
            )
    faults.fail_if_any()


@click.command()
@click.argument(
    "records", type=click.Choice(["posts", "articles", "placings", "feedback", "impressions", "subscriptions"])
)
@click.option("--json", is_flag=True, expose_value=False, help="Changes nothing.")
@pass_installation
def export(installation: Installation, records: str) -> None:
    """Print what is stored, as `import` reads it: JSON Lines, or OPML for subscriptions.

    Impressions are for analysis, and are not read back.
    """
    store = installation.store
    if records == "subscriptions":
        from recommender.sources.formats.opml import write_opml

        click.echo(write_opml(store.sources.all()), nl=False)
        return
    with store.reading():
        print_json(store.showings.impressions() if records == "impressions" else map(exported, getattr(store, records)))
    if not store.dates():
        warn(installation.coverage())


@click.command()
@options.at
@options.as_json
@pass_installation
def refresh(installation: Installation, moment: Moment, as_json: bool) -> None:
    """Bring concepts, profiles, trends and the forecast up to date."""
    snapshot = installation.refresh(moment)
    users, articles = len(snapshot.user_names), len(snapshot.recent.articles)
    if as_json:
        print_json([{"at": iso(snapshot.at), "users": users, "recent_articles": articles}])
    else:
        contents = f"{counted(users, 'user')}, {counted(articles, 'recent article')}"
        say(f"Refreshed as of {iso(snapshot.at)}: {contents}.")
    if not articles:
        warn(f"Front pages are empty at that time. {installation.coverage()}")


COMMANDS = [import_, export, refresh]
