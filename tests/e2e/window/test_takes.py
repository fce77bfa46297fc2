"""Every window keeps its take, within a limit on the disk that only it is held to."""

import fcntl
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest
from PIL import Image

from conftest import Program
from replaying import (BLANK, OUTPUTS, RECORD, assert_replay_matches, assert_replays_as_saved,
                       automatic_takes, colors, replay)
from window_driver import RED, Window, open_window, wait_for

MIB = 1 << 20


def paint(window: Window, y: int = 250) -> None:
    """Also saves a picture, once the air is clear."""
    window.drag((330, y), (450, y))
    window.step(15)


def told_takes(window: Window, news: str) -> list[Path]:
    commands = re.findall(f"{news}. To replay it: (.*)", window.log())
    return [Path(shlex.split(command)[2]).parent for command in commands]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_a_take_outlives_its_window(program: Program, display: str, ending: int) -> None:
    del program.env["XDG_STATE_HOME"]
    program.env["HOME"] = str(program.folder / "Zoë's home")
    with open_window(program, display, BLANK) as window:
        paint(window)
        [take] = told_takes(window, "Keeping this take")
        wait_for(lambda: (take / "config.ini").exists()
                 and (take / "path-1.csv").read_text().count(",0\n") == 2)  # at rest, and released
        window.process.send_signal(ending)
        window.process.wait()
    assert take.parent == program.folder / "Zoë's home/.local/state/aerosol_sim"
    assert told_takes(window, "The take is kept") == ([] if ending == signal.SIGKILL else [take])
    assert_replays_as_saved(program, take, 1)


def test_only_takes_with_a_stroke_are_kept(program: Program, display: str) -> None:
    with open_window(program, display, BLANK + "[can.a]\nrate = 6000\n") as window:
        window.xdotool("key", "c")
        window.step(5)
        assert automatic_takes(program) == []
        paint(window)
        assert len(automatic_takes(program)) == 1
        window.xdotool("key", "z")
        window.quit()
    assert automatic_takes(program) == []


@pytest.mark.parametrize("args", [[], ["--record", "mine"]], ids=["automatic", "named"])
def test_clearing_keeps_the_take_and_begins_another(program: Program, display: str,
                                                    args: list[str]) -> None:
    with open_window(program, display, BLANK, *args) as window:
        window.xdotool("key", "c")
        paint(window)
        window.drag((330, 280), (450, 280))
        window.xdotool("key", "c")  # only asks
        window.step(15)
        window.xdotool("key", "c")
        paint(window, 350)
        window.xdotool("key", "c")
        window.quit()
    first, second = told_takes(window, "The take is kept")
    assert automatic_takes(program) == ([] if args else [first, second])
    assert not args or (first, second) == (Path("mine"), Path("mine/take-2"))
    assert_replays_as_saved(program, first, 2)
    assert_replays_as_saved(program, second, 3)
    before, asked, after = (colors(program, f"painting-00{n}.png")[..., RED] for n in (1, 2, 3))
    assert (asked >= before).all() and after[before > 0].max() == 0


def test_a_take_has_the_mesh_and_the_resolution_that_the_window_had(program: Program,
                                                                    display: str) -> None:
    mesh = program.write("a plate.OBJ", "v 0 0 0.1\nv 0.3 0 0.1\nv 0 0.3 0.1\nf 1 2 3\n")
    scene = BLANK.replace("resolution = 128", "size = 3 0.2") + "[part.a]\nmesh = a plate.OBJ\n"
    with open_window(program, display, scene, *OUTPUTS) as window:
        window.until_logged("The old scene runs on", lambda: mesh.write_text("spoilt"))
        window.xdotool("key", "v")
        window.drag((330, 300), (450, 290))
        window.step(15)
        stats = window.quit()
    [take] = automatic_takes(program)
    assert_replay_matches(program, take=take)
    assert colors(program).shape[1] > 1024 and stats["particles"]["on_parts"] > 0


