"""A scene being simulated: an AsRun."""

import json
import operator
import os
import tempfile
import threading
import warnings
from collections.abc import Callable, Mapping
from ctypes import c_double, pointer
from pathlib import Path
from typing import Any, NoReturn, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs as c
from ._errors import InputError, RunError, SprayWarning
from ._library import (FileName, Handle, call, decode, encode, exception_for, library, list_texts,
                       take_text)
from ._scene import Scene
from ._task import Task
from ._values import plain, take_array, vector

FRAMES_PER_SECOND = c.AS_FRAMES_PER_SECOND
Outputs = Mapping[str, FileName]

_NO_WATCHER = c.Watcher()


def frame_count(frames: SupportsIndex | None) -> int:
    if frames is None:
        return c.AS_NO_FRAME_LIMIT
    if not 0 <= operator.index(frames) < c.AS_NO_FRAME_LIMIT:
        raise InputError(f'--frames: got "{frames}", expected a whole number')
    return operator.index(frames)


def _create_run(create: Callable[..., int], owner: Handle, outputs: Outputs | None) -> Handle:
    listed = [c.AsOutput(encode(kind), encode(file)) for kind, file in (outputs or {}).items()]
    definition = library.as_run_def_default()
    definition.outputs = (c.AsOutput * len(listed))(*listed)
    definition.output_count = len(listed)
    return Handle(call(create, owner.address, definition), library.as_run_destroy,
                  (owner, definition))


