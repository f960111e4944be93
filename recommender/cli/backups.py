"""`backup` and `restore`."""

import shutil
from pathlib import Path
from tempfile import mkdtemp

import click

from recommender import times
from recommender.cli.files import FILE
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import say
from recommender.errors import TrendweaveError
from recommender.prose import file_size
from recommender.store import backups


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@pass_installation
def backup(installation: Installation, path: Path) -> None:
    """Copy all that is stored to a new file, or into a folder under the date. `serve` may go on running."""
    database, target = installation.home.database, path / f"trendweave-{_stamp()}.db" if path.is_dir() else path
    if not database.exists():
        raise TrendweaveError(f"There is no database at {database}. Name the home with --home or TRENDWEAVE_HOME.")
    if target.exists():
        raise TrendweaveError(f"{target} exists already. Name a new file, or a folder.")
    if not target.parent.is_dir():
        raise TrendweaveError(f"There is no folder {target.parent}.")
    backups.back_up(database, target)
    say(f"Backed up to {target} ({file_size(target.stat().st_size)}).")


@click.command()
@click.argument("file", type=FILE)
@pass_installation
def restore(installation: Installation, file: Path) -> None:
    """Put a backup in the database's place, and keep the one that was there. Stop `serve` first."""
    home = installation.home
    if file.resolve() == home.database.resolve():
        raise TrendweaveError(f"{file} is the database itself.")

    def make_way() -> None:
        # A snapshot of other facts might give one reader the profile of another.
        if home.all_derived.exists():
            shutil.rmtree(home.all_derived)
        if replaced := [path for path in (*home.database_files, home.uploads) if path.exists()]:
            kept = Path(mkdtemp(prefix=f"replaced-{_stamp()}-", dir=home.path))
            for path in replaced:
                path.rename(kept / path.name)
            say(f"The database that was there is now in {kept}. Delete that once all is well.")

    backups.restore(file, home.database, make_way)
    say(f"Restored {file}. {installation.dates()}")


def _stamp() -> str:
    return times.iso(times.now()).replace(":", "")


COMMANDS = [backup, restore]
