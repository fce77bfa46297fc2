"""Sprays a reference case with the program, and judges the result against OpenFOAM's."""

import json

from program import Program
from shapes import NOZZLE_Z, PAPER_SIZE, Case, Reference, Shares, lathe

ALLOWANCE = 0.08  # outside the span of the two turbulence models


def spray(program: Program, case: Case) -> Shares:
    scene = f"""
[simulation]
gravity = 0 0 0
max_age_s = 1
[paper]
center = 0 0 {case.wall_z}
size = {PAPER_SIZE} {PAPER_SIZE}
resolution = 64
[can.a]
position = 0 0 {NOZZLE_Z}
diameter_um = {case.diameter_um or "unset"}
evaporation = 0
rate = 2e4
stop_s = 1
"""
    stats = program.run(scene, lathe(case) if case.rings else "", "--headless", "--stats", "-")
    counts = json.loads(stats)["particles"]
    return case.shares(*(counts[fate] / counts["emitted"] for fate in ("on_paper", "on_parts")))


def miss(reference: Reference, found: Shares) -> float:
    """How far the worse of the two shares lies outside OpenFOAM's span."""
    return max(max(0, min(span) - share, share - max(span))
               for share, *span in zip(found, reference.sst, reference.ke))
