"""Everything is built outside the checkout, against an installed copy that has been moved."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import abi
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD"])
CMAKE = os.environ["CMAKE"]
LIBRARY = Path(os.environ["WAVEFOLD_LIBRARY"])
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def run(*words: object, fails: bool = False, folder: Path | None = None, **variables: object) -> str:
    done = subprocess.run(
        [str(word) for word in words],
        env={**os.environ, **{name: str(value) for name, value in variables.items()}},
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if (done.returncode != 0) != fails:
        pytest.fail(f"{shlex.join(done.args)} gave {done.returncode}:\n{done.stdout}")
    return done.stdout


def exports() -> set[str]:
    names = set(abi.exports_of(LIBRARY))
    if os.environ["BUILD_PLATFORM"] == "hip-cpu":  # which shares HIP-CPU's runtime with the program
        return {name for name in names if "N3hip6detail7Runtime" not in name}
    return names


def need(*programs: str) -> None:
    for program in programs:
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


def copy_of_checkout(folder: Path) -> Path:
    """Of the files as they are, whether committed or not."""
    return shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns("build", ".*"))


def cmake_build(source: Path, build: Path, *options: str) -> None:
    run(CMAKE, "-G", "Ninja", "-S", source, "-B", build, *options)
    run(CMAKE, "--build", build, "--parallel", len(os.sched_getaffinity(0)))


def pkg_config(prefix: Path, *options: str) -> list[str]:
    need("pkg-config")
    (found,) = prefix.rglob("wavefold.pc")
    return shlex.split(run("pkg-config", *options, "wavefold", PKG_CONFIG_PATH=found.parent))


def link_flags(prefix: Path) -> list[str]:
    (folder,) = pkg_config(prefix, "--libs-only-L")
    return [*pkg_config(prefix, "--cflags", "--libs"), f"-Wl,-rpath,{folder.removeprefix('-L')}"]


@pytest.fixture(scope="session")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("install")
    run(CMAKE, "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def consumer(tmp_path: Path) -> Path:
    return shutil.copytree(Path(__file__).with_name("consumer"), tmp_path / "consumer")
