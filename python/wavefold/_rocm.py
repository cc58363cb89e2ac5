"""Keeps a process to one HIP runtime: two would not know each other's streams and memory.

PyTorch's wheels carry a ROCm, or depend on pip's. The loader gives libwavefold any loaded library that has
the soname it needs, so loading the right ones first is enough.
"""

import ctypes
import importlib.util
import mmap
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ._errors import Error

RUNTIME = "libamdhip64.so"
SONAMES = re.compile(rb"lib(?:amd_comgr|amdhip64|hiprtc)\.so\.\d+(?=\0)")
LOAD_ORDER = ("libamd_comgr.so", RUNTIME, "libhiprtc.so")  # each may need those before it


def _sonames(library: Path) -> dict[str, str]:
    """Of ROCm's libraries, those that this one is or needs, by their names without a version."""
    with library.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        names = [name.decode() for name in SONAMES.findall(content)]
    return {name.rpartition(".")[0]: name for name in reversed(names)}


def _loaded_runtimes() -> list[Path]:
    """By inode, since pip's ROCm has hard links."""
    lines = os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines()
    mappings = [line.split(maxsplit=5) for line in lines if "/libamdhip64" in line]
    files = {(device, inode): Path(path) for *_, device, inode, path in mappings}
    return sorted(path for path in files.values() if path.name.startswith("libamdhip64"))


def _is_loaded(soname: str) -> bool:
    try:
        ctypes.CDLL(soname, os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


def _packaged_folders() -> Iterator[Path]:
    """Where PyTorch would find its runtime, if the program imports it later."""
    for package in ("torch", "_rocm_sdk_core"):
        spec = importlib.util.find_spec(package)
        if spec and spec.origin:
            yield Path(spec.origin).with_name("lib")


def _file_in(folder: Path, name: str, soname: str) -> Path | None:
    """PyTorch's files have no version in their names."""
    if (folder / soname).exists():
        return folder / soname
    plain = folder / name
    return plain if plain.exists() and _sonames(plain).get(name) == soname else None


def share_runtime(wavefold: Path) -> None:
    """Before `wavefold` is loaded. Where no package has the runtime that it needs, it finds its own."""
    needed = _sonames(wavefold)
    if RUNTIME not in needed:
        return
    loaded = _loaded_runtimes()
    if loaded and not _is_loaded(needed[RUNTIME]):
        raise Error(
            f"libwavefold was built for {needed[RUNTIME]}, and this process has loaded another release of "
            f"ROCm, {loaded[0]}; build Wavefold with the major version of ROCm that PyTorch or CuPy uses"
        )
    suitable = (folder for folder in _packaged_folders() if _file_in(folder, RUNTIME, needed[RUNTIME]))
    folder = loaded[0].parent if loaded else next(suitable, None)
    for name in (name for name in LOAD_ORDER if name in needed and not _is_loaded(needed[name])):
        if folder and (file := _file_in(folder, name, needed[name])):
            ctypes.CDLL(str(file))


def require_one_runtime() -> None:
    """A package that is imported later may bring its own."""
    loaded = _loaded_runtimes()
    if len(loaded) > 1:
        raise Error(
            f"this process has loaded two HIP runtimes, {loaded[0]} and {loaded[1]}, which cannot share "
            "arrays; import PyTorch before CuPy and Wavefold, and use one major version of ROCm for all"
        )
