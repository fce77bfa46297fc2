"""The figures and exports of parts."""

import csv
import itertools
from typing import Any

import numpy as np
import pytest
from conftest import Program
from test_exports import read_vtk
from test_report import report
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOPLY import vtkPLYReader
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

NAME = "=<b>,lid"
SCENE = f"""[simulation]
max_age_s = 0.2
[paper]
enabled = off
size = 0.2 0.2
resolution = 200
[film]
target_um = 6
[can.a]
position = 0.02 0.01 0.15
rate = 4e5
stop_s = 0.1
[part.{NAME}]
mesh = sheet.obj
"""
SHEET = "v -.1 -.1 0\nv .1 -.1 0\nv .1 .1 0\nv -.1 .1 0\nf 1 2 3 4\n"
SLAB = "".join(f"v {x} {y} {z}\n" for x, y, z in itertools.product(
    (-0.1, 0.1), (-0.1, 0.1), (-0.001, 0))) + (
    "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n")


@pytest.fixture(autouse=True)
def scene(program: Program) -> None:
    program.write("config.ini", SCENE)
    program.write("sheet.obj", SHEET)


def test_sheet_reads_like_the_paper(program: Program) -> None:
    stats = program.stats("--headless", "--hits", "hits.csv")
    part = stats["parts"][NAME]
    assert stats["gauge"] is stats["pattern"] is None
    assert (part["closed"], part["area_m2"]) == (False, pytest.approx(0.08))
    assert part["transfer_efficiency"] == pytest.approx(stats["transfer_efficiency"], rel=1e-4)
    assert (part["back"]["max_um"], part["back"]["spec"]["under"]) == (0, 1)
    assert part["gauge"]["mean_um"] == pytest.approx(part["front"]["mean_um"] / 2)
    with open(program.folder / "hits.csv", encoding="utf-8", newline="") as file:
        surfaces = [row["surface"] for row in csv.DictReader(file)]
    assert surfaces == ["'" + NAME] * stats["particles"]["on_parts"]

    program.write("config.ini", SCENE[:SCENE.index("[part")].replace("= off", "= on"))
    paper = program.stats("--headless")["gauge"]
    keys = ("readings", "mean_um", "std_um", "max_um", "noise_um", "wet_max_um", "dry_g_m2")
    assert [part["front"][key] for key in keys] == pytest.approx(
        [paper[key] for key in keys], rel=0.07)


def test_sides_of_a_thin_closed_slab_never_mix(program: Program) -> None:
    sheet = program.stats("--headless")["parts"][NAME]
    program.write("sheet.obj", SLAB)
    slab = program.stats("--headless")["parts"][NAME]
    assert slab["closed"] and slab["front"] is slab["back"] is None
    assert slab["gauge"]["max_um"] == pytest.approx(sheet["gauge"]["max_um"], rel=0.07)


def test_turned_sheet_has_no_slivers_for_readings(program: Program) -> None:
    # Without air, a wide cone from afar coats it evenly.
    even = [f"--set={setting}" for setting in (
        "air.jet=off", "simulation.gravity=0 0 0", "can.a.diameter_um=700", "can.a.rate=2e6",
        "can.a.position=0 0 1", "can.a.cone_deg=18")]
    program.write("config.ini", SCENE + "rotation_deg = 20 25 30\n")
    front = program.stats("--headless", *even)["parts"][NAME]["front"]
    assert 1100 < front["readings"] < 2000
    assert front["mean_um"] - 7 * front["noise_um"] < front["min_um"]
    assert front["mean_um"] + 7 * front["noise_um"] > front["max_um"]


def test_summary_warnings_and_report_name_the_part(program: Program) -> None:
    args = ("--headless", "--set", "film.run_limit_um=10")
    result = program.run(*args)
    assert f"Part        {NAME}: " in result.stdout and "Dry film" not in result.stdout
    assert f"the wet film on part {NAME} reaches" in result.stderr
    page, stats = report(program, *args)
    assert f"Part {NAME}" in [heading.text for heading in page.all("h2")]
    mean = page.figure("Readings on the front").all("td")[0].text
    assert float(mean.split()[0]) == pytest.approx(stats["parts"][NAME]["front"]["mean_um"], 0.005)
    assert "No paint has landed on the back" in page.text


