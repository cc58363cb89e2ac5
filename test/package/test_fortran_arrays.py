import re
from pathlib import Path

import c_interface
import fortran_arrays_writer
import pytest
from conftest import ROOT, STRICT, link_flags, need, run
from fortran_array_calls import CALLS

PROGRAMS = Path(__file__).with_name("fortran_arrays")
GFORTRAN = ["gfortran", "-std=f2018", "-fcheck=bounds,pointer", *STRICT]
MODULES = ["wavefold", "wavefold_arrays"]


@pytest.fixture(scope="module")
def built(prefix: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    need("gfortran")
    folder = tmp_path_factory.mktemp("fortran_arrays")
    modules = [prefix / f"include/wavefold/{name}.f90" for name in MODULES]
    run(*GFORTRAN, "-c", *modules, PROGRAMS / "checks.f90", folder=folder)
    return folder


def program_from(source: Path, built: Path, prefix: Path, *flags: str) -> Path:
    objects = [f"{name}.o" for name in [*MODULES, "checks"]]
    run(*GFORTRAN, *flags, source, *objects, *link_flags(prefix), folder=built)
    return built / "a.out"


def test_every_primitive_has_a_subroutine_that_is_tested_and_in_the_manual() -> None:
    functions = c_interface.read().functions
    primitives = {name for name, each in functions.items() if "options" in [p.name for p in each.parameters]}
    names = {call.name for call in CALLS}
    assert primitives - {f"wf_{name}" for name in names} == {"wf_parallel_for_kernel"}
    assert names <= set(re.findall(r"call wfa_(\w+)", (PROGRAMS / "calls.f90").read_text()))
    assert names <= set(re.findall(r"`(?:wfa_)?(\w+)[`(]", (ROOT / "docs/fortran.md").read_text()))


@pytest.mark.parametrize("name", ["calls", "strings"])
def test_the_calls(built: Path, prefix: Path, name: str) -> None:
    assert run(program_from(PROGRAMS / f"{name}.f90", built, prefix)) == ""


def test_refusals_and_a_stop_without_status(built: Path, prefix: Path) -> None:
    said = run(program_from(PROGRAMS / "refusals.f90", built, prefix, "-fcheck=no-pointer"), fails=True)
    assert said.startswith("ERROR STOP wfa_sort: `in` is not contiguous")


def test_the_openmp_example(built: Path, prefix: Path) -> None:
    cells = [[i for i in range(1, 1001) if (i * i + i // 3) % 4 == cell] for cell in range(4)]
    first = [1 + sum(map(len, cells[:cell])) for cell in range(5)]
    said = run(program_from(ROOT / "examples/openmp_cells.f90", built, prefix, "-fopenmp"))
    assert said.split() == ["first:", *map(str, first), "mass:", *(str(sum(cell)) for cell in cells)]


def test_the_module_suits_wide_default_kinds(tmp_path: Path) -> None:
    need("gfortran")
    modules = [fortran_arrays_writer.MODULE.with_stem(name) for name in MODULES]
    flags = ["-fdefault-integer-8", "-fdefault-real-8", "-fsyntax-only"]
    assert run(*GFORTRAN, *flags, *modules, folder=tmp_path) == ""
