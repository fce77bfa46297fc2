"""A gun's flow and solids by volume, as data sheets give them."""

import csv
import re

import pytest
from conftest import Program

GUN = "[paper]\nresolution = 8\n[can.a]\nrate = 600\nstop_s = 0.1\n"
SHEET = "flow_ml_min = 300\nsolids_by_volume = 0.45\n"


def dry_ml_min(program: Program, *args: str) -> float:
    stats = program.stats("--headless", *args)
    return float(stats["film"]["solids_mm3"] / stats["transfer_efficiency"] / 1000 / 0.1 * 60)


@pytest.mark.parametrize("keys", [
    "", "cap = fat\n", "propellant = 0.6\n", "solids_density = 2500\nsolvent_density = 1000\n"])
def test_the_dry_film_is_the_flow_times_the_solids(program: Program, keys: str) -> None:
    program.write("config.ini", GUN + SHEET + keys)
    assert dry_ml_min(program) == pytest.approx(135, rel=1e-5)


def test_a_gun_sprays_only_its_liquid(program: Program) -> None:
    program.write("config.ini", GUN + SHEET)
    paint = program.stats("--headless")["paint"]
    assert paint["used_g"] == pytest.approx(0.5 * (0.45 * 1.4 + 0.55 * 0.83), rel=1e-5)
    assert paint["propellant_g"] == 0


def test_one_key_of_each_kind(program: Program) -> None:
    program.write("config.ini", GUN + "solids_density = 2000\nsolvent_density = 1000\n")
    assert dry_ml_min(program, "--set", "can.a.flow_ml_min=300", "--set", "can.a.solids=0.5"
                      ) == pytest.approx(100, rel=1e-5)
    assert dry_ml_min(program, "--set", "can.a.flow_g_s=3", "--set", "can.a.solids_by_volume=0.5"
                      ) == pytest.approx(60, rel=1e-5)


def test_percentages(program: Program) -> None:
    printed = set()
    for share in ("0.453", "45.3 %", "45.3%"):
        program.write("config.ini", GUN + f"solids_by_volume = {share}\n")
        printed.add(program.run("--print-config").stdout)
    assert len(printed) == 1


@pytest.mark.parametrize("keys, cause", [
    ("solids_by_volume = 45", "a percentage needs its sign"),
    ("solids_by_volume = 145 %", "config.ini:6: can.a.solids_by_volume"),
    ("flow_g_s = 2\nflow_ml_min = 9", "flow_g_s (line 6) and flow_ml_min (line 7)"),
    ("solids_by_volume = 0.4\nsolids = 0.4", "solids (line 7) and solids_by_volume (line 6)"),
    ("flow_ml_min = 9\npropellant = 1", "config.ini:7: can.a.propellant"),
    ("flow_ml_min = 9\npropellant = 0.5\nsolids = 0.9", "may add up to 1 at most")])
def test_refusals(program: Program, keys: str, cause: str) -> None:
    program.write("config.ini", GUN + keys)
    assert cause in program.refusal("--print-config")


@pytest.mark.parametrize("keys, override, kept", [
    ("flow_g_s = 2\n", "flow_ml_min=90", "flow_ml_min = 90\n"),
    (SHEET, "flow_g_s=2", "flow_g_s = 2\nsolids_by_volume = 0.45\n"),
    (SHEET, "solids=0.8", "flow_ml_min = 300\nsolids = 0.8\n"),
    ("flow_ml_min = 90\n", "flow_g_s=2", "flow_g_s = 2\npropellant = 0\n")])
def test_an_override_wins_and_prints(program: Program, keys: str, override: str, kept: str) -> None:
    program.write("config.ini", GUN + keys)
    printed = program.run("--print-config", "--set", f"can.a.{override}").stdout
    for same in (GUN + kept, printed):
        program.write("config.ini", same)
        assert program.run("--print-config").stdout == printed


def test_sweeps_and_their_report(program: Program) -> None:
    program.write("config.ini", GUN + "flow_g_s = 9\nsolids_by_volume = 1\n")
    out = program.run("--sweep", "can.a.flow_ml_min=60,120", "--report", "page.html").stdout
    assert [float(row["used_g"]) for row in csv.DictReader(out.splitlines())] == [0.14, 0.28]
    assert re.search(r"; flow_g_s = .* follows from flow_ml_min",
                     (program.folder / "page.html").read_text())


def test_timed_changes_go_both_ways_and_yield_to_overrides(program: Program) -> None:
    program.write("changes.txt", "0.05 can.a.flow_g_s = 4\n0.1 can.a.flow_ml_min = 600\n")
    program.write("config.ini", GUN.replace("0.1", "0.15") + "flow_ml_min = 60\nsolids = 1\n"
                  "solids_density = 1000\n[simulation]\nchanges = changes.txt\n")
    for args, used_g in (((), 0.05 * (1 + 4 + 10)), (("--set", "can.a.flow_g_s=2"), 0.3),
                         (("--set", "can.a.flow_ml_min=120"), 0.3)):
        assert program.stats("--headless", *args)["paint"]["used_g"] == pytest.approx(used_g)
