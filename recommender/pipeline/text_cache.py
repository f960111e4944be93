"""Tokens or concepts on disk, by the digest of their text, so that each text is worked on once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from profiles.arrays import Ints, positions
from profiles.concepts import Mentions
from profiles.text.tokens import Tokens
from recommender.digests import content_name
from recommender.home import DerivedFolder

Rows = TypeVar("Rows", Tokens, Mentions)

SMALL_FILE = 1_000  # texts
MOST_SMALL_FILES = 32


@dataclass(frozen=True)
class _Contents:
    digests: Ints


@dataclass(frozen=True)
class Batch(_Contents, Generic[Rows]):
    rows: Rows

    def take(self, texts: Ints) -> "Batch[Rows]":
        return self if len(texts) == len(self.digests) else Batch(self.digests[texts], self.rows.take(texts))


class TextCache(Generic[Rows]):
    """Use it while holding the home's refresh lock. Digests are passed sorted and without repeats."""

    def __init__(self, folder: DerivedFolder, kind: type[Rows]) -> None:
        self.folder = folder
        self._kind: Any = kind
        self._digests_in: dict[str, Ints] = {}

    def missing(self, digests: Ints) -> Ints:
        self._catch_up()
        absent = np.ones(len(digests) + 1, dtype=bool)  # the last stands for position -1
        for held in self._digests_in.values():
            absent[positions(digests, held)] = False
        return digests[absent[:-1]]

    def add(self, batch: Batch[Rows]) -> None:
        self._write(batch)
        small = [name for name, held in self._digests_in.items() if len(held) < SMALL_FILE]
        if len(small) > MOST_SMALL_FILES:
            self._write(self._joined([self._read(name) for name in small]))
            for name in small:
                self._remove(name)

    def read(self, digests: Ints, size: int = 1) -> Iterator[Batch[Rows]]:
        """Each of these texts that it has, once, in batches of whole files that have at least that many."""
        unread = np.append(np.ones(len(digests), dtype=bool), False)
        parts: list[Batch[Rows]] = []
        for name, held in self._digests_in.items():
            places = positions(digests, held)
            if len(wanted := np.flatnonzero(unread[places])):
                unread[places] = False
                parts.append(self._read(name).take(wanted))
            if parts and sum(len(part.digests) for part in parts) >= size:
                yield self._joined(parts)
                parts = []
        if parts:
            yield self._joined(parts)

    def keep_only(self, digests: Ints) -> None:
        self._catch_up()
        for name, held in list(self._digests_in.items()):
            if len(kept := np.flatnonzero(positions(digests, held) >= 0)) < len(held):
                if len(kept):
                    self._write(self._read(name).take(kept))
                self._remove(name)

    def _joined(self, parts: Sequence[Batch[Rows]]) -> Batch[Rows]:
        if len(parts) == 1:
            return parts[0]
        return Batch(np.concatenate([part.digests for part in parts]), self._kind.stack([part.rows for part in parts]))

    def _catch_up(self) -> None:
        """Another process may have added or merged files."""
        known, self._digests_in = self._digests_in, {}
        for name in self.folder.names():
            if name in known:
                self._digests_in[name] = known[name]
            elif contents := self.folder.read(name, _Contents):
                self._digests_in[name] = contents.digests.copy()  # or each file would stay open
            else:
                self.folder.remove(name)

    def _write(self, batch: Batch[Rows]) -> None:
        name = content_name(batch.digests.tobytes())
        self.folder.write(name, batch)
        self._digests_in[name] = batch.digests.copy()

    def _read(self, name: str) -> Batch[Rows]:
        if batch := self.folder.read(name, Batch[self._kind], mapped=False):  # type: ignore[name-defined]
            return batch
        self._remove(name)
        raise OSError(f"A file in {self.folder.path} was lost during the refresh")

    def _remove(self, name: str) -> None:
        self.folder.remove(name)
        del self._digests_in[name]
