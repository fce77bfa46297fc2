"""A Gymnasium environment: move the gun, and be rewarded for film in specification.

Importing this module registers it as "aerosol_sim/Spray-v0". It needs the extra `gymnasium`.
"""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._errors import InputError
from ._scene import Scene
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
    does not pass through the wall or a still part.

    The observation's "film" is each reading over the target. Its "gun" is the position, from -1 to
    1 across that box, the direction, and the share of the time that is left.

    A step's reward is the gain in the share of the area that is within specification, less
    `paint_cost` for each ideal coat's worth of solids that it sprays. An episode ends when the
    share reaches `goal`, and is cut off after `seconds`.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 20}

    def __init__(self, scene: Scene | None = None, can: str | None = None, *,
                 frames_per_step: int = 3, seconds: float = 10, max_speed: float = 1,
                 max_turn_deg_s: float = 90, reach: float = 0.15, paint_cost: float = 0.2,
                 goal: float = 0.95, render_mode: str | None = None) -> None:
        self.simulation = Simulation(scene or Scene(PANEL))
        cans = self.simulation.cans
        self.can = can or (next(iter(cans)) if len(cans) == 1 else "")
        if self.can not in cans:
            raise InputError(f"can: expected the name of the one to steer, of {list(cans)}")
        spec = self._find_spec()
        if frames_per_step < 1:
            raise InputError(f"frames_per_step: got {frames_per_step}, expected 1 or more")
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": FRAMES_PER_SECOND / frames_per_step}

        self._frames, self._seconds, self._goal = frames_per_step, seconds, goal
        self._step_s = frames_per_step / FRAMES_PER_SECOND
        self._longest_step = max_speed * self._step_s
        self._widest_turn = np.radians(max_turn_deg_s) * self._step_s
        self._target_um = spec["target_um"]
        self._start = cans[self.can]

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
        readings, totals = self._readings(), self.simulation.totals
        within = float(np.average(readings["within"], weights=readings["area_mm2"]))
        self._score = within - self._cost_of_mm3 * totals["solids_emitted_mm3"]
        film = np.minimum(readings["thickness_um"] / self._target_um, _THICKEST)
        place = 2 * (self._position - self._low) / (self._high - self._low) - 1
        gun = np.clip([*place, *self._direction, 1 - self.simulation.time_s / self._seconds], -1, 1)
        used_g = totals["solids_g"] + totals["solvent_g"] + totals["propellant_g"]
        return ({"film": film.astype(np.float32), "gun": gun.astype(np.float32)},
                {"within": within, "used_g": used_g, "position": self._position.copy()})

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._position, self._direction = self._start["position"], self._start["direction"]
        self.simulation.reset(int(self.np_random.integers(2**63)))
        self.simulation.steer(self.can, self._position, self._direction, spray=False)
        return self._observe()

    def step(self, action: NDArray[np.float32]) -> tuple[Observation, float, bool, bool,
                                                         dict[str, Any]]:
        wishes = np.clip(np.asarray(action, dtype=np.float64), -1, 1)
        if wishes.shape != (7,) or np.isnan(wishes).any():
            raise InputError(f"action: got {action}, expected seven numbers")
        position = np.clip(self._position + self._longest_step * wishes[:3], self._low, self._high)
        if self.simulation.is_in_sight(self._position, position):
            self._position = position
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
