"""The Python package as pip installs it."""

import os
import sys
from pathlib import Path

import pytest
from conftest import copy_of_checkout, run

PROGRAM = """
import importlib.metadata, pathlib, wavefold
assert importlib.metadata.version("wavefold") == wavefold.info().version
assert pathlib.Path(wavefold.__file__).with_name("py.typed").exists()
print(wavefold.__file__, wavefold.cumsum([3, 1, 4]), wavefold.scan([3, 1, 4], "product"))
"""


@pytest.mark.skipif(
    not os.environ.get("CI"), reason="pip downloads its build backend; set CI=1 to allow that"
)
def test_pip_install_and_then_life_without_the_source(tmp_path: Path) -> None:
    python = tmp_path / "venv/bin/python"
    run(sys.executable, "-m", "venv", "--system-site-packages", tmp_path / "venv")
    source = copy_of_checkout(tmp_path / "source")
    # With the paths, compilers and flags of CI's own build, whose objects ccache then has.
    install = [
        python,
        "-m",
        "pip",
        "install",
        f"--config-settings=build-dir={source}/build/cpu",
        source / "python",
    ]
    run(
        *install,
        CMAKE_ARGS="-DWAVEFOLD_PLATFORM=cpu -DWAVEFOLD_WERROR=ON",
        CC="cc",
        CXX="c++",
        CCACHE_BASEDIR=source,
    )
    source.rename(tmp_path / "gone")
    said = run(python, "-c", PROGRAM, folder=tmp_path, WAVEFOLD_LIBRARY="", PYTHONPATH="")
    assert said.startswith(str(tmp_path / "venv")) and said.endswith("[3 4 8] [ 3  3 12]\n")
