"""Flies the default can's droplets through a mean air field, and counts where they land.

There is no gravity and no drying. Drag is that of docs/model.md. Each droplet carries a gust whose
strength and life come from the field's k and epsilon. That gust is a model of ours, so the result
is an independent test of the mean flow only.
"""

import numpy as np
from scipy.ndimage import map_coordinates

from openfoam import AIR_DENSITY, AIR_VISCOSITY, OUTER_RADIUS, SPEED, TOP_Z, Field
from shapes import NOZZLE_Z, PAPER_SIZE, Array, Case, Shares

HALF_CONE = np.radians(10)
DV50, SIZE_SPREAD = 55e-6, 2.2
PAINT_DENSITY = (0.2 + 0.5) / (0.2 / 1400 + 0.5 / 830)  # solids and solvent
FREE_PATH = 66.2e-9
LIFE = 1.0
LONGEST_STEP, LONGEST_STRIDE = 2e-3, 6e-4  # s and m; a stride must not jump over a sheet
EDDY_LIFE = 0.3  # times k / epsilon
GUST_FADE = 0.01  # m: the gust across a surface dies away over this distance


class Air:
    """Interpolates a field. Velocities lie on the cells' faces, so that none enters a solid."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.r, self.z = ((edges[1:] + edges[:-1]) / 2 for edges in (field.r, field.z))
        self.radial = self.on_faces(field.radial, field.k)
        self.axial = self.on_faces(field.axial.T, field.k.T).T

    @staticmethod
    def on_faces(speed: Array, k: Array) -> Array:
        between = np.where(k[1:] * k[:-1] > 0, (speed[1:] + speed[:-1]) / 2, 0)
        return np.pad(between, ((1, 1), (0, 0)))

    def at(self, r: Array, z: Array) -> list[Array]:
        """The radial and axial velocity, k and epsilon."""
        cell_r, cell_z, face_r, face_z = (
            np.interp(x, nodes, np.arange(len(nodes)))
            for x, nodes in ((r, self.r), (z, self.z), (r, self.field.r), (z, self.field.z)))
        return [map_coordinates(values, place, order=1, mode="nearest") for values, place in (
            (self.radial, (face_r, cell_z)), (self.axial, (cell_r, face_z)),
            (self.field.k, (cell_r, cell_z)), (self.field.epsilon, (cell_r, cell_z)))]


def from_part(case: Case, r: Array, z: Array) -> Array:
    """The way from the part's nearest point to each (r, z). It is zero inside the part."""
    way = np.full((2, len(r)), 1e3)
    for r0, r1, z0, z1 in case.rings:
        own = np.array([r - r.clip(r0, r1), z - z.clip(z0, z1)])
        way = np.where(length(own) < length(way), own, way)
    return way


def length(vectors: Array) -> Array:
    return np.asarray(np.sqrt((vectors * vectors).sum(axis=0)))


def in_space(radial: Array, axial: Array, place: Array) -> Array:
    return np.vstack([radial * place[:2] / length(place[:2]), axial])


def damp(case: Case, gust: Array, place: Array) -> Array:
    """Takes from the gust what the nearest surface stops."""
    r, z = length(place[:2]), place[2]
    way, height = from_part(case, r, z), np.maximum(z - case.wall_z, 1e-9)
    way = np.where(length(way) < height, way, [0 * height, height])
    distance = length(way)
    normal = in_space(way[0], way[1], place) / np.maximum(distance, 1e-12)
    return np.asarray(gust - np.exp(-distance / GUST_FADE) * (gust * normal).sum(axis=0) * normal)


def response_time(diameter: Array, slip: Array) -> Array:
    reynolds = AIR_DENSITY * diameter * slip / AIR_VISCOSITY
    stokes = PAINT_DENSITY * diameter * (diameter + 2.51 * FREE_PATH) / (18 * AIR_VISCOSITY)
    return stokes / (1 + 0.15 * reynolds**0.687)


def track(case: Case, field: Field, count: int = 10000) -> Shares:
    """The standard error of a share is at most 0.5 / sqrt(count)."""
    air, random = Air(field), np.random.default_rng(1)
    quantiles = (np.arange(count) + 0.5) / count
    diameter = (np.full(count, case.diameter_um * 1e-6) if case.diameter_um else
                DV50 * (-np.log2(quantiles))**(1 / SIZE_SPREAD))
    tilt = np.arccos(1 - random.permutation(quantiles) * (1 - np.cos(HALF_CONE)))
    turn = random.uniform(0, 2 * np.pi, count)
    v = SPEED * np.array([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), -np.cos(tilt)])
    x = np.zeros((3, count)) + [[0], [0], [NOZZLE_Z]]
    gust, age = random.normal(size=(3, count)), np.zeros(count)
    on_paper = on_part = 0

    while len(age):
        step = np.minimum(LONGEST_STEP, LONGEST_STRIDE / np.maximum(length(v), 1e-9))
        middle = x + v * step / 2
        radial, axial, k, epsilon = air.at(length(middle[:2]), middle[2])
        k, epsilon = np.maximum(k, 1e-6), np.maximum(epsilon, 1e-6)
        u, strength = in_space(radial, axial, middle), np.sqrt(2 * k / 3)

        # A droplet that slips through the eddies forgets its gust sooner than they decay.
        kept = np.exp(-step * epsilon / (EDDY_LIFE * k) * (1 + length(u - v) / (2 * strength)))
        gust = kept * gust + np.sqrt(1 - kept**2) * random.normal(size=gust.shape)
        u += strength * damp(case, gust, middle)

        tau = response_time(diameter, length(u - v))
        change = (u - v) * -np.expm1(-step / tau)
        x, v, age = x + u * step - change * tau, v + change, age + step

        r, z = length(x[:2]), x[2]
        at_part = length(from_part(case, r, z)) < diameter / 2
        at_wall = ~at_part & (z - case.wall_z < diameter / 2)
        on_part += int(at_part.sum())
        on_paper += int((at_wall & (abs(x[:2]).max(axis=0) < PAPER_SIZE / 2)).sum())
        flying = ~at_part & ~at_wall & (age < LIFE) & (r < OUTER_RADIUS) & (z < TOP_Z)
        x, v, gust, age, diameter = (a[..., flying] for a in (x, v, gust, age, diameter))
    return case.shares(on_paper / count, on_part / count)
