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


def write_take(program: Program) -> None:
    """A red and a blue stroke, ten seconds apart. The painter steps back between them."""
    cans = "".join(f"[can.{color}]\ncolor = {color}\nrate = 6000\nhiding_um = 1\n"
                   f"start_s = {start}\nstop_s = {start + 0.5}\nposition = {x} 0 0.2\n"
                   for color, start, x in (("#ff0000", 1, -0.2), ("#0000ff", 11, 0.2)))
    program.write("take/config.ini", "[take]\nformat = 2\n[simulation]\nmax_age_s = 0.1\n[window]\n"
                  "size = 160 96\n[paper]\nresolution = 64\n[film]\nruns = off\n" + cans)
    program.write("take/view.csv", "t,x,y,z,tx,ty,tz,fov_deg\n0,0,0,1,0,0,0,40\n5,0,0,3,0,0,0,40\n")


def test_a_take_is_filmed_as_the_painter_saw_it(program: Program) -> None:
    write_take(program)
    filmed = program.stats("--open", "take", "--video", "a.mp4", "--skip-pauses")
    assert filmed["hash"] == program.stats("--config", "take/config.ini", "--headless")["hash"]
    film = pictures(program, "a.mp4")
    white = (film.min(axis=3) > 235).mean(axis=(1, 2))
    red = (film[..., 0] - film[..., 2] > 100).sum(axis=(1, 2))
    assert 2 * 30 < len(film) < 2 * 60
    assert white[0] > 0.6 > 0.2 > white[-1]
    assert film[0, :, 20:140].min() > 235  # no can is in the way
    assert film[20, 60:, 20:80].min() < 200 and film[20, :, 100:140].min() > 200
    assert red[50] > 4 * red[-1] > 0


@pytest.mark.parametrize("args, length, blue_from", [
    ([], 1, 0.8), (["--skip-pauses"], 1, 0.45), (["--skip-pauses"], 3, 0.45)])
def test_a_film_fits_its_length(program: Program, args: list[str], length: int,
                                blue_from: float) -> None:
    write_take(program)
    program.run("--open", "take", "--video", "a.mp4", "--video-length", str(length), *args,
                "--set", "camera.position=0 0 1")
    film = pictures(program, "a.mp4")
    blue = (film[..., 2] - film[..., 0] > 100).sum(axis=(1, 2)) > 20
    assert len(film) == 60 * length and blue[-1]
    assert blue_from < blue.argmax() / len(film) < blue_from + 0.12


def test_a_damaged_view_is_refused(program: Program) -> None:
    write_take(program)
    program.write("take/view.csv", "t,x,y,z,tx,ty,tz,fov_deg\n0,0,0,1,0,0,0,400\n")
    assert "take/view.csv:2: " in program.refusal("--open", "take", "--headless", "--video=a.mp4")
