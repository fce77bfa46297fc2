"""Scenes: from a config, or from dicts and arrays."""

import ctypes
import dataclasses
import os
import warnings
from pathlib import Path

from . import _structs as c
from ._errors import SprayWarning
from ._library import (FileName, Handle, call, decode, encode, encode_optional, library, list_texts,
                       take_text)
from ._settings import Files, Settings, overrides_of


def _address_of(content: bytes | None) -> ctypes.c_void_p:
    return ctypes.cast(ctypes.c_char_p(content), ctypes.c_void_p)


@dataclasses.dataclass(frozen=True)
class Source:
    """An AsSceneSource, in a form that pickles."""

    name: bytes | None
    config: bytes | None = None
    overrides: tuple[bytes, ...] = ()
    files: Files = dataclasses.field(default_factory=dict)

    def with_settings(self, settings: Settings, always_adds: bool = False) -> "Source":
        files = dict(self.files)
        more = tuple(map(encode, overrides_of(settings, files, always_adds)))
        return Source(self.name, self.config, self.overrides + more, files)

    def struct(self) -> c.AsSceneSource:
        """It points into this source, which must outlive what is loaded from it."""
        files = [c.AsFile(name, _address_of(content), len(content))
                 for name, content in self.files.items()]
        return c.AsSceneSource(
            self.name, _address_of(self.config), len(self.config or b""),
            (ctypes.c_char_p * len(self.overrides))(*self.overrides), len(self.overrides),
            files=(c.AsFile * len(files))(*files), file_count=len(files))

    def load(self, earlier: Handle | None = None) -> Handle:
        struct = self.struct()
        struct.earlier = earlier and earlier.address
        return Handle(call(library.as_scene_load, struct), library.as_scene_destroy, (self, struct))


def source_of(scene: int) -> Source:
    """With a copy of each file that the scene has read, so that it no longer needs the disk."""
    struct = library.as_scene_source(scene).contents
    given = {file.name: ctypes.string_at(file.bytes, file.size)
             for file in struct.files[:struct.file_count]}
    _config, *names = list_texts(library.as_scene_file, scene)
    files = {name: given[name] if name in given else Path(os.fsdecode(name)).read_bytes()
             for name in names if name in given or os.path.isfile(name)}
    config = ctypes.string_at(struct.bytes, struct.size)
    return Source(struct.file, config, tuple(struct.overrides[:struct.override_count]),
                  files | {struct.file: config})


class Scene:
    """Settings, and the meshes, paths and tables that they name. A scene never changes, whatever
    becomes of its files, and it pickles with them.

    >>> Scene({"paper": {"size": (0.5, 0.5)}, "can.red": {"color": "red", "stop_s": 1}})
    """

    _source: Source
    _loaded: Handle | None = None  # a copy from a pickle is loaded when it is first used

    def __init__(self, settings: Settings) -> None:
        self._load(Source(None, b"").with_settings(settings, always_adds=True))

    def _load(self, source: Source, earlier: "Scene | None" = None) -> "Scene":
        known = earlier.warnings if earlier else []
        self._loaded = source.load(earlier._handle if earlier else None)
        self._source = source_of(self._loaded.address)
        for warning in self.warnings:
            if warning not in known:
                warnings.warn(warning, SprayWarning, stacklevel=3)
        return self

    @property
    def _handle(self) -> Handle:
        self._loaded = loaded = self._loaded or self._source.load()
        return loaded

    def _texts(self, function: "ctypes._NamedFuncPointer") -> list[str]:
        handle = self._handle
        return [decode(text) for text in list_texts(function, handle.address)]

    def replace(self, settings: Settings) -> "Scene":
        """A new scene, with these settings laid over this one's."""
        return Scene.__new__(Scene)._load(self._source.with_settings(settings), self)

    @property
    def cans(self) -> list[str]:
        """Their names, in the order of their numbers."""
        return self._texts(library.as_scene_can_name)

    @property
    def parts(self) -> list[str]:
        """Their names, in the order of their numbers."""
        return self._texts(library.as_scene_part_name)

    @property
    def warnings(self) -> list[str]:
        return self._texts(library.as_scene_warning)

    @property
    def config(self) -> str:
        """Every setting in force, as --print-config gives them."""
        handle = self._handle
        return take_text(call(library.as_scene_config, handle.address))

    def __reduce__(self) -> tuple[object, ...]:
        return scene_from, (self._source,)

    def __repr__(self) -> str:
        return f"<Scene with the cans {self.cans} and the parts {self.parts}>"


def scene_from(source: Source) -> Scene:
    scene = Scene.__new__(Scene)
    scene._source = source
    return scene


def load(file: FileName | None = None, set: Settings | None = None) -> Scene:
    """Reads a config, or a shipped scene by its name, as --config does; without either, the
    built-in one. `set` overrides its settings as --set does: {"can.red.rate": 1e6}."""
    return Scene.__new__(Scene)._load(Source(encode_optional(file)).with_settings(set or {}))


def shipped_scenes() -> list[str]:
    """The names that `load` takes in place of a file."""
    return [decode(name) for name in list_texts(library.as_scene_shipped_name)]
