"""The set-up on other people's machines, played by mock compilers and a mock driver."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
CMAKE = os.environ["AEROSOL_CMAKE"]
REAL_NVCC = os.environ["AEROSOL_NVCC"]

ARCHITECTURES = {
    "11.5": "35 50 60 70 75 80 86 87",
    "12.0": "50 60 61 70 72 75 80 86 87 89 90",
    "12.9": "50 60 61 70 72 75 80 86 87 89 90 100 101 103 120 121",
    "12.10": "70 75 80 86 87 89 90 100 101 103 120 121",
    "13.0": "75 80 86 87 88 89 90 100 110 103 120 121",
}
WORKS = "exit 0"
NEEDS_OLDER_GCC = """case "$*" in *-ccbin=*/g++-11*|*-allow-unsupported*) exit 0; esac
echo "host_config.h:132:2: error: #error -- unsupported GNU version!" \\
     "gcc versions later than 11 are not supported!" >&2; exit 1"""

# The choice alone, without enabling the compiler, which a mock would not survive.
CHOOSING = f"""cmake_minimum_required(VERSION 3.22)
project(choosing LANGUAGES NONE)
include("{REPOSITORY}/cmake/ChooseNvcc.cmake")
aerosol_choose_nvcc(${{CMAKE_SOURCE_DIR}})
file(WRITE ${{CMAKE_BINARY_DIR}}/choice "${{nvcc}}\\n${{nvcc_architectures}}\\n${{nvcc_report}}")
"""


def script(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


class Machine:
    """A root folder whose usr/bin is all of the PATH."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.bin = root / "usr/bin"
        self.bin.mkdir(parents=True)
        self.lend("make", "uname")
        (root / "CMakeLists.txt").write_text(CHOOSING)

    def lend(self, *programs: str) -> None:
        for program in programs:
            (self.bin / program).symlink_to(shutil.which(program))

    def toolkit(self, folder: str, version: str, compiling: str = WORKS) -> str:
        return str(script(self.root / folder / "bin/nvcc", f"""case "$*" in
            *--version) echo "Cuda compilation tools, release {version}, V{version}.1";;
            *--list-gpu-arch) printf 'compute_%s\\n' {ARCHITECTURES[version]};;
            *) {compiling};;
            esac"""))

    def cards(self, *capabilities: str, driver: str = "13.0") -> None:
        script(self.bin / "nvidia-smi", f"""case "$*" in
            --query-gpu=compute_cap*) printf '%s\\n' {" ".join(capabilities)};;
            *) echo "| NVIDIA-SMI 550.1    Driver Version: 550.1    CUDA Version: {driver}  |";;
            esac""")

    def run(self, *command: str | Path, **env: str) -> subprocess.CompletedProcess:
        return subprocess.run(command, cwd=self.root, env={"PATH": str(self.bin)} | env, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def choose(self, *options: str, **env: str) -> str:
        """Returns the nvcc, and keeps the rest of the choice."""
        done = self.run(CMAKE, "-B", "build", *options, **env)
        assert done.returncode == 0, done.stdout
        nvcc, architectures, self.report = (self.root / "build/choice").read_text().split("\n", 2)
        self.architectures = architectures.replace(";", " ")
        return nvcc


@pytest.fixture
def machine(tmp_path: Path) -> Machine:
    return Machine(tmp_path.resolve() / "a machine")


def test_without_a_toolkit_the_cpu_is_built_until_one_is_installed(machine: Machine) -> None:
    assert machine.choose() == "" and "no nvcc was found" in machine.report
    nvcc = machine.toolkit("usr/local/cuda", "13.0")
    assert machine.choose() == nvcc


def test_an_old_nvcc_on_the_path_hides_no_newer_one(machine: Machine) -> None:
    machine.toolkit("usr", "11.5")
    assert machine.choose() == "" and "is CUDA 11.5, and 12 or newer is needed" in machine.report
    machine.toolkit("usr/local/cuda-12.9", "12.9")
    newest = machine.toolkit("usr/local/cuda-12.10", "12.10")
    assert machine.choose() == newest


def test_a_later_folder_of_the_path_comes_before_the_usual_places(machine: Machine) -> None:
    machine.toolkit("usr", "12.0", "exit 1")
    machine.toolkit("usr/local/cuda", "13.0")
    mine = machine.toolkit("home/cuda", "12.9")
    assert machine.choose(PATH=f"{machine.bin}::{Path(mine).parent}") == mine


@pytest.mark.parametrize("way", ["CUDACXX", "CUDAToolkit_ROOT", "CUDA_PATH",
                                 "-DCMAKE_CUDA_COMPILER", "-DCUDAToolkit_ROOT"])
def test_a_named_toolkit_takes_over_and_is_remembered(machine: Machine, way: str) -> None:
    on_path = machine.toolkit("usr", "13.0")
    named = machine.toolkit("home/my cuda", "12.0")
    assert machine.choose() == on_path
    value = named if way.endswith(("CXX", "COMPILER")) else str(Path(named).parents[1])
    options, env = ([f"{way}={value}"], {}) if way.startswith("-D") else ([], {way: value})
    assert machine.choose(*options, **env) == named
    assert machine.choose() == named


def test_a_named_compiler_is_never_replaced_by_another(machine: Machine) -> None:
    machine.toolkit("usr", "13.0")
    assert machine.choose(CUDACXX="/no/nvcc") == "" and "/no/nvcc does not run" in machine.report


def test_a_toolkit_that_was_removed_is_forgotten(machine: Machine) -> None:
    old = machine.toolkit("usr/local/cuda-12.0", "12.0")
    assert machine.choose() == old
    Path(old).unlink()
    new = machine.toolkit("opt/cuda", "13.0")
    assert machine.choose() == new


def test_a_rejected_gcc_gives_a_cpu_build_and_the_advice_mends_it(machine: Machine) -> None:
    nvcc = machine.toolkit("usr", "12.0", NEEDS_OLDER_GCC)
    assert machine.choose() == ""
    assert "unsupported GNU version" in machine.report and "CUDAHOSTCXX=g++-11" in machine.report
    assert machine.choose(CUDACXX="nvcc -allow-unsupported-compiler") == nvcc
    assert machine.choose(CUDAFLAGS="-allow-unsupported-compiler") == nvcc
    assert machine.choose(CUDAHOSTCXX="g++-11") == ""
    script(machine.bin / "g++-11", WORKS)
    assert machine.choose(CUDAHOSTCXX="g++-11") == nvcc
    assert machine.choose() == nvcc


@pytest.mark.parametrize("compiling, words", [
    ("echo 'ld: cannot find -lcudart_static; sorry' >&2; exit 1", "cannot find -lcudart_static"),
    ("exit 3", "exit status 3"),
    ("kill -SEGV $$", "cannot build a small program"),
])
def test_a_broken_toolkit_gives_a_cpu_build(machine: Machine, compiling: str, words: str) -> None:
    machine.toolkit("usr", "13.0", compiling)
    assert machine.choose() == "" and words in machine.report


@pytest.mark.parametrize("version, cards, architectures", [
    ("12.0", [], "70-real 75 80-real 86-real 87-real 89-real 90"),
    ("13.0", [], "75 80-real 86-real 87-real 89-real 90-real 100-real 120"),
    ("13.0", ["[N/A]"], "75 80-real 86-real 87-real 89-real 90-real 100-real 120"),
    ("13.0", ["7.5"], "75"),
    ("13.0", ["8.9", "8.9", "12.0"], "89 120 75-virtual"),
    ("13.0", ["6.1", "10.3"], "103 75-virtual"),
    ("12.0", ["12.0"], "90 75-virtual"),
    ("12.0", ["7.0"], "70 75-virtual"),
])
def test_there_is_code_for_the_card(machine: Machine, version: str, cards: list[str],
                                    architectures: str) -> None:
    machine.toolkit("usr", version)
    if cards:
        machine.cards(*cards)
    assert machine.choose() and machine.architectures == architectures


def test_architectures_that_the_user_names_are_kept(machine: Machine) -> None:
    machine.toolkit("usr", "13.0")
    machine.cards("6.1")
    assert machine.choose(CUDAARCHS="80;90") and machine.architectures == "80 90"
    assert machine.choose("-DCMAKE_CUDA_ARCHITECTURES=86") and machine.architectures == "86"


def test_a_card_that_one_toolkit_has_dropped_gets_another(machine: Machine) -> None:
    machine.toolkit("usr/local/cuda", "13.0")
    machine.cards("7.0")
    assert machine.choose() == "" and "7.5 with CUDA 13" in machine.report
    older = machine.toolkit("usr/local/cuda-12.9", "12.9")
    assert machine.choose() == older
    machine.cards("6.1")
    assert machine.choose() == "" and "of compute capability 6.1" in machine.report


def test_a_toolkit_that_the_driver_can_run_comes_first(machine: Machine) -> None:
    too_new = machine.toolkit("usr/local/cuda", "13.0")
    machine.cards("8.6", driver="12.4")
    assert machine.choose() == too_new
    older = machine.toolkit("usr/local/cuda-12.9", "12.9")
    assert machine.choose() == older


# The real set-up script and cmake/Cuda.cmake, around a program that prints its CUDA's versions.
SMALL_PROJECT = {
    "CMakeLists.txt": f"""cmake_minimum_required(VERSION 3.22)
        project(small LANGUAGES C)
        set(AEROSOL_CUDA ON)
        include("{REPOSITORY}/cmake/Cuda.cmake")
        add_executable(aerosol_sim main.c)
        if(AEROSOL_HAS_CUDA)
          target_sources(aerosol_sim PRIVATE kernel.cu)
          target_compile_definitions(aerosol_sim PRIVATE HAS_CUDA)
          target_link_libraries(aerosol_sim PRIVATE aerosol_cuda_headers aerosol_cuda_runtime)
        endif()""",
    "kernel.cu": "__global__ void kernel() {}\n",
    "main.c": """#include <stdio.h>
        #ifdef HAS_CUDA
        #include <cuda_runtime_api.h>
        int main(void) { printf("ran with CUDA: %s\\n", cudaGetErrorName(cudaSuccess)); }
        #else
        int main(void) { puts("ran without CUDA"); }
        #endif\n""",
}


@pytest.mark.skipif(not REAL_NVCC, reason="needs the CUDA Toolkit")
def test_set_up_ends_in_a_program_and_takes_cuda_up_once_it_works(machine: Machine) -> None:
    for name, text in SMALL_PROJECT.items():
        (machine.root / name).write_text(text)
    shutil.copy(REPOSITORY / "setup.sh", machine.root)
    (machine.bin / "cmake").symlink_to(CMAKE)
    script(machine.bin / "dpkg-query", "echo installed")
    script(machine.bin / "apt-get", "exit 1")
    decoy = machine.root / "decoy"
    machine.toolkit("decoy", "13.0")
    for name in "include/cuda_runtime_api.h", "lib/libcudart_static.a", "lib64/libcudart_static.a":
        script(decoy / name, "#error from another toolkit")

    def set_up(wrapping: str) -> str:
        nvcc = script(machine.root / "wrapper/nvcc", f'{wrapping}\nexec "{REAL_NVCC}" "$@"')
        done = machine.run("./setup.sh", PATH=f"{machine.bin}:{decoy}/bin:{os.environ['PATH']}",
                           CUDACXX=str(nvcc), CUDAARCHS="75", CUDA_PATH=str(decoy),
                           CMAKE_PREFIX_PATH=str(decoy))
        assert done.returncode == 0, done.stdout
        return done.stdout

    said = set_up('case "$*" in *kernel.cu*) exit 1; esac')
    assert "ran without CUDA" in said and "the build with CUDA failed" in said
    assert "ran with CUDA: cudaSuccess" in set_up("")
