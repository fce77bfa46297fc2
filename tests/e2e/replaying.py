"""A blank sheet for the window's tests, and the comparison of a take with what was painted."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from conftest import Program

# Twelve frames clear the air.
BLANK = """
[simulation]
max_age_s = 0.15
[window]
size = 640 400
[paper]
resolution = 128
color = #00ff00
"""
OUTPUTS = ("--thickness", "film.csv", "--paper", "paper.png")
RECORD = ("--record", "take", *OUTPUTS)


def film(program: Program) -> Any:
    return np.loadtxt(program.folder / "film.csv", delimiter=",")


def colors(program: Program, name: str = "paper.png") -> Any:
    with Image.open(program.folder / name) as picture:
        return np.asarray(picture).astype(int)


def replay(program: Program, take: str | Path, *args: str) -> dict[str, Any]:
    return program.stats("--config", f"{take}/config.ini", "--headless", *OUTPUTS, *args)


def automatic_takes(program: Program) -> list[Path]:
    return sorted(Path(program.env["XDG_STATE_HOME"]).glob("aerosol_sim/*"))


def assert_replays_as_saved(program: Program, take: str | Path, number: int) -> None:
    """Compares with the picture that the window saved under this number."""
    replay(program, take)
    saved = colors(program, f"painting-{number:03}.png")
    assert saved[..., 1].min() < 250 and abs(colors(program) - saved).max() <= 1


def assert_replay_matches(program: Program, *args: str, take: str | Path = "take") -> None:
    painted_film, painted_colors = film(program), colors(program)
    assert painted_film.max() > 0
    replay(program, take, *args)
    np.testing.assert_allclose(film(program), painted_film, rtol=2e-6, atol=1e-9, equal_nan=False)
    assert abs(colors(program) - painted_colors).max() <= 1
