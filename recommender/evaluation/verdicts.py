"""Who wins a live experiment. An administrator looks whenever they like, and the intervals allow for that."""

import numpy as np
from scipy.special import betaln, stdtrit, xlogy

from profiles.arrays import Floats
from recommender.experiments import Comparison, Outcome, Verdict

RISK = 0.025  # of a false winner on one outcome, and so 5% on the two
LOOKS = 20  # a split's risk is spread over this many independent looks; daily ones overlap far more
FEWEST_READERS = 5  # in each arm of a split
SMALL = 0.1  # a difference, as a part of the current settings' result
_PARTS = np.linspace(0, 1, 2001)


def of_wins(outcome: Outcome, current: int, draft: int) -> Comparison:
    """From the visits that each arm won, by Robbins's confidence sequence with a uniform prior.

    It keeps each chance of a draft's win against which the evidence so far is weaker than 1 / RISK.
    """
    if not current + draft:
        return Comparison(outcome, 0, 0, None, "too early")
    evidence = betaln(draft + 1, current + 1) - xlogy(draft, _PARTS) - xlogy(current, 1 - _PARTS)
    kept = _PARTS[evidence <= max(-np.log(RISK), evidence.min())]
    low, high = float(kept[0]), float(kept[-1])
    return Comparison(outcome, current, draft, (low, high), _verdict(low - 0.5, high - 0.5, SMALL / 2))


def of_rates(outcome: Outcome, current: Floats, draft: Floats) -> Comparison:
    """From one rate for each reader, because it is readers who are assigned, and one reader's visits are alike."""
    means = [float(rates.mean()) if len(rates) else 0.0 for rates in (current, draft)]
    sizes = np.array([len(current), len(draft)])
    if sizes.min() < FEWEST_READERS or not (variances := np.array([current.var(ddof=1), draft.var(ddof=1)])).any():
        return Comparison(outcome, means[0], means[1], None, "too early")
    # Welch's variance is too small if a small arm happens to be silent, and the pooled one if it has a keen reader.
    pooled = np.average(variances, weights=sizes - 1)
    error = np.sqrt(max((variances / sizes).sum(), (pooled / sizes).sum()))
    margin, lead = float(stdtrit(sizes.min() - 1, 1 - RISK / LOOKS / 2) * error), means[1] - means[0]
    low, high = lead - margin, lead + margin
    return Comparison(outcome, means[0], means[1], (low, high), _verdict(low, high, SMALL * means[0]))


def _verdict(low: float, high: float, small: float) -> Verdict:
    if low > 0:
        return "draft"
    if high < 0:
        return "current"
    return "level" if max(-low, high) < small else "too early"
