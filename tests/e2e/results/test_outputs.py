"""What each output holds."""

import csv
import json
from typing import Any

import numpy as np
import pytest
from conftest import Program
from PIL import Image

# Heavy drops fly straight to the texel in row 0, column 3: the top right corner.
SCENE = """[simulation]
gravity = 0 0 0
[air]
jet = off
[paper]
size = 0.4 0.2
resolution = 4
color = #102030
[film]
runs = off
run_limit_um = 600
[window]
size = 320x200
[can.{name}]
position = 0.15 0.05 0.25
color = #ff0000
rate = 600
stop_s = 0.5
cone_deg = 0
diameter_um = 700
flow_g_s = 14
hiding_um = 1
"""
SOLIDS_MM3 = 14 * 0.5 * 0.2 / 1.4e-3
FILM_UM = SOLIDS_MM3 / 100**2 * 1000


@pytest.fixture(autouse=True)
def scene(program: Program) -> None:
    program.write("config.ini", SCENE.format(name="red"))


def rows(program: Program, name: str) -> list[dict[str, str]]:
    with open(program.folder / name, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_statistics(program: Program) -> None:
    stats = program.stats("--headless", "--seed", "5")
    ledger = {"emitted": 300, "refused": 0, "airborne": 0, "on_paper": 300, "on_parts": 0,
              "masked": 0, "missed": 0, "expired": 0}
    expected: dict[str, Any] = {
        "format": 1, "frames": 31, "seed": 5, "backend": "cpu", "particles": ledger,
        "transfer_efficiency": 1, "transfer_efficiency_error": 0,
        "illustrative": True, "interrupted": False, "warnings": []}
    assert {key: stats[key] for key in expected} == expected
    assert list(stats["cans"]) == ["red"]
    for key in ("particles", "transfer_efficiency", "transfer_efficiency_error"):
        assert stats["cans"]["red"][key] == expected[key]
    assert stats["time_s"] == pytest.approx(31 / 60)
    assert stats["film"] == pytest.approx(
        {"mean_um": FILM_UM / 8, "max_um": FILM_UM, "solids_mm3": SOLIDS_MM3, "ran_off_mm3": 0})
    assert 0 < stats["timing"]["frame_ms_median"] <= stats["timing"]["frame_ms_p99"]


def test_no_frames_give_nulls(program: Program) -> None:
    stats = program.stats("--frames", "0")
    assert stats["transfer_efficiency"] is None
    assert stats["timing"]["frame_ms_median"] is None


def test_summary(program: Program) -> None:
    result = program.run("--headless")
    assert "300 emitted: 300 on paper, 0 on the wall, 0 in the air, 0 expired" in result.stdout
    assert "12.5 µm mean and 1000 mm³ in all" in result.stdout
    assert "12.5 µm mean; 17.5 g/m² dry" in result.stdout
    assert "7.00 g used (87.5 g/m²), 3.50 g of solvent released" in result.stdout
    assert "700/700/700 µm emitted" in result.stdout
    assert "illustrative" in result.stdout
    assert "using the cpu back end: " in result.stderr


def test_paper_and_thickness_start_at_the_top_left(program: Program) -> None:
    program.run("--headless", "--paper", "paper.png", "--thickness", "film.csv")
    film = np.loadtxt(program.folder / "film.csv", delimiter=",")
    assert film == pytest.approx(np.array([[0, 0, 0, FILM_UM], [0, 0, 0, 0]]))
    paper = np.array(Image.open(program.folder / "paper.png"), dtype=int)
    assert paper.shape == (2, 4, 3)
    assert (paper[film == 0] == (0x10, 0x20, 0x30)).all()
    red, green, blue = paper[0, 3]
    assert red > 240 and green < 30 and blue < 30


def test_hits_and_particles_account_for_every_drop(program: Program) -> None:
    program.run("--frames", "6", "--hits", "hits.csv", "--particles", "air.csv")
    hits, air = rows(program, "hits.csv"), rows(program, "air.csv")
    assert ",".join(hits[0]) == "can,id,time_s,x,y,z,diameter_um,surface"
    assert ",".join(air[0]) == "can,id,x,y,z,vx,vy,vz,diameter_um,age_s"
    assert [int(row["id"]) for row in hits + air] == list(range(60))
    assert len(air) == 5
    assert {row["surface"] for row in hits} == {"paper"}
    assert [float(hits[0][axis]) for axis in "xyz"] == pytest.approx([0.15, 0.05, 0], abs=1e-6)
    assert float(air[-1]["age_s"]) == pytest.approx(0.5 / 600, rel=1e-3)


def test_hits_beside_the_paper_are_on_the_wall(program: Program) -> None:
    program.run("--headless", "--set", "can.red.position=1 0 0.25", "--hits", "hits.csv")
    assert [row["surface"] for row in rows(program, "hits.csv")] == ["wall"] * 300


@pytest.mark.parametrize("name, cell", [
    ('a,"b"\\', 'a,"b"\\'), ("=1+1", "'=1+1"), ("@sum", "'@sum"), ("赤 %s", "赤 %s")])
def test_names_stay_text(program: Program, name: str, cell: str) -> None:
    program.write("config.ini", SCENE.format(name=name))
    stats = program.stats("--frames", "2", "--hits", "hits.csv", "--particles", "air.csv")
    assert list(stats["cans"]) == [name]
    assert {row["can"] for row in rows(program, "hits.csv") + rows(program, "air.csv")} == {cell}


def test_screenshot_needs_no_display_and_drawing_changes_nothing(program: Program) -> None:
    drawn = program.stats("--headless", "--draw", "--screenshot", "shot.png")
    assert drawn["hash"] == program.stats("--headless")["hash"]
    shot = np.array(Image.open(program.folder / "shot.png"), dtype=int)
    assert shot.shape == (200, 320, 3)
    assert ((shot[..., 0] > 200) & (shot[..., 2] < 60)).sum() > 100


@pytest.mark.parametrize("setting, warning", [
    ("can.red.max_particles=1", "particles were refused"),
    ("air.wind=0.6 0 0", "a wind of 0.6 m/s is over 0.5 m/s"),
    ("can.red.direction=2 0 -1", "can red sprays 63 degrees from head-on"),
    ("can.red.diameter_um=701", "100 % of its paint in droplets outside 1 to 700 µm"),
    ("film.size=0.5 0.1", "rectangle reaches past the paper"),
    ("film.center=0.1 0", "film.center is ignored"),
    ("film.gauge_mm=99", "a texel of 100 mm is wider than the gauge's 99 mm"),
    ("film.run_limit_um=500", "the wet film on the paper reaches 5"),
    ("can.red.rate=100", "the rate is too low for the figures"),
])
def test_warnings_reach_the_terminal_and_the_statistics(program: Program, setting: str,
                                                        warning: str) -> None:
    result = program.run("--headless", "--set", setting, "--stats", "-")
    [listed] = [text for text in json.loads(result.stdout)["warnings"] if warning in text]
    assert result.stderr.count(listed) == 1
