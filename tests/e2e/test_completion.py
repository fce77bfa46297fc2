"""The script from --bash-completion: what it offers, and what Tab does in a real bash."""

import os
import pty
import re
import subprocess
import tty

import pytest

from conftest import REPOSITORY, Program

# For each line of its input, a line of what is offered.
OFFER = """source ../script
while IFS= read -r COMP_LINE; do
    COMP_POINT=${#COMP_LINE}
    _aerosol_sim
    echo "${COMPREPLY[*]}"
done"""


@pytest.fixture
def shell(program: Program) -> Program:
    program.write("script", program.run("--bash-completion").stdout)
    for name in ("old.npy", "old.txt", "a b.stl", "c:d.stl", "e=f.stl", "g@h.stl", "takes/x.stl",
                 "$(touch made).stl"):
        program.write(f"work/{name}", "")
    program.write("work/my scene.ini", "\ufeff[can.red]\r\n[ CAN.deep sea ]\n; [can.gone]\n"
                                       "[part.door]\n[can.$(touch made)]\n")
    program.folder /= "work"
    return program


def offers(shell: Program, *lines: str) -> list[set[str]]:
    done = subprocess.run(["bash", "-u", "-c", OFFER], cwd=shell.folder, capture_output=True,
                          input="".join(f"aerosol_sim {line}\n" for line in lines), text=True)
    assert done.stderr == ""
    return [set(line.split()) for line in done.stdout.splitlines()]


def test_every_flag_and_scene_is_offered(shell: Program) -> None:
    flags, scenes = offers(shell, "--", "--config ")
    assert flags == set(re.findall(r"^  (--\S+)", shell.run("--help").stdout, re.MULTILINE))
    assert scenes > {file.stem for file in REPOSITORY.glob("assets/**/*.ini")} | {"sunset"}


def test_every_setting_is_offered(shell: Program) -> None:
    tables = shell.run("--list-settings").stdout.replace(".NAME]", ".*]").split("### `[")[1:]
    heads = [table[:table.index("]")] + "." for table in tables]
    assert len(heads) >= 9
    for head, table, found in zip(heads, tables, offers(shell, *(f"--set {h}" for h in heads))):
        assert found == {f"{head}{key}=" for key in re.findall(r"^\| `(\w+)`", table, re.MULTILINE)}


def test_offers(shell: Program) -> None:
    cases = {
        "--backend ": "auto cuda cpu",
        "--memory=": "managed device",
        "--frames ": "",
        "--headless=": "",
        "--open ": "last takes",
        "--thickness o": "old.npy",
        "--video new.": "new.mp4 new.webm new.gif",
        "--set pa": "paper. part.*.",
        "--set can.": "can.*. can.yellow. can.pink. can.blue.",
        "--config GUN --set can.": "can.*. can.gun.",
        "--config 'my scene.ini' --set part.": "part.*. part.door.",
        "--config=gun --set can.moon --can ": "gun moon",
        "--set air.model=": "auto jet solved",
        "--set can.any.calibrated=": "on off",
        "--set paper.color=gr": "gray grey green",
        "--set can.a.path=c": "cover c:d.stl",
        "--sweep can.*.cap=fat,s": "fat,skinny fat,standard",
        "--set nothing.at_all=": "",
    }
    assert dict(zip(cases, offers(shell, *cases))) == {line: set(words.split())
                                                       for line, words in cases.items()}


def test_typed_text_is_not_run(shell: Program) -> None:
    forms = ("X", "X ", "--X=", "--config X", "--config=X --set can.", "--set X=", "--set can.X.",
             "--set can.a.path=X/", "--sweep air.model=X,", "--paper 'X'/")
    lines = [form.replace("X", text) for form in forms
             for text in ("'$(touch made)'", "'a[`touch made`]'", "$(touch made)", "';touch made")]
    assert len(offers(shell, *lines)) == len(lines)
    assert not (shell.folder / "made").exists()


def after_tab(shell: Program, lines: list[str]) -> list[str]:
    """Types each line and Tab at a terminal. Ctrl-T saves the line, and clears it."""
    shell.write("../rc", """source ../script
bind -x '"\\C-t": echo "$READLINE_LINE" >>../lines; READLINE_LINE='""")
    shell.write("../lines", "")
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    env = {"PATH": os.environ["PATH"], "HOME": str(shell.folder), "INPUTRC": os.devnull,
           "HISTFILE": "", "TERM": "dumb"}
    with subprocess.Popen(["bash", "--rcfile", "../rc", "-i"], cwd=shell.folder, env=env,
                          stdin=theirs, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                          start_new_session=True) as bash:
        try:
            keys = "".join(f"aerosol_sim {line}\t\x14" for line in lines) + "exit\n"
            os.write(ours, keys.encode())
            bash.wait(timeout=60)
        finally:
            bash.kill()
            os.close(ours)
            os.close(theirs)
    saved = (shell.folder / "../lines").read_text().splitlines()
    return [line.removeprefix("aerosol_sim ") for line in saved]


def test_tab_in_a_terminal(shell: Program) -> None:
    mesh = "--set part.a.mesh="
    cases = {  # what is typed, and what Tab adds
        "--headl": "ess ",
        "--config=turn": "table ",
        "--config my": "\\ scene.ini ",
        "--config 'my": " scene.ini' ",
        "--config=my\\ s": "cene.ini ",
        "--config ~/my": "\\ scene.ini ",
        "--config $HOME/ta": "kes/",
        "--record ta": "kes/",
        "--paper new.p": "ng ",
        "--set=paper.resol": "ution=",
        "--set can.*.cone": "_deg=",
        '--set "can.*.cap=sk': 'inny" ',
        "--set=air.model=so": "lved ",
        "--config my\\ scene.ini --set can.de": "ep\\ sea.",
        "--sweep air.model=jet,so": "lved",
        f"{mesh}a": "\\ b.stl ",
        f"{mesh}c:": "d.stl ",
        f"{mesh}e=": "f.stl ",
        f"{mesh}ta": "kes/",
        f"{mesh}builtin:assets/plan/bra": "cket.obj ",
        "--set 'part.a.mesh=a": " b.stl' ",
        "--print-config > old.t": "xt ",
    }
    assert after_tab(shell, list(cases)) == [typed + added for typed, added in cases.items()]
