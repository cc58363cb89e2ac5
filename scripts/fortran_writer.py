"""The C interface as a Fortran module, on the template fortran_writer.f90.in."""

import ctypes
import string
import textwrap
from pathlib import Path
from typing import Any

import c_interface
from c_interface import Function, Interface, Variable

MODULE = c_interface.HEADERS / "wavefold.f90"
TEMPLATE = Path(__file__).with_name("fortran_writer.f90.in")
WIDTH = 110

NUMBERS: dict[str, tuple[str, Any]] = {
    "int": ("integer(c_int)", ctypes.c_int),
    "size_t": ("integer(c_size_t)", ctypes.c_size_t),
    "int32_t": ("integer(c_int32_t)", ctypes.c_int32),
    "uint32_t": ("integer(c_int32_t)", ctypes.c_int32),
    "int64_t": ("integer(c_int64_t)", ctypes.c_int64),
    "uint64_t": ("integer(c_int64_t)", ctypes.c_int64),
    "double": ("real(c_double)", ctypes.c_double),
    "char": ("character(kind=c_char)", ctypes.c_char),
}
# What C's types do not say. A parameter is given by its name, or as function.name.
OPTIONAL = {"options", "wf_kernel_compile.flags", "wf_image_compile.flags", "wf_image_compile.arch"}
OPTIONAL |= {"wf_queue_last_call.config", "wf_arg_reduce.segments", "wf_top_k.segments"}
ARRAYS = {"args", "seed", "offset", "outputs", "columns"}

TYPED_SCAN = """
integer(c_int) function wf_{side}_{op}(queue, in, out) result(status)
  type(c_ptr), intent(in) :: queue
  class(*), intent(in), target :: in(..)
  class(*), intent(inout), target :: out(..)
  status = typed_scan(wf_{side}_scan, WF_{OP}, queue, in, out)
end function"""


def indented(lines: list[str]) -> list[str]:
    return [f"  {line}" if line else "" for line in lines]


def is_text(variable: Variable) -> bool:
    return variable.type == "char" and variable.stars == 1


def is_optional(function: Function, parameter: Variable) -> bool:
    return bool({parameter.name, f"{function.result.name}.{parameter.name}"} & OPTIONAL)


def procedure(
    name: str, parameters: list[Variable], result: str | None, suffix: str, body: list[str]
) -> list[str]:
    """`body` declares the parameters, and may go on. A function's result is `returned`."""
    head = f"{name}({', '.join(each.name for each in parameters)})"
    if result is None:
        return [f"subroutine {head}{suffix}", *indented(body), "end subroutine"]
    return [f"function {head} result(returned){suffix}", *indented(body), "end function"]


