"""The figures of wet paint, and what it is painted on."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import REPOSITORY, Program
from PIL import Image

SCENE = """[paper]
size = 0.1 0.3
resolution = 64
[can.first]
position = 0 0.1 0.12
rate = 5e4
stop_s = 0.2
"""
SECOND = "[can.second]\nposition = 0 0.1 0.12\nrate = 5e4\nstart_s = {}\nstop_s = {}\n"
PLATE = "v -0.1 0 0\nv 0.1 0 0\nv 0.1 0.2 0\nv -0.1 0.2 0\nf 1 2 3 4\n"


def run(program: Program, scene: str, *settings: str) -> dict[str, Any]:
    program.write("config.ini", scene)
    return program.stats("--headless", *(f"--set={setting}" for setting in settings))


def test_a_second_coat_is_wetter_only_on_a_wet_first_one(program: Program) -> None:
    fine = "can.*.rate=4e5"  # noise lifts the greater of two coats
    one = run(program, SCENE, fine)["gauge"]
    later = run(program, SCENE + SECOND.format(600, 600.2), fine)["gauge"]
    at_once = run(program, SCENE + SECOND.format(0.2, 0.4), fine, "film.runs=off")["gauge"]
    assert later["max_um"] == pytest.approx(2 * one["max_um"], rel=0.05)
    assert later["wet_max_um"] == pytest.approx(one["wet_max_um"], rel=0.05)
    assert at_once["wet_max_um"] == pytest.approx(2 * one["wet_max_um"], rel=0.05)
    assert one["run_mm"] == later["run_mm"] == 0
    assert later["drying_s"] == pytest.approx(60 * one["max_um"] / 25, rel=0.06)


def test_a_run_ends_when_the_paint_stands(program: Program) -> None:
    held = ("can.first.stop_s=3", "can.first.rate=1e4", "film.target_um=30")
    stats = run(program, SCENE, *held)
    assert stats["complete"] and stats["time_s"] > 10
    assert 200 < stats["gauge"]["run_mm"] < 270 and stats["film"]["ran_off_mm3"] > 0
    assert stats["film"]["solids_mm3"] + stats["film"]["ran_off_mm3"] == pytest.approx(
        stats["paint"]["landed_g"] / 1.4e-3, rel=1e-9)
    assert any("the paint runs on the paper" in text for text in stats["warnings"])
    assert "too wide and too short" in str(run(program, SCENE, *held, "paper.resolution=20"))
    assert "too wide and too short" not in str(stats)
    sets = [f"--set={setting}" for setting in held]
    assert program.stats("--frames", str(stats["frames"] + 600), *sets)["hash"] == stats["hash"]
    assert not program.stats("--frames=300", *sets)["complete"]


@pytest.mark.parametrize("stop_s, gravity, sags", [
    (0.6, "0 -9.8 0", True), (0.6, "0 0 -9.8", False), (0.1, "0 -9.8 0", False)])
def test_a_part_tells_where_it_would_sag(program: Program, stop_s: float, gravity: str,
                                         sags: bool) -> None:
    program.write("plate.obj", PLATE)
    stats = run(program, SCENE + "[part.p]\nmesh = plate.obj\nposition = 0 0.1 0\n",
                "air.model=jet", "paper.enabled=off", f"can.first.stop_s={stop_s}",
                f"simulation.gravity={gravity}")
    part = stats["parts"]["p"]
    assert any("would sag" in text for text in stats["warnings"]) == sags
    assert (part["gauge"]["run_m2"] > 0) == sags
    assert part["sags_at"] == (pytest.approx([0, 0.1, 0], abs=0.01) if sags else None)


@pytest.mark.parametrize("scene, frames", [
    ("config.ini", 1000), ("assets/fox.ini", 700), ("assets/stencil.ini", 420),
    ("assets/stripe.ini", 300), ("assets/spot.ini", 120), ("assets/drips.ini", 120)])
def test_shipped_scenes_drip_only_on_purpose(program: Program, scene: str, frames: int) -> None:
    stats = program.stats("--config", REPOSITORY / scene, f"--frames={frames}")
    assert (stats["gauge"]["run_mm"] > 0) == (Path(scene).stem == "drips")


@pytest.mark.parametrize("scale", [1, 3])
def test_a_photograph_fills_the_paper_and_takes_paint(program: Program, scale: int) -> None:
    pixels = np.random.default_rng(1).integers(0, 256, (192, 80, 3), dtype=np.uint8)
    Image.fromarray(pixels.repeat(scale, 0).repeat(scale, 1)).save(program.folder / "wall.png")
    program.write("config.ini", SCENE + "color = red\nhiding_um = 3\n")
    program.run("--headless", "--set=paper.ground=wall.png", "--paper", "paper.png",
                "--thickness", "film.npy")
    paper = np.array(Image.open(program.folder / "paper.png"), dtype=int)[..., :3]
    film = np.load(program.folder / "film.npy")
    assert (film == 0).sum() > 1000 and (paper == pixels[:, 8:72])[film == 0].all()
    assert (film > 20).any() and abs(paper[film > 20] - (255, 0, 0)).max() <= 4
