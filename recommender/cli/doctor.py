"""`doctor`."""

import os
import shlex
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

import click
from filelock import FileLock, Timeout

from recommender import times
from recommender.cli import options
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import print_json, say
from recommender.errors import TrendweaveError
from recommender.health.findings import Finding, findings
from recommender.health.vitals import Vitals
from recommender.pipeline.language import Language
from recommender.prose import counted, file_size
from recommender.snapshots import Slot
from recommender.store.database import StoreError

_RESTORE = "Stop `trendweave serve`, and run `trendweave restore BACKUP`."


@click.command()
@options.as_json
@pass_installation
def doctor(installation: Installation, as_json: bool) -> None:
    """Name what is wrong with this installation, and how to mend it. A fault makes it exit with 1."""
    found, vitals = list(_home(installation.home.database)), None
    if not any(finding.subject == "home" for finding in found):
        try:
            found += _contents(installation, vitals := _vitals(installation))
        except (TrendweaveError, StoreError) as error:
            found.append(Finding("fault", "database", str(error), f"If it is damaged: {_RESTORE}"))
    found = sorted([*found, *_workers(installation.redis_url)], key=lambda finding: finding.level)
    if as_json:
        print_json(found)
    else:
        say(*(_summary(installation, vitals) if vitals else ()))
        for finding in found:
            say(f"{finding.level.capitalize()}: {finding.problem}", f"    {finding.remedy}")
        say(*(() if found else ["Nothing is wrong."]))
    sys.exit(any(finding.level == "fault" for finding in found))


def _home(database: Path) -> Iterator[Finding]:
    home = database.parent
    if not os.path.exists(database):  # noqa: PTH110, since Path.exists raises where the folder cannot be read
        remedy = "Name the right home with --home or TRENDWEAVE_HOME, or start one here with `trendweave serve`."
        yield Finding("fault", "home", f"There is no database at {database}, or it cannot be read.", remedy)
    elif not all(os.access(path, os.R_OK | os.W_OK) for path in (home, database)):
        remedy = "Run Trendweave as that folder's owner. If you do, give them all of its files with `chown -R`."
        yield Finding("fault", "home", f"This user cannot write to {home}, or to the database in it.", remedy)
    elif home.stat().st_mode & stat.S_IXOTH and database.stat().st_mode & stat.S_IROTH:
        problem = "Other users of this machine can read the database, with all readers' data."
        yield Finding("warning", "privacy", problem, f"Run `chmod o-rwx {shlex.quote(str(home))}`.")


def _vitals(installation: Installation) -> Vitals:
    home, store = installation.home, installation.store
    slot = Slot.of(home, moment := store.identity.moment())
    return Vitals.measure(home, store, moment, slot.read(), slot.published_at())


def _contents(installation: Installation, vitals: Vitals) -> Iterator[Finding]:
    store, is_served = installation.store, _is_held(installation.home.serve_lock)
    if damage := store.damage():
        yield Finding("fault", "database", f"The database is damaged: {damage[0]}", _RESTORE)
    yield from findings(vitals, is_served, collects=_is_held(installation.home.collect_lock))
    try:
        Language.of(installation.settings()).load()
    except TrendweaveError as error:
        yield Finding("fault", "language", str(error), "Install it, or run `trendweave settings spacy_pipeline ''`.")
    if is_served and not store.accounts.has_administrator():
        remedy = "Open the link that `serve` printed, or get one with `trendweave readers invite --administrator`."
        yield Finding("warning", "readers", "There is no administrator.", remedy)


def _workers(redis_url: str | None) -> Iterator[Finding]:
    if not redis_url:
        return
    from tasks.runners import WorkerRunner

    try:
        WorkerRunner(redis_url).check()
    except TrendweaveError as error:
        remedy = (
            "Redis must run at TRENDWEAVE_REDIS_URL, with a worker. Without that URL, `serve` does the work itself."
        )
        yield Finding("fault", "workers", str(error), remedy)


def _is_held(lock: Path) -> bool:
    try:
        with FileLock(lock, timeout=0):
            return False
    except Timeout:
        return True


def _summary(installation: Installation, vitals: Vitals) -> list[str]:
    snapshot, age = vitals.snapshot, vitals.snapshot_age or 0
    waiting = ", ".join(counted(count, noun) for noun, count in vitals.backlog.items() if count)
    return [
        f"Home      {installation.home.path}",
        f"Database  {file_size(vitals.database_bytes)}, with {file_size(vitals.free_bytes)} free",
        f"Snapshot  {f'as of {times.iso(snapshot.at)}, published {times.age(age)}' if snapshot else 'none'}",
        f"Backlog   {waiting or 'none'}",
        "",
    ]
