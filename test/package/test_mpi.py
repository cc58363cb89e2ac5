import os
from pathlib import Path

import abi
import pytest
from conftest import BUILD, LIBRARY, STRICT, cmake_build, need, pkg_config, run

HERE = Path(__file__).parent
MPI_LIBRARY = BUILD / "lib/libwavefold_mpi.so"
pytestmark = pytest.mark.skipif(
    not MPI_LIBRARY.exists() and not os.environ.get("CI"),
    reason="this build has no MPI",
)

# MPI_Comm differs between MPI libraries, so baseline.abi cannot hold these. Add to them; change none.
AFTER_COMM = "wf_queue *, wf_type, wf_op, const void *, void *, size_t, const wf_options *"
BINS = "void *, size_t, const wf_options *"
PARAMETERS = {
    **dict.fromkeys(("inclusive_scan", "exclusive_scan", "reduce", "adjacent_difference"), AFTER_COMM),
    "scatter_reduce": f"wf_queue *, wf_type, wf_op, wf_type, const void *, const void *, size_t, {BINS}",
    "parallel_scatter": f"wf_queue *, const wf_range *, const wf_function *, wf_type, wf_op, {BINS}",
}
RELEASED = {
    f"wf_mpi_{call}{suffix}": f"{comm}, {parameters}"
    for call, parameters in PARAMETERS.items()
    for suffix, comm in (("", "MPI_Comm"), ("_f", "int"))
}


def mpi_flags(prefix: Path) -> list[str]:
    (folder,) = pkg_config(prefix, "--variable=libdir")
    return [*pkg_config(prefix, "--cflags", "--libs", "wavefold-mpi"), f"-Wl,-rpath,{folder}"]


def test_the_core_needs_no_mpi() -> None:
    assert "libmpi" not in run("ldd", LIBRARY)


def test_soname() -> None:
    assert "Library soname: [libwavefold_mpi.so.0]" in run("readelf", "--dynamic", MPI_LIBRARY, LC_ALL="C")


def test_the_exports_are_the_released_functions() -> None:
    assert set(abi.exports_of(MPI_LIBRARY)) == set(RELEASED)


@pytest.mark.parametrize("count", ["size_t", "int"])
def test_the_released_types_hold_and_no_others(prefix: Path, tmp_path: Path, count: str) -> None:
    lines = [f"wf_status {name}({types.replace('size_t', count)});\n" for name, types in RELEASED.items()]
    (tmp_path / "again.c").write_text("#include <wavefold/mpi.h>\n" + "".join(lines))
    words = ["mpicc", *STRICT, "-fsyntax-only", f"-I{prefix}/include", tmp_path / "again.c"]
    said = run(*words, fails=count != "size_t", LC_ALL="C")
    assert ("conflicting types" in said) == (count != "size_t")


def test_find_package(prefix: Path, consumer: Path) -> None:
    cmake_build(consumer, consumer / "build", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCOMPONENTS=mpi")
    assert run("mpirun", "-n", 2, consumer / "build/ranks").count("sum 16\n") == 2


def test_pkg_config(prefix: Path, consumer: Path) -> None:
    run("mpicc", "-std=c99", "ranks.c", *mpi_flags(prefix), folder=consumer)
    assert run("mpirun", "-n", 3, consumer / "a.out").count("sum 24\n") == 3


def test_fortran_passes_its_own_handle(prefix: Path, tmp_path: Path) -> None:
    need("mpifort")
    modules = [prefix / "include/wavefold" / name for name in ("wavefold.f90", "wavefold_mpi.f90")]
    sources = [*modules, HERE / "fortran/support.f90", HERE / "fortran_ranks.f90"]
    run("mpifort", "-std=f2018", *sources, *mpi_flags(prefix), folder=tmp_path)
    assert run("mpirun", "-n", 3, tmp_path / "a.out").count("right\n") == 3
