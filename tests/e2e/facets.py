"""The triangles that the program has made of a part's file."""

from typing import Any

import numpy as np

from conftest import Program

# Cells so large that each is a whole triangle.
SCENE = ("[simulation]\nthreads = 1\n[paper]\nenabled = off\n[air]\nmodel = jet\n"
         "[part.a]\ncell_mm = 1000\n")


def facets_of(program: Program, *args: str) -> tuple[Any, dict[str, Any]]:
    """The corners of the front sides, and the part's statistics."""
    stats = program.stats("--frames", "0", "--part-thickness", "facets.ply", *args)
    header, body = (program.folder / "facets.ply").read_bytes().split(b"end_header\n", 1)
    count = int(header.split(b"element vertex ")[1].split()[0])
    vertices = np.frombuffer(body, "3f4, f4, 3u1", count)
    faces = np.frombuffer(body, "u1, 3i4, u1, u1", offset=vertices.nbytes)
    return vertices["f0"][faces["f1"][faces["f3"] == 0]].astype(float), stats["parts"]["a"]
