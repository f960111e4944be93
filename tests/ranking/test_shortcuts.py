"""Each shortcut of the ranking gives what the plain way would."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx
from scipy.sparse import csr_array

from profiles.arrays import Narrowed, quantile
from recommender.ranking.entries import Entries
from recommender.ranking.front_page import Editor
from recommender.ranking.ranker import Ranking
from recommender.ranking.readers import Reader
from recommender.settings import Settings
from recommender.snapshots import Slot
from tests.harness import NOW, NOW_SECONDS

SMALL = st.sampled_from([0.0, 0.0, 1.0, 2.0, 3.5])


def matrices(rows, columns):
    return arrays(float, (rows, columns), elements=SMALL)


@given(matrices(2, 12), arrays(bool, 12), st.integers(1, 14))
def test_the_best_few_are_the_head_of_the_whole_order(merits, among, count):
    whole = sorted(np.flatnonzero(among), key=lambda place: (-merits[0, place], -merits[1, place], place))
    assert Ranking([*merits, -np.arange(12.0)]).best(count, among).tolist() == whole[:count]


@given(st.integers(1, 9).flatmap(lambda width: matrices(3, width)), st.sampled_from([0.5, 0.99]))
def test_quantiles(values, part):
    assert quantile(values, part) == approx(np.quantile(values, part, axis=1, keepdims=True))


@given(st.integers(1, 3).flatmap(lambda rows: st.tuples(matrices(rows, 5), matrices(rows, 4))), matrices(5, 4))
def test_sparse_products(operands, matrix):
    rows, addend = operands
    entries = Entries.of(csr_array(rows)) @ csr_array(matrix) + Entries.of(csr_array(addend)) * 2
    assert entries.dense(4) == approx(rows @ matrix + 2 * addend)
    assert entries.merged().sparse(4).toarray() == approx(rows @ matrix + 2 * addend)
    assert Narrowed(csr_array(rows)) @ csr_array(matrix) == approx(rows @ matrix)


def editor_of(community, **settings):
    community.run("refresh", "--at", NOW)
    snapshot = Slot.of(community.home, NOW_SECONDS).read()
    return Editor.of(snapshot, Settings(**settings)), [Reader(user) for user in range(len(snapshot.user_names))]


def test_scores_in_threads_and_batches_are_those_of_each_reader_alone(community, monkeypatch):
    monkeypatch.setattr("recommender.ranking.prepared.MOST_READERS_AT_ONCE", 7)
    editor, readers = editor_of(community)
    together = [scores.tolist() for _, scores in editor.ranker.best(readers, None)]
    assert together == [sorted(next(editor.ranker.rank([reader])).scores.tolist(), reverse=True) for reader in readers]


def test_a_page_from_the_best_few_is_the_page_from_all(community, monkeypatch):
    editor, readers = editor_of(community, most_alike=1)
    pages = []
    for depth in (2, 10_000):
        monkeypatch.setattr("recommender.ranking.front_page.DEPTH", depth)
        pages.append([editor.front_page(reader, 12) for reader in readers[::5]])
    assert pages[0] == pages[1]
