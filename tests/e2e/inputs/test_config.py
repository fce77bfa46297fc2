"""Configs as people write them, and the messages for those that cannot be read."""

import re
from pathlib import Path

import pytest
from conftest import Program

CLEAN = """[paper]
center = 0.1 0 0
resolution = 32
[can.red]
color = #ff0000
rate = 6000
position = 0 0.05 0.2
"""

SAME_AS_CLEAN: dict[str, str | bytes] = {
    "bom": "\ufeff" + CLEAN,
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "comment in a code page": CLEAN.replace("6000", "6000 ; für µ").encode("cp1252"),
    "typeset numbers": CLEAN.replace("0 0.05 ", "0\u00a05e\u22122\u2009"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "tabs": CLEAN.replace(" ", "\t"),
    "indented": "    " + CLEAN.replace("\n", "\n    "),
    "no-break spaces": CLEAN.replace(" = ", "\u00a0=\u00a0"),
    "upper case": CLEAN.upper().replace("RED", "red"),
    "colons": CLEAN.replace(" =", ":"),
    "british": CLEAN.replace("color", "colour").replace("center", "centre"),
    "double quotes": re.sub(r"= (.*)", r'= "\1" ; note', CLEAN),
    "single quotes": re.sub(r"= (.*)", r"= '\1'", CLEAN),
    "semicolon comments": CLEAN.replace("\n", "; rate = 1\n"),
    "hash comments": CLEAN.replace("\n", " # rate = 1\n"),
    "long comment": CLEAN + ";" + "x" * 5000 + " speed = 1\n",
    "long value": CLEAN.replace("0 0.05", "0" + " " * 5000 + "0.05"),
    "commas": CLEAN.replace("0 0.05 0.2", "0,0.05, 0.2"),
    "exponent": CLEAN.replace("6000", "6e3"),
    "colour name": CLEAN.replace("#ff0000", "Red"),
    "empty sections": CLEAN + "[air]\n[paper]\n",
    "spaced header": CLEAN.replace("[can.red]", "[ can . red ]"),
}


def settings(program: Program, text: str | bytes, *args: str) -> str:
    """The settings in force, without their comments."""
    program.write("scene.ini", text)
    printed = program.run("--config", "scene.ini", *args, "--print-config").stdout
    return re.sub(r" *;.*", "", printed)


def test_values_reach_their_settings(program: Program) -> None:
    printed = settings(program, CLEAN)
    assert "[can.red]\nposition = 0 0.05 0.2\ncolor = #ff0000\nrate = 6000\n" in printed
    assert "[paper]\ncenter = 0.1 0 0\nnormal = 0 0 1\nsize = 1 1\nresolution = 32\n" in printed


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_variant_means_the_same(program: Program, variant: str) -> None:
    assert settings(program, SAME_AS_CLEAN[variant]) == settings(program, CLEAN)


@pytest.mark.parametrize("text, message", [
    ("[can.a]\nrtae = 1", ':2: unknown key "rtae" in [can.NAME]; did you mean rate?'),
    ("[can.a]\ncone = 1", "did you mean cone_deg?"),
    ("[paper]\nwind = 0 0 0", "it belongs in [air]"),
    ("\n[papre]", ":2: unknown section [papre]; did you mean [paper]?"),
    ("[can]", ":1: a can needs a name"),
    ("[can.a", ":1: expected [section]"),
    ("rate = 1", ':1: "rate" comes before any [section]'),
    ("[can.a]\nrate 5\nspeed = 1", ':2: got "rate 5", expected KEY = VALUE'),
    ("[can.a]\ncolor = red\nCOLOUR = red", ":3: duplicate key color, first given on line 2"),
    ("[can.a]\n[can.A]", ':2: there is already a can named "A"'),
    ("[can.a]\ncone_deg = 181", ':2: can.a.cone_deg: got "181", expected a number from 0 to 180'),
    ("[can.a]\nrate = 1.1e12", "from 0 to 1e12"),
    ("[can.a]\nrate = nan", ':2: can.a.rate: got "nan"'),
    ("[can.a]\nrate = 1e999", 'got "1e999"'),
    ("[can.a]\nrate = 10 k", 'got "10 k"'),
    ("[can.a]\nrate = 0x10", 'got "0x10"'),
    ("[can.a]\nrate =", 'got ""'),
    ("[can.a]\nspeed = 9,81", "decimal point"),
    ("[can.a]\nposition = 0,5 1", "decimal point"),
    ("[can.a]\nposition = 0 1", "three numbers"),
    ("[can.a]\ndirection = 0 0 0", "not all zero"),
    ("[can.a]\ncolor = #ff00", "#rrggbb"),
    ('[can.a]\ncolor = "red', ":2: a value that starts with a quote must end with one"),
    ("[can.a]\nmax_particles = 1.5", "a whole number"),
    ("[can.a]\npath = gone.csv", ":2: can.a.path: cannot open gone.csv"),
    ("[can.a]\n[can.b]\n\nposition = 0 0 -1", ":4: can.b.position: the can must be in front"),
    ("[simulation]\nseed = 9223372036854775808", "2^63 - 1"),
    ("[simulation]\nmodel = fancy", "expected spray or classic"),
    ("[paper]\nresolution = 16385", "from 1 to 16384"),
    ("[camera]\nposition = 1 1 1\ntarget = 1 1 1", ":2: camera.position: must differ"),
    ("[can.rosé]".encode("latin-1"), ':1: "can.ros\ufffd" is not UTF-8'),
    ("[can.a]\npath = é.csv".encode("latin-1"), ':2: "\ufffd.csv" is not UTF-8'),
    ("[paper]".encode("utf-16-le"), ":1: this is UTF-16 without a byte order mark"),
])
def test_bad_config_is_explained(program: Program, text: str | bytes, message: str) -> None:
    program.write("scene.ini", text)
    refusal = program.refusal("--config", "scene.ini", "--frames", "1")
    assert refusal.startswith("aerosol_sim: scene.ini:")
    assert message in refusal


def test_empty_can_with_a_long_foreign_name_sprays(program: Program) -> None:
    name = "赤.é" + "x" * 80
    program.write("config.ini", f"[can.{name}]\n")
    assert program.stats("--frames", "6")["cans"][name]["particles"]["emitted"] == 30000


def test_defaults_follow_the_model_wherever_it_stands(program: Program) -> None:
    printed = settings(program, "[can.a]\nburst = 5\n[can.b]\nburst = 5\nrate = 7\n"
                                "[simulation]\nmodel = classic\n")
    assert "drag = 0.05\n" in printed
    assert re.findall(r"^rate = (.*)", printed, re.MULTILINE) == ["0", "7"]


def test_keys_of_the_other_model_bring_a_warning(program: Program) -> None:
    program.write("config.ini", CLEAN + "cone_deg = 5\n")
    stats = program.stats("--frames", "1", "--set", "simulation.model=classic")
    assert stats["warnings"] == ["the classic model ignores cone_deg"]


def test_overrides_apply_in_order(program: Program) -> None:
    printed = settings(program, CLEAN, "--set", "can.blue", "--set", "can.*.speed=7", "--seed", "3",
                       "--set", "CAN.Red.speed = 8", "--set", "simulation.seed=4")
    assert re.findall(r"^speed = (.*)", printed, re.MULTILINE) == ["8", "7"]
    assert "seed = 4\n" in printed


def test_override_does_not_hide_a_mistyped_can(program: Program) -> None:
    program.write("config.ini", CLEAN)
    refusal = program.refusal("--set", "can.rde.rate=1", "--frames", "1")
    assert 'no can named "rde" (did you mean red?)' in refusal


def test_scene_without_cans_says_so_and_takes_one_from_an_override(program: Program) -> None:
    program.write("config.ini", "")
    assert "nothing is sprayed" in program.stats("--frames", "1")["warnings"][0]
    assert program.stats("--frames", "60", "--set", "can.a.rate=90")["particles"]["emitted"] == 90


@pytest.mark.parametrize("scene", [None, "config.ini", "assets/classic.ini", "assets/stripe.ini",
                                   "assets/fox.ini", "assets/stencil.ini", "assets/gun.ini",
                                   "assets/vase.ini"])
@pytest.mark.slow
def test_printed_config_gives_the_same_painting(program: Program, repository: Path,
                                                scene: str | None) -> None:
    args = ["--config", str(repository / scene)] if scene else []
    args += ["--seed", "9007199254740993", "--set", "can.*.start_s=0.0123456789012345"]
    printed = program.run(*args, "--print-config").stdout
    copy = program.write("elsewhere/copy.ini", printed)
    assert program.run("--config", copy, "--print-config").stdout == printed
    original = program.stats(*args, "--frames", "20")
    assert original["seed"] == 9007199254740993
    assert original["particles"]["emitted"] > 0
    assert program.stats("--config", copy, "--frames", "20")["hash"] == original["hash"]


def test_built_in_scene_is_the_shipped_one(program: Program, repository: Path) -> None:
    shipped = program.stats("--config", repository / "config.ini", "--frames", "20")
    assert program.stats("--frames", "20")["hash"] == shipped["hash"]


def test_reference_page_matches_the_settings(program: Program, repository: Path) -> None:
    # The page describes the usual build, which has managed memory.
    tables = program.run("--list-settings").stdout.replace("| `device` |", "| `managed` |")
    assert "| `cone_deg` (spray) | `20` | degrees | a number from 0 to 180 |" in tables
    assert tables in (repository / "docs/configuration.md").read_text(encoding="utf-8")
