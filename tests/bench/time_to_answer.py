"""How long one core takes to a figure of given noise, for two builds of the program.

Usage, from the repository: python3 tests/bench/time_to_answer.py NEW_PROGRAM OLD_PROGRAM
Halving the noise takes four times the parcels, so the cost is processor time times variance.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

SEEDS = 4
GUN = Path("assets/gun.ini").resolve()
SPOT = "[simulation]\nmax_age_s = 1\n[window]\nsize = 1920 1080\n[can.a]\nrate = 1e6\n"


def write_sheet(file: Path, cuts: int) -> None:
    """A crowned panel the size of the gun's paper, of 2 cuts² triangles."""
    places = np.linspace(-1, 1, cuts + 1)
    lines = [f"v {0.25 * x} {0.15 * y} {-0.03 * x * x - 0.02 * y * y}"
             for y in places for x in places]
    corners = [1 + row * (cuts + 1) + column for row in range(cuts) for column in range(cuts)]
    lines += [f"f {a} {a + 1} {a + cuts + 2}\nf {a} {a + cuts + 2} {a + cuts + 1}" for a in corners]
    file.write_text("\n".join(lines) + "\n")


def run(program: str, config: Path, *flags: str) -> tuple[float, dict[str, Any]]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([program, f"--config={config}", "--backend=cpu", "--threads=1",
                           "--stats=-", *flags], capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, json.loads(done.stdout)


def on_paper(program: str, seed: int, folder: Path) -> tuple[float, Any]:
    seconds, _ = run(program, GUN, "--headless", "--set=can.gun.rate=8e5", f"--seed={seed}",
                     f"--thickness={folder}/film.npy")
    return seconds, np.load(folder / "film.npy").reshape(60, 5, 100, 5).mean(axis=(1, 3))


def on_sheet(program: str, seed: int, folder: Path) -> tuple[float, Any]:
    seconds, stats = run(program, GUN, "--headless", "--set=can.gun.rate=4e5", f"--seed={seed}",
                         "--set=paper.enabled=off", "--set=part.p",
                         f"--set=part.p.mesh={folder}/sheet.obj", "--set=part.p.position=0 0 0")
    return seconds, stats["parts"]["p"]["gauge"]["noise_um"]


def compare(name: str, costs: list[float]) -> None:
    print(f"| {name} | {costs[0]:.3g} | {costs[1]:.3g} | {costs[1] / costs[0]:.2f}x |", flush=True)


def main() -> None:
    """The programs take turns, and the quickest run of each counts."""
    programs = sys.argv[1:3]
    print("| Cost | New | Old | Gain |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        runs = [[on_paper(program, seed, folder) for program in programs] for seed in range(SEEDS)]
        compare("gun.ini, s µm², by the scatter between seeds",
                [min(seconds for seconds, _ in own)
                 * np.var([readings for _, readings in own], axis=0, ddof=1).mean()
                 for own in zip(*runs)])
        for cuts in (32, 158):
            write_sheet(folder / "sheet.obj", cuts)
            runs = [[on_sheet(program, seed, folder) for program in programs] for seed in range(2)]
            compare(f"A part of {2 * cuts * cuts} triangles, s µm², by the stated noise",
                    [min(seconds * noise ** 2 for seconds, noise in own) for own in zip(*runs)])
        (folder / "spot.ini").write_text(SPOT)
        for name, flags in (("drawn", ["--draw"]), ("not drawn", [])):
            times = [[run(program, folder / "spot.ini", "--frames=300", *flags)[0]
                      for program in programs] for _ in range(3)]
            compare(f"5 s of a can at 1e6 parcels/s, {name}, s", list(np.min(times, axis=0)))


if __name__ == "__main__":
    main()
