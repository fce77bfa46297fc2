"""Stencils that are dropped on the window, moved, turned and lifted."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image

from conftest import Program
from file_drop import drop_file
from replaying import BLANK, RECORD, assert_replay_matches, colors
from window_driver import Window, open_window

PIXELS_PER_METRE = 360  # face-on, round the screen's middle


def write_bar(program: Program, name: str) -> Path:
    """A card three times as wide as high. Its one light pixel spares the warning."""
    bar = Image.new("L", (300, 100), 0)
    bar.putpixel((0, 0), 255)
    bar.save(program.folder / name)
    return program.folder / name


def card_box(window: Window) -> Any:
    """The card's middle from the paper's, and its size, in metres."""
    window.xdotool("mousemove", 0, 0)
    window.step(1)
    window.step(1)  # so the picture after the first is on the screen
    rows, columns = np.nonzero(window.grab()[125:425, 225:575, 0] > 60)
    left, right, top, bottom = columns.min(), columns.max() + 1, rows.min(), rows.max() + 1
    return np.array([(left + right) / 2 - 175, 175 - (top + bottom) / 2, right - left,
                     bottom - top]) / PIXELS_PER_METRE


def test_a_dropped_stencil_is_moved_turned_sized_and_lifted_and_replays(program: Program,
                                                                        display: str) -> None:
    file = write_bar(program, "a bär.png")
    with open_window(program, display, BLANK, *RECORD) as window:
        window.xdotool("key", "v", "h")
        window.until_logged("Laid a bär.png", lambda: drop_file(window, file))
        file.unlink()
        assert card_box(window) == pytest.approx([0, 0, 0.6, 0.2], abs=0.02)
        # The pointer enters first. SDL then asks which keys are down now, and on a busy machine it
        # would find a Shift that was held on entry already released.
        window.xdotool("mousemove", 400, 300, "keydown", "shift")
        window.drag((400, 300), (436, 264))
        window.xdotool("mousemove", 500, 264, "mousedown", 3, "mousemove", 436, 200, "mouseup", 3,
                       "click", "--repeat", 4, "--delay", 5, 5, "keyup", "shift")
        assert card_box(window) == pytest.approx([0.1, 0.1, 0.2 / 1.05**4, 0.6 / 1.05**4], abs=0.02)
        window.drag((300, 264), (550, 264))
        window.step(15)
        window.xdotool("key", "l")
        window.drag((300, 264), (550, 264))
        window.step(15)
        window.quit()
    masked, lifted = (colors(program, f"painting-00{n}.png")[48:55, :, 0].max(axis=0)
                      for n in (5, 6))
    assert masked[68:86].max() == 0 and masked[50:64].min() > 0 and lifted[68:86].min() > 0
    assert_replay_matches(program)


def test_a_bad_picture_leaves_the_stencil_as_it_was(program: Program, display: str) -> None:
    whole = write_bar(program, "bar.jpg").read_bytes()
    damaged = program.write("cut short.jpg", whole[:len(whole) - 100])
    with open_window(program, display, BLANK) as window:
        window.xdotool("key", "v", "h")
        window.until_logged("Laid bar.jpg", lambda: window.answer("o", "b\t"))
        before = card_box(window)
        window.until_logged("cut short.jpg: the JPEG is damaged",
                            lambda: drop_file(window, damaged))
        window.until_logged("No such file", lambda: window.answer("o", "quick.png"))
        assert (card_box(window) == before).all()
        window.quit()


def test_an_edit_of_the_config_keeps_what_the_hand_did_to_the_stencil(program: Program,
                                                                      display: str) -> None:
    write_bar(program, "bar.png")
    scene = BLANK + "stencil = bar.png\nstencil_size = 0.3 auto\n"
    with open_window(program, display, scene) as window:
        window.xdotool("key", "v", "h", "keydown", "shift")
        window.drag((400, 300), (364, 300))
        window.xdotool("keyup", "shift")
        window.step(1)
        window.until_logged("Applied", lambda: program.write("config.ini",
                                                             scene.replace("0.3 auto", "0.6 auto")))
        assert card_box(window) == pytest.approx([-0.1, 0, 0.6, 0.2], abs=0.02)
        window.quit()
