import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.sparse import csr_array

from profiles.census import Census
from profiles.timeline import Timeline, Window

POSTS = st.lists(st.tuples(st.lists(st.booleans(), min_size=3, max_size=3), st.integers(0, 6), st.integers(0, 110)))


def figures(census):
    counts = (census.counts, census.faded, census.intervals.n, census.intervals.voices)
    others = [census.intervals.active, [census.intervals.authors], census.spread.standard_deviation]
    return np.concatenate([*(matrix.toarray().ravel() for matrix in counts), *others])


@given(POSTS, st.integers(1, 8))
def test_counts_of_groups_of_authors_add_up_to_those_of_all(posts, size):
    mentions = csr_array(np.array([post[0] for post in posts], dtype=bool).reshape(-1, 3))
    timeline = Timeline(mentions, *np.array([post[1:] for post in posts], dtype=int).reshape(-1, 2).T)
    window = Window(now=100, interval=10, history=60)
    parts = [Census.of(part, window) for part in timeline.by_authors(size)]
    assert figures(Census.total(parts)) == approx(figures(Census.of(timeline, window)))
