"""A live experiment: a draft against the current settings, on real front pages."""

from typing import Literal, get_args

import msgspec

from recommender.digests import digest
from recommender.setting_changes import Difference
from recommender.times import HOUR

Design = Literal["interleave", "split"]
Arm = Literal["current", "draft"]
Outcome = Literal["open", "save"]
Verdict = Literal[Arm, "level", "too early"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


def visit_of(at: int) -> int:
    """All that a reader is shown within one hour of the clock is one visit."""
    return at // HOUR


class Comparison(msgspec.Struct, frozen=True):
    """Of one outcome. Interleaved, the sides are visits won; split, they are outcomes per visit."""

    outcome: Outcome
    current: float
    draft: float
    interval: tuple[float, float] | None
    """Interleaved, of the draft's part of the wins; split, of the draft's lead."""
    verdict: Verdict


class Standing(msgspec.Struct, frozen=True):
    readers: int
    draft_readers: int
    visits: int
    comparisons: list[Comparison]


class Experiment(msgspec.Struct, frozen=True):
    number: int
    design: Design
    share: float
    """The part of the readers whose pages have the draft."""
    differences: list[Difference]
    seed: str
    author: str
    started_at: int
    stopped_at: int | None = None
    standing: Standing | None = None
    """Kept once it has stopped, since showings expire."""

    def includes(self, account: int) -> bool:
        """Whether that reader's pages have the draft. It is drawn once for each reader and experiment."""
        return digest(self.seed, str(account)) % 10_000 < self.share * 10_000

    def coins(self, account: int, at: int) -> int:
        """A seed that lasts for a visit, so that reloading a page does not shuffle it."""
        return abs(digest(self.seed, str(account), str(visit_of(at))))
