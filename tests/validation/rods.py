"""What a rod across the default can's spray catches, beside Langmuir and Blodgett's theory.

The rod lies along x, 25 cm from the nozzle, with no wall behind it. Its efficiency is the parcels
that hit it over those that cross its outline when it is not there. The theory gives an efficiency
for each of those from its size and speed. It assumes even, steady, potential flow, and droplets
that arrive at the speed of the air.

Droplets of 1 mm fly straight, so their efficiency of 1 checks the counting itself.
"""

import numpy as np

from openfoam import AIR_DENSITY, AIR_VISCOSITY
from program import Program, columns, near_plane
from shapes import NOZZLE_Z, Array, Case, Ring, lathe, read_table
from track import PAINT_DENSITY

DIAMETERS_MM = (2, 5, 10, 20)
HALF_LENGTH = 0.15
# Hits count from when the spray is steady until before the end, since mist reports them late.
COUNT_FROM, COUNT_TO, END = 0.4, 0.9, 1.0
FREE_RATE, ROD_RATE = 2e6, 2e5
LIFE = 0.2  # the same with and without the rod; it keeps the export small


def scene(rate: float, droplet_um: float) -> str:
    return f"""
[simulation]
gravity = 0 0 0
max_age_s = {LIFE}
[paper]
enabled = off
[can.a]
position = 0 0 {NOZZLE_Z}
diameter_um = {droplet_um or "unset"}
evaporation = 0
rate = {rate}
"""


def theory(diameter: Array, speed: Array, rod_radius: float) -> Array:
    """The table's efficiency, interpolated in the logarithms of K and of 1 + phi."""
    table = np.array([[float(row[name]) for name in ("phi", "K", "efficiency")]
                      for row in read_table("cylinder_efficiency.csv")])
    stokes = PAINT_DENSITY * diameter**2 * speed / (18 * AIR_VISCOSITY * rod_radius)
    phi = (AIR_DENSITY * diameter * speed / AIR_VISCOSITY)**2 / stokes
    levels = np.unique(table[:, 0])
    efficiency = np.zeros(len(stokes))
    for level in levels:
        _, known_stokes, known = table[table[:, 0] == level].T
        weight = np.interp(np.log1p(phi), np.log1p(levels), levels == level)
        efficiency += weight * np.interp(np.log(stokes), np.log(known_stokes), known, left=0)
    return efficiency


class Spray:
    """A spray of one size of droplet, or of the default distribution, that rods are put in."""

    def __init__(self, program: Program, droplet_um: float = 0) -> None:
        self.program, self.droplet_um = program, droplet_um
        free = program.parcels(scene(FREE_RATE, droplet_um), COUNT_TO)
        self.parcels, per_second = near_plane(free, NOZZLE_Z, 0)
        self.shares = per_second / FREE_RATE

    def crossing(self, rod_mm: float) -> Array:
        """The share of the spray that each parcel stands for within the rod's outline."""
        # The spray is round, so a parcel counts by the part of its circle that the rod covers.
        r = self.parcels.r
        covered = np.arcsin(np.minimum(1, rod_mm / 2000 / r)) / (np.pi / 2)
        return np.asarray(self.shares * covered * (r < HALF_LENGTH))

    def expected(self, rod_mm: float) -> float:
        each = theory(self.parcels.diameter, abs(self.parcels.down), rod_mm / 2000)
        return float(np.average(each, weights=self.crossing(rod_mm)))

    def found(self, rod_mm: float) -> float:
        rod = Case("rod", 0, (Ring(0, rod_mm / 2000, -HALF_LENGTH, HALF_LENGTH),), "part")
        hits = self.program.run(scene(ROD_RATE, self.droplet_um), lathe(rod), "--hits", "-",
                                "--set", "part.body.rotation_deg=0 90 0",
                                "--frames", str(round(60 * END)))
        time = columns(hits, "time_s")[0]
        per_second = ((COUNT_FROM <= time) & (time < COUNT_TO)).sum() / (COUNT_TO - COUNT_FROM)
        return float(per_second / ROD_RATE / self.crossing(rod_mm).sum())
