"""Answers go to standard output; everything else goes to standard error."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

import click
import msgspec

from recommender.prose import counted
from recommender.store.tally import Tallies

if TYPE_CHECKING:
    from recommender.sources.documents import Fault

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
# JSON allows these unescaped, but terminals obey them and `str.splitlines` breaks at them.
_UNSAFE_IN_JSON = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")


def printable(text: str) -> str:
    """One line that cannot steer the terminal, whoever wrote it."""
    return _CONTROL.sub(" ", text)


def say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))


def warn(message: str) -> None:
    click.echo(printable(message), err=True)


def print_json(rows: Iterable[object]) -> None:
    for row in rows:
        line = msgspec.json.encode(row)
        if not line.isascii():
            line = _UNSAFE_IN_JSON.sub(lambda found: rb"\u%04x" % ord(found[0].decode()), line)
        sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


def print_table(rows: Sequence[Mapping[str, object]]) -> None:
    """Text is aligned left, and numbers right."""
    cells = [[f"{value:.3f}" if isinstance(value, float) else str(value) for value in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(rows[0], *cells, strict=True)]
    aligned = ["<" if isinstance(value, str) else ">" for value in rows[0].values()]
    for line in (list(rows[0]), *cells):
        say(
            "  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(line, aligned, widths, strict=True)).rstrip()
        )
    say("")


def summary(tallies: Tallies) -> list[str]:
    lines = []
    nouns = {
        "post": tallies.posts,
        "article": tallies.articles,
        "placing": tallies.placings,
        "feedback record": tallies.feedback,
        "subscription": tallies.subscriptions,
    }
    for noun, tally in nouns.items():
        if tally.total:
            parts = ", ".join(f"{count:,} {outcome}" for outcome, count in asdict(tally).items() if count)
            lines.append(f"Read {counted(tally.total, noun)}: {parts}.")
    if tallies.removed_posts:
        lines.append(f"Removed {counted(tallies.removed_posts, 'deleted post')}.")
    return lines


class FaultReport:
    """Names each fault as it is met, and fails the command once the good rows are dealt with."""

    MOST_NAMED = 200  # in one file; a file of the wrong kind has a fault in every row

    def __init__(self) -> None:
        self._faults: Counter[str] = Counter()

    def add(self, fault: "Fault") -> None:
        self._faults[fault.file] += 1
        if self._faults[fault.file] <= self.MOST_NAMED:
            warn(str(fault))
        elif self._faults[fault.file] == self.MOST_NAMED + 1:
            warn(f"{fault.file}: further bad rows are counted, but not named")

    def fail_if_any(self) -> None:
        if self._faults:
            raise click.ClickException(f"The input had {counted(self._faults.total(), 'fault')}; all else was used.")
