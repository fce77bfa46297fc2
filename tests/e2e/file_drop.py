"""Drops a file on an X11 window by the XDND protocol, as a file manager does."""

import ctypes
from ctypes import c_char_p, c_long, c_ulong, c_void_p
from pathlib import Path

from window_driver import Window, wait_for

SELECTION_REQUEST, SELECTION_NOTIFY, CLIENT_MESSAGE = 30, 31, 33
VERSION = 5

# An XEvent is 24 longs on a 64-bit machine. Every kind starts with its type, a serial number, a
# flag and the display.
Event = c_long * 24
FIELDS = 4


def drop_file(onto: Window, file: Path) -> None:
    """Returns when the window has been given the file's name."""
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = c_void_p
    for function in x11.XInternAtom, x11.XCreateSimpleWindow, x11.XDefaultRootWindow:
        function.restype = c_ulong
    display = c_void_p(x11.XOpenDisplay(onto.program.env["DISPLAY"].encode()))
    window, event = int(onto.id), Event()

    def atom(name: str) -> int:
        return int(x11.XInternAtom(display, name.encode(), 0))

    def send(kind: int, *fields: int) -> None:
        x11.XSendEvent(display, c_ulong(window), 0, c_long(0), Event(kind, 0, 0, 0, *fields))

    def receive(kind: int) -> bool:
        return bool(x11.XCheckTypedEvent(display, kind, event))

    source = x11.XCreateSimpleWindow(display, c_ulong(x11.XDefaultRootWindow(display)),
                                     0, 0, 1, 1, 0, c_ulong(0), c_ulong(0))
    x11.XSetSelectionOwner(display, c_ulong(atom("XdndSelection")), c_ulong(source), c_ulong(0))
    for name, *data in [("XdndEnter", VERSION << 24, atom("text/uri-list")),
                        ("XdndPosition", 0, 400 << 16 | 300, 0, atom("XdndActionCopy")),
                        ("XdndDrop",)]:
        send(CLIENT_MESSAGE, window, atom(name), 32, source, *data)
    wait_for(lambda: receive(SELECTION_REQUEST))
    requestor, selection, target, place, time = event[FIELDS + 1:FIELDS + 6]
    uri = file.as_uri().encode() + b"\r\n"
    x11.XChangeProperty(display, c_ulong(requestor), c_ulong(place), c_ulong(target), 8, 0,
                        c_char_p(uri), len(uri))
    send(SELECTION_NOTIFY, requestor, selection, target, place, time)
    # The window answers to `source`, which must still be there.
    wait_for(lambda: receive(CLIENT_MESSAGE) and event[FIELDS + 1] == atom("XdndFinished"))
    x11.XCloseDisplay(display)
