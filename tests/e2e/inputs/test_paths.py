"""Path files as spreadsheets save them."""

import csv
import io
import math

import pytest
from conftest import Program

# Particles that stay where they are born trace the can's path.
SCENE = """[simulation]
gravity = 0 0 0
[air]
jet = off
[paper]
resolution = 8
[can.a]
rate = 8
speed = 0
path = path.csv
"""
CLEAN = "t,x,y,z,trigger\n0,0,0.5,1,1\n0.5,2,0.5,1,0\n1,4,0.5,1,0\n"

MM = "0,0,500,1000,1\n0.5,2000,500,1000,0\n1,4000,500,1000,0\n"

SAME_AS_CLEAN: dict[str, str | bytes] = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r").rstrip(),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("0.5", '"0,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces and capitals": CLEAN.upper().replace(",", " , "),
    "empty rows": "\n,,,,\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
    "title": 'Pass 1, "x" and y\nsep=,\n' + CLEAN,
    "comments": "# " + CLEAN.replace("\n", "\n# a note\n"),
    "rows commented out": CLEAN + "#0,9,9,9,1\n#00,9,9,9,1\n#NOTE\n####\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "units": CLEAN.replace("t,x,y,z", "Time (s),x [m],y_m,z"),
    "other units": "t/ms,x_mm,Y (cm),z [in],trigger\n" + "".join(
        f"{t},{x},50,{1 / 0.0254},{on}\n"
        for t, x, on in [(0, 0, 1), (500, 2e3, 0), (1e3, 4e3, 0)]),
    "units in words": 'time in seconds,x in mm,"y, millimetres",Z position (mm),trigger\n' + MM,
    "row of units": "t,x,y,z,trigger\n[s],[mm],[mm],[mm],[-]\n" + MM,
    "row of units, spaced out": "Run 3\n\nt,x,y,z,trigger\n\n# note\ns,mm,mm,mm,1\n\n" + MM,
    "row of units in a comment": "# t,x,y,z,trigger\n# s,mm,mm,mm,on/off\n" + MM,
    "row of units above": "s,mm,mm,m,\nt,x,y,z,trigger\n" + MM.replace("1000", "1"),
    "units in a title": "# Units: mm\nt,x,y,z,trigger\n" + MM,
    "units over a group": "Time,Position (mm),,,Gun\nt,x,y,z,trigger\n" + MM,
    "units of something else": "Position (mm),200\nNozzle unit,mm\n" + CLEAN,
    "units in cells": CLEAN.replace(",0.5,", ",50 cm,").replace("0.5,2", "500ms,2"),
    "wrapped headings": 't,"x\n(mm)","y\n(mm)","z\n(mm)",trigger\n' + MM,
    "spaces in thousands": "t,x_mm,y_mm,z_mm,trigger\n" + MM.replace("000", "\u202f000"),
    "also in another unit": "x_mm," + CLEAN.replace("\n0", "\n9,0").replace("\n1", "\n9,1"),
    "typeset minus": CLEAN.replace("0.5", "5e\u22121"),
    "full width": "t,x\uff08mm\uff09,y_mm,z_mm,trigger\n" + MM.replace("2", "\uff12"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 past a buffer": ("\ufeff" + "# \U0001f3a8é\n" * 3 + CLEAN.replace(
        "\n", "\n" + "# \U0001f3a8é\n" * 1500)).encode("utf-16-be"),
    "code page": ("Düse\nt (µs),x,y,z,trigger\n0,0,0.5,1,1\n5e5,2,0.5,1,0\n1e6,4,0.5,1,0\n"
                  ).encode("cp1252"),
    "reordered and extra": 'trigger,note,z,y,x,t\nTRUE,"a,\nb",1,0.5,0,0\nFALSE,,1,0.5,2,0.5\n'
                           "FALSE,,1,0.5,4,1\n",
}


