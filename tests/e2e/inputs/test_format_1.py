"""The scenes and takes of the first release open whole, and paint what they painted then."""

import shutil
from typing import Any

import numpy as np
import pytest
import released_paintings as released
from conftest import Program

STANDARD_DEVIATIONS = 6
BLUR_LEVELS = 0.5  # of 255: patches of drops soften the rim of a thick line
TAKE = "take/config.ini"


def differences(painting: dict[str, Any], scene: str) -> set[str]:
    """The measures that differ from the release's by more than noise."""
    expected = released.load(scene)
    assert set(painting) == set(expected)
    found = set()
    for name, (mean, noise, limit) in expected.items():
        nearest = np.clip(painting[name], np.minimum(mean, limit), np.maximum(mean, limit))
        blur = BLUR_LEVELS if name == "mean colour" else 0
        if not np.all(np.abs(painting[name] - nearest) <= STANDARD_DEVIATIONS * noise + blur):
            found.add(name)
    return found


@pytest.mark.parametrize("scene", released.RATES)
def test_paints_as_released(program: Program, scene: str) -> None:
    program.run("--config", released.FOLDER / scene, "--print-config")  # with no key replaced
    # The release had only the closed form, which auto still takes for all but the vase.
    air = ["--set=air.model=jet"] if "vase" in scene else []
    # Nor did its paint run. Takes are opened so by themselves.
    dry = [] if "take" in scene or "classic" in scene else ["--set=film.runs=off"]
    assert differences(released.paint(program, scene, *air, *dry), scene) == set()


def test_a_dropped_stroke_is_noticed(program: Program) -> None:
    shutil.copytree(released.FOLDER / "take", program.folder / "take")
    path = program.folder / "take/path-6.csv"  # three thin white lines
    rows = path.read_text().splitlines()
    third = [i for i in range(3, len(rows))
             if rows[i].endswith(",0") and rows[i - 1].endswith(",1")][1]
    path.write_text("\n".join(rows[:2] + rows[third:]))
    found = differences(released.paint(program, TAKE, folder=program.folder), TAKE)
    assert found >= {"film", "mean film", "particles of hand-white-skinny"}


def test_another_colour_is_noticed(program: Program) -> None:
    painting = released.paint(program, TAKE, "--set=can.hand-orange-standard.color=#ff5014")
    assert differences(painting, TAKE) == {"colour", "mean colour"}


@pytest.mark.parametrize("start, args, runs, size", [
    (b"", [], "off", "1.6 0.9"), (b"\xef\xbb\xbf", [], "off", "1.6 0.9"),
    (b"", ["--set=film.runs=on"], "on", "1.6 0.9"), (b"; no longer", [], "on", "auto")])
def test_an_old_take_keeps_its_dry_paint_and_stretched_stencil(
        program: Program, start: bytes, args: list[str], runs: str, size: str) -> None:
    shutil.copytree(released.FOLDER / "take-with-stencil", program.folder / "take")
    program.write(TAKE, start + (program.folder / TAKE).read_bytes().replace(b"\n", b"\r\n"))
    config = program.run("--config", TAKE, "--print-config", *args).stdout
    assert f"\nruns = {runs} " in config and f"\nstencil_size = {size} " in config
