"""Measures the caps' line widths, and fits how they grow with distance, for sim/scene/cap.c:

    python3 tests/e2e/fit_caps.py build/aerosol_sim
"""

import os
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
from conftest import REPOSITORY, Program
from numpy.typing import NDArray
from PIL import Image

DISTANCES = (0.03, 0.06, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4)


def presets() -> dict[str, tuple[float, float]]:
    """Each cap's usual distance and line width in metres, as sim/scene/cap.c has them."""
    rows = re.findall(r"\[CAP_(\w+)\] = \{.*, (\S+), (\S+)\}",
                      (REPOSITORY / "sim/scene/cap.c").read_text())
    return {cap.lower(): (float(distance), float(width)) for cap, distance, width in rows}


def draw_line(program: Program, cap: str, distance: float) -> NDArray[np.float64]:
    """The grey level at each millimetre across one black pass at 0.3 m/s."""
    program.write("pass.csv", f"t,x,y,z\n0,-0.15,0,{distance}\n1,0.15,0,{distance}\n")
    program.write("config.ini", "[paper]\nsize = 0.04 0.3\nresolution = 40\n"
                                f"[can.a]\ncolor = black\ncap = {cap}\npath = pass.csv\n"
                                "rate = 4e5\n")
    program.run("--headless", "--paper", "line.png")
    return np.asarray(Image.open(program.folder / "line.png").convert("L")).mean(axis=1)


def width_of(grey: NDArray[np.float64]) -> float:
    """Of the band that is at least halfway to black, in metres."""
    return int((grey < 128).sum()) / 1000


def fit(program: Program) -> None:
    points = []
    for cap, (usual, _) in presets().items():
        widths = {distance: width_of(draw_line(program, cap, distance))
                  for distance in {*DISTANCES, usual}}
        print(f"{cap}: line_width {widths[usual]:.2f} m, measured as {widths[usual]:.3f}")
        points += [(distance / usual, width / widths[usual])
                   for distance, width in widths.items() if width > 0]
    x, y = np.log(points).T
    exponent = x @ y / (x @ x)  # least squares, through each cap's usual line
    print(f"WIDENING_EXPONENT {exponent:.1f}, fitted as {exponent:.3f} to {len(x)} lines that show")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        fit(Program(Path(sys.argv[1]).resolve(), Path(scratch), dict(os.environ)))
