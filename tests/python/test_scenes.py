"""Scenes from configs, dicts and arrays are the program's, and so are their errors."""

import pickle
import shutil
import types
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from beside_the_program import (CUBE, REPOSITORY, SPOT, WITH_CUBE, hash_of, program,
                                programs_figures, untimed, write_cube)

import aerosol_sim
from aerosol_sim import InputError, Scene, Simulation

CONFIGS = [REPOSITORY / "config.ini", *sorted(REPOSITORY.glob("assets/**/*.ini"))]
ROWS = np.array([[0, -0.1, 0, 0.2, 1], [0.1, 0.1, 1 / 30, 0.2, 0], [0.2, 0, 0, 0.2, 0]])
COLUMNS = dict(zip(["t", "x", "y", "z", "trigger"], ROWS.T))


def write_path() -> None:
    np.savetxt("path.csv", ROWS, fmt="%.17g", delimiter=",", header="t,x,y,z,trigger", comments="")


@pytest.mark.parametrize("config", CONFIGS, ids=lambda config: config.stem)
def test_shipped_scene_gives_the_programs_figures(config: Path) -> None:
    settings = {"paper.resolution": 96, "can.*.rate": 3000.0, "simulation.max_age_s": 0.5,
                "simulation.backend": "cpu"}
    if config.stem == "blank":
        del settings["can.*.rate"]
    if config.stem in ("vase", "turntable", "part"):
        settings |= {"part.*.cell_mm": 10, "air.model": "jet"}
    expected = programs_figures("--config", config, "--frames", 70, settings=settings)
    assert expected["particles"]["emitted"] > 0 or config.stem == "blank"
    scene = pickle.loads(pickle.dumps(aerosol_sim.load(config, set=settings)))
    assert untimed(Simulation(scene).step(70).figures) == expected


def test_scenes_are_found_by_name() -> None:
    assert len(aerosol_sim.shipped_scenes()) >= len(CONFIGS) - 1
    assert aerosol_sim.load("gun").config == program("--config", "gun", "--print-config").stdout
    assert aerosol_sim.load("vase").parts == ["vase"]
    assert len(aerosol_sim.load().cans) == 3
    assert program("--version").stdout.split()[1] == aerosol_sim.__version__


def test_values_of_every_type_and_nesting() -> None:
    expected = program("--set=can.a", "--set=can.b", "--print-config", settings={
        "paper.size": "0.5 0.25", "air.jet": "off", "can.a.position": "0 0.125 0.5",
        "can.a.max_particles": 1000000, "can.b.color": "navy", "simulation.seed": 2**63 - 1,
        "can.*.flow_g_s": 0.1}).stdout
    a = {"position": np.array([0, 0.125, 0.5]), "max_particles": 1e6, "path": None}
    rest = {"paper": {"size": (0.5, np.float32(0.25))}, "air.jet": np.False_,
            "simulation.seed": np.int64(2**63 - 1), "can.*.flow_g_s": np.float32(0.1)}
    flat = {f"can.a.{key}": value for key, value in a.items()}
    for cans in ({"can.a": a, "can.b": {"color": "navy"}}, flat | {"can.b.color": "navy"},
                 {"can": {"a": a, "b": {"color": "navy"}}}):
        assert Scene(cans | rest).config == expected
    assert Scene({"can.a": a}).replace({"can.a": {}, "can.b": {"color": "navy"}} | rest
                                       ).config == expected


@pytest.mark.parametrize("path", [
    ROWS, ROWS.tolist(), COLUMNS, np.rec.fromarrays(ROWS.T, names=list(COLUMNS)),
    COLUMNS | {"z": 0.2, "t": np.array([0, 100, 200], "m8[ms]").astype("m8[ns]")},
    COLUMNS | {"trigger": ROWS[:, 4] > 0}, np.insert(ROWS, [4] * 3, [0, 0, -1], axis=1)])
def test_path_of_arrays_paints_as_its_file(path: Any) -> None:
    write_path()
    expected = programs_figures("--headless", settings=SPOT | {"can.a.path": "path.csv"})
    assert expected["particles"]["emitted"] == 600
    assert hash_of(Scene(SPOT | {"can.a.path": path})) == expected["hash"]


def test_mesh_of_arrays_paints_as_its_file() -> None:
    write_cube()
    expected = programs_figures("--headless", settings=WITH_CUBE)
    assert expected["particles"]["on_parts"] > 100
    for mesh in CUBE, types.SimpleNamespace(vertices=np.asfortranarray(CUBE[0]),
                                            faces=CUBE[1].astype(np.uint8)):
        assert hash_of(Scene(WITH_CUBE | {"part.cube.mesh": mesh})) == expected["hash"]