class Simulation:
    """Sprays a scene, in frames of 1/60 s. Arrays and figures are copies, taken when asked for.

    `outputs` names files by their flags, as in {"video": "a.mp4"}, for `run` to write at its end,
    or else `close`.
    """

    def __init__(self, scene: Scene, outputs: Outputs | None = None) -> None:
        if not isinstance(scene, Scene):
            raise TypeError(f"expected a Scene, as load() gives, got a {type(scene).__name__}")
        self._start(scene, library.as_run_create, scene._handle, outputs)

    def _start(self, scene: Scene, create: Callable[..., int], owner: Handle,
               outputs: Outputs | None) -> "Simulation":
        handle = _create_run(create, owner, outputs)
        self.scene = scene
        self._has_outputs = bool(outputs)
        self._handle: Handle | None = handle
        self._lock = threading.RLock()  # the library takes one thread at a time
        self._is_closing = False
        self._owner = os.getpid()
        info = library.as_sim_info(library.as_run_sim(handle.address))
        self._is_on_gpu = info.backend == c.AS_BACKEND_CUDA
        if b"fork" in info.reason:  # its parent had a GPU, so this is a surprise
            warnings.warn(f"using the CPU: {decode(info.reason)}", SprayWarning, stacklevel=3)
        return self

    @property
    def _run(self) -> int:
        if not self._handle:
            raise RunError("the simulation is closed")
        if self._is_on_gpu and self._owner != os.getpid():
            raise RunError("a simulation on a GPU does not survive a fork; spawn the worker, and "
                           "send it the scene")
        return self._handle.address

    @property
    def _sim(self) -> int:
        return int(library.as_run_sim(self._run))

    def _change(self, function: Callable[..., bool], *arguments: object) -> "Simulation":
        if self._is_closing:  # before the lock, which the thread that closes is waiting for
            raise RunError("the simulation is closed")
        with self._lock:
            try:
                call(function, self._run, *arguments)
            except RunError:
                self._destroy()  # nothing else is safe after such a failure
                raise
        return self

    def step(self, n: SupportsIndex = 1) -> "Simulation":
        """Advances by n frames."""
        for _ in range(frame_count(n)):
            self._change(library.as_run_advance, 1, _NO_WATCHER, None)
        return self

    def run(self, frames: SupportsIndex | None = None) -> "Simulation":
        """Steps until the cans have stopped and the paint is at rest, as --headless does, or for
        this many frames. Then writes the `outputs`. After Ctrl-C it can be read, or go on."""
        task, count = Task(), frame_count(frames)
        watcher = task.watcher(lambda: self._is_closing)
        task.perform(lambda: self._change(library.as_run_advance, count, watcher, None))
        if self._is_closing:
            raise RunError("the simulation is closed")
        if self._has_outputs:
            self.write_outputs()
        return self

    def reset(self, seed: SupportsIndex | None = None) -> "Simulation":
        """Starts the scene again, with this seed or else the present one. It then paints as a new
        simulation would, but its parts need no preparing."""
        with self._lock:
            number = library.as_run_seed(self._run) if seed is None else operator.index(seed)
            # ctypes would wrap a number that does not fit, so pass one that the library refuses.
            return self._change(library.as_run_reset, number if 0 <= number < 2**64 else 2**63)

    def steer(self, can: str, position: ArrayLike | None = None, direction: ArrayLike | None = None,
              *, spray: bool | np.bool_ = True, seconds: float | None = None) -> "Simulation":
        """Takes a can off its path. Over the next steps it moves straight to this pose, and stays
        there, spraying or not, until it is steered again. What is left out stays as it is.

        The move takes `seconds`, where 0 is a jump. By default it takes one frame, but a can's
        first move is a jump.
        """
        if not isinstance(can, str) or isinstance(spray, str):
            raise TypeError("steer takes a can's name, and True or False for `spray`")
        move = c.AsMove(sprays=bool(spray))
        if position is not None:
            move.position = pointer(vector(position, "position"))
        if direction is not None:
            move.direction = pointer(vector(direction, "direction"))
        if seconds is not None:
            move.seconds = pointer(c_double(seconds))
        return self._change(library.as_run_steer, encode(can), move)

    def _read(self, kind: bytes, item: object) -> NDArray[Any]:
        array = c.AsArray()
        with self._lock:
            call(library.as_run_read, self._run, kind, array)
        return take_array(array, item)

    def _read_by_part(self, kind: bytes, item: object) -> dict[str, NDArray[Any]]:
        items = self._read(kind, item)[:, 0]
        numbers = {"paper": -1} | {name: i for i, name in enumerate(self.scene.parts)}
        found = {name: items[items["part"] == number] for name, number in numbers.items()}
        return {name: own for name, own in found.items() if len(own)}

    @property
    def figures(self) -> dict[str, Any]:
        """All that --stats writes, with the warnings and the hash."""
        with self._lock:
            return dict(json.loads(take_text(call(library.as_run_figures_json, self._run))))

    @property
    def film(self) -> NDArray[np.float64]:
        """The paper's dry film in µm, as --thickness gives it: rows, top first, of texels."""
        return self._read(b"thickness", c_double)

    @property
    def painting(self) -> NDArray[np.uint8]:
        """The paper's colours, as --paper gives them: rows of texels, each red, green and blue."""
        return self._read(b"paper", c.AsColor)

    @property
    def picture(self) -> NDArray[np.uint8]:
        """The scene, as --screenshot gives it: rows of pixels, each red, green and blue."""
        return self._read(b"screenshot", c.AsColor)

    @property
    def readings(self) -> dict[str, NDArray[Any]]:
        """The rows of --readings, for each part by name, and for "paper" unless it is a backdrop.
        Fields: position, normal, area_mm2, thickness_um, under, within, over, back and part."""
        return self._read_by_part(b"readings", c.AsReading)

    @property
    def facets(self) -> dict[str, NDArray[Any]]:
        """The faces of --part-thickness, for each part by name. Fields: corners, corner_count,
        normal, area_m2, film_um, color, back, triangle, cell, part, and those of wet paint."""
        return self._read_by_part(b"part-thickness", c.AsPartFacet)

    @property
    def particles(self) -> NDArray[Any]:
        """Those in the air. Fields: can, id, position, velocity, diameter_um and age_s."""
        return self._read(b"particles", c.AsParticle)[:, 0]

    def part_film(self, part: str) -> NDArray[np.float64]:
        """A part's dry film in µm for each `cell` of its facets, far more quickly than those."""
        names = self.scene.parts
        if part not in names:
            raise InputError(f'there is no part named "{part}"; the parts are {names}')
        with self._lock:
            film = np.empty(library.as_sim_part_info(self._sim, names.index(part)).cells)
            call(library.as_sim_read_part_film, self._sim, names.index(part), film.ctypes.data)
        return film

    def air(self, places: ArrayLike) -> NDArray[np.float64]:
        """The air's mean velocity, in m/s, at places whose last axis is x, y and z."""
        points = np.ascontiguousarray(places, dtype=np.float64)
        if points.shape[-1] != 3:
            raise InputError(f"places: got the shape {points.shape}, expected (..., 3)")
        velocities = np.empty_like(points)
        with self._lock:
            call(library.as_sim_read_air, self._sim, points.ctypes.data, points.size // 3,
                 velocities.ctypes.data)
        return velocities

    def is_in_sight(self, start: ArrayLike, end: ArrayLike) -> bool:
        """Whether a straight line stays in front of the wall, and touches no part that is still."""
        with self._lock:
            return bool(library.as_sim_is_in_sight(self._sim, vector(start, "start"),
                                                   vector(end, "end")))

    @property
    def cans(self) -> dict[str, dict[str, Any]]:
        """Each can by name: its position, direction, color, rate, whether it is spraying, and its
        own `totals`."""
        with self._lock:
            names = list_texts(library.as_scene_can_name, library.as_run_scene(self._run))
            return {decode(name): plain(library.as_sim_can_state(self._sim, can))
                    | {"totals": plain(library.as_sim_can_totals(self._sim, can))}
                    for can, name in enumerate(names)}

    @property
    def totals(self) -> dict[str, Any]:
        """The counts of particles and the amounts of paint, which need no measuring."""
        with self._lock:
            return dict(plain(library.as_sim_totals(self._sim)))

    @property
    def frame(self) -> int:
        with self._lock:
            return int(library.as_sim_info(self._sim).frame)

    @property
    def time_s(self) -> float:
        return self.frame / FRAMES_PER_SECOND

    @property
    def finished(self) -> bool:
        """Whether the cans have stopped, and no paint flies or flows."""
        with self._lock:
            return bool(library.as_run_is_finished(self._run))

    def write(self, kind: str, file: FileName) -> None:
        """Writes a file now. The kind is an output's flag without its dashes, such as "report"."""
        with self._lock:
            call(library.as_run_write, self._run, encode(kind), encode(file))

    def write_outputs(self) -> None:
        """Writes the `outputs` that are not up to date. Hits, a video or a series end here, and
        more steps then need a reset."""
        failures, error = [], c.AsError()
        with self._lock:
            while not library.as_run_write_outputs(self._run, error):  # goes on with the others
                failures.append(exception_for(error))
        if failures:
            raise failures[0]

    def _destroy(self) -> None:
        if self._handle:
            self._handle.close()
        self._handle = None

    def close(self) -> None:
        """Ends a run in another thread, writes the `outputs`, and frees the memory."""
        self._is_closing = True
        with self._lock:
            try:
                is_ours = self._handle and self._has_outputs and self._owner == os.getpid()
                if is_ours and self.frame > 0:  # a bare start is no result to put over a file
                    self.write_outputs()
            finally:
                self._destroy()

    def __enter__(self) -> "Simulation":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Simulation does not pickle; send its scene, its figures or its arrays")

    def __repr__(self) -> str:
        with self._lock:
            if not self._handle:
                return "<Simulation, closed>"
            info = plain(library.as_sim_info(self._sim))
        reason = f" ({info['reason']})" if info["reason"] else ""
        return f"<Simulation at frame {info['frame']}, on {info['device']}{reason}>"

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows."""
        if not self._handle:
            return None
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "picture.png")
            self.write("screenshot", file)
            return file.read_bytes()
