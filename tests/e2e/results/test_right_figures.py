"""Figures are those of the film and of the job, whatever the sampling, the texels or the mesh."""

import json
import resource
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import REPOSITORY, Program

PANEL = """[paper]
size = 0.2 0.2
resolution = 200
[film]
target_um = 18
[can.a]
path = raster
raster_size = 0.32 0.32
raster_spacing = 0.02
path_speed = 1.6
flow_g_s = 5
standoff = 0.2
"""


def plate(side: float) -> str:
    corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    return "".join(f"v {x * side / 2} {y * side / 2} 0\n" for x, y in corners) + "f 1 2 3 4\n"


def run(program: Program, *pairs: str) -> dict[str, Any]:
    return program.stats("--headless", *(f"--set={pair}" for pair in pairs))


@pytest.mark.parametrize("surface", ["paper", "part"])
def test_an_even_film_reads_even_at_a_low_rate(program: Program, surface: str) -> None:
    program.write("plate.obj", plate(0.2))
    part = "[part.p]\nmesh = plate.obj\nfilm_size = 0.15 0.15 1\nfilm_facing = 0 0 1\n"
    program.write("config.ini", PANEL + part * (surface == "part"))
    stats = run(program, "can.a.rate=1.5e4", f"paper.enabled={surface == 'paper'}")
    gauge = stats["gauge"] or stats["parts"]["p"]["gauge"]
    sampled, noise = gauge["sampled"], gauge["noise_um"]
    assert sampled["spec"]["within"] < 0.85 and gauge["spec"]["within"] > 0.98
    assert sampled["std_um"] > 0.9 * noise and gauge["std_um"] < 0.35 * noise
    assert sampled["max_um"] - sampled["min_um"] > 5 * noise
    assert gauge["max_um"] - gauge["min_um"] < 2.5 * noise


def test_stripes_are_not_taken_for_noise(program: Program) -> None:
    program.write("config.ini", PANEL)
    fine, rough = (run(program, "can.a.raster_spacing=0.06", "can.a.flow_g_s=15",
                       f"can.a.rate={rate}")["gauge"] for rate in (4e6, 1.5e5))
    truth = fine["sampled"]
    assert 0.2 < truth["spec"]["within"] < 0.8
    assert rough["std_um"] == pytest.approx(truth["std_um"], rel=0.1)
    assert rough["spec"] == pytest.approx(truth["spec"], abs=0.1)
    for key in ("min_um", "max_um"):
        assert rough[key] == pytest.approx(fine[key], abs=1.5 * rough["noise_um"])


def test_what_given_texels_cannot_hold_is_withheld(program: Program) -> None:
    program.write("config.ini", "[paper]\nsize = 12 0.5\nresolution = 1024\n"
                                "[can.a]\ncap = skinny\nposition = 0 0 0.06\nstop_s = 0.2\n")
    result = program.run("--headless", "--stats", "-", "--report", "a.html")
    stats = json.loads(result.stdout)
    assert stats["pattern"]["width_cm"] is stats["gauge"]["max_um"] is None
    assert stats["gauge"]["wet_max_um"] is stats["gauge"]["std_um"] is None
    assert stats["gauge"]["mean_um"] > 0 and "too wide" in stats["withheld_because"]
    assert "nan" not in result.stderr and "Withheld" in result.stderr
    wide = run(program, "can.a.cap=fat", "can.a.position=0 0 0.25")
    assert wide["pattern"]["width_cm"] > 8 and wide["gauge"]["max_um"] > 0


def test_a_backdrop_is_not_the_job(program: Program) -> None:
    program.write("plate.obj", plate(0.03))
    program.write("config.ini", "[part.p]\nmesh = plate.obj\nposition = 0 0 0.05\n"
                                "[can.a]\nstop_s = 0.2\n")
    result = program.run("--headless", "--stats", "-", "--report", "a.html")
    stats = json.loads(result.stdout)
    share = stats["parts"]["p"]["transfer_efficiency"]
    assert share < stats["transfer_efficiency"] - 0.2
    assert [stats["job"]["transfer_efficiency"], stats["job"]["wasted_g"]] == pytest.approx(
        [share, 0.16 * (1 - share)], rel=1e-4)
    assert f"Efficiency  {100 * share:.1f} % of the paint is on the parts," in result.stderr
    assert f"Waste       {0.16 * (1 - share):.3f} g" in result.stderr
    assert "2 triangles, open" in result.stderr and stats["parts"]["p"]["triangles"] == 2
    page = (program.folder / "a.html").read_text()
    for section in (page.split("<h2")[0], page.split(">Cans<")[1].split("<h2")[0]):
        assert f"{100 * share:.1f}" in section
        assert f"{100 * stats['transfer_efficiency']:.1f}" not in section
    assert "Solids on the backdrop" in page


def test_a_gauge_that_is_given_is_used(program: Program) -> None:
    program.write("plate.obj", plate(1.2))
    program.write("config.ini", "[paper]\nenabled = off\n[film]\ngauge_mm = 2\n"
                                "[part.p]\nmesh = plate.obj\nfilm_size = 0.1 0.1 1\n[can.a]\n")
    stats = program.stats("--frames=0")
    assert stats["parts"]["p"]["gauge"]["gauge_mm"] == 2 and not stats["warnings"]
    [warning] = program.stats("--frames=0", "--set=part.p.cell_mm=4")["warnings"]
    assert "a gauge of 8 mm, not 2" in warning


