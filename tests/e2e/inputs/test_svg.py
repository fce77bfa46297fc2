"""SVG drawings as paths. A can with no spread shows where it went by where its droplets land."""

import gzip
from typing import Any

import numpy as np
import pytest
from conftest import Program

PEN = """[simulation]
gravity = 0 0 0
[air]
jet = off
turbulence = 0
[paper]
resolution = 16
[can.pen]
path = art.svg
path_speed = 4
cone_deg = 0
diameter_um = 1000
rate = 2000
"""
SPACING = 4 / 2000
SVG = 'xmlns="http://www.w3.org/2000/svg"'
XLINK = 'xmlns:xlink="http://www.w3.org/1999/xlink"'
LINES = 'fill="none" stroke="black"'
T = np.linspace(0, 1, 200)


def svg(body: str, attributes: str = f'viewBox="0 0 100 100" {LINES}') -> str:
    return f"<svg {SVG} {XLINK} {attributes}>\n{body}\n</svg>\n"


def trace(program: Program, text: str | bytes, *settings: str) -> tuple[np.ndarray, Any]:
    """Rows of time, x, y and z, and the statistics with no warnings about the sparse pen."""
    program.write("config.ini", PEN)
    program.write("art.svg", text)
    stats = program.stats("--headless", "--hits", "hits.csv", *(f"--set={s}" for s in settings))
    hits = np.loadtxt(program.folder / "hits.csv", delimiter=",", skiprows=1, usecols=(2, 3, 4, 5))
    stats["warnings"] = [text for text in stats["warnings"] if "can pen" not in text]
    return hits[np.argsort(hits[:, 0])], stats


def bezier(*p: complex) -> np.ndarray:
    points = [np.full(T.shape, point) for point in p]
    while len(points) > 1:
        points = [a + (b - a) * T for a, b in zip(points, points[1:])]
    return points[0]


def arc(center: complex, rx: float, ry: float, start: float, end: float,
        tilt: float = 0) -> np.ndarray:
    angle = np.radians(start + (end - start) * T)
    return center + (rx * np.cos(angle) + 1j * ry * np.sin(angle)) * np.exp(1j * np.radians(tilt))


def assert_follows(hits: np.ndarray, strokes: list[Any]) -> None:
    """Strokes are points x + yj on a page of 100, which fills 0.8 m. Order and pace count too."""
    lines = [np.conj(np.asarray(stroke, complex) - (50 + 50j)) * 0.008 for stroke in strokes]
    steps = np.concatenate([np.append(0, abs(np.diff(line))) for line in lines])
    assert abs(len(hits) - steps.sum() / SPACING) <= 1
    expected = np.interp((np.arange(len(hits)) + 0.5) * SPACING, steps.cumsum(),
                         np.concatenate(lines))
    misses = np.sort(abs(hits[:, 1] + 1j * hits[:, 2] - expected))
    # A droplet that is due just where a stroke ends may start the next one.
    assert misses[-len(strokes)] < 5e-4


