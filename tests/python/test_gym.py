"""The Gymnasium environment."""

import warnings

import gymnasium
import numpy as np
import pytest
from beside_the_program import CUBE, SPOT, WITH_CUBE
from gymnasium.utils.env_checker import check_env

import aerosol_sim.gym
from aerosol_sim import InputError, Scene

NAME = "aerosol_sim/Spray-v0"
WITH_PART = WITH_CUBE | {"part.cube.mesh": CUBE, "film.target_um": 10}


@pytest.mark.parametrize("settings", [None, WITH_PART, WITH_PART | {"paper.enabled": False}])
def test_passes_the_checker_without_a_warning(settings: dict | None) -> None:
    environment = gymnasium.make(NAME, scene=settings and Scene(settings))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(environment.unwrapped)


def play(policy, **options) -> tuple[float, bool, dict]:
    environment = gymnasium.make(NAME, **options)
    _, info = environment.reset(seed=1)
    total, done, cut_off = 0.0, False, False
    while not (done or cut_off):
        observation, reward, done, cut_off, info = environment.step(policy(info["position"]))
        assert observation in environment.observation_space
        total += reward
    return total, done, info


def raster(speed: float):
    corners = [np.array([x, y, 0.15]) for row, y in enumerate(np.arange(0.12, -0.13, -0.04))
               for x in ((-0.2, 0.2) if row % 2 == 0 else (0.2, -0.2))]

    def policy(position: np.ndarray) -> list[float]:
        if corners and np.allclose(position, corners[0]):
            corners.pop(0)
        way = corners[0] - position if corners else np.zeros(3)
        return [*np.clip(way / 0.05, -speed, speed), 0, 0, 0, 1 if abs(way[0]) > 0.001 else -1]

    return policy


def test_an_even_coat_is_rewarded_and_waste_is_not() -> None:
    even, done, info = play(raster(0.52))
    assert done and info["within"] >= 0.95 and 0.4 < even < 0.8
    assert play(lambda _: [0] * 7, seconds=1)[:2] == (0, False)
    wasted, done, info = play(lambda _: [0] * 6 + [1], seconds=1)
    solids_mm3, ideal_mm3 = 80e3 / 60 * 0.45, 300 * 200 * 0.025
    assert not done and wasted == pytest.approx(info["within"] - 0.2 * solids_mm3 / ideal_mm3)
    assert wasted < 0


def test_gun_stops_at_a_part_and_at_the_edge_of_its_reach() -> None:
    options = {"scene": Scene(WITH_PART), "seconds": 0.5}
    assert 0.1 <= play(lambda _: [0, 0, -1, 0, 0, 0, 0], **options)[2]["position"][2] < 0.151
    assert play(lambda _: [0, 0, 9, 0, 0, 0, 0], **options)[2]["position"][2] == pytest.approx(0.4)
    x, _, z = play(lambda _: [0.3, 0, -1, 0, 0, 0, 0], seconds=1)[2]["position"]
    assert x == pytest.approx(0.1) and 0 < z < 0.051  # it slides along the wall


def test_only_its_own_paint_counts_and_it_starts_where_it_is_told() -> None:
    environment = aerosol_sim.gym.SprayEnv(Scene(WITH_PART | {"can.b.rate": 1000}), "a")
    observation, _ = environment.reset(options={"position": (0.1, 0, 0.2), "direction": (0, 0, -2)})
    assert list(observation["gun"][3:]) == [0, 0, -1, 1]
    info = environment.step(np.zeros(7))[4]
    assert info["used_g"] == 0 < environment.simulation.totals["solids_g"]
    assert list(environment.simulation.cans["a"]["position"]) == [0.1, 0, 0.2]
    for options in {"place": 1}, {"position": (9, 0, 1)}:
        with pytest.raises(InputError):
            environment.reset(options=options)


@pytest.mark.parametrize("option, value", [("goal", 95), ("reach", -1), ("seconds", 0),
                                           ("max_turn_deg_s", 3600), ("max_speed", np.nan)])
def test_options_have_ranges(option: str, value: float) -> None:
    with pytest.raises(InputError, match=f"{option}: got {value}, expected a number from"):
        aerosol_sim.gym.SprayEnv(**{option: value})


def test_gun_turns_anticlockwise_about_the_axis() -> None:
    environment = aerosol_sim.gym.SprayEnv()
    environment.reset(seed=0)
    for _ in range(20):
        observation, *_ = environment.step(np.array([0, 0, 0, 0, 1, 0, 0], np.float32))
    assert observation["gun"][3:6] == pytest.approx([-1, 0, 0], abs=1e-6)
    assert environment.simulation.cans["gun"]["direction"] == pytest.approx([-1, 0, 0], abs=1e-6)


def test_forked_copies_play_as_those_in_one_process() -> None:
    films = []
    for mode, options in ("sync", {}), ("async", {"context": "fork"}):
        environments = gymnasium.make_vec(NAME, 2, mode, options)
        environments.reset(seed=3)
        for _ in range(4):
            observation, *_ = environments.step(np.tile(np.float32([1, 0, 0, 0, 0, 0, 1]), (2, 1)))
        films.append(observation["film"])
        environments.close()
    assert np.array_equal(*films) and not np.array_equal(*films[0])


def test_scene_must_have_a_target_and_say_which_can() -> None:
    with pytest.raises(InputError, match="film.target_um"):
        aerosol_sim.gym.SprayEnv(Scene(SPOT))
    with pytest.raises(InputError, match=r"\['a', 'b'\]"):
        aerosol_sim.gym.SprayEnv(Scene(WITH_PART | {"can.b": {}}))
