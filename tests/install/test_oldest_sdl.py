"""The sources use nothing that is newer than the oldest SDL that CMake accepts."""

import re
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]

# SDL's headers date their functions, but not their constants, macros, types or fields. These are
# the releases of 2.0 that brought those in, by SDL's change log. A new name must be added here.
RELEASES = {
    0: r"""KMOD_\w+ SDLK_\w+ SDL_SCANCODE_([A-Z0-9]|UP|DOWN|LEFT|RIGHT|UNKNOWN|(LEFT|RIGHT)BRACKET)
        SDL_DROPFILE SDL_BUTTON_(LEFT|MIDDLE|RIGHT|RMASK)
        SDL_(Color|Event|Rect|Renderer|Scancode|Surface|Texture|Window)
        SDL_(Keyboard|MouseButton|MouseMotion)Event SDL_Key(code|sym) SDL_KEY(UP|DOWN)
        SDL_HINT_(FRAMEBUFFER_ACCELERATION|RENDER_DRIVER) SDL_INIT_VIDEO SDL_NUM_SCANCODES
        SDL_MOUSE(BUTTONUP|BUTTONDOWN|MOTION|WHEEL) SDL_PIXELFORMAT_(ARGB8888|RGB888)
        SDL_(QUIT|PRESSED|RELEASED|TEXTINPUT|TEXTUREACCESS_STREAMING|VIDEODRIVER|WINDOWPOS_CENTERED)
        SDL_WINDOWEVENT(_FOCUS_LOST|_LEAVE)? SDL_WINDOW_(MINIMIZED|RESIZABLE)
        SDL_(free|getenv|max|strcmp)""",
    1: "SDL_WINDOW_ALLOW_HIGHDPI",
    2: "SDL_HINT_VIDEO_ALLOW_SCREENSAVER",
    4: "SDL_HINT_NO_SIGNAL_HANDLERS SDL_RENDER_DEVICE_RESET",
    5: "SDL_DROPTEXT",
    8: "SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR",
    18: "SDL_clamp precise[XY]",
    22: "SDL_HINT_VIDEODRIVER",
}


def dated_functions() -> dict[str, tuple[int, ...]]:
    folder = subprocess.check_output(["pkg-config", "--variable=includedir", "sdl2"], text=True)
    headers = "".join(file.read_text(errors="replace")
                      for file in Path(folder.strip(), "SDL2").glob("SDL*.h"))
    declarations = re.findall(r"available since SDL (\d+\.\d+\.\d+)(?:(?!\*/).)*\*/\s*"
                              r"extern DECLSPEC[^;(]*?(SDL_\w+)\s*\(", headers, re.DOTALL)
    return {name: tuple(map(int, version.split("."))) for version, name in declarations}


def test_no_name_is_newer_than_the_oldest_sdl() -> None:
    [oldest] = re.findall(r"sdl2>=([\d.]+)", (REPOSITORY / "app/CMakeLists.txt").read_text())
    sources = "".join(file.read_text() for folder in ("app", "render")
                      for file in (REPOSITORY / folder).rglob("*.[ch]"))
    names = set(re.findall(r"\b(?:SDLK?_\w+|KMOD_\w+|precise[XY])", sources))
    versions = dated_functions() | {
        name: (2, 0, release) for release, patterns in RELEASES.items() for name in names
        if re.fullmatch("|".join(patterns.split()), name)}
    assert "SDL_CreateWindow" in names
    assert [name for name in sorted(names)
            if versions.get(name, (3,)) > tuple(map(int, oldest.split(".")))] == []
