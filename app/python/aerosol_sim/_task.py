"""Long calls that Ctrl-C can stop.

Python handles signals only on its main thread, and only between its own instructions. So a long
call runs on another thread while the main one waits, and the library keeps asking that thread
whether to stop.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from . import _structs as c
from ._library import decode

Progress = Callable[[str, float], object]
Result = TypeVar("Result")

_WAKE_S = 0.05  # a signal that reaches another thread does not end a wait


class Task:
    def __init__(self) -> None:
        self._failures: list[BaseException] = []  # the first is raised; any stops the call

    def callback(self, function: Callable[..., object]) -> Callable[..., None]:
        """For C to call, with a context first. An exception cannot pass through C, so it waits."""
        def guarded(_context: object, *arguments: Any) -> None:
            try:
                function(*arguments)
            except BaseException as failure:
                self._failures.append(failure)
        return guarded

    def progress(self, show: Progress | None) -> c.AsTaskProgress:
        progress = c.AsTaskProgress(must_stop=c.MustStop(lambda _: bool(self._failures)))
        if show:
            progress.report = c.Report(self.callback(lambda task, done: show(decode(task), done)))
        return progress

    def watcher(self, must_stop: Callable[[], bool]) -> object:
        return c.Watcher(lambda _context, _run: not self._failures and not must_stop())

    def perform(self, work: Callable[[], Result]) -> Result:
        results: list[Result] = []
        done = threading.Event()

        def work_and_tell() -> None:
            self.callback(lambda: results.append(work()))(None)
            done.set()

        thread = threading.Thread(target=work_and_tell, name="aerosol_sim", daemon=True)
        try:
            thread.start()
            while not done.wait(_WAKE_S):
                pass
        except BaseException as interruption:
            self._failures.insert(0, interruption)
            while thread.is_alive() and not done.wait(_WAKE_S):  # a second Ctrl-C gives up
                pass
        if self._failures:
            raise self._failures[0]
        return results[0]
