"""Credits what readers opened and saved to the arms of a live experiment."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from recommender.accounts import Showing
from recommender.evaluation import verdicts
from recommender.experiments import OUTCOMES, Arm, Comparison, Experiment, Outcome, Standing, visit_of
from recommender.store import Store
from recommender.store.articles import END_OF_TIME
from recommender.times import DAY

CREDITED_FOR = DAY  # a page may stay open that long


class Visit(NamedTuple):
    account: int
    hour: int


class Credit(NamedTuple):
    visit: Visit
    outcome: Outcome
    arm: Arm | None


def standing(store: Store, experiment: Experiment) -> Standing:
    if experiment.standing:
        return experiment.standing
    with store.reading():
        showings = store.showings.around(experiment)
        credits = list(_credits(store, experiment, showings))
    visits = {_visit(showing) for showing in showings if showing.experiment == experiment.number}
    visits_by_reader = Counter(visit.account for visit in visits)
    comparisons = [
        _by_visit(outcome, credits)
        if experiment.design == "interleave"
        else _by_reader(outcome, credits, experiment, visits_by_reader)
        for outcome in OUTCOMES
    ]
    return Standing(len(visits_by_reader), sum(map(experiment.includes, visits_by_reader)), len(visits), comparisons)


def _credits(store: Store, experiment: Experiment, showings: Sequence[Showing]) -> Iterator[Credit]:
    """Each story counts once for a reader and an outcome, and only if it was last seen on a page of the experiment."""
    by_account = defaultdict(list)
    for showing in showings:
        by_account[showing.account].append(showing)
    accounts = [account for account in store.accounts.all() if account.number in by_account]
    since = min((showing.at for showing in showings), default=0)
    given = store.feedback.of([account.key for account in accounts], END_OF_TIME, opens_since=since)
    for account in accounts:
        acts: dict[tuple[Outcome, int], int] = {}
        for key, piece in given[account.key]:
            if piece.action in ("open", "save") and piece.at >= since:
                acts.setdefault((piece.action, key), piece.at)
        sightings = _sightings(by_account[account.number], {key for _, key in acts})
        for (outcome, key), at in acts.items():
            seen_on = _seen_on(sightings[key], at)
            if seen_on and seen_on.experiment == experiment.number:
                yield Credit(_visit(seen_on), outcome, seen_on.arms[seen_on.leads.index(key)])


def _sightings(showings: Sequence[Showing], keys: set[int]) -> dict[int, list[Showing]]:
    sightings = defaultdict(list)
    for showing in showings:
        for key in keys.intersection(showing.leads):
            sightings[key].append(showing)
    return sightings


def _seen_on(showings: Sequence[Showing], at: int) -> Showing | None:
    """A page of the same second is most likely the one that the act led to."""
    earlier = [showing for showing in showings if at - CREDITED_FOR <= showing.at < at]
    return earlier[-1] if earlier else next((showing for showing in showings if showing.at == at), None)


def _by_visit(outcome: Outcome, credits: Sequence[Credit]) -> Comparison:
    """A visit is one vote, for the arm that had more of its outcomes."""
    leads: Counter[Visit] = Counter()
    for credit in credits:
        if credit.outcome == outcome and credit.arm:
            leads[credit.visit] += 1 if credit.arm == "draft" else -1
    return verdicts.of_wins(outcome, current=len(-leads), draft=len(+leads))


def _by_reader(outcome: Outcome, credits: Sequence[Credit], experiment: Experiment, visits: Counter[int]) -> Comparison:
    counts = Counter(credit.visit.account for credit in credits if credit.outcome == outcome)
    rates = np.array([counts[account] / own for account, own in visits.items()])
    has_draft = np.array([experiment.includes(account) for account in visits], dtype=bool)
    return verdicts.of_rates(outcome, rates[~has_draft], rates[has_draft])


def _visit(showing: Showing) -> Visit:
    return Visit(showing.account, visit_of(showing.at))
