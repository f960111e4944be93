"""The connection, its transactions and its errors."""

import fcntl
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from recommender.errors import TrendweaveError

FORMAT_VERSION = 1
BUSY_SECONDS = 30

StoreError = sqlite3.DatabaseError
Parameters = Sequence[Any] | dict[str, Any]


class Database:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection, self._path = connection, path
        # Before SQLite 3.51.3, two connections that write and checkpoint at once can corrupt
        # a WAL database. Checkpoints happen on commit, so one lock covers both.
        self._write_lock = FileLock(path.with_name("write.lock"))

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        return self._connection.execute(sql, parameters)

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any] | Mapping[str, Any]]) -> int:
        """Gives the number of rows that changed."""
        return int(self._connection.executemany(sql, rows).rowcount)

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        return self.execute(sql, parameters).fetchone()[0]

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All queries within see the same facts."""
        if self._connection.in_transaction:
            yield
            return
        with self._connection:
            self.execute("begin")
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One short transaction, or part of one that is open. Once it ends, its changes are on disk."""
        if self._write_lock.is_locked:
            yield
            return
        try:
            with self._write_lock, self._connection:
                self.execute("begin immediate")
                yield
        except sqlite3.OperationalError as error:
            raise OSError(f"Cannot write to the database {self._path}: {error}.") from error

    def revision(self) -> int:
        """A number that is different whenever the posts or articles are."""
        return int(self.value("select number from revision"))

    def note_change(self) -> None:
        # Random, so that a restored backup cannot come to have the number of other facts.
        self.execute("update revision set number = random()")

    def erasures(self) -> int:
        """A number that is different whenever a text has been removed."""
        return int(self.value("select erasures from revision"))

    def note_erasure(self) -> None:
        self.execute("update revision set number = random(), erasures = random()")

    def expect_many_writes(self) -> None:
        """An import touches the indexes all over."""
        self.execute("pragma cache_size = -262144")

    def empty_log(self) -> None:
        """Deleted rows linger in the write-ahead log. If someone is reading, they wait for the next time."""
        with self._write_lock:
            self.execute("pragma busy_timeout = 0")
            self.execute("pragma wal_checkpoint(truncate)").fetchall()
            self.execute(f"pragma busy_timeout = {BUSY_SECONDS * 1000}")

    def damage(self) -> list[str]:
        """What SQLite's own check finds. It reads the whole file."""
        return [found for (found,) in self.execute("pragma quick_check(3)") if found != "ok"]

    def migrate(self) -> None:
        if check_format(self._connection, self._path) < FORMAT_VERSION:
            from recommender.store.migrations import migrate  # slow to import, and seldom needed

            with self._write_lock:
                migrate(self._connection)


def check_format(connection: sqlite3.Connection, path: Path) -> int:
    """Gives its version, unless that is too new."""
    if (version := int(connection.execute("pragma user_version").fetchone()[0])) > FORMAT_VERSION:
        raise TrendweaveError(
            f"{path} has format {version}, from a newer Trendweave; "
            f"this one reads up to format {FORMAT_VERSION}. Upgrade Trendweave."
        )
    return version


@contextmanager
def in_use(path: Path, alone: bool = False) -> Iterator[None]:
    """Whoever has the database open says so, and the file is replaced only while nobody has."""
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
        except BlockingIOError:
            raise TrendweaveError(f"{path} is in use. Stop `trendweave serve` and all other commands first.") from None
        yield
    finally:
        os.close(folder)


@contextmanager
def connect(path: Path) -> Iterator[Database]:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with in_use(path), closing(sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)) as connection:
            database = Database(connection, path)
            database.migrate()
            database.execute("pragma cache_size = -8192")  # KiB
            database.execute("pragma synchronous = full")  # some builds default to less in WAL mode
            database.execute("pragma journal_size_limit = 64000000")  # bytes
            database.execute("pragma secure_delete = on")
            yield database
    except StoreError as error:
        raise TrendweaveError(f"Cannot use the database {path}: {error}.") from error


def as_list(keys: Iterable[int] | Iterable[str]) -> str:
    """Any number of keys as one parameter, for `among`."""
    return json.dumps(list(keys))


def among(parameter: str = "?") -> str:
    """SQL: "in the `as_list` that is this parameter"."""
    return f"in (select value from json_each({parameter}))"
