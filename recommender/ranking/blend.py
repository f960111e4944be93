"""The default strategy: d · personal + (1 − d) · public + log(1 + β · popularity).

Each side is a weighted sum of signals. The score is the logarithm of how likely the reader is to want
the article, give or take a constant, so the last term is the same boost as in `boosted`.

No sum here goes through BLAS, whose last digit depends on where in an array a number stands.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from profiles.arrays import Floats, Ints, quantile
from recommender.ranking.prepared import PreparedPool
from recommender.ranking.readers import Reader
from recommender.ranking.reasons import MOST_REASONS, Explanation
from recommender.ranking.signals import SIGNALS, weights_of
from recommender.ranking.signals.signal import Subject
from recommender.settings import Settings

BEST = 0.99  # a quantile
FEW = 50  # articles
SAMPLE = 250  # articles, to tell what is usual
WORTH_SAYING = 0.15  # of the largest term


class _Sums(NamedTuple):
    """With each set of weights."""

    unshared: Floats
    circulating: Floats


class Blend:
    def __init__(self, prepared: PreparedPool, settings: Settings) -> None:
        self._prepared, self._settings, self._weights = prepared, settings, weights_of(settings)
        self._personal, candidates = prepared.personal_values(settings), prepared.candidates(settings)
        public = {name: kind(candidates, settings) for name, kind in SIGNALS.items() if kind.side == "public"}
        self._signals = self._personal.signals | public
        self._public = {name: signal.values(self._personal.nobody) for name, signal in public.items()}
        self._circulating = candidates.circulating
        self._circulating_places = np.flatnonzero(self._circulating)
        self.boost = np.log1p(settings.beta * prepared.popularity).astype(np.float32)
        self._sample = np.arange(0, len(self.boost), len(self.boost) // SAMPLE + 1)
        self._public_sums = self._weighted(self._public, self.boost.shape)
        self._assess = lru_cache(maxsize=2)(self._sums_and_level)  # explaining follows scoring

    def values(self, readers: Sequence[Reader]) -> dict[str, Floats]:
        """By signal: readers × articles, or just articles where all have the same. Some that are all 0 are left out."""
        return self._personal.of(tuple(readers))[1] | self._public

    def scores(self, readers: Sequence[Reader]) -> list[Floats]:
        sums, level = self._assess(tuple(readers))
        return [np.where(self._circulating, sums.circulating + level, sums.unshared) + self.boost]

    def explain(self, reader: Reader, places: Ints) -> list[Explanation]:
        names = list(self.values([reader]))
        values, terms = self._terms(reader, places)
        # What most articles have is no reason for this one.
        usual = quantile(self._terms(reader, self._sample)[1], 0.5)
        is_telling = (terms != 0) & (values > [[SIGNALS[name].telling] for name in names])
        leads = np.where(is_telling, terms - usual, -np.inf).T.tolist()

        subject, (_, level) = Subject(self._personal.of((reader,))[0], places), self._assess((reader,))
        terms = np.vstack([terms, level * self._circulating[places], self.boost[places]])
        return [
            Explanation(
                {name: term for name, term in zip([*names, "level", "popularity"], own_terms, strict=True) if term},
                self._reasons(subject, place, dict(zip(names, own_leads, strict=True))),
            )
            for place, own_terms, own_leads in zip(places.tolist(), terms.T.tolist(), leads, strict=True)
        ]

    def _terms(self, reader: Reader, places: Ints) -> tuple[Floats, Floats]:
        """signals × places: the values, and what they add to the scores."""
        by_signal, d = self.values([reader]), float(self._dials([reader])[0, 0])
        values = np.array([own.ravel()[places] for own in by_signal.values()])
        unshared, circulating = np.array([self._weights[name] for name in by_signal]).T[:, :, np.newaxis]
        sides = np.array([[1 - d if name in self._public else d] for name in by_signal])
        return values, sides * np.where(self._circulating[places], circulating, unshared) * values

    def _dials(self, readers: Sequence[Reader]) -> Floats:
        """A reader of whom nothing is known gets the public order."""
        return np.array([[reader.dial(self._settings.d) * reader.has_tastes] for reader in readers], dtype=np.float32)

    def _weighted(self, values: dict[str, Floats], shape: tuple[int, ...]) -> _Sums:
        *sums, term = (np.zeros(shape, np.float32, order="F") for _ in range(3))
        for name, own in values.items():
            for total, weight in zip(sums, self._weights[name], strict=True):
                if weight:
                    total += np.multiply(own, weight, out=term)
        return _Sums(*map(np.ascontiguousarray, sums))

    def _sums_and_level(self, readers: tuple[Reader, ...]) -> tuple[_Sums, Floats]:
        d = self._dials(readers)
        sums = self._weighted(self._personal.of(readers)[1], (len(readers), len(self.boost)))
        for personal, public in zip(sums, self._public_sums, strict=True):
            personal *= d
            personal += (1 - d) * public
        return sums, self._level(readers, sums)

    def _level(self, readers: tuple[Reader, ...], sums: _Sums) -> Floats:
        """readers × 1: what puts circulating articles on the scale of unshared ones.

        The snapshot's own circulating articles are scored with both sets of weights, and the best are made to agree.
        A few cannot swamp a page, so they keep most of the lead that being shared gives them.
        """
        if not len(known := self._circulating_places):
            return np.zeros((len(readers), 1), dtype=np.float32)
        if self._prepared.recent is not self._prepared:
            return self._recent._assess(readers)[1]
        as_unshared, as_circulating = (quantile(own.take(known, axis=1), BEST) for own in sums)
        return (as_unshared - as_circulating) * (len(known) / (len(known) + FEW))

    @cached_property
    def _recent(self) -> "Blend":
        return Blend(self._prepared.recent, self._settings)

    def _reasons(self, subject: Subject, place: int, leads: dict[str, float]) -> list[str]:
        """A signal's lead is how far its term exceeds the usual one, or −∞ if it is not telling."""
        reasons: dict[str, str] = {}
        worth_saying = WORTH_SAYING * max(leads.values())
        for name in sorted(leads, key=leads.__getitem__, reverse=True):
            if len(reasons) == MOST_REASONS or leads[name] <= (worth_saying if reasons else -np.inf):
                break
            signal = self._signals[name]
            if (opening := signal.opening or name) not in reasons and (reason := signal.reason(subject, place)):
                reasons[opening] = reason
        said = list(reasons.values())
        if self._settings.beta and len(said) < MOST_REASONS:
            said += self._prepared.popularity_reasons(place)
        return said or ["Recent news"]