class Writer:
    def __init__(self, interface: Interface) -> None:
        self.interface = interface

    def number(self, c_type: str) -> tuple[str, Any]:
        return NUMBERS[self.interface.aliases.get(c_type, c_type)]

    def value_type(self, c_type: str, stars: int) -> str:
        if stars:
            return "type(c_ptr)"
        return f"type({c_type})" if c_type in self.interface.structs else self.number(c_type)[0]

    def size_of(self, fields: list[Variable]) -> int:
        types = [
            ctypes.c_void_p if each.stars else self.number(each.type)[1] * (each.length or 1)
            for each in fields
        ]
        layout = {"_fields_": [(each.name, c_type) for each, c_type in zip(fields, types, strict=True)]}
        return ctypes.sizeof(type("Layout", (ctypes.Structure,), layout))

    def derived_type(self, name: str, fields: list[Variable]) -> list[str]:
        lines = []
        for field in fields:
            if field.callback:
                lines.append(f"type(c_funptr) :: {field.name} = c_null_funptr")
                continue
            zero = "c_null_ptr" if field.stars else "c_null_char" if field.type == "char" else "0"
            default = self.size_of(fields) if field.name == "struct_size" else zero
            shape = f"({field.length})" if field.length else ""
            lines.append(f"{self.value_type(field.type, field.stars)} :: {field.name}{shape} = {default}")
        return [f"type, bind(c), public :: {name}", *indented(lines), "end type", ""]

    def declaration(self, function: Function, parameter: Variable) -> str:
        if parameter.stars == 0 or (parameter.stars == 1 and self.interface.is_opaque(parameter)):
            return f"{self.value_type(parameter.type, parameter.stars)}, value :: {parameter.name}"
        # Not intent(out): a refused call leaves the old value.
        intent = "in" if parameter.is_const and parameter.stars == 1 else "inout"
        optional = ", optional" if is_optional(function, parameter) else ""
        shape = "(*)" if is_text(parameter) or parameter.name in ARRAYS else ""
        pointee = self.value_type(parameter.type, parameter.stars - 1)
        return f"{pointee}, intent({intent}){optional} :: {parameter.name}{shape}"

    def result_type(self, result: Variable) -> str | None:
        return (
            None if (result.type, result.stars) == ("void", 0) else self.value_type(result.type, result.stars)
        )

    def binding(self, function: Function, name: str) -> list[str]:
        result = self.result_type(function.result)
        body = ["import", *(self.declaration(function, each) for each in function.parameters)]
        body += [f"{result} :: returned"] if result else []
        label = "" if name == function.result.name else f', name="{function.result.name}"'
        return procedure(name, function.parameters, result, f" bind(c{label})", body)

    def wrapper(self, function: Function) -> list[str]:
        """Takes and gives Fortran's strings. A buffer and its capacity become one allocatable string."""
        parameters = [each for each in function.parameters if each.name != "capacity"]
        declarations, arguments, before, after = [], [], [], []
        for each in parameters:
            if not is_text(each):
                declarations.append(self.declaration(function, each))
                arguments.append(each.name)
            elif not each.is_const:
                declarations.append(f"character(:), allocatable, intent(out) :: {each.name}")
                declarations.append("character(kind=c_char) :: buffer(4096)")
                arguments.append("buffer, size(buffer, kind=c_size_t)")
                before.append("buffer(1) = c_null_char")
                after.append(f"{each.name} = wf_string(buffer)")
            elif is_optional(function, each):
                declarations.append(f"character(*), intent(in), optional :: {each.name}")
                declarations.append(f"character(:), allocatable :: c_{each.name}")
                arguments.append(f"c_{each.name}")
                before.append(f"if (present({each.name})) c_{each.name} = terminated({each.name})")
            else:
                declarations.append(f"character(*), intent(in) :: {each.name}")
                arguments.append(f"terminated({each.name})")
        call = f"c_{function.result.name}({', '.join(arguments)})"
        result = self.result_type(function.result)
        if is_text(function.result):
            result, call = "character(:), allocatable", f"wf_string({call})"
        body = [*declarations, f"{result} :: returned", *before, f"returned = {call}", *after]
        return ["", *procedure(function.result.name, parameters, result, "", body)]


def fitted(lines: list[str]) -> str:
    """At the module's indentation, with long lines continued."""
    wrapped = []
    for line in indented(lines):
        margin = " " * (len(line) - len(line.lstrip()) + 4)
        wrapped.append(" &\n".join(textwrap.wrap(line, WIDTH - 2, subsequent_indent=margin)))
    return "\n".join(wrapped)


def module_text(interface: Interface) -> str:
    writer = Writer(interface)
    constants = [
        f"integer(c_int), parameter, public :: {', '.join(f'{name}={value}' for name, value in enum.items())}"
        for enum in interface.enums
    ]
    types = [line for name, fields in interface.structs.items() for line in writer.derived_type(name, fields)]
    names, bindings, wrappers = list(interface.functions), [], []
    for name, function in interface.functions.items():
        has_text = any(map(is_text, [function.result, *function.parameters]))
        bindings += writer.binding(function, f"c_{name}" if has_text else name)
        if has_text and name != "wf_last_error":
            wrappers += writer.wrapper(function)
    for side in ("exclusive", "inclusive"):
        for op in ("sum", "min", "max"):
            names.append(f"wf_{side}_{op}")
            wrappers += TYPED_SCAN.format(side=side, op=op, OP=op.upper()).split("\n")
    return string.Template(TEMPLATE.read_text()).substitute(
        names=fitted([f"public :: {', '.join(names)}"]),
        constants=fitted(constants),
        types=fitted(types),
        bindings=fitted(indented(bindings)),
        wrappers=fitted(wrappers),
    )
