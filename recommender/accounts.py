"""Readers' accounts, and the records that belong to one."""

import re
from typing import Literal

import msgspec

from recommender.errors import TrendweaveError
from recommender.experiments import Arm
from recommender.records import user_key

LONGEST_NAME = 40
_NAME = re.compile(r"[^\W_][\w.-]*")

CredentialKind = Literal["session", "api", "feed", "metrics", "invitation", "administrator-invitation"]
Section = Literal["for-you", "trending", "rising", "latest", "saved", "search"]


class Account(msgspec.Struct, frozen=True):
    number: int
    """Never used again, even after the account is deleted."""
    name: str
    is_administrator: bool
    created_at: int
    author: str | None = None
    """An author in the community whose posts are this reader's. Only an administrator may say so."""
    d: float | None = None
    """The reader's own dial."""
    is_disabled: bool = False
    """Its data is kept, but neither its password nor its tokens work."""

    @property
    def user(self) -> str:
        return feedback_name(self.name)

    @property
    def key(self) -> int:
        return user_key(self.user)


class Credential(msgspec.Struct, frozen=True):
    """What is known of a token. The token itself is not kept."""

    number: int
    kind: CredentialKind
    account: int | None
    label: str
    created_at: int
    expires_at: int | None


class Showing(msgspec.Struct, frozen=True):
    """One page of stories, as a reader got it."""

    id: str
    account: int
    at: int
    section: Section
    previous: str | None
    """The showing that this one continues."""
    leads: list[int]
    """The keys of the cards' articles, in order."""
    versions: list[int]
    """The keys of those stories' other articles."""
    experiment: int | None = None
    arms: list[Arm | None] = []
    """In an experiment, whose choice each card was. None where both arms made it."""


class Upload(msgspec.Struct, frozen=True):
    number: int
    account: int
    name: str
    subscribes: bool
    """An administrator's feeds also become the community's sources."""
    attempts: int = 0
    outcome: str | None = None
    """None while it waits to be read."""
    failed: bool = False


def feedback_name(name: str) -> str:
    """Anyone may choose any free name, so an account must not get the feedback of an author who has it too."""
    return f"reader:{name}"


def checked_name(typed: str) -> str:
    if len(name := typed.strip()) > LONGEST_NAME or not _NAME.fullmatch(name):
        raise TrendweaveError(
            f"A name has up to {LONGEST_NAME} letters, digits, dots, hyphens and underscores, "
            "and starts with a letter or digit."
        )
    return name
