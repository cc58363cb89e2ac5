"""Wavefold as part of a user's build."""

import json
import shutil
from pathlib import Path

from conftest import CMAKE, cmake_build, copy_of_checkout, link_flags, need, run
from test_install import ANSWER


def commit_copy(repository: Path) -> None:
    copy_of_checkout(repository)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--message=A copy")


def test_fetch_content_and_then_life_without_the_source(tmp_path: Path, consumer: Path) -> None:
    need("git", "gfortran")
    repository, build, prefix = tmp_path / "repository", consumer / "build", tmp_path / "prefix"
    commit_copy(repository)
    options = [
        f"-DURL={repository.as_uri()}",
        "-DWAVEFOLD_PLATFORM=cpu",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
    ]
    cmake_build(consumer, build, *options, "-DCMAKE_C_FLAGS=", "-DCMAKE_BUILD_TYPE=")
    assert run(build / "shared") == run(build / "static") == ANSWER

    commands = {
        entry["file"]: entry["command"] for entry in json.loads((build / "compile_commands.json").read_text())
    }
    flags = {word for word in commands[str(consumer / "main.c")].split() if word.startswith("-")}
    assert {flag for flag in flags if not flag.startswith("-I")} == {
        "-std=c99",
        "-fvisibility=hidden",
        "-o",
        "-c",
    }
    assert not [file for file in commands if "wavefold-src/test/" in file or "wavefold-src/examples/" in file]
    run(CMAKE, "--install", build, "--prefix", prefix)
    assert not prefix.exists()

    cmake_build(consumer, build, "-DWAVEFOLD_INSTALL=ON", "-DCOMPONENTS=fortran")
    assert run(build / "fortran") == "f32\n"
    run(CMAKE, "--install", build, "--prefix", prefix)
    shutil.rmtree(repository)
    shutil.rmtree(build)
    run("cc", "main.c", *link_flags(prefix), folder=consumer)
    assert run(consumer / "a.out") == ANSWER
