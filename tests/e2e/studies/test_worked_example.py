"""Runs the commands of the worked examples in docs/, and holds the pages to what they give."""

import csv
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from brush import POSITIONS_MM, profile_um
from conftest import Program

NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")


def assert_same_but_for_noise(printed: str, quoted: str) -> None:
    assert NUMBER.sub("N", printed).split() == NUMBER.sub("N", quoted).split()
    for got, shown in zip(NUMBER.findall(printed), NUMBER.findall(quoted)):
        last_digit = 10.0 ** -len(shown.partition(".")[2]) if "." in shown else 0
        assert float(got) == pytest.approx(float(shown), rel=0.02, abs=2 * last_digit), printed


def assert_quoted(page: str, phrase: str, actual: float) -> None:
    """The page has the phrase, with `actual` in place of N, to within 1 % and its rounding."""
    unwrapped = " ".join(page.split())
    shown = re.findall(re.escape(phrase).replace("N", f"({NUMBER.pattern})"), unwrapped)[0]
    rounding = 0.5 * 10.0 ** -len(shown.partition(".")[2])
    assert abs(actual - float(shown)) <= 0.01 * actual + rounding, phrase


def run_commands(page: str, program: Program, quoting: list[bool]) -> str:
    """`quoting` says which blocks the page follows with their output. Gives the last one's."""
    env = program.env | {"PATH": f"{program.path.parent}:{program.env['PATH']}"}
    blocks = re.findall(r"```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?", page, re.DOTALL)
    assert [bool(quoted) for _, quoted in blocks] == quoting
    for commands, quoted in blocks:
        done = subprocess.run(["sh", "-ec", commands], cwd=program.folder, env=env,
                              capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        runs = "--sweep" in commands
        assert ("warning" in done.stderr) == ("paint runs" in done.stderr) == runs
        if quoted:
            assert_same_but_for_noise(done.stdout, quoted)
    return done.stdout


def assert_is_the_measured_gun(page: str, gun: str, program: Program) -> None:
    """Fans of other settings can paint alike, so this compares what they paint."""
    positions, measured = np.loadtxt(program.folder / "brush.csv", delimiter=",", skiprows=1).T
    middle = float(re.findall(r"Its middle is at (\d+) mm", gun)[0])
    film = profile_um(program, gun, 0.2, 0.4)
    assert abs(np.interp(positions - middle, POSITIONS_MM, film) - measured).max() < 1.5
    assert_quoted(page, "a flat top of N µm", film[47:53].mean())
    assert_quoted(page, "would give N µm", film.sum() * 6 / 80)
    assert_quoted(page, "the transfer efficiency is N %", film.sum() * 0.006 * 0.4 * 60 / 0.9)


def test_worked_example(program: Program, repository: Path) -> None:
    if program.is_sanitized:
        pytest.skip("sprays millions of parcels; test_brush and test_plan cover the code")
    page = (repository / "docs/worked-example.md").read_text(encoding="utf-8")
    shutil.copytree(repository / "docs/examples/gun", program.folder, dirs_exist_ok=True)
    summary = run_commands(page, program, [False, False])
    ending = re.findall(r"```text\n(.*?)```", page, re.DOTALL)[0]
    assert_same_but_for_noise("\n".join(summary.splitlines()[-4:]), ending)
    assert re.findall(r"\d+ passes, \d+ mm apart", summary)[0] in page
    assert_quoted(page, "N g of paint", float(re.findall(r"(\S+) g used", summary)[0]))
    times = np.loadtxt(program.folder / "lid.csv", delimiter=",", skiprows=1)[:, 0]
    assert_quoted(page, "a cycle of about N s", times[-1])
    assert "The plan passes" in (program.folder / "lid.html").read_text()

    quoted = re.findall(r"```ini\n(.*?)```", page, re.DOTALL)[0]
    fitted = (program.folder / "gun.ini").read_text()
    assert NUMBER.sub("N", fitted).endswith(NUMBER.sub("N", quoted))
    for gun in (quoted, fitted):
        assert_is_the_measured_gun(page, gun, program)


def test_worked_example_of_a_can(program: Program, repository: Path) -> None:
    if program.is_sanitized:
        pytest.skip("sprays 15 million parcels; test_sweep and test_calibrate cover the code")
    page = (repository / "docs/worked-example-can.md").read_text(encoding="utf-8")
    shutil.copytree(repository / "docs/examples/panel", program.folder, dirs_exist_ok=True)
    run_commands(page, program, [True, False, True, False])

    stats = json.loads((program.folder / "panel.json").read_text())
    used, efficiency = stats["paint"]["used_g"], stats["transfer_efficiency"]
    assert not stats["illustrative"]
    assert_quoted(page, "| Mean dry film | N µm |", stats["gauge"]["mean_um"])
    assert_quoted(page, "| Area in specification | N % |", 100 * stats["gauge"]["spec"]["within"])
    assert_quoted(page, "| Paint used | N g |", used)
    assert_quoted(page, "| Transfer efficiency | N % |", 100 * efficiency)
    assert_quoted(page, "| Paint wasted | N g |", used * (1 - efficiency))

    fitted = (program.folder / "fitted.ini").read_text()
    predicted = next(line.split() for line in fitted.splitlines() if line.split()[1:2] == ["0.2"])
    width_cm, spot_efficiency = float(predicted[3]), float(predicted[6])
    assert_quoted(page, "a N cm pattern", width_cm)
    assert_quoted(page, "an overlap of N %", 100 * (1 - 2.5 / width_cm))
    assert_quoted(page, "loses only N %", 100 * (1 - spot_efficiency))

    with open(program.folder / "sweep.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert f"the {len(rows)} runs" in page
    best = min((row for row in rows if float(row["share_within"]) >= 0.99),
               key=lambda row: float(row["used_g"]))
    assert_quoted(page, "down to N µm", float(best["min_um"]))
    assert f"Config of run {rows.index(best) + 1}<" in (program.folder / "sweep.html").read_text()
