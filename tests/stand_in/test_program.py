"""What a user of the whole program sees on each kind of machine, and when the GPU fails."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from PIL import Image

SCENE = """
[window]
size = 160 120
[paper]
resolution = 32
[can.red]
rate = 2e4
"""

WITHOUT_A_GPU = [
    ({"profile": "no-driver"}, "no NVIDIA driver is installed"),
    ({"profile": "stub-library"}, "no NVIDIA driver is installed"),
    ({"profile": "old-driver"}, "the NVIDIA driver is for CUDA 11.4 and this build needs 1"),
    ({"profile": "no-device"}, "the NVIDIA driver finds no GPU"),
    ({"driver_error": 803}, "after an update of the driver, restart the machine"),
    ({"driver_error": 999}, "the NVIDIA driver did not start"),
    ({"loading_error": 46}, "another program has the GPU to itself"),
    ({"loading_error": 2}, "there is no memory to start the GPU"),
    ({"loading_error": 209, "capability": 61}, "too old: it has compute capability 6.1"),
    ({"loading_error": 209, "capability": 89}, "no code for Stand-in GPU; build it on this"),
    ({"loading_error": 222, "capability": 120}, "or build with -DCMAKE_CUDA_ARCHITECTURES=120"),
    ({"loading_error": 221}, "the NVIDIA driver's compiler is missing"),
]


@pytest.fixture(autouse=True)
def in_a_folder_with_a_scene(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    Path("scene.ini").write_text(SCENE)


def run(*settings: str, status: int = 0, **machine: str | int) -> str:
    """Returns the messages. Keywords set the stand-in up."""
    command = [os.environ["AEROSOL_SIM"], "--config", "scene.ini", "--frames", "6", "--stats",
               "stats.json", "--screenshot", "shot.png", "--hits", "hits.csv"]
    for setting in settings:
        command += ["--set", setting]
    env = os.environ | {f"STAND_IN_{name.upper()}": str(value) for name, value in machine.items()}
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert result.returncode == status, result.stderr
    return result.stderr


def stat(name: str) -> str:
    return str(json.loads(Path("stats.json").read_text())[name])


@pytest.mark.parametrize("profile", ["concurrent", "limited", "integrated"])
def test_a_gpu_is_used_with_managed_memory(profile: str) -> None:
    run("simulation.backend=cpu")
    on_cpu = stat("hash"), Path("hits.csv").read_text()
    assert "using the cuda back end" in run(profile=profile)
    assert (stat("device"), stat("memory")) == ("Stand-in GPU", "managed")
    assert (stat("hash"), Path("hits.csv").read_text()) == on_cpu


@pytest.mark.parametrize("machine, reason", WITHOUT_A_GPU)
def test_without_a_gpu_auto_says_why_and_cuda_is_refused(machine: dict, reason: str) -> None:
    message = run(**machine)
    assert "using the cpu back end" in message and reason in message
    assert stat("backend") == "cpu"
    message = run("simulation.backend=cuda", status=2, **machine)
    assert reason in message and "backend = cpu or auto" in message


@pytest.mark.parametrize("backend", ["auto", "cuda"])
def test_managed_memory_that_runs_out_early_gives_way_and_says_so(backend: str) -> None:
    message = run(f"simulation.backend={backend}", profile="limited", mappable=400_000)
    assert "managed memory ran out" in message and "device memory is used" in message
    assert (stat("backend"), stat("memory")) == ("cuda", "device")


def test_a_gpu_without_managed_memory_uses_device_memory() -> None:
    assert "it has no managed memory" in run(profile="unmanaged")
    assert (stat("backend"), stat("memory")) == ("cuda", "device")
    assert "needs memory = device" in run("simulation.backend=cuda", profile="unmanaged", status=2)
    run("simulation.backend=cuda", "simulation.memory=device", profile="unmanaged")


def test_a_scene_too_large_for_the_card_names_the_setting() -> None:
    message = run("can.red.rate=1e9", capacity=2**30, status=2)
    assert "rate" in message and "GB are free on Stand-in GPU" in message


@pytest.mark.parametrize("failure, number, status, words", [
    ("failing_allocation", 3, 2, "out of memory on Stand-in GPU"),
    ("failing_launch", 6, 1, "launching the fly_parcels kernel"),
    ("faulting_call", 70, 1, "CUDA error 700, an illegal memory access"),
])
def test_a_failure_is_told_and_spoils_no_file(failure: str, number: int, status: int,
                                              words: str) -> None:
    Path("stats.json").write_text("earlier")
    assert words in run(status=status, **{failure: number})
    assert Path("stats.json").read_text() == "earlier"
    assert sorted(os.listdir()) == ["scene.ini", "stats.json"]


@pytest.mark.parametrize("view", ["streaks", "slice"])
@pytest.mark.parametrize("memory", ["managed", "device"])
def test_the_air_round_a_part_is_drawn_as_on_the_cpu(view: str, memory: str) -> None:
    Path("part.obj").write_text("v -.05 -.05 .1\nv .05 -.05 .1\nv 0 .05 .1\nf 1 2 3\n")
    Path("scene.ini").write_text(SCENE + "[part.a]\nmesh = part.obj\ncell_mm = 5\n")
    # The stand-in cannot serve two of the host's threads that touch a page at once.
    settings = f"window.air={view}", "window.size=640 400", "air.model=jet", "simulation.threads=1"
    below_the_hud = (0, 130, 640, 400)
    run(*settings, "simulation.backend=cpu")
    on_cpu = Image.open("shot.png").crop(below_the_hud).tobytes()
    run(*settings, "simulation.backend=cuda", f"simulation.memory={memory}", profile="limited")
    assert Image.open("shot.png").crop(below_the_hud).tobytes() == on_cpu
