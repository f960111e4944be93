"""Gao et al.'s equations, against values worked out by hand and by a plain second implementation."""

import math
import statistics
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.sparse import csr_array

from profiles.community import NOBODY, Community
from profiles.concepts import KINDS, Concept, Mentions
from profiles.mixing import cosine, mix
from profiles.timeline import DAY, Timeline, Window
from profiles.weighting import WEIGHTINGS, Spread

NOW = 100 * DAY

# (author, age in days, entities). Four intervals; Oslo is in all, Mars in two, Nobel in one.
POSTS = [
    (0, 3.5, "Oslo"),
    (1, 2.5, "Oslo"),
    (0, 1.5, "Oslo Mars"),
    (1, 0.75, "Nobel"),
    (0, 0.5, "Oslo Mars Nobel"),
    (1, 0.25, "Nobel"),
]
# The times of Oslo are 1.5, 0.5, 0.5 and 1.5 days from their mean, so σ² = 5 / 3.
SIGMA = {"Oslo": math.sqrt(5 / 3), "Mars": math.sqrt(0.5), "Nobel": 0.25}
STEADINESS = {name: sigma / SIGMA["Oslo"] for name, sigma in SIGMA.items()}
IDF = {"Mars": math.log(4 / 3), "Nobel": math.log(4 / 2)}  # Oslo's log(4 / 5) is negative, and so 0


def concepts(names):
    return [Concept("hashtag", n[1:]) if n[0] == "#" else Concept("entity", n) for n in names.split()]


def observe(posts, headlines=(), **window):
    mentions = Mentions.of([concepts(names) for _, _, names in [*posts, *headlines]])

    def timeline(rows, matrix):
        authors = np.array([author for author, _, _ in rows], dtype=int)
        return Timeline(matrix, authors, np.array([NOW - round(age * DAY) for _, age, _ in rows], dtype=int))

    return Community.observe(
        mentions.vocabulary,
        timeline(posts, mentions.matrix[: len(posts)]),
        Window(NOW, **window),
        timeline(headlines, mentions.matrix[len(posts) :]),
    )


def named(community, profile):
    return {concept.name: weight for concept, weight in community.by_concept(profile)[0].items()}


def trend(community, weighting, kinds=("entity",), k=800):
    return named(community, community.trend_profile(kinds, weighting, k))


def user(community, number, weighting="tf"):
    return named(community, community.user_profiles(np.array([number]), ["entity"], weighting))


def scaled(weights):
    return {name: weight / sum(weights.values()) for name, weight in weights.items() if weight > 0}


def test_equation_3_term_frequency():
    assert trend(observe(POSTS), "tf") == approx({"Nobel": 0.6, "Mars": 0.2, "Oslo": 0.2})


def test_equation_4_tf_idf():
    assert trend(observe(POSTS), "tfidf") == approx(scaled({"Nobel": 0.6 * IDF["Nobel"], "Mars": 0.2 * IDF["Mars"]}))


def test_equation_5_standard_deviation():
    mentions = Mentions.of([concepts(names) for _, _, names in [*POSTS, (0, 1, "Zanzibar")]])
    times = np.array([2_000_000_000 - round(age * DAY) for _, age, _ in POSTS] + [0])
    sigma = Spread.of(mentions.matrix, times).standard_deviation / DAY
    assert dict(zip(mentions.vocabulary.names["entity"], sigma, strict=True)) == approx(SIGMA | {"Zanzibar": 0})


def test_equation_6_time_sensitive_tf():
    expected = {"Nobel": 0.6 * (1 - STEADINESS["Nobel"]), "Mars": 0.2 * (1 - STEADINESS["Mars"])}
    assert trend(observe(POSTS), "t-tf") == approx(scaled(expected))


def test_equation_7_time_sensitive_tf_idf():
    assert trend(observe(POSTS), "t-tfidf") == approx({"Nobel": 0.92796, "Mars": 0.07204}, abs=1e-4)


def test_equation_8_mix():
    m = mix(csr_array([[0.5, 0.5, 0]]), csr_array([[0, 0.25, 0.75]]), d=0.6)
    assert m.toarray()[0] == approx([0.3, 0.4, 0.3])


def test_cosine_with_an_article():
    community = observe(POSTS)
    a = community.article_vectors(Mentions.of([concepts("Mars Nobel Unheard")]), ["entity"])
    rare, usual = math.log(3 / 1.5), math.log(3 / 2.5)  # one of the two users mentions Mars, and both Nobel
    length = math.sqrt(rare**2 + usual**2 + rare**2 + 2 * rare**2)
    expected = (2 * rare + 1 * usual) / (length * math.sqrt(3**2 + 2**2 + 1**2))
    assert cosine(community.user_profiles(np.array([0]), ["entity"]), a)[0, 0] == approx(expected)


