"""Solves the default can's air round a case with OpenFOAM (Debian's package openfoam).

The flow is steady and axisymmetric, so the mesh is a wedge one cell thick. The can is a tube that
blows air with the can's speed and thrust. Its mouth is at the origin of the closed-form jet, a
little behind the nozzle. The droplets do not act on the air.
"""

import math
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from shapes import Array, Case

MODELS = ("kOmegaSST", "kEpsilon")
AIR_DENSITY, AIR_VISCOSITY = 1.204, 1.818e-5
SPEED, THRUST = 30.0, 0.024
INLET_RADIUS = math.sqrt(THRUST / (math.pi * AIR_DENSITY * SPEED**2))
INLET_Z, TOP_Z, OUTER_RADIUS = 0.2815, 0.45, 0.5
HALF_WEDGE = math.radians(1)
RESIDUAL, MOST_ITERATIONS = 1e-4, 3000

PATCH_TYPES = {"inlet": "patch", "tube": "patch", "open": "patch", "walls": "wall",
               "front": "wedge", "back": "wedge"}

SCHEMES = """
ddtSchemes { default steadyState; }
gradSchemes { default Gauss linear; }
divSchemes {
    default Gauss linear;
    div(phi,U) bounded Gauss linearUpwind grad(U);
    div(phi,k) bounded Gauss upwind;
    div(phi,epsilon) bounded Gauss upwind;
    div(phi,omega) bounded Gauss upwind;
}
laplacianSchemes { default Gauss linear uncorrected; } // the mesh is orthogonal
snGradSchemes { default uncorrected; }
interpolationSchemes { default linear; }
wallDist { method meshWave; }
"""

# The residual of U is no guide: its part round the axis is rounding noise, and never falls.
SOLUTION = f"""
solvers {{
    p {{ solver GAMG; smoother DIC; tolerance 1e-8; relTol 0.1; }}
    "U|k|epsilon|omega" {{
        solver smoothSolver; smoother symGaussSeidel; tolerance 1e-9; relTol 0.1;
    }}
}}
SIMPLE {{ consistent yes; residualControl {{ p {RESIDUAL}; k {RESIDUAL / 10}; }} }}
relaxationFactors {{ fields {{ p 0.7; }} equations {{ U 0.9; "k|epsilon|omega" 0.7; }} }}
"""

CONTROL = f"""
startFrom startTime; startTime 0; stopAt endTime; endTime {MOST_ITERATIONS}; deltaT 1;
writeControl timeStep; writeInterval {MOST_ITERATIONS}; writeFormat ascii; writePrecision 9;
"""


@dataclass(frozen=True)
class Field:
    """The mean air in the cells between the edges r and z. It is all zero inside solids."""
    r: Array
    z: Array
    radial: Array
    axial: Array
    k: Array
    epsilon: Array


def divide(breaks: set[float], size: Callable[[Array], Array]) -> list[Array]:
    """The edges of the cells from each break to the next. A cell at x is about size(x) long."""
    spans, ends = [], sorted(breaks)
    for start, end in zip(ends, ends[1:]):
        x = np.linspace(start, end, 2001)
        cells = np.append(0, np.cumsum(np.diff(x) / size((x[1:] + x[:-1]) / 2)))
        count = max(2, round(cells[-1]))
        spans.append(np.interp(np.linspace(0, cells[-1], count + 1), cells, x))
    return spans


class Mesh:
    """Blocks that end at every surface, with cells that grow away from surfaces and the inlet."""

    def __init__(self, case: Case, refine: float) -> None:
        radii = {r for ring in case.rings for r in ring[:2]} - {0, OUTER_RADIUS}
        heights = {z for ring in case.rings for z in ring[2:]} | {case.wall_z}

        def width(r: Array) -> Array:
            sizes = [5e-4 + 0.06 * r] + [1.5e-3 + 0.1 * abs(r - side) for side in radii]
            return np.asarray(np.min(sizes, axis=0) / refine)

        def height(z: Array) -> Array:
            sizes = [1.2e-3 + 0.06 * abs(z - face) for face in heights]
            sizes += [1.8e-3 + 0.02 * abs(z - INLET_Z)]
            return np.asarray((np.min(sizes, axis=0) + 0.2 * np.maximum(z - INLET_Z, 0)) / refine)

        self.r = divide(radii | {0, INLET_RADIUS, OUTER_RADIUS}, width)
        self.z = divide(heights | {INLET_Z, TOP_Z}, height)
        self.blocks = [(i, j) for (i, r), (j, z) in product(enumerate(self.r), enumerate(self.z))
                       if not case.is_solid(r[1], z[1]) and not (i == 0 and z[1] > INLET_Z)]

    def patch(self, i: int, j: int) -> str:
        """What lies in the place (i, j), which is beside a block and holds none."""
        if i == len(self.r) or j == len(self.z):
            return "open"
        return "tube" if i == 0 and j == len(self.z) - 1 else "walls"

    def dictionary(self) -> str:
        vertices: dict[tuple[float, float, float], int] = {}
        hexes, faces = [], defaultdict(list)
        for i, j in self.blocks:
            r, z = self.r[i], self.z[j]
            corners = [vertices.setdefault((x, side * x * math.tan(HALF_WEDGE), top), len(vertices))
                       for top in (z[0], z[-1])
                       for x, side in ((r[0], -1), (r[-1], -1), (r[-1], 1), (r[0], 1))]
            # A grading with a section for each cell gives exactly our edges.
            along_r, along_z = (listed([f"({w:.9g} 1 1)" for w in np.diff(x)]) for x in (r, z))
            hexes.append(f"hex {listed(corners)} ({len(r) - 1} 1 {len(z) - 1})"
                         f" simpleGrading ({along_r} 1 {along_z})")
            sides: list[tuple[str, tuple[int, ...]]] = [("front", (0, 1, 5, 4)),
                                                        ("back", (3, 7, 6, 2))]
            for place, side in (((i - 1, j), (0, 4, 7, 3)), ((i + 1, j), (1, 2, 6, 5)),
                                ((i, j - 1), (0, 3, 2, 1)), ((i, j + 1), (4, 5, 6, 7))):
                if place[0] >= 0 and place not in self.blocks:
                    name = self.patch(*place)
                    sides.append(("inlet" if name == "tube" and i == 0 else name, side))
            for name, indices in sides:
                faces[name].append(listed([corners[n] for n in indices]))
        patches = [f"{name} {{ type {kind}; faces {listed(faces[name])}; }}\n"
                   for name, kind in PATCH_TYPES.items()]
        return (f"vertices {listed([listed(vertex) for vertex in vertices])};\n"
                f"blocks {listed(hexes)};\nboundary {listed(patches)};\n")

    def edges(self) -> list[Array]:
        return [np.unique(np.concatenate(spans)) for spans in (self.r, self.z)]

    def to_grid(self, values: Array) -> Array:
        """OpenFOAM numbers the cells block by block, and in a block r runs fastest."""
        grid = [[np.zeros((len(r) - 1, len(z) - 1)) for z in self.z] for r in self.r]
        for i, j in self.blocks:
            own, values = np.split(values, [grid[i][j].size])
            grid[i][j] = own.reshape(grid[i][j].shape, order="F")
        return np.block(grid)


