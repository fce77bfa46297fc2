"""No output replaces another or an input, and a killed run leaves the folder as it was."""

import os
from pathlib import Path

import pytest
from conftest import Program

SCENE = "[window]\nsize = 160 96\n[paper]\nresolution = 16\n[can.a]\nrate = 6000\n"
PART = "[part.p]\nmesh = plate.obj\n"
PLATE = "v 0 0 .01\nv .02 0 .01\nv 0 .02 .01\nf 1 2 3\n"
PATH = "t,x,y,z\n0,0,0,0.2\n1,0,0,0.2\n"
SERIES = ("--frames", "12", "--particles", "s.pvd")


@pytest.fixture(autouse=True)
def scene(program: Program) -> None:
    program.write("config.ini", SCENE + PART)
    program.write("plate.obj", PLATE)


def contents(program: Program) -> dict[Path, bytes | None]:
    return {path: path.read_bytes() if path.is_file() else None
            for path in program.folder.rglob("*")}


def refusal(program: Program, *args: str) -> str:
    before = contents(program)
    message = program.refusal(*args)
    assert contents(program) == before
    return message


@pytest.mark.parametrize("name", [
    "s_000012.vtp", "./s_000007.vtp", "here/s_000006.vtp", "link.vtp"])
def test_series_claims_every_file_that_it_may_write(program: Program, name: str) -> None:
    (program.folder / "here").symlink_to(".")
    (program.folder / "link.vtp").symlink_to("s_000006.vtp")
    message = program.refusal(*SERIES, "--part-thickness", name)
    assert f"--part-thickness and --particles would both write to {name}" in message


@pytest.mark.parametrize("name", ["s_000013.vtp", "s_12.vtp", "other/s_000012.vtp"])
def test_series_leaves_other_names_free(program: Program, name: str) -> None:
    (program.folder / "other").mkdir()
    program.run(*SERIES, "--part-thickness", name)
    assert b"part_names" in (program.folder / name).read_bytes()


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("target, message", [
    ("config.ini", "--particles would overwrite the input config.ini"),
    ("plate.obj", "--particles would overwrite the input plate.obj"),
    ("stats.json", "--stats and --particles would both write"),
    ("s.pvd", "would write twice"), ("s_000012.vtp", "would write twice")])
def test_member_that_is_a_link_is_followed(program: Program, link: type, target: str,
                                           message: str) -> None:
    (program.folder / target).touch()
    link(program.folder / target, program.folder / "s_000006.vtp")
    assert message in refusal(program, *SERIES, "--stats", "stats.json")


def test_member_that_cannot_be_written_is_refused_first(program: Program) -> None:
    (program.folder / "s_000012.vtp").mkdir()
    assert "cannot write s_000012.vtp: Is a directory" in refusal(program, *SERIES)


def test_series_keeps_links_and_permissions(program: Program) -> None:
    program.run(*SERIES)
    fresh = [(program.folder / f"s_{frame:06}.vtp").read_bytes() for frame in (6, 12)]
    linked, private = program.write("store/a.vtp", "old"), program.write("s_000012.vtp", "old")
    private.chmod(0o600)
    (program.folder / "s_000006.vtp").unlink()
    (program.folder / "s_000006.vtp").symlink_to(linked)
    program.run(*SERIES)
    assert [linked.read_bytes(), private.read_bytes()] == fresh
    assert private.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("keys, args", [
    ("path = named", ["--set=can.a.path=mine.csv", "--thickness"]),
    ("path = named", ["--set=can.*.path=none", "--hits"]),
    ("size_table = named", ["--set=can.a.size_table=none", "--stats"]),
    ("path = named", ["--sweep=can.a.path=mine.csv", "--report"]),
    ("[part.p]\nmesh = named", ["--set=part.p.mesh=plate.obj", "--part-thickness"]),
    ("[part.p]\nmesh = named", ["--set=simulation.model=classic", "--paper"]),
    ("", ["--set=paper.stencil=job/named", "--set=paper.stencil=none", "--paper"]),
])
def test_named_file_is_kept_though_it_is_not_read(program: Program, keys: str,
                                                  args: list[str]) -> None:
    program.write("job/config.ini", f"{SCENE}{keys}\n")
    program.write("job/named", "precious")
    program.write("mine.csv", PATH)
    message = refusal(program, "--config=job/config.ini", "--frames=1", *args, "job/../job/named")
    assert f"{args[-1]} would overwrite the input job/named" in message


@pytest.mark.parametrize("flag, name", [
    ("--hits", "path-1.csv"), ("--paper", "stencil.png"), ("--part-thickness", "mesh-1.ply")])
def test_take_keeps_its_own_names(program: Program, flag: str, name: str) -> None:
    message = program.refusal("--record", "take", flag, f"./take/{name}")
    assert f"{flag} and --record would both write" in message


@pytest.mark.parametrize("video", ["a.mp4", "a.gif"])
def test_killed_run_leaves_the_folder_as_it_was(program: Program, video: str) -> None:
    program.env["TMPDIR"] = str(program.folder)
    outputs = ("--particles", "s.pvd", "--video", video, "--stats", "a.json")
    for name in (*outputs[1::2], "s_000006.vtp"):
        program.write(name, "precious")
    before = contents(program)
    with program.start("--frames", "1e15", *outputs, "--hits", "-") as run:
        try:
            assert run.stdout and run.stdout.readline().startswith("can,id,time_s")
            assert any(float(hit.split(",")[2]) > 0.5 for hit in run.stdout)
        finally:
            run.kill()
    assert contents(program) == before
