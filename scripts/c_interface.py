"""The declarations in the public C headers, for the tools that must keep in step with them.

It knows the few forms that the headers use, and refuses any other.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

HEADERS = Path(__file__).resolve().parent.parent / "include" / "wavefold"
# The parameters, by type and name, that point to numbers on the device. C's types do not say.
ON_DEVICE = {("uint8_t", "flags"), ("uint64_t", "count"), ("uint64_t", "indices")}


@dataclass(frozen=True)
class Variable:
    """A field, a parameter, or a function's name and result."""

    name: str
    type: str
    is_const: bool
    stars: int
    length: int | None
    callback: "Function | None" = None  # what a pointer to a function calls


@dataclass(frozen=True)
class Function:
    result: Variable
    parameters: list[Variable]


@dataclass
class Interface:
    enums: list[dict[str, int]] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)  # for integer types
    structs: dict[str, list[Variable]] = field(default_factory=dict)
    handles: set[str] = field(default_factory=set)
    functions: dict[str, Function] = field(default_factory=dict)

    def is_opaque(self, pointer: Variable) -> bool:
        """Whether a caller in another language can only pass it on."""
        return pointer.type in {"void", *self.handles} or (pointer.type, pointer.name) in ON_DEVICE


def _variables(text: str) -> list[Variable]:
    """From `const char *arch, *basis`, or `void (*release)(void *memory)`."""
    if match := re.fullmatch(r"([^(]+)\(\*(\w+)\)(\(.*\))", text.strip()):
        return [Variable(match[2], "void", False, 1, None, _function("".join(match.groups())))]
    const, type_name, declarators = _parts(r"(const )?(\w+) (.+)", text)
    found = [_parts(r"(\**)(\w+)(?:\[(\d+)\])?", each) for each in declarators.split(",")]
    return [
        Variable(name, type_name, bool(const), len(stars), int(n) if n else None) for stars, name, n in found
    ]


def _function(text: str) -> Function:
    head, listed = _parts(r"([^(]+)\((.*)\)", text)
    (result,) = _variables(head)
    return Function(result, [] if listed == "void" else [_variables(each)[0] for each in listed.split(",")])


def _parts(pattern: str, text: str) -> tuple[str, ...]:
    match = re.fullmatch(pattern, text.strip())
    if not match:
        raise SystemExit(f"scripts/c_interface.py cannot read this in the headers: {text.strip()}")
    return match.groups(default="")


def _enumerators(body: str) -> dict[str, int]:
    values, value = {}, -1
    for enumerator in body.rstrip(", ").split(","):
        name, given = _parts(r"(\w+)(?: = (-?\w+))?", enumerator)
        values[name] = value = int(given, 0) if given else value + 1
    return values


def _declarations(header: Path) -> list[str]:
    text = re.sub(r"/\*.*?\*/", " ", header.read_text(), flags=re.DOTALL).replace("\\\n", " ")
    text = re.sub(r"^#ifdef __cplusplus$.*?^#(endif|elif|else).*?$", "", text, flags=re.DOTALL | re.MULTILINE)
    text = " ".join(re.sub(r"^#.*", "", text, flags=re.MULTILINE).split())
    return [each.strip() for each in re.findall(r"((?:[^;{]|\{[^}]*\})+);", text)]


def _add(interface: Interface, text: str) -> None:
    if match := re.fullmatch(r"(?:typedef )?enum (\w*) ?\{(.*)\} ?\1", text):
        interface.enums.append(_enumerators(match[2]))
        if match[1]:
            interface.aliases[match[1]] = "int"
    elif match := re.fullmatch(r"typedef struct (\w+) \{(.*); \} \1", text):
        interface.structs[match[1]] = [each for line in match[2].split(";") for each in _variables(line)]
    elif match := re.fullmatch(r"typedef struct (\w+) \1", text):
        interface.handles.add(match[1])
    elif match := re.fullmatch(r"typedef (\w+) (\w+)", text):
        interface.aliases[match[2]] = match[1]
    elif not re.search(r"\b(wf_\w+_|wf_private_\w+)\(", text):
        function = _function(text)
        interface.functions[function.result.name] = function


def core_headers(folder: Path = HEADERS) -> list[Path]:
    """mpi.h belongs to another library."""
    return [header for header in sorted(folder.glob("*.h")) if header.name != "mpi.h"]


def read(folder: Path = HEADERS) -> Interface:
    """Without the private functions."""
    interface = Interface()
    for header in core_headers(folder):
        for declaration in _declarations(header):
            _add(interface, declaration)
    return interface
