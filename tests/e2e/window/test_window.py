"""The window's pace, camera and views."""

import signal
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from PIL import Image

from conftest import REPOSITORY, Program
from window_driver import GREEN, RED, Window, open_window, wait_for

SCENE = """
[window]
size = 640 400
[paper]
resolution = 128
color = #00ff00
[can.red]
color = #ff0000
rate = 2e4
hiding_um = 1
cone_deg = 40
"""


@pytest.fixture
def window(program: Program, display: str) -> Iterator[Window]:
    with open_window(program, display, SCENE) as opened:
        yield opened


def test_no_display_points_to_frames(program: Program) -> None:
    message = program.refusal()
    assert "no display" in message and "--frames" in message


def test_a_window_is_paced_and_paints_what_a_headless_run_does(program: Program,
                                                               display: str) -> None:
    program.write("config.ini", SCENE)
    headless = program.stats("--frames", "60")
    program.env["DISPLAY"] = display
    start = time.monotonic()
    shown = program.stats("--frames", "60", "--window")
    assert time.monotonic() - start > 59 / 60
    assert (shown["frames"], shown["hash"]) == (60, headless["hash"])


def test_pause_and_single_step(window: Window) -> None:
    window.pause()
    assert window.is_still()
    before = window.grab()
    window.xdotool("key", "n")
    wait_for(lambda: (window.grab() != before).any())
    wait_for(window.is_still)
    window.xdotool("key", "space")
    wait_for(lambda: not window.is_still())
    window.xdotool("key", "Escape")
    assert window.finish()["frames"] > 1


def test_clear_empties_the_paper_and_keeps_the_ledger(window: Window) -> None:
    wait_for(lambda: window.area(RED) > 2500)
    window.pause()
    painted = window.area(GREEN)
    window.xdotool("key", "c")
    wait_for(lambda: window.area(GREEN) > painted + 500)
    window.xdotool("key", "q")
    stats = window.finish()
    assert stats["film"]["max_um"] == 0 and stats["particles"]["on_paper"] > 0


@pytest.mark.parametrize("give", [Window.xdotool, Window.in_one_late_frame], ids=["live", "late"])
@pytest.mark.parametrize("gesture, grows", [
    ("mousedown 3 mousemove_relative -- -120 0 mouseup 3 mousemove 400 300", False),
    ("key --repeat 25 Right", False),
    ("keydown ctrl click --repeat 3 --delay 20 4 keyup ctrl", True),
    ("key minus minus minus", False),
], ids=["drag", "arrow", "wheel", "minus"])
def test_the_camera_moves_and_resets(window: Window, give: Callable[..., Any], gesture: str,
                                     grows: bool) -> None:
    window.pause()
    before, area = window.grab(), window.area(GREEN)
    give(window, *gesture.split())
    wait_for(lambda: window.area(GREEN) > 1.2 * area if grows else window.area(GREEN) < 0.8 * area)
    window.xdotool("key", "r")
    wait_for(lambda: (window.grab() == before).all())


def test_a_held_arrow_key_keeps_orbiting(window: Window) -> None:
    window.pause()
    area = window.area(GREEN)
    window.xdotool("keydown", "Right")
    try:
        wait_for(lambda: window.area(GREEN) < 0.8 * area)
    finally:
        window.xdotool("keyup", "Right")
    wait_for(window.is_still)


def test_ctrl_changes_only_the_notches_that_come_after_it(window: Window) -> None:
    window.pause()
    before = window.grab()
    window.in_one_late_frame("click", 5, "keydown", "ctrl")
    try:
        wait_for(lambda: (window.grab() != before).any())
    finally:
        window.xdotool("keyup", "ctrl")
    window.xdotool("click", 4)
    wait_for(lambda: (window.grab() == before).all())


def test_a_paused_scene_is_not_called_slowed(window: Window) -> None:
    window.pause()
    before = window.grab()
    window.xdotool("key", "v")
    wait_for(lambda: (window.grab() != before).any())
    window.in_one_late_frame("sleep", 1, "key", "v")
    wait_for(lambda: (window.grab() == before).all())


@pytest.mark.parametrize("there, back", [
    ("question", "Escape"), ("v", "v"), ("t", "t"), ("p", "p p"), ("m", "m m"), ("h", "h"),
    ("4", "1"), ("Tab", "Tab Tab"),
])
def test_a_view_comes_and_goes(window: Window, there: str, back: str) -> None:
    window.pause()
    before = window.grab()
    window.xdotool("key", there)
    wait_for(lambda: (window.grab() != before).any())
    window.xdotool("key", *back.split())
    wait_for(lambda: (window.grab() == before).all())


def test_slow_motion_holds_the_clock_back(program: Program, display: str) -> None:
    start = time.monotonic()
    with open_window(program, display, SCENE) as window:
        window.xdotool("key", "m", "m")
        window.until_logged("Saved", lambda: window.xdotool("key", "s"))
        slowed = time.monotonic()
        time.sleep(2)
        frames = window.quit()["frames"]
    assert frames < 60 * (slowed - start) + 60 / 16 * (time.monotonic() - slowed) + 2


def test_the_picture_follows_the_window(program: Program, display: str) -> None:
    with open_window(program, display, SCENE, "--screenshot", "last.png") as window:
        window.xdotool("windowsize", "--sync", window.id, 1, 1)
        wait_for(lambda: window.area(GREEN) < 2)
        window.xdotool("windowsize", "--sync", window.id, 333, 451)
        wait_for(lambda: window.area(GREEN) > 10000)
        window.process.send_signal(signal.SIGINT)
        window.finish(status=128 + signal.SIGINT)
    with Image.open(program.folder / "last.png") as picture:
        assert picture.size == (333, 451)


def test_a_minimised_window_comes_back(window: Window) -> None:
    window.xdotool("windowunmap", "--sync", window.id, "sleep", 0.2, "windowmap", window.id)
    wait_for(lambda: window.area(GREEN) > 10000)
    wait_for(lambda: not window.is_still())


@pytest.mark.parametrize("scene", sorted((REPOSITORY / "assets").glob("*.ini")),
                         ids=lambda path: path.stem)
@pytest.mark.slow
def test_the_example_scenes_paint(program: Program, scene: Path) -> None:
    smaller = []
    if scene.stem == "gpu":
        smaller = ["--backend", "cpu", "--set", "paper.resolution=256"]
        smaller += [f"--set=can.{name}.rate=1e4" for name in ("yellow", "pink", "blue")]
    # The others have cans that start late.
    frames = {"turntable": 36, "gun": 90, "vase": 90}.get(scene.stem, 360)
    surface = "on_parts" if scene.stem == "turntable" else "on_paper"
    stats = program.stats("--config", scene, f"--frames={frames}", *smaller)
    assert all(can["particles"][surface] > 0 for can in stats["cans"].values())
    assert stats["particles"]["refused"] == 0
