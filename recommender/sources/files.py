"""Finds the documents in a file, folder or archive. Nothing is unpacked, and media is never read."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from recommender.harvest import Item
from recommender.sources.documents import Fault, Reading, ReadRow, read_document, read_script
from recommender.sources.formats import x_archive

_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xml", ".rss", ".atom", ".opml")
_OUTBOX = "outbox.json"
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, tarfile.TarError)

Opener = Callable[[], IO[bytes]]


def read_path(path: Path, reading: Reading) -> Iterator[Item | Fault]:
    return _guarded(str(path), lambda: _read_path(path, reading))


def _read_path(path: Path, reading: Reading) -> Iterator[Item | Fault]:
    if path.is_dir():
        files = [*path.iterdir(), *path.glob("data/*.js"), *path.glob("*/data/*.js")]
        yield from _read_bundle({str(f): partial(io.FileIO, f) for f in files if f.is_file()}, reading)
    elif x_archive.POSTS.fullmatch(path.name):
        path.stat()
        companions = [path.with_name(x_archive.ACCOUNT), *path.parent.glob("note-tweet*.js")]
        yield from _read_bundle({str(f): partial(io.FileIO, f) for f in [path, *companions] if f.exists()}, reading)
    elif path.is_file() and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            members = {f"{path}/{name}": partial(archive.open, name) for name in archive.namelist()}
            yield from _read_bundle(members, reading)
    else:
        yield from _read_file(str(path), partial(io.FileIO, path), reading)


def _read_bundle(members: Mapping[str, Opener], reading: Reading) -> Iterator[Item | Fault]:
    def named(test: Callable[[str], Any]) -> list[str]:
        return sorted(name for name in members if test(PurePosixPath(name).name) and "/._" not in name)

    def script(name: str, read_row: ReadRow) -> Iterator[Item | Fault]:
        with members[name]() as stream:
            yield from read_script(name, _peekable(stream, reading), read_row)

    if posts := named(x_archive.POSTS.fullmatch):
        if len(accounts := named(x_archive.ACCOUNT.__eq__)) != 1:
            raise ValueError(f"an X archive needs its one {x_archive.ACCOUNT}, which names the author")
        archive = x_archive.XArchive()
        parts = [(accounts, archive.read_account), (named(x_archive.NOTES.fullmatch), archive.read_note)]
        for names, read_row in [*parts, (posts, archive.read_post)]:
            for name in names:
                yield from _guarded(name, partial(script, name, read_row))
        return
    documents = named(_OUTBOX.__eq__) or named(lambda name: name.lower().removesuffix(".gz").endswith(_SUFFIXES))
    if not documents:
        raise ValueError(f"there is no X or Mastodon archive in it, and no file that ends in {', '.join(_SUFFIXES)}")
    for name in documents:
        yield from _guarded(name, partial(_read_file, name, members[name], reading))


def _read_file(name: str, opener: Opener, reading: Reading) -> Iterator[Item | Fault]:
    with ExitStack() as stack:
        stream = _peekable(stack.enter_context(opener()), reading)
        if stream.peek().startswith(b"\x1f\x8b"):
            stream = _peekable(stack.enter_context(gzip.open(stream)), reading)
        if stream.peek().startswith(b"PK\x03\x04"):
            raise zipfile.BadZipFile("it has no table of contents")
        if stream.peek()[257:262] == b"ustar":  # as Mastodon's archives were until 2023
            tar = stack.enter_context(tarfile.open(fileobj=stream, mode="r|"))
            outboxes = (tar.extractfile(one) for one in tar if one.isfile() and one.name.endswith(_OUTBOX))
            if (outbox := next(outboxes, None)) is None:
                raise ValueError(f"there is no {_OUTBOX} in it, so it is no Mastodon archive")
            stream = _peekable(outbox, reading)
        yield from read_document(name, stream, reading)


def _peekable(stream: Any, reading: Reading) -> io.BufferedReader:
    return io.BufferedReader(_Unseekable(stream, reading.count_bytes))


class _Unseekable(io.RawIOBase):
    """Members of a streamed tar file fail when asked whether they can seek."""

    def __init__(self, stream: Any, count_bytes: Callable[[int], None]) -> None:
        self._stream, self._count_bytes = stream, count_bytes

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._count_bytes(count := int(self._stream.readinto(buffer)))
        return count


def _guarded(name: str, read: Callable[[], Iterator[Item | Fault]]) -> Iterator[Item | Fault]:
    try:
        yield from read()
    except DAMAGE as error:
        yield Fault(name, None, damaged(error))
    except OSError as error:
        yield Fault(name, None, error.strerror or str(error))
    except (ValueError, RuntimeError) as error:  # zipfile's, for a password or an unknown method
        yield Fault(name, None, str(error))


def damaged(error: Exception) -> str:
    return f"the compressed data is damaged or cut short ({error})"