def test_what_could_not_be_measured_is_refused_first(program: Program) -> None:
    if program.is_sanitized:
        pytest.skip("ASan needs more address space than the limit")
    program.write("plate.obj", plate(0.2))
    program.write("config.ini", "[simulation]\nthreads = 2\n[paper]\nenabled = off\n[film]\n"
                                "gauge_mm = 0.2\n[part.p]\nmesh = plate.obj\n[can.a]\n")
    message = program.refusal("--frames=1e9", preexec_fn=lambda: resource.setrlimit(
        resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9)))
    assert "config.ini:6: film.gauge_mm" in message and "do not fit" in message


def test_a_part_is_not_measured_inside_the_wall(program: Program) -> None:
    program.write("plate.obj", plate(0.1))
    program.write("config.ini", "[part.p]\nmesh = plate.obj\nrotation_deg = 30 0 0\n")
    part = program.stats("--frames=0")["parts"]["p"]
    assert part["gauge"]["area_m2"] == pytest.approx(part["area_m2"] / 2, rel=0.03)
    flat = program.stats("--frames=0", "--set=part.p.rotation_deg=0 0 0")["parts"]["p"]
    assert flat["gauge"]["area_m2"] == pytest.approx(0.01)


@pytest.mark.parametrize("dv50", [3, 250])
def test_no_size_distribution_is_cut_short(program: Program, dv50: float) -> None:
    program.write("config.ini", f"[can.a]\ndv50_um = {dv50}\nrate = 3e6\n")
    shares = np.array([0.1, 0.5, 0.9])
    assert list(program.stats("--frames=1")["sizes"]["emitted"].values()) == pytest.approx(
        dv50 * (-np.log2(1 - shares)) ** (1 / 2.2), rel=0.02)


def test_like_warnings_are_merged_and_push_none_out(program: Program) -> None:
    program.write("config.ini", "".join(f"[can.c{i}]\nstandoff = 0.2\nrate = 600\n"
                                        for i in range(200)) + "max_particles = 3\n")
    warnings = program.stats("--frames=9")["warnings"]
    assert len(warnings) < 8 and "likewise for c3, c4" in warnings[2]
    assert any("can c199" in text and "refused" in text for text in warnings)


@pytest.mark.parametrize("args", [["--headless"], ["--sweep", "can.a.path={0}/a.csv,{0}/b.svg"]])
def test_a_report_holds_no_absolute_path(program: Program, args: list[str]) -> None:
    home = program.folder / "Zoë Ames"
    program.write("Zoë Ames/meshes/plate.obj", "# long\n" * 999 + plate(0.1).rstrip())
    program.write("Zoë Ames/a.csv", "t,x,y,z,note\n0,0,0,0.2,a\n0.1,0,0,0.2,b\n")
    program.write("Zoë Ames/b.svg", '<svg><text/><path d="M0 0H1L"/></svg>')
    program.write("Zoë Ames/sizes.csv", "d_um,volume %\n10,30\n20,40\n")
    config = program.write("Zoë Ames/job.ini", f"""[part.p]\nmesh = meshes/plate.obj
        position = 0 0 0.1\n[can.a]\nrate = 600\npath = a.csv\nsize_table = {home}/sizes.csv\n""")
    program.run("--config", config, "--report", "a.html", "--set=air.model=jet",
                *(arg.format(home) for arg in args))
    page = (program.folder / "a.html").read_text()
    assert "Ames" not in page and program.folder.name not in page
    assert "meshes/plate.obj" in page and "ignoring the columns note" in page


@pytest.mark.parametrize("args, complete", [
    (["--headless"], True), (["--frames=600"], True), (["--frames=3"], False),
    (["--frames=13"], False)])
def test_every_result_says_if_the_run_was_cut_short(program: Program, args: list[str],
                                                    complete: bool) -> None:
    program.write("plate.obj", plate(0.05))
    program.write("config.ini", "[paper]\nresolution = 64\n[part.p]\nmesh = plate.obj\n"
                                "position = 0 0 0.1\n[can.a]\nrate = 6000\nstop_s = 0.2\n")
    files = {"--report": "a.html", "--thickness": "a.vti", "--part-thickness": "a.ply",
             "--particles": "a.pvd"}
    result = program.run(*args, "--stats", "-", *(word for item in files.items() for word in item))
    assert json.loads(result.stdout)["complete"] == complete
    assert ("Incomplete" in result.stderr) != complete
    for name in files.values():
        assert (b"incomplete" in (program.folder / name).read_bytes()) != complete
    rows = program.run(*args, "--sweep", "can.a.speed=20", "--report", "b.html").stdout
    assert rows.endswith(f",{int(complete)}\n")
    assert ("incomplete" in (program.folder / "b.html").read_text()) != complete


def test_a_reader_that_leaves_makes_the_run_incomplete(program: Program) -> None:
    program.write("config.ini", "[can.a]\nstop_s = 2\n")
    with program.start("--headless", "--hits", "-", "--stats", "a.json") as process:
        assert process.stdout and process.stdout.readline()
        process.stdout.close()
        assert "Incomplete" in process.communicate(timeout=60)[1]
    assert json.loads((program.folder / "a.json").read_text())["complete"] is False


SHIPPED = sorted({REPOSITORY / "config.ini", *REPOSITORY.glob("assets/*.ini")}
                 - {REPOSITORY / "assets/gpu.ini"})


@pytest.mark.parametrize("scene", SHIPPED, ids=lambda path: path.stem)
def test_shipped_scenes_start_quietly(program: Program, scene: Path) -> None:
    assert program.stats("--config", scene, "--frames=45")["warnings"] == []
