"""The default strategy: d · personal + (1 − d) · public + log(1 + β · popularity).

Each side is a weighted sum of signals. The score is the logarithm of how likely the reader is to want
the article, give or take a constant, so the last term is the same boost as in `boosted`.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from profiles.arrays import Bools, Floats, Ints
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import MOST_REASONS, Explanation
from recommender.ranking.signals import SIGNALS, weights_of
from recommender.ranking.tastes import Tastes
from recommender.settings import Settings

BEST = 0.99  # a quantile
FEW = 50  # articles
WORTH_SAYING = 0.15  # of the largest term


class Blend:
    def __init__(self, prepared: PreparedPool, settings: Settings) -> None:
        self._prepared, self._settings, self._weights = prepared, settings, weights_of(settings)
        self._personal, candidates = prepared.personal_values(settings), prepared.candidates(settings)
        public = {name: kind(candidates, settings) for name, kind in SIGNALS.items() if kind.side == "public"}
        self._signals = self._personal.signals | public
        self._public = {name: signal.values(Tastes((), candidates)) for name, signal in public.items()}
        self._circulating = candidates.circulating
        self.boost = np.log1p(settings.beta * prepared.popularity)

    def values(self, readers: Sequence[Reader]) -> dict[str, Floats]:
        """By signal: readers × articles, or just articles where all readers have the same."""
        return self._personal.of(tuple(readers))[1] | self._public

    def scores(self, readers: Sequence[Reader]) -> list[Floats]:
        return [self._sum(readers, self._circulating) + self._level(readers) + self.boost]

    def explain(self, reader: Reader, places: Ints) -> list[Explanation]:
        tastes, _ = self._personal.of((reader,))
        values = {name: own.ravel() for name, own in self.values([reader]).items()}
        terms = {name: term[0] for name, term in self._terms([reader], self._circulating)}
        # What most articles have is no reason for this one.
        usual = {name: float(np.median(term)) if len(term) else 0.0 for name, term in terms.items()}
        others = {"level": self._level([reader])[0], "popularity": self.boost}
        explanations = []
        for place in places.tolist():
            own = {name: float(term[place]) for name, term in (terms | others).items() if term[place]}
            telling = [name for name in terms if name in own and values[name][place] > SIGNALS[name].telling]
            reasons = self._reasons(tastes, place, {name: own[name] - usual[name] for name in telling})
            explanations.append(Explanation(own, reasons))
        return explanations

    def _terms(self, readers: Sequence[Reader], circulating: Bools | bool) -> Iterator[tuple[str, Floats]]:
        """readers × articles for each signal. A reader of whom nothing is known gets the public order."""
        d = np.array([[reader.dial(self._settings.d) if reader.has_tastes else 0.0] for reader in readers])
        for name, values in self.values(readers).items():
            weights = np.where(circulating, self._weights[name].circulating, self._weights[name].unshared)
            yield name, (d if SIGNALS[name].side == "personal" else 1 - d) * weights * values

    def _sum(self, readers: Sequence[Reader], circulating: Bools | bool) -> Floats:
        return np.asarray(sum(term for _, term in self._terms(readers, circulating)))

    def _level(self, readers: Sequence[Reader]) -> Floats:
        """readers × articles: what puts circulating articles on the scale of unshared ones.

        The snapshot's own circulating articles are scored with both sets of weights, and the best are made to agree.
        A few cannot swamp a page, so they keep most of the lead that being shared gives them.
        """
        if not (self._circulating.any() and (known := self._recent._circulating).any()):
            return np.zeros((len(readers), len(self.boost)))
        as_unshared, as_circulating = (
            np.quantile(self._recent._sum(readers, kind)[:, known], BEST, axis=1, keepdims=True)
            for kind in (False, True)
        )
        level: Floats = (as_unshared - as_circulating) * known.sum() / (known.sum() + FEW) * self._circulating
        return level

    @cached_property
    def _recent(self) -> "Blend":
        return self if self._prepared.recent is self._prepared else Blend(self._prepared.recent, self._settings)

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
            reasons += self._prepared.popularity_reasons(place)
        return reasons or ["Recent news"]
