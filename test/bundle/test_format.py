"""Bundles that are damaged, too large, or from another release."""

import os
import shutil
import sys

import pytest
from conftest import HEADER, ROOT, SAMPLE, Place, index_of


@pytest.fixture(scope="module")
def good(tmp_path_factory, cache):
    place = Place(tmp_path_factory.mktemp("good"), cache)
    place.bundle("--", SAMPLE, 5, "reduce")
    return place.file.read_bytes()


def load(place, status):
    with place.file.open("rb") as bundle:
        return place.run(SAMPLE, 5, "load", "reduce", status=status, stdin=bundle, WAVEFOLD_COMPILE="never")


def test_a_program_loads_its_own_bytes(place, good):
    place.file.write_bytes(good + b"\0")  # as an embedded file may end
    assert load(place, 0).stdout == "reduce 25\n"


def test_python_loads_a_file(place, good):
    place.file.write_bytes(good)
    script = "import sys, wavefold; wavefold.load_bundle(sys.argv[1])"
    variables = {"PYTHONPATH": ROOT / "python", "WAVEFOLD_LIBRARY": os.environ["LIBRARY"], "WAVEFOLD_LOG": 1}
    earlier = place.run(sys.executable, "-c", script, ROOT / "test/data/format_1.bundle", **variables)
    assert "are not run" in earlier.stderr
    place.file.write_bytes(good[:-1])
    said = place.run(sys.executable, "-c", script, place.file, status=1, **variables).stderr
    assert f"ArgumentError: {place.file}: " in said and "cut short" in said


def test_the_variable_lists_files_and_a_broken_one_is_passed_over(place, good):
    place.file.write_bytes(good)
    done = place.shipped(SAMPLE, 5, "reduce", WAVEFOLD_BUNDLES=f"absent:: {place.file} :", WAVEFOLD_LOG=1)
    assert done.stdout == "reduce 25\n" and "passed over a bundle: absent: cannot open it" in done.stderr
    assert "none is loaded" in place.shipped(SAMPLE, 5, "reduce", status=1, WAVEFOLD_BUNDLES="").stderr


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 2]) + data[at + 1 :]


DAMAGE = {
    "no bundle": lambda data: b"#!" + data,
    "cut short, at 20 bytes": lambda data: data[:20],
    "cut short: it has": lambda data: data[:-1],
    "has format 3, and this Wavefold reads format 1": lambda data: flipped(data, 8),
    "its sizes disagree": lambda data: flipped(data, HEADER.size - 1),
    "damaged: its checksum": lambda data: flipped(data, HEADER.size + 9),
    "its checksum differs": lambda data: flipped(data, len(data) - 1),
    "another bundle follows": lambda data: data + data,
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_damage_is_named_and_the_file_is_kept(place, good, cause):
    damaged = DAMAGE[cause](good)
    place.file.write_bytes(damaged)
    assert cause in load(place, 1).stderr
    assert cause in place.shipped(SAMPLE, 5, "reduce", status=1).stderr
    assert cause in place.bundle("--", SAMPLE, 5, "reduce", status=1).stderr
    assert place.file.read_bytes() == damaged


def test_a_file_past_the_limit_is_refused(place, good):
    place.file.write_bytes(good)
    os.truncate(place.file, 2**30 + 1)
    assert "the limit is 1073741824" in place.shipped(SAMPLE, 5, "reduce", status=1).stderr
    assert "the limit is 1073741824" in place.bundle(status=1).stderr


def test_an_earlier_releases_bundle_opens_and_is_compiled_again(place):
    shutil.copy(ROOT / "test/data/format_1.bundle", place.file)
    recipes = [entry["recipe"] for entry in index_of(place.file)]
    done = place.run(SAMPLE, 5, "structs", WAVEFOLD_BUNDLES=place.file, WAVEFOLD_LOG=1)
    assert done.stdout == "structs 35\n" and "kernel from a bundle" not in done.stderr
    assert "kernels are not run" in done.stderr and "was compiled by Wavefold 0.0.1" in done.stderr
    assert (
        "`wavefold bundle -o FILE` compiles it again" in place.shipped(SAMPLE, 5, "structs", status=1).stderr
    )

    place.bundle()
    assert [entry["recipe"] for entry in index_of(place.file)] == recipes
    done = place.shipped(SAMPLE, 5, "structs", "reduce", WAVEFOLD_LOG=1)
    assert done.stdout == "structs 35\nreduce 25\n"
    assert "a bundle's config serves" in done.stderr  # that release's table gave the reduction 2 or 8 items
    assert "items_per_thread=2," in done.stderr
    assert "items_per_thread=8," in place.shipped(SAMPLE, 11, "reduce", WAVEFOLD_LOG=1).stderr
