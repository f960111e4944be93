"""How often a live experiment errs, for an administrator who looks every day and stops at the first winner."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.evaluation.verdicts import of_rates, of_wins
from recommender.ranking.cards import Card
from recommender.ranking.interleaving import interleave
from recommender.records import Article

EXPERIMENTS, DAYS = 300, 28


def first_winner(comparisons):
    return next((one.verdict for one in comparisons if one.verdict in ("current", "draft")), None)


def interleaved(draws, chance, votes_a_day):
    wins = draws.binomial(votes_a_day, chance, DAYS).cumsum().tolist()
    return first_winner(of_wins("open", votes_a_day * day - won, won) for day, won in enumerate(wins, 1))


def split(draws, lift, readers, share, usual):
    """Readers differ widely, in how often they come and in how much they do."""
    has_draft = draws.random(readers) < share
    appetites = draws.gamma(0.7, usual / 0.7, readers) * np.where(has_draft, lift, 1)
    visits = draws.poisson(draws.gamma(1, 1.5, readers), (DAYS, readers))
    outcomes, visits = draws.poisson(visits * appetites).cumsum(axis=0), visits.cumsum(axis=0)
    return first_winner(
        of_rates("open", *(done[arm & (came > 0)] / came[arm & (came > 0)] for arm in (~has_draft, has_draft)))
        for done, came in zip(outcomes, visits, strict=True)
    )


def part_won_by(winners, experiment, *conditions):
    draws = np.random.default_rng(0)
    return np.mean([experiment(draws, *conditions) in winners for _ in range(EXPERIMENTS)])


@pytest.mark.parametrize("votes_a_day", [2, 50])
def test_equal_interleaved_arms_seldom_have_a_winner(votes_a_day):
    assert part_won_by(("current", "draft"), interleaved, 0.5, votes_a_day) <= 0.025


@pytest.mark.parametrize(("readers", "share", "usual"), [(14, 0.5, 1), (300, 0.5, 1), (300, 0.05, 0.02)])
def test_equal_split_arms_seldom_have_a_winner(readers, share, usual):
    assert part_won_by(("current", "draft"), split, 1, readers, share, usual) <= 0.025


def test_a_real_preference_is_found():
    assert part_won_by(["draft"], interleaved, 0.6, 20) > 0.8
    assert part_won_by(["current"], split, 0.5, 300, 0.5, 1) > 0.8


def test_much_evidence_of_no_difference_is_a_verdict_too():
    assert [of_wins("open", votes, votes).verdict for votes in (0, 50, 5_000)] == ["too early", "too early", "level"]


@given(st.permutations(range(12)), st.integers(1, 12), st.integers())
def test_interleaving_is_fair_and_repeats_no_story(order, size, seed):
    cards = [Card(Article(url=f"https://news.example/{n}", title=""), "") for n in range(12)]
    picks = list(interleave(cards[:size], [cards[n] for n in order[:size]], Random(seed)))
    assert len({card.story for card, _ in picks}) == len(picks) >= size
    credited = [arm for _, arm in picks if arm]
    assert all(first != second for first, second in zip(credited[::2], credited[1::2], strict=True))
