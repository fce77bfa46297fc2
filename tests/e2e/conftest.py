"""Runs the built program, named by AEROSOL_SIM, in an empty folder with no display."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


@dataclass
class Program:
    path: Path
    folder: Path
    env: dict[str, str]

    @property
    def is_sanitized(self) -> bool:
        return b"__asan_init" in self.path.read_bytes()

    def write(self, name: str, content: str | bytes) -> Path:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def start(self, *args: str | Path, **options: Any) -> "subprocess.Popen[str]":
        defaults: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([self.path, *args], cwd=self.folder, env=self.env,
                                encoding="utf-8", errors="replace", **(defaults | options))

    def run(self, *args: str | Path, status: int = 0,
            **options: Any) -> "subprocess.CompletedProcess[str]":
        """Runs to the end and checks the exit status."""
        with self.start(*args, **options) as process:
            try:
                out, err = process.communicate(timeout=120)
            finally:
                process.kill()
        assert process.returncode == status, err
        return subprocess.CompletedProcess(args, status, out, err)

    def stats(self, *args: str | Path) -> dict[str, Any]:
        stats: dict[str, Any] = json.loads(self.run(*args, "--stats", "-").stdout)
        return stats

    def refusal(self, *args: str | Path, **options: Any) -> str:
        """The message with which bad input is turned down."""
        return self.run(*args, status=2, **options).stderr


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "slow: skipped with sanitizers, as quicker tests reach "
                                       "the same code")


@pytest.fixture
def program(request: pytest.FixtureRequest, tmp_path: Path,
            tmp_path_factory: pytest.TempPathFactory) -> Program:
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    # These tests give the same results on every machine by keeping to the CPU.
    env["CUDA_VISIBLE_DEVICES"] = ""
    # A window keeps its takes there and deletes old ones, which must never be the user's own.
    env["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    program = Program(Path(os.environ["AEROSOL_SIM"]).resolve(), tmp_path, env)
    if request.node.get_closest_marker("slow") and program.is_sanitized:
        pytest.skip("too slow with sanitizers")
    return program


@pytest.fixture
def repository() -> Path:
    return REPOSITORY


@pytest.fixture(scope="module")
def display() -> Iterator[str]:
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0",
               "800x600x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()
