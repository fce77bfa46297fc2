"""Defaults that follow the scene: a particle's life, the texels, the origin and the clock."""

import numpy as np
import pytest
from PIL import Image

PLATE = "v -.1 -.1 0\nv .1 -.1 0\nv .1 .1 0\nv -.1 .1 0\nf 1 2 3 4\n"
QUICK = "[simulation]\nthreads = 1\n"


def stats_of(program, scene, *args):
    return program.stats("--config", program.write("scene.ini", QUICK + scene), "--headless", *args)


def columns_of(program, scene):
    program.run("--config", program.write("scene.ini", QUICK + scene), "--frames", "1",
                "--paper", "paper.png")
    with Image.open(program.folder / "paper.png") as picture:
        return picture.width


@pytest.mark.parametrize("height, efficiency", [(0.8, 0.847), (1, 0.82)])
def test_paint_that_is_falling_to_a_floor_lands(program, height, efficiency):
    stats = stats_of(program, f"[paper]\nnormal = 0 1 0\n[can.a]\nposition = 0 {height} 0\n"
                              "direction = 0 -1 0\nstop_s = 0.3\n")
    assert stats["transfer_efficiency"] == pytest.approx(efficiency, abs=0.01)


def test_a_narrow_spot_on_a_long_wall_has_its_width_and_thickness(program):
    stats = stats_of(program, "[paper]\nsize = 12 0.2\n[film]\nruns = off\n[can.a]\ncap = skinny\n"
                              "position = 0 0 0.06\nstop_s = 0.2\n")
    assert stats["pattern"]["width_cm"] == pytest.approx(0.87, rel=0.04)
    assert stats["gauge"]["max_um"] == pytest.approx(120, rel=0.05)


@pytest.mark.parametrize("scene, least, most", [
    ("[can.a]\n", 1024, 1024),
    ("[paper]\nsize = 10 1\n[can.a]\n", 1024, 1024),
    ("[paper]\nsize = 40 1\n[can.a]\n", 3000, 5000),
    ("[paper]\nsize = 40 1\nresolution = 300\n[can.a]\n", 300, 300),
    ("[paper]\nsize = 4 0.1\n[film]\ngauge_mm = 2\n[can.a]\n", 2000, 2000),
    ("[paper]\nsize = 12 0.2\n", 6000, 10000),  # to be painted by hand
    ("[paper]\nsize = 0.01 1\n[can.a]\n", 163, 163),  # 1024 would pass the limit on rows
    ("[paper]\nsize = 1000 1000\n[can.a]\n", 1024, 1024),  # no allowed resolution would do
    ("[paper]\nsize = 4 0.1\n[can.a]\npath = near.csv\n", 4000, 5000),
    ("[paper]\nsize = 4 0.1\n[can.a]\npath = parked.csv\n", 1024, 1024),
])
def test_the_resolution_follows_the_spray(program, scene, least, most):
    program.write("near.csv", "t,x,y,z,trigger\n0,0,0,.3,1\n1,0,0,.02,0\n")
    program.write("parked.csv", "t,x,y,z,trigger\n0,0,0,.02,0\n1,0,0,.3,1\n2,0,0,.3,0\n")
    assert least <= columns_of(program, scene) <= most


def plate_scene(x, z, paper):
    return (f"[window]\nsize = 160 120\n[paper]\n{paper}\n[part.p]\nmesh = plate.obj\n"
            f"position = {x} 0 {z}\n[can.a]\nposition = {x} 0 {z + 0.2}\nstop_s = 0.3\n")


@pytest.mark.parametrize("x, z, paper", [(100, 0, "enabled = off"), (-900001, 7, "enabled = off"),
                                         (1000, 500, "enabled = on")])
def test_a_far_part_catches_what_a_near_one_does(program, x, z, paper):
    program.write("plate.obj", PLATE)
    stats = stats_of(program, plate_scene(x, z, paper))
    assert stats["transfer_efficiency"] == pytest.approx(0.783, abs=0.008)


def test_a_part_that_is_not_sprayed_does_not_draw_the_origin_away(program):
    program.write("plate.obj", PLATE)
    stats = stats_of(program, plate_scene(2000, 0, "enabled = off")
                     + "[part.q]\nmesh = plate.obj\n")
    assert stats["transfer_efficiency"] == pytest.approx(0.783, abs=0.008)


@pytest.mark.parametrize("paper", ["enabled = off", "center = {x} 0 -0.1"])
def test_a_far_scene_looks_like_a_near_one(program, paper):
    program.write("plate.obj", PLATE)
    pictures = []
    for x in (0, 900000):
        scene = program.write("scene.ini", plate_scene(x, 0, paper.format(x=x)))
        program.run("--config", scene, "--frames", "10", "--screenshot", "shot.png")
        with Image.open(program.folder / "shot.png") as picture:
            pictures.append(np.asarray(picture, dtype=float))
    assert pictures[0].std() > 10
    assert np.abs(pictures[0] - pictures[1]).mean() < 0.1


def test_hits_on_a_far_part_and_its_wall_are_where_they_happened(program):
    program.write("plate.obj", PLATE)
    scene = plate_scene(5000.5, 0.05, "enabled = on")
    scene += "cone_deg = 90\nrate = 3000\ndv50_um = 200\n"
    stats_of(program, scene, "--hits", "hits.csv")
    hits = np.genfromtxt(program.folder / "hits.csv", delimiter=",", names=True, dtype=None,
                         encoding="utf-8")
    on_wall = hits["surface"] == "wall"
    assert 50 < on_wall.sum() < len(hits) - 50
    assert np.abs(hits["z"] - np.where(on_wall, 0, 0.05)).max() < 1e-3
    assert np.abs(hits["x"][~on_wall] - 5000.5).max() < 0.101


@pytest.mark.parametrize("start_s", [500000, 999999999])
def test_idle_time_is_skipped(program, start_s):
    """Stepping through it would pass the limit on a test's time by far."""
    program.write("late.csv", f"t,x,y,z\n{start_s},0,0,.2\n{start_s + 0.5},0.1,0,.2\n")
    for can in ("path = late.csv", f"start_s = {start_s}\nstop_s = {start_s + 0.5}"):
        stats = stats_of(program, f"[paper]\nresolution = 64\n[can.a]\nrate = 1000\n{can}\n")
        assert stats["particles"]["emitted"] == 500
        assert stats["time_s"] == pytest.approx(start_s + 1.5, abs=0.05)
