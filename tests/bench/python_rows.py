"""The benchmark's rows for the Python package. Run it with the package and Gymnasium installed.

Each argument is a setting, as in simulation.backend=cpu.
"""

import statistics
import sys
import time
import warnings
from collections.abc import Callable

import numpy as np

import aerosol_sim
from aerosol_sim import Scene, Simulation, _library, _structs, gym

SETTINGS = dict(word.split("=", 1) for word in sys.argv[1:])
STEPS = 2000


def seconds_for(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def report(name: str, value: float, unit: str, most: float | None = None) -> None:
    verdict = "" if most is None else f"  {'meets' if value < most else 'MISSES'} under {most:g}"
    print(f"{name:<58}{value:10.4g} {unit}{verdict}", flush=True)


def step_overhead() -> None:
    """Of a frame with a particle or two, so that the library's own time hides nothing."""
    scene = Scene({"paper.resolution": 8, "can.a.rate": 60, "simulation.max_age_s": 0.02,
                   "simulation.threads": 1} | SETTINGS)
    in_c, in_python = Simulation(scene), Simulation(scene)

    def loop_in_python() -> None:
        for _ in range(STEPS):
            in_python.step()

    def loop_in_c() -> None:
        _library.call(_library.library.as_run_advance, in_c._run, STEPS, _structs.Watcher(), None)

    pairs = [(seconds_for(loop_in_c), seconds_for(loop_in_python)) for _ in range(15)]
    assert in_c.figures["hash"] == in_python.figures["hash"] and in_c.frame == 15 * STEPS
    print(in_c)
    report("A step in C", 1e6 / STEPS * statistics.median(c for c, _ in pairs), "µs")
    report("A step in Python costs more by",
           1e6 / STEPS * statistics.median(python - c for c, python in pairs), "µs", 20)


def vase_reset(is_steered: bool) -> None:
    simulation = Simulation(aerosol_sim.load("vase", set=SETTINGS))
    expected = simulation.step(90).figures["hash"]
    times = []
    for _ in range(7):
        if is_steered:
            simulation.steer("gun", (0, 0, 0.5)).step(10)
        times.append(seconds_for(simulation.reset))
        assert simulation.step(90).figures["hash"] == expected
    report("A reset with the vase" + ", after steering its gun" * is_steered,
           1e3 * statistics.median(times), "ms", 10)


def gym_steps(name: str, scene: Scene, steps: int) -> None:
    """Random moves with the trigger held, in whole episodes with their resets."""
    environment = gym.SprayEnv(scene, "gun")
    actions = np.random.default_rng(1).uniform(-1, 1, (steps, 7)).astype(np.float32)
    actions[:, 6] = 1
    environment.reset(seed=1)

    def play() -> None:
        for action in actions:
            if any(environment.step(action)[2:4]):
                assert environment.simulation.totals["solids_landed_mm3"] > 0
                environment.reset()

    report(f"Gymnasium, {name}", steps / seconds_for(play), "steps/s")


warnings.simplefilter("ignore", aerosol_sim.SprayWarning)
step_overhead()
vase_reset(is_steered=False)
vase_reset(is_steered=True)
gym_steps("the default panel", Scene(gym.PANEL | SETTINGS), 2000)
vase = aerosol_sim.load("vase", set={"film.target_um": 40, "can.*.rate": 3e4} | SETTINGS)
gym_steps("the vase in solved air, at 3e4 parcels/s", vase, 400)
gym_steps("the same with air.model = jet", vase.replace({"air.model": "jet"}), 400)
