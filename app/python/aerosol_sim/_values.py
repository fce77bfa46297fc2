"""Turns the library's structs into NumPy arrays and dicts, and Python's vectors into its own."""

import ctypes
import functools
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as c
from ._errors import InputError
from ._library import decode, library

_TRIPLES: dict[type, Any] = {c.AsVector: np.float64, c.AsColor: np.uint8}


def _flat_fields(struct: Any, start: int = 0) -> Iterator[tuple[str, np.dtype[Any], int]]:
    for name, kind in struct._fields_:
        offset = start + getattr(struct, name).offset
        if issubclass(kind, ctypes.Structure) and kind not in _TRIPLES:
            yield from _flat_fields(kind, offset)
        else:
            yield name, dtype_of(kind), offset


@functools.cache
def dtype_of(kind: Any) -> np.dtype[Any]:
    """A vector or a colour is three numbers, and an inner struct's fields join the outer ones."""
    if kind in _TRIPLES:
        return np.dtype((_TRIPLES[kind], (3,)))
    if issubclass(kind, ctypes.Array):
        item = dtype_of(kind._type_)
        return np.dtype((item.base, (kind._length_, *item.shape)))
    if issubclass(kind, ctypes.Structure):
        names, formats, offsets = zip(*_flat_fields(kind))
        return np.dtype({"names": names, "formats": formats, "offsets": offsets,
                         "itemsize": ctypes.sizeof(kind)})
    return np.dtype(kind)


def take_array(array: c.AsArray, kind: Any) -> NDArray[Any]:
    """Without a copy: the memory is freed with the last view of it."""
    shape = (array.rows, array.columns)
    if not array.items:
        return np.empty(shape, dtype_of(kind))
    size = array.rows * array.columns * ctypes.sizeof(kind)
    memory = (ctypes.c_byte * size).from_address(array.items)
    weakref.finalize(memory, library.free, array.items).atexit = False
    return np.ndarray(shape, dtype_of(kind), memory)


def columns(items: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """Readings, particles or facets as plain columns, which pandas.DataFrame takes. A vector
    becomes position_x, position_y and position_z, and a colour color_r, color_g and color_b."""
    found = {}
    for name in items.dtype.names or ():
        letters = "rgb" if name == "color" else "xyz"
        for index in np.ndindex(*items[name].shape[1:]):
            words = [name, *map(str, index[:-1]), *(letters[i] for i in index[-1:])]
            found["_".join(words)] = items[name][(slice(None), *index)]
    return found


def plain(value: Any) -> Any:
    """A struct as a dict, with vectors and colours as arrays."""
    if type(value) in _TRIPLES:
        return np.frombuffer(value, _TRIPLES[type(value)]).copy()
    if isinstance(value, ctypes.Structure):
        return {field[0]: plain(getattr(value, field[0])) for field in value._fields_}
    return decode(value) if isinstance(value, bytes) else value


def vector(numbers: ArrayLike, name: str) -> c.AsVector:
    array = np.asarray(numbers, dtype=np.float64)
    if array.shape != (3,):
        raise InputError(f"{name}: got the shape {array.shape}, expected three numbers")
    return c.AsVector(*array.tolist())
