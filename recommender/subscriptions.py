"""Live sources: what an installation has subscribed to, and how each is doing."""

from typing import Any, Literal, get_args

import msgspec

from recommender.times import HOUR, MINUTE

LONGEST_WAIT = 6 * HOUR
COMMUNITY = 0

SourceKind = Literal[
    "feed",
    "bluesky-account",
    "bluesky-follows",
    "bluesky-list",
    "bluesky-stream",
    "mastodon-account",
    "mastodon-hashtag",
    "mastodon-timeline",
    "mastodon-links",
]
Condition = Literal["failing", "new", "working", "paused"]
SOURCE_KINDS: tuple[SourceKind, ...] = get_args(SourceKind)


class Source(msgspec.Struct, kw_only=True):
    number: int | None = None
    kind: SourceKind = "feed"
    address: str
    title: str | None = None
    subject: str | None = None
    token: str | None = None
    paused: bool = False
    state: dict[str, Any] = msgspec.field(default_factory=dict)
    """Where its connector left off."""
    last_success: int | None = None
    last_error: str | None = None
    last_error_at: int | None = None
    failures: int = 0
    """In a row."""
    next_try: int = 0
    site: str | None = None
    """The address of a feed's web site."""
    owner: int = COMMUNITY
    """Or the number of an account. What such a source brings shapes that reader's profile, and nothing else."""

    @property
    def name(self) -> str:
        return self.title or self.address

    @property
    def condition(self) -> Condition:
        return "paused" if self.paused else "failing" if self.failures else "working" if self.last_success else "new"

    def is_late(self, now: int) -> bool:
        """Whether it waits to be polled. The stream is always due, since it is listened to without a break."""
        return not self.paused and self.next_try <= now and self.kind != "bluesky-stream"

    def note_success(self, now: int, next_try: int) -> None:
        self.last_success, self.failures, self.next_try = now, 0, next_try

    def note_failure(self, now: int, error: str, not_before: int = 0, first_wait: int = MINUTE) -> None:
        """The waits double, but it is never given up."""
        self.last_error, self.last_error_at, self.failures = error, now, self.failures + 1
        self.next_try = max(now + min(first_wait << min(self.failures - 1, 20), LONGEST_WAIT), not_before)


class Recheck(msgspec.Struct, frozen=True):
    """A collected post, and how its service is asked whether it still exists."""

    reference: str
    post_id: str