def particles(program: Program, path: str | bytes, *args: str) -> list[dict[str, str]]:
    program.write("scenes/scene.ini", SCENE)
    program.write("scenes/path.csv", path)
    result = program.run("--config", "scenes/scene.ini", "--frames", "54",
                         "--particles", "-", *args)
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_can_follows_the_path(program: Program, variant: str) -> None:
    places = [float(row[axis]) for row in particles(program, SAME_AS_CLEAN[variant])
              for axis in "xyz"]
    expected = [0.25, 0.5, 1, 0.75, 0.5, 1, 1.25, 0.5, 1, 1.75, 0.5, 1]
    assert places == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("path, axis", [
    (CLEAN, "vx"),
    ("t,x,y,z,dx,dy,dz\n0,0,0,1,0,2,0\n1,0,0,1,0,2,0\n", "vy"),
])
def test_direction_is_the_cans_unless_the_path_has_one(program: Program, path: str,
                                                       axis: str) -> None:
    row = particles(program, path, "--set", "can.a.direction=1 0 0", "--set", "can.a.speed=1",
                    "--set", "can.a.cone_deg=0", "--set", "can.a.diameter_um=2000")[-1]
    assert [name for name in ("vx", "vy", "vz") if float(row[name]) > 1e-3] == [axis]


def test_roll_may_be_in_any_unit(program: Program) -> None:
    def fan(heading: str, roll: float, encoding: str = "utf-8") -> list[float]:
        path = f"t,x,y,z,{heading}\n0,0,0,1,{roll}\n1,0,0,1,{roll}\n".encode(encoding)
        rows = particles(program, path, "--set", "can.a.fan_deg=90", "--set", "can.a.speed=1",
                         "--set", "can.a.diameter_um=2000")
        return [float(row["x"]) for row in rows]

    turned = fan("roll_deg", 30)
    assert turned != pytest.approx(fan("roll_deg", math.pi / 6), abs=0.01)
    assert fan("roll [rad]", math.pi / 6) == pytest.approx(turned, abs=1e-5)
    assert fan("Roll (°)", 30, "cp1252") == turned


def test_override_names_a_path_from_the_working_folder(program: Program) -> None:
    program.write("mine.csv", "t,x,y,z\n0,7,0,1\n0.125,7,0,1\n")
    assert [row["x"] for row in particles(program, CLEAN, "--set", "can.a.path=mine.csv")] == ["7"]


def test_mistyped_column_is_named(program: Program) -> None:
    program.write("config.ini", SCENE)
    program.write("path.csv", CLEAN.replace("trigger", "triger"))
    assert program.stats("--frames", "1")["warnings"] == [
        "path.csv: ignoring the columns triger",
        "path.csv has no column named trigger, so the can sprays all the way"]


