"""Where a part is measured, its pattern, and the report's cross-sections of it."""

import csv
import re
from typing import Any

import numpy as np
import pytest
from conftest import Program
from test_part_results import SHEET, SLAB
from test_report import Element, read_chart, report

PAPER = """[simulation]
max_age_s = 0.2
[paper]
size = 0.2 0.2
resolution = 200
[can.a]
position = 0.02 0.01 0.15
rate = 1e6
stop_s = 0.1
"""
SCENE = PAPER.replace("[paper]", "[paper]\nenabled = off") + "[part.p]\nmesh = part.obj\n"
# Heavy droplets without air fly straight.
RAIN = ("air.jet=off", "simulation.gravity=0 0 0", "can.a.diameter_um=700")


def sets(*settings: str) -> list[str]:
    return ["--headless", *(f"--set={setting}" for setting in settings)]


def part_of(program: Program, *settings: str) -> dict[str, Any]:
    part: dict[str, Any] = program.stats(*sets(*settings))["parts"]["p"]
    return part


def tube(radius: float, sides: int) -> str:
    """Open, 20 cm long, about the y axis."""
    turns = np.arange(sides) * 2 * np.pi / sides
    return "".join(f"v {radius * np.cos(turn)} {y} {radius * np.sin(turn)}\n"
                   for turn in turns for y in (-0.1, 0.1)) + "".join(
        f"f {2 * i + 1} {2 * i + 2} {2 * j + 2} {2 * j + 1}\n"
        for i, j in zip(range(sides), np.roll(range(sides), -1)))


def sections(page: Element) -> dict[str, Any]:
    """Each one's level, places and films, by its axis."""
    found = ((re.match(r"Cross-section at (.) = (\S+) m", figure.inside[0].text), figure)
             for figure in page.all("figure"))
    return {title[1]: (float(title[2]), *read_chart(figure)) for title, figure in found if title}


@pytest.fixture(autouse=True)
def scene(program: Program) -> None:
    program.write("config.ini", SCENE)
    program.write("paper.ini", PAPER)
    program.write("part.obj", SHEET)


def test_one_face_of_a_slab_reads_like_a_sheet(program: Program) -> None:
    front = part_of(program)["front"]
    program.write("part.obj", SLAB)
    whole, top, bottom = (part_of(program, f"part.p.film_facing={way}")
                          for way in ("any", "0 0 5", "0 0 -1"))
    assert [part["gauge"]["area_m2"] for part in (whole, top, bottom)] == pytest.approx(
        [0.0808, 0.04, 0.04], rel=1e-5)
    assert top["gauge"]["mean_um"] == pytest.approx(front["mean_um"], rel=0.01)
    assert bottom["gauge"]["max_um"] < 0.01 * top["gauge"]["max_um"]
    assert whole["solids_mm3"] == top["solids_mm3"] == bottom["solids_mm3"]


@pytest.mark.parametrize("degrees, area", [(0, 0.04), (89, 0.04), (90, 0.0408), (180, 0.0808)])
def test_facing_includes_its_limit(program: Program, degrees: int, area: float) -> None:
    program.write("part.obj", SLAB)
    part = part_of(program, "part.p.rotation_deg=45 0 0", "part.p.film_facing=0 -1 1",
                   f"part.p.film_facing_deg={degrees}", "can.a.rate=1e4")
    assert part["gauge"]["area_m2"] == pytest.approx(area, rel=1e-5)


def test_box_reads_like_the_papers_rectangle(program: Program) -> None:
    paper = program.stats("--config", "paper.ini",
                          *sets("film.center=0.04 0.01", "film.size=0.05 0.1"))
    part = part_of(program, "part.p.film_center=0.04 0.01 0", "part.p.film_size=0.05 0.1 1",
                   "part.p.film_facing=0 0 1")
    assert part["gauge"]["area_m2"] == pytest.approx(0.005, rel=0.01)
    assert (part["back"]["readings"], part["back"]["mean_um"]) == (0, None)
    keys = ("readings", "mean_um", "std_um")
    assert [part["gauge"][key] for key in keys] == pytest.approx(
        [paper["gauge"][key] for key in keys], rel=0.03)
    assert part["pattern"]["width_x_cm"] == pytest.approx(paper["pattern"]["width_x_cm"], rel=0.03)


