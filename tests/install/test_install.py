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


@pytest.mark.parametrize("name, headers", [("aerosol_sim", ["sim.h"]),
                                           ("aerosol_scene", ["sim.h", "scene.h", "figures.h",
                                                              "studies.h"])])
def test_library_exports_its_headers_and_needs_no_toolkit(prefix: Path, name: str,
                                                          headers: list[str]) -> None:
    library = next(prefix.rglob(f"lib{name}.so"))
    text = "".join((prefix / "include/aerosol_sim" / header).read_text() for header in headers)
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    assert set(exported) == set(re.findall(r"\b(as_\w+)\(", text))
    assert not re.search("NEEDED.*(cuda|SDL)", run("readelf", "--dynamic", library))


def test_libraries_print_nothing_and_have_no_globals() -> None:
    archives = [next(BUILD.glob(f"*/libaerosol_{name}.a"))
                for name in ("host", "render_host", "annotate", "scene")]
    used = set(run("nm", "--undefined-only", "--just-symbols", *archives).split())
    assert "uselocale" in used
    assert not used & {"stdout", "stderr", "printf", "__printf_chk", "puts", "perror", "exit",
                       "setlocale", "signal", "sigaction", "strtok", "rand"}
    variables = re.findall(r" O (\.bss|\.data(?!\.rel\.ro)|\.t(?:bss|data))\S*\s+\S+\s+(\S+)",
                           run("objdump", "--syms", *archives))
    assert variables == []


def compile_with(library: Path, package: str, source: Path, program: Path) -> None:
    flags = run("pkg-config", "--cflags", "--libs", package,
                PKG_CONFIG_LIBDIR=str(library.parent / "pkgconfig")).split()
    run("cc", "-std=c17", "-Wall", "-Wextra", "-Werror", source, *flags, "-o", program)


@pytest.mark.parametrize("scene, outputs", [
    ("assets/gun.ini", "thickness=a.csv particles=b.vtp paper=c.png hits=d.csv video=e.gif"),
    ("assets/vase.ini", "thickness=a.png particles=b.pvd part-thickness=c.ply screenshot=d.png"),
    ("assets/classic.ini", "thickness=a.vti particles=b.csv screenshot=c.png"),
    ("tests/data/format-1/take/config.ini", "thickness=a.npy simulation.changes=../changes.txt")])
def test_library_writes_the_programs_files_in_any_locale(prefix: Path, library: Path,
                                                         tmp_path: Path, scene: str,
                                                         outputs: str) -> None:
    compile_with(library, "aerosol_scene", Path(__file__).with_name("client.c"), tmp_path / "run")
    run("localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8")
    (tmp_path / "changes.txt").write_text("0.1 air.wind = 0.25 0 0\n")
    words = [*outputs.split(), "stats=s.json", "report=r.html", "can.*.rate=20000.5",
             "window.size=160 120"]
    ours, theirs = tmp_path / "library", tmp_path / "program"
    ours.mkdir()
    theirs.mkdir()
    assert run(tmp_path / "run", REPOSITORY / scene, "40", "5", *words, cwd=ours,
               LD_LIBRARY_PATH=str(library.parent), LOCPATH=str(tmp_path),
               LC_ALL="de_DE.UTF-8") == "0,5 "
    flags = [f"--set={word}" if "." in word.split("=")[0] else f"--{word}" for word in words]
    run(prefix / "bin/aerosol_sim", "--config", REPOSITORY / scene, "--frames=40", "--seed=5",
        *flags, cwd=theirs)
    assert files_under(ours) == files_under(theirs)
    for name in files_under(ours):
        times = rb'"(frame_ms|(total|plan|air|fly|coat|flow|settle|scan|compose|fetch)_s).*'
        made, expected = (re.sub(times, b"", (folder / name).read_bytes())
                          for folder in (ours, theirs))
        assert made == expected, name


