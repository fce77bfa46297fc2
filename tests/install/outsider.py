"""Someone who gets the sources from git and builds them: what the tests of pip and CMake share."""

import json
import os
import re
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["AEROSOL_BUILD"])
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))
HAS_CUDA = (BUILD / "cuda_report.txt").read_text().startswith("CUDA")
# Those that the reused objects were made with.
OPTIONS = [f"-DAEROSOL_CUDA={HAS_CUDA}",
           f"-DAEROSOL_MANAGED_MEMORY={CACHE['AEROSOL_MANAGED_MEMORY']}"]
LAUNCHER = str(Path(__file__).with_name("reuse_objects.sh"))
SOURCES = """.gitignore CMakeLists.txt LICENSE README.md app assets cmake config.ini pyproject.toml
    render sim""".split()


class Outsider:
    """Has a repository of the working tree's sources, and a driver that reports a card of 8.6."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.repository = folder / "repository"
        self.url = self.repository.as_uri()
        for name in "repository", "objects", "bin":
            (folder / name).mkdir()
        for part in "app", "render", "sim":  # the other folders may hold builds of their own
            for target in BUILD.glob(f"{part}/CMakeFiles/aerosol_*.dir"):
                (folder / "objects" / target.name).symlink_to(target)
        driver = folder / "bin/nvidia-smi"
        driver.write_text("#!/bin/sh\necho 8.6\n")
        driver.chmod(0o755)

        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith(("GIT_", "PYTHON", "CUDAARCHS", "CMAKE_", "SKBUILD_"))}
        self.env |= {"PATH": f"{folder}/bin:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": "",
                     "CC": CACHE["CMAKE_C_COMPILER"], "GIT_CONFIG_GLOBAL": os.devnull,
                     "CMAKE_C_COMPILER_LAUNCHER": LAUNCHER,
                     "CMAKE_CUDA_COMPILER_LAUNCHER": LAUNCHER,
                     "OBJECTS": str(folder / "objects"), "COMMANDS": str(folder / "commands")}
        if HAS_CUDA:
            self.env["CUDACXX"] = CACHE["AEROSOL_LAST_NVCC"]
            if CACHE["AEROSOL_LAST_CUDA_HOST"]:
                self.env["CUDAHOSTCXX"] = CACHE["AEROSOL_LAST_CUDA_HOST"]

        self.run("cp", "-r", *(REPOSITORY / name for name in SOURCES), self.repository)
        git = ("git", "-C", self.repository, "-c", "user.name=test", "-c", "user.email=test")
        self.run(*git, "init", "--initial-branch=main")
        self.run(*git, "add", ".")
        self.run(*git, "commit", "--message=Sources")

    def run(self, *command: str | Path, fails: bool = False, **env: str) -> str:
        done = subprocess.run(command, cwd=self.folder, env=self.env | env, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert (done.returncode != 0) == fails, done.stdout
        return done.stdout

    def really_compile(self, *targets: str) -> None:
        for target in targets:
            (self.folder / f"objects/{target}.dir").unlink(missing_ok=True)

    def without_modules(self, *names: str) -> dict[str, str]:
        """An environment in which pkg-config does not know these."""
        modules = self.folder / "-".join(["without", *names])
        modules.mkdir()
        for folder in self.run("pkg-config", "--variable=pc_path", "pkg-config").strip().split(":"):
            for file in Path(folder).glob("*.pc"):
                if file.stem not in names:
                    (modules / file.name).write_bytes(file.read_bytes())
        return {"PKG_CONFIG_LIBDIR": str(modules)}

    def take_commands(self) -> dict[str, list[str]]:
        """The compiler's arguments for each of our sources, since the last call."""
        log = self.folder / "commands"
        found = re.findall(r"^(.*CMakeFiles/aerosol_\w+\.dir/.* -c (\S+).*|"
                           r".* -c (\S+) -o \S*CMakeFiles/aerosol_\w+\.dir/.*)",
                           log.read_text(), re.MULTILINE)
        log.unlink()
        return {before or after: line.split() for line, before, after in found}

    def figures_of_the_program(self, *flags: str | Path) -> dict:
        self.run(os.environ["AEROSOL_SIM"], "--headless", "--stats", "stats.json", *flags)
        return json.loads((self.folder / "stats.json").read_text())


def assert_built_like_the_program(commands: dict[str, list[str]]) -> None:
    """Reused objects would hide wrong flags."""
    assert any(source.endswith(".cu") for source in commands) == HAS_CUDA
    assert len(commands) > 50
    for source, words in commands.items():
        assert [word for word in words if word.startswith("-O")][-1:] == ["-O3"], source
        assert f"-DAEROSOL_HAS_CUDA={HAS_CUDA:d}" in words
        if source.endswith(".c"):
            assert {"-std=c17", "-fPIC", "-ffp-contract=off", "-D_DEFAULT_SOURCE"} <= set(words)
            assert [word for word in words if "math" in word][-2:] == ["-fno-math-errno",
                                                                       "-fno-trapping-math"]


def cards_of(commands: dict[str, list[str]]) -> set[str]:
    return set(re.findall(r"\bsm_(\d+)", " ".join(map(" ".join, commands.values()))))
