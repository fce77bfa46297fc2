"""Runs the program for the answers that the package must give too, and has small scenes."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

import aerosol_sim

REPOSITORY = Path(__file__).resolve().parents[2]
SPOT = {"paper.size": "0.4 0.4", "paper.resolution": 64, "film.gauge_mm": 20, "can.a.rate": 6000,
        "can.a.stop_s": 0.2, "simulation.max_age_s": 0.3, "window.size": "96 64"}
CUBE = (0.08 * np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)]) - 0.04,
        np.array([[0, 1, 3], [0, 3, 2], [4, 6, 7], [4, 7, 5], [0, 4, 5], [0, 5, 1],
                  [2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3]]))
WITH_CUBE = SPOT | {"air.model": "jet", "part.cube.mesh": "cube.obj", "part.cube.cell_mm": 10,
                    "part.cube.position": "0 0 0.06"}


def write_cube() -> None:
    Path("cube.obj").write_text("".join([*(f"v {x} {y} {z}\n" for x, y, z in CUBE[0]),
                                         *(f"f {a} {b} {c}\n" for a, b, c in CUBE[1] + 1)]))


def program(*flags: Any, settings: dict[str, Any] | None = None) -> subprocess.CompletedProcess:
    """With `settings` and no --config, it starts from an empty scene."""
    if "--config" not in flags:
        flags = ("--config", os.devnull, *flags)
    overrides = [f"--set={key}={value}" for key, value in (settings or {}).items()]
    return subprocess.run([os.environ["AEROSOL_SIM"], *map(str, flags), *overrides],
                          capture_output=True, text=True)


def untimed(figures: dict[str, Any]) -> dict[str, Any]:
    return figures | {"timing": figures["timing"]["sub_steps"]}


def programs_figures(*flags: Any, settings: dict[str, Any] | None = None) -> dict[str, Any]:
    done = program("--stats", "-", *flags, settings=settings)
    assert done.returncode in (0, 3), done.stderr
    return untimed(json.loads(done.stdout))


def assert_rows_are_the_programs(rows: list[dict[str, Any]], printed: str) -> None:
    expected = list(csv.DictReader(io.StringIO(printed)))
    assert len(rows) == len(expected) > 0
    for row, cells in zip(rows, expected):
        assert list(row) == list(cells)
        for column, value in row.items():
            cell = cells[column]
            if isinstance(value, (int, float)):
                assert value == float(cell), column
            else:
                assert (value or "") == cell.removeprefix("'"), column


def hash_of(scene: aerosol_sim.Scene) -> str:
    return aerosol_sim.Simulation(scene).run().figures["hash"]
