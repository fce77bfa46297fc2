"""The exports, opened with NumPy and VTK's own readers and compared with the CSV."""

import os
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import Program
from PIL import Image
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLPolyDataReader

SCENE = """[paper]
size = 0.4 0.25
resolution = 80
[can.red]
position = 0.1 0.05 0.2
rate = 6e4
[can.<b>&"é]
position = -0.1 0 0.3
rate = 2e4
"""
RUN = ("--frames", "10")


@pytest.fixture(autouse=True)
def scene(program: Program) -> None:
    program.write("config.ini", SCENE)


def read_vtk(reader: Any, file: Path) -> Any:
    faults: list[str] = []
    reader.AddObserver("ErrorEvent", lambda _, event: faults.append(event))
    reader.SetFileName(str(file))
    reader.Update()
    assert faults == []
    return reader.GetOutput()


def film_csv(program: Program, *args: str) -> Any:
    program.run(*RUN, *args, "--thickness", "film.csv")
    film = np.loadtxt(program.folder / "film.csv", delimiter=",")
    assert film.max() > 1
    return film


def test_npy_holds_the_rows_of_the_csv(program: Program) -> None:
    program.run(*RUN, "--thickness", "film.NPY")
    film = np.load(program.folder / "film.NPY")
    assert film.shape == (50, 80)
    np.testing.assert_allclose(film, film_csv(program), rtol=1e-6)


@pytest.mark.parametrize("settings", [
    [], ["paper.center=0.02 0.01 -0.03", "paper.normal=0.2 0.3 1"]])
def test_vti_has_the_film_where_the_droplets_landed(program: Program, settings: list[str]) -> None:
    args = [word for setting in settings for word in ("--set", setting)]
    program.run(*RUN, *args, "--thickness", "film.vti", "--hits", "hits.csv")
    image = read_vtk(vtkXMLImageDataReader(), program.folder / "film.vti")
    cells = vtk_to_numpy(image.GetCellData().GetArray("thickness_um"))
    np.testing.assert_allclose(cells.reshape(50, 80)[::-1], film_csv(program, *args), rtol=1e-6)

    corners = np.array([image.GetPoint(i) for i in range(image.GetNumberOfPoints())])
    corners = corners.reshape(51, 81, 3)
    middles = (corners[1:, 1:] + corners[:-1, :-1]).reshape(-1, 3) / 2
    hits = [line.rsplit(",", 7) for line in (program.folder / "hits.csv").open(encoding="utf-8")]
    hits = [hit for hit in hits if hit[-1] == "paper\n"]
    landed = np.average([[float(value) for value in hit[3:6]] for hit in hits], axis=0,
                        weights=[1 if hit[0] == "red" else 3 for hit in hits])
    assert np.average(middles, axis=0, weights=cells) == pytest.approx(landed, abs=2e-4)


def test_png_is_read_by_its_own_scale(program: Program) -> None:
    fine = ("--set", "paper.resolution=400", "--set", "film.target_um=50")
    program.run(*RUN, *fine, "--thickness", "film.png")
    film = film_csv(program, *fine)
    picture = np.array(Image.open(program.folder / "film.png"), dtype=int)
    assert picture.shape[0] > 250 and picture.shape[1] == 400
    bar = max((row[row.min(axis=1) < 250] for row in picture[250:]), key=len)
    assert len(bar) > 300
    colors = picture[:250][film > 0]
    shown_um = 60 * np.abs(colors[:, None] - bar).sum(axis=2).argmin(axis=1) / len(bar)
    np.testing.assert_allclose(shown_um, np.minimum(film[film > 0], 60), atol=0.7)


@pytest.mark.parametrize("rate, least", [("6e4", 1000), ("4e6", 65537)])
def test_vtp_holds_the_particles_of_the_csv(program: Program, rate: str, least: int) -> None:
    args = ("--frames", "2", "--set", f"can.red.rate={rate}", "--particles")
    program.run(*args, "air.csv")
    program.run(*args, "air.vtp")
    lines = (program.folder / "air.csv").read_text(encoding="utf-8").splitlines()[1:]
    table = np.array([line.rsplit(",", 9)[1:] for line in lines], dtype=float)
    air = read_vtk(vtkXMLPolyDataReader(), program.folder / "air.vtp")
    assert air.GetNumberOfPoints() == air.GetNumberOfVerts() == len(lines) >= least
    data = {name: vtk_to_numpy(air.GetPointData().GetArray(name))
            for name in ("can", "id", "velocity", "diameter_um", "age_s")}
    found = np.column_stack([data["id"], vtk_to_numpy(air.GetPoints().GetData()),
                             data["velocity"], data["diameter_um"], data["age_s"]])
    np.testing.assert_allclose(found, table, rtol=1e-6)
    assert list(data["can"]) == [0 if line.startswith("red,") else 1 for line in lines]
    names = air.GetFieldData().GetAbstractArray("can_names")
    assert [names.GetValue(i) for i in range(2)] == ["red", '<b>&"é']


def test_empty_air_is_a_valid_vtp(program: Program) -> None:
    program.run("--frames", "0", "--particles", "air.vtp")
    assert read_vtk(vtkXMLPolyDataReader(), program.folder / "air.vtp").GetNumberOfPoints() == 0


@pytest.mark.parametrize("args, frames", [
    (["--frames", "7", "--every", "3"], [3, 6, 7]), (["--frames", "12"], [6, 12]),
    (["--frames", "0"], [0])])
def test_series_has_each_moment(program: Program, args: list[str], frames: list[int]) -> None:
    folder = program.folder / "out"
    folder.mkdir()
    program.run(*args, "--particles", 'out/a&"b.pvd')
    listed = ElementTree.parse(folder / 'a&"b.pvd').findall("Collection/DataSet")
    assert [60 * float(item.attrib["timestep"]) for item in listed] == pytest.approx(frames)
    assert len(os.listdir(folder)) == len(frames) + 1
    for frame, item in zip(frames, listed):
        program.run("--frames", str(frame), "--particles", "single.vtp")
        assert (folder / item.attrib["file"]).read_bytes() == (
            program.folder / "single.vtp").read_bytes()
