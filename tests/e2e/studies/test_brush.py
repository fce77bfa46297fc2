"""--calibrate with a brush profile: what it predicts, what it admits, and the files it reads."""

import re

import numpy as np
import pytest
from brush import POSITIONS_MM, profile_um
from conftest import Program

HEADER = "position_mm,thickness_um\n"
READINGS = [(-120, 0), (-80, 7.62), (-40, 20.32), (0, 25.4), (40, 20.32), (80, 7.62), (120, 0)]
ROWS = "".join(f"{position},{film}\n" for position, film in READINGS)
SHEET = "flow_ml_min = 200\nsolids_by_volume = 0.45\n"
PASS = "standoff = 0.2\npath_speed = 0.4\n"
# A low rate makes a rough fit, and a short life ends each spray early.
QUICK = "[simulation]\nmax_age_s = 0.1\n[can.a]\nrate = 500\n"


def fit(program: Program, table: str, scene: str = QUICK + SHEET + PASS) -> tuple[str, str]:
    program.write("config.ini", scene)
    program.write("b.csv", table)
    done = program.run("--calibrate", "b.csv")
    return done.stdout, done.stderr


def value(section: str, key: str) -> float:
    (text,) = re.findall(rf"^{key} = (.*)$", section, re.MULTILINE)
    return float(text)


@pytest.mark.parametrize("hidden, middle_share", [
    ("fan_deg = 60\nfan_beta = 0.8\ndv50_um = 70\n", (0.9, 1)),
    ("fan_deg = 44\nfan_beta = 2\nfan_split = 0.48\ndv50_um = 45\nspeed = 60\n", (0.3, 0.8))],
    ids=["flat", "twin"])
@pytest.mark.slow
def test_predicts_a_hidden_gun_further_off(program: Program, hidden: str,
                                           middle_share: tuple[float, float]) -> None:
    gun = "[can.a]\ncone_deg = 12\n" + SHEET + hidden
    near, far = (profile_um(program, gun, distance, 0.4) for distance in (0.2, 0.27))
    assert middle_share[0] < near[49:51].mean() / near.max() < middle_share[1]
    assert near[[42, 57]].min() > 0.85 * near.max()  # a plain fan has fallen off at 45 mm

    kept = near > 0.2 * near.max()
    rows = "".join(f"{500 - at},{film}\n" for at, film in zip(POSITIONS_MM[kept], near[kept]))
    section, messages = fit(program, HEADER + rows,
                            "[can.a]\nrate = 6000\nsize_spread = 2.2\n" + SHEET + PASS)
    assert messages == "" and section.endswith("calibrated = on\n")
    assert abs(profile_um(program, section, 0.27, 0.4) - far).max() < 0.1 * far.max()


def test_files_as_people_save_them(program: Program) -> None:
    clean, messages = fit(program, HEADER + ROWS)
    assert messages == "" and "calibrated = on" in clean
    rows = "".join(f"{at / 10:g};{film / 25.4:g};\r\n" for at, film in READINGS[::-1]) + "14;;"
    table = "\ufeffPanel 7\r\n\r\nPosition (cm);DFT (mils);\r\n" + rows.replace(".", ",")
    assert fit(program, table)[0] == clean

    # The file's own distance and speed come before the can's.
    rows = "".join(f"20,400,{row}\n" for row in ROWS.split())
    table = "distance_cm,speed (mm/s)," + HEADER + rows
    other = fit(program, table, QUICK + SHEET + "standoff = 0.5\n")[0]
    assert other.split("[")[0] == clean.split("[")[0]


def test_the_amount_goes_to_what_is_unknown(program: Program) -> None:
    section, messages = fit(program, HEADER + ROWS, QUICK + PASS + "dv50_um = 300\nsolids = 0.35\n")
    assert "cannot tell the flow from the share of it that lands" in messages
    assert value(section, "dv50_um") == 300 and section.endswith("calibrated = off\n")
    area_mm2 = 40e-3 * sum(film for _, film in READINGS)
    assert value(section, "flow_g_s") == pytest.approx(area_mm2 * 0.4 * 1.4 / 0.35, rel=0.05)

    program.write("sizes.csv", "diameter_um,volume_under\n5,0\n20,17\n40,50\n70,90\n120,100\n")
    section, messages = fit(program, HEADER + ROWS, QUICK + SHEET + PASS + "size_table = sizes.csv")
    assert messages == "" and value(section, "speed") > 40 and "dv50_um" not in section


