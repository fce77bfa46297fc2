"""Where the film meets the specification: the report's colours and paths, and --readings."""

import csv
import io
import re
from typing import Any

import numpy as np
import pytest
from conftest import Program
from shapes import box_obj
from test_report import Element, report

VERDICTS = ("under", "within", "over")
SHEET = "v -.1 -.05 0\nv .1 -.05 0\nv .1 .05 0\nv -.1 .05 0\nf 1 2 3 4\n"
SCENE = """[air]
model = jet
[film]
target_um = 3
tolerance_percent = 50
[paper]
size = 0.4 0.2
resolution = 80
center = 0 0 -0.1
[can.gun]
path = path.csv
rate = 4e4
flow_g_s = 2
"""
# In from behind the left of a sheet with the trigger off, then across the front of its top half.
PATH = """t,x,y,z,dx,dy,dz,trigger
0.5,0,-0.03,-0.05,0,0,-1,0
0.6,-0.14,-0.03,-0.05,0,0,-1,0
0.7,-0.14,0.02,0.2,0,0,-1,1
1.1,0.05,0.02,0.2,0,0,-1,0
"""


@pytest.fixture(autouse=True)
def files(program: Program) -> None:
    for name, text in {"sheet.obj": SHEET, "box.obj": box_obj(0.03, 0.02, 0.01), "path.csv": PATH,
                       "config.ini": SCENE}.items():
        program.write(name, text)


def part(name: str, mesh: str, more: str = "") -> str:
    return f"[part.{name}]\nmesh = {mesh}.obj\nunits = m\ncell_mm = 2\n{more}\n"


def run(program: Program, parts: str, *args: str) -> tuple[Element, dict[str, Any], Any]:
    program.write("config.ini", SCENE + parts)
    page, stats = report(program, "--headless", "--threads", "1", "--readings", "a.csv", *args)
    with (program.folder / "a.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return page, stats, {name: np.array([row[name] for row in rows],
                                        str if name in ("surface", "side", "spec") else float)
                         for name in rows[0]}


def legend(page: Element, number: int = 0) -> list[Element]:
    """The rows of the page's table of that number, for the verdicts and what is not measured."""
    return page.all("table")[number].all("tr")[1:]


def colors_of(page: Element) -> Any:
    return np.array([list(bytes.fromhex(swatch.attributes["style"].split("#")[1]))
                     for swatch in page.all("table")[0].all("i")])


def has_hue(picture: Any, color: Any) -> Any:
    """Where it is that colour, in any light."""
    light = picture.sum(axis=2, keepdims=True) / sum(color)
    return (np.abs(picture - light * color).max(axis=2) < 2) & (light[..., 0] <= 1)


def views(page: Element) -> dict[str, Any]:
    return {figure.inside[0].text: figure.picture() for figure in page.all("figure")
            if re.match("From [+−]", figure.inside[0].text)}


