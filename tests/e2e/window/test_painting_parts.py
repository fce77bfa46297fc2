"""Painting parts with the mouse."""

import itertools
import math
from typing import Any

import numpy as np
from PIL import Image

from conftest import Program
from window_driver import open_window, wait_for

RADIUS = 0.15
CENTER = np.array([0, 0, 0.4])
# Face-on and without the paper, the drum is 360 pixels high and about 220 wide.
SCENE = """
[simulation]
max_age_s = 0.15
[window]
size = 640 400
[paper]
resolution = 64
color = #00ff00
enabled = {paper}
[part.drum]
mesh = drum.obj
color = #00ff00
"""
OUTPUTS = ("--record", "take", "--hits", "hits.csv")


def write_drum(program: Program, sides: int = 48) -> None:
    """An upright, open cylinder."""
    angles = [2 * math.pi * i / sides for i in range(sides + 1)]
    corners = [f"v {RADIUS * math.sin(a)} {y} {CENTER[2] + RADIUS * math.cos(a)}"
               for a, y in itertools.product(angles, (-0.2, 0.2))]
    faces = [f"f {i + 1} {i + 3} {i + 4} {i + 2}" for i in range(0, 2 * sides, 2)]
    program.write("drum.obj", "\n".join(corners + faces) + "\n")


def hit_places(program: Program) -> Any:
    return np.loadtxt(program.folder / "hits.csv", delimiter=",", skiprows=1, usecols=(3, 4, 5))


def sprayed_rows(program: Program) -> Any:
    path = np.genfromtxt(program.folder / "take/path-1.csv", delimiter=",", names=True)
    return path[path["trigger"] == 1]


def test_a_flick_across_a_part_keeps_its_distance_and_leaves_an_unbroken_line(
        program: Program, display: str) -> None:
    write_drum(program)
    with open_window(program, display, SCENE.format(paper="off"), *OUTPUTS) as window:
        window.xdotool("key", "v")
        window.drag((150, 300), (650, 300))
        window.step(15)
        stats = window.quit()
    rows = sprayed_rows(program)
    np.testing.assert_allclose(np.hypot(rows["x"], rows["z"] - CENTER[2]), RADIUS + 0.2, atol=2e-3)
    hits = hit_places(program) - CENTER
    angles = np.degrees(np.arctan2(hits[:, 0], hits[:, 2]))
    counts, _ = np.histogram(angles, bins=12, range=(-54, 54))
    assert counts.min() > 0.5 * counts.mean() > 20
    assert np.percentile(abs(hits[:, 1]), 90) < 0.05
    assert stats["particles"]["on_parts"] == len(hits)
    with Image.open(program.folder / "painting-001.png") as picture:
        assert picture.size == (640, 400)


def test_a_stroke_jumps_between_the_paper_and_a_part(program: Program, display: str) -> None:
    write_drum(program)
    with open_window(program, display, SCENE.format(paper="on"), *OUTPUTS) as window:
        window.xdotool("key", "v")
        window.drag((250, 300), (550, 300))
        window.step(15)
        window.quit()
    rows = sprayed_rows(program)
    on_part = rows["z"] > 0.3
    changes = np.flatnonzero(on_part[1:] != on_part[:-1])
    assert len(changes) == 2
    assert (np.diff(rows["t"])[changes] == 0).all()
    x, _, z = hit_places(program).T
    assert min((x < -0.2).sum(), (z > CENTER[2]).sum(), (x > 0.2).sum()) > 200


def test_the_thickness_map_fits_its_scale_to_a_part(program: Program, display: str) -> None:
    write_drum(program)
    scene = SCENE.format(paper="off") + "[can.a]\nposition = 0 0 0.8\nrate = 2e5\nstop_s = 0.5\n"
    with open_window(program, display, scene) as window:
        window.xdotool("key", "v", "mousemove", 0, 0)
        window.step(45)
        window.xdotool("key", "h", "t")
        wait_for(lambda: window.grab()[300, 470, 1] < 60 and window.is_still())
        spot = window.grab()[280:320, 380:420]
        window.quit()
    # On the least scale, every cell that was hit would be pale yellow.
    assert ((spot[..., 0] > 100) & (spot[..., 1] < 120)).mean() > 0.1
