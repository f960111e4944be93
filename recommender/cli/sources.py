"""`sources`."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

import click
import msgspec

from recommender import times
from recommender.cli import options
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import print_json, say, summary, warn
from recommender.errors import TrendweaveError
from recommender.prose import counted
from recommender.subscriptions import SOURCE_KINDS, Source, SourceKind

if TYPE_CHECKING:
    from recommender.sources.live.client import Client

T = TypeVar("T")

_numbers = click.argument("numbers", metavar="NUMBER...", type=click.IntRange(min=1), nargs=-1, required=True)


@click.group(invoke_without_command=True)
@options.as_json
@click.pass_context
def sources(context: click.Context, as_json: bool) -> None:
    """Manage the feeds and accounts that `serve` collects from."""
    if context.invoked_subcommand is None:
        context.invoke(list_, as_json=as_json)


@sources.command("list")
@options.as_json
@pass_installation
def list_(installation: Installation, as_json: bool) -> None:
    """Show how each source is doing."""
    if not (all_sources := installation.store.sources.all()):
        warn("There are no sources. Try `trendweave sources packs`, or `trendweave sources add ADDRESS`.")
    if as_json:
        print_json(map(_as_json, all_sources))
    else:
        say(*(line for source in all_sources for line in _described(source)))


@sources.command()
@click.argument("address", default="")
@click.option("--kind", type=click.Choice(SOURCE_KINDS), help="Needed where the address does not tell.")
@click.option("--subject", help="Becomes the topic of a feed's articles.")
@click.option("--token", envvar="TRENDWEAVE_SOURCE_TOKEN", show_envvar=True, help="For a Mastodon server.")
@pass_installation
def add(
    installation: Installation, address: str, kind: SourceKind | None, subject: str | None, token: str | None
) -> None:
    """Add a site, a feed, @name.bsky.social, @name@server or #tag@server, and fetch it once."""
    from recommender.sources.live.addresses import source_at
    from recommender.sources.live.collector import Collector

    store, source = installation.store, source_at(address, kind)
    source.subject, source.token = subject, token
    if known := store.sources.renew_token(source):
        say(f"Source {known.number} has the new token.")
        return
    source, tallies = _online(installation, lambda client: Collector(store, client).add(source))
    say(*_described(source), *summary(tallies))


@sources.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--off", is_flag=True, help="Remove the packs' feeds.")
@pass_installation
def packs(installation: Installation, names: tuple[str, ...], off: bool) -> None:
    """Show the starter packs of well-known feeds, or switch some on."""
    from recommender.sources.live.addresses import starter_packs

    stored, all_packs = installation.store.sources, starter_packs()
    if unknown := [name for name in names if name not in all_packs]:
        raise TrendweaveError(f"There is no pack {unknown[0]!r}. The packs are {', '.join(all_packs)}.")
    for name in names:
        if off:
            stored.unsubscribe(all_packs[name])
        else:
            stored.subscribe(all_packs[name])
    for name in names or all_packs:
        state = "on" if stored.has_all(all_packs[name]) else "off"
        say(f"{name:<11} {state:<4} {', '.join(feed.name for feed in all_packs[name])}")


@sources.command()
@click.argument("numbers", metavar="[NUMBER]...", type=click.IntRange(min=1), nargs=-1)
@pass_installation
def poll(installation: Installation, numbers: tuple[int, ...]) -> None:
    """Poll these sources now or, with no NUMBER, all that are due."""
    from tasks.polling import collector_for

    store = installation.store
    chosen = [store.sources.numbered(number) for number in numbers] or store.sources.due(times.now())
    tallies = _online(installation, lambda client: collector_for(store, client, installation.runner).once(chosen))
    say(f"Polled {counted(len(chosen), 'source')}.", *summary(tallies))
    if failed := sum(polled.failures > 0 for polled in filter(None, map(store.sources.find, chosen))):
        raise TrendweaveError(f"{counted(failed, 'source')} failed; see `trendweave sources`.")


@sources.command()
@click.option("--days", type=click.IntRange(min=1), help="Only links shared in the last so many days.")
@click.option("--limit", type=click.IntRange(min=1), default=1_000, show_default=True, help="Newest first.")
@pass_installation
def expand(installation: Installation, days: int | None, limit: int) -> None:
    """Fetch the links in stored posts that no feed carries, to give them proper articles."""
    from recommender.sources.live.links import visit_all, worth_visiting

    store, now = installation.store, times.now()
    leads = store.links.unvisited(now, since=max(now - days * times.DAY, 0) if days else 0, imported_too=True)
    leads = list(filter(worth_visiting, leads))
    visits = _online(installation, lambda client: visit_all(client, store, leads[:limit], collected=False))
    news, failed = sum(bool(visit and visit.is_news) for visit in visits), visits.count(None)
    say(
        f"Of {counted(len(visits), 'link')}, {news:,} led to news, {len(visits) - news - failed:,} did not, "
        f"and {failed:,} could not be fetched. {len(leads) - len(visits):,} are left."
    )


@sources.command()
@_numbers
@pass_installation
def pause(installation: Installation, numbers: tuple[int, ...]) -> None:
    """Stop polling these sources."""
    for number in numbers:
        installation.store.sources.change(number, paused=True)


@sources.command()
@_numbers
@pass_installation
def resume(installation: Installation, numbers: tuple[int, ...]) -> None:
    """Poll these sources again, starting at once."""
    for number in numbers:
        installation.store.sources.change(number, paused=False, next_try=0)


@sources.command()
@_numbers
@pass_installation
def remove(installation: Installation, numbers: tuple[int, ...]) -> None:
    """Remove these sources. What they collected stays until it expires."""
    for source in [installation.store.sources.numbered(number) for number in numbers]:
        installation.store.sources.remove(source.number or 0)
        say(f"Removed {source.name}.")


def _online(installation: Installation, work: Callable[["Client"], Awaitable[T]]) -> T:
    import asyncio

    from recommender.sources.live.client import Client

    async def with_client() -> T:
        async with Client(installation.settings().allowed_hosts) as client:
            return await work(client)

    return asyncio.run(with_client())


def _as_json(source: Source) -> dict[str, object]:
    fields = {
        name: value for name, value in msgspec.structs.asdict(source).items() if name not in ("token", "state", "owner")
    }
    return (
        fields
        | {name: fields[name] and times.iso(fields[name]) for name in ("last_success", "last_error_at")}
        | {"next_try": None if source.paused else times.iso(max(source.next_try, times.now()))}
    )


def _described(source: Source) -> list[str]:
    now = times.now()
    success = f"last success {times.age(now - source.last_success)}" if source.last_success else "no success yet"
    next_try = "paused" if source.paused else f"next try {times.ahead(source.next_try - now)}"
    lines = [f"{source.number:>3}. {source.name}", f"     {source.kind} · {success} · {next_try}"]
    if source.title:
        lines.insert(1, f"     {source.address}")
    if source.last_error and source.last_error_at:
        when = times.age(now - source.last_error_at)
        lines.append(f"     {'Failing' if source.failures else 'Last error'}, {when}: {source.last_error}")
    return lines
