"""Drives the real window on a private Xvfb display with xdotool."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import ImageGrab

from conftest import Program

RED, GREEN, BLUE = 0, 1, 2


def wait_for(condition: Callable[[], Any]) -> None:
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "the window did not get there"
        time.sleep(0.03)


@dataclass
class Window:
    program: Program
    process: "subprocess.Popen[str]"
    id: str = ""

    def xdotool(self, *args: str | int) -> str:
        return subprocess.run(["xdotool", *map(str, args)], env=self.program.env, text=True,
                              stdout=subprocess.PIPE, timeout=20, check=True).stdout.strip()

    def grab(self) -> Any:
        return np.asarray(ImageGrab.grab(xdisplay=self.program.env["DISPLAY"])).astype(int)

    def area(self, channel: int) -> int:
        """How many pixels are strongly of one primary colour."""
        pixels = self.grab()
        return int((2 * pixels[..., channel] - pixels.sum(axis=2) > 150).sum())

    def pause(self) -> None:
        self.xdotool("key", "space")
        wait_for(lambda: "paused" in self.xdotool("getwindowname", self.id))

    def in_one_late_frame(self, *args: str | int) -> None:
        """Gives this input while the program is held up, as it is on a busy machine."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)
        self.xdotool(*args)
        self.process.send_signal(signal.SIGCONT)

    def is_still(self) -> bool:
        before = self.grab()
        time.sleep(0.25)
        return bool((self.grab() == before).all())

    def log(self) -> str:
        return (self.program.folder / "stderr.txt").read_text()

    def until_logged(self, text: str, action: Callable[[], Any]) -> None:
        seen = self.log().count(text)
        action()
        wait_for(lambda: self.log().count(text) > seen)

    def step(self, frames: int) -> None:
        """Pauses and runs these frames. Saving is what tells that the keys have arrived."""
        self.xdotool("key", "--repeat", frames, "--delay", 0, "n")
        self.until_logged("Saved", lambda: self.xdotool("key", "s"))

    def drag(self, *points: tuple[int, int]) -> None:
        moves = [word for point in points for word in ("mousemove", *point)]
        self.xdotool(*moves[:3], "mousedown", 1, *moves[3:], "mouseup", 1)

    def answer(self, key: str, text: str) -> None:
        """Types this into the prompt that the key opens."""
        self.xdotool("type", key + text)
        self.xdotool("key", "Return")

    def finish(self, status: int = 0) -> dict[str, Any]:
        out, _ = self.process.communicate(timeout=20)
        assert self.process.returncode == status, self.log()
        stats: dict[str, Any] = json.loads(out)
        return stats

    def quit(self) -> dict[str, Any]:
        self.xdotool("key", "q")
        return self.finish()


@contextmanager
def open_window(program: Program, display: str, scene: str, *args: str) -> Iterator[Window]:
    """The scene's paper must be green. The window is in the middle of a screen of 800 by 600."""
    program.env["DISPLAY"] = display
    program.env["SDL_MOUSE_FOCUS_CLICKTHROUGH"] = "1"  # or a click just after focusing is ignored
    program.write("config.ini", scene)
    with (open(program.folder / "stderr.txt", "w") as log,
          program.start("--stats", "-", *args, stderr=log) as process):
        window = Window(program, process)
        try:
            window.id = window.xdotool("search", "--sync", "--onlyvisible", "--name", "aerosol_sim")
            wait_for(lambda: window.area(GREEN) > 10000)
            window.xdotool("mousemove", 400, 300, "windowfocus", "--sync", window.id)
            yield window
        finally:
            process.kill()
            window.xdotool("mouseup", 1)