@pytest.mark.slow
def test_two_distances_tell_how_the_loss_grows(program: Program) -> None:
    rows = "".join(f"{0.2 * k},{position * k},{film / k}\n" for position, film in READINGS
                   for k in (1.5, 1))
    section, _ = fit(program, "distance_m," + HEADER + rows,
                     "[can.a]\nrate = 3000\npath_speed = 0.4\nsolids = 0.35\n")
    assert re.findall("One pass from (.*) m at", section) == ["0.2", "0.3"]
    assert value(section, "dv50_um") > 80  # as none of the paint is lost on the way
    assert value(section, "flow_g_s") == pytest.approx(5.2, rel=0.08)


@pytest.mark.parametrize("rows, doubt", [
    ("-90,0\n-60,30\n-30,26\n0,12\n30,8\n60,7\n90,0\n", "the fit at 0.2 m is poor"),
    ("0,25\n20,24\n40,20\n60,14\n80,7\n120,0\n", "ends at over 60 % of its peak"),
    ("-110,0\n-55,16\n0,25\n55,16\n110,0\n", "too few readings")], ids=range(3))
def test_admits_what_it_cannot_know(program: Program, rows: str, doubt: str) -> None:
    section, messages = fit(program, HEADER + rows)
    assert doubt in messages and doubt in section and section.endswith("calibrated = off\n")


@pytest.mark.parametrize("keys, table, message", [
    ("path_speed = 0.4", HEADER + ROWS, "can.a.standoff: a brush profile needs the pass's"),
    ("standoff = 0.2\npath_speed = auto", HEADER + ROWS, "can.a.path_speed: a brush profile needs"),
    ("standoff = 20\npath_speed = 0.4", HEADER + ROWS, "no gun paints a band 160 mm wide"),
    ("standoff = 0.2\npath_speed = 4", HEADER + ROWS, "780 mL/min of dry film, but the gun sprays "
                                                      "only 90"),
    (PASS, "position,thickness\n" + ROWS, "a length needs a unit"),
    (PASS, "distance_mm,thickness_um\n" + ROWS, "position_mm across the pass"),
    (PASS, "speed," + HEADER + "400,0,5\n", "b.csv:2: column speed_m_s: every row needs one, with"),
    (PASS, "distance_m," + HEADER + "20,0,5\n", "b.csv:2: column distance_m: got 20 m"),
    (PASS, HEADER + ",5\n", "b.csv:2: column position_mm"),
    (PASS, "position_mm,thickness_mm\n0,25\n", "b.csv:2: column thickness_um: got 25000 µm"),
    (PASS, HEADER + "0,\n", "b.csv: no row has a thickness_um"),
    (PASS, HEADER + "0,0\n10,0\n20,0\n", "b.csv: a pass needs paint at 3 positions"),
    (PASS, HEADER + "0,5\n" * 20001, "b.csv:20002: the profile is over the limit"),
    (PASS, "distance_m," + HEADER + "".join(f"0.{d},{row}\n" for d in range(1, 6)
                                            for row in ROWS.split()), "at most 4 passes"),
], ids=range(14))
def test_refusals(program: Program, keys: str, table: str, message: str) -> None:
    program.write("config.ini", QUICK + SHEET + keys)
    program.write("b.csv", table)
    assert message in program.refusal("--calibrate", "b.csv")


def test_a_moving_gun_paints_the_profile_that_was_fitted(program: Program) -> None:
    section = fit(program, HEADER + ROWS)[0]
    program.write("config.ini", "[paper]\nsize = 0.1 0.4\nresolution = 10\n" + section +
                  "path = raster\nraster_size = 0.24 0.01\n")
    program.run("--headless", "--set", "can.a.rate=1e5", "--thickness", "film.npy")
    film = np.load(program.folder / "film.npy").mean(axis=1)
    positions, measured = np.transpose(READINGS)
    assert abs(np.interp(positions, 10 * (np.arange(40) - 19.5), film) - measured).max() < 2.5
