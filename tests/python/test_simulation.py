"""Stepping, steering and resetting, and arrays that equal the program's files."""

import csv
import gc
import io
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from beside_the_program import (SPOT, WITH_CUBE, hash_of, program, programs_figures, untimed,
                                write_cube)
from PIL import Image

from aerosol_sim import InputError, RunError, Scene, Simulation, columns

FRAME_S = 1 / 60


def table(file: str) -> dict[str, np.ndarray]:
    with open(file, newline="") as stream:
        return {name: np.array(cells) for name, *cells in zip(*csv.reader(stream))}


def assert_equal_as_printed(numbers: np.ndarray, cells: dict, names: str) -> None:
    printed = np.array([cells[name].astype(float) for name in names.split()]).T
    np.testing.assert_allclose(numbers.reshape(printed.shape), printed, rtol=1e-6, atol=1e-12,
                               equal_nan=False)


def test_arrays_are_the_programs_files() -> None:
    write_cube()
    settings = WITH_CUBE | {"film.size": "0.3 0.2", "film.target_um": 0.5,
                            "can.a.position": "0.04 0 0.25"}
    expected = programs_figures("--frames=10", "--thickness=a.npy", "--paper=a.png",
                                "--screenshot=b.png", "--particles=a.csv", "--readings=b.csv",
                                settings=settings)
    simulation = Simulation(Scene(settings)).step(10)
    film, particles, readings = simulation.film, simulation.particles, simulation.readings
    assert film.max() > 0 and np.array_equal(film, np.load("a.npy"))
    assert np.array_equal(simulation.painting, Image.open("a.png").convert("RGB"))
    assert np.array_equal(simulation.picture, Image.open("b.png").convert("RGB"))
    assert np.array_equal(simulation.picture, Image.open(io.BytesIO(simulation._repr_png_())))

    assert len(particles) == expected["particles"]["airborne"] > 0
    for field, names in ("position", "x y z"), ("velocity", "vx vy vz"), ("id", "id"):
        assert_equal_as_printed(particles[field], table("a.csv"), names)

    rows, printed = np.concatenate([readings["cube"], readings["paper"]]), table("b.csv")
    assert len(readings["cube"]) == np.sum(printed["surface"] == "cube")
    for field, names in ("position", "x y z"), ("normal", "nx ny nz"), ("thickness_um",) * 2:
        assert_equal_as_printed(rows[field], printed, names)
    for verdict in "under", "within", "over":
        assert rows[verdict].any() and np.array_equal(rows[verdict], printed["spec"] == verdict)

    facets = simulation.facets["cube"]
    assert facets["corners"].shape[1:] == (4, 3)
    assert facets["area_m2"] @ facets["film_um"] * 1e3 == pytest.approx(
        expected["parts"]["cube"]["solids_mm3"], rel=1e-6)
    assert np.array_equal(simulation.part_film("cube")[facets["cell"]], facets["film_um"])
    flat = columns(facets)
    assert {column.shape for column in flat.values()} == {facets.shape}
    assert np.array_equal(flat["corners_2_y"], facets["corners"][:, 2, 1])
    assert np.array_equal(flat["color_b"], facets["color"][:, 2]) and "film_um" in flat
    assert simulation.totals["particles"] == expected["particles"]
    assert untimed(simulation.figures) == expected

    kept = film.copy()
    simulation.close()
    gc.collect()
    assert np.array_equal(pickle.loads(pickle.dumps(film)), kept)


def test_readings_keep_up_with_the_film_and_with_a_timed_change() -> None:
    write_cube()
    Path("changes.txt").write_text("0.2 film.target_um = 1000\n")
    simulation = Simulation(Scene(WITH_CUBE | {"simulation.changes": "changes.txt"}))
    seen = []
    for advance in simulation.step, simulation.step, simulation.reset:
        readings = advance(8).readings["cube"]
        simulation.write("readings", "now.csv")
        assert_equal_as_printed(readings["thickness_um"], table("now.csv"), "thickness_um")
        seen.append((readings["thickness_um"].any(), readings["under"].all()))
    assert seen == [(True, False), (True, True), (False, False)]


def test_looking_changes_nothing() -> None:
    simulation = Simulation(Scene(SPOT))
    assert simulation.particles.shape == (0,) and simulation.particles["position"].shape == (0, 3)
    while not simulation.finished:
        simulation.step().figures, simulation.picture, simulation.readings, simulation.painting
    assert simulation.figures["hash"] == programs_figures("--headless", settings=SPOT)["hash"]


def test_run_and_reset_are_the_programs() -> None:
    Path("changes.txt").write_text("0.1 can.a.color = blue\n")
    settings = SPOT | {"simulation.changes": "changes.txt", "can.a.start_s": 0.05}
    simulation = Simulation(Scene(settings))
    first = untimed(simulation.run().figures)
    assert first == programs_figures("--headless", settings=settings)
    assert simulation.reset().frame == 0 and not simulation.film.any()
    assert untimed(simulation.run().figures) == first
    assert untimed(simulation.reset(7).run(4).run(frames=5).figures) == programs_figures(
        "--frames=9", "--seed=7", settings=settings)


def test_outputs_are_the_programs() -> None:
    program("--headless", "--hits=theirs.csv", "--thickness=theirs.vti", settings=SPOT)
    Simulation(Scene(SPOT), outputs={"hits": Path("ours.csv")}).run().write("thickness", "ours.vti")
    for extension in "csv", "vti":
        assert Path(f"ours.{extension}").read_bytes() == Path(f"theirs.{extension}").read_bytes()


