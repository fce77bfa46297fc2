"""Writes Python's values as the text of --set, and its arrays as files in memory.

So the library's own readers check them, as they would a config's.
"""

import csv
import io
import numbers
import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._library import encode

Settings = Mapping[str, Any]
Files = dict[bytes, bytes]  # by name

_TABLE_KEYS = ("path", "size_table")
_PATH_COLUMNS = {4: "t x y z", 5: "t x y z trigger",
                 7: "t x y z dx dy dz", 8: "t x y z dx dy dz trigger"}


def _array_of(value: Any, key: str, dtype: str | None = None) -> NDArray[Any]:
    try:
        return np.asarray(value, dtype)
    except ValueError as reason:  # such as rows of different lengths
        raise InputError(f"{key}: {reason}") from None


def _columns_of(table: Any, key: str) -> dict[str, Any]:
    if hasattr(table, "keys"):  # a dict, or a DataFrame
        return {name: table[name] for name in table.keys()}
    array = _array_of(table, key)
    if array.dtype.names:
        return {name: array[name] for name in array.dtype.names}
    if _last_word(key) == "path" and array.ndim == 2 and array.shape[1] in _PATH_COLUMNS:
        return dict(zip(_PATH_COLUMNS[array.shape[1]].split(), array.T))
    rows = ", or rows of t x y z [dx dy dz] [trigger]" if _last_word(key) == "path" else ""
    raise InputError(f"{key}: got the shape {array.shape}, expected a file's name, or a dict of "
                     f"named columns{rows}")


def _cells_of(column: NDArray[Any], name: str) -> list[object]:
    if column.dtype.kind == "M":
        raise InputError(f"{name}: got dates, expected seconds; subtract the first from them")
    if column.dtype.kind == "m":  # as numbers, these would be nanoseconds
        return [f"{seconds} s" for seconds in (column / np.timedelta64(1, "s")).tolist()]
    return ["" if cell != cell else cell for cell in column.tolist()]  # NaN is an empty cell


def _csv_of(table: Any, key: str) -> bytes:
    columns = {name: _array_of(column, key) for name, column in _columns_of(table, key).items()}
    shapes = {name: column.shape for name, column in columns.items() if column.shape}
    if len(set(shapes.values())) != 1 or any(len(shape) != 1 for shape in shapes.values()):
        raise InputError(f"{key}: expected columns of one length, got the shapes {shapes}")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    whole = np.broadcast_arrays(*columns.values())  # a single number holds for every row
    writer.writerows(zip(*(_cells_of(column, f"{key}: column {name}")
                           for name, column in zip(columns, whole))))
    return text.getvalue().encode()


def _ply_of(mesh: Any, key: str) -> bytes:
    pair = (mesh.vertices, mesh.faces) if hasattr(mesh, "faces") else mesh
    if not isinstance(pair, (tuple, list)) or len(pair) != 2:
        raise InputError(f"{key}: expected a file's name, or the pair (vertices, faces)")
    vertices, faces = _array_of(pair[0], key, "<f8"), _array_of(pair[1], key)
    if vertices.ndim != 2 or vertices.shape[1] != 3:
        raise InputError(f"{key}: the vertices have the shape {vertices.shape}, expected (n, 3)")
    if faces.ndim != 2 or faces.shape[1] not in (3, 4) or faces.dtype.kind not in "iu":
        raise InputError(f"{key}: the faces are {faces.dtype} of the shape {faces.shape}, expected "
                         "whole numbers of the shape (n, 3) or (n, 4)")
    records = np.empty(len(faces), [("count", "u1"), ("corners", "<i4", faces.shape[1:])])
    records["count"] = faces.shape[1]
    records["corners"] = np.clip(faces.astype(np.int64), -2**31, 2**31 - 1)  # not to wrap round
    header = (f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
              "property double x\nproperty double y\nproperty double z\n"
              f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n")
    return header.encode() + vertices.tobytes() + records.tobytes()


def _last_word(key: str) -> str:
    return key.rpartition(".")[2].strip().lower()


def _takes_arrays(key: str) -> bool:
    return key.count(".") >= 2 and _last_word(key) in ("mesh", *_TABLE_KEYS)


def _word_of(value: object, key: str) -> str:
    if isinstance(value, (bool, np.bool_)):
        return "on" if value else "off"
    if isinstance(value, (str, numbers.Real)):
        return str(value)
    raise InputError(f"{key}: got {value!r:.80}, expected a number, a bool, a text, or "
                     "a list of those")


def name_of_file(value: Any, key: str, files: Files, label: str = "") -> str:
    """A name is read from the disk afresh. Arrays join `files`, under a name made of the key."""
    if isinstance(value, (str, os.PathLike)):
        files.pop(encode(value), None)
        return os.fsdecode(value)
    is_mesh = _last_word(key) == "mesh"
    name = f"{key}{label}.{'ply' if is_mesh else 'csv'}"
    files[encode(name)] = _ply_of(value, key) if is_mesh else _csv_of(value, key)
    return name


def text_of(value: Any, key: str, files: Files, label: str = "") -> str:
    if value is None:
        return "none"
    if isinstance(value, (str, os.PathLike)) or _takes_arrays(key):
        return name_of_file(value, key, files, label)
    words = value if isinstance(value, (list, tuple)) else np.atleast_1d(value)
    return " ".join(_word_of(word, key) for word in words)


def _addition_of(section: str) -> list[str]:
    kind, _, name = section.partition(".")
    return [section] if kind.lower() in ("can", "part") and name not in ("", "*") else []


def overrides_of(settings: Settings, files: Files, always_adds: bool = False,
                 prefix: str = "") -> Iterator[str]:
    """A can or a part that is given as a dict is added if it is new. As with --set, one that is
    only named in a key is not, unless `always_adds`."""
    if not isinstance(settings, Mapping):
        raise TypeError(f"expected a dict of settings, got a {type(settings).__name__}")
    for name, value in settings.items():
        key = f"{prefix}{name}"
        if isinstance(value, Mapping) and not _takes_arrays(key):
            yield from _addition_of(key)
            yield from overrides_of(value, files, always_adds, key + ".")
        else:
            if always_adds and "." in name:
                yield from _addition_of(key.rpartition(".")[0])
            yield f"{key}={text_of(value, key, files)}"