def test_painting_goes_on_where_no_take_can_be_kept(program: Program, display: str) -> None:
    obstacle = program.write("state", "not a folder")
    program.env["XDG_STATE_HOME"] = str(obstacle)
    with open_window(program, display, BLANK) as window:
        window.until_logged("is not being kept", lambda: window.drag((330, 250), (450, 250)))
        window.xdotool("key", "q")  # only asks
        window.step(15)
        obstacle.unlink()
        window.xdotool("key", "c")
        paint(window)
        window.quit()
    assert f"cannot write in {obstacle}/aerosol_sim/: Not a directory" in window.log()
    assert_replays_as_saved(program, automatic_takes(program)[0], 2)


def test_the_oldest_automatic_takes_make_room_and_nothing_else_does(program: Program,
                                                                    display: str) -> None:
    def old_take(name: str, age: int, store: Path) -> Path:
        """A copy of the window's own, with large files that take no room."""
        take = Path(shutil.copytree(own, store / name))
        listing = take / ".automatic"
        listing.write_text(listing.read_text().replace(own.name, name))
        os.truncate(take / "path-1.csv", 400 * MIB)
        os.truncate(take / "painting.cache", 200 * MIB)
        for file in take.iterdir():
            os.utime(file, (time.time() - 1000 * age,) * 2)
        return take

    with open_window(program, display, BLANK) as window:
        paint(window)
        window.until_logged("The take is kept", lambda: window.xdotool("key", "c"))
        [own] = automatic_takes(program)
        store = own.parent
        oldest, *_ = (old_take(f"take-{age}", age, store) for age in (4, 2, 1))
        older = old_take("take-0", 3, store)
        old_take("take-5", 5, store).rename(store / "take-of-mine")
        (old_take("take-6", 6, store) / "path-2.csv").write_text("the user's")
        (store / "take-7").symlink_to(old_take("take-7", 7, program.folder))
        (old_take("take-8", 8, store) / ".draft").symlink_to(program.folder / "config.ini")
        in_use = old_take("take-9", 9, store)
        for second in range(30):  # as if other windows had begun takes at the same time
            name = time.strftime("take-%Y-%m-%d-%H%M%S", time.localtime(time.time() + second))
            (store / name).mkdir(exist_ok=True)
        before = {take: set(take.iterdir()) for take in automatic_takes(program)}
        with open(in_use / ".automatic") as listing:
            fcntl.flock(listing, fcntl.LOCK_EX)
            paint(window)
            newest = told_takes(window, "Keeping this take")[1]
            with open(newest / ".automatic") as its_listing, pytest.raises(BlockingIOError):
                fcntl.flock(its_listing, fcntl.LOCK_EX | fcntl.LOCK_NB)
            window.quit()
    del before[oldest], before[older]
    before[store / "take-2"].remove(store / "take-2/painting.cache")
    assert newest not in before and replay(program, newest)["particles"]["on_paper"] > 0
    assert {take: set(take.iterdir()) for take in automatic_takes(program)
            if take != newest} == before


@pytest.mark.parametrize("key", ["y", "ctrl+y", "ctrl+shift+z"])
def test_redo_brings_back_the_very_strokes(program: Program, display: str, key: str) -> None:
    with open_window(program, display, BLANK, *RECORD) as window:
        for y in (250, 270, 290):
            paint(window, y)
        window.xdotool("key", "z", "z", "z", key, key)
        window.step(1)
        window.xdotool("key", key)
        window.step(1)
        window.until_logged("no stroke to redo", lambda: window.xdotool("key", key))
        window.xdotool("key", "z")
        paint(window, 330)
        window.until_logged("no stroke to redo", lambda: window.xdotool("key", key))
        window.quit()
    pictures = [colors(program, f"painting-00{n}.png") for n in range(1, 6)]
    assert (pictures[3] == pictures[1]).all() and (pictures[4] == pictures[2]).all()
    assert (pictures[1] != pictures[2]).any()
    assert_replay_matches(program)


