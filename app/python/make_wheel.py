"""Makes an sdist, and from it a wheel for other machines: ./setup.sh wheel runs this.

pip's own build links the system's libraries and has code for this machine's card. This one has
code for all common cards, and auditwheel copies the libraries into it. Their licences go with them.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

REPOSITORY = Path(__file__).resolve().parents[2]
TOOLS = Path(sys.executable).parent
NOTICE = """aerosol_sim.libs holds libraries of the packages below, each with its licence in this
folder. They are the distribution's builds, renamed by auditwheel, and can be replaced.
`apt-get source` with the name and version in brackets fetches the source of one.

{versions}
A build with CUDA also holds NVIDIA's CUDA runtime, under https://docs.nvidia.com/cuda/eula/.
"""


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, env=os.environ | {"PATH": f"{TOOLS}:{os.environ['PATH']}"})


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


@contextmanager
def editing(wheel: Path) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        run("wheel", "unpack", "--dest", folder, wheel)
        [contents] = Path(folder).iterdir()
        yield contents
        run("wheel", "pack", "--dest-dir", wheel.parent, contents)


def ask_for_expat(contents: Path) -> None:
    """auditwheel takes libexpat.so.1 for granted, but slim containers lack it.

    Under the full name of its file it is copied like any other library.
    """
    library = contents / "aerosol_sim/libaerosol_scene.so"
    [expat] = re.findall(r"libexpat\.so\.1 => (.+) \(", output_of("ldd", library))
    run("patchelf", "--replace-needed", "libexpat.so.1", Path(expat).resolve().name, library)


def package_of(copy: Path) -> str:
    original = re.sub(r"-[0-9a-f]{8}\b", "", copy.name)  # without auditwheel's hash
    return output_of("dpkg-query", "--search", f"*/{original}").split(":")[0]


def add_licences(contents: Path) -> None:
    [info] = contents.glob("*.dist-info")
    packages = sorted(set(map(package_of, (contents / "aerosol_sim.libs").iterdir())))
    folder = info / "licenses/bundled"
    folder.mkdir()
    for name in [*packages, "libcglm-dev"]:  # which is compiled in from its headers
        licence = Path("/usr/share/doc", name, "copyright").read_bytes()
        (folder / name).write_bytes(licence)
        for common in Path("/usr/share/common-licenses").iterdir():
            if bytes(common) in licence:
                shutil.copy(common, folder)
    versions = output_of("dpkg-query", "--show", "--showformat",
                         r"${Package} (${source:Package}=${source:Version})\n", *packages)
    (folder / "README").write_text(NOTICE.format(versions=versions))


def make_wheel(destination: Path) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        run("pyproject-build", "--config-setting=cmake.define.AEROSOL_COMMON_GPUS=ON",
            "--outdir", folder, REPOSITORY)
        [plain] = folder.glob("*.whl")
        with editing(plain) as contents:
            ask_for_expat(contents)
        run("auditwheel", "repair", "--zip-compression-level=0", "--wheel-dir", folder, plain)
        plain.unlink()
        [repaired] = folder.glob("*.whl")
        with editing(repaired) as contents:
            add_licences(contents)
        destination.mkdir(parents=True, exist_ok=True)
        for file in folder.iterdir():
            print("Made", shutil.copy(file, destination))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("destination", type=Path)
    try:
        make_wheel(parser.parse_args().destination)
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"No wheel was made: {error}")
