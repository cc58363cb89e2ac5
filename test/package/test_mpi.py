import os
from pathlib import Path

import pytest
from conftest import BUILD, LIBRARY, cmake_build, need, pkg_config, run

HERE = Path(__file__).parent
pytestmark = pytest.mark.skipif(
    not (BUILD / "lib/libwavefold_mpi.so").exists() and not os.environ.get("CI"),
    reason="this build has no MPI",
)


def mpi_flags(prefix: Path) -> list[str]:
    (folder,) = pkg_config(prefix, "--variable=libdir")
    return [*pkg_config(prefix, "--cflags", "--libs", "wavefold-mpi"), f"-Wl,-rpath,{folder}"]


def test_the_core_needs_no_mpi() -> None:
    assert "libmpi" not in run("ldd", LIBRARY)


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
