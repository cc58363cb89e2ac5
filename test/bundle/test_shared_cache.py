"""Processes that share a cache, a site's cache, and the size limit."""

import os
import sys
import time

import pytest
from conftest import SAMPLE, WAVEFOLD, finish

# It compiles once for all tests. Each request leaves a line, and with HOLD waits until that file is gone.
COMPILER = """
import os, shutil, subprocess, sys, time
if "-o" not in sys.argv:
    sys.exit(print("a compiler"))
with open(os.environ["COMPILED"], "a") as log:
    print(os.getpid(), file=log)
while os.path.exists(os.environ.get("HOLD", "")):
    time.sleep(0.01)
if not os.path.exists(os.environ["MADE"]):
    subprocess.run([os.environ["CXX"], sys.argv[1], "-o", os.environ["MADE"], *sys.argv[7:]], check=True)
shutil.copy(os.environ["MADE"], sys.argv[3])
"""


@pytest.fixture
def place(place, cache):
    compiler = place.folder / "compiler"
    compiler.write_text(f"#!{sys.executable} -S\n{COMPILER}")
    compiler.chmod(0o755)
    place.log, place.hold, place.cache = (place.folder / name for name in ("log", "hold", "cache"))
    place.log.touch()
    place.hold.touch()
    place.environment.update(WAVEFOLD_CXX=str(compiler), WAVEFOLD_CACHE=str(place.cache), WAVEFOLD_LOG="1")
    place.environment.update(COMPILED=str(place.log), MADE=str(cache / "made"), TMPDIR=str(place.folder))
    yield place
    place.hold.unlink(missing_ok=True)


def compiles(place):
    return len(place.log.read_text().split())


def start(place, **variables):
    return place.start(SAMPLE, 5, "reduce", **variables)


def origin(process):
    done = finish(process)
    assert done.stdout == "reduce 25\n"
    return done.stderr.split("; kernel ")[1].split(";")[0]


def wait_until(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def start_holder(place):
    holder = start(place, HOLD=place.hold)
    wait_until(lambda: compiles(place) == 1)
    return holder


def start_waiters(place, count):
    def has_lock_open(process):
        folder = f"/proc/{process.pid}/fd"
        return any(os.path.realpath(f"{folder}/{name}").endswith(".lock") for name in os.listdir(folder))

    waiters = [start(place, WAVEFOLD_CACHE_WAIT=100000) for _ in range(count)]
    wait_until(lambda: all(map(has_lock_open, waiters)))
    return waiters


def test_processes_compile_a_kernel_once(place):
    holder = start_holder(place)
    waiters = start_waiters(place, 4)
    place.hold.unlink()
    assert [origin(each) for each in [holder, *waiters]] == ["compiled", *["from the cache"] * 4]
    assert compiles(place) == 1 and len(list(place.cache.iterdir())) == 1


def test_one_takes_over_from_a_process_that_died(place):
    holder = start_holder(place)
    waiters = start_waiters(place, 3)
    holder.kill()  # its compiler lives on
    assert sorted(map(origin, waiters)) == ["compiled", "from the cache", "from the cache"]
    assert len(list(place.cache.iterdir())) == 1
    finish(holder, status=-9)


def test_none_waits_for_ever_on_one_that_hangs(place):
    holder = start_holder(place)
    assert origin(start(place, WAVEFOLD_CACHE_WAIT=" 1 ")) == "compiled"
    place.hold.unlink()
    assert origin(holder) == "compiled"


def test_a_sites_cache_is_read_and_never_written(place):
    site = place.folder / "site"
    assert origin(start(place, WAVEFOLD_CACHE=site)) == "compiled"
    [kernel] = site.iterdir()
    os.utime(kernel, (0, 0))
    if os.geteuid() == 0:
        for path in (site, kernel):
            os.chown(path, 1, -1)
    assert origin(start(place, WAVEFOLD_SITE_CACHE=site, WAVEFOLD_CACHE="off")) == "from the cache"
    assert origin(start(place, WAVEFOLD_SITE_CACHE=site, WAVEFOLD_CACHE_LIMIT=0)) == "from the cache"
    assert not list(place.cache.iterdir()) and kernel.stat().st_mtime == 0
    assert f"and the site's {site}" in place.run(WAVEFOLD, "info", WAVEFOLD_SITE_CACHE=site).stdout

    variables = {"WAVEFOLD_SITE_CACHE": site, "WAVEFOLD_CACHE": "off"}
    kernel.chmod(0o664)
    assert origin(start(place, **variables)) == "compiled"
    kernel.chmod(0o644)
    site.chmod(0o777)
    assert origin(start(place, **variables)) == "compiled"
    assert "is refused: every user may write it" in place.run(WAVEFOLD, "info", **variables).stdout
    assert list(site.iterdir()) == [kernel]


def test_the_limit_removes_the_kernels_that_were_used_longest_ago(place):
    origin(start(place))
    [used] = place.cache.iterdir()
    os.utime(used, (0, 0))
    assert origin(start(place)) == "from the cache"
    oldest, newer, litter, foreign = (
        place.cache / name for name in ("a" * 32, "b" * 32, "c" * 32 + ".lock", "mine")
    )
    for age, path in enumerate((litter, foreign, oldest, newer)):
        path.write_bytes(bytes(2**20))
        os.utime(path, (age + 1, age + 1))

    assert origin(start(place, CPATH="other", WAVEFOLD_CACHE_LIMIT=" 2 mib")) == "compiled"
    left = set(place.cache.iterdir())
    assert len(left) == 4 and left > {used, newer, foreign}
    assert origin(start(place, CPATH="third", WAVEFOLD_CACHE_LIMIT="1K")) == "compiled"
    assert list(place.cache.iterdir()) == [foreign]


@pytest.mark.parametrize("variable", ["WAVEFOLD_CACHE_LIMIT", "WAVEFOLD_CACHE_WAIT"])
@pytest.mark.parametrize("value", ["1.5G", "-1", "99999999999T"])
def test_a_bad_setting_is_shown(place, variable, value):
    assert f"{variable} is not used" in place.run(WAVEFOLD, "info", **{variable: value}).stdout
