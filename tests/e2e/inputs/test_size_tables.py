"""Measured droplet sizes, as instruments and spreadsheets export them."""

import io
import math
from collections.abc import Callable, Iterable
from statistics import NormalDist
from typing import Any

import numpy as np
import pytest
from conftest import Program

SCENE = """[air]
jet = off
[paper]
resolution = 8
[can.a]
rate = 1.2e6
speed = 0
evaporation = 0
size_table = sizes.csv
"""

# A log-normal spray. By number it is log-normal too, with a smaller median (Hatch and Choate).
SIGMA = 0.5
VOLUME = NormalDist(math.log(50), SIGMA)
NUMBER = NormalDist(VOLUME.mean - 3 * SIGMA**2, SIGMA)
EDGES = [2 * 1.12**i for i in range(50)]
BINS = list(zip(EDGES, EDGES[1:]))


def under(kind: NormalDist, diameter: float) -> float:
    return kind.cdf(math.log(diameter)) if diameter > 0 else 0


def within(kind: NormalDist, low: float, high: float) -> float:
    return under(kind, high) - under(kind, low)


def table(header: str, rows: Iterable[Iterable[Any]]) -> str:
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def binned(header: str, row: Callable[[float, float], Iterable[Any]]) -> str:
    return table(header, (row(low, high) for low, high in BINS))


def upside_down(text: str) -> str:
    header, *rows = text.splitlines()
    return "\n".join([header, *reversed(rows)])


CUMULATIVE = table("diameter_um,volume_under", ((d, under(VOLUME, d)) for d in EDGES))
FORMS = {
    "cumulative": CUMULATIVE,
    "both kinds of share": binned("Size (µm),% V,% V <", lambda a, b: (
        b, 100 * within(VOLUME, a, b), 100 * under(VOLUME, b))),
    "iso 9276": table("xo/µm,Q3/%", ((d, 100 * under(VOLUME, d)) for d in EDGES)),
    "oversize in mm": table("d [mm],Oversize by mass",
                            ((d / 1000, 100 - 100 * under(VOLUME, d)) for d in EDGES)),
    "cumulative, falling": table("D (m),Cum. vol",
                                 ((d / 1e6, 1 - under(VOLUME, d)) for d in EDGES)),
    "cumulative counts": table("d_nm,cumulative count",
                               ((d * 1000, round(1e9 * under(NUMBER, d))) for d in EDGES)),
    "middles": binned("Diameter (micron),Volume fraction",
                      lambda a, b: (math.sqrt(a * b), within(VOLUME, a, b))),
    "percent cells": binned("lower_um,upper_um,volume",
                            lambda a, b: (a, b, f"{within(VOLUME, a, b):.4%}")),
    "lower edges": binned("from_um,number", lambda a, b: (a, within(NUMBER, a, b))),
    "upper edges": binned("Bin number,Bin max (um),Number (%)",
                          lambda a, b: (1, b, 100 * within(NUMBER, a, b))),
    "edges with undersize": binned("lower_um,upper_um,volume_under",
                                   lambda a, b: (a, b, under(VOLUME, b))),
    "edges with oversize": binned("lower_um,upper_um,volume_over",
                                  lambda a, b: (a, b, 1 - under(VOLUME, a))),
    "one more edge than bins": binned("Size (μm),% Volume In", lambda a, b: (
        a, 100 * within(VOLUME, a, b))) + f"{EDGES[-1]},\n",
    "even bins of counts": table("Diameter [um],Counts", (
        (d + 1, round(1e9 * within(NUMBER, d, d + 2))) for d in range(0, 400, 2))),
    "even edges from zero": table("min_um,max_um,N", (
        (d, d + 2, within(NUMBER, d, d + 2)) for d in range(0, 400, 2))),
    "long and mostly empty": table("d_um,volume_under", (
        (d, round(under(VOLUME, d), 9)) for d in np.geomspace(0.01, 3500, 20000))),
}


def diameters(program: Program, text: str | bytes) -> Any:
    """Parcels carry equal volumes, so these are distributed by volume."""
    program.write("config.ini", SCENE)
    program.write("sizes.csv", text)
    out = program.run("--frames", "1", "--particles", "-").stdout
    return np.loadtxt(io.StringIO(out), delimiter=",", skiprows=1, usecols=8)


