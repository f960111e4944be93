"""Array types, and the few array operations that NumPy and SciPy do not name."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    """A Boolean matrix that is true at each (row, column), however often the pair is given."""
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return csr_array((np.ones(len(rows), dtype=bool), places), shape=shape)


def distinct(keys: Ints) -> Ints:
    """As `np.unique`, which hashes integers and is several times slower."""
    ordered = np.sort(keys)
    firsts: Ints = ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0]
    return firsts


def positions(keys: Ints, wanted: Ints) -> Ints:
    """Where each of `wanted` stands in the sorted `keys`; -1 if it is not there."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """All of `range(start, start + length)`, one after another."""
    ends = lengths.cumsum()
    joined: Ints = (starts - ends + lengths).repeat(lengths)
    joined += np.arange(len(joined))
    return joined


def ratio(numerator: Floats | Ints | float, denominator: Floats | Ints | float) -> Floats:
    """The quotient, and 0 where the denominator is 0."""
    zeros = np.zeros(np.broadcast(numerator, denominator).shape)
    quotient: Floats = np.divide(numerator, denominator, out=zeros, where=np.not_equal(denominator, 0))
    return quotient


def quantile(values: Floats, part: float) -> Floats:
    """Of each row, as a column. It equals `np.quantile`, which takes ten times as long over a single row."""
    if not values.shape[1]:
        return np.zeros((len(values), 1), dtype=values.dtype)
    below, fraction = divmod((values.shape[1] - 1) * part, 1)
    split = np.partition(values, int(below), axis=1)[:, int(below) :]
    low = split[:, :1]
    return low + (split[:, 1:].min(axis=1, keepdims=True) - low) * fraction if fraction else low


def rows_of_entries(matrix: csr_array) -> Ints:
    return np.arange(matrix.shape[0]).repeat(matrix.indptr[1:] - matrix.indptr[:-1])


def scale_rows(matrix: csr_array, factors: Floats) -> csr_array:
    """Each row times its factor."""
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def scale_columns(matrix: csr_array, factors: Floats | Bools) -> csr_array:
    """Each column times its factor, without the entries that become 0."""
    return with_values(matrix, matrix.data * factors[matrix.indices])


def move_columns(matrix: csr_array, new_columns: Ints, width: int) -> csr_array:
    """Column i becomes column `new_columns[i]`, or is dropped if that is -1."""
    columns = new_columns[matrix.indices]
    entries = (matrix.data * (columns >= 0), columns.clip(min=0), matrix.indptr.copy())
    moved = csr_array(entries, shape=(matrix.shape[0], width))
    moved.eliminate_zeros()
    return moved


def summed(rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]) -> csr_array:
    """A matrix with the sum of the values that are given for each (row, column)."""
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def with_values(matrix: csr_array, values: Floats | Bools) -> csr_array:
    """The same entries with other values, without those that become 0."""
    changed = csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)
    changed.eliminate_zeros()
    return changed


def with_empty_row(matrix: csr_array) -> csr_array:
    """At the end, so that the row number -1 stands for nothing."""
    entries = (matrix.data, matrix.indices, np.append(matrix.indptr, matrix.indptr[-1]))
    return csr_array(entries, shape=(matrix.shape[0] + 1, matrix.shape[1]))


def row(matrix: csr_array, number: int) -> tuple[Ints, Floats]:
    """One row's columns and values; much faster than indexing."""
    number %= matrix.shape[0]
    entries = slice(matrix.indptr[number], matrix.indptr[number + 1])
    return matrix.indices[entries], matrix.data[entries]


class Narrowed:
    """Some sparse rows, dense in the columns that they use. Products with them take half of SciPy's time, or less."""

    def __init__(self, rows: csr_array, dtype: type = np.float32) -> None:
        """Each row's columns must be in order, so that no sum depends on the other rows."""
        self.rows = rows
        if rows.shape[0] == 1:
            self._used, self._dense = rows.indices, rows.data.astype(dtype)[:, np.newaxis]
            return
        is_used = np.zeros(rows.shape[1], dtype=bool)
        is_used[rows.indices] = True
        self._used = np.flatnonzero(is_used)
        self._dense = np.zeros((len(self._used), rows.shape[0]), dtype)
        self._dense[(is_used.cumsum(dtype=np.int32) - 1)[rows.indices], rows_of_entries(rows)] = rows.data

    def __matmul__(self, matrix: csr_array) -> Floats:
        """Dense, and in Fortran order."""
        return (matrix[self._used].T @ self._dense).T
