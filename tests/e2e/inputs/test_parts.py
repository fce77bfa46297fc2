"""[part.NAME]: meshes as programs export them, placed in a scene."""

import io
import math
import os
import runpy
import struct
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import Program
from window_driver import open_window

# Heavy droplets fly straight, so those that go missing show where the part is.
SCENE = """[simulation]
gravity = 0 0 0
[air]
jet = off
[paper]
center = 0 0 -9
resolution = 8
[can.a]
position = 0 0 1
cone_deg = 40
diameter_um = 2000
rate = 4e5
stop_s = 0.02
[part.plate]
"""

# An L, which a fan of triangles from its first corner would fill in wrongly.
OUTLINE = [(0.125, 0, 0.25), (0.0625, 0, 0.25), (0.0625, 0.125, 0.25), (0, 0.125, 0.25),
           (0, -0.0625, 0.25), (0.125, -0.0625, 0.25)]
TRIANGLES = [(1, 2, 3), (1, 3, 4), (1, 4, 5), (1, 5, 0)]
POINTS = ["{} {} {}".format(*point) for point in OUTLINE]
OBJ_POINTS = "".join(f"v {point}\n" for point in POINTS)
OBJ = OBJ_POINTS + "".join(f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in TRIANGLES)
TEXT_STL = "solid my part\n" + "".join(
    "facet normal 0 0 1\n outer loop\n" + "".join(f"  vertex {POINTS[i]}\n" for i in triangle)
    + " endloop\nendfacet\n" for triangle in TRIANGLES) + "endsolid my part\n"
BINARY_STL = struct.pack("<80sI", b"solid".ljust(80), 4) + b"".join(
    struct.pack("<12x9fH", *(x for i in triangle for x in OUTLINE[i]), 0xffff)
    for triangle in TRIANGLES)
PLY_HEADER = """ply
format {} 1.0
comment with extras
element vertex 6
property {} x
property float y
property float z
property uchar red
element face 2
property list uchar int vertex_index
property list uchar float texcoord
element edge 1
property int first
end_header
"""
TEXT_PLY = (PLY_HEADER.format("ascii", "float") + "".join(f"{point} 9\n" for point in POINTS)
            + "6 0 1 2 3 4 5 2 0.5 0.5\n2 0 1 0\n3\n")
STRIPS = (2, 3, 1, 4, 5, -1, 1, 5, 0, -1)
STRIPS_HEADER = ("ply\nformat {} 1.0\nelement vertex 6\n"
                 + "".join(f"property float {axis}\n" for axis in "xyz")
                 + "element tristrips 1\nproperty list int short vertex_indices\nend_header\n")


def binary_ply(order: str, first_x: float = OUTLINE[0][0]) -> bytes:
    name = "binary_little_endian" if order == "<" else "binary_big_endian"
    points = [(first_x, *OUTLINE[0][1:]), *OUTLINE[1:]]
    return (PLY_HEADER.format(name, "double").encode()
            + b"".join(struct.pack(order + "dffB", *point, 9) for point in points)
            + struct.pack(order + "B6iB2fB2iBi", 6, *range(6), 2, 0.5, 0.5, 2, 0, 1, 0, 3))


def as_windows_saves(text: str) -> str:
    return "\ufeff" + text.replace("\n", "\r\n")


