"""Outputs are checked first and written whole, also when the run is cut short."""

import json
import os
import re
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import Program

SCENE = "[paper]\nresolution = 64\n[can.a]\nrate = 6000\n"
FOR_EVER = ("--frames", "1e15")


@pytest.fixture(autouse=True)
def scene(program: Program) -> None:
    program.write("config.ini", SCENE)


def files(program: Program) -> set[str]:
    return set(os.listdir(program.folder)) - {"config.ini"}


@pytest.mark.parametrize("args, message", [
    (["--paper", "no/paper.png"], "cannot write no/paper.png: No such file or directory"),
    (["--stats", "."], "cannot write .: Is a directory"),
    (["--stats", "config.ini"], "--stats would overwrite the input config.ini"),
    (["--set", "can.a.path=path.csv", "--hits", "./path.csv"], "overwrite the input path.csv"),
    (["--hits", "a.csv", "--thickness", "./a.csv"], "--thickness and --hits would both write"),
    (["--hits", "a.csv", "--thickness", "link.csv"], "would both write"),
    (["--stats", "-", "--hits", "/dev/stdout"], "would both write"),
    (["--paper", "paper.jpg"], "--paper writes .png files, not .jpg"),
    (["--thickness", "a.vtp"], "--thickness writes .csv, .npy, .vti or .png files, not .vtp"),
    (["--video", "a.avi"], "--video writes .mp4, .webm or .gif files, not .avi"),
    (["--video", "-"], "a video's name must end in"),
    (["--video", "no/a.mp4"], "cannot write no/a.mp4: No such file or directory"),
    (["--particles", "no/a.pvd"], "cannot write no/a.pvd: No such file or directory"),
    (["--particles", "a.vtp", "--every", "2"], "--every needs a series"),
    (["--particles", "a.pvd", "--every", "0"], "expected 1 frame or more"),
    (["--particles", "a.pvd", "--video", "a.gif", "--set", "can.a.rate=1e12"], "particles fit"),
])
def test_bad_output_is_refused_before_the_run(program: Program, args: list[str],
                                              message: str) -> None:
    program.write("path.csv", "t,x,y,z\n0,0,0,1\n")
    (program.folder / "link.csv").symlink_to("a.csv")
    assert message in program.refusal(*FOR_EVER, *args)
    assert files(program) == {"path.csv", "link.csv"}


def test_full_disk_is_an_error_that_spares_other_outputs(program: Program) -> None:
    result = program.run("--frames", "1", "--paper", "/dev/full", "--thickness", "a.csv", status=1)
    assert "cannot write /dev/full: No space left on device" in result.stderr
    assert len((program.folder / "a.csv").read_text().splitlines()) == 64


def test_full_disk_ends_a_run_that_records_hits(program: Program) -> None:
    result = program.run(*FOR_EVER, "--hits", "/dev/full", "--stats", "stats.json", status=1)
    assert "No space left on device" in result.stderr
    assert files(program) == {"stats.json"}


@pytest.mark.parametrize("args", [["--print-config"], ["--frames", "1", "--stats", "-"]])
def test_full_standard_output_is_an_error(program: Program, args: list[str]) -> None:
    with open("/dev/full", "w", encoding="utf-8") as full:
        assert "No space left" in program.run(*args, stdout=full, status=1).stderr


@pytest.mark.parametrize("flag", ["--thickness", "--hits"])
def test_existing_file_survives_a_failed_write(program: Program, flag: str) -> None:
    old = program.write("old.csv", "precious")
    result = program.run("--frames", "10", flag, "old.csv", status=1,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    assert "cannot write old.csv: File too large" in result.stderr
    assert old.read_text() == "precious"
    assert files(program) == {"old.csv"}


def test_older_series_survives_a_failed_one(program: Program) -> None:
    program.run("--frames", "3", "--particles", "air.pvd", "--every", "1")
    before = {name: (program.folder / name).read_bytes() for name in files(program)}
    limit = len(before["air_000001.vtp"]) + 500
    result = program.run(*FOR_EVER, "--particles", "air.pvd", "--every", "1", "--seed", "2",
                         "--stats", "-", status=1, preexec_fn=lambda: resource.setrlimit(
                             resource.RLIMIT_FSIZE, (limit, limit)))
    assert "cannot write air_000002.vtp: File too large" in result.stderr
    assert json.loads(result.stdout)["frames"] == 2
    assert {name: (program.folder / name).read_bytes() for name in files(program)} == before


def test_link_and_permissions_are_kept(program: Program) -> None:
    target = program.write("results/stats.json", "old")
    target.chmod(0o640)
    (program.folder / "link.json").symlink_to("results/stats.json")
    program.run("--frames", "2", "--stats", "link.json", "--paper", "new.png", umask=0o022)
    assert (program.folder / "link.json").is_symlink()
    assert json.loads(target.read_text())["frames"] == 2
    assert target.stat().st_mode & 0o777 == 0o640
    assert (program.folder / "new.png").stat().st_mode & 0o777 == 0o644


def test_named_pipe_gets_the_output(program: Program) -> None:
    pipe = program.folder / "pipe"
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        result = pool.submit(program.run, "--frames", "2", "--stats", "pipe")
        assert json.loads(pipe.read_text())["frames"] == 2
        result.result()
    assert pipe.is_fifo()


def test_redirected_standard_output_is_appended_to(program: Program) -> None:
    log = program.write("log", "earlier\n")
    with open(log, "a", encoding="utf-8") as stream:
        program.run("--frames", "2", "--stats", "/dev/stdout", stdout=stream)
    earlier, stats = log.read_text().split("\n", 1)
    assert (earlier, json.loads(stats)["frames"]) == ("earlier", 2)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_writes_the_outputs_so_far(program: Program, number: int) -> None:
    with program.start(*FOR_EVER, "--stats", "stats.json", "--paper", "a.png",
                       "--hits", "-") as run:
        try:
            assert run.stdout
            first = run.stdout.readline()
            run.send_signal(number)
            run.send_signal(number)  # as timeout does
            hits = (first + run.stdout.read()).splitlines()[1:]
            assert run.wait() == 128 + number
        finally:
            run.kill()
    stats = json.loads((program.folder / "stats.json").read_text())
    assert stats["interrupted"]
    assert len(hits) == stats["particles"]["on_paper"] + stats["particles"]["missed"] > 0
    assert files(program) == {"stats.json", "a.png"}


@pytest.mark.parametrize("model", ["spray", "classic"])
def test_memory_is_flat_over_an_hour(program: Program, model: str) -> None:
    if program.is_sanitized:
        pytest.skip("ASan holds on to freed memory")
    aim = "velocity = 0 0 -5" if model == "classic" else "diameter_um = 200"
    program.write("config.ini", f"[simulation]\nmodel = {model}\nthreads = 1\n"
                                f"[paper]\nresolution = 8\n[can.a]\nrate = 30\n{aim}\n")
    peaks_kb = []
    with program.start(*FOR_EVER, "--hits", "-") as run:
        try:
            assert run.stdout and run.stdout.readline().startswith("can,id,time_s")
            for time_s in (60, 3600):
                assert any(float(hit.split(",")[2]) > time_s for hit in run.stdout)
                status = Path(f"/proc/{run.pid}/status").read_text()
                peaks_kb += re.findall(r"VmHWM:\s*(\d+) kB", status)
        finally:
            run.kill()
    after_a_minute, after_an_hour = map(int, peaks_kb)
    assert after_an_hour - after_a_minute < 400  # two bytes a frame
