"""What release 0.1.0 (commit 6d98cc4) painted for the scenes and takes in tests/data/format-1.

A painting is summed up as coarse maps of its film and colour, and its main figures. The release
painted each scene with SEEDS seeds. paintings.npz holds the mean of each measure, and its noise:
the standard deviation between seeds. It also holds the limit that the release tends to: its
painting with sub-steps a quarter as long, at FINER times the rate. A program with less grain or
less error in its steps lies between the two. This makes that file again:

    python3 tests/e2e/released_paintings.py AEROSOL_SIM_OF_6d98cc4 THE_SAME_WITH_SHORTER_SUB_STEPS
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from conftest import REPOSITORY, Program
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

FOLDER = REPOSITORY / "tests/data/format-1"
STORE = FOLDER / "paintings.npz"
SEEDS = 16
FINER = 16
TEXELS, CELL_TEXELS = 160, 5

# The cans' rates. They set the grain and not the amount of paint, so they may be low, for speed.
RATES = {
    "take/config.ini": {"*": 30000},
    "take-with-stencil/config.ini": {"*": 30000},
    "scenes/config.ini": {"*": 15000},
    "scenes/assets/blank.ini": {},
    "scenes/assets/classic.ini": {},
    "scenes/assets/fox.ini": {"*": 20000},
    "scenes/assets/gpu.ini": {"*": 3000},
    "scenes/assets/gun.ini": {"*": 30000},
    "scenes/assets/spot.ini": {"*": 100000},
    "scenes/assets/stencil.ini": {"*": 20000},
    "scenes/assets/stripe.ini": {"*": 30000},
    "scenes/assets/vase.ini": {"gun": 5000, "shadow": 100000},
}


def coarse(texels: Any) -> Any:
    rows, columns = (count // CELL_TEXELS for count in texels.shape[:2])
    whole_cells = texels[:rows * CELL_TEXELS, :columns * CELL_TEXELS]
    return whole_cells.reshape(rows, CELL_TEXELS, columns, CELL_TEXELS, -1).mean(axis=(1, 3))


def paint(program: Program, scene: str, *args: str, folder: Path = FOLDER,
          finer: int = 1) -> dict[str, Any]:
    """The measures of a scene's painting, by name."""
    rates = [f"--set=can.{can}.rate={finer * rate}" for can, rate in RATES[scene].items()]
    length = "--headless" if rates else "--frames=300"  # the others never end
    stats = json.loads(program.run(
        "--config", folder / scene, *rates, length, "--backend=cpu", "--threads=1",
        f"--set=paper.resolution={TEXELS}", "--paper=paper.png", "--thickness=film.npy",
        "--stats=-", *args).stdout)
    film = coarse(np.load(program.folder / "film.npy"))
    colour = coarse(np.asarray(Image.open(program.folder / "paper.png").convert("RGB")))
    measures = {"film": film, "mean film": film.mean(),
                "colour": colour, "mean colour": colour.mean(axis=(0, 1))}
    for name, can in stats["cans"].items():
        measures[f"particles of {name}"] = can["particles"]["emitted"] / (finer if rates else 1)
        measures[f"efficiency of {name}"] = can["transfer_efficiency"] or 0
    for name, part in (stats["parts"] or {}).items():
        measures[f"solids on {name}"] = part["solids_mm3"]
        measures[f"middle of the paint on {name}"] = part["pattern"]["center"]
    return {name: np.asarray(value, dtype=float) for name, value in measures.items()}


def load(scene: str) -> dict[str, tuple[Any, ...]]:
    """The mean of each measure, its noise, and its limit."""
    with np.load(STORE) as store:
        names = [key.split("|")[1] for key in store if key.startswith(f"{scene}|")]
        return {name: tuple(store[f"{scene}|{name}|{kind}"] for kind in ("mean", "noise", "limit"))
                for name in names}


def noise_of(values: Any) -> Any:
    noise = values.std(axis=0, ddof=1)
    if noise.ndim < 3:
        return noise
    # So few seeds make some of a map's many cells look calm by chance, or leave them bare. Each
    # cell takes the most of its neighbours, and at least a tenth of the most anywhere.
    around = sliding_window_view(np.pad(noise, ((1, 1), (1, 1), (0, 0))), (3, 3), axis=(0, 1))
    return np.maximum(around.max(axis=(-2, -1)), noise.max() / 10)


def store(release: Path, refined: Path) -> None:
    arrays = {}
    with tempfile.TemporaryDirectory() as scratch:
        program = Program(release.resolve(), Path(scratch), dict(os.environ))
        for scene in RATES:
            runs = [paint(program, scene, f"--seed={100 + i}") for i in range(SEEDS)]
            limit = paint(Program(refined.resolve(), Path(scratch), dict(os.environ)), scene,
                          finer=FINER)
            for name in runs[0]:
                arrays[f"{scene}|{name}|limit"] = limit[name].astype(np.float32)
                values = np.array([run[name] for run in runs])
                arrays[f"{scene}|{name}|mean"] = values.mean(axis=0).astype(np.float32)
                arrays[f"{scene}|{name}|noise"] = noise_of(values).astype(np.float16)
    np.savez_compressed(STORE, **arrays)


if __name__ == "__main__":
    store(Path(sys.argv[1]), Path(sys.argv[2]))
