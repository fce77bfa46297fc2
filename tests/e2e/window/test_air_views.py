"""The streaks and the slice. The scenes are grey, so that whatever has a colour is air."""

from typing import Any

import numpy as np
import pytest
from PIL import Image

from conftest import Program
from shapes import box_obj
from window_driver import GREEN, open_window, wait_for

# From the side. The jet runs from column 160 to the right, along row 200.
SCENE = """
[window]
size = 640 400
[camera]
position = 1 0 0.05
target = 0 0 0.05
fov_deg = 28
[paper]
enabled = off
[can.a]
color = #808080
rate = 1e3
"""
VIEWS = ("streaks", "slice")


def add_box(program: Program, position: str, *half_size: float) -> None:
    program.write("box.obj", box_obj(*half_size))
    program.write("config.ini", SCENE + "[air]\nmodel = jet\n[part.box]\nmesh = box.obj\n"
                  f"color = #808080\ncell_mm = 20\nposition = {position}\n")


def air_in_picture(program: Program, view: str, *args: str) -> Any:
    program.run("--frames=5", f"--set=window.air={view}", "--screenshot=air.png", *args)
    pixels = np.asarray(Image.open(program.folder / "air.png").convert("RGB")).astype(int)
    is_air = np.ptp(pixels, axis=2) > 30
    is_air[:80, 440:] = False  # the legend
    return is_air


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_changes_the_picture_and_not_the_hash(program: Program, view: str) -> None:
    program.write("config.ini", SCENE + "[air]\nmodel = solved\n")
    assert not air_in_picture(program, "off").any()
    assert air_in_picture(program, view)[180:220, 170:500].mean() > 0.1
    shown = program.stats("--frames=8", "--draw", f"--set=window.air={view}")
    assert shown["hash"] == program.stats("--frames=8")["hash"]


@pytest.mark.parametrize("height", (400, 1600))
@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.slow
def test_a_part_hides_the_air_only_from_in_front(program: Program, view: str, height: int) -> None:
    scale = height // 400
    middle = np.s_[180 * scale:220 * scale, 300 * scale:340 * scale]
    size = f"--set=window.size={640 * scale} {height}"
    add_box(program, "0.5 0 0.05", 0.005, 0.02, 0.02)
    assert not air_in_picture(program, view, size)[middle].any()
    add_box(program, "-0.5 0 0.05", 0.005, 0.06, 0.06)
    assert air_in_picture(program, view, size)[middle].any()


def test_streaks_stop_at_a_thin_plate(program: Program) -> None:
    # Seen edge on, at column 320.
    add_box(program, "0 0 0.05", 0.3, 0.3, 0.0002)
    is_air = air_in_picture(program, "streaks")
    assert is_air[:, 319].sum() > 50 and not is_air[:, 322].any()


def test_streaks_show_a_wind_with_no_can_spraying(program: Program) -> None:
    add_box(program, "0 0 0.05", 0.03, 0.03, 0.03)
    assert not air_in_picture(program, "streaks", "--set=can.a.start_s=9").any()
    assert air_in_picture(program, "streaks", "--set=can.a.start_s=9",
                          "--set=air.wind=0 -1 0").sum() > 1000


def test_the_key_and_an_edit_choose_the_view(program: Program, display: str) -> None:
    scene = "[paper]\ncolor = #00ff00\n[can.a]\nrate = 1e3\n[window]\nsize = 640 400\n"
    with open_window(program, display, scene) as window:
        window.pause()
        wait_for(window.is_still)
        seen = [window.grab()]
        for _ in VIEWS:
            window.xdotool("key", "a")
            wait_for(lambda: all((window.grab() != before).any() for before in seen))
            wait_for(window.is_still)
            seen.append(window.grab())
        window.xdotool("key", "a")
        wait_for(lambda: (window.grab() == seen[0]).all())
        green = window.area(GREEN)
        program.write("config.ini", scene + "air = slice\n")
        wait_for(lambda: window.area(GREEN) < green / 2)  # dimmed
        window.quit()
