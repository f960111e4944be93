"""The folder that holds everything an installation stores."""

import os
import shutil
from dataclasses import dataclass
from mmap import ACCESS_COPY, mmap
from pathlib import Path
from typing import TypeVar

from recommender import codec

T = TypeVar("T")

DERIVED_FORMAT = 4
"""Raise this when tokens, models or snapshots change in shape or meaning. They are then rebuilt."""
DERIVED_FILES = "*.arrays"


@dataclass(frozen=True)
class Home:
    path: Path

    @property
    def database(self) -> Path:
        """The facts: the only thing here that needs a backup."""
        return self.path / "trendweave.db"

    @property
    def database_files(self) -> list[Path]:
        """With its write-ahead log."""
        return [self.database.with_name(self.database.name + suffix) for suffix in ("-wal", "-shm", "")]

    @property
    def all_derived(self) -> Path:
        return self.path / "derived"

    @property
    def uploads(self) -> Path:
        """Readers' files, each under its number until it has been read."""
        return self.path / "uploads"

    @property
    def refresh_lock(self) -> Path:
        return self.path / "refresh.lock"

    @property
    def collect_lock(self) -> Path:
        return self.path / "collect.lock"

    @property
    def serve_lock(self) -> Path:
        """Held only to show that the home is being served."""
        return self.path / "serve.lock"

    @property
    def jobs_lock(self) -> Path:
        return self.path / "jobs.lock"

    def derived(self, name: str) -> "DerivedFolder":
        return DerivedFolder(self.all_derived / f"format-{DERIVED_FORMAT}" / name)

    def remove_outdated_formats(self) -> None:
        for folder in self.all_derived.glob("format-*"):
            if folder.name != f"format-{DERIVED_FORMAT}":
                shutil.rmtree(folder)


@dataclass(frozen=True)
class DerivedFolder:
    """Values that can be built again. Anyone may read; a writer holds the home's refresh lock."""

    path: Path

    def names(self) -> list[str]:
        return sorted(file.stem for file in self.path.glob(DERIVED_FILES))

    def read(self, name: str, kind: type[T], mapped: bool = True) -> T | None:
        """None if it is missing or damaged. A `mapped` file stays open for as long as one of its arrays is kept."""
        try:
            with self.file(name).open("rb") as file:
                content = mmap(file.fileno(), 0, access=ACCESS_COPY) if mapped else bytearray(file.read())
            return codec.from_buffer(content, kind)
        except (FileNotFoundError, ValueError):
            return None

    def write(self, name: str, value: object) -> None:
        """A reader sees the old value or the new one, never a part, even after a power failure."""
        self.path.mkdir(parents=True, exist_ok=True)
        unfinished = self.path / "unfinished"
        with unfinished.open("wb") as file:
            try:
                file.writelines(codec.to_pieces(value))
                file.flush()
                os.fsync(file.fileno())
            except OSError as error:
                unfinished.unlink()  # on a full disk, the database needs the room more
                raise OSError(error.errno, error.strerror, str(self.path)) from None
        unfinished.replace(self.file(name))

    def written_at(self, name: str) -> int | None:
        """In nanoseconds; None if there is no such value."""
        try:
            return self.file(name).stat().st_mtime_ns
        except FileNotFoundError:
            return None

    def remove(self, name: str) -> None:
        self.file(name).unlink(missing_ok=True)

    def keep_newest(self, count: int) -> None:
        for name in sorted(self.names(), key=lambda name: self.written_at(name) or 0)[:-count]:
            self.remove(name)

    def keep_newest_folders(self, count: int) -> None:
        for folder in sorted(self.path.glob("*/"), key=lambda folder: folder.stat().st_mtime_ns)[:-count]:
            shutil.rmtree(folder)

    def file(self, name: str) -> Path:
        return self.path / f"{name}.arrays"
