"""--report: one page that stands alone, agrees with the other outputs and repeats the run."""

import base64
import io
import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import Any

import numpy as np
import pytest
from conftest import Program
from PIL import Image

SCENE = """[paper]
size = 0.4 0.2
resolution = 80
[film]
target_um = 3
tolerance_percent = 5
[can.{name}]
color = #ff0000
position = 0.1 0.03 0.2
rate = 1e5
stop_s = 0.2
"""


@dataclass
class Element:
    tag: str
    attributes: dict[str, Any]
    text: str = ""
    inside: list["Element"] = field(default_factory=list)  # at any depth

    def all(self, tag: str) -> list["Element"]:
        return [element for element in self.inside if element.tag == tag]

    def figure(self, caption: str) -> "Element":
        [found] = [figure for figure in self.all("figure") if caption in figure.inside[0].text]
        return found

    def picture(self) -> Any:
        [image] = self.all("img")
        data = base64.b64decode(image.attributes["src"].split(",")[1], validate=True)
        return np.array(Image.open(io.BytesIO(data)), dtype=int)


class Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("", {})]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = Element(tag, dict(attrs))
        for outer in self.open:
            outer.inside.append(element)
        if tag not in ("img", "meta"):
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        assert self.open.pop().tag == tag

    def handle_data(self, data: str) -> None:
        for element in self.open:
            element.text += data


def report(program: Program, *args: str) -> tuple[Element, dict[str, Any]]:
    stats = program.stats(*args, "--report", "report.html")
    text = (program.folder / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"\b(nan|inf)\b", re.sub(r'base64,[^"]*', "", text))
    parser = Parser()
    parser.feed(text)
    [page] = parser.open
    return page, stats


def read_chart(figure: Element) -> Any:
    """The points of its first curve, by the numbers on its axes."""
    ticks: dict[str, list[tuple[float, float]]] = {"V": [], "H": []}
    for line, label in zip(figure.inside, figure.inside[1:]):
        if line.attributes.get("class") == "grid":
            [(x, y, way)] = re.findall(r"M(\S+) (\S+)([VH])", line.attributes["d"])
            ticks[way].append((float(x if way == "V" else y), float(label.text)))
    curve = next(path for path in figure.all("path") if path.attributes.get("class") == "curve")
    points = np.array(re.findall(r"[ML]([\d.]+) ([\d.]+)", curve.attributes["d"]), dtype=float)
    return [np.polyval(np.polyfit(*np.transpose(ticks[way]), 1), places)
            for way, places in zip("VH", points.T)]


@pytest.fixture(autouse=True)
def scene(program: Program) -> None:
    program.write("config.ini", SCENE.format(name="red"))


def test_page_agrees_with_the_other_outputs(program: Program) -> None:
    page, stats = report(program, "--headless", "--paper", "a.png", "--thickness", "a.npy")
    film = np.load(program.folder / "a.npy")
    assert (page.figure("painting").picture() == Image.open(program.folder / "a.png")).all()
    lightness = page.figure("Thickness map").picture().sum(axis=2)
    assert np.corrcoef(lightness.ravel(), film.ravel())[0, 1] > 0.98

    rows = {row.inside[0].text: float(re.findall(r"[\d.]+", row.all("td")[0].text)[0])
            for row in page.all("tr") if row.all("td")}
    expected = {"Mean": stats["gauge"]["mean_um"], "Used": stats["paint"]["used_g"],
                "Solids in the film": stats["paint"]["landed_g"],
                "Landed": stats["sizes"]["landed"]["dv10_um"]}
    assert {name: rows[name] for name in expected} == pytest.approx(expected, rel=0.005)
    assert rows["Area in the specification"] == pytest.approx(
        100 * stats["gauge"]["spec"]["within"], abs=0.05)
    assert [item.text for item in page.all("li")] == stats["warnings"] != []

    for caption, middle_cm in [("left to right", 10), ("bottom to top", 3)]:
        place_cm, film_um = read_chart(page.figure(caption))
        assert np.average(place_cm, weights=film_um.clip(0)) == pytest.approx(middle_cm, abs=0.2)
        assert film_um.max() == pytest.approx(film.max(), rel=0.15)
    assert len(page.figure("Histogram").all("g")[0].inside) > 20
    assert len(page.figure("efficiency by size").all("circle")) > 10


def test_large_painting_is_shrunk(program: Program) -> None:
    page, _ = report(program, "--headless", "--set", "paper.resolution=2048", "--paper", "a.png")
    full = np.array(Image.open(program.folder / "a.png")).reshape(512, 2, 1024, 2, 3)
    assert np.abs(page.figure("painting").picture() - full.mean(axis=(1, 3))).max() <= 0.5


def test_config_repeats_the_run(program: Program) -> None:
    page, stats = report(program, "--headless", "--seed", "7", "--set", "can.red.cone_deg=30")
    command, config = page.all("pre")
    program.write("scene.ini", config.text)
    assert program.stats(*command.text.split()[1:])["hash"] == stats["hash"]


def test_names_stay_text_and_nothing_is_fetched(program: Program) -> None:
    name = "</pre><script>'\"&amp%s赤"
    program.write("<b>\udcff.ini", SCENE.format(name=name))
    page, _ = report(program, "--config", "<b>\udcff.ini", "--headless")
    assert name in [cell.text for cell in page.all("th")]
    assert name in page.all("li")[0].text and f"[can.{name}]" in page.all("pre")[1].text
    assert "<b>?.ini" in page.all("header")[0].text
    assert page.all("script") == page.all("link") == []
    sources = [value for element in page.inside for key, value in element.attributes.items()
               if key in ("src", "href")]
    assert [source[:22] for source in sources] == ["data:image/png;base64,"] * 4
    assert "url(" not in page.all("style")[0].text


@pytest.mark.parametrize("args", [
    ["--frames", "0"], ["--frames", "9", "--set", "simulation.model=classic"],
    ["--headless", "--set", "paper.resolution=1"],
    ["--headless", "--set", "can.red.diameter_um=80"],
    ["--headless", "--set", "can.red.position=5 0 0.2"],
    ["--headless", "--set", "film.size=0.001 0.001", "--set", "film.center=0.1 0.03"]])
def test_odd_runs_give_a_sound_page(program: Program, args: list[str]) -> None:
    page, _ = report(program, *args)
    assert page.figure("painting").picture().size > 0