SAME_PLATE: dict[str, str | bytes] = {
    "plain.obj": OBJ,
    "WINDOWS.OBJ": as_windows_saves(OBJ),
    "polygon.obj": OBJ_POINTS + "f -6 -5 -4 \\\n -3 -2 -1",
    "terse.obj": OBJ.replace("0.", ".").replace(" ", "\t"),
    "commas.obj": OBJ.replace(".", ","),
    "busy.obj": "mtllib pipe.mtl\no a\nusemtl b\nvn 0 0 1\n" + OBJ_POINTS.replace("\n", " 1 0 0\n")
                + "v 900 0 0\nl 1 7\np 7\nf 1 7\ng c\nf 2//1 3//1 4//1 5//1 # a quad\nf 2 5 6 1\n",
    "wide.obj": OBJ.encode("utf-16"),
    "text.stl": TEXT_STL,
    "wide.stl": TEXT_STL.encode("utf-16"),
    "two words.stl": TEXT_STL.replace("end", "end "),
    "no loops.stl": TEXT_STL.replace(" outer loop\n", "").replace(" endloop\n", ""),
    "polygon.stl": "solid\nfacet\nouter loop\n" + OBJ_POINTS.replace("v", "vertex")
                   + "endloop\nendfacet\nendsolid",
    "strips.ply": STRIPS_HEADER.format("ascii") + "\n".join(POINTS)
                  + f"\n{len(STRIPS)} {' '.join(map(str, STRIPS))}\n",
    "binary strips.ply": STRIPS_HEADER.format("binary_big_endian").encode() + struct.pack(
        f">18fi{len(STRIPS)}h", *(x for point in OUTLINE for x in point), len(STRIPS), *STRIPS),
    "WINDOWS.STL": as_windows_saves(TEXT_STL.upper()),
    "no normals.stl": TEXT_STL.replace("normal 0 0 1", "normal -nan(ind) 1.#QNAN nan"),
    "two solids.stl": TEXT_STL.replace("endfacet\n", "endfacet\nendsolid\nsolid vertex\n", 1),
    "binary.stl": BINARY_STL,
    "padded.stl": BINARY_STL + b"\0\0",
    "text.ply": TEXT_PLY,
    "WINDOWS.PLY": as_windows_saves(TEXT_PLY),
    "little.ply": binary_ply("<"),
    "big.ply": binary_ply(">"),
    "windows header.ply": binary_ply("<").replace(b"\n", b"\r\n", PLY_HEADER.count("\n")),
    "starts with a line feed.ply": binary_ply("<", 0.125 + 10 * 2**-55),
    "starts with a return.ply": binary_ply("<", 0.125 + 13 * 2**-55),
}
WITHOUT_A_PART: list[Any] = []  # the droplets, once they have been flown


def hits(program: Program, keys: str, z: float) -> Any:
    """Where the droplets that the part catches would have crossed the plane at z."""
    def airborne(scene: str) -> Any:
        program.write("config.ini", scene)
        out = program.run("--frames", "4", "--particles", "-").stdout
        return np.loadtxt(io.StringIO(out), delimiter=",", skiprows=1, usecols=(1, 2, 3, 4))

    if not WITHOUT_A_PART:
        WITHOUT_A_PART.append(airborne(SCENE.replace("[part.plate]", "")))
    [free] = WITHOUT_A_PART
    caught = free[~np.isin(free[:, 0], airborne(SCENE + keys)[:, 0])]
    return caught[:, 1:3] * (1 - z) / (1 - caught[:, 3:])


@pytest.mark.parametrize("name", SAME_PLATE)
def test_every_file_gives_the_same_plate(program: Program, name: str) -> None:
    os.mkfifo(program.folder / "pipe.mtl")  # opening it would hang
    program.write(name, SAME_PLATE[name])
    x, y = hits(program, f"mesh = {name}\n", z=0.25).T
    squares = np.histogram2d(y, x, [np.arange(-2, 4) / 16, np.arange(-1, 4) / 16])[0]
    assert (squares > 10).astype(int).tolist() == [
        [0, 0, 0, 0], [0, 1, 1, 0], [0, 1, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]]


