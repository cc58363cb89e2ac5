"""How much of an array a compute unit holds at once, which bounds how busy it can keep the memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch

KIB = 1024
SIMDS = 4  # in a CDNA compute unit, and in an RDNA work-group processor, which is two of its own
LEAST_TILE_BYTES = 32 * KIB


@dataclass(frozen=True)
class Unit:
    registers: int  # of one lane of a SIMD
    register_step: int  # in which a wave takes them
    waves: int  # of a SIMD
    lds_bytes: int
    least_resident_bytes: int = 128 * KIB


# From LLVM's AMDGPUBaseInfo. The first match answers.
UNITS = {
    "gfx90[68]": Unit(256, 4, 10, 64 * KIB, 64 * KIB),  # which have half the registers
    "gfx950": Unit(512, 8, 8, 160 * KIB),
    "gfx9??": Unit(512, 8, 8, 64 * KIB),
    "gfx10??": Unit(1024, 16, 16, 128 * KIB),
    "gfx1???": Unit(1536, 24, 16, 128 * KIB),
}


@dataclass(frozen=True)
class Residency:
    waves: int
    tile_bytes: int
    resident_bytes: int
    least_bytes: int

    def __str__(self) -> str:
        return (
            f"{self.waves} waves hold {self.resident_bytes // KIB} KiB, in tiles of {self.tile_bytes // KIB}"
        )

    def faults(self) -> Iterator[str]:
        if self.tile_bytes < LEAST_TILE_BYTES:
            yield f"its tiles are under {LEAST_TILE_BYTES // KIB} KiB"
        if self.resident_bytes < self.least_bytes:
            yield f"it keeps under {self.least_bytes // KIB} KiB resident"


def residency(target: str, resources: dict[str, int], dynamic_lds_bytes: int, tile_bytes: int) -> Residency:
    unit = next(unit for pattern, unit in UNITS.items() if fnmatch(target, pattern))
    registers = -(-resources["vgpr_count"] // unit.register_step) * unit.register_step
    waves_a_block = -(-resources["max_flat_workgroup_size"] // resources["wavefront_size"])
    by_waves = SIMDS * min(unit.waves, unit.registers // registers) // waves_a_block
    by_lds = unit.lds_bytes // max(resources["group_segment_fixed_size"] + dynamic_lds_bytes, 1)
    blocks = min(by_waves, by_lds)
    return Residency(blocks * waves_a_block, tile_bytes, blocks * tile_bytes, unit.least_resident_bytes)
