"""The default strategy: d · personal + (1 − d) · public + log(1 + β · popularity).

Each side is a weighted sum of signals. The score is the logarithm of how likely the reader is to want
the article, give or take a constant, so the last term is the same boost as in `boosted`.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from profiles.arrays import Floats, Ints
from recommender.ranking.candidates import Candidates
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import MOST_REASONS, Explanation, popularity_reason
from recommender.ranking.signals import LEVELS, SIGNALS, weights_of
from recommender.ranking.tastes import Tastes
from recommender.settings import Settings

WORTH_SAYING = 0.15  # of the largest term


class PersonalValues:
    """The values of the personal signals. No weight changes them, so blends that differ in weights share them."""

    def __init__(self, candidates: Candidates, settings: Settings) -> None:
        self.candidates = candidates
        self.signals = {name: kind(candidates, settings) for name, kind in SIGNALS.items() if kind.side == "personal"}
        self.of = lru_cache(maxsize=1)(self._of)

    def _of(self, readers: tuple[Reader, ...]) -> tuple[Tastes, dict[str, Floats]]:
        tastes = Tastes(readers, self.candidates)
        return tastes, {name: signal.values(tastes) for name, signal in self.signals.items()}


class Blend:
    def __init__(self, personal: PersonalValues, popularity: Floats, settings: Settings) -> None:
        self._personal, self._popularity, self._settings = personal, popularity, settings
        candidates = personal.candidates
        public = {name: kind(candidates, settings) for name, kind in SIGNALS.items() if kind.side == "public"}
        self._signals = personal.signals | public
        self._public = {name: signal.values(Tastes((), candidates)) for name, signal in public.items()}
        self._weights = {
            name: np.where(candidates.circulating, weights.circulating, weights.unshared)
            for name, weights in weights_of(settings).items()
        }
        self.boost = np.log1p(settings.beta * popularity)

    def values(self, readers: Sequence[Reader]) -> dict[str, Floats]:
        """By signal: readers × articles, or just articles where all readers have the same."""
        return self._personal.of(tuple(readers))[1] | self._public

    def scores(self, readers: Sequence[Reader]) -> list[Floats]:
        sides = {side: np.zeros((len(readers), len(self.boost))) for side in LEVELS}
        for name, values in self.values(readers).items():
            sides[SIGNALS[name].side] += self._weights[name] * values
        d = np.array([[self._d(reader)] for reader in readers])
        return [d * sides["personal"] + (1 - d) * sides["public"] + self.boost]

    def explain(self, reader: Reader, places: Ints) -> list[Explanation]:
        tastes, _ = self._personal.of((reader,))
        dial = {"personal": self._d(reader), "public": 1 - self._d(reader)}
        terms = {
            name: dial[SIGNALS[name].side] * self._weights[name] * values.ravel()
            for name, values in self.values([reader]).items()
        }
        # What most articles have is no reason for this one.
        usual = {name: float(np.median(term)) if len(term) else 0.0 for name, term in terms.items()}
        explanations = []
        for place in places.tolist():
            own = {name: float(term[place]) for name, term in terms.items() if term[place]}
            reasons = self._reasons(tastes, place, {name: own[name] - usual[name] for name in own if own[name] > 0})
            explanations.append(Explanation(own | {"popularity": float(self.boost[place])}, reasons))
        return explanations

    def _reasons(self, tastes: Tastes, place: int, lead: dict[str, float]) -> list[str]:
        reasons: list[str] = []
        for name in sorted(lead, key=lambda name: -lead[name]):
            if len(reasons) == MOST_REASONS or (reasons and lead[name] <= WORTH_SAYING * max(lead.values())):
                break
            reason = self._signals[name].reason(tastes, place)
            # One "Shared by" is enough.
            if reason and not any(said.split()[:2] == reason.split()[:2] for said in reasons):
                reasons.append(reason)
        if self._settings.beta and len(reasons) < MOST_REASONS:
            reasons += popularity_reason(self._popularity[place])
        return reasons or ["Recent news"]

    def _d(self, reader: Reader) -> float:
        return self._settings.d if reader.has_tastes else 0.0
