"""--video: a picture for each simulated frame, kept or discarded with the other outputs."""

import json
import os
import signal
import subprocess
from typing import Any

import numpy as np
import pytest
from conftest import Program

SCENE = """[window]
size = 160 96
[paper]
resolution = 64
[can.red]
color = #ff0000
rate = 6000
cone_deg = 60
flow_g_s = 20
hiding_um = 1
"""


@pytest.fixture(autouse=True)
def scene(program: Program) -> None:
    program.write("config.ini", SCENE)


def pictures(program: Program, name: str) -> Any:
    command = ["ffmpeg", "-v", "error", "-i", name, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    raw = subprocess.run(command, cwd=program.folder, stdout=subprocess.PIPE, check=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, 96, 160, 3).astype(int)


@pytest.mark.parametrize("name, count", [("a.mp4", 30), ("a.WEBM", 30), ("a.gif", 10)])
def test_film_shows_the_paint_growing(program: Program, name: str, count: int) -> None:
    filmed = program.stats("--frames", "30", "--video", name)
    assert filmed["hash"] == program.stats("--frames", "30")["hash"]
    film = pictures(program, name)
    red = (film[..., 0] - film[..., 2] > 100).sum(axis=(1, 2))
    assert len(film) == count
    assert red[-1] > red[0] + 100


def test_window_films_every_frame(program: Program, display: str) -> None:
    program.run("--frames", "20", "--video", "headless.mp4")
    program.env["DISPLAY"] = display
    program.run("--frames", "20", "--window", "--video", "window.mp4")
    shown, headless = pictures(program, "window.mp4"), pictures(program, "headless.mp4")
    assert len(shown) == 20
    assert np.abs(shown - headless).mean() < 2


def test_no_frames_give_the_empty_scene(program: Program) -> None:
    program.run("--frames", "0", "--video", "a.mp4")
    assert len(pictures(program, "a.mp4")) == 1


def test_ctrl_c_keeps_the_film_so_far(program: Program) -> None:
    with program.start("--frames", "1e15", "--video", "a.mp4", "--stats", "stats.json",
                       "--hits", "-", start_new_session=True) as run:
        try:
            assert run.stdout and run.stdout.readline()
            os.killpg(run.pid, signal.SIGINT)  # a terminal tells the whole group
            run.stdout.read()
            assert run.wait() == 130
        finally:
            run.kill()
    frames = json.loads((program.folder / "stats.json").read_text())["frames"]
    assert len(pictures(program, "a.mp4")) == frames > 0


def test_missing_ffmpeg_is_refused_before_the_run(program: Program) -> None:
    program.env["PATH"] = str(program.folder)
    assert "ffmpeg" in program.refusal("--frames", "1e15", "--video", "a.mp4")
    assert os.listdir(program.folder) == ["config.ini"]


def test_failing_ffmpeg_ends_the_run_and_spares_the_rest(program: Program) -> None:
    script = '#!/bin/sh\ncase "$*" in *-version*) exit 0;; esac\necho no encoder >&2\nexit 1\n'
    program.write("bin/ffmpeg", script).chmod(0o755)
    program.env["PATH"] = str(program.folder / "bin")
    old = program.write("a.mp4", "precious")
    result = program.run("--frames", "1e15", "--video", "a.mp4", "--paper", "a.png", status=1)
    assert result.stderr.count("no encoder") == 1
    assert old.read_text() == "precious"
    assert set(os.listdir(program.folder)) == {"config.ini", "bin", "a.mp4", "a.png"}