@pytest.mark.parametrize("units, metres", [("m", 1), ("cm", 0.01), ("MM", 0.001), ("in", 0.0254)])
def test_part_is_scaled_then_turned_then_moved(program: Program, units: str, metres: float) -> None:
    # About x, then y, then z, these turns take the file's (a, b, c) to (-b, c, -a).
    corners = [(0, 0.02, 0.1), (0, 0.02, 0.2), (0, 0.07, 0.2), (0, 0.07, 0.1)]
    program.write("a.obj", "".join("v {} {} {}\n".format(*(x / metres for x in corner))
                                   for corner in corners) + "f 1 2 3 4\n")
    found = hits(program, f"mesh = a.obj\nunits = {units}\nrotation_deg = 90 90 180\n"
                          "position = 0.01 -0.15 0.3\n", z=0.3)
    assert found.min(axis=0) == pytest.approx([-0.06, -0.05], abs=0.003)
    assert found.max(axis=0) == pytest.approx([-0.01, 0.05], abs=0.003)


def test_raster_needs_no_paper(program: Program) -> None:
    program.write("a.obj", OBJ)
    program.write("config.ini", "[paper]\nenabled = off\ncenter = 0 0 0.25\n[part.a]\n"
                  "mesh = a.obj\n[can.a]\npath = raster\nraster_size = 0.2 0.01\nrate = 3000\n")
    counts = program.stats("--headless")["particles"]
    assert counts["on_parts"] > 200 and counts["on_paper"] == counts["missed"] == 0


BAD_MESHES: list[tuple[str, str | bytes, str]] = [
    ("a.igs", "S", "a.igs: a mesh's name must end in .stl, .obj, .ply, .3mf, .gltf, .glb, .step"),
    ("a.obj", "", "a.obj: the file has no triangles"),
    ("a.obj", OBJ_POINTS + "l 1 2\n", "a.obj: the file has no triangles"),
    ("a.obj", TEXT_STL, "a.obj: the file has no triangles"),
    ("a.obj", OBJ.encode("utf-16-le"), "a.obj:1: this is UTF-16"),
    ("a.obj", OBJ.replace("0.0625", "nan", 1), 'a.obj:2: a vertex has "nan", expected a finite'),
    ("a.obj", OBJ.replace("0.0625", "1e99", 1), "a.obj:2: a vertex is at 1e+99"),
    ("a.obj", OBJ + "f 1 2 7\n", "a.obj:11: a face has vertex 7, but the file has only 6"),
    ("a.obj", OBJ + "f 0 1 2\n", 'a.obj:11: a face has "0", expected the number of a vertex'),
    ("a.obj", OBJ + "f 1 2", "a.obj:11: the file is truncated"),
    ("a.obj", OBJ + "f" + " 1" * 10001 + "\n", "a.obj:11: a face has over the limit of 10000"),
    ("a.stl", TEXT_STL.replace("0.0625", "-inf", 1), 'a.stl:4: a vertex has "-inf"'),
    ("a.stl", BINARY_STL[:96] + struct.pack("<f", math.nan) + BINARY_STL[100:],
     "a.stl: a vertex is at nan"),
    ("a.stl", BINARY_STL[:-50], "a.stl: the file is truncated: its 4 triangles take 284 bytes"),
    ("a.stl", struct.pack("<80xI", 20000001),
     "a.stl: the mesh has at least 20000001 triangles, over the limit of 20 million"),
    ("a.ply", TEXT_PLY.replace("face 2", "face 20000001"), "a.ply:14: the mesh has at least"),
    ("a.ply", TEXT_PLY.replace("vertex 6", "vertex 4e12"), "a.ply:23: the line is too short"),
    ("a.ply", TEXT_PLY.replace("element face", "element other"), "a.ply:14: the file has no tri"),
    ("a.ply", TEXT_PLY.replace("4 5 2", "4 6 2"), "a.ply:21: a face has vertex 6"),
    ("a.ply", binary_ply(">", math.nan), "a.ply: a vertex is at nan"),
    ("a.obj", OBJ.replace("0.125", "125"), "the part is 125 m across with units = m; units = cm "
     "would make it 1.25 m; units = mm would make it 0.125 m"),
]


