"""Spray paint, simulated droplet by droplet.

    import aerosol_sim

    scene = aerosol_sim.load("gun", set={"can.gun.flow_g_s": 3})
    simulation = aerosol_sim.Simulation(scene).run()
    print(simulation.figures["gauge"]["mean_um"], simulation.film.max())

Lengths are in metres and times in seconds, unless a name says otherwise. y is up.
"""

from . import _library
from ._errors import Error, InputError, RunError, SprayWarning
from ._scene import Scene, load, shipped_scenes
from ._simulation import FRAMES_PER_SECOND, Simulation
from ._studies import Calibration, Plan, calibrate, plan, sweep
from ._values import columns

__version__: str = _library.library.as_version().decode().split()[0]
__all__ = ["FRAMES_PER_SECOND", "Calibration", "Error", "InputError", "Plan", "RunError", "Scene",
           "Simulation", "SprayWarning", "calibrate", "columns", "load", "plan", "shipped_scenes",
           "sweep"]
