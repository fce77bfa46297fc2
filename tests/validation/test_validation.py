"""Holds the program's default air to OpenFOAM's on bodies, and to theory on rods."""

import os
from pathlib import Path

import pytest

import bodies
import rods
from program import Program
from shapes import Reference, read_references

PROGRAM = Program(Path(os.environ["AEROSOL_SIM"]), ["simulation.threads=1"])


@pytest.mark.parametrize("reference", read_references(), ids=lambda row: row.case.label)
def test_paint_lands_as_in_openfoams_air(reference: Reference) -> None:
    assert bodies.miss(reference, bodies.spray(PROGRAM, reference.case)) <= bodies.ALLOWANCE


@pytest.mark.parametrize("droplet_um", [0, 20])
def test_rods_catch_what_theory_says(droplet_um: float) -> None:
    spray = rods.Spray(PROGRAM, droplet_um)
    for rod_mm in rods.DIAMETERS_MM:
        assert spray.found(rod_mm) == pytest.approx(spray.expected(rod_mm), abs=0.1)
