"""Runs the examples of docs/python.md."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import pytest
from beside_the_program import REPOSITORY, assert_rows_are_the_programs, program

EXAMPLES = REPOSITORY / "docs/examples"
PAGE = (REPOSITORY / "docs/python.md").read_text()


def run(name: str) -> str:
    assert (EXAMPLES / name).read_text() in PAGE
    done = subprocess.run([sys.executable, EXAMPLES / name], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_first_example() -> None:
    assert len((EXAMPLES / "first.py").read_text().splitlines()) == 10
    printed = run("first.py")
    assert "in specification" in printed and printed in PAGE
    assert printed.split()[0] in Path("gun.html").read_text()


def test_scipy_finds_the_spacing() -> None:
    printed = run("optimise.py")
    spacing_cm, percent = map(float, re.findall(r"\d+\.\d", printed))
    assert 5 < spacing_cm < 15 and percent == pytest.approx(5, abs=0.5)
    assert printed in PAGE


def test_dask_gives_the_programs_rows() -> None:
    rows = [{column: cell if column in ("hash", "warnings") or not cell else float(cell)
             for column, cell in row.items()}
            for row in csv.DictReader(run("dask_sweep.py").splitlines())]
    assert_rows_are_the_programs(rows, program(
        "--config", "spot", "--set=can.red.rate=2e4", "--sweep=can.red.cone_deg=10,20,30",
        "--sweep=can.red.dv50_um=40,80").stdout)


def test_the_other_snippets_run() -> None:
    whole_files = [file.read_text() for file in EXAMPLES.glob("*.py")]
    snippets = [code for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
                if code not in whole_files]
    assert len(snippets) >= 3
    exec("import aerosol_sim\n" + "".join(snippets), {})
