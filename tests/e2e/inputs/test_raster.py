"""The built-in raster path, and fans."""

import io
import math
from typing import Any

import numpy as np
import pytest
from conftest import Program
from window_driver import open_window

# Particles that stay where they are born trace the can's path.
TRACE = """[simulation]
gravity = 0 0 0
max_age_s = 10
[air]
jet = off
[paper]
resolution = 8
size = 0.4 0.3
[can.a]
rate = 1000
speed = 0
evaporation = 0
path = raster
path_speed = 1
standoff = 0.2
raster_spacing = 0.1
"""
FAN = "[paper]\nresolution = 8\n[can.a]\nfan_deg = 50\ncone_deg = 8\n"


def settings(*keys: str) -> list[str]:
    return [word for key in keys for word in ("--set", f"can.a.{key}")]


def particles(program: Program, scene: str, frames: int, *args: str) -> Any:
    program.write("config.ini", scene)
    out = program.run("--frames", str(frames), "--particles", "-", *args).stdout
    return np.genfromtxt(io.StringIO(out), delimiter=",", names=True)


def test_passes_cover_the_paper_to_and_fro(program: Program) -> None:
    trace = particles(program, TRACE, 150, *settings("start_s=0.5"))
    assert len(trace) == 1600
    number, along = np.divmod(np.arange(1600) + 0.5, 400)
    along /= 1000
    assert trace["x"] == pytest.approx((along - 0.2) * (-1) ** number, abs=1e-4)
    assert trace["y"] == pytest.approx(0.15 - 0.1 * number, abs=1e-4)
    assert trace["z"] == pytest.approx(0.2, abs=1e-4)
    assert 2.5 - trace["age_s"] == pytest.approx(0.5 + 0.5 * number + along, abs=1e-3)


def test_rectangle_is_in_the_papers_frame(program: Program) -> None:
    trace = particles(program, TRACE, 60, "--set", "paper.normal=0 1 0", "--set",
                      "paper.center=1 2 3",
                      *settings("raster_center=0.5 0.25", "raster_size=0.15 0.2",
                                "raster_angle_deg=90"))
    assert len(trace) == 400
    corners = [[trace[axis][i] for axis in "xyz"] for i in (0, 199, 200, 399)]
    expected = [[1.45, 2.2, 2.85], [1.45, 2.2, 2.65], [1.55, 2.2, 2.65], [1.55, 2.2, 2.85]]
    assert np.array(corners) == pytest.approx(np.array(expected), abs=1e-3)


def test_slanted_passes_fill_the_same_rectangle(program: Program) -> None:
    trace = particles(program, TRACE, 500, *settings("raster_angle_deg=30", "raster_spacing=0.02"))
    assert len(trace) / 1000 * 0.02 == pytest.approx(0.4 * 0.3, rel=0.01)
    assert [abs(trace[axis]).max() for axis in "xy"] == pytest.approx([0.2, 0.15], abs=1e-3)
    heading = np.arctan(np.diff(trace["y"]) / (np.diff(trace["x"]) + 1e-12))
    assert math.degrees(np.median(heading)) == pytest.approx(30, abs=0.1)


@pytest.mark.parametrize("keys, roll_deg", [
    ((), 0),
    (("roll_deg=30",), 30),
    (("path=roll.csv", "roll_deg=10"), -40),
    (("path=raster", "raster_angle_deg=90", "roll_deg=-20"), 70),
])
def test_fan_lies_as_it_is_rolled(program: Program, keys: tuple[str, ...], roll_deg: float) -> None:
    program.write("roll.csv", "t,x,y,z,Roll (deg)\n0,0,0,1,-40\n1,0,0,1,-40\n")
    spray = particles(program, FAN, 1, "--set", "air.jet=off", "--set", "simulation.gravity=0 0 0",
                      *settings("standoff=1", "diameter_um=1000", *keys))
    spreads, axes = np.linalg.eigh(np.cov(spray["vx"], spray["vy"]))
    assert math.sqrt(spreads[1] / spreads[0]) == pytest.approx(50 / 8, rel=0.1)
    assert math.degrees(math.atan(-axes[0, 1] / axes[1, 1])) == pytest.approx(roll_deg, abs=1)


@pytest.mark.parametrize("keys, message", [
    (("fan_deg=5",), "can.a.fan_deg: fan_deg is 5; allowed is cone_deg (8)"),
    (("path=raster", "raster_size=1 1e4", "raster_spacing=1e-4"),
     "can.a.raster_spacing: 100000001 passes are over the limit of 5 million"),
])
def test_impossible_setting_is_explained(program: Program, keys: tuple[str, ...],
                                         message: str) -> None:
    program.write("config.ini", FAN)
    assert message in program.refusal("--frames", "1", *settings(*keys))


def test_raster_keys_need_a_raster(program: Program) -> None:
    program.write("config.ini", FAN + "raster_spacing = 0.1\n")
    assert "ignores its raster keys" in program.run("--print-config").stderr


GUN = """[window]
size = 640 400
[paper]
resolution = 128
color = #00ff00
[can.a]
rate = 6000
fan_deg = 50
roll_deg = 10
size_table = sizes.csv
path = raster
raster_angle_deg = 30
raster_size = 0.3 0.3
"""
SIZES = "lower_um,upper_um,count\n10,20,900\n40,90,7\n"


def test_a_recording_replays_the_gun_exactly(program: Program, display: str) -> None:
    program.write("sizes.csv", SIZES)
    with open_window(program, display, GUN, "--record", "take") as window:
        window.step(10)
        stats = window.quit()
    (program.folder / "sizes.csv").unlink()
    replay = program.stats("--config", "take/config.ini", "--frames", str(stats["frames"]))
    assert stats["particles"]["on_paper"] > 0 and replay["hash"] == stats["hash"]


def test_an_edited_size_table_is_applied_and_recorded(program: Program, display: str) -> None:
    program.write("sizes.csv", SIZES)
    with open_window(program, display, GUN, "--record", "take", "--hits", "live.csv") as window:
        window.step(10)
        window.until_logged("Applied",
                            lambda: program.write("sizes.csv", "d_um,volume\n500,1\n"))
        window.step(25)
        window.quit()
    program.run("--config", "take/config.ini", "--headless", "--hits", "replay.csv")
    for name in ("live.csv", "replay.csv"):
        sizes = np.loadtxt(program.folder / name, delimiter=",", skiprows=1, usecols=6)
        assert sizes[0] < 91 and np.sum(sizes > 490) > 900


@pytest.mark.parametrize("keys", [(), ("fan_deg=50", "raster_angle_deg=90"),
                                  ("fan_deg=50", "roll_deg=90")])
def test_a_rasters_width_is_that_of_one_pass(program: Program, keys: tuple[str, ...]) -> None:
    program.write("config.ini", "[paper]\nresolution = 400\nsize = 0.8 0.8\n[can.a]\n"
                  "path = raster\nstandoff = 0.2\npath_speed = 2\nraster_size = 0.2 0.2\n")
    coat = program.stats("--headless", *settings("raster_spacing=0.04", *keys))["pattern"]
    single = program.stats("--headless", *settings("raster_spacing=6", "rate=4e5", *keys))
    across = "width_x_cm" if "raster_angle_deg=90" in keys else "width_y_cm"
    assert coat["width_cm"] == pytest.approx(single["pattern"][across], rel=0.03)
    assert coat["overlap"] == pytest.approx(1 - 4 / coat["width_cm"])
    assert any("raster_spacing is 6 metres" in warning for warning in single["warnings"])
