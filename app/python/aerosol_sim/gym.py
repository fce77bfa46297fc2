"""A Gymnasium environment: move the gun, and be rewarded for film in specification.

Importing this module registers it as "aerosol_sim/Spray-v0". It needs the extra `gymnasium`.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._errors import InputError
from ._library import FileName
from ._scene import Scene, load
from ._simulation import FRAMES_PER_SECOND, Simulation

Observation = dict[str, NDArray[np.float32]]

PANEL = {
    "paper": {"size": (0.3, 0.2), "resolution": 60},
    "film": {"target_um": 25, "gauge_mm": 20},
    "can.gun": {"position": (-0.2, 0.1, 0.15), "color": "#1f5fa8", "rate": 3e4, "fan_deg": 45,
                "cone_deg": 15, "flow_ml_min": 80, "solids_by_volume": 0.45},
    "window": {"size": (480, 360)},
}
"""The default scene: a small panel to be coated to 25 µm ± 20 %."""

_THICKEST = 4  # times the target; thicker film is observed as this


class SprayEnv(gymnasium.Env[Observation, NDArray[np.float32]]):
    """Coats the measured surface of any scene that has a film.target_um.

    An action is seven numbers from -1 to 1: the gun's velocity along x, y and z, as a share of
    `max_speed`; its turning about them, as a share of `max_turn_deg_s`; and the trigger, which is
    pulled above 0. The gun stays within `reach` of the box round the surface and its own start, and
    slides along the wall and still parts.

    The observation's "film" is each reading over the target. Its "gun" is the position, from -1 to
    1 across that box, the direction, and the share of the time that is left.

    A step's reward is the gain in the share of the area that is within specification, less
    `paint_cost` for each ideal coat's worth of solids that it sprays. An episode ends when the
    share reaches `goal`, and is cut off after `seconds`.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 20}

    def __init__(self, scene: Scene | FileName | None = None, can: str | None = None, *,
                 frames_per_step: int = 3, seconds: float = 10, max_speed: float = 1,
                 max_turn_deg_s: float = 90, reach: float = 0.15, paint_cost: float = 0.2,
                 goal: float = 0.95, render_mode: str | None = None) -> None:
        _check_range("frames_per_step", frames_per_step, 1, 3600)
        _check_range("seconds", seconds, 1 / FRAMES_PER_SECOND, 1e6)
        _check_range("max_speed", max_speed, 0, 100)
        # Three turns of 100° make under half a circle, so that the way round is plain.
        _check_range("max_turn_deg_s", max_turn_deg_s, 0, 100 * FRAMES_PER_SECOND / frames_per_step)
        _check_range("reach", reach, 0.001, 1000)
        _check_range("paint_cost", paint_cost, 0, 1e6)
        _check_range("goal", goal, 0, 1)
        scene = scene or Scene(PANEL)
        self.simulation = Simulation(scene if isinstance(scene, Scene) else load(scene))
        cans = self.simulation.cans
        self.can = can or (next(iter(cans)) if len(cans) == 1 else "")
        if self.can not in cans:
            raise InputError(f"can: expected the name of the one to steer, of {list(cans)}")
        spec = self._find_spec()
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": FRAMES_PER_SECOND / frames_per_step}

        self._frames, self._seconds, self._goal = frames_per_step, seconds, goal
        self._step_s = frames_per_step / FRAMES_PER_SECOND
        self._longest_step = max_speed * self._step_s
        self._widest_turn = np.radians(max_turn_deg_s) * self._step_s
        self._target_um = spec["target_um"]
        self._start = {key: cans[self.can][key] for key in ("position", "direction")}
        self._has_begun = False

        readings = self._readings()
        places = np.vstack([readings["position"], self._start["position"]])
        self._low, self._high = places.min(axis=0) - reach, places.max(axis=0) + reach
        ideal_mm3 = readings["area_mm2"].sum() * self._target_um / 1000
        self._cost_of_mm3 = paint_cost / ideal_mm3

        self.action_space = spaces.Box(-1, 1, (7,), np.float32)
        self.observation_space: spaces.Space[Any] = spaces.Dict({
            "film": spaces.Box(0, _THICKEST, (len(readings),), np.float32),
            "gun": spaces.Box(-1, 1, (7,), np.float32)})

    def _find_spec(self) -> dict[str, Any]:
        figures = self.simulation.figures
        for surface in figures, *figures["parts"].values():
            if spec := (surface["gauge"] or {}).get("spec"):
                return dict(spec)
        raise InputError("the environment needs film.target_um, the dry film that is wanted")

    def _readings(self) -> NDArray[Any]:
        return np.concatenate(list(self.simulation.readings.values()))

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        readings, totals = self._readings(), self.simulation.cans[self.can]["totals"]
        within = float(np.average(readings["within"], weights=readings["area_mm2"]))
        self._score = within - self._cost_of_mm3 * totals["solids_emitted_mm3"]
        film = np.minimum(readings["thickness_um"] / self._target_um, _THICKEST)
        place = 2 * (self._position - self._low) / (self._high - self._low) - 1
        gun = np.clip([*place, *self._direction, 1 - self.simulation.time_s / self._seconds], -1, 1)
        used_g = totals["solids_g"] + totals["solvent_g"] + totals["propellant_g"]
        return ({"film": film.astype(np.float32), "gun": gun.astype(np.float32)},
                {"within": within, "used_g": used_g, "position": self._position.copy()})

    def _free_way_towards(self, wanted: NDArray[np.float64]) -> NDArray[np.float64]:
        """If something is in the way, the gun moves along those axes that are free."""
        if self.simulation.is_in_sight(self._position, wanted):
            return wanted
        reached = self._position
        for axis in np.eye(3, dtype=bool):
            further = np.where(axis, wanted, reached)
            reached = further if self.simulation.is_in_sight(self._position, further) else reached
        return reached

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """`options` may give the gun's first "position" and "direction"."""
        super().reset(seed=seed)
        pose = self._start | (options or {})
        if pose.keys() != self._start.keys():
            raise InputError(f"options: got {list(options or ())}, expected {list(self._start)}")
        self.simulation.reset(self.np_random.integers(2**63))
        self.simulation.steer(self.can, pose["position"], pose["direction"], spray=False)
        self._position = np.array(pose["position"], np.float64)
        self._direction = np.array(pose["direction"], np.float64)
        self._direction /= np.linalg.norm(self._direction)
        if np.any(self._position < self._low) or np.any(self._position > self._high):
            raise InputError(f"position: expected {self._low} to {self._high}, or a longer reach")
        self._has_begun = True
        return self._observe()

    def step(self, action: NDArray[np.float32]) -> tuple[Observation, float, bool, bool,
                                                         dict[str, Any]]:
        if not self._has_begun:
            raise gymnasium.error.ResetNeeded("call reset before step")
        wishes = np.clip(np.asarray(action, dtype=np.float64), -1, 1)
        if wishes.shape != (7,) or np.isnan(wishes).any():
            raise InputError(f"action: got {action}, expected seven numbers")
        wanted = np.clip(self._position + self._longest_step * wishes[:3], self._low, self._high)
        self._position = self._free_way_towards(wanted)
        self._direction = _turned(self._direction, self._widest_turn * wishes[3:6])
        self.simulation.steer(self.can, self._position, self._direction, spray=wishes[6] > 0,
                              seconds=self._step_s).step(self._frames)

        score_before = self._score
        observation, info = self._observe()
        return (observation, float(self._score - score_before), info["within"] >= self._goal,
                self.simulation.time_s >= self._seconds, info)

    def render(self) -> Any:
        return self.simulation.picture if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self.simulation.close()


def _check_range(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{name}: got {value}, expected a number from {least:g} to {most:g}")


def _turned(direction: NDArray[np.float64], turn: NDArray[np.float64]) -> NDArray[np.float64]:
    """By Rodrigues' formula, about the axis `turn` and by its length in radians."""
    angle = np.linalg.norm(turn)
    if angle == 0:
        return direction
    x, y, z = axis = turn / angle
    across = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]) @ direction
    along = axis * (axis @ direction)
    return np.asarray(along + (direction - along) * np.cos(angle) + across * np.sin(angle))


gymnasium.register("aerosol_sim/Spray-v0", f"{__name__}:SprayEnv")
