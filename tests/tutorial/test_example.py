"""The tutorial's program, named by EXAMPLE, lands its particles when and where the product does."""

import csv
import os
import re
import subprocess
from pathlib import Path
from statistics import fmean

import pytest

SCENE = Path(__file__).resolve().parents[2] / "docs/examples/classic.ini"
LINE = r"(\d) s  (\w+) +(\d+) landed, round x = +(\S+), z = +(\S+)"


def test_it_gives_the_products_result() -> None:
    example = subprocess.run([os.environ["EXAMPLE"]], capture_output=True, text=True)
    if re.search(r"error (34|35|100),", example.stderr):
        pytest.skip("there is no GPU")
    assert example.returncode == 0, example.stderr
    product = subprocess.run([os.environ["AEROSOL_SIM"], "--config", SCENE, "--backend", "cpu",
                              "--headless", "--hits", "-"], capture_output=True, text=True)
    hits = list(csv.DictReader(product.stdout.splitlines()))
    lines = re.findall(LINE, example.stdout)
    assert len(lines) == 21
    assert sum(int(count) for second, _, count, _, _ in lines if second == "7") == len(hits) > 9900
    for second, can, count, x, z in lines:
        landed = [hit for hit in hits if hit["can"] == can and float(hit["time_s"]) <= int(second)]
        assert abs(int(count) - len(landed)) <= 1  # one may land at the very end of a frame
        if len(landed) > 1000:
            assert float(x) == pytest.approx(fmean(float(hit["x"]) for hit in landed), abs=0.02)
            assert float(z) == pytest.approx(fmean(float(hit["z"]) for hit in landed), abs=0.02)
