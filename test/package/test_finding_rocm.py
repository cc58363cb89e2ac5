"""Which ROCm a build takes, among stand-ins that are laid out as AMD's packages, pip and Spack do."""

import os
from pathlib import Path

import pytest
from conftest import CMAKE, ROOT, run

PARTS = {
    "hip": ["include/hip/hiprtc.h", "lib/libamdhip64.so", "lib/libhiprtc.so"],
    "comgr": ["include/amd_comgr/amd_comgr.h", "lib64/libamd_comgr.so"],
    "rocprim": ["include/rocprim/rocprim.hpp"],
    "hiprand": ["include/hiprand/hiprand_kernel.h"],
    "rocrand": ["include/rocrand/rocrand_kernel.h"],
}
PROJECT = f"""cmake_minimum_required(VERSION 3.25)
project(finding NONE)
set(CMAKE_FIND_LIBRARY_PREFIXES lib)
set(CMAKE_FIND_LIBRARY_SUFFIXES .so)
include("{ROOT}/cmake/choose_platform.cmake")
include("{ROOT}/cmake/platform_amd.cmake")
file(WRITE found "${{vendor_compiler}};${{platform_includes}};${{platform_libraries}}")
"""


def put(path: Path, script: str = "") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def whole_rocm(root: Path, *compilers: str) -> Path:
    """Returns the first compiler."""
    for files in PARTS.values():
        for name in files:
            put(root / name)
    first, *_ = [put(root / name) for name in compilers]
    return first


def found(folder: Path, *options: str, **variables: object) -> list[str]:
    """The compiler, its flags, and then the host's include folders and libraries."""
    (folder / "CMakeLists.txt").write_text(PROJECT)
    unset = dict.fromkeys(["ROCM_PATH", "ROCM_HOME", "ROCM_ROOT", "HIP_PATH", "CMAKE_PREFIX_PATH"], "")
    run(
        CMAKE,
        "-GNinja",
        folder,
        "-B",
        folder / "build",
        "-DGPU_TARGETS=gfx942",
        *options,
        **unset | variables,
    )
    return (folder / "found").read_text().split(";")


def first_in_path(folder: Path) -> str:
    return f"{folder}:{os.environ['PATH']}"


def assert_all_in(root: Path, compiler: Path, words: list[str]) -> None:
    assert words[0] == str(compiler)
    assert {f"-isystem{root}/include", f"{root}/lib/libhiprtc.so", f"{root}/lib64/libamd_comgr.so"} <= {
        *words
    }


@pytest.mark.parametrize("variable", ["ROCM_PATH", "ROCM_HOME", "ROCM_ROOT", "HIP_PATH"])
def test_a_module_names_it_and_another_is_passed_over(tmp_path: Path, variable: str) -> None:
    compiler = whole_rocm(tmp_path / "site", "llvm/bin/amdclang++", "bin/hipcc")
    other = whole_rocm(tmp_path / "other", "bin/amdclang++")
    variables = {"PATH": first_in_path(other.parent), "CMAKE_PREFIX_PATH": tmp_path / "other"}
    words = found(tmp_path, **variables, **{variable: tmp_path / "site"})
    assert_all_in(tmp_path / "site", compiler, words)
    assert words[1:4] == ["-x", "hip", f"--hip-path={tmp_path}/site"]


def test_a_compiler_in_the_path_leads_to_it(tmp_path: Path) -> None:
    whole_rocm(tmp_path / "rocm", "bin/hipcc")
    link = tmp_path / "links/hipcc"
    link.parent.mkdir()
    link.symlink_to(tmp_path / "rocm/bin/hipcc")
    words = found(tmp_path, PATH=first_in_path(link.parent))
    assert_all_in(tmp_path / "rocm", link, words)
    assert "-x" not in words


@pytest.mark.parametrize("by_pip", [False, True])
def test_pip_installed_it(tmp_path: Path, by_pip: bool) -> None:
    root = tmp_path / "venv/site-packages/_rocm_sdk_devel"
    compiler = whole_rocm(root, "lib/llvm/bin/amdclang++")
    put(tmp_path / "venv/bin/amdclang++")  # a Python script that only forwards
    put(tmp_path / "venv/bin/rocm-sdk", f'[ "$*$PYTHONPATH" = "path --root" ] && echo {root}')
    if by_pip:  # from an environment that is not activated
        words = found(
            tmp_path, "-DSKBUILD=2", f"-DPython_EXECUTABLE={tmp_path}/venv/bin/python", PYTHONPATH="x"
        )
    else:
        words = found(tmp_path, PATH=first_in_path(tmp_path / "venv/bin"), PYTHONPATH="")
    assert_all_in(root, compiler, words)


def test_spack_keeps_each_part_apart(tmp_path: Path) -> None:
    paths = [put(tmp_path / part / name) for part, files in PARTS.items() for name in files]
    compiler = put(tmp_path / "llvm-amdgpu/bin/amdclang++")
    prefixes = ":".join(str(tmp_path / part) for part in [*PARTS, "llvm-amdgpu"])
    words = found(tmp_path, ROCM_PATH=tmp_path / "hip", CMAKE_PREFIX_PATH=prefixes)
    assert words[0] == str(compiler)
    assert {str(path) for path in paths if path.suffix == ".so"} <= {*words}
    assert {f"-isystem{tmp_path / part}/include" for part in PARTS if part != "comgr"} <= {*words}
    assert f"{tmp_path}/comgr/include" in words
