"""The cap presets, and the lines that they draw."""

import re

import pytest
from conftest import Program
from fit_caps import draw_line, presets, width_of


@pytest.mark.parametrize("cap", ["skinny", "standard", "fat"])
def test_one_pass_covers_a_line_of_the_stated_width(program: Program, cap: str) -> None:
    distance, width = presets()[cap]
    grey = draw_line(program, cap, distance)
    assert width_of(grey) == pytest.approx(width, rel=0.1)
    assert grey[148:152].mean() < 16


@pytest.mark.parametrize("keys", ["cap = Fat\ncone_deg = 20", "cone_deg = 20\ncap = fat"])
def test_given_keys_win_in_any_order(program: Program, keys: str) -> None:
    program.write("config.ini", f"[can.plain]\n[can.a]\n{keys}\n")
    printed = program.run("--print-config").stdout
    values = re.findall(r"^(?:cap|cone_deg|flow_g_s|dv50_um) = (\S+)", printed, re.MULTILINE)
    assert values == ["none", "20", "0.8", "55", "fat", "20", "6", "75"]
    program.write("config.ini", printed)
    assert program.run("--print-config").stdout == printed
