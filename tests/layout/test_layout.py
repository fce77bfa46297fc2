"""Holds the code to the layout in docs/architecture.md, by reading its #include lines."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
MOST_MODULES = 20

# A room may include any room to its right. Rooms joined by | may not include each other.
ARROWS = """
sim/world > sim/cans > sim/flight > sim/air | sim/film > sim/geometry > sim/device > sim/def
sim/flight > sim/device_view.h > sim/geometry
sim/study | sim/export > sim/measure > sim/scene > sim/paths > sim/formats > sim/io > sim/def
sim/io > sim/studies.h > sim/figures.h > sim/scene.h > sim/sim.h
render/annotate | render/encode > render > sim/device_view.h
render/encode > sim/io
app/cli > app/window > app/run > app/report > render/annotate | render/encode
app/report > sim/study | sim/export
sim/def > sim/base > sim/sim.h
"""
# The renderer sees into the engine. What stands on the renderer does not.
BEHIND_THE_RENDERER = {"sim/geometry", "sim/device"}

SOURCES = {file.relative_to(REPOSITORY).as_posix(): file.read_text()
           for folder in ("app", "render", "sim") for file in (REPOSITORY / folder).rglob("*")
           if file.suffix in (".c", ".h", ".cu", ".cuh")}
# The public headers name each other without a folder, so that they work where they are installed.
INCLUDES = [(name, header if "/" in header else f"sim/{header}") for name, text in SOURCES.items()
            for header in re.findall(r'^#include "(.*)"', text, re.MULTILINE)]


def next_rooms() -> dict[str, set[str]]:
    arrows: dict[str, set[str]] = defaultdict(set)
    for line in ARROWS.strip().splitlines():
        steps = [step.split(" | ") for step in line.split(" > ")]
        for users, used in zip(steps, steps[1:] + [[]]):
            for room in users:
                arrows[room].update(used)
    return dict(arrows)


NEXT_ROOMS = next_rooms()


def room_of(name: str) -> str:
    rooms = [room for room in NEXT_ROOMS if name == room or name.startswith(room + "/")]
    assert rooms, f"{name} is in none of the rooms"
    return max(rooms, key=len)


def reach(room: str) -> set[str]:
    return {room}.union(*map(reach, NEXT_ROOMS[room]))


def may_include(name: str, header: str) -> bool:
    hidden = BEHIND_THE_RENDERER if name.startswith("app/") else set()
    return room_of(header) in reach(room_of(name)) - hidden


def test_includes_follow_the_arrows() -> None:
    assert len(INCLUDES) > 500
    assert [f"{name} includes {header}" for name, header in INCLUDES
            if not may_include(name, header)] == []


def test_wrong_includes_would_be_noticed() -> None:
    for name, header in (("sim/film/paper.c", "sim/cans/can.h"),
                         ("sim/air/air.h", "sim/film/paper.h"),
                         ("sim/scene/load.c", "sim/device/device.h"),
                         ("sim/export/csv_writer.c", "render/render.h"),
                         ("render/render.c", "sim/world/state.h"),
                         ("app/run/run.c", "sim/device/memory.h")):
        assert not may_include(name, header)


def test_no_modules_include_each_other() -> None:
    needs: dict[Path, set[Path]] = defaultdict(set)
    for name, header in INCLUDES:
        module, other = Path(name).with_suffix(""), Path(header).with_suffix("")
        needs[module] |= {other} - {module}
    assert len(list(TopologicalSorter(needs).static_order())) > 100  # a cycle raises


def test_no_folder_is_crowded() -> None:
    modules: dict[Path, set[str]] = defaultdict(set)
    for name in SOURCES:
        modules[Path(name).parent].add(Path(name).stem)
    assert {folder: len(stems) for folder, stems in modules.items()
            if len(stems) > MOST_MODULES} == {}
