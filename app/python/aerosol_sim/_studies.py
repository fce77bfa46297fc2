"""--sweep, --calibrate and --plan.

Each takes `progress`, a function that is told the task in hand and how much of it is done, from 0
to 1, or NaN. Ctrl-C stops each, as does an exception in a function of yours.
"""

import csv
import ctypes
import dataclasses
import io
import logging
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _structs as c
from ._errors import InputError, SprayWarning
from ._library import FileName, Handle, call, decode, encode, encode_optional, library
from ._scene import Scene, Source, scene_from, source_of
from ._settings import Files, name_of_file, text_of
from ._simulation import Outputs, Simulation, frame_count
from ._task import Progress, Task

Row = dict[str, Any]


class _Study:
    """One call to the library, with all that must outlive it."""

    def __init__(self, scene: Scene, progress: Progress | None, files: Files | None = None) -> None:
        source = scene._source
        self.source: Source = source if files is None else dataclasses.replace(source, files=files)
        self.earlier = scene._handle
        self.task = Task()
        self.struct = self.source.struct()
        self.struct.earlier = self.earlier.address
        self.struct.progress = self.task.progress(progress)
        self.warnings: list[str] = []

    def listen(self, function: Callable[..., bool], arguments: list[object],
               listeners: Mapping[int, Callable[[str], object]]) -> None:
        everyone = {c.AS_SAYING_WARNING: self.warnings.append,
                    c.AS_SAYING_NOTE: logging.getLogger("aerosol_sim").info, **listeners}
        hear = c.Hear(self.task.callback(lambda saying, text: everyone[saying](decode(text))))
        self.task.perform(lambda: call(function, self.struct, *arguments, c.AsListener(hear)))
        for warning in self.warnings:
            warnings.warn(warning, SprayWarning, stacklevel=3)


def _value_of(cell: str) -> int | float | str | None:
    for number in int, float:
        try:
            return number(cell)
        except ValueError:
            pass
    return cell.removeprefix("'") or None  # that mark is for spreadsheets


def _axis_of(key: str, values: str | Iterable[Any], files: Files) -> bytes:
    if isinstance(values, str):
        return encode(f"{key}={values}")
    if isinstance(values, Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{key}: got {values!r:.80}, expected a list of values or a range such as "
                         '"10:40:5", under a dotted key such as "can.red.cone_deg"')
    line = io.StringIO()
    csv.writer(line).writerow(text_of(value, key, files, f".{number}")
                              for number, value in enumerate(values))
    return encode(f"{key}={line.getvalue().rstrip()}")


def sweep(scene: Scene, axes: Mapping[str, str | Iterable[Any]], *, frames: int | None = None,
          slice: tuple[int, int] | None = None, report: FileName | None = None,
          on_row: Callable[[Row], object] | None = None,
          progress: Progress | None = None) -> list[Row]:
    """Runs every combination, and gives the rows of --sweep, with None for an empty cell.

    Each key has a list of values, or a text as the flag takes it: "10:40:5". `slice=(i, n)` runs
    only share i of n, counted from 1. `on_row` gets each row as soon as its run ends.
    """
    files = dict(scene._source.files)
    texts = [_axis_of(key, values, files) for key, values in axes.items()]
    definition = c.AsSweepDef((ctypes.c_char_p * len(texts))(*texts), len(texts),
                              encode(f"{slice[0]}/{slice[1]}") if slice else None,
                              frame_count(frames), encode_optional(report))
    header: list[str] = []
    rows: list[Row] = []

    def add_row(line: str) -> None:
        cells = next(csv.DictReader([line], header))
        rows.append({column: cell if column in ("hash", "warnings") else _value_of(cell)
                     for column, cell in cells.items()})
        if on_row:
            on_row(rows[-1])

    _Study(scene, progress, files).listen(library.as_sweep, [definition], {
        c.AS_SAYING_HEADER: lambda line: header.extend(*csv.reader([line])),
        c.AS_SAYING_TEXT: add_row})
    return rows


@dataclasses.dataclass(frozen=True)
class Calibration:
    scene: Scene
    """With the fitted can."""
    settings: dict[str, Any]
    """The can's, such as "can.red.cone_deg", to lay over another scene."""
    text: str
    """As --calibrate prints it: the residuals, and a section for a config."""
    is_calibrated: bool
    """Whether nothing casts doubt on the fit. Each doubt brings a warning."""


def calibrate(scene: Scene, measurements: FileName | Any, *, can: str | None = None,
              progress: Progress | None = None) -> Calibration:
    """Fits a can to a file or a dict of measured columns, as --calibrate does."""
    files = dict(scene._source.files)
    name = name_of_file(measurements, "measurements", files)
    texts: list[str] = []
    assignments: list[str] = []
    _Study(scene, progress, files).listen(
        library.as_calibrate, [encode_optional(can), encode(name)],
        {c.AS_SAYING_TEXT: texts.append, c.AS_SAYING_SETTING: assignments.append})
    settings = {key: _value_of(text) for key, _, text in (a.rpartition("=") for a in assignments)}
    is_calibrated = any(assignment.endswith(".calibrated=on") for assignment in assignments)
    return Calibration(scene_from(scene._source.with_settings(settings)), settings, "".join(texts),
                       is_calibrated)


@dataclasses.dataclass(frozen=True)
class Plan:
    scene: Scene
    """In which the can follows the path."""
    path: NDArray[Any]
    """The columns of --plan's file, which any can takes as its `path`."""
    figures: dict[str, Any]
    """Of the run that checked it. Those under "plan" are the verdict."""


def plan(scene: Scene, file: FileName | None = None, *, can: str | None = None,
         outputs: Outputs | None = None, progress: Progress | None = None) -> Plan:
    """Plans a path that coats the parts to film.target_um, and checks it in a run, as --plan does.

    The path is written to `file` if that is given, and the check writes the `outputs`.
    """
    study = _Study(scene, progress)
    handle = study.task.perform(lambda: Handle(
        call(library.as_planning_create, study.struct, encode_optional(can), encode_optional(file)),
        library.as_planning_destroy, study))
    planned = scene_from(source_of(library.as_planning_scene(handle.address)))
    table = io.BytesIO(library.as_planning_path(handle.address))
    path = np.genfromtxt(table, delimiter=",", names=True)
    with Simulation.__new__(Simulation)._start(planned, library.as_planning_check, handle,
                                               outputs) as check:
        figures = check.run().figures
    for warning in figures["warnings"]:
        warnings.warn(warning, SprayWarning, stacklevel=2)
    return Plan(planned, path, figures)
