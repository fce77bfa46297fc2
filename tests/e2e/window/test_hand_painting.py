"""Painting with the mouse, and replaying what --record kept of it."""

import resource
import signal

import numpy as np
import pytest
from PIL import Image

from conftest import Program
from replaying import BLANK, OUTPUTS, RECORD, assert_replay_matches, colors, film, replay
from window_driver import BLUE, RED, open_window, wait_for

SCRIPTED = BLANK + """
[can.still]
position = 0.3 0.3 0.2
rate = 2e4
[can.moving]
path = paths/line.csv
color = white
rate = 2e4
"""
LINE = "t,x,y,z\n0,-0.4,-0.3,0.2\n0.5,0.4,-0.3,0.2\n"


def test_a_flick_of_the_mouse_leaves_an_unbroken_line(program: Program, display: str) -> None:
    with open_window(program, display, BLANK, *OUTPUTS) as window:
        window.xdotool("key", "v")
        window.drag((280, 300), (520, 300))
        window.step(15)
        stats = window.quit()
    assert list(stats["cans"]) == ["hand-red-standard"]
    painted = film(program)
    assert painted[58:70, 28:100].sum(axis=0).min() > 0
    assert painted[48:80].sum() > 0.99 * painted.sum()


def test_paint_lands_under_the_pointer_in_the_colour_clicked(program: Program,
                                                             display: str) -> None:
    with open_window(program, display, BLANK) as window:
        window.xdotool("mousemove", 240, 487, "click", 1, "mousemove", 440, 240, "mousedown", 1)
        wait_for(lambda: window.grab()[240, 440].argmax() == BLUE)
        window.xdotool("mouseup", 1, "mousemove", 0, 0)
        window.step(15)
        assert window.grab()[240, 440].argmax() == BLUE
        assert list(window.quit()["cans"]) == ["hand-blue-standard"]


def test_the_wheel_moves_the_can(program: Program, display: str) -> None:
    with open_window(program, display, BLANK, *RECORD) as window:
        window.xdotool("click", 1, "click", "--repeat", 3, "--delay", 20, 5, "click", 1)
        window.step(5)
        window.quit()
    heights = np.loadtxt(program.folder / "take/path-1.csv", delimiter=",", skiprows=1)[:, 3]
    assert heights[-1] / heights[1] == pytest.approx(1.12**3, rel=1e-4)


def test_twenty_strokes_are_undone_and_left_out_of_the_replay(program: Program,
                                                              display: str) -> None:
    with open_window(program, display, BLANK, *RECORD) as window:
        window.xdotool("key", "v")
        window.drag((300, 200), (500, 200))
        window.step(15)
        for stroke in range(20):
            window.xdotool("key", 1 + stroke % 3)
            window.drag((300 + 10 * stroke, 180), (300 + 10 * stroke, 420))
        window.step(25)
        window.xdotool("key", "--repeat", 20, "--delay", 0, "z")
        window.step(15)
        window.xdotool("key", "2")
        window.drag((400, 180), (400, 420))
        window.step(15)
        window.quit()
    first, all_of_them, undone = (colors(program, f"painting-00{n}.png") for n in (1, 2, 3))
    assert abs(all_of_them - first).max() > 20 and abs(undone - first).max() <= 1
    assert_replay_matches(program)


def test_a_recording_stands_alone_and_can_be_repainted(program: Program, display: str) -> None:
    path = program.write("paths/line.csv", LINE)
    with open_window(program, display, SCRIPTED, *RECORD) as window:
        window.drag((330, 250), (400, 300), (450, 220))
        window.step(3)
        window.xdotool("key", "Tab", "6")
        window.drag((330, 220), (450, 350))
        window.step(15)
        stats = window.quit()
    path.unlink()
    assert_replay_matches(program, "--frames", str(stats["frames"]))
    finer = replay(program, "take", "--set", "can.*.rate=1e5", "--set", "paper.resolution=256")
    assert film(program).shape == (256, 256) and list(finer["cans"]) == list(stats["cans"])
    assert finer["cans"]["still"]["particles"]["emitted"] == pytest.approx(
        5 * stats["cans"]["still"]["particles"]["emitted"], abs=5)


def test_a_recording_holds_the_stencil(program: Program, display: str) -> None:
    stencil = Image.new("L", (2, 1), 255)
    stencil.putpixel((0, 0), 0)
    stencil.save(program.folder / "half.png")
    with open_window(program, display, BLANK + "stencil = half.png\n", *RECORD) as window:
        window.drag((330, 300), (470, 300))
        window.step(15)
        assert window.quit()["particles"]["masked"] > 0
    (program.folder / "half.png").unlink()
    assert_replay_matches(program)


def test_a_recording_that_cannot_go_on_stops_and_stays_valid(program: Program,
                                                             display: str) -> None:
    with open_window(program, display, BLANK, "--record", "take") as window:
        resource.prlimit(window.process.pid, resource.RLIMIT_FSIZE, (2000, 2000))
        window.until_logged("recording has stopped", lambda: window.xdotool("mousedown", 1))
        window.xdotool("mouseup", 1, "key", "q", "q")
        assert window.finish(status=1)["particles"]["emitted"] > 0
    assert replay(program, "take")["particles"]["on_paper"] > 0


def test_saving_overwrites_nothing(program: Program, display: str) -> None:
    earlier = program.write("painting-001.png", "mine")
    with open_window(program, display, BLANK) as window:
        window.drag((330, 250), (450, 250))
        window.step(15)
        window.quit()
    assert earlier.read_text() == "mine"
    assert colors(program, "painting-002.png")[..., RED].max() > 0


def test_the_classic_model_is_not_painted_by_hand(program: Program, display: str) -> None:
    with open_window(program, display, BLANK, "--set", "simulation.model=classic") as window:
        window.pause()
        before = window.grab()
        window.xdotool("click", 1)
        wait_for(lambda: (window.grab() != before).any())
        window.process.send_signal(signal.SIGINT)
        assert window.finish(status=128 + signal.SIGINT)["cans"] == {}


def test_what_cannot_be_recorded_is_refused(program: Program) -> None:
    earlier = program.write("take/config.ini", BLANK)
    assert "will not overwrite" in program.refusal("--record", "take")
    assert "Not a directory" in program.refusal("--record", "take/config.ini")
    assert "needs the window" in program.refusal("--record", "new", "--headless")
    assert "model = spray" in program.refusal("--record", "new", "--set=simulation.model=classic")
    assert earlier.read_text() == BLANK and not (program.folder / "new").exists()
