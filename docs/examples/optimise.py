"""Finds the widest spacing of passes that still coats a panel evenly, to within 5 %."""

import numpy as np
from scipy.optimize import brentq

import aerosol_sim

panel = aerosol_sim.Scene({
    "paper": {"size": (0.2, 0.2), "resolution": 100},
    "film": {"gauge_mm": 10},
    "can.gun": {"fan_deg": 40, "cone_deg": 15, "flow_ml_min": 150, "rate": 5e4}})


def unevenness(spacing: float) -> float:
    ends = [(x * (-1) ** row, row * spacing) for row in range(-3, 4) for x in (-0.16, 0.16)]
    x, y = np.transpose(ends)
    path = {"x": x, "y": y, "z": np.full(len(x), 0.2)}
    scene = panel.replace({"can.gun.path": path, "can.gun.path_speed": 1.5})
    gauge = aerosol_sim.Simulation(scene).run().figures["gauge"]
    return float(gauge["std_um"] / gauge["mean_um"])


best = brentq(lambda spacing: unevenness(spacing) - 0.05, 0.05, 0.15, xtol=0.001)
print(f"passes {100 * best:.1f} cm apart vary by {unevenness(best):.1%}")
