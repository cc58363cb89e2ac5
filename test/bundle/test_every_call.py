"""What is recorded at one size must serve at all others."""

import os

import pytest
from conftest import PROGRAMS, SAMPLE


def test_every_primitive(place):
    place.bundle("--", PROGRAMS / "bundle_every_call", 1000)
    done = place.shipped(PROGRAMS / "bundle_every_call", 1, 70, 40000, 3000000)
    assert done.stdout.count("ok") == 4


def test_any_number_of_bins(place):
    place.bundle("--", SAMPLE, 5, "bins")
    for n in (3000, 3000000):
        assert place.shipped(SAMPLE, n, "bins").stdout == f"bins {3 * n}\n"


@pytest.mark.parametrize("recorded_rows", [1, 4])
def test_any_k_and_any_number_of_rows(place, recorded_rows):
    place.bundle("--", SAMPLE, 64, "rows", ROWS=recorded_rows, K=2)
    for n, rows, k in [(64, 1, 1), (64, 16, 4), (10**5, 1, 5000), (10**5, 1000, 9), (10**5, 2, 40000)]:
        assert place.shipped(SAMPLE, n, "rows", ROWS=rows, K=k).stdout == f"rows {k - 1}\n"


@pytest.mark.parametrize("example", ["conjugate_gradient_mpi", "particle_in_cell_mpi"])
def test_under_mpirun(place, example):
    if not (PROGRAMS / example).exists():
        pytest.skip("the build found no MPI")
    mpirun = [os.environ["MPIEXEC"], "-n"]
    recorded = place.bundle("--", *mpirun, 2, PROGRAMS / example)
    assert place.shipped(*mpirun, 3, PROGRAMS / example).stdout == recorded.stdout != ""

    place.file.unlink()
    place.run(*mpirun, 2, PROGRAMS / "wavefold", "bundle", "-o", place.file, "--", PROGRAMS / example)
    assert place.shipped(*mpirun, 3, PROGRAMS / example).stdout == recorded.stdout
