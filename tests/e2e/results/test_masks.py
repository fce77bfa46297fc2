"""role = mask: a part whose paint is waste."""

import csv

import pytest
from conftest import Program

# The shield comes first, and hides the left half of the panel.
SCENE = """[simulation]
max_age_s = 0.2
[air]
model = jet
[paper]
size = 0.2 0.2
resolution = 100
center = 0 0 -0.05
[can.a]
position = 0 0 0.15
rate = 1e5
stop_s = 0.1
[part.shield]
mesh = sheet.obj
position = -0.05 0 0.01
cell_mm = 2
role = mask
"""
PANEL = "[part.panel]\nmesh = sheet.obj\ncell_mm = 2\n"
SHEET = "v -.05 -.05 0\nv .05 -.05 0\nv .05 .05 0\nv -.05 .05 0\nf 1 2 3 4\n"


@pytest.fixture(autouse=True)
def sheet(program: Program) -> None:
    program.write("sheet.obj", SHEET)


def test_a_mask_catches_what_a_part_would_and_that_is_waste(program: Program) -> None:
    program.write("config.ini", SCENE + PANEL)
    masked = program.stats("--headless", "--hits", "hits.csv", "--report", "report.html")
    coated = program.stats("--headless", "--set", "part.shield.role=part")
    shield = coated["parts"]["shield"]["transfer_efficiency"]
    count = masked["particles"]
    assert shield > 0.2 and list(masked["parts"]) == ["panel"]
    assert count["masked"] == coated["particles"]["on_parts"] - count["on_parts"]
    assert masked["parts"]["panel"]["gauge"]["mean_um"] == (
        coated["parts"]["panel"]["gauge"]["mean_um"])
    assert masked["transfer_efficiency"] == pytest.approx(coated["transfer_efficiency"] - shield)
    assert masked["job"]["wasted_g"] == pytest.approx(
        coated["job"]["wasted_g"] + shield * masked["paint"]["used_g"])
    with open(program.folder / "hits.csv") as file:
        assert [row["surface"] for row in csv.DictReader(file)].count("shield") == count["masked"]
    page = (program.folder / "report.html").read_text()
    assert "Solids on masks" in page and "Part panel" in page and "Part shield" not in page


def test_behind_masks_alone_the_paper_is_the_job(program: Program) -> None:
    program.write("config.ini", SCENE)
    stats = program.stats("--headless", "--report", "report.html")
    assert stats["parts"] == {}
    assert stats["job"]["transfer_efficiency"] == pytest.approx(stats["transfer_efficiency"])
    assert stats["transfer_efficiency"] > 0.1
    result = program.run("--headless")
    assert "on masks" in result.stdout + result.stderr
