"""--plan, on small parts and in closed-form air. The worked example plans in solved air."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import Program
from shapes import box_obj

# Only the front of a panel of 12 x 8 cm is to be coated.
PANEL = """
[simulation]
threads = 1
[air]
model = jet
[paper]
enabled = off
[film]
target_um = 40
gauge_mm = 10
[part.panel]
mesh = panel.obj
cell_mm = 5
position = 0 0 0
film_facing = 0 0 1
[can.gun]
fan_deg = 45
cone_deg = 20
flow_g_s = 3
solids = 0.45
propellant = 0
standoff = 0.15
"""
FLAGS = ("--config", "panel.ini")


@pytest.fixture(autouse=True)
def panel(program: Program) -> None:
    program.write("panel.obj", box_obj(0.06, 0.04, 0.005))
    program.write("panel.ini", PANEL)


def sets(*settings: str) -> list[str]:
    return [f"--set={setting}" for setting in settings]


def plan(program: Program, *flags: str, status: int = 0) -> tuple[dict[str, Any], str]:
    done = program.run(*FLAGS, "--plan", "plan.csv", "--stats", "-", *flags, status=status)
    return json.loads(done.stdout), done.stderr


def assert_within_limits(file: Path, speed: float, acceleration: float) -> None:
    rows = np.loadtxt(file, delimiter=",", skiprows=1)
    durations = np.diff(rows[:, 0])
    velocities = np.diff(rows[:, 1:4], axis=0) / durations[:, None]
    changes = np.diff(velocities, axis=0) / ((durations[1:] + durations[:-1]) / 2)[:, None]
    assert 0.9 * speed < np.linalg.norm(velocities, axis=1).max() <= speed * 1.0001
    assert np.linalg.norm(changes, axis=1).max() <= acceleration
    assert np.linalg.norm(rows[:, 4:8], axis=1) == pytest.approx(1, abs=1e-6)
    switches = rows[1:, 0][np.diff(rows[:, 8]) != 0]
    assert rows[0, 8] == rows[-1, 8] == 0 and np.diff(switches).min() > 0.039


@pytest.mark.slow
def test_a_plan_is_an_ordinary_path_within_the_machines_limits(program: Program) -> None:
    limits = sets("can.gun.max_speed=0.8", "can.gun.max_acceleration=6")
    in_the_way = sets("can.gun.path=cover", "can.gun.path_speed=0.05", "can.gun.roll_deg=90",
                      "can.gun.path_units=mm")
    stats, said = plan(program, *limits, *in_the_way, "--report", "plan.html")
    assert stats["plan"]["good"] and stats["plan"]["within"] > 0.99
    assert stats["plan"]["within"] == pytest.approx(stats["job"]["spec"]["within"])
    assert stats["plan"]["reachable"] == 1 and stats["warnings"] == []
    assert "the plan passes" in said
    assert "set path = plan.csv, path_speed = auto, path_units = auto, roll_deg = 0\n" in said
    assert "The plan passes" in (program.folder / "plan.html").read_text()
    assert_within_limits(program.folder / "plan.csv", 0.8, 6)

    again = program.stats(*FLAGS, "--headless", *sets("can.gun.path=plan.csv"))
    assert again["hash"] == stats["hash"] and again["plan"] is None


def test_a_plan_allows_for_another_can_and_says_what_a_mask_hides(program: Program) -> None:
    program.write("mask.obj", box_obj(0.02, 0.06, 0.001))
    program.write("panel.ini", PANEL + """