def test_only_the_measured_side_is_reported(program: Program) -> None:
    behind = sets("part.p.rotation_deg=180 0 0", "part.p.film_facing=0 0 1")
    page, stats = report(program, *behind)
    assert "faces within 45° of the direction 0 0 1" in page.text
    assert "the front" not in page.text and "front " not in program.run(*behind).stdout
    row = next(csv.DictReader(program.run(*behind, "--sweep=can.a.speed=30").stdout.splitlines()))
    part = stats["parts"]["p"]
    assert [float(row[key]) for key in ("mean_um", "width_cm", "length_cm")] == pytest.approx(
        [part["back"]["mean_um"], part["pattern"]["width_cm"], part["pattern"]["length_cm"]], 1e-5)


@pytest.mark.parametrize("lines, expected", [
    ("film_center = 0 0 1\nfilm_size = 1 1 1\n",
     r"config.ini:13: .*film_center: .* round 0 0 1 .* from -0.1 -0.1 0 to 0.1 0.1 0"),
    ("film_facing = 1 0 0\n", r"config.ini:13: .*film_facing: .* within 45 degrees"),
])
def test_nothing_to_measure_is_refused(program: Program, lines: str, expected: str) -> None:
    program.write("config.ini", SCENE + lines)
    assert re.search(expected, program.refusal("--headless"))


@pytest.mark.parametrize("setting, expected", [
    ("film_facing_deg=10", "film_facing_deg is ignored"),
    ("film_size=100 80 20", "box leaves nothing out"),
    ("film_facing=0 0 -1", "nearly bare where it is measured"),
    ("film_size=0.1 0.1 1", None),
])
def test_likely_mistakes_are_named(program: Program, setting: str, expected: str | None) -> None:
    program.write("part.obj", SLAB)
    warnings = program.stats(*sets(f"part.p.{setting}", "film.run_limit_um=1e4"))["warnings"]
    assert len(warnings) == bool(expected) and all(expected in text for text in warnings)


def test_sweep_reads_the_part_and_the_face_that_were_chosen(program: Program) -> None:
    # Two halves that do not touch, one with its front to the can and one with its back.
    program.write("part.obj", "".join(
        f"v {x} -.1 0\nv {x / 20} -.1 0\nv {x / 20} .1 0\nv {x} .1 0\nf -4 -3 -2 -1\n"
        for x in (-0.1, 0.1)))
    program.write("config.ini", SCENE.replace(
        "[part.p]", "[part.jig]\nmesh = part.obj\nposition = 0 0 -0.1\n[part.p]")
        + "film_facing = 0 0 1\n")
    part = part_of(program)
    assert part["front"]["readings"] == part["back"]["readings"] > 0
    rows = program.run("--sweep=can.a.speed=30", "--report=sweep.html").stdout.splitlines()
    row = next(csv.DictReader(rows))
    assert [float(row["mean_um"]), float(row["part_efficiency"])] == pytest.approx(
        [part["gauge"]["mean_um"], part["transfer_efficiency"]], rel=1e-5)
    assert "those of part p." in (program.folder / "sweep.html").read_text(encoding="utf-8")


def test_raster_has_the_pass_of_the_parts_distance(program: Program) -> None:
    raster = ("can.a.path=raster", "can.a.raster_size=0.1 0.1", "can.a.path_speed=2",
              "can.a.stop_s=never", "can.a.rate=1e5")
    paper = program.stats("--config", "paper.ini", *sets(*raster, "can.a.standoff=0.15"))["pattern"]
    part = part_of(program, *raster, "can.a.standoff=0.25", "part.p.position=0 0 0.1")["pattern"]
    assert [part["width_cm"], part["overlap"]] == pytest.approx(
        [paper["width_cm"], paper["overlap"]], rel=0.01)
    assert part["length_cm"] is None


@pytest.mark.parametrize("fan", ["can.a.cone_deg=20", "can.a.fan_deg=50"])
def test_pattern_is_the_papers(program: Program, fan: str) -> None:
    paper = program.stats("--config", "paper.ini", *sets(fan))["pattern"]
    part = part_of(program, fan)["pattern"]
    keys = ("width_cm", "length_cm", "width_x_cm", "width_y_cm")
    assert [part[key] for key in keys] == pytest.approx([paper[key] for key in keys], rel=0.03)
    assert part["center"] == pytest.approx([*paper["center"], 0], abs=5e-4)
    assert part["width_z_cm"] < 0.01


