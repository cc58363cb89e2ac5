"""Compiles what wavefold_listing wrote, an architecture at a time, and holds each kernel to the rules."""

import argparse
import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from code_object import Kernel, read_kernels
from compilers import CompileError, compiler_for
from rules import BuiltIn, built_in_faults, common_faults, float_faults

CARELESS_FLAGS = ["-ffp-contract=fast", "-fgpu-flush-denormals-to-zero"]


@dataclass(frozen=True)
class Inspection:
    folder: Path
    libraries: Path
    hiprtc: Path
    listing: list[BuiltIn]

    def build(self, target: str, label: str, code: Path, more_flags: list[str]) -> dict[str, Kernel]:
        parts = [self.libraries / "kernel_library.hpp", self.libraries / "user_library.hpp", code]
        flags = (self.folder / "flags.txt").read_text().split() + more_flags
        output = self.folder / f"{target}.{label}.co"
        source = "".join(part.read_text() for part in parts)
        compiler_for(target, self.hiprtc).compile(source, target, flags, output)
        return read_kernels(output)

    def sample_faults(self, target: str) -> list[str]:
        sample = Path(__file__).with_name("sample.hip")
        faults = [
            f"{name}: {fault}"
            for name, kernel in self.build(target, "sample", sample, []).items()
            for fault in (*common_faults(kernel), *float_faults(kernel))
        ]
        careless = self.build(target, "careless", sample, CARELESS_FLAGS)["wavefold_kernel_multiply_add"]
        if len(list(float_faults(careless))) != len(CARELESS_FLAGS):
            faults.append(f"the rules miss the effects of {' '.join(CARELESS_FLAGS)}")
        return faults

    def passes(self, target: str) -> bool:
        try:
            kernels = self.build(target, "built_in", self.folder / f"{target}.hip", [])
            faults = self.sample_faults(target)
        except CompileError as error:
            print(f"{target} does not compile:\n{error}", flush=True)
            return False
        for wanted in self.listing:
            if wanted.target == target:
                faults += [
                    f"{wanted.name}: {fault}" for fault in built_in_faults(kernels[wanted.name], wanted)
                ]
        registers = max(kernel.resources["vgpr_count"] for kernel in kernels.values())
        summary = (
            f"{target}, by {compiler_for(target, self.hiprtc).name}: {len(kernels)} built-in kernels and the "
            f"sample, at most {registers} vector registers, {len(faults)} faults"
        )
        print(summary, *faults, sep="\n  ", flush=True)
        return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what wavefold_listing wrote; the code objects go here too")
    parser.add_argument(
        "--libraries", type=Path, required=True, help="the folder of the joined device headers"
    )
    parser.add_argument("--hiprtc", type=Path, required=True, help="hipRTC's shared library")
    given = parser.parse_args()
    listing = [
        BuiltIn(**json.loads(line)) for line in (given.folder / "listing.jsonl").read_text().splitlines()
    ]
    inspection = Inspection(given.folder, given.libraries, given.hiprtc, listing)
    # Processes, since hipRTC compiles one program at a time.
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(inspection.passes, dict.fromkeys(kernel.target for kernel in listing)))
    return int(not results or not all(results))


if __name__ == "__main__":
    sys.exit(main())
