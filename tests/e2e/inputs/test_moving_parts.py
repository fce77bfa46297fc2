"""spin_rpm, spin_axis, pivot and path in a [part.NAME]."""

import numpy as np
import pytest
from conftest import Program
from window_driver import open_window

# A thin stream of heavy droplets runs down the z axis. The tile reaches 5 cm from its origin.
SCENE = """[simulation]
gravity = 0 0 0
max_age_s = 0.1
[window]
size = 480 300
[air]
jet = off
[paper]
enabled = off
color = #00ff00
resolution = 8
[can.a]
position = 0 0 0.2
cone_deg = 0.1
diameter_um = 2000
rate = 2000
stop_s = 0.5
[part.tile]
mesh = tile.obj
cell_mm = 5
"""
TILE = "v -.05 -.05 0\nv .05 -.05 0\nv .05 .05 0\nv -.05 .05 0\nf 1 2 3 4\n"
BELT = "t,x,y,z\n0,-0.2,0,0.1\n0.5,0.2,0,0.1\n"


@pytest.fixture(autouse=True)
def files(program: Program) -> None:
    program.write("tile.obj", TILE)
    program.write("belt.csv", BELT)


@pytest.mark.parametrize("keys, path, share, z, rest_x", [
    ("", BELT, 0.25, 0.1, -0.2),
    ("path_speed = 0.5\npath_units = mm", "x,y,z\n-100,0,100\n200,0,100\n", 0.4, 0.1, -0.1),
    ("position = 0 0 0.02\npivot = 0 0 0", BELT, 0.25, 0.12, 0),
    # Turned by 60 degrees about y, it shows half its width.
    ("", "t,x,y,z,qw,qx,qy,qz\n0,-0.2,0,0,0.866,0,0.5,0\n0.5,0.2,0,0,0.866,0,0.5,0\n",
     0.125, 0, -0.2)])
def test_a_path_carries_the_pivot(program: Program, keys: str, path: str, share: float, z: float,
                                  rest_x: float) -> None:
    program.write("config.ini", f"{SCENE}path = belt.csv\n{keys}\n")
    program.write("belt.csv", path)
    stats = program.stats("--headless", "--hits", "hits.csv")
    assert [warning for warning in stats["warnings"] if "tile" in warning] == []
    assert stats["transfer_efficiency"] == pytest.approx(share, abs=0.01)
    hits = np.loadtxt(program.folder / "hits.csv", delimiter=",", skiprows=1, usecols=(3, 4, 5))
    np.testing.assert_allclose(hits.mean(axis=0), (0, 0, z), atol=2e-3)
    assert stats["parts"]["tile"]["pattern"]["center"][0] == pytest.approx(rest_x, abs=0.01)


def test_a_part_spins_anticlockwise_about_its_position(program: Program) -> None:
    program.write("config.ini",
                  f"{SCENE}position = -0.03 0 0\nspin_rpm = 30\nspin_axis = 0 0 1\n"
                  "[film]\ntarget_um = 10\n")
    stats = program.stats("--headless", "--report", "report.html")
    # In a quarter turn, the stream goes from the tile's right to its bottom.
    np.testing.assert_allclose(stats["parts"]["tile"]["pattern"]["center"], (-0.009, -0.021, 0),
                               atol=3e-3)
    assert "with the path as the part sees it" in (program.folder / "report.html").read_text()


@pytest.mark.parametrize("height, sides", [(0, 1), (0.1, 2)])
def test_the_wall_hides_only_what_stays_against_it(program: Program, height: float,
                                                   sides: int) -> None:
    program.write("belt.csv", BELT.replace("0.1", str(height)))
    program.write("config.ini", f"{SCENE}path = belt.csv\npivot = 0 0 0\n")
    stats = program.stats("--frames=1", "--set=paper.enabled=on")
    assert stats["parts"]["tile"]["gauge"]["area_m2"] == pytest.approx(0.01 * sides)


def test_doubtful_motions_are_named(program: Program) -> None:
    program.write("config.ini", f"{SCENE}path = belt.csv\n")
    for setting, words in (("part.tile.position=0 0 1", "starts at -0.2 0 0.1"),
                           ("part.tile.spin_rpm=9", "moves 20.7 mm into the paper's wall")):
        warnings = program.stats("--frames=1", "--set", setting, "--set=paper.enabled=on",
                                 "--set=paper.center=0 0 0.0707")["warnings"]
        assert any(words in warning for warning in warnings)
    program.write("belt.csv", BELT + "0.5,-0.2,0,0.1\n")
    message = program.refusal("--frames=1")
    assert "config.ini:21" in message and "row 3" in message and "jumps" in message


def test_a_take_keeps_a_parts_path(program: Program, display: str) -> None:
    program.write("belt.csv", "x,y,z\n-20,0,0\n200,0,0\n")
    scene = f"{SCENE}path = belt.csv\npath_units = mm\npath_speed = 0.2\nspin_rpm = 40\n"
    scene = scene.replace("enabled = off", "center = 0 0 -0.1")
    with open_window(program, display, scene, "--record", "take") as window:
        window.step(45)
        stats = window.quit()
    (program.folder / "belt.csv").unlink()
    replayed = program.stats("--config", "take/config.ini", "--headless")
    assert stats["particles"]["on_parts"] > 100 and replayed["hash"] == stats["hash"]
