"""Sweeps, calibrations and plans are the program's."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from beside_the_program import (CUBE, SPOT, WITH_CUBE, assert_rows_are_the_programs, hash_of,
                                program, programs_figures, untimed, write_cube)

import aerosol_sim
from aerosol_sim import InputError, Scene

MEASURED = {"distance_m": [0.15, 0.25], "width_cm": [6.0, 9.5],
            "transfer_efficiency": [0.8, np.nan]}
TO_PLAN = {"paper.enabled": "off", "air.model": "jet", "film.target_um": 20, "film.gauge_mm": 20,
           "part.cube.mesh": "cube.obj", "part.cube.cell_mm": 10, "part.cube.film_facing": "0 0 1",
           "can.a.standoff": 0.15, "can.a.flow_g_s": 3, "can.a.rate": 20000}


def test_sweep_has_the_programs_rows_and_report() -> None:
    done = program("--sweep=can.a.position=-0.1 0 0.2,0 0 0.3", "--sweep=can.a.cone_deg=10:30:10",
                   "--report=theirs.html", settings=SPOT)
    axes = {"can.a.position": [(-0.1, 0, 0.2), (0, 0, 0.3)], "can.a.cone_deg": "10:30:10"}
    seen, shares = [], []
    rows = aerosol_sim.sweep(Scene(SPOT), axes, report="ours.html", on_row=seen.append,
                             progress=lambda task, done: shares.append((task, done)))
    assert_rows_are_the_programs(rows, done.stdout)
    assert seen == rows and rows[0]["can.a.position"] == "-0.1 0 0.2"
    assert rows[0]["share_within"] is None
    ours, theirs = (Path(name).read_text() for name in ("ours.html", "theirs.html"))
    assert ours.count("<td") == theirs.count("<td") > 0
    assert {task for task, done in shares if 0.5 < done < 0.6} == {"run 4 of 6"}
    assert aerosol_sim.sweep(Scene(SPOT), axes, slice=(2, 3)) == rows[2:4]


def test_sweep_over_meshes() -> None:
    write_cube()
    scene, meshes = Scene(WITH_CUBE), [CUBE, (CUBE[0] / 2, CUBE[1])]
    assert [row["hash"] for row in aerosol_sim.sweep(scene, {"part.cube.mesh": meshes})] == [
        hash_of(scene.replace({"part.cube.mesh": mesh})) for mesh in meshes]


def test_sweep_warns_and_refuses_as_the_program_does() -> None:
    with pytest.warns(aerosol_sim.SprayWarning, match="hand.dry_s made no difference"):
        aerosol_sim.sweep(Scene(SPOT), {"hand.dry_s": range(2)}, frames=2)
    for values, text in ([10, 200], "10,200"), ([], ""):
        with pytest.raises(InputError) as raised:
            aerosol_sim.sweep(Scene(SPOT), {"can.a.cone_deg": values})
        assert program(f"--sweep=can.a.cone_deg={text}", settings=SPOT).stderr.endswith(
            f"aerosol_sim: {raised.value}\n")


def test_calibration_is_the_programs() -> None:
    Path("measured.csv").write_text("distance_m,width_cm,transfer_efficiency\n"
                                    "0.15,6,0.8\n0.25,9.5,\n")
    settings = SPOT | {"can.a.rate": 500}
    printed = program("--calibrate=measured.csv", settings=settings).stdout
    fit = pickle.loads(pickle.dumps(aerosol_sim.calibrate(Scene(settings), MEASURED)))
    assert fit.text == printed
    assert f"\ncone_deg = {fit.settings['can.a.cone_deg']}\n" in printed
    assert fit.is_calibrated == ("calibrated = on" in printed)
    Path("fitted.ini").write_text(printed)
    rest = {key: value for key, value in settings.items() if not key.startswith("can.")}
    assert fit.scene.config == aerosol_sim.load("fitted.ini", set=rest).config


def test_plan_is_the_programs() -> None:
    write_cube()
    expected = programs_figures("--plan=theirs.csv", settings=TO_PLAN)
    scene = Scene(TO_PLAN | {"part.cube.mesh": CUBE})
    plan = pickle.loads(pickle.dumps(aerosol_sim.plan(scene, outputs={"readings": "a.csv"})))
    assert untimed(plan.figures) == expected and expected["plan"]["within"] > 0.5
    assert np.array_equal(plan.path, np.genfromtxt("theirs.csv", delimiter=",", names=True))
    assert {file.name for file in Path().iterdir()} == {"cube.obj", "theirs.csv", "a.csv"}
    assert hash_of(plan.scene) == expected["hash"]
    assert hash_of(plan.scene.replace({"can.a.path": plan.path})) == expected["hash"]
    aerosol_sim.plan(scene, "ours.csv")
    assert Path("ours.csv").read_text() == Path("theirs.csv").read_text()


@pytest.mark.parametrize("task", ["run 1 of", "trial 2", "trying fan_deg", "measuring the foot"])
def test_exception_in_progress_stops_a_study(task: str) -> None:
    write_cube()
    later = []

    def progress(name: str, done: float) -> None:
        if later or name.startswith(task):
            later.append(done)
            raise LookupError

    brush = {"position_mm": [-60, -30, 0, 30, 60], "thickness_um": [0, 2, 3, 2, 0],
             "distance_m": [0.2] * 5, "speed_m_s": [0.3] * 5}
    with pytest.raises(LookupError):
        if task.startswith("run"):
            aerosol_sim.sweep(Scene(SPOT), {"simulation.seed": "1:5"}, progress=progress)
        elif task.startswith("measuring"):
            aerosol_sim.plan(Scene(TO_PLAN), "plan.csv", progress=progress)
        else:
            aerosol_sim.calibrate(Scene(SPOT), brush if "fan" in task else MEASURED,
                                  progress=progress)
    assert len(later) <= 2 and not Path("plan.csv").exists()
