"""Compiles what wavefold_listing wrote, an architecture at a time, and holds each kernel to the rules."""

import argparse
import json
import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from code_object import Kernel, read_kernels
from compilers import CompileError, compiler_for
from rules import BuiltIn, built_in_faults, common_faults, float_faults

HERE = Path(__file__).parent
ALWAYS_WHOLE = "gfx942"
ENTRY = re.compile(r"^WF_ENTRY\((\w+),.*$", re.MULTILINE)


@dataclass(frozen=True)
class Inspection:
    folder: Path
    hiprtc: Path
    listing: list[BuiltIn]

    def build(self, target: str, source: str, label: str, *more_flags: str) -> dict[str, Kernel]:
        flags = [*(self.folder / "flags.txt").read_text().split(), *more_flags]
        output = self.folder / f"{label}.co"
        compiler_for(target, self.hiprtc).compile(source, target, flags, output)
        return read_kernels(output)

    def built_ins(self, target: str) -> dict[str, Kernel]:
        kernels: dict[str, Kernel] = {}
        wanted = [one for one in self.listing if one.target == target]
        names = {one.name for one in wanted}
        for file in {self.folder / one.file for one in wanted}:
            source = ENTRY.sub(lambda entry: entry[0] if entry[1] in names else "", file.read_text())
            kernels |= self.build(target, source, file.stem)
        return kernels

    def sample_faults(self, target: str) -> list[str]:
        source = (self.folder / "users_headers.hpp").read_text() + (HERE / "sample.hip").read_text()
        kernels = self.build(target, source, f"{target}.sample")
        faults = [] if kernels else ["the sample has no kernels"]
        return faults + [
            f"{name}: {fault}"
            for name, kernel in kernels.items()
            for fault in (*common_faults(kernel), *float_faults(kernel))
        ]

    def blind_rules(self, target: str) -> list[str]:
        """A pattern that this architecture's spelling escapes would pass every kernel."""
        source = (HERE / "faulty.hip").read_text()
        flags = ["-ffp-contract=fast", "-fgpu-flush-denormals-to-zero"]
        kernel = self.build(target, source, f"{target}.faulty", *flags)["faulty"]
        strictest = BuiltIn(target, "", "faulty", 0, 0, 16, 16, combines=True, exact_floats=True)
        found = "\n".join(built_in_faults(kernel, strictest))
        planted = re.findall(r"// fault: (.*)", source)
        return [f'the rules miss "{fault}" in faulty.hip' for fault in planted if fault not in found]

    def passes(self, target: str) -> bool:
        try:
            kernels = self.built_ins(target)
            faults = self.sample_faults(target) + self.blind_rules(target)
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


def quick_share(listing: list[BuiltIn]) -> list[BuiltIn]:
    """Every kernel for one architecture. The others deal them out between them."""
    others = sorted({one.target for one in listing} - {ALWAYS_WHOLE})
    share = [one for one in listing if one.target == ALWAYS_WHOLE]
    for turn, target in enumerate(others):
        share += [one for one in listing if one.target == target][turn :: len(others)]
    return share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what wavefold_listing wrote; the code objects go here too")
    parser.add_argument("--hiprtc", type=Path, required=True, help="hipRTC's shared library")
    parser.add_argument("--quick", action="store_true", help="every kernel for only one architecture")
    given = parser.parse_args()
    listing = [
        BuiltIn(**json.loads(line)) for line in (given.folder / "listing.jsonl").read_text().splitlines()
    ]
    if given.quick:
        listing = quick_share(listing)
    inspection = Inspection(given.folder, given.hiprtc, listing)
    # Processes, since hipRTC compiles one program at a time.
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(inspection.passes, dict.fromkeys(kernel.target for kernel in listing)))
    return int(not results or not all(results))


if __name__ == "__main__":
    sys.exit(main())
