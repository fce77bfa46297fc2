"""Computes a row of tests/data/air_cases.csv with OpenFOAM. For example:

    make_case.py pocket:0.04:0.08 -0.03 "0.04 0.5 -0.03 0.05" paper
"""

import argparse
import tempfile
from pathlib import Path

from openfoam import MODELS, solve
from shapes import Case, parse_rings
from track import track


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name")
    parser.add_argument("wall_z", type=float)
    parser.add_argument("rings", help='groups of "r0 r1 z0 z1" in metres, with ; between them')
    parser.add_argument("target", choices=("paper", "part"))
    parser.add_argument("--diameter-um", type=float, default=0, help="one size for all droplets")
    parser.add_argument("--refine", type=float, default=1, help="times as many cells each way")
    parser.add_argument("--keep", type=Path, help="a folder for OpenFOAM's files and logs")
    args = parser.parse_args()

    case = Case(args.name, args.wall_z, parse_rings(args.rings), args.target, args.diameter_um)
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        shares = [share for model in MODELS
                  for share in track(case, solve(case, model, folder / model, args.refine))]
    print(case.name, f"{case.wall_z:g}", args.rings, case.target, f"{case.diameter_um:g}",
          *(f"{share:.2f}" for share in shares), sep=",")


if __name__ == "__main__":
    main()