@pytest.mark.parametrize("order", [str, upside_down])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_spray(program: Program, form: str,
                                         order: Callable[[str], str]) -> None:
    shares = [0.1, 0.5, 0.9]
    expected = [math.exp(VOLUME.inv_cdf(share)) for share in shares]
    found = np.quantile(diameters(program, order(FORMS[form])), shares)
    assert list(found) == pytest.approx(expected, rel=0.02)  # half a bin would be 0.058


# Bins from 10 to 160 µm with 0, 10, 50 and 40 % of the volume: Dv50 is 40 * 2^0.8 = 69.6 µm.
MALVERN_2000 = """Sample Name,Result transform type,"D [4, 3]",d (0.1),d (0.5),d (0.9),{},,,,,Notes
,,,,,,10,20,40,80,160,
Blue,Volume,76.4,40,69.644,134.5,{},Average of 10
,,,,,,,,,CDF,0.6,
"""
MALVERN_3000 = "Record Number\tSample Name\tDx (10)\tDx (50)\t1\t2\t5\t10\t20\t40\t80\t160\n"
SPRAYTEC = ("Date-Time,%V < 10µ(Value),Dv(50),Sc[1],Sc[2],Sc[3],RZ (mm):,,% V (10.0-20.0µm),"
            "% V (20.0-40.0µm),% V (40.0-80.0µm),% V (80.0-160.0µm)\n")
RECORD = "9 Sep 2025 15:27:14.2,0,69.6,1,2,3,10,,0,10,50,40\n"
BETWEEN = "Result Between User Sizes (Sizes in um)"
EXPORTS: dict[str, str | bytes] = {
    "beckman": "Channel Diameter (Lower),Diff. Volume\num,%\n20,10\n40,50\n80,40\n160,\n",
    "beckman in four rows": "LS 13 320\t\n" + "Setting:\t1\n" * 150 + (
        "\nChannel\tChannel\tblue_01.$ls\tDiff.\tCum. <\nNumber\tDiameter\tDiff.\tSurface Area\t"
        "Volume\n\t(Lower)\tVolume\t%\t%\n\tum\t%\n\n"
        "1\t20\t10\t24\t0\n2\t40\t50\t54\t10\n3\t80\t40\t22\t60\n\t160\t\t\t100\n"),
    "mastersizer 2000": MALVERN_2000.format(BETWEEN, "0,10,50,40,"),
    "mastersizer 2000, cumulative": MALVERN_2000.format(BETWEEN.replace("Between", "Below"),
                                                        "0,0,10,60,100"),
    "mastersizer 3000 table": "Size (µm),% Volume In\n10,0\n20,10\n40,50\n80,40\n160,0\n",
    "mastersizer 3000 chart": "Frequency,Blue\nSize Classes (μm),Volume Density (%)\n"
                              "10,0\n20,12\n40,60\n80,48\n160,0\n",
    "mastersizer 3000 record": (MALVERN_3000 + "7\tBlue\t40\t69,6\t0\t0\t0\t0\t10\t50\t40\t0\n"
                                ).encode("utf-16"),
    "mastersizer 3000, cumulative": MALVERN_3000 + "7\tBlue\t40\t69.6\t0\t0\t0\t0\t0\t10\t60\t100",
    "spraytec": (SPRAYTEC + RECORD).encode("latin-1"),
    "spraytec, one record of two": SPRAYTEC + "#" + RECORD.replace("50,40", "90,0") + RECORD,
    "sympatec": "x50 = 69,64 µm\nxo / µm;Q3 / %;xm / µm;q3lg\n20,00;0,00;14,14;0\n"
                "40,00;10,00;28,28;0,33\n80,00;60,00;56,57;1,66\n160,00;100,00;113,14;1,33\n",
    "horiba": "Median Size\t69.6(μm)\nDistribution Base\tVolume\n試料\t青\n"
              "Diameter(μm)\tq(%)\tUnderSize(%)\n20\t0\t0\n40\t10\t10\n80\t50\t60\n160\t40\t100\n"
              .encode("shift-jis"),
    "microtrac": "Size(um),%Chan,%Pass\n160,40,100\n80,50,60\n40,10,10\n20,0,0\n\nWarnings,none\n",
    "shimadzu": "x (µm),q3 (%),Q3 (%)\n20,0,0\n40,10,10\n80,50,60\n160,40,100\n",
    "utf-16": "Size (µm),% Volume Under\n10,0\n20,0\n40,10\n80,60\n160,100\n".encode("utf-16"),
    "edges that the median shows": "Dv(50): 69.6\nSize (um),Volume %\n40,10\n80,50\n160,40\n",
    "an empty share that is none": "lower_um,volume\n10,\n20,10\n40,50\n80,40\n",
    "a total": "upper [cm],Mass (g)\n0.002,0\n0.004,1\n0.008,5\n0.016,4\nTotal,10\n",
    "inches": table("d [in],volume_under", [(d / 25400, share) for d, share in
                                            [(20, 0), (40, 10), (80, 60), (160, 100)]]),
    "rows": "lower (um);20;40;80\nupper (um);40;80;160\nVolume %;10;50;40\n",
    "a row of ranges": "Size (µm),20 - 40,40 - 80,80 - 160\nVolume,1,5,4\nNumber,9,5,1\n",
}


