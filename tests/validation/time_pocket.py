"""Times the program beside OpenFOAM on the deep pocket, each on one core: time_pocket.py PROGRAM"""

import sys
import tempfile
import time
from pathlib import Path

import bodies
from openfoam import MODELS, solve
from program import Program
from report import print_table
from shapes import read_references
from track import track


def main() -> None:
    reference = next(row for row in read_references() if row.case.name == "pocket:0.04:0.08")
    start = time.perf_counter()
    shares = bodies.spray(Program(Path(sys.argv[1]), ["simulation.threads=1"]), reference.case)
    rows = [["aerosol_sim: mesh, air and droplets", time.perf_counter() - start, shares]]
    if not bodies.miss(reference, shares) <= bodies.ALLOWANCE:
        sys.exit(f"the program's result is wrong: {shares}")
    for model in MODELS:
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            air = solve(reference.case, model, Path(folder), 1)
            rows.append([f"OpenFOAM, {model}: mesh and air, axisymmetric",
                         time.perf_counter() - start, track(reference.case, air)])
    print_table(["Program", "Seconds", "Floor, elsewhere"],
                ([name, f"{seconds:.2f}", "%.2f, %.2f" % found] for name, seconds, found in rows))


if __name__ == "__main__":
    main()
