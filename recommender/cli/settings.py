"""`settings`, `history` and `rollback`."""

import click
import msgspec

from recommender import times
from recommender.cli import options
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import print_json, say, warn
from recommender.pipeline.language import check_loadable
from recommender.ranking.wording import worded
from recommender.setting_changes import with_differences
from recommender.settings import SETTINGS, described


@click.command()
@click.argument("name", required=False)
@click.argument("value", required=False)
@options.as_json
@pass_installation
def settings(installation: Installation, name: str | None, value: str | None, as_json: bool) -> None:
    """Show all settings or the one called NAME, or set that to VALUE."""
    if name and value is not None:
        check_loadable(installation.settings(), installation.settings().changed({name: value}))
        installation.store.settings.change({name: value}, installation.author)
    current = installation.settings()
    for setting in [described(name)] if name else SETTINGS.values():
        now_set = getattr(current, setting.name)
        if as_json:
            print_json([{"name": setting.name, "value": now_set}])
        else:
            text = ",".join(now_set) if setting.is_list else now_set
            say(f"{setting.name} = {text}", f"    {setting.limits.description}: {setting.allowed}.")


@click.command()
@options.top(20)
@options.as_json
@pass_installation
def history(installation: Installation, top: int, as_json: bool) -> None:
    """Show who changed which settings, newest first."""
    if not (changes := installation.store.settings.history(top)):
        warn("No setting has been changed.")
    for change in changes:
        if as_json:
            print_json([msgspec.structs.asdict(change) | {"at": times.iso(change.at)}])
        else:
            heading = " · ".join(filter(None, [times.iso(change.at), change.author, change.occasion]))
            say(f"{change.number:>3}. {heading}", *(f"     {worded(one)}" for one in change.differences))


@click.command()
@click.argument("number", type=click.IntRange(1, 2**62))
@pass_installation
def rollback(installation: Installation, number: int) -> None:
    """Give the settings of change NUMBER their earlier values."""
    stored, current = installation.store.settings, installation.settings()
    change = stored.numbered(number)
    check_loadable(current, with_differences(current, change.undoing))
    say(*map(worded, stored.roll_back(change, installation.author)))


COMMANDS = [settings, history, rollback]