CORNER = [[10 + 10j, 60 + 10j, 60 + 40j]]
SHAPES = {
    "lines": ('<path d="M10 10 30 10L30 30H50V60Z"/>',
              [[10 + 10j, 30 + 10j, 30 + 30j, 50 + 30j, 50 + 60j, 10 + 10j]]),
    "relative": ('<path d="m10 10 20 0v21zm5 40h30l-10-5zl0 9"/>',
                 [[10 + 10j, 30 + 10j, 30 + 31j, 10 + 10j],
                  [15 + 50j, 45 + 50j, 35 + 45j, 15 + 50j, 15 + 59j]]),
    "packed numbers": ('<path d="M1e1,+10l.5.5-.5-.5\n\tH6E+1"/>',
                       [[10 + 10j, 10.5 + 10.5j, 10 + 10j, 60 + 10j]]),
    "cubics": ('<path d="M10 50C10 10 40 20 50 50s30 40 40 0"/>',
               [[*bezier(10 + 50j, 10 + 10j, 40 + 20j, 50 + 50j),
                 *bezier(50 + 50j, 60 + 80j, 80 + 90j, 90 + 50j)]]),
    "quadratics": ('<path d="M10 50q10-40 20 0T50 50t20 0S90 90 90 50"/>',
                   [[*bezier(10 + 50j, 20 + 10j, 30 + 50j), *bezier(30 + 50j, 40 + 90j, 50 + 50j),
                     *bezier(50 + 50j, 60 + 10j, 70 + 50j),
                     *bezier(70 + 50j, 70 + 50j, 90 + 90j, 90 + 50j)]]),
    "small arc": ('<path d="M70 50A20 20 0 0 1 50 70"/>', [arc(50 + 50j, 20, 20, 0, 90)]),
    "large arc": ('<path d="M70 50a20 20 0 10-20 20"/>', [arc(50 + 50j, 20, 20, 0, -270)]),
    "other small arc": ('<path d="M70 50A20 20 0 0 0 50 70"/>', [arc(70 + 70j, 20, 20, 270, 180)]),
    "other large arc": ('<path d="M70 50A20 20 0 1 1 50 70"/>', [arc(70 + 70j, 20, 20, -90, 180)]),
    "tilted arc": ('<path d="M74 68A30 10 36.8699 1 0 44 58"/>',
                   [arc(50 + 50j, 30, 10, 0, -270, 36.8699)]),
    "short radii": ('<path d="M20 50A3 1 0 0 1 80 50A0 5 0 0 1 80 70"/>',
                    [[*arc(50 + 50j, 30, 10, 180, 360), 80 + 70j]]),
    "circle": ('<circle cx="40" cy="50%" r="18pt"/>', [arc(40 + 50j, 24, 24, 0, 360)]),
    "ellipse": ('<ellipse cx="40" cy="50" rx="30" ry="9"/>', [arc(40 + 50j, 30, 9, 0, 360)]),
    "rect": ('<rect x="10" y="20" width="50" height="30"/>',
             [[10 + 20j, 60 + 20j, 60 + 50j, 10 + 50j, 10 + 20j]]),
    "round rect": ('<rect x="10" y="20" width="70" height="30" rx="20"/>',
                   [[30 + 20j, *arc(60 + 35j, 20, 15, -90, 90), *arc(30 + 35j, 20, 15, 90, 270)]]),
    "points": ('<polygon points="10,10 50,10 50,40"/><polyline points="5 60 9 70 40 60"/>'
               '<line x1="9" y1="90" x2="1in" y2="80"/>',
               [[10 + 10j, 50 + 10j, 50 + 40j, 10 + 10j], [5 + 60j, 9 + 70j, 40 + 60j],
                [9 + 90j, 96 + 80j]]),
    "groups": ('<g transform="translate(10,10)"><a transform="scale(5 3) rotate(90)">'
               '<path d="M0 0V-10H10"/></a></g>', CORNER),
    "pivot": ('<path transform="rotate(180, 50, 50)" d="M90 90H40V60"/>', CORNER),
    "matrix": ('<path transform="matrix(0 1 2 0 10 10)" d="M0 0V25H30"/>', CORNER),
    "skews": ('<path transform="skewX(45)skewY(-45)" d="M0 10 50 60 20 60"/>', CORNER),
    "use": ('<use xlink:href="#p" x="5" y="5" transform="scale(2)"/>'
            '<defs><path id="pp" d="M0 0 9 9"/><path id="p" d="M0 0H25V15"/></defs>', CORNER),
    "symbol": ('<symbol id="s" viewBox="1 1 5 3"><path d="M1 1h5v3"/></symbol>'
               '<use href="#s" x="10" width="50" height="50"/>', CORNER),
    "inner svg": ('<svg x="10" y="10" width="50" height="30" viewBox="0 0 1 1" '
                  'preserveAspectRatio="none"><path d="M0 0H1V1"/></svg>', CORNER),
    "fills": ('<g fill="red"><path d="M10 10H60V40M9 60H50M70 70h9v9z"/>'
              '<polyline stroke="none" points="9 80 9 90 30 90"/></g>',
              [[*CORNER[0], 10 + 10j], [9 + 60j, 50 + 60j],
               [70 + 70j, 79 + 70j, 79 + 79j, 70 + 70j],
               [9 + 80j, 9 + 90j, 30 + 90j, 9 + 80j]]),
    "fonts": ('<g style="font: bold 700 20px/2 serif"><g font-size="50%">'
              '<line x1="1em" y1="2ex" x2="6em" y2="0.625rem"/>'
              '<line font-size="2em" x1="3em" y1="0.5em" x2="3em" y2="2em"/></g></g>', CORNER),
    "css transform": ('<path transform="scale(9)" d="M80 90H30V60" style="transform-origin: center;'
                      'transform: translateX(-10%) rotate(0.5turn)"/>', CORNER),
    "viewport clips": ('<svg x="10" width="50" height="40"><path d="M-9 10H50V99M70 0V9"/></svg>',
                       CORNER),
    "overflow": ('<svg width="9" height="9" overflow="visible"><path d="M10 10H60V40"/></svg>'
                 '<svg width="0"><path d="M0 0 9 9"/></svg>', CORNER),
    "symbol clips": ('<symbol id="s"><circle cx="0" cy="0" r="30"/></symbol>'
                     '<use href="#s" x="20" y="20"/>', [arc(20 + 20j, 30, 30, 0, 90)]),
    "clip path": ('<clipPath id="c" transform="translate(50 50)"><circle r="25"/>'
                  '<path clip-rule="evenodd" d="M30-30H48V30H30ZM35-20H40V20H35Z"/></clipPath>'
                  '<path clip-path="url(#c)" d="M0 65H100"/>',
                  [[30 + 65j, 70 + 65j], [80 + 65j, 85 + 65j], [90 + 65j, 98 + 65j]]),
    "clipped fill": ('<svg width="60" height="90"><svg width="60" height="70">'
                     '<rect fill="red" x="40" y="10" width="50" height="30"/></svg></svg>',
                     [[40 + 10j, 60 + 10j], [60 + 40j, 40 + 40j, 40 + 10j], [60 + 10j, 60 + 40j]]),
}


