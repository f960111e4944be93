"""The best estimate of any article's 48-hour shares: its real count, or a forecast that early shares sharpen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from profiles.arrays import Bools, Floats, Ints, positions
from recommender.popularity.counts import Counts, Scale
from recommender.popularity.coverage import Reports, coverage
from recommender.popularity.early import CHECKPOINTS, Glimpses
from recommender.popularity.estimates import Estimates
from recommender.popularity.forecaster import MOST_EXAMPLES, Examples, Forecaster
from recommender.popularity.wording import Terms
from recommender.records import Article
from recommender.store import Store
from recommender.times import SETTLES_AFTER

Basis = Literal["count", "early shares", "forecast", "prior"]


class Popularity(NamedTuple):
    estimates: Estimates
    at_publication: Floats
    """The forecast of log(1 + shares) that knows of no share."""
    so_far: Ints
    basis: list[Basis]


@dataclass(frozen=True)
class Outlook:
    at: int
    scale: Scale
    forecaster: Forecaster
    recent: Reports
    keys: Ints
    """Of all stored articles; the following arrays match it."""
    settled: Bools
    seen: Glimpses
    positions: Floats

    @classmethod
    def of(cls, store: Store, counts: Counts, forecaster: Forecaster, recent: Sequence[Article]) -> Self:
        """`recent` must reach `LOOKS_BACK` beyond the articles that will be asked about."""
        history, keys = counts.history, counts.history.articles.keys
        places = positions(keys, np.array([article.key for article in recent], dtype=np.int64))
        times = history.articles.times[places]
        shares = np.where(counts.settled, counts.so_far, np.nan)[places]
        reports = forecaster.reports(recent, Terms.of(recent, times), times, shares)

        young = np.flatnonzero(~counts.settled & (counts.watched > 0))
        (glimpsed,) = counts.glimpses(young, [counts.watched[young]])
        lately, since_early, best = np.zeros(len(keys)), np.zeros(len(keys)), np.full(len(keys), np.inf)
        lately[young], since_early[young] = glimpsed.lately, glimpsed.since_early
        placed = store.placings.best(reports.keys.tolist(), history.at)
        best[positions(keys, np.array(list(placed), dtype=np.int64))] = list(placed.values())
        ages = np.where(counts.settled, SETTLES_AFTER, counts.watched)
        seen = Glimpses(ages, counts.so_far, lately, since_early)
        return cls(history.at, counts.scale, forecaster, reports, keys, counts.settled, seen, best)

    def popularity(self, articles: Sequence[Article], together: bool = False) -> Popularity:
        """If they are taken `together`, the earlier ones count as coverage for the later ones."""
        forecaster = self.forecaster
        times = np.array([article.published_at or self.at for article in articles], dtype=np.int64)
        terms = Terms.of(articles, times)
        reports = forecaster.reports(articles, terms, times, np.full(len(articles), np.nan))
        covered = coverage(reports, self.recent.together_with(reports) if together else self.recent)
        places = positions(self.keys, reports.keys)

        def of_stored(values: np.ndarray, otherwise: float) -> np.ndarray:
            return np.append(values, otherwise)[places]

        logs = forecaster.logs(terms, covered, of_stored(self.positions, np.inf))
        seen = Glimpses(*(of_stored(values, 0) for values in self.seen))
        estimates = forecaster.sharpener.estimates(seen, logs, forecaster.errors, forecaster.top_tenth)
        sharpened = (seen.shares > 0) | ((seen.age > 0) & bool(forecaster.sharpener.checkpoints))
        otherwise = "forecast" if forecaster.trial else "prior"
        basis = np.select([of_stored(self.settled, False), sharpened], ["count", "early shares"], otherwise)
        return Popularity(estimates, logs, seen.shares, basis.tolist())

    def forecasts(self, articles: Sequence[Article]) -> list[dict[str, object]]:
        """As `predict` and the API give them. The prior has no interval."""
        popularity = self.popularity(articles, together=True)
        estimates = (part.tolist() for part in popularity.estimates)
        return [
            {"url": article.url, "predicted_shares": expected, "basis": basis, "scale": self.scale}
            | ({"low": int(low), "high": int(high), "top_chance": chance} if self.forecaster.trial else {})
            for article, basis, expected, low, high, chance in zip(articles, popularity.basis, *estimates, strict=True)
        ]


def labelled(counts: Counts, known_before: int) -> Ints:
    """The newest articles whose counts had settled before that time, oldest first."""
    times = counts.history.articles.times
    places = np.flatnonzero(counts.settled & (times + SETTLES_AFTER < known_before))
    return places[np.argsort(times[places], kind="stable")[-MOST_EXAMPLES:]]


def examples_of(store: Store, counts: Counts, places: Ints) -> Examples:
    articles = store.articles.as_of(counts.history.at, counts.history.articles.keys[places].tolist())
    ages = [] if counts.scale == "imported" else [np.full(len(places), age) for age in CHECKPOINTS]
    return Examples(articles, counts.so_far[places], counts.glimpses(places, ages))


def percentile(shares: Floats, among: Floats) -> Floats:
    """From 0 to 1: the part of `among` that has fewer shares, with ties counted as half."""
    if not len(among):
        return np.full(len(shares), 0.5)
    ordered = np.sort(among)
    fewer, no_more = np.searchsorted(ordered, shares, "left"), np.searchsorted(ordered, shares, "right")
    return (fewer + no_more) / (2 * len(among))
