"""Copies of the database, made while it is in use, and put back in its place."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from recommender.errors import TrendweaveError
from recommender.store.database import StoreError, check_format, connect, in_use


def back_up(database: Path, target: Path) -> None:
    """The copy is one file, of one moment. It gets its name only once it is whole, and checked."""
    with in_use(database), _checked_copy(database, target.parent) as copy:
        copy.replace(target)


def restore(backup: Path, database: Path, make_way: Callable[[], None]) -> None:
    """`make_way` is called once the backup has proved sound, and nothing else has the database open."""
    database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with in_use(database, alone=True), _checked_copy(backup, database.parent) as copy:
        with closing(sqlite3.connect(copy)) as connection:
            connection.execute("pragma journal_mode = wal")
        make_way()
        copy.replace(database)
    with connect(database):  # migrates it
        pass


@contextmanager
def _checked_copy(source: Path, folder: Path) -> Iterator[Path]:
    """Only its owner can read it. It is removed, unless it has been renamed."""
    with NamedTemporaryFile(dir=folder, prefix=".unfinished-", delete=False) as file:
        try:
            with (
                closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as original,
                closing(sqlite3.connect(file.name)) as copy,
            ):
                if not original.execute("select * from sqlite_master where name = 'identity'").fetchone():
                    raise TrendweaveError(f"{source} is not a database of Trendweave.")
                check_format(original, source)
                original.backup(copy)
                copy.execute("pragma journal_mode = delete")
                if (verdict := copy.execute("pragma integrity_check(1)").fetchone()[0]) != "ok":
                    raise TrendweaveError(f"{source} is damaged: {verdict}")
            os.fsync(file.fileno())
            yield Path(file.name)
        except StoreError as error:
            raise TrendweaveError(f"Cannot copy {source} into {folder}: {error}.") from error
        finally:
            Path(file.name).unlink(missing_ok=True)
