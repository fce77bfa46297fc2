"""Writes the meshes beside this file, and the worked example's lid, in millimetres with y up."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

Point = tuple[float, ...]
Face = list[Point]

HERE = Path(__file__).parent


def crowned_sheet(width: float, length: float, crown: float, cuts: int) -> list[Face]:
    """It faces up, and its corners lie `crown` below its middle."""
    def point(i: int, j: int) -> Point:
        u, v = 2 * i / cuts - 1, 2 * j / cuts - 1
        return (u * width / 2, -crown * (2 * u * u + v * v) / 3, -v * length / 2)

    return [[point(i, j), point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)]
            for i, j in product(range(cuts), repeat=2)]


def cylinder(radius: float, height: float, sides: int) -> list[Face]:
    def ring(y: float) -> Face:
        return [(radius * math.sin(math.tau * k / sides), y,
                 radius * math.cos(math.tau * k / sides)) for k in range(sides)]

    low, high = ring(-height / 2), ring(height / 2)
    return [low[::-1], high] + [[low[k - 1], low[k], high[k], high[k - 1]] for k in range(sides)]


def blocks(cuts: Sequence[Sequence[float]],
           is_solid: Callable[[int, int, int], bool]) -> list[Face]:
    """The outside of some cells of a grid, whose planes are given for each axis."""
    cells = {cell for cell in product(*(range(len(along) - 1) for along in cuts))
             if is_solid(*cell)}
    faces = []
    for cell, axis, side in product(sorted(cells), range(3), (0, 1)):
        if tuple(at + (2 * side - 1) * (a == axis) for a, at in enumerate(cell)) not in cells:
            steps = [{axis: side, (axis + 1) % 3: u, (axis + 2) % 3: v}
                     for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))]
            face = [tuple(cuts[a][cell[a] + step[a]] for a in range(3)) for step in steps]
            faces.append(face if side else face[::-1])
    return faces


def write_obj(file: Path, faces: list[Face]) -> None:
    numbers: dict[Point, int] = {}
    lines = ["f " + " ".join(str(numbers.setdefault(point, len(numbers) + 1)) for point in face)
             for face in faces]
    points = ["v " + " ".join(f"{round(value, 2) + 0:g}" for value in point) for point in numbers]
    file.write_text("\n".join(points + lines) + "\n")


if __name__ == "__main__":
    write_obj(HERE / "bonnet.obj", crowned_sheet(1200, 1000, 120, 20))
    write_obj(HERE / "cylinder.obj", cylinder(80, 300, 64))
    write_obj(HERE / "bracket.obj",
              blocks([(-100, 100), (0, 6, 150), (0, 6, 150)], lambda _, j, k: j == 0 or k == 0))
    write_obj(HERE / "recess.obj",
              blocks([(-150, -70, 70, 150), (-100, -50, 50, 100), (0, 50, 100)],
                     lambda *cell: cell != (1, 1, 1)))
    write_obj(HERE / "../../docs/examples/gun/lid.obj", crowned_sheet(300, 200, 60, 12))
