"""Runs aerosol_sim on a scene, in a folder of its own, and reads what it prints."""

import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from shapes import Array


class Parcels(NamedTuple):
    """Those in the air at one instant, round the z axis."""
    r: Array
    z: Array
    down: Array  # speed along -z
    diameter: Array  # m


@dataclass(frozen=True)
class Program:
    path: Path
    settings: Sequence[str] = ()  # SECTION.KEY=VALUE, which override the scene's

    def run(self, scene: str, mesh: str, *flags: str) -> str:
        """A mesh, if there is one, is the text of an OBJ file and becomes [part.body]."""
        with tempfile.TemporaryDirectory() as folder:
            if mesh:
                Path(folder, "body.obj").write_text(mesh)
                # Only hits are counted, so the film can be coarse.
                scene += "[part.body]\nmesh = body.obj\ncell_mm = 10\n"
            Path(folder, "scene.ini").write_text(scene)
            command = [str(self.path.resolve()), "--config", "scene.ini", *flags,
                       *(word for setting in self.settings for word in ("--set", setting))]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr}")
        return done.stdout

    def parcels(self, scene: str, seconds: float) -> Parcels:
        text = self.run(scene, "", "--frames", str(round(60 * seconds)), "--particles", "-")
        x, y, z, vz, diameter_um = columns(text, "x", "y", "z", "vz", "diameter_um")
        return Parcels(np.hypot(x, y), z, -vz, diameter_um * 1e-6)


def columns(text: str, *names: str) -> Array:
    """The named columns of a CSV export, one to a row."""
    header, *lines = text.splitlines()
    if not lines:
        return np.empty((len(names), 0))
    wanted = [header.split(",").index(name) for name in names]
    return np.loadtxt(lines, delimiter=",", usecols=wanted, ndmin=2).T


def near_plane(parcels: Parcels, nozzle_z: float, z: float) -> tuple[Parcels, Array]:
    """The parcels near a plane across a steady spray, and how many like each cross it a second.

    The program has no probe that lets parcels through, so this takes those in a slab. They are
    moved to the plane along rays from the nozzle, which keeps the spray's widening out of it.
    """
    distance = nozzle_z - z
    thickness = 0.2 * distance
    slab = Parcels(*(column[abs(parcels.z - z) < thickness / 2] for column in parcels))
    return slab._replace(r=slab.r * distance / (nozzle_z - slab.z)), slab.down / thickness
