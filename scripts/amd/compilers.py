"""From HIP source to an AMD code object: by hipRTC, or by clang where hipRTC lacks the architecture."""

import ctypes
import os
import subprocess
from pathlib import Path

CLANG = "clang-22"
# ROCm's maths library, with hipRTC's settings. It asks for the architecture only to learn that FMA is fast.
MATHS_PARTS = [
    "ocml",
    "oclc_correctly_rounded_sqrt_on",
    "oclc_daz_opt_off",
    "oclc_finite_only_off",
    "oclc_unsafe_math_off",
    "oclc_isa_version_90a",
]


class CompileError(Exception):
    pass


class Hiprtc:
    name = "hipRTC"

    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path))
        self.back_end = ctypes.CDLL(str(path.with_name("libamd_comgr.so")))

    def knows(self, target: str) -> bool:
        isa = f"amdgcn-amd-amdhsa--{target}".encode()
        return bool(self.back_end.amd_comgr_get_isa_metadata(isa, ctypes.byref(ctypes.c_uint64())) == 0)

    def compile(self, source: str, target: str, flags: list[str], output: Path) -> None:
        program = ctypes.c_void_p()
        self.library.hiprtcCreateProgram(
            ctypes.byref(program), source.encode(), b"wavefold.hip", 0, None, None
        )
        words = [word.encode() for word in [f"--gpu-architecture={target}", *flags]]
        status = self.library.hiprtcCompileProgram(
            program, len(words), (ctypes.c_char_p * len(words))(*words)
        )
        if status != 0:
            raise CompileError(self.fetch(program, "ProgramLog").decode(errors="replace"))
        output.write_bytes(self.fetch(program, "Code"))
        self.library.hiprtcDestroyProgram(ctypes.byref(program))

    def fetch(self, program: ctypes.c_void_p, what: str) -> bytes:
        size = ctypes.c_size_t()
        getattr(self.library, f"hiprtcGet{what}Size")(program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        getattr(self.library, f"hiprtcGet{what}")(program, buffer)
        return buffer.raw


def maths_library() -> list[Path]:
    for root in (os.environ.get("ROCM_PATH", "/opt/rocm"), "/usr/lib"):
        for pattern in ("amdgcn/bitcode", "*/amdgcn/bitcode"):
            for folder in Path(root).glob(pattern):
                return [folder / f"{part}.bc" for part in MATHS_PARTS]
    raise CompileError("ROCm's device libraries were not found; install rocm-device-libs, or set ROCM_PATH")


class Clang:
    name = CLANG

    def compile(self, source: str, target: str, flags: list[str], output: Path) -> None:
        command = [
            CLANG,
            "-xhip",
            "--offload-device-only",
            "--no-gpu-bundle-output",
            "-nogpuinc",
            "-nogpulib",
        ]
        command += ["-include", str(Path(__file__).with_name("hiprtc_names.hpp")), f"--offload-arch={target}"]
        for part in maths_library():
            command += ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", str(part)]
        done = subprocess.run(
            [*command, *flags, "-", "-o", output], input=source, capture_output=True, text=True, check=False
        )
        if done.returncode != 0:
            raise CompileError(done.stderr)


def compiler_for(target: str, hiprtc_path: Path) -> Hiprtc | Clang:
    hiprtc = Hiprtc(hiprtc_path)
    return hiprtc if hiprtc.knows(target) else Clang()
