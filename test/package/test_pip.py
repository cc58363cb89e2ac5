"""The Python package as pip installs it."""

import os
import sys
from pathlib import Path

import pytest
from conftest import copy_of_checkout, run

PROGRAM = """
import importlib.metadata, pathlib, numpy, wavefold
assert importlib.metadata.version("wavefold") == wavefold.info().version
assert pathlib.Path(wavefold.__file__).with_name("py.typed").exists()
assert wavefold._repeats.IS_COMPILED
print(wavefold.__file__, wavefold.cumsum(numpy.uint8([3, 1, 4]), dtype="uint8"))
"""


@pytest.mark.skipif(
    not os.environ.get("CI"), reason="pip downloads its build backend; set CI=1 to allow that"
)
def test_a_wheel_from_a_git_url_installs_and_runs_with_no_compiler(tmp_path: Path) -> None:
    python = tmp_path / "venv/bin/python"
    run(sys.executable, "-m", "venv", "--system-site-packages", tmp_path / "venv")
    source = copy_of_checkout(tmp_path / "source")
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=All"]):
        run(*git, *step)
    # With the relative paths, compilers and flags of CI's own build, whose objects ccache then has.
    run(
        *(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path),
        "--config-settings=build-dir=../build/cpu",
        f"git+{source.as_uri()}#subdirectory=python",
        CMAKE_ARGS=f"-DWAVEFOLD_PLATFORM=cpu -DWAVEFOLD_WERROR=ON {os.environ.get('CMAKE_ARGS', '')}",
        CC="cc",
        CXX="c++",
        TMPDIR=tmp_path,
        CCACHE_BASEDIR=tmp_path,
    )
    source.rename(tmp_path / "gone")
    (wheel,) = tmp_path.glob("wavefold-*.whl")
    alone = {"WAVEFOLD_LIBRARY": "", "PYTHONPATH": ""}
    no_compiler = {"PATH": "", "WAVEFOLD_CXX": tmp_path / "none", **alone}
    run(python, "-m", "pip", "install", "--no-index", wheel, **no_compiler)
    said = run(python, "-c", PROGRAM, folder=tmp_path, **no_compiler)
    assert said.startswith(str(tmp_path / "venv")) and said.endswith("[3 4 8]\n")
    compiling = "import wavefold; print(wavefold.cumprod([3, 1, 4]))"
    assert run(python, "-c", compiling, folder=tmp_path, **alone) == "[ 3  3 12]\n"
