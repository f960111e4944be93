"""`auto`: forecasts log(1 + shares) from what is known at publication, by ridge regression.

An article's age and early shares are no features here: for one that was found through a
share, they would give the answer away.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from profiles.arrays import Floats, Ints, positions
from recommender.popularity.coverage import FEATURES, Reports, coverage
from recommender.popularity.early import Glimpses, Sharpener
from recommender.popularity.estimates import Errors, rms_error
from recommender.popularity.wording import Lexicon, Terms
from recommender.records import Article
from recommender.times import DAY

FEWEST_EXAMPLES = 20
MOST_EXAMPLES = 50_000
PENALTIES = (2.5, 6.0, 20.0)
HALF_LIFE = 30 * DAY
NEWEST_DAYS = 3 * DAY
FEWEST_HELD_BACK = 1_000  # or a quarter of the examples
INCUMBENT_LAG = 7 * DAY
_OUTLETS, _OUTLETS_LATELY = (FEATURES.index(f"outlets in the last {time}") for time in ("day", "3 hours"))


@dataclass(frozen=True)
class Examples:
    """Oldest first."""

    articles: list[Article]
    shares: Ints
    glimpses: list[Glimpses] = field(default_factory=list)
    """At each checkpoint, where the times of shares are known."""

    @property
    def times(self) -> Ints:
        return np.array([article.published_at for article in self.articles], dtype=np.int64)


@dataclass(frozen=True)
class Trial:
    """How a model did on the newest settled articles, which it had not seen. Errors are RMS, in logs."""

    shares: Ints
    forecasts: Floats
    error: float
    incumbent_error: float | None
    outlet_mean_error: float

    @property
    def replaced_incumbent(self) -> bool:
        return self.incumbent_error is None or self.error <= self.incumbent_error


@dataclass(frozen=True)
class Forecaster:
    """With too few examples it has no `trial`, and gives the prior."""

    lexicon: Lexicon
    examples: int
    outlet_means: Floats
    """For the lexicon's outlets and, last, for any other."""
    span: tuple[int, int] | None = None
    """The dates of the articles that it learned from."""
    trial: Trial | None = None
    weights: Floats = field(default_factory=lambda: np.zeros(0))
    intercept: float = 0.0
    top_tenth: float = 0.0
    errors: Errors = field(default_factory=Errors)
    sharpener: Sharpener = field(default_factory=Sharpener)

    @classmethod
    def prior(cls, articles: Sequence[Article], examples: int) -> Self:
        lexicon = Lexicon.of(Terms.of(articles, np.zeros(len(articles), dtype=int)))
        return cls(lexicon, examples, outlet_means=np.zeros(len(lexicon.terms["outlet"]) + 1))

    @classmethod
    def train(cls, examples: Examples) -> Self:
        """The newest days are held back, to choose the penalty and to compare with last week's model.

        That incumbent is trained again and not remembered, so the outcome depends on the data alone.
        """
        times, target, count = examples.times, np.log1p(examples.shares), len(examples.shares)
        terms = Terms.of(examples.articles, times)
        held = min(max(int((times > times[-1] - NEWEST_DAYS).sum()), FEWEST_HELD_BACK), count // 4)
        known = count - held
        lexicon = Lexicon.of(terms)
        blank = cls(lexicon, count, outlet_means=_outlet_means(lexicon, terms.outlets[:known], target[:known]))
        reports = blank.reports(examples.articles, terms, times, examples.shares * 1.0)
        features = blank._features(terms, coverage(reports, reports))

        def forecast_held_back(upto: int, penalty: float) -> Floats:
            weights, intercept = _ridge(features[:upto], target[:upto], times[:upto], penalty)
            return np.asarray(features[known:] @ weights + intercept)

        def error(logs: Floats) -> float:
            return rms_error(logs, target[known:])

        tried = {penalty: forecast_held_back(known, penalty) for penalty in PENALTIES}
        penalty = min(tried, key=lambda penalty: error(tried[penalty]))
        week_ago = int(np.searchsorted(times, times[known] - INCUMBENT_LAG))
        incumbent = forecast_held_back(week_ago, penalty) if week_ago >= FEWEST_EXAMPLES else None
        trial = Trial(
            examples.shares[known:],
            tried[penalty],
            error(tried[penalty]),
            None if incumbent is None else error(incumbent),
            error(blank._usual(terms.outlets[known:])),
        )
        upto, logs = (count, tried[penalty]) if incumbent is None or trial.replaced_incumbent else (week_ago, incumbent)
        weights, intercept = _ridge(features[:upto], target[:upto], times[:upto], penalty)
        return cls(
            lexicon,
            upto,
            blank.outlet_means,
            (int(times[0]), int(times[upto - 1])),
            trial,
            weights,
            intercept,
            float(np.quantile(examples.shares[-max(held, 5_000) :] * 1.0, 0.9)),
            Errors.measure(logs, trial.shares),
            Sharpener.train([seen.where(np.arange(known, count)) for seen in examples.glimpses], logs, trial.shares),
        )

    def reports(self, articles: Sequence[Article], terms: Terms, times: Ints, shares: Floats) -> Reports:
        """`shares` is NaN where a count is not settled."""
        keys = np.array([article.key for article in articles], dtype=np.int64)
        outcomes = np.log1p(shares) - self._usual(terms.outlets)
        return Reports(keys, times, terms.outlets, outcomes, *self.lexicon.story_vectors(terms))

    def logs(self, terms: Terms, covered: Floats, placed: Floats) -> Floats:
        """`placed` is the best position in any editors' ranking, or infinity. Only the prior uses them."""
        if self.trial:
            return np.asarray(self._features(terms, covered) @ self.weights + self.intercept)
        return np.asarray(covered[:, _OUTLETS] + covered[:, _OUTLETS_LATELY] / 2 + np.log1p(1 / placed))

    def source_means(self, articles: Sequence[Article]) -> Floats:
        """The baseline: the usual log(1 + shares) of each one's source."""
        return self._usual(Terms.of(articles, np.zeros(len(articles), dtype=int)).outlets)

    def _features(self, terms: Terms, covered: Floats) -> csr_array:
        return csr_array(hstack([self.lexicon.features(terms), csr_array(covered.astype(np.float32))], format="csr"))

    def _usual(self, outlets: Ints) -> Floats:
        return self.outlet_means[positions(self.lexicon.terms["outlet"], outlets)]


def _outlet_means(lexicon: Lexicon, outlets: Ints, target: Floats) -> Floats:
    """Each is drawn towards the overall mean, as if by five more articles."""
    size = len(lexicon.terms["outlet"]) + 1
    places = positions(lexicon.terms["outlet"], outlets) % size
    return (np.bincount(places, target, size) + 5 * target.mean()) / (np.bincount(places, minlength=size) + 5)


def _ridge(features: csr_array, target: Floats, times: Ints, penalty: float) -> tuple[Floats, float]:
    from sklearn.linear_model import Ridge  # slow to import, and forecasting does without it

    recency = 0.5 ** ((times[-1] - times) / HALF_LIFE)
    ridge = Ridge(penalty, solver="sparse_cg", tol=1e-3).fit(features, target, recency / recency.mean())
    return ridge.coef_.astype(np.float32), float(ridge.intercept_)
