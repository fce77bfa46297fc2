"""--air, opened with VTK's own reader, and the air's name in the summary and the report."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest
from conftest import REPOSITORY, Program
from shapes import box_obj
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader

# Away from the origin and along x, so that the model's own axes would not pass for the world's.
SCENE = """[paper]
center = 1 2 3
normal = 1 0 0
resolution = 32
[can.a]
position = 1.25 2 3
direction = -1 0 0
flow_g_s = 1
speed = 20
rate = 2e3
stop_s = 0.2
"""
BLOCK = "[part.block]\nmesh = block.obj\nposition = 1.06 2 3\ncell_mm = 10\n"


@dataclass
class Air:
    places: Any
    velocities: Any
    solid: Any
    time_s: float


@pytest.fixture(autouse=True)
def scene(program: Program) -> None:
    program.write("config.ini", SCENE)
    program.write("block.obj", box_obj(0.02, 0.03, 0.04))


def export(program: Program, *args: str) -> Air:
    program.run(*args, "--air", "air.vti")
    reader = vtkXMLImageDataReader()
    reader.SetFileName(str(program.folder / "air.vti"))
    reader.Update()
    grid = reader.GetOutput()
    steps = np.indices(grid.GetDimensions()[::-1]).reshape(3, -1)[::-1].T
    return Air(grid.GetOrigin() + steps * grid.GetSpacing(),
               vtk_to_numpy(grid.GetPointData().GetVectors()),
               vtk_to_numpy(grid.GetPointData().GetArray("solid")) == 1,
               grid.GetFieldData().GetArray("time_s").GetValue(0))


@pytest.mark.parametrize("run, time_s", [("--frames=6", 0.1), ("--headless", 0.2)])
def test_the_jet_is_the_closed_form_of_the_last_spray(program: Program, run: str,
                                                      time_s: float) -> None:
    air = export(program, run, "--set=air.density=1.2")
    assert air.time_s == pytest.approx(time_s)
    assert 400000 < len(air.places) <= 500000
    height = air.places[:, 0] - 1
    on_axis = (np.abs(air.places[:, 1:] - (2, 3)).max(axis=1) < 1e-5) & (height > 0.08)
    on_axis &= height < 0.25
    assert on_axis.sum() > 20
    strength = np.sqrt(3 * (np.sqrt(2) - 1) / np.pi) / 0.094 * np.sqrt(1e-3 * 20 / 1.2)
    speed = strength / (0.25 - height[on_axis] + strength / 20)
    assert air.velocities[on_axis] == pytest.approx(np.outer(speed, (-1, 0, 0)), 0.01, 1e-3)
    assert (air.solid == (height < 0)).all() and air.solid.any()
    assert not air.velocities[air.solid].any()


@pytest.mark.parametrize("run, time_s, z", [("--frames=24", 0.1, 3), ("--headless", 0.6, 3.5)])
def test_the_last_stroke_of_a_path_is_kept(program: Program, run: str, time_s: float,
                                           z: float) -> None:
    program.write("path.csv", "time,x,y,z,trigger\n0,1.25,2,3,1\n0.1,1.25,2,3,0\n"
                  "0.5,1.25,2,3.5,1\n0.6,1.25,2,3.5,0\n0.9,1.25,2,4,0\n")
    program.write("config.ini", SCENE.replace("stop_s = 0.2", "path = path.csv")
                  .replace("position = 1.25 2 3\n", ""))
    air = export(program, run)
    assert air.time_s == pytest.approx(time_s)
    assert air.places[air.velocities[:, 0].argmin()] == pytest.approx((1.25, 2, z), abs=0.02)


def test_a_part_is_solid_and_shelters_what_is_behind_it(program: Program) -> None:
    program.write("config.ini", SCENE + BLOCK)
    air = export(program, "--frames=10")
    outside = (np.abs(air.places - (1.06, 2, 3)) - (0.02, 0.03, 0.04)).max(axis=1)
    assert air.solid[outside < -1e-4].all() and not air.velocities[air.solid].any()
    assert not air.solid[(outside > 1e-4) & (air.places[:, 0] > 1)].any()

    def inflow(x: float) -> Any:
        return -air.velocities[np.linalg.norm(air.places - (x, 2, 3), axis=1).argmin(), 0]
    assert inflow(1.025) < 0.1 * inflow(1.12)


def test_the_export_changes_nothing(program: Program) -> None:
    program.write("config.ini", SCENE + BLOCK)
    assert program.stats("--frames=15", "--air=a.vti")["hash"] == program.stats(
        "--frames=15")["hash"]
    assert "incomplete" in (program.folder / "a.vti").read_text()[-80:]


def test_refusals(program: Program) -> None:
    assert "--air needs model = spray" in program.refusal(
        "--config", REPOSITORY / "assets/classic.ini", "--frames=1", "--air=a.vti")
    assert "writes .vti files" in program.refusal("--frames=1", "--air=a.csv")
    assert "a.vti" in program.refusal("--frames=1", "--air=a.vti", "--thickness=a.vti")
    assert not list(program.folder.glob("a.*"))


@pytest.mark.parametrize("part, setting, words", [
    ("", "model=auto", "closed form"),
    (BLOCK, "model=auto", "solved on a grid"),
    (BLOCK, "model=jet", "closed form, which has no wakes"),
    ("", "jet=off", "still")], ids=["paper", "part", "part in closed form", "no jet"])
def test_the_air_is_named(program: Program, part: str, setting: str, words: str) -> None:
    program.write("config.ini", SCENE + part)
    summary = program.run("--frames=1", f"--set=air.{setting}", "--report=a.html").stdout
    assert f"\nAir         {words}" in summary
    assert f"air: {words}" in (program.folder / "a.html").read_text()
