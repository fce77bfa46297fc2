"""Compares the program's air with OpenFOAM's on bodies of revolution, and with theory on rods.

Runs each with the closed-form jet and with the default air. Prints Markdown tables, and draws
air_cases.png and rods.png.
"""

from pathlib import Path

from matplotlib.figure import Figure

import bodies
import rods
from program import Program
from report import DPI, parse_arguments, print_table
from shapes import Reference, Shares, read_references

AIRS = {"Jet": ["air.model=jet"], "Default": []}
MARKS = {"Jet": "xk", "Default": "oC3"}
DROPLETS = {"Default sizes": 0, "20 µm droplets": 20, "1 mm droplets, as a control": 1000}


def cell(shares: Shares) -> str:
    return f"{shares.target:.2f}, {shares.elsewhere:.2f}"


def print_bodies(references: list[Reference], found: dict[str, list[Shares]]) -> None:
    """A result outside the allowance is bold."""
    rows = [[row.case.label, row.case.target, cell(row.sst), cell(row.ke)] for row in references]
    summary = ["Within the allowance", "", "", ""]
    for results in found.values():
        misses = list(map(bodies.miss, references, results))
        for row, shares, miss in zip(rows, results, misses):
            row += [cell(shares) if miss <= bodies.ALLOWANCE else f"**{cell(shares)}**",
                    f"{miss:.2f}"]
        summary += [f"{sum(miss <= bodies.ALLOWANCE for miss in misses)} of {len(misses)}", ""]
    print_table(["Case", "Target", "k-ω SST", "k-ε",
                 *(title for air in found for title in (air, "Off by"))], rows + [summary])


def draw_bodies(references: list[Reference], found: dict[str, list[Shares]], file: Path) -> None:
    figure = Figure(figsize=(9, 1.2 + 0.25 * len(references)), layout="constrained")
    panels, places = figure.subplots(1, 2, sharey=True), range(len(references))
    for which, (axes, where) in enumerate(zip(panels, ("on the target", "elsewhere"))):
        spans = [sorted((row.sst[which], row.ke[which])) for row in references]
        for margin, color, label in ((bodies.ALLOWANCE, "#d3e3f1", f"± {bodies.ALLOWANCE}"),
                                     (0.002, "#5b9bd0", "OpenFOAM, k-ω SST to k-ε")):
            axes.barh(places, [high - low + 2 * margin for low, high in spans], 0.7,
                      [low - margin for low, _ in spans], color=color, label=label)
        for air, results in found.items():
            axes.plot([shares[which] for shares in results], places, MARKS[air], markersize=6,
                      label=f"{air} air")
        axes.set(xlim=(-0.02, 1), xlabel=f"Share of the paint that lands {where}")
        axes.grid(axis="x", alpha=0.3)
    panels[0].set_yticks(places, [row.case.label for row in references])
    panels[0].set_ylim(len(references) - 0.4, -0.6)
    panels[1].legend(loc="upper right", fontsize="small")
    figure.savefig(file, dpi=DPI)


def catch_on_rods(programs: dict[str, Program], droplet_um: float) -> dict[str, list[float]]:
    """Each air has its own theory, since that depends on how fast the droplets arrive."""
    curves = {}
    for air, program in programs.items():
        spray = rods.Spray(program, droplet_um)
        curves[f"Theory, {air.lower()}"] = [spray.expected(rod) for rod in rods.DIAMETERS_MM]
        curves[air] = [spray.found(rod) for rod in rods.DIAMETERS_MM]
    return curves


def print_rods(catches: dict[str, dict[str, list[float]]]) -> None:
    print_table(["Spray", "Rod, mm", *next(iter(catches.values()))],
                ([droplets, str(rod), *(f"{share:.2f}" for share in shares)]
                 for droplets, curves in catches.items()
                 for rod, *shares in zip(rods.DIAMETERS_MM, *curves.values())))


def draw_rods(catches: dict[str, dict[str, list[float]]], file: Path) -> None:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    panels = figure.subplots(1, len(catches), sharey=True)
    for axes, (droplets, curves) in zip(panels, catches.items()):
        for air, mark in MARKS.items():
            axes.semilogx(rods.DIAMETERS_MM, curves[f"Theory, {air.lower()}"], "--" + mark[1:],
                          label=f"Langmuir-Blodgett, {air.lower()} air")
            axes.semilogx(rods.DIAMETERS_MM, curves[air], mark, label=f"{air} air")
        axes.set(title=droplets, xlabel="Diameter of the rod, mm", ylim=(-0.03, 1.07))
        axes.set_xticks(rods.DIAMETERS_MM, map(str, rods.DIAMETERS_MM))
        axes.minorticks_off()
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("Share caught of those heading for it")
    panels[-1].legend(loc="lower left", fontsize="small")
    figure.savefig(file, dpi=DPI)


def main() -> None:
    args = parse_arguments(__doc__)
    programs = {air: Program(args.program, args.settings + own) for air, own in AIRS.items()}

    references = read_references()
    found = {air: [bodies.spray(program, row.case) for row in references]
             for air, program in programs.items()}
    print_bodies(references, found)
    draw_bodies(references, found, args.images / "air_cases.png")

    catches = {droplets: catch_on_rods(programs, size) for droplets, size in DROPLETS.items()}
    print_rods(catches)
    draw_rods(catches, args.images / "rods.png")


if __name__ == "__main__":
    main()
