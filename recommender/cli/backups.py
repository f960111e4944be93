"""`backup` and `restore`."""

import os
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
@click.argument("path", type=click.Path())
@pass_installation
def backup(installation: Installation, path: str) -> None:
    """Copy all that is stored to a new file, or into a folder under the date. `serve` may go on running."""
    home, target = installation.home, Path(path)
    if path.endswith("/") or target.is_dir():
        target /= f"trendweave-{_stamp()}.db"
    if not home.database.exists():
        raise TrendweaveError(f"There is no database at {home.database}. Name the home with --home or TRENDWEAVE_HOME.")
    if target.exists():
        raise TrendweaveError(f"{target} exists already. Name a new file, or a folder.")
    if not target.parent.is_dir():
        raise TrendweaveError(f"There is no folder {target.parent}.")
    if path == "-" or target.suffix == ".gz":
        raise TrendweaveError("A backup is a plain SQLite file. Name one, and compress or send it afterwards.")
    if target.resolve().is_relative_to(home.all_derived.resolve()):
        raise TrendweaveError(f"What is in {home.all_derived} may be deleted at any time. Name another place.")
    backups.back_up(home.database, target)
    say(f"Backed up to {target} ({file_size(target.stat().st_size)}).")


@click.command()
@click.argument("file", type=FILE)
@pass_installation
def restore(installation: Installation, file: Path) -> None:
    """Put a backup in the database's place, and keep the one that was there. Stop `serve` first."""
    home = installation.home
    if file.resolve() == home.database.resolve():
        raise TrendweaveError(f"{file} is the database itself.")
    if file.suffix == ".gz":
        raise TrendweaveError(f"{file} is compressed. Unpack it first, with gunzip.")
    if home.path.exists() and home.path.stat().st_uid != os.geteuid():
        raise TrendweaveError(f"{home.path} is another user's, who could not open the new database. Run this as them.")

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
