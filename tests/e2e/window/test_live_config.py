"""Editing a scene's files while the window is open."""

from typing import Any

import pytest

from conftest import Program
from replaying import BLANK
from window_driver import BLUE, RED, Window, open_window, wait_for

RED_CAN = "[can.red]\ncolor = #ff0000\nrate = 6000\nhiding_um = 1\ncone_deg = 40\n"
BLUE_CAN = "[can.blue]\ncolor = #0000ff\nrate = 6000\nhiding_um = 0.1\npath = line.csv\n"
LINE = "t,x,y,z\n0,-0.4,0.35,0.2\n0.1,0.4,0.35,0.2\n"


def save(window: Window, text: str, answer: str = "Applied", name: str = "config.ini") -> None:
    """By renaming, as editors do."""
    draft = window.program.write("draft", text)
    window.until_logged(answer, lambda: draft.replace(window.program.folder / name))


def assert_ledger_closes(stats: dict[str, Any]) -> None:
    counts = dict(stats["particles"], refused=0)
    assert counts.pop("emitted") == sum(counts.values())


def test_cans_come_and_go_and_the_painting_stays(program: Program, display: str) -> None:
    program.write("line.csv", LINE)
    with open_window(program, display, BLANK + RED_CAN, "--particles", "air.csv") as window:
        wait_for(lambda: window.area(RED) > 3000)
        blue = window.area(BLUE)
        save(window, BLANK + BLUE_CAN + RED_CAN)
        wait_for(lambda: window.area(BLUE) > blue + 500)
        window.step(20)
        window.until_logged("Applied", lambda: program.write("config.ini", BLANK + BLUE_CAN))
        stats = window.quit()
    assert list(stats["cans"]) == ["blue"] and stats["film"]["max_um"] > 1
    assert stats["cans"]["blue"]["particles"]["emitted"] == 600
    assert_ledger_closes(stats)
    in_the_air = (program.folder / "air.csv").read_text().splitlines()[1:]
    assert len(in_the_air) == stats["particles"]["airborne"] > 0
    assert all(row.startswith(",") for row in in_the_air)


def test_only_a_new_path_or_timing_plays_again(program: Program, display: str) -> None:
    program.write("line.csv", LINE)
    with open_window(program, display, BLANK + BLUE_CAN) as window:
        window.step(10)
        save(window, LINE.replace("0.35", "0"), name="line.csv")
        window.step(3)
        save(window, BLANK + BLUE_CAN + "flow_g_s = 2\n")
        window.step(10)
        assert window.quit()["particles"]["emitted"] == pytest.approx(1200, abs=1)


def test_overrides_stay_in_force(program: Program, display: str) -> None:
    with open_window(program, display, BLANK + RED_CAN, "--set", "can.*.rate=60") as window:
        save(window, BLANK + RED_CAN.replace("6000", "9000"))
        window.step(10)
        stats = window.quit()
    assert stats["particles"]["emitted"] == stats["frames"]


@pytest.mark.parametrize("edit, cause", [
    (BLANK + RED_CAN + "speed = fast\n", "config.ini:14: can.red.speed"),
    (BLANK + RED_CAN + "max_particles = 1e15\n", "are free"),
    (BLANK.replace("128", "64") + RED_CAN, "paper"),
], ids=["typo", "too large", "paper"])
def test_a_bad_edit_is_shown_and_the_old_scene_runs_on(program: Program, display: str, edit: str,
                                                       cause: str) -> None:
    def shows_fault() -> bool:
        return bool((window.grab() == (255, 110, 100)).all(axis=2).sum() > 50)

    with open_window(program, display, BLANK + RED_CAN) as window:
        assert not shows_fault()
        save(window, edit, "The old scene runs on")
        assert cause in window.log()
        wait_for(shows_fault)
        window.step(10)
        save(window, BLANK + RED_CAN)
        wait_for(lambda: not shows_fault())
        stats = window.quit()
    assert stats["particles"]["emitted"] == 100 * stats["frames"]


def test_a_missing_path_is_picked_up_when_it_appears(program: Program, display: str) -> None:
    with open_window(program, display, BLANK) as window:
        save(window, BLANK + BLUE_CAN, "cannot open line.csv")
        save(window, LINE, name="line.csv")
        window.step(10)
        assert window.quit()["particles"]["emitted"] == 600