def test_no_frame_is_lost_from_an_output_that_grows() -> None:
    program("--frames=12", "--hits=theirs.csv", settings=SPOT)
    with Simulation(Scene(SPOT), outputs={"hits": "ours.csv"}) as simulation:
        with pytest.raises(InputError, match="ours.csv has been written"):
            simulation.run(5).step()
        simulation.reset().step(12)
    Simulation(Scene(SPOT), outputs={"hits": "ours.csv"}).close()
    assert Path("ours.csv").read_text() == Path("theirs.csv").read_text()
    assert simulation._repr_png_() is None


def test_one_output_that_fails_does_not_cost_the_others() -> None:
    simulation = Simulation(Scene(SPOT), outputs={"paper": "/dev/full", "thickness": "a.npy"})
    with pytest.raises(RunError, match="/dev/full"):
        simulation.run()
    assert np.array_equal(np.load("a.npy"), simulation.film)


def test_air_blows_along_the_jet() -> None:
    air = Simulation(Scene(SPOT)).step(2).air([[[0, 0, 0.15], [0, 0, -1]]])
    assert air.shape == (1, 2, 3) and air[0, 0, 2] < -1 and not air[0, 1].any()


def test_steering_paints_as_the_same_path() -> None:
    xs = np.linspace(-0.1, 0.1, 13)
    rows = [[frame / 60, x, x * x, 0.2, x, 0, -1, frame % 5 != 2] for frame, x in enumerate(xs)]
    expected = Simulation(Scene(SPOT | {"can.a.path": rows})).run()
    simulation = Simulation(Scene(SPOT)).steer("a", rows[0][1:4], rows[0][4:7], spray=False)
    for before, row in zip(rows, rows[1:]):
        simulation.steer("a", row[1:4], row[4:7], spray=before[7]).step()
    assert simulation.steer("a", spray=False).run().figures["complete"]
    assert simulation.totals["particles"] == expected.totals["particles"]
    np.testing.assert_allclose(simulation.film, expected.film, atol=1e-6, equal_nan=False)


def test_steered_can_moves_on_time_and_holds_its_trigger() -> None:
    simulation = Simulation(Scene(SPOT)).step(3)
    simulation.steer("a", (0.1, 0, 0.25), seconds=10 * FRAME_S).step(4)
    assert simulation.cans["a"]["position"] == pytest.approx([0.04, 0, 0.25])
    assert simulation.run(23).cans["a"]["position"] == pytest.approx([0.1, 0, 0.25])
    assert simulation.totals["particles"]["emitted"] == 30 * 100  # past the config's stop_s
    with pytest.raises(InputError, match="can a is steered to spray"):
        simulation.run()
    simulation.steer("a", (0, 0.1, 0.25), spray=False, seconds=2.005).run()
    assert simulation.time_s > 2.5 and simulation.totals["particles"]["emitted"] == 3000
    assert simulation.cans["a"]["position"] == pytest.approx([0, 0.1, 0.25])
    assert simulation.steer("a").run(600).totals["particles"]["emitted"] == 63000
    assert simulation.reset().run().figures["hash"] == hash_of(simulation.scene)


def test_steering_outlasts_a_timed_change_and_replaces_a_raster() -> None:
    Path("changes.txt").write_text("0.05 can.a.color = blue\n")
    scene = Scene(SPOT | {"simulation.changes": "changes.txt", "can.a.path": "raster"})
    simulation = Simulation(scene).steer("a", (0.1, 0.1, 0.1)).step(20)
    assert list(simulation.cans["a"]["color"]) == [0, 0, 255]
    assert simulation.figures["pattern"]["center"] == pytest.approx([0.1, 0.1], abs=0.005)
    assert simulation.figures["pattern"].get("overlap") is None


@pytest.mark.parametrize("arguments, words", [
    ({"can": "b"}, 'there is no can named "b"; the cans are a'),
    ({"position": (0, 0, -1)}, "cannot steer can a: the can must be in front of the wall"),
    ({"position": (0, np.nan, 1)}, "finite"), ({"position": (0, 1)}, "three numbers"),
    ({"direction": (0, 0, 0)}, "0 0 0"), ({"direction": (0, 0, 1), "seconds": 1}, "180 degrees"),
    ({"seconds": -1}, "0 seconds or more"), ({"seconds": np.nan}, "0 seconds or more")])
def test_refused_move_changes_nothing(arguments: dict[str, Any], words: str) -> None:
    simulation = Simulation(Scene(SPOT)).step(2)
    with pytest.raises(InputError, match=words):
        simulation.steer(**{"can": "a"} | arguments)
    assert simulation.run().figures["hash"] == hash_of(simulation.scene)


def test_misuse_raises() -> None:
    write_cube()
    settings = WITH_CUBE | {"paper.enabled": "off", "can.a.stop_s": "never"}
    simulation = Simulation(Scene(settings))
    for flags, misuse in [(["--frames=1", "--thickness=a.npy"], lambda: simulation.film),
                          (["--headless"], simulation.run),
                          (["--frames=-1"], lambda: simulation.step(-1)),
                          (["--frames=1", "--readings=cube.obj"],
                           lambda: simulation.write("readings", "cube.obj"))]:
        with pytest.raises(InputError) as raised:
            misuse()
        assert program(*flags, settings=settings).stderr.endswith(f": {raised.value}\n")
    for seed in -1, 2**63, 2**64 + 1:
        with pytest.raises(InputError, match="a seed may be"):
            simulation.reset(seed)
    for misuse in (lambda: simulation.step(1.5), lambda: pickle.dumps(simulation),
                   lambda: simulation.steer("a", spray="off")):
        with pytest.raises(TypeError):
            misuse()
    with simulation:
        assert "frame 0" in repr(simulation)
    with pytest.raises(RunError, match="closed"):
        simulation.step()
