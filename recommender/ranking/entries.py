"""A few sparse rows as plain arrays. With SciPy's own, its checks would be most of the time of a request."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Floats, Ints, ranges, rows_of_entries


@dataclass(slots=True)
class Entries:
    """Entries at the same place add up."""

    height: int
    rows: Ints
    columns: Ints
    values: Floats

    @classmethod
    def picking(cls, columns: Ints) -> Self:
        """Times a matrix, it gives these rows of that."""
        return cls(len(columns), np.arange(len(columns)), columns, np.ones(len(columns)))

    @classmethod
    def listing(cls, columns: list[list[int]]) -> Self:
        """With a 1 in each row's columns."""
        rows = np.array([row for row, own in enumerate(columns) for _ in own], dtype=int)
        flat = np.array([column for own in columns for column in own], dtype=int)
        return cls(len(columns), rows, flat, np.ones(len(rows)))

    @classmethod
    def of(cls, matrix: csr_array) -> Self:
        return cls(matrix.shape[0], rows_of_entries(matrix), matrix.indices, matrix.data)

    def __len__(self) -> int:
        return len(self.values)

    def __add__(self, other: "Entries") -> "Entries":
        if not (self and other):
            return self or other
        rows, columns = np.concatenate([self.rows, other.rows]), np.concatenate([self.columns, other.columns])
        return Entries(self.height, rows, columns, np.concatenate([self.values, other.values]))

    def __mul__(self, factors: float | Floats) -> "Entries":
        """One for all entries, or one for each."""
        return self.with_values(self.values * factors)

    def __matmul__(self, matrix: csr_array) -> "Entries":
        """The column -1 stands for the matrix's last row."""
        if not self:
            return self
        starts = matrix.indptr[:-1][self.columns]
        lengths = matrix.indptr[1:][self.columns] - starts
        taken = ranges(starts, lengths)
        values = self.values.repeat(lengths) * matrix.data[taken]
        return Entries(self.height, self.rows.repeat(lengths), matrix.indices[taken], values)

    def with_values(self, values: Floats) -> "Entries":
        return Entries(self.height, self.rows, self.columns, values)

    @property
    def places(self) -> Ints:
        """A number for each entry's row and column."""
        return self.rows << 32 | self.columns

    def merged(self) -> "Entries":
        """With one entry at each place, in order."""
        if not self:
            return self
        order = (places := self.places).argsort(kind="stable")
        places = places[order]
        (firsts,) = np.concatenate([[True], places[1:] != places[:-1]]).nonzero()
        places = places[firsts]
        return Entries(self.height, places >> 32, places & 0xFFFFFFFF, np.add.reduceat(self.values[order], firsts))

    def sparse(self, width: int) -> csr_array:
        """Once merged."""
        ends = self.rows.searchsorted(np.arange(self.height + 1)).astype(np.int32)
        return csr_array((self.values, self.columns.astype(np.int32), ends), (self.height, width))

    def dense(self, width: int) -> Floats:
        """In Fortran order."""
        dense = np.zeros(width * self.height, dtype=np.float32)
        np.add.at(dense, self.columns.astype(int) * self.height + self.rows, self.values.astype(np.float32))
        return dense.reshape(width, self.height).T
