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
from rules import BuiltIn, built_in_faults, common_faults, float_faults, pipeline_faults

HERE = Path(__file__).parent
ALWAYS_WHOLE = "gfx942"
LOADS_PASS_BARRIERS = ("gfx90a", "gfx942", "gfx950")  # on the others, a barrier waits for them all
ENTRY = re.compile(r"^WF_ENTRY\((\w+),.*$", re.MULTILINE)
PIPELINED_SCAN = """namespace wf::detail::entry {
WF_ENTRY(pipelined, 256, wfi_scan_arguments,
         detail::pipelined_scan<block<256, 16, 64, method::vectorize, method::vectorize>, array_source<float>,
                                array_sink<float>, op_sum<float>>(arguments))
}"""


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

    def pipelined_scan_faults(self, target: str) -> list[str]:
        """No table asks for this kernel, but the tuner tries it."""
        if target not in LOADS_PASS_BARRIERS:
            return []
        source = ENTRY.sub("", (self.folder / f"{target}.kernels_.hip").read_text()) + PIPELINED_SCAN
        kernel = self.build(target, source, f"{target}.pipelined")["pipelined"]
        return [f"the pipelined scan: {fault}" for fault in pipeline_faults(kernel)]

    def blind_rules(self, target: str) -> list[str]:
        """A pattern that this architecture's spelling escapes would pass every kernel."""
        source = (HERE / "faulty.hip").read_text()
        flags = ["-ffp-contract=fast", "-fgpu-flush-denormals-to-zero"]
        kernel = self.build(target, source, f"{target}.faulty", *flags)["faulty"]
        strictest = BuiltIn(target, "", "faulty", 0, 0, 16, 16, True, True, "scan", 4, 1024, 0)
        found = "\n".join(built_in_faults(kernel, strictest))
        planted = re.findall(r"// fault: (.*)", source)
        return [f'the rules miss "{fault}" in faulty.hip' for fault in planted if fault not in found]

    def residencies(self, target: str, kernels: dict[str, Kernel]) -> list[str]:
        """For each form and item size, the kernel that keeps the least of a large array on a unit."""
        found = sorted(
            (
                (one.form, one.item_bytes, one.residency_of(kernels[one.name]))
                for one in self.listing
                if one.target == target and one.large_tile_bytes
            ),
            key=lambda row: (row[0], row[1], -row[2].resident_bytes),
        )
        least = {(form, size): held for form, size, held in found}
        return [f"{form} of {size}-byte items: {held}" for (form, size), held in least.items()]

    def passes(self, target: str) -> bool:
        try:
            kernels = self.built_ins(target)
            faults = (
                self.sample_faults(target) + self.pipelined_scan_faults(target) + self.blind_rules(target)
            )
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
        print(summary, *self.residencies(target, kernels), *faults, sep="\n  ", flush=True)
        return not faults


def quick_share(listing: list[BuiltIn]) -> list[BuiltIn]:
    """Each architecture's share of its kernels, and on one of them all those for large arrays."""
    targets = sorted({one.target for one in listing})
    share = []
    for turn, target in enumerate(targets):
        own = [one for one in listing if one.target == target]
        dealt = own[turn :: len(targets)]
        share += [one for one in own if one in dealt or (target == ALWAYS_WHOLE and one.large_tile_bytes)]
    return share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what wavefold_listing wrote; the code objects go here too")
    parser.add_argument("--hiprtc", type=Path, required=True, help="hipRTC's shared library")
    parser.add_argument("--quick", action="store_true", help="a share of each architecture's kernels")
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
