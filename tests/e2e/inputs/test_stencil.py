"""Stencils from every kind of PNG."""

import struct
import zlib
from typing import Any

import numpy as np
import pytest
from conftest import Program

SCENE = """[paper]
size = 0.05 0.03
resolution = 10
stencil = cut.png
[can.a]
rate = 2e5
stop_s = 0.1
"""
BLOCKED = np.array([[1, 1, 0, 0, 1], [0, 1, 0, 1, 1], [0, 0, 0, 0, 1]], bool)
# Where each pass of an interlaced picture starts, and its steps: x, y, dx, dy.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
         (0, 1, 1, 2)]
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6


def chunk(name: str, data: bytes) -> bytes:
    body = name.encode() + data
    return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))


def header(width: int, height: int, depth: int, kind: int, interlaced: bool) -> bytes:
    return b"\x89PNG\r\n\x1a\n" + chunk(
        "IHDR", struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced))


def png(kind: int, depth: int, blocking: Any, clear: Any, extra: bytes = b"",
        interlaced: bool = False) -> bytes:
    samples = np.where(BLOCKED[..., None], blocking, clear)
    data = b""
    for x, y, dx, dy in ADAM7 if interlaced else [(0, 0, 1, 1)]:
        for row in samples[y::dy, x::dx]:
            bits = row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
            data += b"\0" + np.packbits(bits).tobytes()
    return (header(5, 3, depth, kind, interlaced) + extra + chunk("IDAT", zlib.compress(data))
            + chunk("IEND", b""))


KINDS = {
    "1 bit": (GREY, 1, 0, 1),
    "2 bits": (GREY, 2, 1, 2),
    "grey": (GREY, 8, 127, 128),
    "grey 16": (GREY, 16, 30000, 35000, chunk("gAMA", struct.pack(">I", 100000))),
    "grey with a clear value": (GREY, 8, 9, 0, chunk("tRNS", bytes(2))),
    "grey and alpha": (GREY_ALPHA, 8, (0, 128), (0, 127)),
    "colour": (RGB, 8, (0, 0, 255), (255, 255, 0)),
    "colour with a clear value": (RGB, 16, (0, 0, 1), (0, 0, 0), chunk("tRNS", bytes(6))),
    "black on white": (RGBA, 8, (0, 0, 0, 255), (255, 255, 255, 255)),
    "black on clear 16": (RGBA, 16, (0, 0, 0, 65535), (0, 0, 0, 0)),
    "palette": (PALETTE, 4, 1, 0, chunk("PLTE", b"\xff\xff\xff\x20\x20\x20")),
    "palette with alpha": (PALETTE, 8, 1, 0, chunk("PLTE", bytes(6)) + chunk("tRNS", b"\0")),
}


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_dark_opaque_pixels_block_paint(program: Program, kind: str, interlaced: bool) -> None:
    program.write("config.ini", SCENE)
    program.write("cut.png", png(*KINDS[kind], interlaced=interlaced))
    stats = program.stats("--headless", "--thickness", "film.csv")
    film = np.loadtxt(program.folder / "film.csv", delimiter=",")
    assert np.array_equal(film == 0, BLOCKED.repeat(2, 0).repeat(2, 1))
    assert stats["particles"]["masked"] > 0
    assert stats["warnings"] == []


@pytest.mark.parametrize("grey, warning", [(0, "blocks all that it"), (255, "blocks nothing")])
def test_plain_stencil_brings_a_warning(program: Program, grey: int, warning: str) -> None:
    program.write("config.ini", SCENE)
    program.write("cut.png", png(GREY, 8, grey, grey))
    assert f"cut.png {warning}" in program.stats("--frames", "1")["warnings"][0]


@pytest.mark.parametrize("content, message", [
    (b"", "cut.png: this is not a PNG"),
    (b"\xff\xd8\xff\xe0\0\x10JFIF\0", "cut.png: the JPEG is damaged or cut short"),
    (png(GREY, 8, 0, 255)[:-24], "cut.png: the PNG is damaged or cut short"),
    (header(2000000, 3, 8, GREY, False) + chunk("IDAT", b""), "over the limit of 16384 a side"),
], ids=["empty", "jpeg", "cut short", "huge"])
def test_bad_stencil_is_explained(program: Program, content: bytes, message: str) -> None:
    program.write("config.ini", SCENE)
    program.write("cut.png", content)
    assert message in program.refusal("--frames", "1")


def test_stencil_is_not_overwritten(program: Program) -> None:
    program.write("config.ini", SCENE)
    program.write("cut.png", png(GREY, 8, 0, 255))
    assert "overwrite the input cut.png" in program.refusal("--frames", "1", "--paper", "cut.png")
