"""Which platform a build is for, given its architectures."""

from pathlib import Path

import pytest
from conftest import CMAKE, ROOT, run


def choose(folder: Path, options: str, fails: bool = False) -> str:
    script = folder / "choose.cmake"
    script.write_text(
        f'cmake_minimum_required(VERSION 3.25)\ninclude("{ROOT}/cmake/choose_platform.cmake")\n'
    )
    flags = [f"-D{option}" for option in ["PROJECT_IS_TOP_LEVEL=ON", *options.split("|")]]
    return " ".join(run(CMAKE, *flags, "-P", script, fails=fails).split())


@pytest.mark.parametrize(
    ("options", "platform", "targets"),
    [
        ("GPU_TARGETS=gfx942", "amd", "gfx942"),
        ("GPU_TARGETS= GFX90A:xnack+, gfx942", "amd", "gfx90a:xnack+;gfx942"),
        ("GPU_TARGETS=gfx9-4-generic:xnack-;gfx1250", "amd", "gfx9-4-generic:xnack-;gfx1250"),
        ("GPU_TARGETS=gfx942:xnack-:sramecc+", "amd", "gfx942:sramecc+:xnack-"),
        ("GPU_TARGETS=sm_80;90", "nvidia", "sm_80;sm_90"),
        ("GPU_TARGETS=gfx942|WAVEFOLD_PLATFORM=cpu", "cpu", "cpu"),
    ],
)
def test_the_architectures_pick_the_platform(
    tmp_path: Path, options: str, platform: str, targets: str
) -> None:
    said = choose(tmp_path, options)
    assert f"platform {platform}," in said
    assert said.endswith(f"built in for {targets}")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("GPU_TARGETS=gfx942;sm_90", 'has "sm_90"; the amd platform'),
        ("GPU_TARGETS=gfx942|WAVEFOLD_PLATFORM=nvidia", 'has "gfx942"; the nvidia platform'),
        ("GPU_TARGETS=amdgcnspirv", 'has "amdgcnspirv"; the amd platform'),
        ("GPU_TARGETS=gfx90a:xnack+:xnack-", "the amd platform takes names such as"),
        ("GPU_TARGETS=MI300X", "such as gfx942 or sm_90"),
        ("AMDGPU_TARGETS=gfx942", "GPU_TARGETS, not from AMDGPU_TARGETS"),
        ("CMAKE_CUDA_ARCHITECTURES=90", "GPU_TARGETS, not from CMAKE_CUDA_ARCHITECTURES"),
    ],
)
def test_a_gpu_is_never_taken_for_the_cpu(tmp_path: Path, options: str, cause: str) -> None:
    assert cause in choose(tmp_path, options, fails=True)
