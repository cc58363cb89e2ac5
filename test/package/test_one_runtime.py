"""The Python package beside other packages' ROCm. Empty libraries with ROCm's sonames stand in for it."""

import sys
from pathlib import Path

import pytest
from conftest import LIBRARY, ROOT, run

PARTS = ("amd_comgr", "amdhip64", "hiprtc")
PRELUDE = """
import re, wavefold
def folders():
    paths = re.findall(r"(\\S+)/lib(?:amd_comgr|amdhip64|hiprtc)[.]so", open("/proc/self/maps").read())
    print(*sorted({path.split("/")[-2] for path in paths}))
"""


def link(path: Path, *options: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    run(
        "cc", "-shared", "-nostdlib", "-Wl,--no-as-needed", "-o", path, "-xc", "/dev/null", "-xnone", *options
    )


def put_rocm(root: Path, major: int, suffix: str) -> list[Path]:
    paths = [root / f"lib/lib{part}.so{suffix}" for part in PARTS]
    for part, path in zip(PARTS, paths, strict=True):
        link(path, f"-Wl,-soname,lib{part}.so.{major}")
    return paths


def put_package(folder: Path, name: str, major: int) -> None:
    """PyTorch loads its own runtime by its path, and its files have no version."""
    runtime = put_rocm(folder / name, major, "" if name == "torch" else f".{major}")[1]
    (folder / name / "__init__.py").write_text(f"import ctypes\nctypes.CDLL('{runtime}')\n")


def python(folder: Path, program: str, fails: bool = False) -> str:
    """With a libwavefold that was built against the system's ROCm 7."""
    library = folder / "libwavefold_for_amd.so"
    system = put_rocm(folder / "system", 7, ".7")
    link(library, *system, LIBRARY, f"-Wl,-rpath,{system[0].parent}:{LIBRARY.parent}")
    variables = {"PYTHONPATH": f"{folder}:{ROOT}/python", "WAVEFOLD_LIBRARY": library}
    return run(sys.executable, "-c", PRELUDE + program, fails=fails, **variables).strip()


@pytest.mark.parametrize(
    ("packages", "program", "used"),
    [
        ({}, "wavefold.info()", "system"),
        ({"torch": 7}, "import torch; wavefold.info()", "torch"),
        ({"torch": 7}, "wavefold.info(); import torch", "torch"),
        ({"torch": 7, "cupy": 7}, "import cupy; wavefold.info()", "cupy"),
        ({"torch": 6}, "wavefold.info()", "system"),
        ({"_rocm_sdk_core": 7}, "wavefold.info(); import _rocm_sdk_core", "_rocm_sdk_core"),
    ],
)
def test_all_of_rocm_comes_from_one_place(
    tmp_path: Path, packages: dict[str, int], program: str, used: str
) -> None:
    for name, major in packages.items():
        put_package(tmp_path, name, major)
    assert python(tmp_path, f"{program}; folders()") == used


def test_another_release_is_refused_before_a_second_is_loaded(tmp_path: Path) -> None:
    put_package(tmp_path, "torch", 6)
    said = python(tmp_path, "import torch\ntry: wavefold.info()\nfinally: folders()", fails=True)
    assert "built for libamdhip64.so.7, and this process has loaded another release" in said
    assert "torch" in said.splitlines()


def test_one_that_comes_later_is_noticed_at_the_first_call_on_a_gpu(tmp_path: Path) -> None:
    put_package(tmp_path, "torch", 6)
    queue = "wavefold._queues.Queue(wavefold._places.PyTorch(0), wavefold._places.NO_STREAM)"
    assert "two HIP runtimes" in python(tmp_path, f"wavefold.info(); import torch; {queue}", fails=True)
