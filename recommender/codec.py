"""Turns derived values, arrays included, into bytes or JSON and back. Nothing is ever pickled.

As bytes, a value is the length of a MessagePack outline, that outline, and then its arrays as they are in memory.
A file can therefore be mapped, and only the arrays that are used are ever read.
"""

from collections.abc import Callable
from functools import cache
from math import prod
from mmap import mmap
from typing import Any, TypeVar, get_origin

import msgspec
import numpy as np
from scipy.sparse import csr_array

from profiles.concepts import Kind, Vocabulary

T = TypeVar("T")

_ALIGNMENT = 64  # bytes
_PREFIX = 8  # bytes


class _Dense(msgspec.Struct):
    dtype: str
    shape: tuple[int, ...]
    data: int | bytearray
    """Its offset after the outline or, in JSON, its content."""


class _Names(msgspec.Struct):
    """A vocabulary. The parts of a snapshot share one, which is kept and read once."""

    encoded: _Dense


class _Sparse(msgspec.Struct):
    shape: tuple[int, int]
    parts: tuple[_Dense, _Dense, _Dense]


def to_pieces(value: object) -> list[memoryview]:
    """To be written one after another. No array is copied."""
    pieces: list[memoryview] = []

    def place(content: memoryview) -> int:
        offset = sum(map(len, pieces))
        pieces.extend([content, _padding(len(content))])
        return offset

    outline = msgspec.msgpack.encode(value, enc_hook=_packer(place))
    head = len(outline).to_bytes(_PREFIX, "little") + outline
    return [memoryview(head), _padding(len(head)), *pieces]


def to_bytes(value: object) -> bytes:
    return b"".join(to_pieces(value))


def from_buffer(content: bytearray | mmap, kind: type[T]) -> T:
    """Its arrays stay in the buffer, which must be writable: SciPy sorts in place. Damage is a ValueError."""
    end = _PREFIX + int.from_bytes(content[:_PREFIX], "little")
    arrays = memoryview(content)[end + len(_padding(end)) :]
    return msgspec.msgpack.decode(memoryview(content)[_PREFIX:end], type=kind, dec_hook=_unpacker(arrays))


def to_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=_packer(bytearray)).decode()


def from_json(text: str | bytes, kind: type[T]) -> T:
    return msgspec.json.decode(text, type=kind, dec_hook=_unpacker(memoryview(b"")))


def _padding(length: int) -> memoryview:
    return memoryview(bytes(-length % _ALIGNMENT))


def _packer(keep: Callable[[memoryview], int | bytearray]) -> Callable[[Any], _Dense | _Sparse | _Names]:
    def dense(array: np.ndarray) -> _Dense:
        return _Dense(array.dtype.str, array.shape, keep(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data))

    @cache
    def names(vocabulary: Vocabulary) -> _Names:
        return _Names(dense(np.frombuffer(msgspec.msgpack.encode(vocabulary.names), np.uint8)))

    def pack(value: Any) -> _Dense | _Sparse | _Names:
        if isinstance(value, Vocabulary):
            return names(value)
        if isinstance(value, csr_array):
            return _Sparse(value.shape, (dense(value.data), dense(value.indices), dense(value.indptr)))
        if isinstance(value, np.ndarray):
            return dense(value)
        raise NotImplementedError(type(value))

    return pack


def _unpacker(arrays: memoryview) -> Callable[[type, Any], Any]:
    def array(dense: _Dense) -> np.ndarray:
        content = arrays[dense.data :] if isinstance(dense.data, int) else dense.data
        return np.frombuffer(content, dense.dtype, prod(dense.shape)).reshape(dense.shape)

    vocabularies: dict[int, Vocabulary] = {}

    def vocabulary(encoded: _Dense) -> Vocabulary:
        place = encoded.data if isinstance(encoded.data, int) else len(vocabularies)
        if place not in vocabularies:
            vocabularies[place] = Vocabulary(msgspec.msgpack.decode(array(encoded).data, type=dict[Kind, list[str]]))
        return vocabularies[place]

    def unpack(kind: type, value: Any) -> Any:
        if kind is Vocabulary:
            return vocabulary(msgspec.convert(value, _Names).encoded)
        if kind is csr_array:
            sparse = msgspec.convert(value, _Sparse)
            return csr_array(tuple(map(array, sparse.parts)), sparse.shape)
        if get_origin(kind) is np.ndarray:
            return array(msgspec.convert(value, _Dense))
        raise NotImplementedError(kind)

    return unpack