@pytest.mark.parametrize("export", EXPORTS)
def test_an_instruments_export_gives_its_median(program: Program, export: str) -> None:
    assert np.median(diameters(program, EXPORTS[export])) == pytest.approx(69.6, rel=0.02)


@pytest.mark.parametrize("heading", ["diameter_um", "Bin centre (µm)"])
def test_stated_middles_bring_no_doubt(program: Program, heading: str) -> None:
    found = diameters(program, f"{heading},volume\n10,0\n20,20\n40,35\n80,35\n160,10\n")
    assert np.median(found) == pytest.approx(51.2, rel=0.02)
    assert "sizes.csv" not in program.run("--print-config").stderr


def test_a_title_may_say_that_shares_are_by_number(program: Program) -> None:
    rows = "\n20,0\n40,90\n80,100\n"
    assert np.array_equal(diameters(program, "Distribution:,Number\nSize(um),%Pass" + rows),
                          diameters(program, "d_um,number_under %" + rows))


def test_number_is_weighed_by_the_cube(program: Program) -> None:
    found = diameters(program, "diameter_um,count\n20,24\n21,0\n40,1\n42,0\n")
    assert np.mean(found < 30) == pytest.approx(0.75, abs=0.01)
    assert not np.any((found > 21) & (found < 38))


@pytest.mark.parametrize("text, low, high", [
    ("diameter_um,volume\n80,1\n", 80, 80),
    ("lower_um,upper_um,volume\n0,40,1\n", 10, 40),
])
def test_one_bin(program: Program, text: str, low: float, high: float) -> None:
    found = diameters(program, text)
    assert [found.min(), found.max()] == pytest.approx([low, high], rel=0.01)


def test_a_spreadsheets_file_gives_the_clean_result(program: Program) -> None:
    saved = ("Sample 7, by volume\n\n" + CUMULATIVE.replace(",", ";").replace(".", ",")
             .replace("diameter_um", "SIZE (µm)")).replace("\n", "\r\n")
    clean = diameters(program, CUMULATIVE)
    for encoding in ("utf-8-sig", "cp1252"):
        assert np.array_equal(diameters(program, saved.encode(encoding)), clean)


@pytest.mark.parametrize("text, setting, warning", [
    ("d_um,volume %\n10,30\n20,40\n", "speed=0", "the shares add up to 70 %"),
    ("d_um,volume_under\n20,10\n50,50\n90,90\n", "speed=0", "10 % of the spray lies beyond"),
    ("Size (um),volume\n10,1\n20,1\n", "speed=0", "sizes are taken for the bins' middles; to say"),
    ("d_um,volume\n10,1\n20,1\n40,\n", "speed=0", "sizes are taken for the bins' lower edges"),
    (EXPORTS["mastersizer 3000, cumulative"], "speed=0", "they are taken to be by volume"),
    (EXPORTS["microtrac"], "speed=0", "sizes.csv:7: ignoring the text below the table"),
    (CUMULATIVE, "dv50_um=20", "ignores dv50_um"),
    (CUMULATIVE, "diameter_um=20", "ignores size_table"),
], ids=range(8))
def test_doubts_are_told(program: Program, text: str, setting: str, warning: str) -> None:
    program.write("config.ini", SCENE)
    program.write("sizes.csv", text)
    assert warning in program.run("--print-config", "--set", f"can.a.{setting}").stderr