def pixels_at(shown: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """The rows and columns of places on a rectangle that is 2 by 2, and that these pixels show."""
    rows, columns = np.nonzero(shown)
    return (np.interp(-np.asarray(y), (-1, 1), (rows.min(), rows.max() + 1)).astype(int),
            np.interp(x, (-1, 1), (columns.min(), columns.max() + 1)).astype(int))


def check_figures(table: Any, chosen: Any, gauge: dict[str, Any]) -> None:
    area, film = table["area_mm2"][chosen], table["thickness_um"][chosen]
    mean = np.average(film, weights=area)
    sampled = gauge["sampled"]
    assert len(film) == gauge["readings"]
    assert [mean, np.average((film - mean) ** 2, weights=area) ** 0.5, film.min(), film.max()] == (
        pytest.approx([gauge["mean_um"], sampled["std_um"], sampled["min_um"], sampled["max_um"]]))
    assert [np.average(table["spec"][chosen] == verdict, weights=area) for verdict in VERDICTS] == (
        pytest.approx([sampled["spec"][verdict] for verdict in VERDICTS]))


def test_table_and_legends_give_the_statistics(program: Program) -> None:
    name = '=1+1,"<b>'
    page, stats, table = run(
        program, part("sheet", "sheet") + part(name, "box", "position = -0.06 0.02 0.03")
        + part("tape", "box", "position = 0.06 0.02 0.03\nrole = mask"),
        "--set", "film.size=0.3 0.1")
    sheet, box = stats["parts"]["sheet"], stats["parts"][name]
    gauges = {"sheet": sheet["gauge"], "'" + name: box["gauge"], "paper": stats["gauge"]}
    assert set(table["surface"]) == set(gauges)
    assert [heading.text for heading in page.all("h3")] == [
        "Part sheet", f"Part {name}", "The paper"]
    for number, (surface, gauge) in enumerate(gauges.items()):
        check_figures(table, table["surface"] == surface, gauge)
        for verdict, row in zip(VERDICTS, legend(page, number)):
            assert [float(cell.text.split()[0]) / 100 for cell in row.all("td")[:2]] == (
                pytest.approx([gauge["sampled"]["spec"][verdict], gauge["spec"][verdict]],
                              abs=5.1e-4))
    for side, normal in ("front", 1), ("back", -1):
        check_figures(table, table["side"] == side, sheet[side])
        assert table["nz"][table["side"] == side] == pytest.approx(normal)
    film = table["thickness_um"]
    assert (table["spec"] == np.array(VERDICTS)[(film >= 1.5) * 1 + (film > 4.5)]).all()

    # The sheet's back is bare, and so no part of the job.
    areas = [0.02, box["gauge"]["area_m2"], 0.03]
    within = np.average([gauge["spec"]["within"] for gauge in
                         (sheet["front"], box["gauge"], stats["gauge"])], weights=areas)
    assert [stats["job"]["area_m2"], stats["job"]["spec"]["within"]] == pytest.approx(
        [sum(areas), within])
    assert [float(tile.text) for tile in page.all("b")[:3]] == pytest.approx(
        [100 * within, 0.6, 0.8], abs=0.051)


def test_sheet_that_is_sprayed_from_both_sides_counts_whole(program: Program) -> None:
    back = "[can.back]\nposition = 0 0 -0.3\ndirection = 0 0 1\nrate = 4e4\nstop_s = 0.2\n"
    _, stats, _ = run(program, part("sheet", "sheet") + back, "--set", "paper.enabled=off")
    assert stats["job"]["area_m2"] == pytest.approx(0.04)
    assert stats["job"]["spec"] == pytest.approx(stats["parts"]["sheet"]["gauge"]["spec"])


def test_each_reading_of_a_part_has_its_colour_in_its_place(program: Program) -> None:
    page, _, table = run(program, part("sheet", "sheet", "film_size = 0.16 1 1"))
    assert set(table["surface"]) == {"sheet"}  # and not the backdrop
    pictures, colors = views(page), colors_of(page)
    assert list(pictures) == ["From +z", "From −z"]
    for picture, side, right in zip(pictures.values(), ("front", "back"), (1, -1)):
        own = table["side"] == side
        places = pixels_at((picture < 255).any(axis=2), right * table["x"][own] / 0.1,
                           table["y"][own] / 0.05)
        expected = colors[[VERDICTS.index(verdict) for verdict in table["spec"][own]]]
        assert (picture[places] == expected).all(axis=1).mean() > 0.995
        grey = (picture == colors[3]).all(axis=2).sum() / (picture < 255).any(axis=2).sum()
        assert grey == pytest.approx(0.2, abs=0.01)
    assert set(table["spec"]) == set(VERDICTS)


def test_each_reading_of_the_paper_has_its_colour_in_its_place(program: Program) -> None:
    page, stats, table = run(program, "", "--set", "paper.normal=0.28 0 0.96", "--set",
                             "film.size=0.2 0.1", "--set", "film.center=-0.05 0.03", "--set",
                             "film.target_um=2", "--thickness", "a.npy")
    check_figures(table, table["surface"] == "paper", stats["gauge"])
    right = 0.96 * table["x"] - 0.28 * (table["z"] + 0.1)
    assert 0.28 * table["x"] + 0.96 * (table["z"] + 0.1) == pytest.approx(0, abs=1e-8)
    texels = np.load(program.folder / "a.npy")[((0.1 - table["y"]) / 0.005).astype(int),
                                               ((0.2 + right) / 0.005).astype(int)]
    assert table["thickness_um"] == pytest.approx(texels)
    picture, colors = page.figure("measured rectangle").picture(), colors_of(page)
    shown = (picture[:, :, None] == colors[:3]).all(axis=3).any(axis=2)
    places = pixels_at(shown, (right + 0.05) / 0.1, (table["y"] - 0.03) / 0.05)
    assert (picture[places] == colors[[VERDICTS.index(word) for word in table["spec"]]]).all()
    assert set(table["spec"]) == set(VERDICTS)


@pytest.mark.parametrize("switch", ["trigger", "flow_g_s"])
def test_path_is_hidden_behind_the_part_and_tells_its_trigger(program: Program,
                                                              switch: str) -> None:
    program.write("path.csv", PATH.replace("trigger", switch))
    page, _, _ = run(program, part("sheet", "sheet"), "--set", "film.target_um=1000")
    picture = page.figure("path from +z").picture()
    sheet = has_hue(picture, colors_of(page)[0])
    (top, bottom), (left, right) = pixels_at(sheet, (-1, 1), (1, -1))

    def along(y: float, first_x: float, last_x: float) -> Any:
        columns = np.linspace(first_x, last_x, 100) / 0.2 + 0.5
        return picture[int(top + (0.5 - y / 0.1) * (bottom - top)),
                       (left + columns * (right - left)).astype(int)]

    assert (along(0.02, -0.135, 0.045).max(axis=1) < 120).all()
    assert (along(0.02, 0.055, 0.095) == colors_of(page)[0]).all()
    assert 0.3 < (along(-0.03, -0.135, -0.105) < 255).any(axis=1).mean() < 0.7  # dashes
    assert (along(-0.03, -0.095, -0.01) == colors_of(page)[0]).all()
    is_black = along(-0.03, -0.005, 0.005).max(axis=1) < 40
    assert is_black[:50].any() and is_black[50:].any() and not is_black[50]  # the start's ring


@pytest.mark.slow
def test_colours_show_through_a_dense_path(program: Program) -> None:
    places = np.random.default_rng(1).uniform(-0.12, 0.12, (8000, 2))
    program.write("path.csv", "t,x,y,z\n" + "".join(
        f"{2e-5 * i:.5f},{x:.4f},{y:.4f},0.2\n" for i, (x, y) in enumerate(places)))
    page, _, _ = run(program, part("sheet", "sheet"), "--set", "film.target_um=1000")
    middle = page.figure("path from +z").picture()[250:350, 300:500].reshape(-1, 3)
    red, _, blue = np.median(middle, axis=0)
    assert 60 < blue - red < 150  # bare, it would be 176


def test_still_gun_goes_round_a_part_on_a_turntable(program: Program) -> None:
    program.write("path.csv", "t,x,y,z,dx,dy,dz\n0,0.1,0,0.2,0,0,-1\n0.25,0.1,0,0.2,0,0,-1\n")
    spin = "spin_rpm = 60\nspin_axis = 0 0 1\n"
    page, _, _ = run(program, part("box", "box", spin) + part("tape", "box", "position = 0 0.3 0\n"
                                                              "role = mask"))
    picture = page.figure("path from +z").picture()
    box = np.any([has_hue(picture, color) for color in colors_of(page)], axis=0)
    (top, bottom), (left, right) = pixels_at(box, (-1, 1), (1, -1))
    rows, columns = np.nonzero(picture.max(axis=2) < 100)
    places = (columns - (left + right) / 2 - 1j * (rows - (top + bottom) / 2)) * 0.06 / (
        right - left)
    places = places[abs(places) > 0.04]  # without the box's outline
    assert abs(places) == pytest.approx(0.1, abs=0.004)
    angles = np.degrees(np.angle(places))  # against the part's quarter turn
    assert [angles.min(), angles.max()] == pytest.approx([-90, 0], abs=2)


def pocket_obj() -> str:
    """A block with a narrow pocket, off its middle, that runs from z = 0.04 down to z = -0.03."""
    outer = [(-0.04, -0.04), (0.04, -0.04), (0.04, 0.04), (-0.04, 0.04)]
    inner = [(0.02, 0.01), (0.03, 0.01), (0.03, 0.02), (0.02, 0.02)]
    rings = [(outer, -0.04), (outer, 0.04), (inner, 0.04), (inner, -0.03)]
    walls = [f"f {a + i} {a + (i + 1) % 4} {a + 4 + (i + 1) % 4} {a + 4 + i}\n"
             for a in (1, 5, 9) for i in range(4)]
    return "".join([f"v {x} {y} {z}\n" for ring, z in rings for x, y in ring] + walls
                   + ["f 4 3 2 1\nf 13 14 15 16\n"])


@pytest.mark.slow
def test_views_show_every_side(program: Program) -> None:
    page, _, _ = run(program, part("box", "box"))
    assert list(views(page)) == ["From +x +y +z", "From −x −y −z"]

    program.write("pocket.obj", pocket_obj())
    page, _, _ = run(program, part("block", "pocket"), "--set", "film.target_um=1000")
    walls = {}
    for caption, picture in views(page).items():
        for way, level in re.findall(r"From (.[xy]), cut at . = (\S+) m", caption):
            under = has_hue(picture, colors_of(page)[0]).sum() / (picture < 255).any(axis=2).sum()
            assert under == pytest.approx(0.07 * 0.01 / 0.08 ** 2, rel=0.05)
            walls[way] = float(level)
    assert walls == pytest.approx({"+x": 0.02, "−x": 0.03, "+y": 0.01, "−y": 0.02}, abs=1e-3)
    assert "These views show" not in page.text


def test_colour_blind_people_can_tell_the_colours_apart(program: Program) -> None:
    page, _, _ = run(program, "", "--set", "film.size=0.2 0.1")
    # Machado, Oliveira and Fernandes (2009): no red, no green and no blue cones.
    eyes = np.array([np.eye(3),
                     [[.152, 1.053, -.205], [.115, .786, .099], [-.004, -.048, 1.052]],
                     [[.367, .861, -.228], [.280, .673, .047], [-.012, .043, .969]],
                     [[1.256, -.077, -.179], [-.078, .931, .148], [.005, .691, .304]]])
    for eye in eyes:
        seen = ((colors_of(page) / 255) ** 2.2 @ eye.T).clip(0, 1) ** (1 / 2.2)
        gaps = np.linalg.norm(seen[:, None] - seen, axis=2)[np.triu_indices(4, 1)]
        assert gaps.min() > 0.17


def test_cycle_time_and_volume(program: Program) -> None:
    program.write("config.ini", SCENE.replace("flow_g_s = 2", "flow_ml_min = 300"))
    stats = program.stats("--headless")
    assert stats["job"]["cycle_s"] == pytest.approx(0.6)
    assert stats["paint"]["used_ml"] == stats["cans"]["gun"]["used_ml"] == pytest.approx(2)
    assert program.stats("--frames", "48")["job"]["cycle_s"] == pytest.approx(0.3)
    assert program.stats("--frames", "6")["job"]["cycle_s"] is None
    rows = list(csv.DictReader(io.StringIO(program.run("--sweep", "can.gun.stop_s=0.9,5").stdout)))
    assert [float(row[name]) for row in rows for name in ("cycle_s", "used_ml")] == pytest.approx(
        [0.4, 1, 0.6, 2])
    assert float(rows[1]["job_share_within"]) == pytest.approx(stats["gauge"]["spec"]["within"],
                                                               rel=1e-5)


def test_without_a_target_there_are_readings_but_no_verdicts(program: Program) -> None:
    page, stats, table = run(program, part("box", "box"), "--set", "film.target_um=none")
    assert set(table["spec"]) == {""} and stats["job"]["spec"] is None
    assert not views(page) and "In specification" not in page.text
    program.write("config.ini", "[simulation]\nmodel = classic\n[can.a]\n")
    assert "has no film" in program.refusal("--frames", "1", "--readings", "a.csv")