[part.tape]
mesh = mask.obj
role = mask
position = 0.06 0 0.008
[can.primer]
position = -0.02 0 0.3
stop_s = 0.3
""")
    stats, said = plan(program, "--can", "gun", *sets("can.gun.rate=100"), "--report=plan.html")
    assert stats["plan"]["good"] and stats["cans"]["gun"]["rate"] > 1e4
    assert stats["plan"]["hidden"] == pytest.approx(1 / 6, abs=0.01)
    assert re.search(r"1[67]\.\d % of the measured surface is out of reach, as at 0\.0[45]", said)
    assert stats["job"]["spec"]["within"] < 0.85


@pytest.mark.slow
def test_a_plan_that_fails_is_written_but_never_called_good(program: Program) -> None:
    stats, said = plan(program, *sets("can.gun.max_speed=0.15"), "--report", "plan.html", status=3)
    assert not stats["plan"]["good"] and stats["plan"]["within"] < 0.95
    assert "the plan FAILS" in said and "passes:" not in said
    assert any("the plan fails" in warning and "max_speed" in warning
               for warning in stats["warnings"])
    assert "The plan does not pass" in (program.folder / "plan.html").read_text()
    assert_within_limits(program.folder / "plan.csv", 0.15, 20)


@pytest.mark.slow
def test_a_thin_rod_can_be_reached_all_round_with_a_wide_gauge(program: Program) -> None:
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    points = [f"v {0.004 * np.sin(a)} {y} {0.004 * np.cos(a)}" for a in angles for y in (0, 0.08)]
    sides = [f"f {k + 1} {(k + 2) % 48 + 1} {(k + 2) % 48 + 2} {k + 2}" for k in range(0, 48, 2)]
    ends = ["f " + " ".join(map(str, ring)) for ring in (range(47, 0, -2), range(2, 49, 2))]
    program.write("panel.obj", "\n".join(points + sides + ends))
    stats, _ = plan(program, *sets("part.panel.film_facing=any", "part.panel.cell_mm=auto",
                                   "can.gun.flow_g_s=1"))
    assert stats["plan"]["reachable"] == 1 and stats["plan"]["within"] > 0.95


def test_a_path_that_is_likely_misused_brings_a_warning(program: Program) -> None:
    program.write("on.csv", "t,x,y,z\n0,-0.05,0,0.006\n0.1,0.05,0,0.006\n")
    program.write("panel.ini", PANEL + "path_speed = 0.4\n")
    said = program.run(*FLAGS, "--frames=1", *sets("can.gun.path=on.csv")).stderr
    assert "set path_on_surface = on" in said and "set path_speed = auto" in said
    meant = sets("can.gun.path=on.csv", "can.gun.path_on_surface=on", "can.gun.path_speed=0.3")
    assert "warning" not in program.run(*FLAGS, "--frames=0", *meant).stderr


def test_a_check_that_is_too_noisy_gives_no_verdict(program: Program) -> None:
    stats, said = plan(program, *sets("can.gun.max_particles=300", "can.gun.rate=1e3"),
                       "--report=plan.html", status=3)
    assert not stats["plan"]["good"] and "Verdict     none, as the check is too noisy" in said


@pytest.mark.parametrize("flags, words", [
    (sets("film.target_um=none"), "target_um: --plan needs the dry film"),
    (sets("film.target_um=1e6"), "over a plan's limit of 60"),
    (sets("can.gun.standoff=150"), "standoff: got 150, expected up to 2"),
    (sets("can.gun.raster_spacing=50"), "raster_spacing: got 50, expected up to 1.2"),
    (sets("can.other"), "--plan is for one can, so choose it with --can NAME; the cans are gun"),
    ([*sets("can.other"), "--can", "gun"], "stop_s: --plan needs a scene that ends"),
    (sets("part.panel.role=mask"), "there is no part to cover"),
    (sets("can.gun.path=old.csv"), "--plan would overwrite the input old.csv"),
    (["--readings", "./old.csv"], "would both write to"),
    (["--frames", "5"], "--frames cannot go with --plan"),
    (["--sweep", "can.gun.standoff=0.1,0.2"], "--plan cannot go with --sweep"),
])
def test_what_cannot_be_planned_is_refused_and_nothing_is_lost(program: Program, flags: list[str],
                                                               words: str) -> None:
    old = program.write("old.csv", "t,x,y,z\n0,0,0,0.2\n1,0.1,0,0.2\n")
    assert words in program.refusal(*FLAGS, "--plan", "old.csv", *flags)
    assert old.read_text() == "t,x,y,z\n0,0,0,0.2\n1,0.1,0,0.2\n"


def test_a_plan_needs_a_file_that_can_be_read_back(program: Program) -> None:
    assert "expected a name that ends in .csv" in program.refusal(*FLAGS, "--plan", "-")
    assert "no/plan.csv" in program.refusal(*FLAGS, "--plan", "no/plan.csv")


@pytest.mark.slow
def test_a_printed_config_covers_alike(program: Program) -> None:
    cover = sets("can.gun.path=cover", "can.gun.rate=2e3")
    program.write("printed.ini", program.run(*FLAGS, *cover, "--print-config").stdout)
    assert (program.stats("--config", "printed.ini", "--headless")["hash"]
            == program.stats(*FLAGS, *cover, "--headless")["hash"])