@pytest.mark.parametrize("text, message", [
    ("", "1: the header must name the sizes with their unit"),
    ("10,0.5\n20,0.5\n", "1: the header must name"),
    ("title\nd_um,percent\n10,100\n", '2: cannot tell whether "percent" is by volume or by number'),
    ("Distribution Base: Area\nd_um,q(%)\n10,100\n",
     "2: the file says that its shares are neither"),
    ("Radius,Volume\num,%\n10,100\n", "1: cannot tell what is meant by Radius"),
    ("Size (yd),volume\n10,100\n", "1: cannot tell what is meant by Size (yd);"),
    ("diameter_um,volume\n10,\n20,20\n40,35\n", " cannot tell whether the sizes are the bins' lower"
     " edges, middles or upper edges, as the empty share of the smallest may mean 0"),
    ("Size (um),% Volume In\n10,50\n20,50\n", " cannot tell whether the sizes are the bins' lower"),
    (SPRAYTEC + RECORD * 2, "2: there is a sample on line 2 and another on line 3"),
    (MALVERN_3000.replace("50", "60") + "7\tBlue\t40\t69.6" + "\t1" * 8,
     "1: this row seems to list sizes, but not what they are"),
    (MALVERN_3000 + "7\tBlue\t40\t5\t0\t0\t0\t0\t10\t50\t40\t0", " cannot tell whether the sizes"),
    (CUMULATIVE + "Sample 2\n" + CUMULATIVE, '52: column diameter: got "Sample 2"'),
    ("d_um,volume\n10,1\n20,n/a\n30,1\n", '3: column volume: got "n/a"'),
    ("d_um,volume\n10,1\n20,n/a\n", '3: column volume: got "n/a"'),
    ("diameter,volume\n10,100\n", "1: cannot tell what is meant by diameter;"),
    ("d_um,Volume density\n10,1\n", "1: cannot tell what is meant by Volume density;"),
    ("d_um,volume (%/um)\n10,1\n", "1: cannot tell what is meant by volume (%/um);"),
    ("radius_um,volume\n10,1\n", "1: cannot tell what is meant by radius_um;"),
    ("d_um,volume %\n10,5\n20,60\n40,100\n", " the shares add up to 165 % and look cumul"),
    ("d_um;volume\n10;1\n1.000,00;1\n",
     '3: column diameter: got "1.000,00", expected a number with no thousands separator'),
    ("d_um,volume,mass\n10,1,1\n", "1: column volume comes twice"),
    ("d_um,volume\n10,-1\n", "2: column volume: got -1, expected 0 to"),
    ("d_um,volume\n10,nan\n", '2: column volume: got "nan"'),
    ("d_um,volume\n10,1\n20,\n30,1\n", "4: column volume is empty for the size before"),
    ("d_um,volume\n10,1\n,1\n", "3: column diameter is empty"),
    ("d_um,volume\n10,1\n10,1\n", "3: the size 10 um comes twice"),
    ("d_um,volume\n10,1\n30,1\n20,1\n", "4: 20 um is out of order"),
    ("lower_um,upper_um,volume\n10,30,1\n20,40,1\n", "3: the bin overlaps"),
    ("lower_um,upper_um,volume\n30,10,1\n", "2: the lower edge, 30 um, is above"),
    ("d_um;count\n10;1,900\n20;300\n", " cannot tell whether a count is 1.900 or 1900"),
    ("d_um,volume\n10,0\n20,0\n", " the table holds no droplets"),
    ("d_um,volume_under\n10,0\n20,100\n30,5\n", " the header says that the shares are cumulative"),
    ("d_um,volume_under\n10,0\n20,40\n", " 60 % of the spray lies beyond one end"),
    ("d_mm,volume\n10,1\n20,1\n", " 100 % of the volume is in bins beyond the limits"),
])
def test_bad_table_is_explained(program: Program, text: str, message: str) -> None:
    program.write("config.ini", SCENE)
    program.write("sizes.csv", text)
    assert f"aerosol_sim: sizes.csv:{message}" in program.refusal("--frames", "1")
