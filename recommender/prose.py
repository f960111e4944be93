"""Numbers and suggestions in sentences."""

from collections.abc import Mapping
from difflib import get_close_matches


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or f'{noun}s'}"


def file_size(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"


def did_you_mean(typed: str, spelled: Mapping[str, str], cutoff: float) -> str:
    """A sentence to append, or nothing. `spelled` has each name under the form that `typed` is in."""
    similar = [spelled[match] for match in get_close_matches(typed, spelled, cutoff=cutoff)]
    return f" Did you mean {' or '.join(similar)}?" if similar else ""
