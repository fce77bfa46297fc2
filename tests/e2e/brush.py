"""The film across one pass of a gun, from an ordinary run."""

import numpy as np
from conftest import Program

PANEL = "[paper]\nsize = 0.6 0.6\nresolution = 100\n[film]\nruns = off\n"
POSITIONS_MM = 6 * (np.arange(100) - 49.5)


def profile_um(program: Program, gun: str, distance: float, speed: float) -> np.ndarray:
    """At POSITIONS_MM. A still gun's spot, summed along the travel, needs the fewest parcels."""
    program.write("pass.ini", PANEL + gun)
    keys = (f"position=0 0 {distance}", "rate=4e5", "stop_s=0.2")
    program.run("--config", "pass.ini", "--headless", "--seed", "99", "--thickness", "film.npy",
                *(f"--set=can.*.{key}" for key in keys))
    return np.load(program.folder / "film.npy").sum(axis=1) * 0.006 / (0.2 * speed)
