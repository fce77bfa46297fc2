"""Other CMake projects, which take the libraries by FetchContent from a git URL."""

import re
import shutil
from pathlib import Path

import pytest

from outsider import (HAS_CUDA, OPTIONS, REPOSITORY, Outsider, assert_built_like_the_program,
                      cards_of)

PARENT = """cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES C)
enable_testing()
{before}
include(FetchContent)
FetchContent_Declare(aerosol_sim GIT_REPOSITORY {url} GIT_TAG main)
FetchContent_MakeAvailable(aerosol_sim)
{after}
add_executable(spot spot.c)
target_link_libraries(spot PRIVATE aerosol_sim::aerosol_sim)
add_executable(job EXCLUDE_FROM_ALL job.c)
target_link_libraries(job PRIVATE aerosol_sim::aerosol_scene)

foreach(name cuda_headers cuda_runtime manual test_support)
  add_custom_target(${{name}})
endforeach()
add_test(NAME parents_test COMMAND spot)
install(TARGETS spot)
include(CPack)
"""
OWN_KERNEL = "add_library(kernel STATIC kernel.cu)\n"
WITHOUT_PACKAGES = ["-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON", "-DCMAKE_FIND_ROOT_PATH=/nowhere",
                    "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"]
# Common in projects, and each would break our build or its results.
HABITS = """add_compile_options(-Wall -Wpadded -Werror -ffast-math -fno-math-errno)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD ON)
set(BUILD_SHARED_LIBS ON)
include_directories(.)
file(WRITE sim/sim.h "#error the parent's own")
"""


def configure(parent: Outsider, *options: str, before: str = "", after: str = "") -> None:
    (parent.folder / "CMakeLists.txt").write_text(
        PARENT.format(url=parent.url, before=before, after=after))
    (parent.folder / "kernel.cu").write_text("__global__ void kernel() {}\n")
    for name in "spot.c", "job.c":
        shutil.copy(REPOSITORY / "docs/examples" / name, parent.folder)
    parent.run("cmake", "-B", "build", *OPTIONS, *options)


def assert_spot_paints_as_the_program(parent: Outsider) -> None:
    (parent.folder / "spot.ini").write_text("[paper]\nresolution=128\n"
                                            "[can.a]\nrate=2e4\nstop_s=0.5")
    figures = parent.figures_of_the_program("--config", "spot.ini")
    assert parent.run("build/spot") == (
        f"{100 * figures['transfer_efficiency']:.1f} % of the paint landed, "
        f"up to {figures['film']['max_um']:.1f} um thick\n")


@pytest.fixture(scope="module")
def plain(tmp_path_factory: pytest.TempPathFactory) -> Outsider:
    """Has none of the scene library's packages, and enables CUDA only after taking us."""
    parent = Outsider(tmp_path_factory.mktemp("plain"))
    configure(parent, *WITHOUT_PACKAGES,
              after="enable_language(CUDA)\n" + OWN_KERNEL if HAS_CUDA else "")
    parent.run("cmake", "--build", "build")
    return parent


def test_the_engine_needs_no_package_and_is_optimised(plain: Outsider) -> None:
    assert_spot_paints_as_the_program(plain)
    commands = plain.take_commands()
    assert_built_like_the_program(commands)
    assert cards_of(commands) == ({"86"} if HAS_CUDA else set())


def test_the_scene_library_names_the_packages_that_it_lacks(plain: Outsider) -> None:
    said = plain.run("cmake", "--build", "build", "--target", "job", fails=True)
    assert re.search("apt-get install pkg-config libassimp-dev .* fonts-dejavu-core", said)


def test_the_parent_is_left_alone(plain: Outsider) -> None:
    build = plain.folder / "build"
    cache = (build / "CMakeCache.txt").read_text()
    assert "CMAKE_BUILD_TYPE:STRING=\n" in cache
    assert not re.search("CMAKE_PROJECT_VERSION|CMAKE_INSTALL_LIBDIR", cache)
    flags = (build / "CMakeFiles/spot.dir/flags.make").read_text()
    assert re.search(r"C_DEFINES = *\n", flags) and re.search(r"C_FLAGS = *\n", flags)
    assert {file.name for file in build.iterdir()} - {"libkernel.a"} == {
        "CMakeCache.txt", "CMakeFiles", "CPackConfig.cmake", "CPackSourceConfig.cmake",
        "CTestTestfile.cmake", "Makefile", "_deps", "cmake_install.cmake", "spot"}

    assert re.findall(r"#\d+: (.*)", plain.run("ctest", "--test-dir", "build", "-N")) == [
        "parents_test"]
    plain.run("cpack", "-G", "TGZ", "--config", build / "CPackConfig.cmake")
    assert [name for name in plain.run("tar", "-tf", "parent-0.1.1-Linux.tar.gz").split()
            if not name.endswith("/")] == ["parent-0.1.1-Linux/bin/spot"]


def test_a_parent_with_its_own_cuda_and_habits_gets_both_libraries(tmp_path: Path) -> None:
    parent = Outsider(tmp_path)
    parent.really_compile("aerosol_annotate")
    own_cuda = "enable_language(CUDA)\nset(CMAKE_CUDA_ARCHITECTURES 52 80)\n" if HAS_CUDA else ""
    configure(parent, before=own_cuda + HABITS,
              after="set_property(DIRECTORY PROPERTY COMPILE_OPTIONS)\n"
                    "install(TARGETS aerosol_sim_shared)")
    parent.run("cmake", "--build", "build")
    assert_spot_paints_as_the_program(parent)
    commands = parent.take_commands()
    assert_built_like_the_program(commands)
    assert cards_of(commands) == ({"80"} if HAS_CUDA else set())
    assert not [source for source in commands if re.search("-src/(app|render|sim/io)/", source)]
    assert not [source for source, words in commands.items()
                if source.endswith(".cu") and "-Wpadded" in words]
    parent.run("cmake", "--install", "build", "--prefix", "shipped")
    assert {file.name.split(".")[0] for file in tmp_path.glob("shipped/*/*")} == {
        "spot", "libaerosol_sim"}

    parent.run("cmake", "--build", "build", "--target", "job")
    figures = parent.figures_of_the_program("--config", "stripe")
    assert parent.run("build/job", "stripe") == (
        f"{figures['gauge']['mean_um']:.1f} um of film from "
        f"{100 * figures['job']['transfer_efficiency']:.1f} % of the paint\n")
