import re
from pathlib import Path

import c_interface
import fortran_writer
import pytest
from conftest import CMAKE, STRICT, exports, link_flags, need, run

PROGRAMS = Path(__file__).with_name("fortran")
GFORTRAN = ["gfortran", "-std=f2018", "-O2", *STRICT]


@pytest.fixture(scope="module")
def built(prefix: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    need("gfortran")
    folder = tmp_path_factory.mktemp("fortran")
    run(*GFORTRAN, "-c", prefix / "include/wavefold/wavefold.f90", PROGRAMS / "support.f90", folder=folder)
    return folder


def output_of(source: Path, built: Path, prefix: Path) -> str:
    run(*GFORTRAN, source, "support.o", "wavefold.o", *link_flags(prefix), folder=built)
    return run(built / "a.out", folder=built)


def test_every_export_is_bound() -> None:
    bound = re.findall(
        r"^    (?:function|subroutine) (?:c_)?(wf_\w+)", fortran_writer.MODULE.read_text(), re.M
    )
    assert set(bound) == {name for name in exports() if not re.fullmatch(r"wf_private_.*|.*_", name)}


def test_the_two_compilers_agree_on_constants_and_layouts(built: Path, prefix: Path) -> None:
    interface = c_interface.read()
    pairs = [(name, name) for enum in interface.enums for name in enum]
    pairs.append(("WF_NO_INDEX", "WF_NO_INDEX"))
    for struct, fields in interface.structs.items():
        pairs.append((f"sizeof({struct})", f"c_sizeof(a_{struct})"))
        for field in fields:
            member = f"a_{struct}%{field.name}"
            pairs.append(
                (f"offsetof({struct}, {field.name})", f"at(c_loc({member})) - at(c_loc(a_{struct}))")
            )
            pairs.append((f"sizeof((({struct} *)0)->{field.name})", f"c_sizeof({member})"))
        if fields[0].name == "struct_size":
            pairs.append((f"sizeof({struct})", f"a_{struct}%struct_size"))

    c = [f"#include <wavefold/{header.name}>" for header in c_interface.core_headers()]
    c += [
        "#include <stdio.h>",
        "int main(void) {",
        *(f'printf("%ld\\n", (long){each});' for each, _ in pairs),
        "}",
    ]
    (built / "facts.c").write_text("\n".join(c))
    run("cc", "facts.c", f"-I{prefix}/include", "-o", "in_c", folder=built)
    fortran = ["use support", *(f"type({struct}), target :: a_{struct}" for struct in interface.structs)]
    fortran += [f"print '(i0)', {each}" for _, each in pairs]
    fortran += ["contains", "integer(c_intptr_t) function at(p)", "type(c_ptr) :: p", "at = transfer(p, at)"]
    (built / "facts.f90").write_text("\n".join([*fortran, "end function", "end"]))
    in_c, in_fortran = run(built / "in_c").split(), output_of(built / "facts.f90", built, prefix).split()
    assert [pair for pair, a, b in zip(pairs, in_c, in_fortran, strict=True) if a != b] == []


@pytest.mark.parametrize("name", sorted({path.stem for path in PROGRAMS.glob("*.f90")} - {"support"}))
def test_program(built: Path, prefix: Path, name: str) -> None:
    assert output_of(PROGRAMS / f"{name}.f90", built, prefix) == ""


def test_the_module_suits_wide_default_kinds(tmp_path: Path) -> None:
    need("gfortran")
    flags = ["-fdefault-integer-8", "-fdefault-real-8", "-fsyntax-only"]
    assert run(*GFORTRAN, *flags, fortran_writer.MODULE, folder=tmp_path) == ""


def test_the_component_asks_for_the_language(prefix: Path, tmp_path: Path) -> None:
    lines = ["cmake_minimum_required(VERSION 3.25)", "project(p NONE)"]
    (tmp_path / "CMakeLists.txt").write_text("\n".join([*lines, "find_package(wavefold REQUIRED fortran)"]))
    (config,) = prefix.rglob("wavefold-config.cmake")
    assert "Enable the language" in run(
        CMAKE, ".", f"-Dwavefold_DIR={config.parent}", folder=tmp_path, fails=True
    )
