"""--sweep and --slice: the values, the rows, the report, and jobs that share a sweep."""

import csv
import html
import io
import os
import pty
import re
import select
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import Program

SCENE = """
[simulation]
max_age_s = 0.1
[paper]
size = 0.2 0.2
resolution = 40
[film]
size = 0.02 0.02
gauge_mm = 10
target_um = 4
tolerance_percent = 50
[can.a]
position = 0 0 0.2
rate = 2e4
stop_s = 0.1
"""
GRID = ["--sweep", "can.a.position=0 0 0.15:0.25:0.05", "--sweep", "can.a.flow_g_s=0.7,3"]
ENDLESS = ["--sweep", "can.a.stop_s=0.1,0.2,1e9", "--report", "page.html"]


@pytest.fixture(autouse=True)
def scene(program: Program) -> None:
    program.write("config.ini", SCENE)


def sweep(program: Program, *args: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(program.run(*args).stdout)))


def test_each_row_is_the_single_run(program: Program) -> None:
    rows = sweep(program, "--set", "can.a.flow_g_s=9", *GRID)
    assert [(row["can.a.position"], row["can.a.flow_g_s"]) for row in rows] == [
        (f"0 0 {z}", flow) for z in ("0.15", "0.2", "0.25") for flow in ("0.7", "3")]
    for row in rows:
        stats = program.stats("--headless", "--set", f"can.a.position={row['can.a.position']}",
                              "--set", f"can.a.flow_g_s={row['can.a.flow_g_s']}")
        spec, paint = stats["gauge"]["spec"], stats["paint"]
        expected = stats | stats["gauge"] | stats["pattern"] | paint
        expected |= {f"share_{side}": spec[side] for side in ("under", "within", "over")}
        expected |= {"job_efficiency": stats["transfer_efficiency"],
                     "job_wasted_g": paint["wasted_g"], "job_share_within": spec["within"],
                     "cycle_s": stats["job"]["cycle_s"]}
        assert row.pop("overlap") == row.pop("part_efficiency") == ""
        assert row.pop("complete") == "1"
        for column in list(row)[2:-2]:
            assert float(row[column]) == pytest.approx(float(expected[column]), rel=1e-5), column
        assert (row["warnings"], row["hash"]) == (" | ".join(stats["warnings"]), stats["hash"])


def test_manual_has_every_column(program: Program, repository: Path) -> None:
    page = (repository / "docs/studies.md").read_text(encoding="utf-8")
    columns = list(sweep(program, "--frames", "0", "--sweep", "simulation.seed=1")[0])[1:]
    assert [column for column in columns if f"`{column}`" not in page] == []


@pytest.mark.parametrize("key, values, expected", [
    ("can.a.speed", "0.1:0.3:0.1", ["0.1", "0.2", "0.3"]),
    ("can.a.speed", "5, 10:35:10 ,7", ["5", "10", "20", "30", "7"]),
    ("can.a.speed", "3:1", ["3", "2", "1"]),
    ("can.a.speed", "2:2", ["2"]),
    ("can.a.roll_deg", "-0.3:0.1:0.1", ["-0.3", "-0.2", "-0.1", "0", "0.1"]),
    ("can.*.rate", "1e3:2e3:1e3", ["1000", "2000"]),
    ("can.a.position", '"0,0,0.1","0,0.1:0.2:0.1,1"', ["0,0,0.1", "0,0.1,1", "0,0.2,1"]),
    ("can.a.position", "-1 0 1", ["'-1 0 1"]),
    ("can.a.color", "#ff0000,blue", ["#ff0000", "blue"]),
])
def test_values(program: Program, key: str, values: str, expected: list[str]) -> None:
    rows = sweep(program, "--frames", "0", "--sweep", f"{key}={values}")
    assert [row[key] for row in rows] == expected


def test_figures_that_do_not_exist_are_empty(program: Program) -> None:
    spray, classic = sweep(program, "--frames", "3", "--set", "film.target_um=none", "--sweep",
                           "simulation.model=spray,classic", "--report", "page.html")
    assert spray["mean_um"] and not spray["share_within"]
    assert classic["hash"] and not classic["mean_um"] and not classic["wasted_g"]
    assert "Set film.target_um" in (program.folder / "page.html").read_text()


