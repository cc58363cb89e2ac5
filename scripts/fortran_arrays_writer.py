"""The Fortran module wavefold_arrays, on the template fortran_arrays_writer.f90.in."""

import re
import string
from pathlib import Path

import c_interface
from fortran_array_calls import CALLS, Call
from fortran_writer import fitted, indented

MODULE = c_interface.HEADERS / "wavefold_arrays.f90"
TEMPLATE = Path(__file__).with_name("fortran_arrays_writer.f90.in")
MOST_RANK, MOST_ALLOCATED_RANK, MOST_VALUES = 7, 3, 16

TYPES = {
    "integer(c_int8_t)": "type = WF_I8",
    "integer(c_int16_t)": "type = WF_I16",
    "integer(c_int32_t)": "type = WF_I32",
    "integer(c_int64_t)": "type = WF_I64",
    "real(c_float)": "type = WF_F32",
    "real(c_double)": "type = WF_F64",
    "logical(c_bool)": "type = WF_U8",
    "complex(c_float_complex)": "part_type = WF_F32",
    "complex(c_double_complex)": "part_type = WF_F64",
}
# Any other argument is an array.
DECLARATIONS = {
    "type(c_ptr), intent(in)": "queue engines",
    "integer(c_int), intent(in)": "op order item_type",
    "integer, intent(in)": "width dim",
    "class(*), intent(in)": "n first step",
    "real(c_double), intent(in)": "low high",
    "logical, intent(in)": "accumulate allow_fma prepare_only",
    "character(*), intent(in)": "config name",
    "type(wfa_function), intent(in)": "map store keep less body",
    "type(wf_range), intent(in)": "range",
    "type(wf_distribution), intent(in)": "distribution",
    "integer(c_int64_t), intent(in), target": "device_n",
    "integer(c_int64_t), intent(inout), target": "count",
    "integer, intent(out)": "status",
    "character(*), intent(inout)": "message",
}
SCALARS = {name: declared for declared, names in DECLARATIONS.items() for name in names.split()}
OPTIONS = "item_type map store width device_n accumulate allow_fma config name prepare_only"

ALLOCATOR = """
subroutine {name}(queue, array{arguments}, status, message)
  type(c_ptr), intent(in) :: queue
  {type}, pointer, intent(out) :: array{colons}
  {declared}integer, intent(out), optional :: status
  character(*), intent(inout), optional :: message
  type(request) :: job
  type(c_ptr) :: memory
  integer(c_int64_t) :: extents({rank})
  {taken}array => null()
  call reserve(job, queue, storage_size(array), extents, memory)
  if (job%status == WF_OK) call c_f_pointer(memory, array{shape})
  call finish(job, "wfa_allocate", status, message)
end subroutine"""


def allocators() -> dict[str, list[str]]:
    made = {}
    for item, field in TYPES.items():
        for rank in range(MOST_ALLOCATED_RANK + 1):
            name = f"allocate_{item.split('(')[0]}_{field.split('_')[-1].lower()}_{rank}"
            extents = [f"n{i + 1}" for i in range(rank)]
            made[name] = ALLOCATOR.format(
                name=name,
                type=item,
                rank=rank,
                arguments="".join(f", {each}" for each in extents),
                colons=f"({', '.join(':' * rank)})" if rank else "",
                declared=f"class(*), intent(in) :: {', '.join(extents)}\n  " if rank else "",
                taken="".join(
                    f'extents({i + 1}) = whole_number(job, "{each}", {each})\n  '
                    for i, each in enumerate(extents)
                ),
                shape=", extents" if rank else "",
            ).split("\n")
    return made


def routine(call: Call) -> list[str]:
    """In the call's own statements, `x_` is the array `x` as C takes it."""
    given = [*call.arguments.split(), "status?", "message?"]
    names = [each.rstrip("?!") for each in given]
    declared: dict[str, list[str]] = {}
    arrays, taken = [], []
    for name, marked in zip(names, given, strict=True):
        declaration = SCALARS.get(name, f"class(*), intent({'inout' if '!' in marked else 'in'}), target")
        declaration += ", optional" if "?" in marked else ""
        declared.setdefault(declaration, []).append(name if name in SCALARS else f"{name}(..)")
        # gfortran 12 cannot pass an absent class(*) array on.
        guard = f"if (present({name})) " if "?" in marked else ""
        if name in ("init", "total"):
            taken.append(f"{guard}call take_{name}(job, {name})")
        elif name in ("keep", "less", "body"):
            taken.append(f"call take_lambda(job, own_slot, {name})")
        elif name not in SCALARS:
            arrays.append(f"{name}_")
            taken.append(f'{guard}call {call.taker}(job, "{name}", {name}, {name}_)')

    statements = [line.strip() for line in call.statements.strip().splitlines() if line.strip()]
    sizes = [name for name in re.findall(r"^(\w+) = ", "\n".join(statements), re.M) if name not in names]
    options = [f", {name}={name}" for name in names if name in OPTIONS.split()]
    body = [f"{declaration} :: {', '.join(each)}" for declaration, each in declared.items()]
    body.append("type(request), target :: job")
    body += [f"type(device_array) :: {', '.join(arrays)}"] if arrays else []
    body += [f"integer(c_size_t) :: {', '.join(dict.fromkeys(sizes))}"] if sizes else []
    body += ["integer(c_int) :: order_"] if "order" in names else []
    body += [f"call take_options(job{''.join(options)})"] if options else []
    body += ["order_ = WF_ASCENDING", "if (present(order)) order_ = order"] if "order" in names else []
    body += [*taken, *statements]
    body.append(f"if (job%status == WF_OK) job%status = wf_{call.name}(queue, {' '.join(call.in_c.split())})")
    body.append(f'call finish(job, "wfa_{call.name}", status, message)')
    return ["", f"subroutine wfa_{call.name}({', '.join(names)})", *indented(body), "end subroutine"]


def lambda_maker() -> list[str]:
    values = [f"a{i + 1}" for i in range(MOST_VALUES)]
    body = [
        "character(*), intent(in) :: text",
        f"class(*), intent(in), optional, target :: {', '.join(f'{each}(..)' for each in values)}",
        "type(wfa_function), target :: lambda",
        "allocate (lambda%text, source=terminated(text))",
        *(f"if (present({each})) call add_value(lambda, {each})" for each in values),
    ]
    return [f"function wfa_lambda(text, {', '.join(values)}) result(lambda)", *indented(body), "end function"]


def module_text() -> str:
    types = [f"type is ({item}); array%{field}" for item, field in TYPES.items()]
    text = "type is (character(*, {0})); array%item_bytes = len(items) * storage_size({0}_'a') / 8"
    by_type = indented(["select type (items)", *types, text.format("c_char"), "end select"])
    by_type += indented(["select type (items)", text.format("wide"), "end select"])  # it may be the same kind
    made = allocators()
    names = ["check", "allocate", "free", "function", "lambda", *(call.name for call in CALLS)]
    return string.Template(TEMPLATE.read_text()).substitute(
        names=fitted([f"public :: {', '.join(f'wfa_{name}' for name in names)}"]),
        allocators=fitted(indented([f"module procedure {', '.join(made)}"])),
        ranks=fitted(
            indented([line for rank in range(MOST_RANK + 1) for line in [f"rank ({rank})", *by_type]])
        ),
        routines=fitted(
            [
                line
                for lines in [*made.values(), ["", "! ---- The calls."], *map(routine, CALLS)]
                for line in lines
            ]
        ),
        most_rank=MOST_RANK,
        most_values=MOST_VALUES,
        **{"lambda": fitted(lambda_maker())},
    )