def test_outputs_of_the_paper_need_it(program: Program) -> None:
    assert "needs the paper, which is off" in program.refusal("--headless", "--thickness", "a.csv")


def test_part_thickness_needs_a_part(program: Program) -> None:
    program.write("config.ini", "[can.a]\n")
    assert "needs a [part.NAME]" in program.refusal("--frames", "1", "--part-thickness", "a.vtp")


def areas_and_middles(mesh: Any) -> tuple[Any, Any]:
    points = vtk_to_numpy(mesh.GetPoints().GetData()).astype(float)
    corners = points[vtk_to_numpy(mesh.GetPolys().GetConnectivityArray())]
    offsets = vtk_to_numpy(mesh.GetPolys().GetOffsetsArray())
    a, b, c, d = (corners[at] for at in (
        offsets[:-1], offsets[:-1] + 1, offsets[:-1] + 2, offsets[1:] - 1))
    return np.cross(c - a, d - b)[:, 2] / 2, (a + b + c + d) / 4


def test_part_thickness_holds_the_film(program: Program) -> None:
    part = program.stats("--headless", "--part-thickness", "a.vtp")["parts"][NAME]
    mesh = read_vtk(vtkXMLPolyDataReader(), program.folder / "a.vtp")
    film, back = (vtk_to_numpy(mesh.GetCellData().GetArray(name))
                  for name in ("thickness_um", "back"))
    areas, middles = areas_and_middles(mesh)
    assert [areas[back == 0].sum(), areas[back == 1].sum()] == pytest.approx([0.04, -0.04], 1e-4)
    assert 1000 * film @ areas == pytest.approx(part["solids_mm3"], rel=1e-4)
    assert np.average(middles, axis=0, weights=film * areas) == pytest.approx(
        [0.02, 0.01, 0], abs=1e-3)
    assert mesh.GetFieldData().GetAbstractArray("part_names").GetValue(0) == NAME

    # Readers such as trimesh take a PLY's faces as records of one length.
    program.run("--headless", "--part-thickness", "a.ply")
    ply = read_vtk(vtkPLYReader(), program.folder / "a.ply")
    body = (program.folder / "a.ply").read_bytes().split(b"end_header\n", 1)[1]
    vertices = np.frombuffer(body, "3f4, f4, 3u1", ply.GetNumberOfPoints())
    faces = np.frombuffer(body[vertices.nbytes:], "u1, 3i4, u1, u1")
    assert len(faces) == ply.GetNumberOfCells() and (faces["f0"] == 3).all()
    a, b, c = vertices["f0"][faces["f1"]].transpose(1, 0, 2)
    assert 500 * vertices["f1"][faces["f1"][:, 0]] @ np.cross(b - a, c - a)[:, 2] == pytest.approx(
        part["solids_mm3"], rel=1e-4)


def test_sweep_reads_the_first_parts_thicker_side(program: Program) -> None:
    behind = ("--set", "can.a.direction=0 0 1")
    rows = program.run(*behind, "--sweep", "can.a.position=0 0 -0.15").stdout.splitlines()
    row = next(csv.DictReader(rows))
    part = program.stats("--headless", *behind, "--set", "can.a.position=0 0 -0.15")["parts"][NAME]
    assert [float(row[key]) for key in ("mean_um", "share_within", "part_efficiency")] == (
        pytest.approx([part["back"]["mean_um"], part["back"]["spec"]["within"],
                       part["transfer_efficiency"]], rel=1e-5))