@pytest.mark.parametrize("name", SHAPES)
def test_shape_is_traced(program: Program, name: str) -> None:
    body, strokes = SHAPES[name]
    hits, stats = trace(program, svg(body), "can.pen.path_fit=page")
    assert_follows(hits, strokes)
    assert stats["warnings"] == []


PATH = f'<path {LINES} d="M10 10H60V40"/>'
STRAY = '<path d="M0 0 99 99"/>'
SAVED_FORMS = {
    "bom and crlf": "\ufeff" + svg(PATH).replace("\n", "\r\n"),
    "utf-16": svg(PATH).encode("utf-16"),
    "code page": ('<?xml version="1.0" encoding="windows-1252"?>'
                  + svg("<title>€é</title>" + PATH)).encode("cp1252"),
    "undeclared code page": svg("<title>é</title>" + PATH).encode("latin-1"),
    "wrongly declared": '<?xml version="1.0" encoding="UTF-16"?>' + svg(PATH),
    "no namespace": f'<svg width="100" height="100">{PATH}</svg>',
    "prefix": '<s:svg xmlns:s="http://www.w3.org/2000/svg" viewBox="0,0,100,100">'
              f'<s:path {LINES} d="M10 10H60V40"/></s:svg>',
    "shifted view": svg(f'<path {LINES} d="M0 0H50V30"/>',
                        'width="100%" viewBox="-10 -10 100 100"'),
    "inkscape": svg(f"""<sodipodi:namedview><g>{STRAY}</g></sodipodi:namedview>
        <defs><marker id="m">{STRAY}</marker><pattern>{STRAY}</pattern></defs>
        <g style="display:none">{STRAY}<text>hidden</text></g>
        <g style="display:inline" transform="translate(0,-197)">
        <path style="fill:none;stroke:#000;marker:none" d="m 10,207 h 50 v 30"/></g>""",
                    'xmlns:sodipodi="sodipodi" width="100mm" height="100mm" viewBox="0 0 100 100"'),
    "illustrator": f"""<?xml version="1.0" encoding="iso-8859-1"?>
        <!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
          <!ENTITY ns_svg "http://www.w3.org/2000/svg"> <!ENTITY ns_ai "illustrator">]>
        <svg xmlns="&ns_svg;" xmlns:i="&ns_ai;" x="0px" y="0px" viewBox="0 0 100 100">
        <style type="text/css"><![CDATA[ /* .st2{{display:none}} */
          .st0{{display:none;}} .st1{{display:inline;}}
          .st2, .st3 {{ fill: none; }} .st2{{stroke:#000}} ]]></style>
        <switch><foreignObject requiredExtensions="&ns_ai;"><i:pgfRef/></foreignObject>
        <g i:extraneous="self"><g class="st0"><path class="st1" d="M0 0 9 9"/></g>
        <rect class="st3" fill="red" width="100" height="100"/>
        <polyline class="other st2" points="10,10 60,10 60,40 \t"/></g>{STRAY}</switch></svg>""",
    "figma": svg("""<g clip-path="url(#clip0_1_2)"><rect width="100" height="100" fill="white"/>
        <path d="M10 10H60V40" stroke="black"/></g><defs><clipPath id="clip0_1_2">
        <rect width="100" height="100" fill="white"/></clipPath></defs>""",
                 'width="100" height="100" viewBox="0 0 100 100" fill="none"'),
    "invisible": svg(f"""<g opacity="0">{STRAY}</g><g stroke-opacity="0.0">{STRAY}</g>
        <g stroke-width="0">{STRAY}</g>
        <g visibility="hidden">{STRAY}<g visibility="visible">{PATH}</g></g>"""),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_form_gives_the_same_path(program: Program, form: str) -> None:
    hits, stats = trace(program, SAVED_FORMS[form], "can.pen.path_fit=page")
    assert_follows(hits, CORNER)
    assert stats["warnings"] == []


@pytest.mark.parametrize("normal, right, up", [("0 0 1", (1, 0, 0), (0, 1, 0)),
                                               ("0 2 0", (1, 0, 0), (0, 0, -1)),
                                               ("1 0 0", (0, 0, -1), (0, 1, 0))])
def test_drawing_is_fitted_to_any_paper(program: Program, normal: str, right: Any, up: Any) -> None:
    # The curve is 40 wide and 30 high, well short of its control points.
    hits, _ = trace(program, svg('<path d="M0 40C0 0 40 0 40 40"/>'), "paper.size=2 0.75",
                    "paper.center=1 2 3", f"paper.normal={normal}")
    x, y = (hits[:, 1:] - (1, 2, 3)) @ right, (hits[:, 1:] - (1, 2, 3)) @ up
    assert [x[0], y[0], x[-1], y[-1], y.max()] == pytest.approx([-0.4, -0.3, 0.4, -0.3, 0.3],
                                                                abs=SPACING)


def test_timing_and_standoff(program: Program) -> None:
    hits, _ = trace(program, svg('<path d="M0 0H2M6 0H8"/>'), "can.pen.start_s=0.5",
                    "can.pen.standoff=0.3", "can.pen.speed=10")
    flight_s = 0.03
    assert hits[:, 0] == pytest.approx(0.5 + flight_s + (hits[:, 1] + 0.4) / 4, abs=0.003)
    assert len(hits) == 200 and abs(hits[:, 1]).min() > 0.2


@pytest.mark.parametrize("body, warning", [
    ("<text>Hi</text><text>there</text>", "art.svg:2: <text> is not traced; convert it to paths"),
    ('<image href="a.png"/>', "<image> is not traced"),
    ('<use href="other.svg#a"/>', "<use> of something that is not in this file"),
    ('<path marker-end="url(#m)"/>', "markers"),
    ("<style>g > path {display: none}</style>", "CSS rules are ignored"),
    ('<g style="transform: scale(2); transform-box: fill-box"/>', "transform-box is ignored"),
    ('<g mask="url(#m)"/>', "mask is ignored"),
    ('<path clip-path="circle(40%)" d="M0 0H9"/>', "a clip-path is ignored"),
])
def test_what_is_not_traced_is_named(program: Program, body: str, warning: str) -> None:
    (given,) = trace(program, svg(body + PATH))[1]["warnings"]
    assert warning in given


@pytest.mark.parametrize("body, warning", [
    ('<path d="10 10L20 20"/>' + PATH, 'art.svg:2: d: expected the command M at "10 10L20 20"'),
    ('<path d="M10 10H60V40L7"/>', "d: expected a number at the end"),
    ('<polyline points="10 10 60 10 60 40 x"/>', 'points: expected a number at "x"'),
    ('<circle r="2 miles"/>' + PATH, 'r: expected a length at "2 miles"'),
    (f'<g transform="scale(2) rotate(1 2)">{PATH}</g>', "transform: expected matrix"),
])
def test_a_flaw_costs_only_what_it_costs_in_a_browser(program: Program, body: str,
                                                      warning: str) -> None:
    hits, stats = trace(program, svg(body), "can.pen.path_fit=page")
    assert_follows(hits, CORNER)
    (given,) = stats["warnings"]
    assert warning in given


@pytest.mark.parametrize("shape, cap, drops", [
    ('path d="M50 90h0"', "round", 20), ('path d="M50 90z"', "square", 20),
    ('path d="M50 90h.01"', "round", 20), ('line x1="50" y1="90" x2="50" y2="90"', "round", 20),
    ('path d="M50 90h0"', "butt", 0), ('path d="M50 90"', "round", 0)])
def test_a_dot_gets_the_paint_of_a_line_as_long_as_it_is_wide(program: Program, shape: str,
                                                              cap: str, drops: int) -> None:
    dot = f'<g stroke-width="5" style="stroke-linecap:{cap}"><{shape}/></g>'
    hits, _ = trace(program, svg(PATH + dot), "can.pen.path_fit=page")
    assert abs((np.hypot(hits[:, 1], hits[:, 2] + 0.32) < 1e-3).sum() - drops) <= (drops > 0)


def test_cans_that_share_a_drawing_warn_once(program: Program) -> None:
    stats = trace(program, svg("<text/>" + PATH), "can.b", "can.b.path=art.svg", "can.b.rate=9")[1]
    assert len(stats["warnings"]) == 1


def test_standoff_without_a_drawing_brings_a_warning(program: Program) -> None:
    program.write("config.ini", "[can.a]\nstandoff = 0.2\n")
    assert "can a has no SVG path" in program.stats("--frames", "1")["warnings"][0]


def doubling(shape: str, times: int) -> str:
    levels = "".join(f'<g id="{i + 1}"><use href="#{i}"/><use href="#{i}"/></g>'
                     for i in range(times))
    return svg(f'<defs><g id="0">{shape}</g>{levels}</defs><use href="#{times}"/>')


ENTITIES = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
REFUSALS = {
    "art.svg:1: this is not valid SVG": lambda: "",
    "art.svg:3: this is not valid SVG: mismatched tag": lambda: svg("<g>"),
    "is there a stray & or <?": lambda: svg("<title>R & D</title>"),
    "it starts with <html>": lambda: "<html/>",
    "save it as plain SVG": lambda: gzip.compress(svg(PATH).encode()),
    "or a fill; <text> is not traced": lambda: svg("<text>Hi</text>"),
    "there is nothing to trace": lambda: svg('<path d="M1 1z"/><circle r="0"/>'),
    'art.svg:2: d: expected a number at "nan 1"': lambda: svg('<path d="M0 0Lnan 1"/>'),
    "d: expected a number at the end": lambda: svg('<path d="M0 0L1"/>'),
    "d: expected the command M": lambda: svg('<path d="L1 1"/>'),
    'r: expected a length at "2 miles"': lambda: svg('<circle r="2 miles"/>'),
    "transform: expected matrix": lambda: svg('<g transform="rotate(1 2)"/>'),
    "over the limit of 1e15": lambda: svg('<path d="M0 0H1e300"/>'),
    "too small to enlarge": lambda: svg('<path d="M1e14 0h.02"/>'),
    "<use> refers to itself": lambda: svg('<g id="a"><use href="#a"/></g>'),
    "limit of 100 deep": lambda: svg("<g>" * 100 + "</g>" * 100),
    "limit of 32 MiB": lambda: svg(" " * 2**25),
    "limit of 500000 elements": lambda: doubling("", 40),
    "limit of 1000000 lines": lambda: doubling(f'<path d="M0 0{"h1" * 1000}"/>', 10),
    "limit of 10 million rows": lambda: doubling(f'<path d="M0 0{"c9 0 0 9 0 0" * 100}"/>', 10),
    "entities expand": lambda: f'<!DOCTYPE svg [<!ENTITY e0 "{"x" * 99}">{ENTITIES}]>'
                               + svg("&e9;"),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_bad_drawing_is_explained(program: Program, message: str) -> None:
    program.write("config.ini", PEN)
    program.write("art.svg", REFUSALS[message]())
    assert message in program.refusal("--frames", "1")
