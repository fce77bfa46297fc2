"""[part] mesh as STEP, which gmsh converts."""

import math
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import Program
from facets import SCENE, facets_of
from window_driver import wait_for

GMSH = shutil.which("gmsh")
SHELL = "ISO-10303-21;\nHEADER;ENDSEC;DATA;\n#1=A('it''s /*');/* ' */\nENDSEC;END-ISO-10303-21;\n"


def step_of(shape: str, folder: Path) -> str:
    if not GMSH:
        pytest.skip("needs gmsh")
    (folder / "a.geo").write_text('SetFactory("OpenCASCADE");' + shape)
    subprocess.run([GMSH, "a.geo", "-0", "-o", "a.step"], cwd=folder, check=True,
                   env=os.environ | {"HOME": str(folder)})
    return (folder / "a.step").read_text()


@pytest.fixture(scope="module")
def drum(tmp_path_factory: pytest.TempPathFactory) -> str:
    """10 mm across and high, along z."""
    return step_of("Cylinder(1) = {0, 0, 0, 0, 0, 10, 5};", tmp_path_factory.mktemp("drum"))


@pytest.fixture(autouse=True)
def temporary(program: Program) -> Path:
    folder = program.folder / "temporary 'files\""
    folder.mkdir()
    program.env |= {"TMPDIR": str(folder), "HOME": str(program.folder)}
    program.write("config.ini", SCENE + "mesh = a.step\n")
    return folder


def stand_in_for_gmsh(program: Program, script: str) -> None:
    program.write("bin/gmsh", f"#!/bin/sh\n{script}\n").chmod(0o755)
    program.env["PATH"] = f"{program.folder}/bin:{program.env['PATH']}"


def in_unit(step: str, millimetres: float) -> str:
    return re.sub(r"(#\d+ = )(\( LENGTH_UNIT.*;)",
                  r"\1(CONVERSION_BASED_UNIT('unit',#9001) LENGTH_UNIT() NAMED_UNIT(#9002));"
                  rf"#9001 = LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE({millimetres:f}),#9000);"
                  r"#9002 = DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.);#9000 = \2", step)


@pytest.mark.parametrize("size", [0.01, 3.048])
def test_solid_is_closed_round_and_of_its_stated_size(program: Program, drum: str,
                                                      size: float) -> None:
    program.write("a.step", drum if size == 0.01 else in_unit(drum, 304.8))
    facets, part = facets_of(program)
    assert part["closed"] and part["area_m2"] == pytest.approx(1.5 * math.pi * size**2, rel=1e-3)
    assert facets[..., 2].max() == pytest.approx(size)
    middles = facets[np.ptp(facets[..., 2], axis=1) > 1e-4 * size].mean(axis=1)
    np.testing.assert_allclose(np.hypot(middles[:, 0], middles[:, 1]), size / 2, rtol=3e-3)


def test_the_skins_of_a_thin_wall_do_not_cross(program: Program) -> None:
    step_of("Cylinder(1) = {0, 0, 0, 0, 0, 200, 100}; Cylinder(2) = {0, 0, 0, 0, 0, 200, 99.6};"
            "BooleanDifference{Volume{1}; Delete;}{Volume{2}; Delete;}", program.folder)
    facets, part = facets_of(program)
    outer = facets[np.hypot(facets[..., 0], facets[..., 1]).min(axis=1) > 0.09999]
    sides = (outer + np.roll(outer, 1, axis=1)) / 2
    assert part["closed"] and np.ptp(outer[..., 2]) == pytest.approx(0.2)
    assert np.hypot(sides[..., 0], sides[..., 1]).min() > 0.0996


def test_names_stay_text_and_no_script_is_run(program: Program, drum: str, temporary: Path) -> None:
    name = "-o \"a\"; 'b'.STP"
    program.write(name, drum.replace("\n", "\r\n").encode("utf-8-sig"))
    for script in (name + ".opt", ".gmshrc", ".gmsh-options"):
        program.write(script, f'Printf("a") > "{program.folder}/ran";\n')
    told = program.run("--print-config", "--set", f"part.a.mesh={name}",
                       "--set", "part.a.units=m").stderr
    assert "part a has the size that its file states, so it ignores units" in told
    assert "across" not in told and not (program.folder / "ran").exists()
    assert not any(temporary.iterdir())


def test_a_sweep_converts_once(program: Program, drum: str) -> None:
    stand_in_for_gmsh(program, f'echo >> runs; exec {GMSH} "$@"')
    program.write("a.step", drum)
    program.write("config.ini", SCENE + "mesh = a.step\n[part.b]\nmesh = a.step\n"
                  "position = 0 1 0\n[can.a]\nrate = 100\n")
    program.run("--frames", "1", "--sweep", "part.a.position=0 0 0,0 0 0.1")
    assert (program.folder / "runs").read_text() == "\n"


def test_a_lost_entity_is_noticed(program: Program, drum: str, temporary: Path) -> None:
    program.write("a.step", re.sub(r"#\d+ = PLANE.*\n", "", drum, count=1))
    assert "a.step: the file is damaged" in program.refusal("--print-config")
    assert not any(temporary.iterdir())


@pytest.mark.parametrize("content, message", [
    (SHELL, "cannot convert STEP: gmsh is not on the PATH; install it"),
    (SHELL[:-10], "the file is truncated"),
    ('SystemCall "true";\n' + SHELL, "the file is not STEP"),
    (SHELL.replace("=A", "=DOCUMENT_FILE"), "the file refers to other files"),
], ids=range(4))
def test_refusals_need_no_gmsh(program: Program, temporary: Path, content: str,
                               message: str) -> None:
    program.env["PATH"] = str(program.folder)
    program.write("a.step", content)
    assert f"part.a.mesh: a.step: {message}" in program.refusal("--print-config")
    assert not any(temporary.iterdir())


def test_a_failing_gmsh_is_quoted(program: Program) -> None:
    stand_in_for_gmsh(program, "echo 'Error: no luck' >&2; exit 3")
    program.write("a.step", SHELL)
    assert "gmsh failed with status 3: Error: no luck" in program.refusal("--print-config")


@pytest.mark.parametrize("area, status", [(5100, 0), (6000, 2)])
def test_missing_facets_are_told(program: Program, area: int, status: int) -> None:
    program.write("a.stl", "solid\nvertex 0 0 0 vertex 100 0 0 vertex 0 100 0 endloop\nendsolid\n")
    stand_in_for_gmsh(program, f"echo found 2 {area}; cat a.stl >&3")
    program.write("a.step", SHELL)
    assert (f"a.step: the facets have {5e5 / area:.1f} % of the faces' area"
            in program.run("--print-config", status=status).stderr)


def test_a_killed_program_leaves_no_gmsh_and_no_file(program: Program, temporary: Path) -> None:
    stand_in_for_gmsh(program, "echo $$ > new; mv new pid; exec sleep 60")
    program.write("a.step", SHELL)
    with program.start("--print-config") as process:
        wait_for((program.folder / "pid").exists)
        assert any(temporary.iterdir())
        process.send_signal(signal.SIGKILL)
    wait_for(lambda: not any(temporary.iterdir()))
    assert not os.path.exists(f"/proc/{int((program.folder / 'pid').read_text())}")
