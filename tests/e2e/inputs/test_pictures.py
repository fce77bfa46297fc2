"""Where a stencil lies, photographs as cameras save them, and the hand's palette."""

import io
from typing import Any

import numpy as np
import pytest
from conftest import Program
from PIL import Image, ImageOps

SCENE = """[paper]
size = 0.04 0.04
resolution = 4
stencil = cut.png
[can.a]
rate = 2e5
stop_s = 0.1
"""
ORIENTATION_TAG = 0x112


def bare_texels(program: Program, *args: str) -> Any:
    program.run("--headless", "--thickness", "film.npy", *args)
    return np.load(program.folder / "film.npy") == 0


def encoded(picture: Image.Image, kind: str, **options: Any) -> bytes:
    stream = io.BytesIO()
    picture.save(stream, kind, **options)
    return stream.getvalue()


@pytest.mark.parametrize("keys, rows", [
    ("", ".... ##.. ##.. ...."),
    ("stencil_size=paper", "##.. ##.. ##.. ##.."),
    ("stencil_size=auto 0.02;stencil_center=0.01 0.01", ".##. .##. .... ...."),
    ("stencil_size=0.02 0.04", ".#.. .#.. .#.. .#.."),
    ("stencil_angle_deg=90", ".... .... .##. .##."),
    ("stencil_lifted=on", ".... .... .... ....")])
def test_a_stencil_keeps_its_shape_and_lies_where_it_is_put(program: Program, keys: str,
                                                            rows: str) -> None:
    program.write("config.ini", SCENE)
    Image.fromarray(np.array([[0, 255]], np.uint8)).save(program.folder / "cut.png")
    bare = bare_texels(program, *[f"--set=paper.{key}" for key in keys.split(";") if key])
    assert " ".join("".join(".#"[int(texel)] for texel in row) for row in bare) == rows


@pytest.mark.parametrize("kind, mode, orientation", [
    *[("JPEG", "RGB", orientation) for orientation in range(1, 9)],
    ("JPEG", "L", 1), ("JPEG", "CMYK", 1), ("PNG", "L", 6)])
def test_a_photograph_is_turned_upright(program: Program, kind: str, mode: str,
                                        orientation: int) -> None:
    blocks = np.array([[0, 0, 1, 1], [1, 0, 1, 1]], np.uint8).repeat(16, 0).repeat(16, 1)
    exif = Image.Exif()
    exif[ORIENTATION_TAG] = orientation
    picture = Image.fromarray(255 * blocks).convert("RGB").convert(mode)
    file = program.write("cut.png", encoded(picture, kind, exif=exif, progressive=mode == "L"))
    program.write("config.ini", SCENE)
    with Image.open(file) as saved:
        upright = ImageOps.exif_transpose(saved).convert("L").resize((4, 4), Image.NEAREST)
    assert (bare_texels(program, "--set=paper.stencil_size=paper")
            == (np.asarray(upright) < 128)).all()


@pytest.mark.parametrize("size, metres", [
    ("", "1 0.5"), ("size = 4 auto", "4 2"), ("size = auto 3", "6 3"), ("size = 2 2", "2 2")])
def test_the_paper_takes_the_grounds_shape(program: Program, size: str, metres: str) -> None:
    program.write("wall.JPG", encoded(Image.new("RGB", (32, 16)), "JPEG"))
    program.write("config.ini", f"[paper]\nground = wall.JPG\n{size}\n")
    assert f"\nsize = {metres} " in program.run("--print-config").stdout


NOISE = Image.fromarray(np.random.default_rng(1).integers(0, 256, (64, 64, 3), np.uint8))


@pytest.mark.parametrize("content, message", [
    (None, "No such file"),
    (b"GIF89a", "this is not a PNG or a JPEG"),
    (encoded(NOISE, "JPEG")[:-500], "the JPEG is damaged or cut short"),
    (encoded(NOISE, "PNG")[:-500], "the PNG is damaged or cut short")],
    ids=["missing", "gif", "jpeg", "png"])
def test_a_bad_ground_is_explained_and_changes_nothing(program: Program, content: bytes | None,
                                                       message: str) -> None:
    if content:
        program.write("wall.jpg", content)
    program.write("config.ini", "[paper]\nground = wall.jpg\n")
    earlier = program.write("paper.png", "mine")
    refusal = program.refusal("--frames", "1", "--paper", "paper.png")
    assert "config.ini:2" in refusal and "wall.jpg" in refusal and message in refusal
    assert earlier.read_text() == "mine"


@pytest.mark.parametrize("text", [
    "#FF0000 #000080 white", "red,navy, #ffffff ; a comment", "Red #000080 #ffffff # a comment"])
def test_a_palette_is_a_list_of_colours(program: Program, text: str) -> None:
    program.write("config.ini", f"[hand]\npalette = {text}\n")
    assert "palette = #ff0000,#000080,#ffffff" in program.run("--print-config").stdout


@pytest.mark.parametrize("text", ["", "red #00008", "red " * 21], ids=["empty", "short", "many"])
def test_a_bad_palette_is_explained(program: Program, text: str) -> None:
    program.write("config.ini", f"[hand]\npalette = {text}\n")
    refusal = program.refusal("--print-config")
    assert "config.ini:2" in refusal and "up to 20 colours" in refusal
