"""--open and the undoing of a clear carry on with a take, which still replays whole."""

import shutil
import signal
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from conftest import REPOSITORY, Program
from replaying import (BLANK, OUTPUTS, RECORD, assert_replay_matches, assert_replays_as_saved,
                       automatic_takes, colors, film, replay)
from window_driver import RED, Window, open_window, wait_for

REPLAYING = "saved painting is missing or out of date"
OLD_TAKE = REPOSITORY / "tests/data/format-1/take-with-stencil"
SITTING = """[take]
format = 2
sitting = {number}
start_frame = {frame}
[simulation]
max_age_s = 0.05
[paper]
resolution = 32
"""


def paint(window: Window, y: int) -> None:
    """Also saves a picture, once the air is clear."""
    window.drag((330, y), (450, y))
    window.step(15)


def reopen(program: Program, take: str | Path = "take") -> bool:
    """Writes the outputs of the opened take, once its drips stand. True if that took a replay."""
    return REPLAYING in program.run("--open", take, "--headless", *OUTPUTS).stderr


def contents(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def add_sitting(program: Program, number: int, cans: int = 1) -> Path:
    """Its cans spray for a tenth of a second."""
    can = f"rate = 600\nstart_s = {number - 1}\nstop_s = {number - 0.9}\n"
    return program.write(f"take/sitting-{number}.ini" if number > 1 else "take/config.ini",
                         SITTING.format(number=number, frame=60 * (number - 1))
                         + "".join(f"[can.c{i}]\n{can}" for i in range(cans)))


def test_a_take_is_painted_on(program: Program, display: str) -> None:
    with open_window(program, display, BLANK) as window:
        paint(window, 250)
        window.drag((330, 280), (450, 280))
        window.step(2)
        assert window.quit()["particles"]["airborne"] > 0
    [take] = automatic_takes(program)
    with open_window(program, display, "", "--open", "last", *OUTPUTS) as window:
        window.step(1)
        assert "in use by another window" in program.refusal("--open", take)
        assert not (take / "sitting-2.ini").exists()
        window.xdotool("key", "6")
        paint(window, 265)
        window.quit()
    assert REPLAYING not in window.log() and automatic_takes(program) == [take]
    left, opened, painted = (colors(program, f"painting-00{n}.png") for n in (2, 3, 4))
    assert left[..., RED].max() > 100 and (opened[..., RED] >= left[..., RED]).all()
    assert (painted != opened).any()
    assert set((take / ".automatic").read_text().split()) >= set(contents(take)) - {".automatic"}
    assert not reopen(program, take) and (colors(program) == painted).all()
    assert_replay_matches(program, take=take)

    with open_window(program, display, "", "--open", str(take)) as window:
        paint(window, 330)
        wait_for(lambda: (take / "sitting-3.ini").exists()
                 and (take / "path-3-1.csv").read_text().count(",0\n") == 2)
        window.process.send_signal(signal.SIGKILL)
        window.process.wait()
    assert reopen(program, take)
    assert abs(colors(program) - colors(program, "painting-005.png")).max() <= 1
    assert_replay_matches(program, take=take)


def test_frames_count_from_where_the_take_ended(program: Program, display: str) -> None:
    program.env["DISPLAY"] = display
    add_sitting(program, 1)
    start = program.stats("--open", "take", "--frames", "0")["frames"]
    assert start > 3
    for window in [], ["--window"]:
        assert program.stats("--open", "take", "--frames", "3", *window)["frames"] == start + 3


def has_sprayed_for(seconds: float, take: Path, pattern: str) -> bool:
    times = [float(row.split(",")[0]) for path in take.glob(pattern)
             for row in path.read_text().split("\n")[1:-1] if row[0].isdigit()]
    return bool(times) and max(times) - min(times) > seconds


@pytest.mark.slow
def test_drips_run_on_in_a_take_that_is_opened(program: Program, display: str) -> None:
    scene = ("[paper]\nsize = 0.5 0.5\nresolution = 100\ncolor = #00ff00\n"
             "[window]\nsize = 640 400\nview = face-on\n")
    for flag, paths in (("--record", "path-*.csv"), ("--open", "path-2-*.csv")):
        with open_window(program, display, scene, flag, "take", *OUTPUTS) as window:
            window.xdotool("mousemove", 400, 200, "mousedown", 1)
            wait_for(partial(has_sprayed_for, 1, program.folder / "take", paths))
            window.xdotool("mouseup", 1)
            window.step(80)
            assert window.quit()["gauge"]["run_mm"] > 1
    at_the_close = film(program)
    assert not reopen(program)
    assert abs(film(program) - at_the_close).max() > 10
    assert_replay_matches(program)

    config = program.folder / "take/config.ini"
    for lines in (22, 1):
        config.write_text("".join(config.read_text().splitlines(keepends=True)[:lines]))
        before = contents(program.folder / "take")
        assert "the take is cut short" in program.refusal("--open", "take", "--headless")
        assert contents(program.folder / "take") == before


@pytest.mark.parametrize("args", [OUTPUTS, RECORD], ids=["automatic", "named"])
def test_a_clear_is_undone_and_redone(program: Program, display: str,
                                      args: tuple[str, ...]) -> None:
    def after(*keys: str) -> None:
        window.xdotool("key", *keys)
        window.step(1)

    with open_window(program, display, BLANK, *args) as window:
        paint(window, 250)
        after("c", "c")
        paint(window, 300)
        after("z", "z")
        after("y")
        after("z")
        paint(window, 350)
        window.until_logged("no stroke to redo", lambda: window.xdotool("key", "y"))
        window.quit()
    first, blank, other, undone, redone, again, last = (
        colors(program, f"painting-00{n}.png") for n in range(1, 8))
    assert blank[..., RED].max() == 0 < other[..., RED].max() and (first != blank).any()
    assert (undone == first).all() and (redone == blank).all() and (again == first).all()
    [take] = [Path("take")] if args == RECORD else automatic_takes(program)
    assert_replay_matches(program, take=take)
    assert not reopen(program, take) and (colors(program) == last).all()


def test_an_edit_under_an_open_window_is_not_cached(program: Program, display: str) -> None:
    with open_window(program, display, BLANK, *RECORD) as window:
        paint(window, 250)
        path = program.folder / "take/path-1.csv"
        wait_for(lambda: path.read_text().count(",0\n") == 2)
        path.write_text(path.read_text().replace(",1\n", ",0\n"))
        window.quit()
    assert film(program).max() > 0
    assert reopen(program) and film(program).max() == 0


def test_the_ground_the_stencil_and_runs_replay(program: Program, display: str) -> None:
    photo = np.random.default_rng(1).integers(0, 60, (40, 40, 3), np.uint8)
    photo[..., 1] = 255
    Image.fromarray(photo).save(program.folder / "wall.jpg")
    Image.fromarray(np.indices((8, 8)).sum(axis=0) % 2 == 0).save(program.folder / "checks.png")
    scene = BLANK + "ground = wall.jpg\n"
    with open_window(program, display, scene, *RECORD) as window:
        window.until_logged("Laid", lambda: window.xdotool("type", "ochecks.png\r"))
        window.xdotool("keydown", "shift")
        window.drag((400, 300), (420, 310))
        window.xdotool("keyup", "shift", "key", "l", "l")
        paint(window, 250)
        window.until_logged("Applied", partial(program.write, "config.ini",
                                               scene + "[film]\nruns = off\n"))
        window.xdotool("key", "l")
        paint(window, 280)
        window.xdotool("key", "c", "l")  # the next take begins with the hand's stencil
        paint(window, 310)
        stats = window.quit()
    (program.folder / "wall.jpg").unlink()
    (program.folder / "checks.png").unlink()
    assert_replay_matches(program, take="take/take-2")
    assert_replays_as_saved(program, "take", 2)
    assert stats["particles"]["masked"] > 0
    assert "film.runs = off" in (program.folder / "take/changes.txt").read_text()


def test_the_cache_is_never_stale(program: Program) -> None:
    config, cache = add_sitting(program, 1), program.folder / "take/painting.cache"
    assert reopen(program) and not reopen(program)
    painted, sound = film(program), cache.read_bytes()
    shutil.copytree(config.parent, program.folder / "copy")
    assert not reopen(program, "copy/config.ini")
    for damaged in (b"", sound[:-1], sound[:-8] + bytes(8), sound[:200] + b"?" + sound[201:]):
        cache.write_bytes(damaged)
        assert reopen(program) and (film(program) == painted).all()
    config.write_text(config.read_text().replace("rate = 600", "rate = 900"))
    assert reopen(program) and (film(program) != painted).any()
    assert_replay_matches(program)


@pytest.mark.slow
def test_sittings_do_not_share_the_limit_on_cans(program: Program) -> None:
    for number in (1, 2, 3):
        add_sitting(program, number, cans=100)
        reopen(program)
    assert_replay_matches(program)
    assert replay(program, "take")["particles"]["emitted"] == pytest.approx(300 * 60, rel=0.02)


@pytest.mark.parametrize("name, old, new, message", [
    ("config.ini", "rate = 600", "rate = lots", "take/config.ini:10: can.c0.rate"),
    ("config.ini", "rate = 600", "path = gone.csv", "cannot open take/gone.csv"),
    ("sitting-3.ini", "format = 2", "format = 3", "sitting-3.ini:2: take.format: got \"3\""),
    ("sitting-3.ini", "start_frame = 120", "start_frame = 5", "a start_frame from 60"),
    ("sitting-2.ini", "", "", "cannot open take/sitting-2.ini")])
def test_a_damaged_take_is_refused(program: Program, name: str, old: str, new: str,
                                   message: str) -> None:
    for number in (1, 2, 3):
        add_sitting(program, number)
    reopen(program)
    file = program.folder / "take" / name
    file.write_text(file.read_text().replace(old, new))
    if not old:
        file.unlink()
    before = contents(file.parent)
    assert message in program.refusal("--open", "take", "--headless")
    assert contents(file.parent) == before


@pytest.mark.parametrize("args, message", [
    (["--set", "paper.resolution=64"], "paper.resolution cannot change with --open"),
    (["--set", "can.*.rate=1e6"], "use --config DIR/config.ini"),
    (["--hits", "take/path-1.csv"], "--hits and --open would both write")])
def test_opening_cannot_spoil_a_take(program: Program, args: list[str], message: str) -> None:
    add_sitting(program, 1)
    assert message in program.refusal("--open", "take", "--headless", *args)


def test_an_old_take_is_painted_on_with_runs(program: Program, display: str) -> None:
    take = Path(shutil.copytree(OLD_TAKE, program.folder / "take"))
    config = take / "config.ini"
    config.write_text(config.read_text().replace("resolution = 1280", "resolution = 128\n"
                                                 "color = #00ff00").replace("300000", "3000"))
    before = contents(take)
    with open_window(program, display, "", "--open", "take", "--set", "film.runs=on",
                     *OUTPUTS) as window:
        paint(window, 250)
        window.step(200)
        window.quit()
    assert before.items() <= contents(take).items()
    assert "runs = on" in (take / "sitting-2.ini").read_text()
    assert not reopen(program)
    assert_replay_matches(program)
