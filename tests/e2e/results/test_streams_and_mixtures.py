"""Every can shows in the picture, and none wins by its place in the config."""

from typing import Any

import numpy as np
import pytest
from conftest import REPOSITORY, Program
from PIL import Image

CLASSIC = ("--config", REPOSITORY / "assets/classic.ini", "--set=window.size=640 360",
           "--set=simulation.blend=0", "--set=camera.position=0 150 260",
           "--set=camera.target=0 0 0")


def picture(program: Program, *args: Any) -> Any:
    program.run(*args, "a.png")
    with Image.open(program.folder / "a.png") as image:
        return np.asarray(image).astype(int)


def pixels_of(image: Any, channel: int) -> int:
    return int((image[..., channel] - np.delete(image, channel, axis=2).max(axis=2) > 60).sum())


@pytest.mark.parametrize("model", ["spray", "classic"])
def test_cans_that_spray_together_mix_in_any_order(program: Program, model: str) -> None:
    def paint(*colors: str) -> Any:
        program.write("config.ini", f"[simulation]\nmodel = {model}\ngravity = 0 0 0\n"
                      "[paper]\nsize = 0.2 0.2\nresolution = 100\n" + "".join(
                          f"[can.{color}]\ncolor = {color}\ncap = skinny\nposition = 0 0 0.06\n"
                          "radius = 0.005\nrate = 1e5\nstop_s = 0.5\n" for color in colors))
        return np.mean([picture(program, "--headless", f"--seed={seed}", "--paper")[48:52, 48:52]
                        for seed in range(8)], axis=(0, 1, 2))

    mixture = paint("red", "blue")
    assert mixture == pytest.approx(paint("blue", "red"), abs=10)
    assert min(mixture[0], mixture[2]) > mixture[1] + 15  # purple


def test_a_dense_stream_hides_no_other(program: Program) -> None:
    usual = picture(program, *CLASSIC, "--frames=60", "--screenshot")
    dense = picture(program, *CLASSIC, "--set=can.red.rate=6e4",
                    "--set=can.red.max_particles=auto", "--frames=60", "--screenshot")
    for channel in (1, 2):
        assert pixels_of(usual, channel) > 300
        assert pixels_of(dense, channel) == pytest.approx(pixels_of(usual, channel), rel=0.3)


@pytest.mark.parametrize("model", ["spray", "classic"])
@pytest.mark.parametrize("paper", ["normal = 0 1 0\nsize = 160 160", "normal = 0 0 -1",
                                   "center = 40 0 9\nnormal = 1 0 0"])
def test_a_new_can_paints_the_paper_wherever_that_is(program: Program, model: str,
                                                     paper: str) -> None:
    program.write("config.ini", f"[simulation]\nmodel = {model}\n[paper]\nresolution = 32\n"
                                f"{paper}\n[can.new]\nrate = 6000\nstop_s = 0.1\n")
    assert program.stats("--headless")["transfer_efficiency"] > 0.6


def test_the_classic_scenes_colours_overlap(program: Program) -> None:
    program.run("--config", REPOSITORY / "assets/classic.ini", "--frames=600", "--hits=hits.csv")
    hits = np.genfromtxt(program.folder / "hits.csv", delimiter=",", names=True, dtype=None,
                         encoding="utf-8")
    red, green, blue = ({(round(hit["x"]), round(hit["z"])) for hit in hits[hits["can"] == can]}
                        for can in ("red", "green", "blue"))
    assert len(red & green & blue) > 20
    assert min(len(red - green - blue), len(green - red - blue), len(blue - red - green)) > 50
