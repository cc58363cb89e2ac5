"""The C interface as ctypes declarations, for the Python package."""

import graphlib
import textwrap
from pathlib import Path

from c_interface import Function, Interface, Variable

MODULE = Path(__file__).resolve().parent.parent / "python" / "wavefold" / "_declarations.py"
WIDTH = 110

START = '''"""Wavefold's C interface. Generated from the headers by scripts/bindings.py; do not edit."""

# fmt: off
import ctypes as c
from typing import Any


class Sized(c.Structure):
    def __init__(self, **fields: object) -> None:
        super().__init__(struct_size=c.sizeof(self), **fields)
'''


def class_name(struct: str) -> str:
    return struct.removeprefix("wf_").title().replace("_", "")


def fitted(line: str) -> str:
    margin = " " * (len(line) - len(line.lstrip()) + 4)
    return textwrap.fill(line, WIDTH, subsequent_indent=margin)


def as_tuple(items: list[str]) -> str:
    return f"({', '.join(items)}{',' if len(items) == 1 else ''})"


class Writer:
    def __init__(self, interface: Interface) -> None:
        self.interface = interface

    def type_of(self, variable: Variable, is_address: bool = False) -> str:
        """With `is_address`, Python only passes the pointer on, as an integer."""
        if variable.callback:
            return f"c.CFUNCTYPE({', '.join(self.signature(variable.callback))})"
        name, stars = self.interface.aliases.get(variable.type, variable.type), variable.stars
        if name in self.interface.structs:
            text = class_name(name)
        elif stars and name == "char":
            text, stars = "c.c_char_p", stars - 1
        elif stars and (is_address or self.interface.is_opaque(variable)):
            text, stars = "c.c_void_p", stars - 1
        else:
            text = {"void": "None", "size_t": "c.c_size_t"}.get(name, f"c.c_{name.removesuffix('_t')}")
        text = "c.POINTER(" * stars + text + ")" * stars
        return f"{text} * {variable.length}" if variable.length else text

    def signature(self, function: Function) -> list[str]:
        return [self.type_of(each) for each in (function.result, *function.parameters)]

    def structure(self, name: str) -> list[str]:
        fields = self.interface.structs[name]
        base = "Sized" if fields[0].name == "struct_size" else "c.Structure"
        rows = [f'        ("{each.name}", {self.type_of(each, is_address=True)}),' for each in fields]
        return ["", f"class {class_name(name)}({base}):", "    _fields_ = (", *rows, "    )", ""]


def module_text(interface: Interface) -> str:
    writer = Writer(interface)
    lines = []
    for enum in interface.enums:
        lines += ["", *(f"{name} = {value}" for name, value in enum.items())]
    lines.append("")

    uses = {name: [each.type for each in fields] for name, fields in interface.structs.items()}
    for name in graphlib.TopologicalSorter(uses).static_order():
        lines += writer.structure(name) if name in interface.structs else []

    checked, unchecked = [], []
    for name, function in interface.functions.items():
        if function.result.type == "wf_status":
            checked.append(f'    "{name}": {as_tuple(writer.signature(function)[1:])},')
        else:
            unchecked.append(f'    "{name}": {as_tuple(writer.signature(function))},')
    lines += ["", "# The parameters of the functions that return a wf_status."]
    lines += ["CHECKED: dict[str, tuple[Any, ...]] = {", *checked, "}"]
    lines += ["# The others' results, and then their parameters."]
    lines += ["UNCHECKED: dict[str, tuple[Any, ...]] = {", *unchecked, "}"]
    return "\n".join([START, *map(fitted, lines), ""])