@pytest.mark.parametrize("path, message", [
    ("", "1: found no header"),
    ("0,0,0,1\n1,0,0,1\n", "1: found no header"),
    ("title\nt,x,y\n0,0,0\n", "2: the header has no column z"),
    ("t,x,y,z\n", "1: no rows follow the header"),
    ("t,x,y,z,X\n0,0,0,1,0\n", "1: column x comes twice"),
    ("t,x (yd),y,z\n0,0,0,1\n",
     '1: column "x (yd)": expected its unit to be m, cm, mm, um, nm, mil, in or ft'),
    ("t_frames,x,y,z\n0,0,0,1\n", '1: column "t_frames": expected its unit to be s, ms,'),
    ("t,x,y,z,roll_mm\n0,0,0,1,0\n", '1: column "roll_mm": expected its unit to be deg, rad,'),
    ("t,x,y,z\ns,mm/s,m,m\n0,0,0,1\n", '2: column "x (mm/s)": expected its unit'),
    ("t,x_m,y,z\ns,mm,m,m\n0,0,0,1\n", '2: column "x_m (mm)": expected its unit'),
    ('t,x_mm,y_mm,z_mm\n0,0,0,200\n1,"1,200",0,200\n', "3: cannot tell whether the mark in 1,200"),
    ("t;x_mm;y_mm;z_mm\n0;-1.200;0;200\n", "2: cannot tell whether the mark in -1.200"),
    ("t,x,y,z\n0,0,0,1\nTotal,0,0,1\n", '3: column t: got "Total"'),
    ("PK\3\4\0", "1: this is UTF-16 without a byte order mark, or not text"),
    ("t,x,y,z\n1,0,0,1\n\n0.5,0,0,1\n", "4: time runs backwards, from 1 to 0.5"),
    ("t,x,y,z\n0,nan,0,1\n", '2: column x: got "nan", expected a number'),
    ("t,x,y,z\n0,0,0,1\n#DIV/0!,0,0,1\n", '3: column t: got "#DIV/0!"'),
    ("x;t;y;z\n#N/A;0;0;1\n0;1;0;1\n", '2: column x: got "#N/A"'),
    ("t,x,y,z\n0,1e999,0,1\n", '2: column x: got "1e999"'),
    ("t,x,y,z\n0,1e30,0,1\n", "2: column x: got 1e30, expected -1e6 to 1e6"),
    ("t,x,y,z\n0,0,0,1 s\n", '2: column z: got "1 s", expected a number, bare or in m, cm,'),
    ("t,x,y,z\n0,0,0\n", "2: column z is empty"),
    ("t,x,y,z\n0,0,0,0,25\n", "2: the row has more cells than the header's 4; with decimal commas"),
    ("t;x;y;z\n0.5;1,234;0;1\n", '2: column x: "1,234" mixes decimal points and commas'),
    ('t,x,y,z,note\n0,0,0,1,"open\n1,0,0,1,\n', "2: a quote is out of place or never closed"),
    ("t,x,y,z,trigger\n0,0,0,1,0.5\n", "2: column trigger: got 0.5, expected 0 or 1"),
    ("t,x,y,z,dx\n0,0,0,1,1\n", "2: a direction needs all of the columns dx, dy and dz"),
    ("t,x,y,z,dx,dy,dz\n0,0,0,1,0,0,0\n", "2: the direction dx, dy, dz may not be all zero"),
])
def test_bad_path_is_explained(program: Program, path: str, message: str) -> None:
    program.write("config.ini", SCENE)
    program.write("path.csv", path)
    assert f"aerosol_sim: path.csv:{message}" in program.refusal("--frames", "1")


def test_units_on_only_some_axes_are_pointed_out(program: Program) -> None:
    particles(program, "t,x (mm),y,z\n0,0,0,1\n1,5,0,1\n")
    assert "the others are in metres" in program.run("--config=scenes/scene.ini",
                                                     "--print-config").stderr


def test_path_and_part_from_one_cell_line_up(program: Program) -> None:
    """A needle of paint goes down the cell's z, onto a chip 10 mm wide."""
    program.write("chip.obj", "v 395 295 50\nv 405 295 50\nv 405 305 50\nv 395 305 50\nf 1 2 3 4\n")
    place = ("units = mm", "position = 0.1 -0.2 0.3", "rotation_deg = -70 25 40")
    program.write("config.ini", "\n".join([
        "[simulation]\ngravity = 0 0 0\n[air]\njet = off\nmodel = jet\n[paper]\nenabled = off",
        "[part.chip]\nmesh = chip.obj", *place,
        "[can.a]\nrate = 100\ncone_deg = 0\ndiameter_um = 1000\npath = job.txt",
        *(f"path_{line}" for line in place)]))
    for job in ("x,y,z,w,p,r\n397,300,250,180,0,0\n403,300,250,180,0,0",
                "x,y,z,i,j,k\n397,300,50,0,0,1\n403,300,50,0,0,1",
                "G0 X397 Y300 Z250\nG1 X403"):
        program.write("job.txt", job)
        run = ("--headless", "--set", "can.a.path_speed=0.03", "--hits", "-")
        hits = program.run(*run).stdout
        assert [row["surface"] for row in csv.DictReader(io.StringIO(hits))] == ["chip"] * 20
        program.write("printed.ini", program.run("--print-config").stdout)
        assert program.run("--config", "printed.ini", *run).stdout == hits


def test_printed_config_keeps_the_times_of_a_path(program: Program) -> None:
    expected = particles(program, CLEAN)
    program.write("printed.ini", program.run("--config=scenes/scene.ini", "--print-config").stdout)
    assert particles(program, CLEAN, "--set", "can.a.path_speed=1") != expected
    replay = program.run("--config", "printed.ini", "--frames", "54", "--particles", "-")
    assert list(csv.DictReader(io.StringIO(replay.stdout))) == expected