def test_scene_keeps_its_files_and_a_name_is_read_afresh() -> None:
    write_path()
    write_cube()
    scene = Scene(WITH_CUBE | {"can.a.path": Path("path.csv")})
    before = hash_of(scene)
    Path("path.csv").write_text("t,x,y,z\n0,0,0,0.3\n0.1,0,0,0.3\n")
    Path("cube.obj").unlink()
    assert hash_of(pickle.loads(pickle.dumps(scene))) == before
    assert hash_of(scene.replace({"can.a.rate": 6000})) == before
    assert hash_of(scene.replace({"can.a.path": "path.csv"})) != before
    assert hash_of(scene.replace({"part.cube.mesh": (CUBE[0] / 2, CUBE[1])})) != before


def test_take_pickles_with_its_folder() -> None:
    shutil.copytree(REPOSITORY / "tests/data/format-1/take-with-stencil", "take")
    settings = {"paper.resolution": 64, "can.*.rate": 2000}
    expected = programs_figures("--config", "take/config.ini", "--headless", settings=settings)
    scene = aerosol_sim.load("take/config.ini", set=settings)
    shutil.rmtree("take")
    assert hash_of(pickle.loads(pickle.dumps(scene))) == expected["hash"]


@pytest.mark.parametrize("config, settings", [
    ("missing.ini", {}), ("gnu", {}), ("bad.ini", {}), ("gun", {"can.gun.rate": -1}),
    ("gun", {"can.gnu.rate": 1}), ("gun", {"paper.sise": 1}), ("gun", {"rate": 1}),
    ("gun", {"can.gun.path": "bad.ini"}), ("gun", {"part.a.mesh": "nö.stl"}),
    ("gun", {"can.gun.rate": float("nan")}), ("gun", {"simulation.backend": "cuda"}), ("blank", {
        "can.a.rate": 1e12})])
def test_bad_input_has_the_programs_message(config: str, settings: dict[str, Any]) -> None:
    Path("bad.ini").write_text("[paper]\n\nsize = large\n")
    done = program("--config", config, "--frames", 1, settings=settings)
    with pytest.raises(ValueError) as raised:
        Simulation(aerosol_sim.load(config, set=settings))
    assert (done.returncode, done.stderr) == (2, f"aerosol_sim: {raised.value}\n")
    assert type(pickle.loads(pickle.dumps(raised.value))) is InputError


@pytest.mark.parametrize("key, value, words", [
    ("can.a.path", ROWS[:, :3], "can.a.path: got the shape (3, 3)"),
    ("can.a.path", COLUMNS | {"x": [0]}, "columns of one length"),
    ("can.a.path", COLUMNS | {"t": np.arange(3).astype("M8[s]")}, "column t: got dates"),
    ("can.a.path", ROWS[::-1], "can.a.path.csv:3"),
    ("can.a.path", ROWS * [1, np.nan, 1, 1, 1], "can.a.path.csv:2"),
    ("can.a.path", [[0, 0, 0, 1], [1, 0]], "can.a.path: "),
    ("part.p.mesh", CUBE[0], "the pair (vertices, faces)"),
    ("part.p.mesh", (CUBE[0].T, CUBE[1]), "shape (3, 8)"),
    ("part.p.mesh", (CUBE[0], CUBE[1] + 0.5), "whole numbers"),
    ("part.p.mesh", (CUBE[0], CUBE[1] + 2**32), "part.p.mesh.ply"),
    ("part.p.mesh", (CUBE[0], CUBE[1] - 1), "part.p.mesh.ply"),
    ("can.a.position", np.zeros((3, 3)), "can.a.position: got array("),
    ("can.a.rate", "1\0 0", "null character")])
def test_bad_arrays_are_refused(key: str, value: Any, words: str) -> None:
    with pytest.raises(InputError) as raised:
        Scene(SPOT | {key: value})
    assert words in str(raised.value)


def test_warnings_are_the_programs_and_come_once() -> None:
    settings = SPOT | {"can.a.radius": 0.1}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        Scene(settings).replace({"can.a.rate": 5})
    [warning] = caught
    assert (warning.category, warning.filename) == (aerosol_sim.SprayWarning, __file__)
    assert program("--print-config", settings=settings).stderr == (
        f"aerosol_sim: warning: {warning.message}\n")
