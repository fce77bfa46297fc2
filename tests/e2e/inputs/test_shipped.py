"""The shipped scenes, by name."""

import shutil
from pathlib import Path

import pytest

from conftest import REPOSITORY, Program
from replaying import automatic_takes
from window_driver import open_window

SCENES = {"sunset": REPOSITORY / "config.ini",
          **{file.stem: file for file in REPOSITORY.glob("assets/**/*.ini")}}
SMALL = ("--backend=cpu", "--threads=1", "--set=can.*.rate=3000", "--set=paper.resolution=64",
         "--set=air.model=jet")
NO_COVER = "--set=can.gun.path=none"  # laying the passes takes a second


def settings(program: Program, *args: str | Path) -> str:
    return program.run(*args, "--print-config").stdout


@pytest.mark.parametrize("name", sorted(SCENES))
def test_name_is_the_scene_in_the_file(program: Program, name: str) -> None:
    quick = [NO_COVER] if name == "part" else []
    printed = settings(program, "--config", name, *quick)
    of_file = settings(program, "--config", SCENES[name], *quick)
    assert printed == of_file.replace(f"{REPOSITORY}/", "builtin:")
    assert settings(program, "--config", program.write("copy.ini", printed)) == printed


@pytest.mark.parametrize("name", ["gun", "fox", "stencil"])
def test_built_in_files_paint_the_same(program: Program, name: str) -> None:
    by_name, by_file = (program.stats("--config", config, *SMALL, "--frames=40")
                        for config in (name, SCENES[name]))
    assert by_name["particles"]["on_paper"] > 0
    assert by_name["hash"] == by_file["hash"]


def test_program_holds_every_file_whole(program: Program) -> None:
    held = program.path.read_bytes()
    for file in REPOSITORY.glob("assets/**/*.*"):
        assert file.suffix in (".py", ".pyc") or file.read_bytes() in held, file


def test_other_meshes_are_reachable(program: Program) -> None:
    mesh = "builtin:assets/plan/bracket.obj"
    assert mesh in settings(program, "--config=part", NO_COVER, f"--set=part.work.mesh={mesh}")


@pytest.mark.parametrize("config, name", [(["--config=stripe"], "stripe"), ([], "sunset")])
def test_sweep_finds_the_files_each_time(program: Program, config: list[str], name: str) -> None:
    sweep = (*SMALL, "--frames=30", "--sweep=can.*.cone_deg=10,20")
    rows = program.run(*config, *sweep).stdout
    assert len(rows.splitlines()) == 3
    assert rows == program.run("--config", SCENES[name], *sweep).stdout


def test_take_has_a_copy_of_the_built_in_mesh(program: Program, display: str) -> None:
    with open_window(program, display, "", "--config=part", *SMALL, NO_COVER,
                     "--set=window.size=640 400", "--set=part.work.color=lime",
                     "--set=part.work.cell_mm=8") as window:
        window.drag((380, 300), (420, 300))
        window.step(2)
        window.quit()
    assert "for a copy that you can edit live" in window.log()
    [mesh] = automatic_takes(program)[0].glob("mesh-*.obj")
    assert mesh.read_bytes() == (REPOSITORY / "assets/plan/recess.obj").read_bytes()
    assert mesh.name in settings(program, "--open=last")


def test_file_wins_but_folder_or_program_does_not(program: Program) -> None:
    shipped = settings(program, "--config=gun")
    assert settings(program, "--config=GUN") == shipped
    (program.folder / "gun").mkdir()
    assert settings(program, "--config=gun") == shipped
    (program.folder / "gun").rmdir()
    shutil.copy("/bin/true", program.folder / "gun")
    assert settings(program, "--config=gun") == shipped
    program.write("gun", "[can.mine]\n")
    assert "[can.mine]" in settings(program, "--config=gun")


def test_copy_of_the_same_name_is_pointed_out(program: Program) -> None:
    assert "gun.ini" not in program.run("--config=gun", "--print-config").stderr
    shutil.copy(SCENES["spot"], program.folder / "gun.ini")
    assert "for the file here, give gun.ini" in program.run("--config=gun", "--print-config").stderr


@pytest.mark.parametrize("name, hint, lists", [
    ("gnu", "did you mean g", True), ("stencl", "did you mean stencil?", True),
    ("gun.ini", "did you mean the shipped scene gun?", True), ("zzzzzz", "directory. The", True),
    ("mine", "did you mean mine.ini?", True), ("./gun", "the shipped scene gun?", False),
    ("assets/vase.ini", "the shipped scene vase?", False), ("a/b.ini", "directory\n", False)])
def test_wrong_name(program: Program, name: str, hint: str, lists: bool) -> None:
    program.write("mine.ini", "")
    message = program.refusal("--config", name, "--headless")
    assert f"cannot open {name}: No such file" in message and hint in message
    assert (", ".join(sorted(SCENES)) in message) == lists
