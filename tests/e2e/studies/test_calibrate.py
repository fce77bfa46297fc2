"""--calibrate: what it recovers, what it admits, and the files that it reads."""

import re
from typing import Any

import pytest
from conftest import Program

HEADER = "distance_m,width_cm,transfer_efficiency\n"
# A low rate makes a rough fit, and a short life ends each spray early.
QUICK = "[simulation]\nmax_age_s = 0.1\n[can.a]\nrate = 500\n"
ROWS = "0.1,2.5,0.94\n0.2,5.4,0.78\n"


def spot(program: Program, distance: float, *settings: str) -> tuple[float, float]:
    """The width in cm and the efficiency that an ordinary run gives, with another seed."""
    settings += (f"position=0 0 {distance}", "rate=2e6", "stop_s=0.04")
    overrides = [word for setting in settings for word in ("--set", f"can.a.{setting}")]
    stats: dict[str, Any] = program.stats("--headless", "--seed", "99", *overrides)
    return stats["pattern"]["width_cm"], stats["transfer_efficiency"]


def value(section: str, key: str) -> str:
    return str(re.findall(rf"^{key} = (.*)$", section, re.MULTILINE)[0])


def fit(program: Program, table: str | bytes, *args: str, scene: str = QUICK) -> tuple[str, str]:
    program.write("config.ini", scene)
    program.write("m.csv", table)
    done = program.run("--calibrate", "m.csv", *args)
    return done.stdout, done.stderr


@pytest.mark.parametrize("cone, dv50", [(33, 41), (13, 95)])
@pytest.mark.slow
def test_recovers_hidden_settings(program: Program, cone: float, dv50: float) -> None:
    scene = "[can.a]\nflow_g_s = 1.1\nrate = 6000\n"
    program.write("config.ini", scene)
    hidden = (f"cone_deg={cone}", f"dv50_um={dv50}")
    near, middle, unseen, far = (spot(program, d, *hidden) for d in (0.12, 0.22, 0.3, 0.4))
    table = f"0.12,{near[0]},\n0.22,{middle[0]},{middle[1]}\n0.4,,{far[1]}\n0.3,,\n"
    section, messages = fit(program, HEADER + table, scene=scene)
    assert messages == ""
    assert float(value(section, "cone_deg")) == pytest.approx(cone, rel=0.05)
    assert float(value(section, "dv50_um")) == pytest.approx(dv50, rel=0.05)
    assert value(section, "calibrated") == "on"

    predicted = re.findall(r"^# +0\.3 .*", section, re.MULTILINE)[0].split()
    program.write("config.ini", section)
    for width, efficiency in (spot(program, 0.3), (float(predicted[3]), float(predicted[6]))):
        assert width == pytest.approx(unseen[0], rel=0.03)
        assert efficiency == pytest.approx(unseen[1], abs=0.01)


@pytest.mark.parametrize("rows, doubt, kept", [
    ("0.1,2.5,\n0.2,5.4,\n", "cannot decide dv50_um without a transfer_efficiency", "dv50_um = 55"),
    ("0.1,,0.94\n0.2,,0.78\n", "cannot decide cone_deg without a width_cm", "cone_deg = 20"),
    ("0.2,5.4,0.78\n", "too few measurements to check", ""),
    ("0.1,6,0.5\n0.2,3,0.95\n", "the fit is poor", ""),
    ("0.02,0.55,0.995\n0.03,0.8,0.99\n", "cannot decide dv50_um, whose standard error", ""),
    ("0.2,0.5,1\n0.3,0.6,1\n", "cannot decide dv50_um, which ran into its bound of 300", ""),
])
def test_admits_what_it_cannot_know(program: Program, rows: str, doubt: str, kept: str) -> None:
    section, messages = fit(program, HEADER + rows)
    assert doubt in messages and doubt in section
    assert value(section, "calibrated") == "off"
    assert not kept or f"# not fitted\n{kept}\n" in section


