"""Colours, flow and cone from the hand, and the view that a painter works in."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from conftest import Program
from replaying import BLANK, RECORD, assert_replay_matches, colors
from window_driver import Window, open_window, wait_for

# Where the mixer's controls are on the screen.
SHADES_TOP_RIGHT, HUES_LEFT, HUES_WIDTH, HUES_Y, FLOW_Y = (249, 213), 94, 153, 316, 377


def eyedropper(window: Window, x: int, y: int) -> list[int]:
    window.until_logged("Took #", lambda: window.xdotool("mousemove", x, y, "key", "e"))
    return list(bytes.fromhex(window.log().rsplit("Took #")[-1][:6]))


def paper_box(window: Window) -> Any:
    """The left, top, right and bottom of the paper, and how much of that box is green."""
    green = (window.grab() == (0, 255, 0)).all(axis=2)
    rows, columns = np.nonzero(green)
    left, top, right, bottom = columns.min(), rows.min(), columns.max(), rows.max()
    return np.array([left, top, right, bottom]), green[top:bottom + 1, left:right + 1].mean()


def can_settings(program: Program) -> list[dict[str, str]]:
    printed = program.run("--config", "take/config.ini", "--print-config").stdout
    return [dict(re.findall(r"^(\w+) = (\S+)", section, re.MULTILINE))
            for section in printed.split("[can.")[1:]]


def test_colours_come_from_the_palette_the_prompt_the_mixer_and_the_paper(program: Program,
                                                                          display: str) -> None:
    scene = BLANK + "[hand]\npalette = #102030 #c86432, navy # three\nhiding_um = 0.1\n"
    with open_window(program, display, scene, *RECORD) as window:
        window.xdotool("key", "v", "2", "9")  # the palette has no ninth
        window.xdotool("mousemove", 330, 220, "click", 1)
        window.answer("x", "8040c0")
        window.until_logged("expected #rrggbb", lambda: window.answer("x", "mauve"))
        window.xdotool("mousemove", 470, 220, "click", 1)
        window.xdotool("key", "k", "mousemove", *SHADES_TOP_RIGHT, "click", 1,
                       "mousemove", HUES_LEFT + HUES_WIDTH * 2 // 3, HUES_Y, "click", 1,
                       "key", "Escape", "mousemove", 330, 380, "click", 1)
        window.step(15)
        taken = eyedropper(window, 330, 220)
        window.xdotool("mousemove", 470, 380, "click", 1)
        window.step(15)
        window.quit()
    assert abs(np.array(taken) - (0xc8, 0x64, 0x32)).max() <= 3
    assert [can["color"] for can in can_settings(program)][:3] == ["#c86432", "#8040c0", "#0000ff"]
    # The last dab has the eyedropper's red in it, which the mixer's blue had not.
    assert colors(program)[85:100, 80:96, 0].max() > 20
    assert_replay_matches(program)


def test_the_eyedropper_takes_a_parts_colour_without_its_light(program: Program,
                                                               display: str) -> None:
    program.write("plate.obj", "v 0 0 0.1\nv 0.4 0 0.3\nv 0 0.4 0.1\nf 1 2 3\n")
    scene = BLANK + "[part.plate]\nmesh = plate.obj\ncolor = #4080c0\n"
    with open_window(program, display, scene) as window:
        window.xdotool("key", "v")
        assert abs(np.array(eyedropper(window, 430, 270)) - (0x40, 0x80, 0xc0)).max() <= 1
        window.until_logged("Point at", lambda: window.xdotool("mousemove", 700, 300, "key", "e"))
        window.quit()


def test_flow_and_cone_follow_the_keys_and_the_sliders(program: Program, display: str) -> None:
    with open_window(program, display, BLANK, *RECORD) as window:
        window.xdotool("key", "f", "f", "f", *["shift+w"] * 4, "click", 1)
        window.xdotool("key", "k", "mousemove", 150, FLOW_Y, "mousedown", 1, "mousemove", 0, 0,
                       "mouseup", 1, "mousemove", 400, 300, "click", 1)
        window.step(5)
        window.quit()
    assert [(can["flow_g_s"], can["cone_deg"]) for can in can_settings(program)] == [
        ("7", "13"), ("0.22", "13")]


def test_more_colours_than_a_scene_has_cans_are_painted_and_replayed(program: Program,
                                                                     display: str) -> None:
    rows = 1 if program.is_sanitized else 15  # of 18 colours

    def refills() -> int:
        changes = program.folder / "take/changes.txt"
        return changes.read_text().count(".color") if changes.exists() else 0

    with open_window(program, display, BLANK, *RECORD) as window:
        window.xdotool("key", "v", "k")
        click = ("click", "--delay", "0", "1")
        window.xdotool(*[word for row, column in np.ndindex(rows, 18) for word in (
            "mousemove", str(240 - 6 * column), str(220 + 4 * row), *click,
            "mousemove", str(280 + 14 * column), str(180 + 16 * row), *click)])
        wait_for(lambda: refills() == 18 * rows - 8)
        window.step(10)
        stats = window.quit()
    assert len(stats["cans"]) == 8
    assert_replay_matches(program)


def test_zoom_keeps_the_point_under_the_pointer_and_a_pan_follows_it(program: Program,
                                                                     display: str) -> None:
    with open_window(program, display, BLANK) as window:
        def box_after(*args: str | int) -> Any:
            window.xdotool(*args, "mousemove", 0, 0)
            window.step(1)
            wait_for(window.is_still)
            return paper_box(window)[0]

        start = box_after("key", "v", "h")
        pointer = np.array([300, 200] * 2)
        zoomed = box_after("mousemove", *pointer[:2], "keydown", "ctrl", "click", "--repeat", 6,
                           "--delay", 5, 5, "keyup", "ctrl")
        assert abs(zoomed - (pointer + (start - pointer) / 1.12**6)).max() <= 2
        panned = box_after("mousemove", 350, 250, "mousedown", 2, "mousemove", 450, 280,
                           "mouseup", 2, "keydown", "ctrl", "mousedown", 1, "mousemove", 470, 260,
                           "mouseup", 1, "keyup", "ctrl")
        assert abs(panned - zoomed - [120, 10] * 2).max() <= 1
        assert window.quit()["cans"] == {}


def test_the_blank_sheet_opens_face_on_with_nothing_over_it(program: Program, display: str,
                                                            repository: Path) -> None:
    scene = (repository / "assets/blank.ini").read_text()
    with open_window(program, display, scene, "--set=paper.color=#00ff00",
                     "--set=window.size=800 600") as window:
        window.xdotool("mousemove", 5, 595)
        window.pause()
        (left, top, right, bottom), green_share = paper_box(window)
        window.quit()
    assert green_share == 1
    assert right - left > 550 and abs((right - left) * 9 / 16 - (bottom - top)) <= 2
