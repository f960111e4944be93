"""What administrators have blocked or merged. A ruling holds for every moment, past ones too."""

from collections.abc import Iterable
from typing import Literal

import msgspec

from profiles.corrections import Corrections, folded
from recommender.urls import host_of, is_web_url

RulingKind = Literal["concept", "source", "account", "merge"]


class Ruling(msgspec.Struct, frozen=True):
    number: int
    kind: RulingKind
    name: str
    merged_into: str | None
    author: str
    at: int


def corrections_of(rulings: Iterable[Ruling]) -> Corrections:
    rulings = list(rulings)
    return Corrections(
        frozenset(folded(ruling.name) for ruling in rulings if ruling.kind == "concept"),
        {folded(ruling.name): ruling.merged_into for ruling in rulings if ruling.merged_into},
    )


def source_name(typed: str) -> str:
    """An address stands for its host."""
    return (host_of(typed) if is_web_url(typed) else typed).casefold().removeprefix("www.")
