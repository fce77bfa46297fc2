"""pip install, from a git URL and from the wheel that ./setup.sh makes, into fresh environments."""

import json
import re
import sys
import tarfile
from pathlib import Path
from zipfile import ZipFile

import pytest

from outsider import CACHE, HAS_CUDA, OPTIONS, Outsider, assert_built_like_the_program, cards_of

VERSION = CACHE["CMAKE_PROJECT_VERSION"]
SETTINGS = {"can.*.rate": 20000, "simulation.threads": 1}
FIRST_USE = f"""
import json, aerosol_sim
simulation = aerosol_sim.Simulation(aerosol_sim.load("vase", set={SETTINGS}))
simulation.step(30)
print(json.dumps([aerosol_sim.__file__, aerosol_sim.__version__, simulation.figures["hash"]]))
"""
# What even the smallest Debian or Ubuntu has, since apt needs it.
BASE_SYSTEM = r"(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z))\.so.*"


@pytest.fixture(scope="module")
def user(tmp_path_factory: pytest.TempPathFactory) -> Outsider:
    user = Outsider(tmp_path_factory.mktemp("pip"))
    user.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"{sys.prefix}/wheels",
                 "PIP_NO_CACHE_DIR": "1", "CMAKE_ARGS": " ".join(OPTIONS)}
    return user


def pip_install(user: Outsider, environment: str, what: str | Path, fails: bool = False,
                **env: str) -> str:
    user.run(sys.executable, "-m", "venv", "--without-pip", environment)
    return user.run(sys.executable, "-m", "pip", "--python", f"{environment}/bin/python", "install",
                    "--no-compile", what, fails=fails, **env)


def assert_paints_as_the_program(user: Outsider, environment: str, package_in: str = "") -> None:
    said = user.run(f"{environment}/bin/python", "-c", FIRST_USE)
    file, version, paint = json.loads(said.splitlines()[-1])
    assert Path(file).is_relative_to(user.folder / (package_in or environment))
    assert version == VERSION
    flags = [f"--set={key}={value}" for key, value in SETTINGS.items()]
    figures = user.figures_of_the_program("--config=vase", "--frames=30", *flags)
    assert figures["particles"]["emitted"] > 0 and paint == figures["hash"]


def test_from_a_git_url(user: Outsider) -> None:
    pip_install(user, "from_git", f"git+{user.url}", **user.without_modules("sdl2"))
    assert_paints_as_the_program(user, "from_git")
    commands = user.take_commands()
    assert_built_like_the_program(commands)
    assert cards_of(commands) == ({"86"} if HAS_CUDA else set())
    assert not [source for source in commands if re.search("/(app/cli|app/window|tests)/", source)]


def test_an_editable_install_finds_its_library(user: Outsider) -> None:
    user.run("git", "clone", user.url, "clone")
    pip_install(user, "editable", "--editable=clone")
    user.take_commands()
    assert_paints_as_the_program(user, "editable", package_in="clone")
    assert user.run("git", "-C", "clone", "status", "--short") == ""


def test_a_missing_package_is_named(user: Outsider) -> None:
    said = pip_install(user, "lacking", f"git+{user.url}", fails=True,
                       **user.without_modules("assimp", "nlopt"))
    assert "sudo apt-get install libassimp-dev libnlopt-dev\n" in said


@pytest.fixture(scope="module")
def wheel(user: Outsider) -> Path:
    if not Path("/etc/debian_version").exists():
        pytest.skip("the licences come from Debian's packages")
    user.run(sys.executable, user.repository / "app/python/make_wheel.py", "dist")
    commands = user.take_commands()
    assert_built_like_the_program(commands)
    assert (cards_of(commands) >= {"75", "80", "86", "89", "90"}) == HAS_CUDA
    [file] = user.folder.glob(f"dist/aerosol_sim-{VERSION}-py3-none-manylinux*.whl")
    return file


def test_the_wheel_needs_no_system_package(user: Outsider, wheel: Path) -> None:
    pip_install(user, "from_wheel", wheel)
    assert_paints_as_the_program(user, "from_wheel")
    [library] = user.folder.glob("from_wheel/**/libaerosol*")
    linked = user.run("ldd", library)
    files = [Path(file) for file in re.findall(r"(/.*) \(0x", linked)]
    assert len(files) > 15 and "not found" not in linked
    assert [file for file in files if not file.is_relative_to(user.folder / "from_wheel")
            and not re.fullmatch(BASE_SYSTEM, file.name)] == []


def test_the_wheel_holds_the_package_and_its_licences(wheel: Path) -> None:
    info = f"aerosol_sim-{VERSION}.dist-info"
    with ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        metadata = archive.read(f"{info}/METADATA").decode()
    assert {name.split("/")[0] for name in names} == {"aerosol_sim", "aerosol_sim.libs", info}
    assert {name for name in names if name.startswith("aerosol_sim/")
            and not name.endswith((".py", ".pyi"))} == {"aerosol_sim/libaerosol_scene.so",
                                                        "aerosol_sim/py.typed"}
    assert re.findall(r"Requires-Dist: ([a-z]+)[^;\n]*(.*)", metadata) == [
        ("numpy", ""), ("gymnasium", '; extra == "gymnasium"'), ("gymnasium", '; extra == "gym"')]

    licences = " ".join(Path(name).name for name in names if name.startswith(f"{info}/licenses/"))
    for name in "LICENSE", "FONT-LICENSE", "libcglm", "LGPL":
        assert name in licences
    for name in names:
        if name.startswith("aerosol_sim.libs/"):
            assert Path(name).name[:6] in licences


def test_the_sdist_lies_beside_the_wheel(wheel: Path) -> None:
    with tarfile.open(wheel.with_name(f"aerosol_sim-{VERSION}.tar.gz")) as sdist:
        assert f"aerosol_sim-{VERSION}/sim/sim.h" in sdist.getnames()
