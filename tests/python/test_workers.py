"""Threads, signals and forked workers."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from beside_the_program import SPOT, hash_of

import aerosol_sim
from aerosol_sim import Scene, Simulation

THREADED = SPOT | {"simulation.threads": 3, "can.a.rate": 1e5}
ENDLESS = SPOT | {"can.a.stop_s": 1e8}
PATIENCE_S = 120


def test_forked_workers_simulate_with_threads() -> None:
    scenes = [Scene(THREADED | {"simulation.seed": seed}) for seed in range(3)]
    expected = [Simulation(scene).step(60).figures["hash"] for scene in scenes]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(hash_of, scenes).get(PATIENCE_S) == expected
    assert len(set(expected)) == 3


def test_child_and_parent_both_go_on_with_a_simulation() -> None:
    simulation = Simulation(Scene(THREADED)).step(5)
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    child = context.Process(target=lambda: answers.put(simulation.step(55).figures["hash"]),
                            daemon=True)
    child.start()
    assert answers.get(timeout=PATIENCE_S) == simulation.step(55).figures["hash"]


def test_child_that_drops_a_simulation_leaves_its_parents_outputs() -> None:
    Simulation(Scene(SPOT), outputs={"hits": "alone.csv"}).run()
    simulation = Simulation(Scene(SPOT), outputs={"hits": "forked.csv"}).step(5)
    child = multiprocessing.get_context("fork").Process(target=simulation.close)
    child.start()
    child.join()
    simulation.run()
    assert Path("forked.csv").read_text() == Path("alone.csv").read_text()


def test_threads_may_share_a_scene_and_a_simulation() -> None:
    scene = Scene(SPOT)
    simulation = Simulation(scene)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(hash_of, [scene] * 4)) == {hash_of(scene)}
        list(pool.map(lambda _: simulation.step(2).particles, range(20)))
    assert simulation.figures["hash"] == Simulation(scene).step(40).figures["hash"]


@pytest.mark.parametrize("call", ["run", "step"])
def test_closing_ends_a_long_call_in_another_thread(call: str) -> None:
    simulation = Simulation(Scene(ENDLESS))
    threading.Timer(0.1, simulation.close).start()
    with pytest.raises(aerosol_sim.RunError, match="closed"):
        getattr(simulation, call)(10**12)


def test_step_releases_the_gil() -> None:
    """Python is told never to take the GIL away, so the main thread runs only if it is given up."""
    simulation, is_stepping = Simulation(Scene(ENDLESS)), threading.Event()
    seen: list[int] = []

    def step_until_seen() -> None:
        is_stepping.set()
        for _ in range(50000):
            if not seen:
                simulation.step()
        seen.append(-1)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=step_until_seen)
        thread.start()
        is_stepping.wait()
        seen.append(1)
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen == [1, -1]


@pytest.mark.parametrize("call", ["run", "step", "sweep"])
def test_ctrl_c_ends_a_long_call(call: str) -> None:
    simulation = Simulation(Scene(ENDLESS))
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        if call == "sweep":
            aerosol_sim.sweep(simulation.scene, {"simulation.seed": [1, 2]})
        else:
            getattr(simulation, call)(10**12)
    frames = simulation.step().frame
    assert simulation.figures["hash"] == Simulation(simulation.scene).step(frames).figures["hash"]