def listed(items: Iterable[object]) -> str:
    return "(" + " ".join(map(str, items)) + ")"


def initial_field(units: str, still: object, **patches: str) -> str:
    """A field that starts as in still air. A patch that is not named has no gradient."""
    kinds = {"inlet": "zeroGradient", "tube": "zeroGradient", "walls": "zeroGradient",
             "front": "wedge", "back": "wedge"} | patches
    entries = [f"{name} {{ type {kind}; {'' if 'value ' in kind else 'value $internalField;'} }}"
               for name, kind in kinds.items()]
    return (f"dimensions [0 {units} 0 0 0 0];\ninternalField uniform {still};\n"
            "boundaryField {\n" + "\n".join(entries) + "\n}\n")


def turbulence_field(units: str, still: float, inlet: float, wall: str) -> str:
    return initial_field(units, still, inlet=f"fixedValue; value uniform {inlet}", walls=wall,
                         open="inletOutlet; inletValue $internalField")


def write_case(folder: Path, mesh: Mesh, model: str) -> None:
    files = {
        "system/blockMeshDict": mesh.dictionary(),
        "system/controlDict": CONTROL,
        "system/fvSchemes": SCHEMES,
        "system/fvSolution": SOLUTION,
        "constant/transportProperties":
            f"transportModel Newtonian; nu {AIR_VISCOSITY / AIR_DENSITY};",
        # The standard C1 of 1.44 spreads a round jet too fast.
        "constant/turbulenceProperties":
            f"simulationType RAS; RAS {{ RASModel {model}; turbulence on;"
            " kEpsilonCoeffs { C1 1.52; } }",
        "0/U": initial_field("1 -1", "(0 0 0)", inlet=f"fixedValue; value uniform (0 0 {-SPEED})",
                             tube="slip", walls="noSlip", open="pressureInletOutletVelocity"),
        "0/p": initial_field("2 -2", 0, open="totalPressure; p0 uniform 0"),
        "0/nut": initial_field("2 -1", 0, inlet="calculated", tube="calculated", open="calculated",
                               walls="nutUSpaldingWallFunction"),
        # The inlet's gusts are a tenth of its speed, in eddies a tenth of its width.
        "0/k": turbulence_field("2 -2", 1e-3, 13.5, "kqRWallFunction"),
        "0/epsilon": turbulence_field("2 -3", 1e-3, 15000, "epsilonWallFunction"),
        "0/omega": turbulence_field("0 -1", 10, 12000, "omegaWallFunction"),
    }
    for name, text in files.items():
        kind = ("volVectorField" if name == "0/U" else
                "volScalarField" if name.startswith("0/") else "dictionary")
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"FoamFile {{ version 2.0; format ascii; class {kind};"
                        f" object {file.name}; }}\n{text}\n")


def run(program: str, folder: Path) -> str:
    """Returns the program's log, and leaves it in the folder."""
    log = folder / f"{program}.log"
    with log.open("w") as file:
        subprocess.run([program], cwd=folder, stdout=file, stderr=subprocess.STDOUT, check=True,
                       env={"WM_PROJECT_DIR": "/usr/share/openfoam", **os.environ})
    return log.read_text()


def read_cells(file: Path) -> Array:
    numbers = file.read_text().partition("internalField")[2].partition("(")[2].partition(";")[0]
    return np.array(re.sub("[()]", " ", numbers).split(), float)


def solve(case: Case, model: str, folder: Path, refine: float = 1) -> Field:
    """Runs OpenFOAM in the folder. `refine` multiplies the number of cells each way."""
    mesh = Mesh(case, refine)
    write_case(folder, mesh, model)
    run("blockMesh", folder)
    converged = re.search(r"converged in (\d+) iterations", run("simpleFoam", folder))
    if not converged:
        raise RuntimeError(f"{case.name} with {model} did not converge; see {folder}")
    result = folder / converged[1]
    velocity, k = read_cells(result / "U"), read_cells(result / "k")
    epsilon = (read_cells(result / "epsilon") if model == "kEpsilon" else
               0.09 * k * read_cells(result / "omega"))
    return Field(*mesh.edges(), *map(mesh.to_grid, (velocity[0::3], velocity[2::3], k, epsilon)))
