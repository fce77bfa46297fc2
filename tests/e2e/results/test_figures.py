"""The film's figures, worked out again with NumPy from the thickness and the hits."""

import json
import re
from typing import Any

import numpy as np
import pytest
from conftest import Program

# Texels of 2 mm, so that the edges of 5 mm patches cut through them.
SCENE = """[paper]
size = 0.6 0.4
resolution = 300
[can.a]
position = 0.03 -0.02 0.25
rate = 2e5
stop_s = 0.2
"""
# As many parcels in so short a time that the paint of each lands whole, where its hit is.
UNSPREAD = ["can.a.rate=2e8", "can.a.stop_s=2e-4"]


@pytest.fixture(autouse=True)
def scene(program: Program) -> None:
    program.write("config.ini", SCENE)


def settings(*pairs: str) -> list[str]:
    return [word for pair in pairs for word in ("--set", pair)]


def stats_and_hits(program: Program, *pairs: str) -> tuple[dict[str, Any], Any]:
    """The hits are the x and y of those on the paper."""
    stats = program.stats("--headless", *settings(*pairs), "--hits", "hits.csv")
    lines = (program.folder / "hits.csv").read_text().splitlines()
    return stats, np.array([line.split(",")[3:5] for line in lines if line.endswith(",paper")],
                           dtype=float)


def span_cm(places: Any) -> float:
    return float(100 * (np.quantile(places, 0.95) - np.quantile(places, 0.05)))


@pytest.mark.parametrize("rectangle, left, top, width, height", [
    ([], 0, 0, 600, 400),
    (["film.center=0.0285 -0.0135", "film.size=0.055 0.035"], 301, 196, 55, 35),
    (["film.center=0.2 -0.2", "film.size=0.4 0.4"], 300, 200, 300, 200)])