def test_sizes_from_elsewhere_are_not_fitted(program: Program) -> None:
    program.write("a#b.csv", "diameter_um,volume_under\n10,0\n30,17\n55,50\n95,90\n160,100\n")
    section, messages = fit(program, HEADER + ROWS, scene=QUICK + 'size_table = "a#b.csv"\n')
    assert "dv50_um is not fitted, because size_table overrides it" in section
    assert (value(section, "calibrated"), messages) == ("on", "")
    program.write("config.ini", section)
    assert "a#b.csv" in program.run("--print-config").stdout

    widths = "distance_m,width_cm\n0.1,2.6\n0.2,5.4\n"
    section, messages = fit(program, widths, scene=QUICK + 'size_table = "a#b.csv"\n')
    assert value(section, "calibrated") == "off" and "and an efficiency" in messages

    section, messages = fit(program, HEADER + ROWS, scene=QUICK + "diameter_um = 45\n")
    assert "dv50_um cannot be fitted while diameter_um overrides it" in messages
    assert value(section, "calibrated") == "off"


def test_a_fan_bounds_its_cone(program: Program) -> None:
    section, messages = fit(program, HEADER + ROWS, scene=QUICK + "cone_deg = 5\nfan_deg = 12.06\n")
    assert "cone_deg, which ran into its bound of 12.06" in messages
    program.write("config.ini", section)
    program.run("--print-config")


def test_only_the_chosen_can_matters(program: Program) -> None:
    alone, _ = fit(program, HEADER + ROWS)
    busy = ("[can.first]\ndv50_um = 20\n[paper]\ncenter = 1 2 -3\nresolution = 16\n" + QUICK +
            "path = raster\nstart_s = 2\ndirection = 1 0 -1\n")
    section, _ = fit(program, HEADER + ROWS, "--can", "A", scene=busy)
    assert section.split("[")[0] == alone.split("[")[0]
    assert "\n[can.a]\n" in section and "path = raster\n" in section
    assert "--can NAME; the cans are first, a" in program.refusal("--calibrate", "m.csv")
    assert 'no can named "b"' in program.refusal("--calibrate", "m.csv", "--can", "b")


@pytest.mark.parametrize("table", [
    "\ufeffCan test\r\n\r\nDistance (m);Width (cm);Transfer efficiency\r\n0,1;2,5;94 %\r\n;;\r\n"
    "0,2;5,4;78%\r\n",
    "TE [%]\tnote\twidth_mm\tdistance_cm\n94\tfirst\t25\t10\n78\t\t54\t20\n",
])
def test_files_as_people_save_them(program: Program, table: str) -> None:
    assert fit(program, table)[0] == fit(program, HEADER + ROWS)[0]


@pytest.mark.parametrize("table, message", [
    ("", "m.csv:1: the header must name distance_m"),
    ("distance,width_cm\n25,7\n", "cannot tell what is meant by distance;"),
    (HEADER, "no rows follow the header"),
    (HEADER + "0.2,,\n", "m.csv: no row has a width_cm or a transfer_efficiency"),
    (HEADER + ",7,0.5\n", "m.csv:2: column distance_m is empty"),
    (HEADER + "25,7,0.5\n", "m.csv:2: column distance_m: got 25 m"),
    (HEADER + "0.25,0.07,0.5\n", "m.csv:2: column width_cm: got 0.07 cm"),
    (HEADER + "0.25,7,69\n", "got 69, expected 0 to 1; for percentages"),
    (HEADER + "0.25,nan,0.5\n", 'column width_cm: got "nan"'),
    (HEADER + "0.25,120,0.5\n", "paper.size: a width of 120 cm does not fit"),
    (HEADER + "0.25,7,0.5\n" * 201, "m.csv:202: the measurements are over the limit of 200 rows"),
], ids=range(11))
def test_bad_measurements_are_explained(program: Program, table: str, message: str) -> None:
    program.write("config.ini", QUICK)
    program.write("m.csv", table)
    assert message in program.refusal("--calibrate", "m.csv")


@pytest.mark.parametrize("args, message", [
    (["--set", "simulation.model=classic"], "--calibrate needs the spray model"),
    (["--stats", "s.json"], "--stats cannot go with --calibrate"),
    (["--frames", "5"], "--frames cannot go with --calibrate"),
    (["--sweep", "can.a.speed=20,30"], "--sweep cannot go with --calibrate"),
    (["--backend", "cuda"], "simulation.backend: "),
])
def test_bad_usage_is_explained(program: Program, args: list[str], message: str) -> None:
    program.write("config.ini", QUICK)
    program.write("m.csv", HEADER + ROWS)
    assert message in program.refusal("--calibrate", "m.csv", *args)
