"""The automatic rate, and the noise that a run states against the scatter between seeds."""

from typing import Any

import numpy as np
import pytest
from conftest import Program

PANEL = """[simulation]
max_age_s = 0.2
[paper]
size = 0.15 0.15
resolution = 150
[can.a]
path = raster
raster_size = 0.24 0.24
raster_spacing = 0.03
path_speed = 4
flow_g_s = 8
standoff = 0.2
"""
PLATE = "v -.075 -.075 0\nv .075 -.075 0\nv .075 .075 0\nv -.075 .075 0\nf 1 2 3 4\n"
PART = "[part.p]\nmesh = plate.obj\nfilm_facing = 0 0 1\n"


def run(program: Program, scene: str, *pairs: str, flags: tuple[str, ...] = ()) -> dict[str, Any]:
    program.write("plate.obj", PLATE)
    program.write("config.ini", scene)
    return program.stats(*(flags or ["--headless"]), *(f"--set={pair}" for pair in pairs))


@pytest.mark.parametrize("gauge_mm, pairs", [
    (5, []), (2, []), (10, ["can.a.dv50_um=90"]), (5, ["air.turbulence=0"]),
    (5, ["can.a.fan_deg=50", "can.a.standoff=0.1"])])
def test_stated_noise_is_the_scatter_between_seeds(program: Program, gauge_mm: int,
                                                   pairs: list[str]) -> None:
    readings, stated = [], []
    for seed in range(4):
        stats = run(program, PANEL, "can.a.rate=1e5", f"film.gauge_mm={gauge_mm}", *pairs,
                    flags=("--headless", f"--seed={seed}", "--thickness=film.npy"))
        across = 150 // gauge_mm
        film = np.load(program.folder / "film.npy")
        readings.append(film.reshape(across, gauge_mm, across, gauge_mm).mean(axis=(1, 3)))
        stated.append(stats["gauge"]["noise_um"])
    scatter = np.sqrt(np.var(readings, axis=0, ddof=1).mean())
    assert np.mean(stated) == pytest.approx(scatter, rel=0.15)


def test_stated_noise_on_a_part_is_the_spread_of_an_even_film(program: Program) -> None:
    gauge = run(program, PANEL + PART + "film_size = 0.11 0.11 1\n", "paper.enabled=off",
                "can.a.rate=3e4")["parts"]["p"]["gauge"]
    assert gauge["noise_um"] == pytest.approx(gauge["sampled"]["std_um"], rel=0.2)


@pytest.mark.parametrize("surface", ["paper", "part"])
def test_automatic_rate_makes_the_noise_a_tenth_of_the_tolerance(program: Program,
                                                                 surface: str) -> None:
    stats = run(program, PANEL + PART * (surface == "part"), f"paper.enabled={surface == 'paper'}",
                "film.target_um=8", "film.tolerance_percent=30", "film.gauge_mm=7")
    gauge = stats["gauge"] or stats["parts"]["p"]["gauge"]
    assert gauge["mean_um"] == pytest.approx(8, rel=0.2)
    assert 0.12 < gauge["noise_um"] <= 0.24  # and no more parcels than it takes
    assert gauge["spec"]["within"] == 1 and stats["warnings"] == []


def rates(program: Program, scene: str, *flags: str) -> list[float]:
    cans = run(program, scene, flags=("--frames=1", *flags))["cans"]
    return [can["rate"] for can in cans.values()]


def test_automatic_rate_goes_by_the_scene_alone(program: Program) -> None:
    scene = PANEL + "[film]\ntarget_um = 8\n"
    assert rates(program, scene) == rates(program, scene, "--threads=1", "--seed=5", "--draw")
    assert rates(program, scene) > rates(program, PANEL)
    assert rates(program, scene, "--set=can.a.rate=123") == [123]
    assert rates(program, scene, "--set=film.tolerance_percent=0.01",
                 "--set=can.a.stop_s=0.001") == [3e7]


def test_cans_that_spray_together_share_the_live_rate(program: Program) -> None:
    assert rates(program, "[can.a]\n[can.b]\n[can.c]\nrate = 5\n") == [1.5e5, 1.5e5, 5]
    assert rates(program, "[can.a]\nstop_s = 1\n[can.b]\nstart_s = 1\n") == [3e5, 3e5]
    assert rates(program, "[can.a]\n" + PART) == [1e5]
    assert rates(program, "[can.a]\nmax_age_s = 19\n") == [3e4]


@pytest.mark.parametrize("life", ["0.26", "1"])
def test_automatic_rate_keeps_within_max_particles(program: Program, life: str) -> None:
    stats = run(program, "[can.a]\nposition = 0 0 20\nmax_particles = 3000\nstop_s = 2\n",
                f"can.a.max_age_s={life}")
    assert stats["particles"]["refused"] == 0
    assert stats["cans"]["a"]["rate"] * float(life) > 2500


def test_stages_add_up_to_the_frames(program: Program) -> None:
    timing = run(program, "[can.a]\n", flags=("--frames=20", "--draw"))["timing"]
    stages = timing["stages"]
    assert all(stages[f"{name}_s"] > 0 for name in ("plan", "fly", "coat", "settle", "compose"))
    assert 0 < sum(stages.values()) <= timing["total_s"]
    assert run(program, "[can.a]\n", flags=("--frames=20",))["timing"]["stages"]["compose_s"] == 0
