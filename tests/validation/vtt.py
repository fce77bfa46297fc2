"""Compares the program, untuned, with the measured water spray in tests/data/vtt_ln2_spray.csv.

Every input is from that file's notes. They give no humidity, so the water does not evaporate. Only
shapes are compared, because the measured flux does not add up to the discharge. Prints Markdown
tables, and draws vtt.png.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from program import Parcels, Program, near_plane
from report import DPI, parse_arguments, print_table
from shapes import Array, read_table

DISTANCES = (0.4, 0.62)
WATER_DENSITY = 998.2
RATE, LIFE = 1e6, 1.5
PROBE = 0.015  # m: a reading takes the parcels this near to its radius
# By number, the Rosin-Rammler formula is nearly all specks, and a few parcels would set the mean.
SMALLEST_COUNTED = 10e-6


class Profile(NamedTuple):
    r: Array
    flux: Array  # in any unit
    speed: Array
    diameter_um: Array

    def within(self, r: Array) -> Array:
        """The flux inside each of many close radii that start at 0, taken as linear in between."""
        ring = 2 * np.pi * r * np.interp(r, self.r, self.flux)
        return np.append(0, np.cumsum((ring[1:] + ring[:-1]) / 2 * np.diff(r)))

    def radius_holding(self, share: float) -> float:
        r = np.linspace(0, self.r[-1], 1000)
        within = self.within(r)
        return float(np.interp(share * within[-1], within, r))

    def flux_shape(self) -> Array:
        """The share of the flux in a square metre."""
        return np.asarray(self.flux / self.within(np.linspace(0, self.r[-1], 1000))[-1])


def flow_at_angle(angle: Array) -> Array:
    """FDS's Gaussian is a flow for each unit of solid angle."""
    return np.asarray(np.exp(-20 * ((np.degrees(angle) - 14) / 45)**2) * np.sin(angle))


def cone_deg() -> float:
    """The uniform cone with the Gaussian's mean cosine, and so its momentum along the axis."""
    angle = np.radians(np.linspace(0, 45, 1000))
    mean_cosine = np.average(np.cos(angle), weights=flow_at_angle(angle))
    return float(2 * np.degrees(np.arccos(2 * mean_cosine - 1)))


def scene() -> str:
    return f"""
[simulation]
gravity = 0 0 -9.81
max_age_s = {LIFE}
[paper]
enabled = off
[can.a]
position = 0 0 0
flow_g_s = {0.347 / 60 * WATER_DENSITY}
speed = 60
cone_deg = {cone_deg()}
dv50_um = 72
size_spread = 2.1
solids = 1
solids_density = {WATER_DENSITY}
propellant = 0
evaporation = 0
rate = {RATE}
"""


def measured(distance: float) -> Profile:
    """The mean of the two sides of the axis."""
    table = np.array([[float(row[name])
                       for name in ("r_m", "flux_kg_m2_s", "speed_m_s", "diameter_um")]
                      for row in read_table("vtt_ln2_spray.csv") if float(row["z_m"]) == distance])
    r = abs(table[:, 0])
    return Profile(*np.array([abs(table[r == radius]).mean(axis=0) for radius in np.unique(r)]).T)


def simulated(parcels: Parcels, distance: float, radii: Array) -> Profile:
    """Read at the measured radii, so that both profiles are as coarse and end as soon."""
    slab, per_second = near_plane(parcels, 0, -distance)
    readings = []
    for radius in radii:
        inner, outer = max(0, radius - PROBE), radius + PROBE
        inside = (inner <= slab.r) & (slab.r < outer)
        diameter, speed = slab.diameter[inside], slab.down[inside]
        flux = per_second[inside].sum() / (np.pi * (outer**2 - inner**2))
        # Parcels have equal volumes, so each stands for droplets in proportion to 1 / d³.
        droplets = (diameter >= SMALLEST_COUNTED) / diameter**3
        readings.append((flux, np.average(speed, weights=droplets), 1e6 / np.mean(1 / diameter))
                        if droplets.any() else (flux, np.nan, np.nan))
    return Profile(radii, *np.array(readings).T)


def beside(theirs: float, ours: float) -> list[str]:
    return [f"{theirs:.3g}", f"{ours:.3g}", f"{100 * (ours / theirs - 1):+.0f} %"]


def print_profiles(pairs: dict[float, tuple[Profile, Profile]]) -> None:
    print_table(["Distance, cm", "Radius that holds", "Measured, cm", "Ours", "Error"],
                ([f"{100 * distance:g}", f"{share:.0%} of the flux".replace("%", " %"),
                  *beside(*(100 * profile.radius_holding(share) for profile in pair))]
                 for distance, pair in pairs.items() for share in (0.5, 0.9)))
    print_table(["Distance, cm", "Radius, cm", "Measured speed, m/s", "Ours", "Error",
                 "Measured size, µm", "Ours", "Error"],
                ([f"{100 * distance:g}", f"{100 * r:g}", *beside(theirs.speed[i], ours.speed[i]),
                  *beside(theirs.diameter_um[i], ours.diameter_um[i])]
                 for distance, (theirs, ours) in pairs.items() for i, r in enumerate(theirs.r)))


def draw_profiles(pairs: dict[float, tuple[Profile, Profile]], file: Path) -> None:
    figure = Figure(figsize=(9, 5), layout="constrained")
    panels = figure.subplots(len(pairs), 3, sharex=True, sharey="col")
    for row, (distance, pair) in zip(panels, pairs.items()):
        for profile, style, label in zip(pair, ("ok", ".-C3"), ("Measured (VTT)", "Ours, untuned")):
            for axes, values in zip(row, (profile.flux_shape(), profile.speed,
                                          profile.diameter_um)):
                axes.plot(100 * profile.r, values, style, label=label)
        row[0].set_ylabel(f"{100 * distance:g} cm below the nozzle")
    for column, title in zip(panels.T, ("Share of the flux per m²", "Mean speed, m/s",
                                        "Sauter mean diameter, µm")):
        column[0].set(title=title, ylim=(0, None))
        column[-1].set_xlabel("Distance from the axis, cm")
    for axes in panels.flat:
        axes.grid(alpha=0.3)
    panels[0, 0].legend(fontsize="small")
    figure.savefig(file, dpi=DPI)


def main() -> None:
    args = parse_arguments(__doc__)
    parcels = Program(args.program, args.settings).parcels(scene(), LIFE)
    pairs = {}
    for distance in DISTANCES:
        theirs = measured(distance)
        pairs[distance] = theirs, simulated(parcels, distance, theirs.r)
    print(f"The cone is {cone_deg():.1f}°.\n")
    print_profiles(pairs)
    draw_profiles(pairs, args.images / "vtt.png")


if __name__ == "__main__":
    main()
