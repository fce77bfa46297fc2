"""Loads libaerosol_scene, and calls it. ctypes releases the GIL for every call."""

import ctypes
import itertools
import os
import weakref
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from . import _structs as c
from ._errors import Error, InputError, RunError

FileName = str | os.PathLike[str]

# A function's result, and then its arguments. Opaque types, and texts to be freed, are c_void_p.
_ERROR, _SOURCE, _RUN_DEF = POINTER(c.AsError), POINTER(c.AsSceneSource), POINTER(c.AsRunDef)
PROTOTYPES: dict[str, list[Any]] = {
    "as_sim_info": [c.AsInfo, c_void_p],
    "as_sim_totals": [c.AsTotals, c_void_p],
    "as_sim_can_totals": [c.AsTotals, c_void_p, c_int],
    "as_sim_can_state": [c.AsCanState, c_void_p, c_int],
    "as_sim_part_info": [c.AsPartInfo, c_void_p, c_int],
    "as_sim_read_part_film": [c_bool, c_void_p, c_int, c_void_p, _ERROR],
    "as_sim_read_air": [c_bool, c_void_p, c_void_p, c_size_t, c_void_p, _ERROR],
    "as_sim_is_in_sight": [c_bool, c_void_p, c.AsVector, c.AsVector],
    "as_version": [c_char_p],
    "as_scene_load": [c_void_p, _SOURCE, _ERROR],
    "as_scene_destroy": [None, c_void_p],
    "as_scene_source": [_SOURCE, c_void_p],
    "as_scene_file": [c_char_p, c_void_p, c_int],
    "as_scene_can_name": [c_char_p, c_void_p, c_int],
    "as_scene_part_name": [c_char_p, c_void_p, c_int],
    "as_scene_warning": [c_char_p, c_void_p, c_int],
    "as_scene_shipped_name": [c_char_p, c_int],
    "as_scene_config": [c_void_p, c_void_p, _ERROR],
    "as_run_def_default": [c.AsRunDef],
    "as_run_create": [c_void_p, c_void_p, _RUN_DEF, _ERROR],
    "as_run_destroy": [None, c_void_p],
    "as_run_sim": [c_void_p, c_void_p],
    "as_run_scene": [c_void_p, c_void_p],
    "as_run_is_finished": [c_bool, c_void_p],
    "as_run_advance": [c_bool, c_void_p, c_uint64, c.Watcher, c_void_p, _ERROR],
    "as_run_steer": [c_bool, c_void_p, c_char_p, POINTER(c.AsMove), _ERROR],
    "as_run_reset": [c_bool, c_void_p, c_uint64, _ERROR],
    "as_run_seed": [c_uint64, c_void_p],
    "as_run_figures_json": [c_void_p, c_void_p, _ERROR],
    "as_run_read": [c_bool, c_void_p, c_char_p, POINTER(c.AsArray), _ERROR],
    "as_run_write": [c_bool, c_void_p, c_char_p, c_char_p, _ERROR],
    "as_run_write_outputs": [c_bool, c_void_p, _ERROR],
    "as_sweep": [c_bool, _SOURCE, POINTER(c.AsSweepDef), c.AsListener, _ERROR],
    "as_calibrate": [c_bool, _SOURCE, c_char_p, c_char_p, c.AsListener, _ERROR],
    "as_planning_create": [c_void_p, _SOURCE, c_char_p, c_char_p, _ERROR],
    "as_planning_destroy": [None, c_void_p],
    "as_planning_path": [c_char_p, c_void_p],
    "as_planning_scene": [c_void_p, c_void_p],
    "as_planning_check": [c_void_p, c_void_p, _RUN_DEF, _ERROR],
    "free": [None, c_void_p],
}


def _open_library() -> ctypes.CDLL:
    # As in the program's thread_waiting.c: OpenMP's idle threads would spin for milliseconds, and
    # starve other workers. It reads this as it loads.
    spins_briefly = not {"OMP_WAIT_POLICY", "GOMP_SPINCOUNT"} & os.environ.keys()
    if spins_briefly:
        os.environ["GOMP_SPINCOUNT"] = "5000"
    try:
        return ctypes.CDLL(str(Path(__file__).with_name("libaerosol_scene.so")))
    finally:
        if spins_briefly:
            del os.environ["GOMP_SPINCOUNT"]


library = _open_library()
for _name, (_result, *_arguments) in PROTOTYPES.items():
    getattr(library, _name).restype = _result
    getattr(library, _name).argtypes = _arguments


def encode(text: FileName) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:  # C would read only as far as that
        raise InputError(f"{os.fspath(text)!r} holds a null character")
    return encoded


def encode_optional(text: FileName | None) -> bytes | None:
    return None if text is None else encode(text)


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def exception_for(error: c.AsError) -> Error:
    return (InputError if error.status == c.AS_BAD_INPUT else RunError)(decode(error.message))


def call(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls a function whose last argument is an AsError, and raises that if it fails."""
    error = c.AsError()
    result = function(*arguments, error)
    if not result:
        raise exception_for(error)
    return result


def take_text(address: int) -> str:
    text = ctypes.string_at(address)
    library.free(address)
    return decode(text)


def list_texts(function: Callable[..., bytes | None], *arguments: object) -> list[bytes]:
    """All that a function gives for 0, 1, 2 and so on, up to its NULL."""
    numbers = itertools.count()
    return list(iter(lambda: function(*arguments, next(numbers)), None))


def _destroy(destroy: Callable[[int], None], address: int, owner: int, needs: object) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's open outputs alone
        destroy(address)


class Handle:
    """Owns an object of the library's, and keeps alive whatever that `needs`."""

    def __init__(self, address: int, destroy: Callable[[int], None], needs: object) -> None:
        self.address = address
        self.close = weakref.finalize(self, _destroy, destroy, address, os.getpid(), needs)
        self.close.atexit = False  # another thread may still be using it then