def test_job_example(prefix: Path, library: Path, tmp_path: Path) -> None:
    compile_with(library, "aerosol_scene", EXAMPLES / "job.c", tmp_path / "job")
    scene, override = REPOSITORY / "assets/stripe.ini", "can.*.flow_g_s=2"
    stats = json.loads(run(prefix / "bin/aerosol_sim", "--config", scene, "--set", override,
                           "--headless", "--stats", "-"))
    assert run(tmp_path / "job", scene, override, cwd=tmp_path,
               LD_LIBRARY_PATH=str(library.parent)) == (
        f"{stats['gauge']['mean_um']:.1f} um of film from "
        f"{100 * stats['job']['transfer_efficiency']:.1f} % of the paint\n")
    assert (tmp_path / "film.npy").stat().st_size > 1000
    assert (tmp_path / "report.html").stat().st_size > 1000
    assert len((EXAMPLES / "job.c").read_text().splitlines()) <= 30


@pytest.fixture
def spot_by_the_program(prefix: Path, tmp_path: Path) -> str:
    (tmp_path / "config.ini").write_text("[paper]\nresolution=128\n[can.a]\nrate=2e4\nstop_s=0.5")
    stats = json.loads(run(prefix / "bin/aerosol_sim", "--headless", "--stats", "-", cwd=tmp_path))
    return (f"{100 * stats['transfer_efficiency']:.1f} % of the paint landed, "
            f"up to {stats['film']['max_um']:.1f} um thick\n")


def test_example_with_pkg_config(library: Path, tmp_path: Path, spot_by_the_program: str) -> None:
    compile_with(library, "aerosol_sim", EXAMPLES / "spot.c", tmp_path / "spot")
    assert run(tmp_path / "spot", LD_LIBRARY_PATH=str(library.parent)) == spot_by_the_program


def test_example_with_cmake(prefix: Path, tmp_path: Path, spot_by_the_program: str) -> None:
    run("cmake", "-S", EXAMPLES, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "spot") == spot_by_the_program


@pytest.mark.parametrize("name", ["spot.c", "job.c", "CMakeLists.txt"])
def test_library_page_shows_the_example(name: str) -> None:
    assert (EXAMPLES / name).read_text() in (REPOSITORY / "docs/library.md").read_text()


def test_installed_pages_have_no_dead_links(prefix: Path) -> None:
    links = [page.parent / target for page in prefix.rglob("*.md")
             for target in re.findall(r"\]\(([^):#]+)[#)]", page.read_text())]
    assert len(links) > 100
    assert [link for link in links if not link.exists()] == []


def test_completion_is_where_bash_looks(prefix: Path) -> None:
    script = prefix / "share/bash-completion/completions/aerosol_sim"
    assert script.read_text() == run(prefix / "bin/aerosol_sim", "--bash-completion")


@pytest.fixture(scope="module")
def package(tmp_path_factory: pytest.TempPathFactory) -> Path:
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("needs Debian's packaging tools")
    folder = tmp_path_factory.mktemp("package")
    run("sh", "-c", 'umask 077 && cpack -B "$0"', folder, cwd=BUILD)
    return next(folder.glob("aerosol-sim_*.deb"))


def test_debian_package(package: Path, prefix: Path, tmp_path: Path) -> None:
    depends = run("dpkg-deb", "--field", package, "Depends")
    for needed in ("libassimp", "libc6", "libcsv", "libexpat", "libfreetype", "libjansson",
                   "libjpeg", "libminizip", "libpng", "libsdl2"):
        assert needed in depends
    assert "cuda" not in depends
    assert run("dpkg-deb", "--field", package, "Suggests") == "ffmpeg, gmsh\n"
    modes = {line[:10] for line in run("dpkg-deb", "--contents", package).splitlines()}
    assert modes == {"drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--", "lrwxrwxrwx"}

    run("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"
    assert {str(file) for file in files_under(usr) ^ files_under(prefix)} == {
        "share/man/man1/aerosol_sim.1", "share/man/man1/aerosol_sim.1.gz",
        "share/doc/aerosol-sim/changelog.gz", "share/doc/aerosol-sim/copyright"}
    assert {"LICENSE", "FONT-LICENSE"} <= {file.name for file in files_under(usr)}
    scene = run(usr / "bin/aerosol_sim", "--config=gun", "--print-config", cwd=tmp_path)
    assert "[can.gun]" in scene


@pytest.mark.skipif(not shutil.which("lintian"), reason="needs lintian")
def test_lintian_finds_no_error(package: Path) -> None:
    run("lintian", "--no-cfg", "--fail-on", "error", package)