@pytest.mark.parametrize("args, message", [
    (["--sweep", "speed=1,2"], "expected SECTION.KEY=A,B,C"),
    (["--sweep", "can.a.speed="], "there are no values"),
    (["--sweep", "can.a.speed=1,,2"], "a value is empty"),
    (["--sweep", "can.a.speed=1,2,"], "a value is empty"),
    (["--sweep", 'can.a.speed="1,2'], "never closed"),
    (["--sweep", "can.a.speed=1\n2"], "control characters"),
    (["--sweep", "can.a.speed=1:2:0"], "too small; a range is FROM:TO:STEP"),
    (["--sweep", "can.a.speed=10:5:30"], "too large; a range is FROM:TO:STEP"),
    (["--sweep", "can.a.speed=-1e308:1e308:1e300"], "limit of 10000 combinations"),
    (["--sweep", "can.a.position=0:1 0:1 1"], "more than one range"),
    (["--sweep", "can.a.sped=1,2"], '--sweep can.a.sped=1: unknown key "sped"'),
    (["--sweep", "can.a.speed=1", "--sweep", "CAN.a.speed=2"], "swept twice"),
    (["--sweep", "can.a.flow_g_s=0,15:0,25:0,05"], "write decimals with a point"),
    (["--sweep", "can.a.speed=0,05"], "write decimals with a point"),
    (["--sweep", "can.a.speed=1:100", "--sweep", "can.a.rate=1:101"], "limit of 10000"),
    (["--sweep", "can.a.speed=30,2000"], 'with can.a.speed=2000: command line: can.a.speed: got'),
    (["--sweep", "can.a.speed=30,2000", "--slice", "1/2"], "with can.a.speed=2000"),
    (["--sweep", "can.a.stop_s=1,never"], "with can.a.stop_s=never: the sweep would run for ever"),
    (["--sweep", "can.a.max_particles=9,1e15"], "particles fit"),
    (["--slice", "1/2"], "--slice needs a --sweep"),
    ([*GRID, "--slice", "0/2"], "I from 1 to N"),
    ([*GRID, "--slice", "3/2"], "I from 1 to N"),
    ([*GRID, "--slice", "2"], "I from 1 to N"),
    ([*GRID, "--stats", "s.json"], "--stats cannot go with --sweep"),
    ([*GRID, "--window"], "--window cannot go with --sweep"),
    ([*GRID, "--report", "-"], "rows take standard output"),
    ([*GRID, "--report", "config.ini"], "would overwrite the input"),
    ([*GRID, "--report", "gone/page.html"], "gone/page.html"),
])
def test_mistakes_are_found_before_any_run(program: Program, args: list[str], message: str) -> None:
    done = program.run(*args, status=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_a_key_without_effect_is_named(program: Program) -> None:
    messages = program.run("--sweep", "camera.fov_deg=30,40", *GRID).stderr
    assert re.findall(r"warning: (\S+) made no difference", messages) == ["camera.fov_deg"]


def test_a_piped_config_serves_every_run(program: Program) -> None:
    with program.start("--config", "/dev/stdin", *GRID, stdin=subprocess.PIPE) as run:
        assert run.communicate(SCENE)[0] == program.run(*GRID).stdout


@pytest.mark.parametrize("slices", [1, 4, 9])
def test_slices_under_gnu_parallel_equal_the_whole(program: Program, slices: int) -> None:
    if not shutil.which("parallel"):
        pytest.skip("needs GNU parallel")
    command = ["parallel", "--keep-order", "--quote", "-j2", str(program.path), "--threads", "1",
               *GRID, "--slice", f"{{}}/{slices}", ":::", *map(str, range(1, slices + 1))]
    joined = subprocess.run(command, cwd=program.folder, capture_output=True, check=True,
                            env=program.env | {"HOME": str(program.folder)}).stdout
    assert joined.count(b"\n") == 7
    assert joined == program.run(*GRID).stdout.encode()


def test_slices_share_the_runs_evenly(program: Program) -> None:
    parts = [program.run("--frames", "0", *GRID, "--slice", f"{i}/4").stdout for i in range(1, 5)]
    assert [part.count("\n") for part in parts] == [1 + 2, 1, 2, 1]


def test_rows_come_as_they_are_done_and_survive_ctrl_c(program: Program) -> None:
    with program.start(*ENDLESS) as run:
        try:
            assert run.stdout
            lines = [run.stdout.readline() for _ in range(3)]
            run.send_signal(signal.SIGINT)
            rest, messages = run.communicate(timeout=60)
        finally:
            run.kill()
    assert [line.split(",")[0] for line in lines] == ["can.a.stop_s", "0.1", "0.2"]
    assert (rest, run.returncode) == ("", 128 + signal.SIGINT)
    assert "stopped after 2 of 3 runs" in messages
    assert "Runs 1 to 2 of 3" in (program.folder / "page.html").read_text()


def test_a_full_disk_stops_the_sweep(program: Program) -> None:
    with open("/dev/full", "w") as full:
        assert "No space left" in program.run(*ENDLESS, stdout=full, status=1).stderr


def test_progress_shows_on_a_terminal(program: Program) -> None:
    screen, terminal = pty.openpty()
    shown = b""
    with program.start(*ENDLESS, stderr=terminal) as run:
        while not re.search(rb"3 of 3.*left", shown) and select.select([screen], [], [], 30)[0]:
            shown += os.read(screen, 4096)
        run.kill()
    os.close(screen)
    os.close(terminal)
    assert re.search(rb"run 3 of 3 \(67 %\), \d+ s left", shown)


def test_report_ranks_and_draws_the_rows(program: Program) -> None:
    rows = sweep(program, "--sweep", "can.a.flow_g_s=1.2,0.1,0.9,5,0.5", "--report", "page.html")
    page = (program.folder / "page.html").read_text()
    ranked = sorted((row for row in rows if float(row["share_within"]) > 0),
                    key=lambda row: (-float(row["share_within"]), float(row["used_g"])))
    assert 1 < len(ranked) < len(rows) and ranked[0] is not rows[0]
    best, everything = (re.findall(r"<tr><th>(\d+)", table)
                        for table in re.findall(r"<table>.*?</table>", page, re.DOTALL))
    assert [int(run) for run in best] == [rows.index(row) + 1 for row in ranked]
    assert everything == ["1", "2", "3", "4", "5"]
    assert f"flow_g_s = {ranked[0]['can.a.flow_g_s']} " in page
    assert "illustrative" in page

    # The dots of the first chart are the rows' mean film against their flow, from left to right.
    dots = re.findall(r'<circle cx="(\S+)" cy="(\S+)"', page.split("</figure>")[0])
    points = sorted((float(row["can.a.flow_g_s"]), float(row["mean_um"])) for row in rows)
    for side in (0, 1):
        drawn, true = [float(dot[side]) for dot in dots], [point[side] for point in points]
        assert [(at - drawn[0]) / (drawn[-1] - drawn[0]) for at in drawn] == pytest.approx(
            [(at - true[0]) / (true[-1] - true[0]) for at in true], abs=0.002)


def test_users_text_stays_text(program: Program) -> None:
    name, file = '<b>"x",y', "=1+<i>.csv"
    program.write("config.ini", SCENE.replace("can.a", f"can.{name}"))
    for path in (file, "plain.csv"):
        program.write(path, "t,x,y,z,<u>\n0,0,0,0.2,0\n0.1,0,0,0.2,0\n")
    rows = sweep(program, "--sweep", f"can.{name}.path={file},plain.csv", "--report", "page.html")
    assert rows[0][f"can.{name}.path"] == f"'{file}"
    assert rows[0]["warnings"].startswith(f"'{file}: ignoring the columns <u>")
    page = (program.folder / "page.html").read_text()
    assert not re.search(r'<b>"|<i>\.csv|<u>', page)
    assert f"Against can.{name}.path" in html.unescape(page)