def test_a_user_has_their_own_tf_and_the_communitys_idf():
    community = observe(POSTS)
    assert user(community, 0) == approx({"Oslo": 3 / 6, "Mars": 2 / 6, "Nobel": 1 / 6})
    assert user(community, 0, "tfidf") == approx(scaled({"Mars": 2 * IDF["Mars"], "Nobel": IDF["Nobel"]}))
    assert user(community, NOBODY) == {}


def test_top_k_is_cut_and_then_scaled():
    assert trend(observe(POSTS), "tf", k=2) == approx({"Nobel": 0.75, "Mars": 0.25})


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_a_single_interval_still_has_trends(weighting):
    assert trend(observe([(0, 0.5, "Oslo"), (1, 0.2, "Oslo")]), weighting) == {"Oslo": 1}


def test_sigma_is_scaled_within_its_kind():
    tags = [(0, 0.1, "#a #b"), (0, 0.2, "#b"), (0, 0.3, "#a")]
    assert trend(observe(POSTS + tags), "t-tf", ["hashtag"]) == {"b": 1}


def test_an_old_archive_still_gives_a_profile():
    community = observe([(0, 95, "Ancient"), (0, 80, "Old"), (0, 70, "Old"), (1, 0.5, "New")], history=20 * DAY)
    assert user(community, 0) == {"Old": 1}


def reference(posts, weighting, author=None):
    """The equations with dictionaries and loops."""
    mentions = [(who, age, name) for who, age, names in posts for name in set(names.split())]
    interval = {age: math.ceil(age) - 1 for _, age, _ in posts}
    n = Counter(name for who, age, name in mentions if (interval[age] == 0 if author is None else who == author))
    ages = {name: [age for _, age, other in mentions if other == name] for _, _, name in mentions}
    sigma = {name: statistics.stdev(some) if len(some) > 1 else 0 for name, some in ages.items()}
    weights = {}
    for name, count in n.items():
        weights[name] = count / n.total()
        if "idf" in weighting:
            with_name = len({interval[age] for age in ages[name]})
            weights[name] *= max(math.log((max(interval.values()) + 1) / (1 + with_name)), 0)
        if weighting.startswith("t-") and max(sigma.values()):
            weights[name] *= 1 - sigma[name] / max(sigma.values())
    return scaled(weights) or scaled(n)


some_posts = st.lists(
    st.tuples(
        st.integers(0, 2),
        st.integers(1, 40).map(lambda eighths: eighths / 8),
        st.lists(st.sampled_from("ABCDE"), max_size=3).map(" ".join),
    ),
    min_size=1,
    max_size=25,
)


@given(some_posts, st.sampled_from(WEIGHTINGS))
def test_profiles_agree_with_a_plain_implementation(posts, weighting):
    community, author = observe(posts), posts[0][0]
    assert trend(community, weighting) == approx(reference(posts, weighting))
    assert user(community, author, weighting) == approx(reference(posts, weighting, author))


@given(some_posts, some_posts)
def test_posts_dated_now_or_later_do_not_count(posts, more):
    later = [(author, 0.125 - age, names) for author, age, names in more]
    for weighting in (*WEIGHTINGS, "burst"):
        assert trend(observe(posts + later), weighting, KINDS) == approx(trend(observe(posts), weighting, KINDS))


class TestBurst:
    EVERY_DAY = tuple((n, day + 0.5, "Court" if n < 2 else "Chat") for day in range(1, 6) for n in range(20))

    def test_a_daily_name_can_burst_where_equation_4_is_blind(self):
        today = [(n, 0.5, "Court" if n < 15 else "Chat") for n in range(20)]
        community = observe([*self.EVERY_DAY, *today, (0, 0.5, "Aside")])
        assert trend(community, "burst") == {"Court": 1}
        assert trend(community, "tfidf") == {"Aside": 1}

    def test_weights(self):
        today = [(n, 0.5, "Court" if n < 12 else "Storm") for n in range(20)]
        expected = {"Court": math.sqrt((12 - 2) / math.sqrt(2 + 1)), "Storm": math.sqrt(8)}
        assert trend(observe([*self.EVERY_DAY, *today]), "burst") == approx(scaled(expected))

    def test_one_account_cannot_make_a_trend(self):
        today = [(0, 0.5, "Spam")] * 100 + [(1, 0.5, "Storm"), (2, 0.5, "Storm")]
        assert trend(observe([*self.EVERY_DAY, *today]), "burst") == {"Storm": 1}

    def test_what_comes_every_week_is_no_trend(self):
        weekly = [(n, age, "Friday") for n in range(5) for age in (0.5, 7.5)]
        assert trend(observe([*weekly, (0, 0.5, "Storm"), (1, 0.5, "Storm")]), "burst") == {"Storm": 1}

    def test_headlines_alone_have_trends(self):
        headlines = [(0, 0.5, "Storm"), (1, 0.4, "Storm"), (2, 0.3, "Fete"), (2, 0.2, "Fete")]
        assert trend(observe([], headlines), "burst") == {"Storm": 1}