@pytest.mark.parametrize("name, content, message", BAD_MESHES, ids=range(len(BAD_MESHES)))
def test_bad_mesh_is_explained(program: Program, name: str, content: str | bytes,
                               message: str) -> None:
    program.write(name, content)
    program.write("config.ini", SCENE + f"mesh = {name}\n")
    assert f"config.ini:15: part.plate.mesh: {message}" in program.refusal("--frames", "1")


@pytest.mark.parametrize("name", ["text.stl", "binary.stl", "text.ply", "little.ply"])
def test_a_file_cut_anywhere_is_refused(program: Program, name: str) -> None:
    program.write("config.ini", SCENE + f"mesh = {name}\n")
    content = SAME_PLATE[name]
    for length in range(0, len(content) - len(" my part\n"), 23):
        program.write(name, content[:length])
        assert "truncated" in program.refusal("--print-config"), length


@pytest.mark.parametrize("keys, message", [
    ("", "14: part.plate.mesh: a part needs an STL, OBJ, PLY, 3MF, glTF or STEP file"),
    ("mesh = b.obj\n", "15: part.plate.mesh: cannot open b.obj"),
    ("mesh = a.obj\nunits = mm\n", "16: part.plate.units: the part is 0.000188 m across"),
    ("mesh = a.obj\n[part.Plate]\n", '16: there is already a part named "Plate"'),
    ("mesh = a.obj\n[part.wall]\n", "16: a part may not be named paper, wall or stencil"),
    ("".join(f"[part.{i}]\n" for i in range(64)), "78: a scene may have at most 64 parts"),
    ("mesh = a.obj\n[part.b]\nmesh = flat.obj\n", "17: part.b.mesh: "),
], ids=range(7))
def test_bad_part_is_explained(program: Program, keys: str, message: str) -> None:
    program.write("a.obj", OBJ)
    program.write("flat.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")
    program.write("config.ini", SCENE + keys)
    assert f"config.ini:{message}" in program.refusal("--frames", "1")


@pytest.mark.parametrize("content, setting, warning", [
    (OBJ, "part.plate.units=in", "part plate is 0.00476 m across with units = in; units = m would"),
    (OBJ, "simulation.model=classic", "the classic model ignores parts"),
    (OBJ * 40 + "f 1 2 3", "part.*.color=red", "a.obj: the last line has no ending"),
], ids=range(3))
def test_doubts_are_told(program: Program, content: str, setting: str, warning: str) -> None:
    program.write("a.obj", content)
    program.write("config.ini", SCENE + "mesh = a.obj\n")
    assert warning in program.run("--frames", "1", "--set", setting).stderr


LIVE = """[window]
size = 640 400
[paper]
resolution = 128
color = #00ff00
[part.plate]
mesh = a.obj
position = -0.07 0 -0.15
rotation_deg = 0 10 20
[can.a]
rate = 6000
"""


def test_parts_stay_through_edits_and_are_recorded(program: Program, display: str) -> None:
    program.write("a.obj", OBJ)
    with open_window(program, display, LIVE, "--record", "take") as window:
        def save(name: str, text: str, answer: str) -> None:
            window.until_logged(answer, lambda: program.write(name, text))

        save("config.ini", LIVE + "[camera]\nfov_deg = 41\n", "Applied")
        save("config.ini", LIVE.replace("10 20", "10 25"), "parts cannot change")
        save("config.ini", LIVE, "Applied")
        save("a.obj", OBJ.replace("0.125", "0.13"), "parts cannot change")
        window.step(5)
        stats = window.quit()
    replay = program.stats("--config", "take/config.ini", "--frames", str(stats["frames"]))
    assert stats["particles"]["on_parts"] > 0 and replay["hash"] == stats["hash"]


def test_the_vase_is_what_its_generator_makes(repository: Path) -> None:
    generator = runpy.run_path(str(repository / "assets/make_vase.py"))
    assert generator["stl"]() == (repository / "assets/vase.stl").read_bytes()
    assert generator["tool_path"]() == (repository / "assets/vase_path.csv").read_text()
