"""Reads one document, and recognises its format by its content."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any, TextIO

from recommender.harvest import Item, Unreadable
from recommender.sources.columns import Choices, layout_of
from recommender.sources.dates import DateOrder
from recommender.sources.fields import read_record
from recommender.sources.formats.feeds import LARGEST_FEED, read_feed
from recommender.sources.formats.mastodon import Outbox
from recommender.sources.formats.opml import read_opml
from recommender.sources.formats.shapes import read_foreign
from recommender.sources.json_rows import read_json_lines, read_json_values
from recommender.sources.rows import LONGEST_ROW, BadRow, Row
from recommender.sources.table_rows import find_header, read_table

LINES_TO_RECOGNISE = 30
HEAD = 65_536  # characters
_OPENS_XML = re.compile(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")
_OPENS_SPREAD_JSON = re.compile(r'\s*(\[\s*([{\]]|$)|\{\s*?("[^\r\n]*[,\[{][ \t]*)?[\r\n](?!\s*\{"))')
_OPENS_OUTBOX = re.compile(r'\s*\{.*?(?<!\\)"orderedItems"\s*:\s*\[', re.DOTALL)

ReadRow = Callable[[dict[str, Any]], Iterable[Item]]


@dataclass(frozen=True)
class Reading:
    """How to read."""

    now: int
    dates: DateOrder | None = None
    columns: Choices = ()
    count_bytes: Callable[[int], None] = lambda _: None
    """Is told of all bytes as they are read or unpacked, and may raise to end the reading."""


@dataclass(frozen=True)
class Fault:
    """A row that could not be read or, with no line, a file."""

    file: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}" if self.line else f"{self.file}: {self.cause}"


def read_document(name: str, stream: io.BufferedReader, reading: Reading) -> Iterator[Item | Fault]:
    """Raises ValueError if none of it can be read."""
    if _OPENS_XML.match(opening := stream.peek()):
        if len(content := stream.read(LARGEST_FEED + 1)) > LARGEST_FEED:
            raise ValueError(f"a feed or OPML file may have {LARGEST_FEED:,} bytes")
        return (
            read_opml(content)
            if b"<opml" in opening.lower().replace(b"\0", b"")
            else read_feed(content).items(reading.now)
        )

    def read_row(row: dict[str, Any]) -> Iterable[Item]:
        foreign = read_foreign(row, reading.now)
        return read_flat(row) if foreign is None else foreign

    def read_flat(row: dict[str, Any]) -> Iterable[Item]:
        if (layout := layout_of(tuple(row), reading.columns)) is None:
            raise ValueError("neither a post (author, created_at, text) nor an article (url, title)")
        return [read_record(layout.kind, layout.fields(row), reading.dates)]

    text = _decoded(stream)
    head = text.read(HEAD)
    if "\0" in head[:100]:
        raise ValueError("this is not UTF-8 text; save it as UTF-8, in JSON Lines or CSV")
    if outbox := _OPENS_OUTBOX.match(head):
        return _items(name, read_json_values(head, text.read, outbox.end()), Outbox().read_activity)
    if not head.strip() or _OPENS_SPREAD_JSON.match(head):
        return _items(name, read_json_values(head, text.read), read_row)

    lines = _lines(head, text)
    first_lines = list(islice(lines, LINES_TO_RECOGNISE))
    if not head.lstrip().startswith("{") and (header := find_header(first_lines, reading.columns)):
        return _items(name, read_table(chain(first_lines, lines), header), read_flat)
    if any(line.lstrip().startswith("{") for line in first_lines):
        return _items(name, read_json_lines(chain(first_lines, lines)), read_row)
    raise ValueError(
        "neither JSON, a feed nor a table with the headings of posts (author, created_at, text) or of "
        "articles (url, title); name other headings with --column, as in --column text=Message"
    )


def read_script(name: str, stream: IO[bytes], read_row: ReadRow) -> Iterator[Item | Fault]:
    """A file of an X archive: an assignment, and then a JSON list."""
    text = _decoded(stream)
    return _items(name, read_json_values(text.read(HEAD).partition("=")[2], text.read), read_row)


def _decoded(stream: IO[bytes]) -> TextIO:
    return io.TextIOWrapper(stream, "utf-8-sig", errors="surrogateescape", newline="")


def _items(name: str, rows: Iterable[Row | BadRow], read_row: ReadRow) -> Iterator[Item | Fault]:
    """A fault never costs more than the row that it is in."""
    for row in rows:
        try:
            for item in read_row(row.fields) if isinstance(row, Row) else [Unreadable(row.cause)]:
                yield Fault(name, row.line, item.cause) if isinstance(item, Unreadable) else item
        except ValueError as fault:
            yield Fault(name, row.line, str(fault))


def _lines(head: str, text: TextIO) -> Iterator[str]:
    """Of a line that is too long, only enough to show that it is."""
    opening = io.StringIO(head + text.readline(LONGEST_ROW), newline="")
    for line in chain(opening, iter(lambda: text.readline(LONGEST_ROW + 1), "")):
        yield line
        while len(line) > LONGEST_ROW and not line.endswith(("\n", "\r")):
            line = text.readline(LONGEST_ROW + 1)
