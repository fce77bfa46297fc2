"""Has the compiler check what the package says of the public headers."""

import ctypes
import re
import subprocess
from typing import Any

import pytest
from beside_the_program import REPOSITORY

from aerosol_sim import _library, _structs

HEADERS = re.sub("//.*", "", "".join((REPOSITORY / f"sim/{name}.h").read_text()
                                     for name in ("sim", "scene", "figures", "studies")))
STRUCTS = [kind for name, kind in vars(_structs).items() if name.startswith("As")]
SCALARS = {None: "void", ctypes.c_bool: "bool", ctypes.c_char: "char", ctypes.c_double: "double",
           ctypes.c_int: "int", ctypes.c_uint8: "uint8_t", ctypes.c_uint32: "uint32_t",
           ctypes.c_uint64: "uint64_t"}


def is_a(kind: Any, family: type) -> bool:
    return isinstance(kind, type) and issubclass(kind, family)


def matches(c_type: str, kind: Any) -> str:
    """A condition in C. Pointers may differ in `const`, and c_void_p stands for any."""
    value = f"(*(__typeof__({c_type}) *)0)"
    if kind is ctypes.c_void_p:
        return f"__builtin_classify_type({value}) == __builtin_classify_type((void *)0)"
    if kind is ctypes.c_char_p or is_a(kind, ctypes._Pointer):
        target = ctypes.c_char if kind is ctypes.c_char_p else kind._type_
        return f"{matches(c_type, ctypes.c_void_p)} && {matches('*' + value, target)}"
    if is_a(kind, ctypes.Array):
        return f"sizeof {value} == {ctypes.sizeof(kind)} && {matches(value + '[0]', kind._type_)}"
    name = SCALARS.get(kind) or kind.__name__
    return f"__builtin_types_compatible_p(__typeof__({c_type}), {name})"


def function_checks(declaration: str, name: str, kinds: list[Any]) -> list[str]:
    result, parameters = re.fullmatch(rf"(.*?)(?:\(\*{name}\)|\b{name})\((.*)\)",
                                      " ".join(declaration.split())).groups()
    types = [result, *(re.sub(r"\w+$", "", one) for one in parameters.split(",") if one != "void")]
    assert len(types) == len(kinds), name
    return [check for c_type, kind in zip(types, kinds) for check in type_checks(c_type, kind)]


def type_checks(c_type: str, kind: Any) -> list[str]:
    if is_a(kind, ctypes._CFuncPtr):
        name = c_type.strip(" *")
        return function_checks(re.search(rf"typedef (\w+ {name}\([^)]*\))", HEADERS)[1], name,
                               [kind._restype_, *kind._argtypes_])
    return [matches(c_type, kind)]


def struct_checks(struct: Any) -> list[str]:
    name = struct.__name__
    body = re.search(rf"typedef struct {name} {{(.*?)}} {name};", HEADERS, re.DOTALL)[1]
    names = re.findall(r"(\w+)(?:\[\w+\])?[,;]", re.sub(r"\(\*(\w+)\)\([^)]*\)", r"\1", body))
    assert names == [field for field, _ in struct._fields_]  # a new one may hide in the padding
    checks = [f"sizeof({name}) == {ctypes.sizeof(struct)}",
              f"_Alignof({name}) == {ctypes.alignment(struct)}"]
    for field, kind in struct._fields_:
        checks.append(f"offsetof({name}, {field}) == {getattr(struct, field).offset}")
        if is_a(kind, ctypes._CFuncPtr):
            checks += function_checks(re.search(rf"\w+ \(\*{field}\)\([^)]*\)", body)[0], field,
                                      [kind._restype_, *kind._argtypes_])
        else:
            checks.append(matches(f"(({name} *)0)->{field}", kind))
    return checks


def complaints(checks: list[str]) -> str:
    source = '#include "sim/studies.h"\n' + "".join(f'_Static_assert({check}, "");\n'
                                                    for check in checks)
    done = subprocess.run(["cc", "-fsyntax-only", "-w", f"-I{REPOSITORY}", "-xc", "-"],
                          input=source, capture_output=True, text=True)
    lines = re.findall(r"<stdin>:(\d+):\d+: error", done.stderr)
    failed = [checks[int(line) - 2] for line in lines]
    return "\n".join([*failed, done.stderr]) if done.returncode else ""


@pytest.mark.parametrize("struct", STRUCTS, ids=lambda struct: struct.__name__)
def test_struct_is_the_compilers(struct: Any) -> None:
    assert complaints(struct_checks(struct)) == ""


def test_functions_are_the_headers() -> None:
    checks = [check for name, kinds in _library.PROTOTYPES.items() if name != "free"
              for check in function_checks(re.search(rf"\n[\w *]+\b{name}\([^)]*\)", HEADERS)[0],
                                           name, kinds)]
    assert len(checks) > 100 and complaints(checks) == ""


def test_constants_are_the_headers() -> None:
    checks = [f"{name} == {value}u" for name, value in vars(_structs).items()
              if name.startswith("AS_")]
    assert len(checks) > 5 and complaints(checks) == ""


@pytest.mark.parametrize("name, field, wrong", [
    ("AsVector", "y", ctypes.c_uint64), ("AsArray", "items", ctypes.c_uint64),
    ("AsMove", "seconds", ctypes.POINTER(ctypes.c_int)), ("AsReading", "over", ctypes.c_int),
    ("AsListener", "hear", ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_double,
                                            ctypes.c_char_p))])
def test_a_wrong_field_would_be_noticed(name: str, field: str, wrong: Any) -> None:
    fields = list((dict(getattr(_structs, name)._fields_) | {field: wrong}).items())
    assert "assert" in complaints(struct_checks(type(name, (ctypes.Structure,),
                                                     {"_fields_": fields})))