@pytest.mark.parametrize("mesh, settings, expected", [
    (SHEET, ["paper.enabled=on"], ["lies in or behind the paper's wall", "caught no paint"]),
    (SHEET, ["paper.enabled=on", "part.*.position=0 0 0.001"], []),
    (SHEET, ["paper.enabled=on", "part.*.rotation_deg=30 0 0"], ["is sunk 50 mm"]),
    (SHEET, ["part.*.position=3 0 0"], ["it reaches from 2.9 -0.1 0 to 3.1 0.1 0"]),
    (SLAB, ["can.a.position=0 0 -0.0005"], ["can a sprays from inside part"]),
    (SLAB, ["can.a.path=through.csv"], ["can a sprays from inside part"]),
    (SLAB, ["part.*.rotation_deg=0 45 0", "can.a.position=0.03 0 0.03"], []),
])
def test_misplaced_parts_are_named(program: Program, mesh: str, settings: list[str],
                                   expected: list[str]) -> None:
    program.write("sheet.obj", mesh)
    program.write("through.csv", "t,x,y,z\n0,0,0,0.1\n0.1,0,0,-0.1\n")
    stats = program.stats("--headless", *(f"--set={setting}" for setting in settings))
    found = [text for text in stats["warnings"] if NAME in text and "would sag" not in text]
    assert len(found) == len(expected), found
    assert all(words in text for words, text in zip(expected, found))


def turned_over(mesh: str, faces: set[int]) -> str:
    lines = mesh.splitlines()
    for number, at in enumerate(i for i, line in enumerate(lines) if line[0] == "f"):
        if number in faces:
            lines[at] = "f " + " ".join(reversed(lines[at].split()[1:]))
    return "\n".join(lines) + "\n"


def cubes(corners: list[tuple[int, int, int]]) -> str:
    """Of 4 cm, each with vertices of its own."""
    faces = [line.split()[1:] for line in SLAB.splitlines() if line[0] == "f"]
    return "".join(
        "".join("v {} {} {}\n".format(*(0.04 * np.add(corner, step)))
                for step in itertools.product((0, 1), repeat=3))
        + "".join("f " + " ".join(str(int(i) - 9) for i in face) + "\n" for face in faces)
        for corner in corners)


@pytest.mark.parametrize("mesh, faces", [
    (SLAB, {5}),
    (SLAB.replace("f 1 2 4 3\n", ""), {0}),
    (SLAB, {0, 1, 2, 3}),  # most of the triangles, but the least of the area
    (cubes([(0, 0, 0), (-2, 0, 0)]), {0, 7, 11}),
    (cubes([(0, 0, 0), (-1, -1, 0)]), {5, 6}),  # they share an edge
])
def test_triangles_that_face_backwards_are_turned(program: Program, mesh: str,
                                                  faces: set[int]) -> None:
    program.write("sheet.obj", mesh)
    clean = program.stats("--headless")
    program.write("sheet.obj", turned_over(mesh, faces))
    mended = program.stats("--headless")
    part, expected = mended["parts"][NAME], clean["parts"][NAME]
    assert part["closed"] == expected["closed"]
    side = "gauge" if part["closed"] else "front"
    assert [part[side][key] for key in ("readings", "mean_um")] == pytest.approx(
        [expected[side][key] for key in ("readings", "mean_um")], rel=0.01)


# Six vertices and ten triangles make a closed surface with only one side.
SCATTERED = np.random.default_rng(1).random((6, 3)) / 9
ONE_SIDED = "".join(f"v {x} {y} {z}\n" for x, y, z in SCATTERED) + "".join(
    f"f {' '.join(face)}\n" for face in "123 134 145 156 162 235 346 452 563 624".split())


@pytest.mark.parametrize("mesh", [SHEET + "f 1 2 3 4\n", ONE_SIDED])
def test_doubled_and_one_sided_meshes_are_left_alone(program: Program, mesh: str) -> None:
    program.write("sheet.obj", mesh)
    stats = program.stats("--frames=0")
    assert not stats["parts"][NAME]["closed"] and not stats["warnings"]


def test_sweep_shares_a_mesh_only_while_it_stays_in_place(program: Program) -> None:
    program.write("sheet.obj", "# long\n" * 999 + SLAB.rstrip())
    places = ("0 0 0", "0 0 0.01")
    rows = list(csv.DictReader(program.run("--sweep", f"part.*.position={','.join(places)}",
                                           "--sweep", "can.a.speed=20,30").stdout.splitlines()))
    assert all("may be truncated" in row["warnings"] for row in rows)
    assert [row["hash"] for row in rows[1::2]] == [
        program.stats("--headless", "--set", f"part.*.position={place}")["hash"]
        for place in places]
