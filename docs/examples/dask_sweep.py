"""Spreads a sweep over a Dask cluster, a slice to a task, and prints its rows as CSV."""

import csv
import sys
from typing import Any

from dask.distributed import Client

import aerosol_sim

AXES = {"can.red.cone_deg": [10, 20, 30], "can.red.dv50_um": [40, 80]}
SLICES = 4


def run_slice(number: int, scene: aerosol_sim.Scene) -> list[dict[str, Any]]:
    return aerosol_sim.sweep(scene, AXES, slice=(number, SLICES))


if __name__ == "__main__":
    scene = aerosol_sim.load("spot", set={"can.red.rate": 2e4, "simulation.threads": 1})
    # For a cluster of your own, give Client its scheduler's address.
    with Client(host="127.0.0.1", dashboard_address=None, n_workers=2) as client:
        slices = client.gather(client.map(run_slice, range(1, SLICES + 1), scene=scene))
    rows = [row for some in slices for row in some]
    writer = csv.DictWriter(sys.stdout, rows[0])
    writer.writeheader()
    writer.writerows(rows)
