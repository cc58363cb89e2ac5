"""What a kernel's code must show. Each rule yields its faults."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch

from code_object import Kernel
from residency import Residency, residency


@dataclass(frozen=True)
class BuiltIn:
    """A line of listing.jsonl."""

    target: str
    file: str
    name: str
    wave_size: int
    reserved_lds_bytes: int
    load_bytes: int
    store_bytes: int
    combines: bool
    exact_floats: bool
    form: str
    item_bytes: int
    large_tile_bytes: int  # 0 unless it moves the tiles of the largest arrays, with no change of type
    dynamic_lds_bytes: int

    def residency_of(self, kernel: Kernel) -> Residency:
        return residency(self.target, kernel.resources, self.dynamic_lds_bytes, self.large_tile_bytes)


# How a load and a store are marked to reach the cache that all compute units share. The first match answers.
AGENT_SCOPE = {
    "gfx12??": (" scope:SCOPE_DEV", " scope:SCOPE_DEV"),
    "gfx11??": (" glc", ""),
    "gfx10??": (" glc dlc", ""),
    "gfx9[45]?": (" sc1", " sc1"),
    "gfx9??": (" glc", ""),
}
WIDTHS = {16: "dwordx4|b128", 8: "dwordx2|b64", 4: "dword|b32", 2: "ushort|short_d16|u16|d16_b16"}
CACHE_FLUSH = r"buffer_(wb|inv|gl1_inv)|global_(wb|inv).*SCOPE_(DEV|SYS)"
# Dividing 64-bit integers starts with a float estimate, which multiplies the high word by 2^32 and adds.
DIVIDING = r".*0x[4c]f800000|v_f?mac_f32_e32 v\d+, 0,"
FUSED = rf"(?!{DIVIDING})(v_(pk_|dual_)?(fma|mad|mac)\w*_f(16|32|64)|.*:: v_dual_fma)"

# Where one vector comparison feeds both a branch and a scalar select, LLVM may drop its copy into SCC.
KEEPS_SCC = r"(?:(?:[^s]|s_(?:mov|wait|delay|nop|load|clause)).*\n)*"
STALE_SCC = re.compile(rf"^v_cmp_.*\n{KEEPS_SCC}s_cbranch_vcc.*\n{KEEPS_SCC}s_cselect", re.M)


def common_faults(kernel: Kernel) -> Iterator[str]:
    if STALE_SCC.search("\n".join(kernel.instructions)):
        yield "it is miscompiled: a scalar select reads a condition that was never set"
    for resource in ("private_segment_fixed_size", "vgpr_spill_count", "sgpr_spill_count"):
        if kernel.resources[resource] != 0:
            yield f"{resource} is {kernel.resources[resource]}"


def float_faults(kernel: Kernel) -> Iterator[str]:
    if kernel.has(FUSED):
        yield "it fuses a multiply and an add"
    if not kernel.keeps_denormals:
        yield "it flushes denormals"


def look_back_faults(kernel: Kernel, target: str) -> Iterator[str]:
    load, store = next(marks for pattern, marks in AGENT_SCOPE.items() if fnmatch(target, pattern))
    for access, mark in (("load", load), ("store", store)):
        if not kernel.has(rf"global_{access}_({WIDTHS[8]}) .*(off|\]|offset:-?\d+){mark}$"):
            yield f"it has no 8-byte {access} at agent scope"
    if not kernel.has("global_atomic_inc"):
        yield "its ticket is not an atomic increment"
    if not kernel.has("s_sleep"):
        yield "its spin does not sleep"


def pipeline_faults(kernel: Kernel) -> Iterator[str]:
    """The last wide loads are those of the next tile, and the wide stores after them end the round."""
    after_loads = "\n".join(kernel.instructions).rpartition("global_load_dwordx4")[2]
    scan, stores, _ = after_loads.partition("global_store_dwordx4")
    if not stores or "s_barrier" not in scan:
        yield "it scans no tile while the next one loads"
    elif "vmcnt" in scan:
        yield "it waits for the next tile before it has stored this one"


def built_in_faults(kernel: Kernel, wanted: BuiltIn) -> Iterator[str]:
    yield from common_faults(kernel)
    if kernel.resources["wavefront_size"] != wanted.wave_size:
        yield f"its wave has {kernel.resources['wavefront_size']} lanes, not {wanted.wave_size}"
    # Reading a table checks that its tiles and this reserve fit the architecture's LDS.
    if kernel.resources["group_segment_fixed_size"] > wanted.reserved_lds_bytes:
        yield f"its static LDS is over the {wanted.reserved_lds_bytes} bytes that the host reserves"
    for access, width in (("load", wanted.load_bytes), ("store", wanted.store_bytes)):
        if width and not kernel.has(rf"global_{access}_({WIDTHS[width]}) "):
            yield f"it has no {width}-byte {access}"
    if kernel.has(CACHE_FLUSH):
        yield "it writes back or invalidates a cache"
    if kernel.has(".*cmpswap"):
        yield "it has a compare-and-swap"
    # Any kernel that sleeps, or draws a ticket for a tile, passes values between blocks.
    if wanted.combines or kernel.has("s_sleep") or (wanted.load_bytes and kernel.has("global_atomic_inc")):
        yield from look_back_faults(kernel, wanted.target)
    if wanted.combines and not kernel.has(r"\w+_dpp "):
        yield "its waves do not use DPP"
    if (
        wanted.large_tile_bytes
        and wanted.form in ("scan", "pipelined_scan", "reduce")
        and wanted.item_bytes >= 4
    ):
        yield from wanted.residency_of(kernel).faults()
    if wanted.exact_floats:
        yield from float_faults(kernel)
