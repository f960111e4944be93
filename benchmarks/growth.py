"""A community several times as large as a real one. It is good for timing, and says nothing of quality."""

import gzip
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import Any
from zlib import crc32

import msgspec

RARE = 10  # uses
RESPELLED = 0.5  # of the rare words, in each copy

_ADDRESS = re.compile(r"(https?://[^/\s]+/)")
_HANDLE = re.compile(r"(@\w+)")
_WORD = re.compile(r"[A-Za-z]{3,}")


def grow(files: dict[Path, Path], times: int) -> None:
    """From each file to a new one. A copy has authors, addresses and rare words of its own, and no text of another."""
    records = {grown: list(map(msgspec.json.decode, _lines(file))) for file, grown in files.items()}
    texts = (record.get("text", "").lower() for own in records.values() for record in own)
    uses = Counter(word for text in texts for word in _WORD.findall(text))
    for grown, own in records.items():
        with grown.open("wb") as output:
            output.writelines(msgspec.json.encode(record) + b"\n" for record in own)
            for mark in (f"x{letter}" for letter in ascii_lowercase[: times - 1]):
                respell = _respelling(mark, uses)
                output.writelines(msgspec.json.encode(_copy(record, mark, respell)) + b"\n" for record in own)


def _lines(file: Path) -> Iterator[bytes]:
    with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as lines:
        yield from lines


def _respelling(mark: str, uses: Counter[str]) -> Callable[[str], str]:
    def word(found: re.Match[str]) -> str:
        lowered = found[0].lower()
        is_new = uses[lowered] <= RARE and crc32(f"{lowered} {mark}".encode()) % 100 < 100 * RESPELLED
        return found[0] + mark * is_new

    @cache
    def piece(text: str) -> str:
        if "://" in text:
            return _ADDRESS.sub(rf"\1{mark}/", text)
        return _HANDLE.sub(rf"\1{mark}", text) if "@" in text else _WORD.sub(word, text)

    return lambda text: " ".join(map(piece, text.split(" ")))


def _copy(record: dict[str, Any], mark: str, respell: Callable[[str], str]) -> dict[str, Any]:
    copy = record | {name: f"{record[name]}{mark}" for name in ("id", "author") if name in record}
    copy |= {name: f"{respell(record[name])} {mark}" for name in ("text", "title") if name in record}
    return copy | ({"url": respell(record["url"])} if "url" in record else {})
