"""What storing some records came to."""

from dataclasses import dataclass, field, fields


@dataclass
class Tally:
    new: int = 0
    updated: int = 0
    unchanged: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.new + other.new, self.updated + other.updated, self.unchanged + other.unchanged)

    @property
    def total(self) -> int:
        return self.new + self.updated + self.unchanged


@dataclass
class Tallies:
    posts: Tally = field(default_factory=Tally)
    articles: Tally = field(default_factory=Tally)
    placings: Tally = field(default_factory=Tally)
    feedback: Tally = field(default_factory=Tally)
    subscriptions: Tally = field(default_factory=Tally)
    removed_posts: int = 0

    def __add__(self, other: "Tallies") -> "Tallies":
        return Tallies(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)))