def test_pattern_turns_with_the_part(program: Program) -> None:
    """A strip in an even rain has 90 % of its paint on 90 % of each side."""
    program.write("part.obj", "v -.1 -.03 0\nv .1 -.03 0\nv .1 .03 0\nv -.1 .03 0\nf 1 2 3 4\n")
    pattern = part_of(program, *RAIN, "can.a.position=0 0 3", "can.a.cone_deg=6",
                      "simulation.max_age_s=1", "part.p.rotation_deg=20 25 30")["pattern"]
    assert [pattern["width_cm"], pattern["length_cm"]] == pytest.approx([5.4, 18], rel=0.02)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_noise_does_not_turn_a_square_coat(program: Program, seed: int) -> None:
    pattern = part_of(program, *RAIN, "can.a.position=0 0 3", "can.a.cone_deg=7",
                      "simulation.max_age_s=1", f"simulation.seed={seed}")["pattern"]
    assert [pattern["width_cm"], pattern["length_cm"]] == pytest.approx([18, 18], rel=0.01)


def test_bare_part_has_no_pattern_or_sections(program: Program) -> None:
    page, stats = report(program, *sets("part.p.position=3 0 0"))
    assert stats["parts"]["p"]["pattern"]["width_cm"] is None
    assert not sections(page)


@pytest.mark.parametrize("mesh, loop_cm", [(SHEET, 40), (SLAB, 40.2)])
def test_sections_of_a_plate_are_the_papers(program: Program, mesh: str, loop_cm: float) -> None:
    program.write("part.obj", mesh)
    off_middle = "can.a.direction=0.4 0 -1"  # a lopsided spot tells left from right
    cuts = sections(report(program, *sets(off_middle, "can.a.position=-0.04 0.01 0.15"))[0])
    page, _ = report(program, "--config", "paper.ini",
                     *sets(off_middle, "can.a.position=-0.04 0.01 0.15"))
    assert set(cuts) == {"x", "y"}
    for axis, other, title in ("y", "x", "left to right"), ("x", "y", "bottom to top"):
        _, places, films = cuts[axis]
        assert places[-1] - places[0] == pytest.approx(loop_cm, abs=0.05)
        paper_places, paper_films = read_chart(page.figure(title))
        on_part = np.interp(paper_places, places + 100 * cuts[other][0], films)
        assert np.abs(on_part - paper_films).max() < 0.15 * paper_films.max()


@pytest.mark.parametrize("sides", [64, 3000])
def test_section_round_a_tube_follows_the_cosine(program: Program, sides: int) -> None:
    program.write("part.obj", tube(0.05, sides))
    page, _ = report(program, *sets(*RAIN, "can.a.position=0 0 3", "can.a.cone_deg=5",
                                    "can.a.rate=4e6", "simulation.max_age_s=1"))
    cuts = sections(page)
    _, places, films = cuts["y"]
    assert places[-1] - places[0] == pytest.approx(10 * np.pi, rel=0.002)
    cosines = np.maximum(np.cos(places / 5 + np.arcsin(cuts["x"][0] / 0.05)), 0)
    assert np.sqrt(np.mean((films / (films.sum() / cosines.sum()) - cosines) ** 2)) < 0.06


def test_section_leaves_out_what_is_not_measured(program: Program) -> None:
    page, _ = report(program, *sets("part.p.film_size=0.06 0.1 1", "part.p.film_facing=0 0 1"))
    spans = {axis: np.ptp(places) for axis, (_, places, _) in sections(page).items()}
    assert spans == pytest.approx({"y": 6, "x": 10}, abs=0.15)


def test_section_climbs_a_rib_where_it_is_asked_to_cut(program: Program) -> None:
    program.write("part.obj", "".join(
        f"v 0 -.1 0\nv {x} -.1 {z}\nv {x} .1 {z}\nv 0 .1 0\nf -4 -3 -2 -1\n"
        for x, z in ((-0.1, 0), (0.1, 0), (0, 0.05))))
    cuts = sections(report(program, *sets("part.p.film_center=-0.0625 0.0425 0"))[0])
    assert [cuts["x"][0], cuts["y"][0]] == pytest.approx([-0.0625, 0.0425], abs=0.001)
    assert np.ptp(cuts["y"][1]) == pytest.approx(2 * (20 + 5), abs=0.5)


def test_outline_shows_every_loop(program: Program) -> None:
    behind = SHEET.replace(" 0\n", " -0.1\n").replace("1 2 3 4", "5 6 7 8")
    program.write("part.obj", SHEET + behind)
    outline = report(program, "--headless")[0].figure("Outline at y")
    heights = {round(float(path.attributes["d"].split()[1]), -1)
               for path in outline.all("path") if "stroke" in path.attributes}
    assert min(heights) < 40 and max(heights) > 190
