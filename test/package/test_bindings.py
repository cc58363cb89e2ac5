import ctypes
import runpy
from pathlib import Path

import bindings
import c_interface
import fortran_writer
import python_writer
from conftest import ROOT, run


def test_the_generated_files_keep_step_with_the_headers() -> None:
    stale = [path.name for path, text in bindings.files().items() if path.read_text() != text]
    assert stale == [], "run python3 scripts/bindings.py"


def test_ctypes_and_the_compiler_agree_on_constants_and_layouts(tmp_path: Path) -> None:
    interface, declared = c_interface.read(), runpy.run_path(str(python_writer.MODULE))
    facts = {name: declared[name] for enum in interface.enums for name in enum}
    for struct, fields in interface.structs.items():
        structure = declared[python_writer.class_name(struct)]
        facts[f"sizeof({struct})"] = ctypes.sizeof(structure)
        for field in fields:
            facts[f"offsetof({struct}, {field.name})"] = getattr(structure, field.name).offset
            facts[f"sizeof((({struct} *)0)->{field.name})"] = getattr(structure, field.name).size

    lines = [f"#include <wavefold/{header.name}>" for header in c_interface.core_headers()]
    lines += [f'_Static_assert({fact} == {value}, "{fact}");' for fact, value in facts.items()]
    (tmp_path / "facts.c").write_text("\n".join(lines))
    run("cc", "-std=c11", "-fsyntax-only", f"-I{ROOT}/include", "facts.c", folder=tmp_path)


def test_a_field_may_point_to_a_function(tmp_path: Path) -> None:
    (tmp_path / "hooks.h").write_text(
        """typedef struct wf_hooks {
          size_t struct_size;
          void *(*take)(void *context, size_t bytes);
          void (*drop)(void);
        } wf_hooks;"""
    )
    interface = c_interface.read(tmp_path)
    fortran = fortran_writer.module_text(interface)
    assert "struct_size = 24" in fortran and "type(c_funptr) :: take = c_null_funptr" in fortran
    (tmp_path / "hooks.py").write_text(python_writer.module_text(interface))
    fields = dict(runpy.run_path(str(tmp_path / "hooks.py"))["Hooks"]._fields_)
    assert fields["take"] is ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
    assert fields["drop"] is ctypes.CFUNCTYPE(None)
