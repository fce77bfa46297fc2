"""The reference cases of tests/data/air_cases.csv: bodies of revolution in front of a wall.

The default can is on the z axis at NOZZLE_Z and points down it. The wall is a plane of constant z,
with a square paper in its middle. The part is a union of rings, each a rectangle in (r, z) that is
turned about the axis. Lengths are in metres.
"""

import csv
import math
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

DATA = Path(__file__).resolve().parents[1] / "data"
NOZZLE_Z = 0.25
PAPER_SIZE = 0.6
SEGMENTS = 64  # of a lathed mesh; its radius is then at most 0.12 % short


class Ring(NamedTuple):
    r0: float
    r1: float
    z0: float
    z1: float


class Shares(NamedTuple):
    """Of the paint that was sprayed."""
    target: float
    elsewhere: float


@dataclass(frozen=True)
class Case:
    name: str
    wall_z: float
    rings: tuple[Ring, ...]
    target: str  # "paper" or "part"; the other one is "elsewhere"
    diameter_um: float = 0  # 0 in the table stands for the default distribution

    @property
    def label(self) -> str:
        return f"{self.name}, {self.diameter_um:g} µm" if self.diameter_um else self.name

    def is_solid(self, r: float, z: float) -> bool:
        return any(r0 < r < r1 and z0 < z < z1 for r0, r1, z0, z1 in self.rings)

    def shares(self, on_paper: float, on_part: float) -> Shares:
        return Shares(on_paper, on_part) if self.target == "paper" else Shares(on_part, on_paper)


class Reference(NamedTuple):
    """A case, and what lands in OpenFOAM's air with each of two turbulence models."""
    case: Case
    sst: Shares
    ke: Shares


def read_table(name: str) -> list[dict[str, str]]:
    """The rows of a CSV file in tests/data, without its comments."""
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))


def parse_rings(text: str) -> tuple[Ring, ...]:
    return tuple(Ring(*map(float, group.split())) for group in text.split(";") if group.strip())


def read_references() -> list[Reference]:
    return [Reference(Case(row["case"], float(row["wall_z"]), parse_rings(row["rings"]),
                           row["target"], float(row["diameter_um"])),
                      *(Shares(float(row[f"{model}_target"]), float(row[f"{model}_elsewhere"]))
                        for model in ("sst", "ke")))
            for row in read_table("air_cases.csv")]


def outline(case: Case) -> list[tuple[tuple[float, float], tuple[float, float]]]:
    """The edges of the union of the rings, anticlockwise in (r, z), without those on the axis."""
    radii = sorted({r for ring in case.rings for r in ring[:2]})
    heights = sorted({z for ring in case.rings for z in ring[2:]})
    edges = set()
    for (r0, r1), (z0, z1) in product(zip(radii, radii[1:]), zip(heights, heights[1:])):
        if case.is_solid((r0 + r1) / 2, (z0 + z1) / 2):
            corners = [(r0, z0), (r1, z0), (r1, z1), (r0, z1)]
            edges |= set(zip(corners, corners[1:] + corners[:1]))
    # Two solid rectangles run along their common edge in opposite directions.
    return sorted((a, b) for a, b in edges if (b, a) not in edges and a[0] + b[0] > 0)


def lathe(case: Case) -> str:
    """The part as a closed OBJ mesh."""
    vertices: dict[tuple[float, float, int], int] = {}

    def vertex(point: tuple[float, float], step: int) -> int:
        return vertices.setdefault((*point, step % SEGMENTS if point[0] else 0), len(vertices) + 1)

    faces = []
    for (a, b), step in product(outline(case), range(SEGMENTS)):
        corners = vertex(a, step), vertex(a, step + 1), vertex(b, step + 1), vertex(b, step)
        faces.append("f " + " ".join(map(str, dict.fromkeys(corners))))  # three on the axis
    turn = 2 * math.pi / SEGMENTS
    points = [f"v {r * math.cos(step * turn):.7f} {r * math.sin(step * turn):.7f} {z}"
              for r, z, step in vertices]
    return "\n".join(points + faces) + "\n"
