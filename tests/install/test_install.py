"""Installs and packages the build named by AEROSOL_BUILD, and uses the result from outside."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
EXAMPLES = REPOSITORY / "docs/examples"
BUILD = Path(os.environ["AEROSOL_BUILD"])


def run(*command: str | Path, cwd: Path | None = None, **env: str) -> str:
    on_cpu = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(command, cwd=cwd, env=on_cpu | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_under(folder: Path) -> set[Path]:
    return {file.relative_to(folder) for file in folder.rglob("*") if file.is_file()}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Moved after installing, so that nothing can depend on where it was put."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def library(prefix: Path) -> Path:
    return next(prefix.rglob("libaerosol_sim.so"))


def test_program_paints_from_an_empty_folder(prefix: Path, tmp_path: Path) -> None:
    command = (prefix / "bin/aerosol_sim", "--frames", "30", "--stats", "-")
    built_in = json.loads(run(*command, "--screenshot", "shot.png", cwd=tmp_path))
    assert built_in["particles"]["on_paper"] > 0
    assert (tmp_path / "shot.png").read_bytes().startswith(b"\x89PNG")
    installed = run(*command, "--config", prefix / "share/aerosol_sim/config.ini", cwd=tmp_path)
    assert json.loads(installed)["hash"] == built_in["hash"]


@pytest.mark.parametrize("scene", sorted(file.name for file in REPOSITORY.glob("assets/*.ini")))
def test_installed_scene_finds_its_files(prefix: Path, tmp_path: Path, scene: str) -> None:
    config = run(prefix / "bin/aerosol_sim", "--print-config", "--config",
                 prefix / "share/aerosol_sim/assets" / scene, cwd=tmp_path)
    assert "[paper]" in config
    assert str(REPOSITORY) not in config


def test_manual_has_every_option(prefix: Path) -> None:
    page = prefix / "share/man/man1/aerosol_sim.1"
    text = " ".join(run("groff", "-man", "-Tascii", "-P-cbou", "-rLL=200n", page).split())
    options = re.findall(r"^ +(--.*)", run(prefix / "bin/aerosol_sim", "--help"), re.MULTILINE)
    assert len(options) >= 20
    for option in options:
        assert " ".join(option.split()) in text


def test_library_exports_its_header_and_needs_no_toolkit(prefix: Path, library: Path) -> None:
    declared = re.findall(r"\b(as_\w+)\(", (prefix / "include/aerosol_sim/sim.h").read_text())
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    assert set(exported) == set(declared)
    assert not re.search("NEEDED.*(cuda|SDL)", run("readelf", "--dynamic", library))


@pytest.fixture
def spot_by_the_program(prefix: Path, tmp_path: Path) -> str:
    (tmp_path / "config.ini").write_text("[paper]\nresolution=128\n[can.a]\nrate=2e4\nstop_s=0.5")
    stats = json.loads(run(prefix / "bin/aerosol_sim", "--headless", "--stats", "-", cwd=tmp_path))
    return (f"{100 * stats['transfer_efficiency']:.1f} % of the paint landed, "
            f"up to {stats['film']['max_um']:.1f} um thick\n")


def test_example_with_pkg_config(library: Path, tmp_path: Path, spot_by_the_program: str) -> None:
    flags = run("pkg-config", "--cflags", "--libs", "aerosol_sim",
                PKG_CONFIG_LIBDIR=str(library.parent / "pkgconfig")).split()
    run("cc", "-std=c17", "-Wall", "-Wextra", "-Werror", EXAMPLES / "spot.c", *flags,
        "-o", tmp_path / "spot")
    assert run(tmp_path / "spot", LD_LIBRARY_PATH=str(library.parent)) == spot_by_the_program


def test_example_with_cmake(prefix: Path, tmp_path: Path, spot_by_the_program: str) -> None:
    run("cmake", "-S", EXAMPLES, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "spot") == spot_by_the_program


@pytest.mark.parametrize("name", ["spot.c", "CMakeLists.txt"])
def test_library_page_shows_the_example(name: str) -> None:
    assert (EXAMPLES / name).read_text() in (REPOSITORY / "docs/library.md").read_text()


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's packaging tools")
def test_debian_package(prefix: Path, tmp_path: Path) -> None:
    run("cpack", "-B", tmp_path, cwd=BUILD)
    package = next(tmp_path.glob("aerosol-sim_*.deb"))
    depends = run("dpkg-deb", "--field", package, "Depends")
    for needed in ("libc6", "libcsv", "libexpat", "libfreetype", "libjansson", "libpng",
                   "libsdl2"):
        assert needed in depends
    assert "cuda" not in depends

    run("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"
    assert files_under(usr) == files_under(prefix)
    assert {"LICENSE", "FONT-LICENSE"} <= {file.name for file in files_under(usr)}
    assert run(usr / "bin/aerosol_sim", "--version").startswith("aerosol_sim ")
