"""Flags, progress, and the stated limits."""

import os
import pty
import re
import resource
import select
from pathlib import Path
from typing import Any

import pytest
from conftest import Program


@pytest.fixture
def capped(program: Program) -> dict[str, Any]:
    """Options that run the program in 1 GB, and end it after 20 s of processor time."""
    if program.is_sanitized:
        pytest.skip("ASan needs terabytes of address space")

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    return {"preexec_fn": cap}


@pytest.mark.parametrize("args, message", [
    (["--frmes", "1"], "unknown option --frmes; did you mean --frames?"),
    (["--frames"], "--frames needs N"),
    (["--frames", "-1"], '--frames: got "-1", expected a whole number'),
    (["--stats", "--headless"], "--stats needs FILE"),
    (["--draw=1"], "--draw takes no value"),
    (["scene.ini"], "give a scene with --config FILE"),
    (["--config", "gone.ini"], "cannot open gone.ini: No such file or directory"),
    (["--config", "."], "Is a directory"),
    (["--paper", "a.png", "--paper", "b.png"], "--paper may be given only once"),
    (["--window", "--headless"], "exclude each other"),
    (["--set", "rate=1.5"], "--set rate=1.5: expected SECTION.KEY=VALUE"),
    (["--threads", "0"], 'command line: simulation.threads: got "0"'),
    (["--backend", "cuda", "--frames", "1"], "command line: simulation.backend: "),
    (["--open", "last"], "--open last: there is no take in"),
    (["--open", "gone"], "cannot open the take gone: No such file or directory"),
    (["--open", ".", "--headless"], "config.ini is not part of a take"),
    (["--open", "a", "--record", "b"], "--open and --record exclude each other"),
    (["--skip-pauses"], "--skip-pauses needs --video"),
    (["--video-length", "0"], "expected a number of seconds above 0"),
    (["--can", "a"], "--can needs --calibrate"),
    (["--headless"], "would go on for ever, because a can never stops"),
])
def test_bad_usage_is_explained(program: Program, args: list[str], message: str) -> None:
    program.write("config.ini", "[can.a]\n")
    assert message in program.refusal(*args)


def test_manual_has_every_flag(program: Program, repository: Path) -> None:
    page = (repository / "docs/command-line.md").read_text(encoding="utf-8")
    flags = re.findall(r"^  (--[a-z-]+)", program.run("--help").stdout, re.MULTILINE)
    assert "--frames" in flags
    assert [flag for flag in flags if f"`{flag}" not in page] == []


def test_version(program: Program) -> None:
    assert re.match(r"aerosol_sim \d+\.\d+\.\d+ ", program.run("--version").stdout)


def test_progress_shows_on_a_terminal(program: Program) -> None:
    screen, terminal = pty.openpty()
    shown = b""
    with program.start("--frames", "1e12", stderr=terminal) as run:
        while b"s left" not in shown and select.select([screen], [], [], 30)[0]:
            shown += os.read(screen, 4096)
        run.kill()
    os.close(screen)
    os.close(terminal)
    assert re.search(rb"frame \d+ of 1000000000000 \(0 %\), \d+ s left", shown)


def test_limit_on_cans(program: Program, capped: dict[str, Any]) -> None:
    cans = [f"[can.c{i}]\nrate = 60\n" for i in range(257)]
    program.write("config.ini", "".join(cans[:256]))
    assert program.stats("--frames", "1")["particles"]["emitted"] == 256
    program.write("config.ini", "".join(cans))
    assert ":513: a scene may have at most 256 cans" in program.refusal("--frames", "1", **capped)


def test_limit_on_the_config(program: Program, capped: dict[str, Any]) -> None:
    program.write("config.ini", ";\r\n\n" * 2**18)
    program.run("--print-config")
    program.write("config.ini", ";\r\n\n" * 2**18 + ";")
    assert "over the limit of 1 MiB" in program.refusal("--frames", "1", **capped)


def test_limit_on_path_rows(program: Program, capped: dict[str, Any]) -> None:
    program.write("config.ini", "[can.a]\npath = long.csv\n")
    path = program.write("long.csv", b"t,x,y,z\n" + b"0,0,0,1\n" * 10_000_001)
    refusal = program.refusal("--frames", "1", **capped)
    path.unlink()
    assert "long.csv:10000002: the path is over the limit of 10 million rows" in refusal


def test_more_particles_than_fit(program: Program, capped: dict[str, Any]) -> None:
    program.write("config.ini", "[can.a]\nrate = 1e12\n")
    refusal = program.refusal("--frames", "1", **capped)
    assert "config.ini:2: can.a.rate: " in refusal


@pytest.mark.parametrize("setting, message", [
    ("paper.resolution=16385", "16384"),
    ("paper.size=0.001 1000", "16384"),
    ("can.a.rate=1.1e12", "1e12"),
    ("can.a.max_particles=5e9", "particles fit"),
    # These two fit many machines, but not the cap.
    ("paper.resolution=16384", "lower resolution"),
    ("can.a.max_particles=5e7", "particles fit"),
])
def test_limit_on_a_setting(program: Program, capped: dict[str, Any], setting: str,
                            message: str) -> None:
    program.write("config.ini", "[can.a]\n")
    assert message in program.refusal("--frames", "1", "--set", setting, **capped)