def test_edits_replay_when_they_were_made(program: Program, display: str) -> None:
    stencil = Image.new("L", (8, 8), 255)
    stencil.paste(0, (0, 0, 4, 8))
    stencil.save(program.folder / "half.png")
    # Wet, it would drip if the machine is slow, and go on dripping in the replay after the end.
    can = "[can.a]\nrate = 6000\nposition = 0 0.2 0.2\ndry_s = 0\n"
    edits = ["stencil = half.png\n" + can, "[air]\nwind = 0.4 0 0\n" + can + "cone_deg = 40\n",
             "[can.b]\nrate = 3000\ncolor = blue\ndry_s = 0\n", ""]
    with open_window(program, display, BLANK + can, *RECORD) as window:
        for number, edit in enumerate(edits):
            paint(window, 250 + 25 * number)
            window.until_logged("Applied", partial(program.write, "config.ini", BLANK + edit))
        paint(window, 350)
        window.quit()
    (program.folder / "half.png").unlink()
    assert_replay_matches(program)


def test_a_gun_replays_by_volume_and_by_mass(program: Program, display: str) -> None:
    blank = BLANK + "[film]\nruns = off\n"
    can = blank + "[can.a]\nrate = 6000\nposition = 0 0.2 0.2\n"
    by_mass = can + "flow_g_s = 0.8\n"
    edits = [by_mass, can + "flow_ml_min = 90\nsolids = 0.3\n", by_mass, blank]
    with open_window(program, display, can + "flow_ml_min = 50\nsolids_by_volume = 0.4\n",
                     *RECORD) as window:
        for edit in edits:
            window.step(3)
            window.until_logged("Applied", partial(program.write, "config.ini", edit))
        paint(window, 350)
        window.quit()
    assert_replay_matches(program)


def test_a_placed_path_with_flows_replays(program: Program, display: str) -> None:
    program.write("robot.csv", "x,y,z,w,p,r,flow_g_s\n0,0,0,0,170,30,1\n20,0,0,0,190,60,0.3\n"
                               "40,0,0,0,180,0,0\n")
    can = BLANK + ("[film]\nruns = off\n[can.a]\nrate = 6000\nfan_deg = 50\npath = robot.csv\n"
                   "path_position = 0 0.2 0.2\npath_rotation_deg = 0 0 30\npath_units = mm\n")
    with open_window(program, display, can, *RECORD) as window:
        window.step(6)
        window.until_logged("Applied",
                            partial(program.write, "config.ini", can + "path_speed = 0.2\n"))
        window.step(30)
        paint(window, 350)
        window.quit()
    assert_replay_matches(program)


# Keys are pressed by their X codes, that is by their places: z is 52, s is 39, and 6 is 15.
@pytest.mark.parametrize("layout, undo", [("ru", 52), ("gr", 52), ("fr", 25), ("de", 29)])
def test_keys_work_on_any_layout(program: Program, display: str, layout: str, undo: int) -> None:
    def set_layout(name: str) -> None:
        subprocess.run(["setxkbmap", "-display", display, name], check=True)

    def press_and_save(*codes: int) -> None:
        window.until_logged("Saved", lambda: window.xdotool("key", "--delay", 0, *codes, 39))

    set_layout(layout)
    try:
        with open_window(program, display, BLANK) as window:
            press_and_save(*[15] * (layout == "fr"))  # AZERTY's minus zooms, and picks no blue
            window.drag((330, 300), (450, 300))
            press_and_save(*[57] * 15)
            press_and_save(undo)
    finally:
        set_layout("us")
    blank, painted, undone = (colors(program, f"painting-00{n}.png") for n in (1, 2, 3))
    assert painted[..., RED].max() > 100 and (undone == blank).all()


def test_a_late_take_is_not_waited_for(program: Program, display: str) -> None:
    with open_window(program, display, BLANK + "[can.a]\nrate = 6000\nstart_s = 1200\n") as window:
        window.step(70)
        assert window.quit()["particles"]["emitted"] > 0


def test_waste_counts_the_cans_that_are_gone(program: Program) -> None:
    program.write("changes.txt", "0.2 can.a = removed\n")
    program.write("config.ini", "[simulation]\nchanges = changes.txt\n[can.a]\nstop_s = 0.2\n"
                                "[can.b]\nstop_s = 0.1\n")
    stats = program.stats("--headless")
    assert stats["paint"]["wasted_g"] == pytest.approx(0.24 * (1 - stats["transfer_efficiency"]))
