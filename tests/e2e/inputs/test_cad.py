"""[part] mesh as 3MF and glTF: nodes, units, side files and damage."""

import base64
import io
import json
import math
import struct
import zipfile
from typing import Any

import numpy as np
import pytest
from conftest import Program
from facets import SCENE, facets_of
from window_driver import open_window

CORNERS = np.array([(0, 0, 0), (2, 0, 0), (0, 1, 0), (2, 1, 0)], "<f4")
TRIANGLES = np.array([(0, 1, 2), (2, 1, 3)], "<u2")
DATA = CORNERS.tobytes() + TRIANGLES.tobytes()
PLATE = CORNERS[TRIANGLES].astype(float)
# A group, turned a quarter about z and raised, holds the plate twice: moved, and mirrored in z.
PLATES = np.concatenate([PLATE + (0.5, 0, 0), PLATE[:, ::-1] * (0.5, 1, -1) + (0, 0, -1)])
PLATES = PLATES[..., [1, 0, 2]] * (-1, 1, 1) + (0, 0, 2)

MODEL = """<?xml version="1.0" encoding="UTF-8"?>
<model unit="meter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>
<basematerials id="9"><base name="red" displaycolor="#FF0000"/></basematerials>
<object id="1" pid="9" pindex="0"><mesh><vertices>{}</vertices>
<triangles>{}</triangles></mesh></object>
<object id="2"><components><component objectid="1" transform="1 0 0 0 1 0 0 0 1 0.5 0 0"/>
<component objectid="1" transform=".5 0 0  0 1 0  0 0 -1  0 0 -1e0"/></components></object>
</resources><build><item objectid="2" transform="0 1 0 -1 0 0 0 0 1 0 0 2"/></build></model>
""".format("".join(f'<vertex x="{x:g}" y="{y:g}" z="{z:g}"/>' for x, y, z in CORNERS),
           "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in TRIANGLES))


def three_mf(model: str = MODEL) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("_rels/.rels", '<Relationships><Relationship Target="/3D/3dmodel.model" '
                       'Id="a" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"'
                       "/></Relationships>")
        files.writestr("3D/3dmodel.model", model)
    return archive.getvalue()


def gltf(uri: str | None = "data/a%20b.bin", **changes: Any) -> str:
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 1, "scenes": [{"nodes": [3]}, {"nodes": [0]}],
        "nodes": [{"children": [1, 2], "translation": [0, 0, 2],
                   "rotation": [0, 0, math.sqrt(0.5), math.sqrt(0.5)]},
                  {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.5, 0, 0, 1]},
                  {"mesh": 0, "scale": [0.5, 1, -1], "translation": [0, 0, -1]}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0},
                                   {"attributes": {"POSITION": 0}, "mode": 1}]}],
        "materials": [{"emissiveTexture": {"index": 0}}], "textures": [{"source": 0}],
        "images": [{"uri": "missing.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48},
                        {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
        "buffers": [{"byteLength": 60} | ({"uri": uri} if uri else {})]} | changes, indent=1)


def glb(data: bytes = DATA, **changes: Any) -> bytes:
    text = gltf(None, **changes).encode()
    text += b" " * (-len(text) % 4)
    return (struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
            + text + struct.pack("<I4s", len(data), b"BIN") + data)


def write(program: Program, name: str, content: str | bytes, keys: str = "") -> None:
    program.write("data/a b.bin", DATA)
    program.write(name, content)
    program.write("config.ini", f"{SCENE}mesh = {name}\n{keys}")


def assert_plates(program: Program, scale: float = 1) -> None:
    def outline(facets: Any) -> Any:
        """Each plate's box, and its area along its normal."""
        plates = (facets[facets[:, 0, 2] < 1.5], facets[facets[:, 0, 2] >= 1.5])
        return [(plate.min(axis=(0, 1)), plate.max(axis=(0, 1)),
                 np.cross(plate[:, 1] - plate[:, 0], plate[:, 2] - plate[:, 0]).sum(axis=0))
                for plate in plates]

    np.testing.assert_allclose(outline(facets_of(program)[0] / scale), outline(PLATES), atol=1e-5)


SAME_PLATES: dict[str, str | bytes] = {
    "a.3MF": three_mf("\ufeff" + MODEL.replace("\n", "\r\n")),
    "reals.gltf": json.dumps(json.loads(gltf(), parse_int=float)),
    "windows.GLTF": gltf("data\\a b.bin").replace("\n", "\r\n").encode("utf-8-sig"),
    "embedded.gltf": gltf("data:application/octet-stream;base64,"
                          + base64.b64encode(DATA).decode()),
    "strip.gltf": gltf(meshes=[{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}]),
    "a.glb": glb(),
    "two buffers.glb": glb(DATA[48:], buffers=[{"byteLength": 12},
                                               {"byteLength": 60, "uri": "data/a b.bin"}],
                           bufferViews=[{"buffer": 1, "byteLength": 48},
                                        {"buffer": 0, "byteLength": 12}]),
}


@pytest.mark.parametrize("name", SAME_PLATES)
def test_nodes_are_placed_repeated_and_mirrored(program: Program, name: str) -> None:
    write(program, name, SAME_PLATES[name])
    assert_plates(program)


@pytest.mark.parametrize("unit, metres", [('unit="inch"', 0.0254), ("", 0.001)])
def test_3mf_has_the_size_that_it_states(program: Program, unit: str, metres: float) -> None:
    write(program, "a.3mf", three_mf(MODEL.replace('unit="meter"', unit)))
    assert_plates(program, metres)


def test_units_overrule_the_file_with_a_warning(program: Program) -> None:
    write(program, "a.glb", glb(), "units = cm\n")
    assert_plates(program, 0.01)
    assert "0.01 times the size that its file states" in program.run("--print-config").stderr
    assert not program.run("--print-config", "--set", "part.a.units=m").stderr.count("part a")


def test_printed_config_keeps_the_size(program: Program) -> None:
    write(program, "a.3mf", three_mf(MODEL.replace('"meter"', '"foot"')))
    program.write("config.ini", program.run("--print-config").stdout)
    assert_plates(program, 0.3048)


def bad_3mf(old: str, new: str) -> bytes:
    assert old in MODEL
    return three_mf(MODEL.replace(old, new, 1))


def repeated(levels: int, triangles: int) -> bytes:
    """Each level has the one below twice."""
    groups = "".join(f'<object id="{i + 1}"><components>' + 2 * f'<component objectid="{i}"/>'
                     + "</components></object>" for i in range(10, 10 + levels))
    leaf = '<object id="10">' + triangles * '<triangle v1="0" v2="1" v3="2"/>' + "</object>"
    return bad_3mf("</resources><build>",
                   f'{leaf}{groups}</resources><build><item objectid="{10 + levels}"/>')


BAD_FILES: list[tuple[str, str | bytes, str]] = [
    ("a.3mf", three_mf()[:-30], "the file is truncated or damaged, or is not 3MF"),
    ("a.3mf", three_mf().replace(b'x="2"', b'x="3"'), "the file is truncated or damaged"),
    ("a.3mf", three_mf(MODEL[:-40]), "the model is damaged in line 8"),
    ("a.3mf", bad_3mf('x="2"', 'x="2,5"'), 'a.3mf:4: the model has x="2,5", expected 1 finite'),
    ("a.3mf", bad_3mf(" 0.5 0 0", " 0.5"), "expected 12 finite numbers"),
    ("a.3mf", bad_3mf('v3="3"', 'v3="4"'), "a triangle has vertex 4, but its mesh has only 4"),
    ("a.3mf", bad_3mf('"meter"', '"yard"'), 'unit="yard", expected micron'),
    ("a.3mf", bad_3mf('objectid="1"', 'objectid="7"'), "places object 7, which it does not have"),
    ("a.3mf", bad_3mf('objectid="1"', 'objectid="2"'), "or one contains itself"),
    ("a.3mf", bad_3mf("<component ", '<component p:path="/b.model" '), "in several files"),
    ("a.3mf", repeated(60, 0), "over the limit of 100000 objects"),
    ("a.3mf", repeated(14, 2000), "over the limit of 20 million"),
    ("a.3mf", three_mf().replace(b"_rels/.rels", b"_rels/.lost"), "the file is damaged"),
    ("a.glb", glb()[:-4], "the file is truncated: it has"),
    ("a.glb", glb(DATA[:-2] + b"\x09\0"), "a.glb: "),
    ("a.glb", glb(b"\xff" * 4 + DATA[4:]), "expected finite numbers"),
    ("a.gltf", gltf()[:300], "the file is truncated or damaged, or is not glTF"),
    ("a.gltf", gltf(asset={"version": "1.0"}), "not glTF of version 2"),
    ("a.gltf", gltf("b.bin"), "cannot open b.bin"),
    ("a.gltf", gltf("data"), "data must be a plain file"),
    ("a.gltf", gltf("data/%2e%2e/../a.bin"), "expected a file in the same folder or below it"),
    ("a.gltf", gltf().replace(": 60", ": 64"), "data/a b.bin is truncated"),
    ("a.gltf", gltf().replace(": 60", ": 56"), "a view lies outside its buffer"),
    ("a.gltf", gltf().replace('"count": 4', '"count": 5'), "an accessor runs past the end"),
    ("a.gltf", gltf().replace('"count": 6', '"count": 90000000'), "over the limit of 20 million"),
    ("a.gltf", gltf(nodes=[{"children": [0]}]), "or one contains itself"),
    ("a.gltf", gltf(nodes=[{"mesh": 0, "scale": [1, 1]}]), "its transform is flawed"),
    ("a.gltf", gltf(nodes=[{}]), "the file has no triangles"),
    ("a.gltf", gltf(extensionsUsed=["EXT_mesh_gpu_instancing"]), "uses EXT_mesh_gpu_instancing"),
    # So deep a tree overflows Assimp's stack.
    ("a.gltf", gltf(nodes=[{"children": [i + 1]} for i in range(90000)] + [{"mesh": 0}]),
     "Assimp broke down on the file"),
]


@pytest.mark.parametrize("name, content, message", BAD_FILES, ids=range(len(BAD_FILES)))
def test_bad_file_is_explained(program: Program, name: str, content: str | bytes,
                               message: str) -> None:
    write(program, name, content)
    refusal = program.refusal("--print-config")
    assert f"part.a.mesh: {name}" in refusal and message in refusal


def test_no_output_replaces_a_side_file(program: Program) -> None:
    write(program, "a.gltf", gltf())
    assert "a b.bin" in program.refusal("--frames", "1", "--stats", "data/a b.bin")
    assert (program.folder / "data/a b.bin").read_bytes() == DATA


def test_side_files_are_watched_and_kept_in_a_take(program: Program, display: str) -> None:
    write(program, "a.gltf", gltf())
    scene = ("[window]\nsize = 640 400\n[air]\nmodel = jet\n[paper]\nresolution = 64\n"
             "color = #00ff00\n[part.a]\nmesh = a.gltf\nunits = in\n[can.a]\nrate = 6000\n")
    with open_window(program, display, scene, "--record", "take") as window:
        window.until_logged("parts cannot change", lambda: program.write(
            "data/a b.bin", (CORNERS * 2).tobytes() + TRIANGLES.tobytes()))
        window.step(5)
        stats = window.quit()
    (program.folder / "data/a b.bin").unlink()
    replay = program.stats("--config", "take/config.ini", "--frames", str(stats["frames"]))
    assert stats["particles"]["on_parts"] > 0 and replay["hash"] == stats["hash"]