def test_readings(program: Program, rectangle: list[str], left: int, top: int, width: int,
                  height: int) -> None:
    stats = program.stats("--headless", "--thickness", "film.npy", *settings(
        *rectangle, "film.target_um=3", "film.tolerance_percent=30"))
    by_mm = np.load(program.folder / "film.npy").repeat(2, axis=0).repeat(2, axis=1)
    inside = by_mm[top:top + height, left:left + width]
    readings = inside.reshape(height // 5, 5, width // 5, 5).mean(axis=(1, 3))
    gauge = stats["gauge"]
    expected = {"readings": readings.size, "gauge_mm": 5, "mean_um": readings.mean(),
                "dry_g_m2": 1.4 * readings.mean()}
    assert {key: gauge[key] for key in expected} == pytest.approx(expected)
    swell = 1 + (0.5 / 830) / (0.2 / 1400)  # some of the solvent is lost in flight
    assert 0.85 * swell < gauge["wet_max_um"] / gauge["max_um"] < 0.95 * swell
    sampled = gauge["sampled"]
    assert [sampled[key] for key in ("std_um", "min_um", "max_um")] == pytest.approx(
        [readings.std(), readings.min(), readings.max()])
    assert gauge["size"] == pytest.approx([width / 1000, height / 1000])
    assert gauge["center"] == pytest.approx(
        [(left + width / 2 - 300) / 1000, (200 - top - height / 2) / 1000])
    under, over = (readings < 2.1).mean(), (readings > 3.9).mean()
    assert min(under, over, 1 - under - over) > 0
    assert sampled["spec"] == pytest.approx({"target_um": 3, "tolerance_percent": 30, "over": over,
                                             "under": under, "within": 1 - under - over})
    assert stats["paint"]["used_g_m2"] == pytest.approx(0.16e6 / width / height)


def test_noise_and_error_are_the_scatter_between_seeds(program: Program) -> None:
    patch = settings("can.a.rate=5e4", "film.center=0.0325 -0.0175", "film.size=0.005 0.005",
                     "paper.resolution=120", "simulation.max_age_s=0.2")
    runs = [program.stats("--headless", *patch, "--seed", str(seed)) for seed in range(40)]
    # The scatter of 40 is itself uncertain by 11 %.
    assert np.std([run["gauge"]["mean_um"] for run in runs]) == pytest.approx(
        np.mean([run["gauge"]["noise_um"] for run in runs]), rel=0.3)
    assert np.std([run["transfer_efficiency"] for run in runs]) == pytest.approx(
        runs[0]["transfer_efficiency_error"], rel=0.3)


def test_width_of_a_spot_is_that_of_its_hits(program: Program) -> None:
    stats, hits = stats_and_hits(program, *UNSPREAD)
    pattern = stats["pattern"]
    assert [pattern["width_x_cm"], pattern["width_y_cm"]] == pytest.approx(
        [span_cm(hits[:, 0]), span_cm(hits[:, 1])], rel=0.005)
    assert pattern["center"] == pytest.approx(np.median(hits, axis=0), abs=1e-4)
    assert [pattern["width_cm"], pattern["length_cm"]] == pytest.approx([6.95, 6.95], rel=0.05)


@pytest.mark.parametrize("angle_deg", [0, 90, 30, -60])
@pytest.mark.parametrize("shape", ["stripe", "fan"])
def test_pattern_is_measured_across_and_along(program: Program, shape: str,
                                              angle_deg: int) -> None:
    x, y = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
    program.write("pass.csv", f"t,x,y,z\n0,{-x / 10},{-y / 10},0.15\n0.2,{x / 10},{y / 10},0.15\n")
    fan = ["can.a.position=0 0 0.15", "can.a.fan_deg=60", f"can.a.roll_deg={angle_deg - 90}"]
    stats, hits = stats_and_hits(program, *(fan if shape == "fan" else ["can.a.path=pass.csv"]))
    pattern = stats["pattern"]
    assert [pattern["width_cm"], pattern["length_cm"]] == pytest.approx(
        [span_cm(hits @ [-y, x]), span_cm(hits @ [x, y])], rel=0.01)
    assert pattern["angle_deg"] == pytest.approx(angle_deg, abs=1)


def test_paint_balance(program: Program) -> None:
    program.write("config.ini", SCENE + "[can.b]\nposition = 0.3 0 0.2\nrate = 3e4\nsolids = 0.5\n")
    stats = program.stats("--frames", "30", *settings("simulation.max_age_s=0.3"))
    a, b = (stats["cans"][name]["particles"] for name in "ab")
    expected = {"used_g": 0.16 + 0.4, "solvent_g": 0.08 + 0.08, "propellant_g": 0.3 * 0.56}
    for field, count in [("landed_g", "on_paper"), ("missed_g", "missed"), ("masked_g", "masked"),
                         ("expired_g", "expired"), ("airborne_g", "airborne")]:
        expected[field] = 0.032 * a[count] / a["emitted"] + 0.2 * b[count] / b["emitted"]
    assert min(b["missed"], b["expired"], b["airborne"]) > 0
    assert {key: stats["paint"][key] for key in expected} == pytest.approx(expected)
    assert stats["cans"]["b"]["used_g"] == pytest.approx(0.4)


def test_sizes(program: Program) -> None:
    stats = program.stats("--headless", *settings("can.a.evaporation=0"), "--hits", "hits.csv")
    lines = (program.folder / "hits.csv").read_text().splitlines()
    landed = np.array([line.split(",")[6] for line in lines if line.endswith("paper")], dtype=float)
    shares = np.array([0.1, 0.5, 0.9])
    sizes = stats["sizes"]
    assert list(sizes["emitted"].values()) == pytest.approx(
        55 * (-np.log2(1 - shares)) ** (1 / 2.2), rel=0.015)
    assert list(sizes["landed"].values()) == pytest.approx(np.quantile(landed, shares), rel=0.005)
    assert sum(group["share"] for group in sizes["classes"]) == pytest.approx(1)
    for group in sizes["classes"]:
        count = ((landed >= group["from_um"]) & (landed < group["to_um"])).sum()
        assert 40000 * group["share"] * group["transfer_efficiency"] == pytest.approx(count, abs=40)


@pytest.mark.parametrize("pairs", [
    ["can.a.rate=3000"], ["can.a.rate=2e4", "film.target_um=1", "film.gauge_mm=10"],
    ["can.a.rate=2000", "film.gauge_mm=400"]])
def test_the_rate_advised_does(program: Program, pairs: list[str]) -> None:
    quick = settings(*pairs, "simulation.max_age_s=0.2")
    [warning] = program.stats("--headless", *quick)["warnings"]
    [rate] = re.findall(r"would do \((\S+) for can a\)", warning)
    assert program.stats("--headless", *quick, "--set", f"can.a.rate={rate}")["warnings"] == []
    less = program.stats("--headless", *quick, "--set", f"can.a.rate={float(rate) / 3}")
    assert "the rate is too low" in less["warnings"][0]


@pytest.mark.parametrize("setting, warning", [
    ("can.a.fan_deg=130", "can a has a fan of 130 degrees"),
    ("can.a.cone_deg=130", "can a has a cone of 130 degrees"),
    ("can.a.dv50_um=1", "50 % of its paint in droplets outside 1 to 700 µm"),
    ("can.a.size_table=sizes.csv", "25 % of its paint in droplets outside 1 to 700 µm")])
def test_cans_outside_the_model(program: Program, setting: str, warning: str) -> None:
    program.write("sizes.csv",
                  "diameter_um,cumulative_volume_percent\n100,0\n350,50\n1400,100\n")
    [given] = program.stats("--frames", "0", "--set", setting)["warnings"]
    assert warning in given


def test_rectangle_off_the_paper_is_refused(program: Program) -> None:
    program.write("config.ini", SCENE + "[film]\nsize = 0.1 0.1\ncenter = 20 0\n")
    message = program.refusal("--headless")
    assert "config.ini:10" in message and "the rectangle is off the paper" in message


def test_results_are_illustrative_until_every_can_is_calibrated(program: Program) -> None:
    program.write("config.ini", SCENE + "calibrated = on\n[can.b]\n")
    for calibrated in (False, True):
        result = program.run("--frames", "1", "--set", f"can.b.calibrated={calibrated}",
                             "--stats", "-", "--report", "a.html")
        assert json.loads(result.stdout)["illustrative"] != calibrated
        assert ("illustrative" in result.stderr) != calibrated
        assert ("results are illustrative" in (program.folder / "a.html").read_text()) != calibrated


def test_figures_that_do_not_exist_are_null(program: Program) -> None:
    bare = program.stats("--frames", "0")
    assert (bare["gauge"]["max_um"], bare["gauge"]["noise_um"]) == (0, None)
    assert bare["gauge"]["spec"] is bare["pattern"]["width_cm"] is None
    classic = program.stats("--frames", "2", "--set", "simulation.model=classic")
    assert [classic[key] for key in ("gauge", "pattern", "paint", "sizes")] == [None] * 4


def test_waste_is_what_a_panel_of_the_rectangles_size_would_miss(program: Program) -> None:
    program.write("config.ini", "[paper]\nresolution = 200\n"
                  "[can.a]\nrate = 3e8\nstop_s = 3e-4\n")  # too dense to be spread
    whole = program.stats("--headless")
    inset = program.stats("--headless", "--set", "film.size=0.05 0.04")["paint"]
    panel = program.stats("--headless", "--set", "paper.size=0.05 0.04")["paint"]
    assert whole["paint"]["wasted_g"] == pytest.approx(2.4e-4 * (1 - whole["transfer_efficiency"]))
    assert whole["paint"]["outside_g"] == 0
    assert inset["outside_g"] > 5e-5
    assert inset["wasted_g"] + inset["outside_g"] == pytest.approx(panel["wasted_g"], rel=1e-3)


def test_a_can_whose_paint_does_not_arrive_is_named(program: Program) -> None:
    program.write("config.ini", "[can.near]\nstop_s = 0.1\n"
                  "[can.far]\nstop_s = 0.1\nposition = 0 0 20\n")
    assert [warning[:45] for warning in program.stats("--headless")["warnings"]
            if "check where" in warning] == ["only 0 % of the paint from can far landed; ch"]
