"""What an AMD code object says of each of its kernels."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Kernel:
    resources: dict[str, int]
    instructions: list[str]
    keeps_denormals: bool

    def has(self, pattern: str) -> bool:
        return any(map(re.compile(pattern).match, self.instructions))


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def read_resources(path: Path) -> dict[str, dict[str, int]]:
    resources = {}
    for entry in re.split(r"^  - ", output_of("llvm-readelf-22", "--notes", path), flags=re.M):
        fields = dict(re.findall(r"^(?:    )?\.(\w+): +(\S+)$", entry, flags=re.M))
        if "symbol" in fields:
            resources[fields["name"]] = {key: int(value) for key, value in fields.items() if value.isdigit()}
    return resources


def read_instructions(path: Path) -> dict[str, list[str]]:
    parts = re.split(r"^[0-9a-f]+ <(\w+)>:$", output_of("llvm-objdump-22", "-d", path), flags=re.M)
    return {
        name: re.findall(r"^\t(.*?) *//", body, flags=re.M)
        for name, body in zip(parts[1::2], parts[2::2], strict=True)
    }


def read_denormal_modes(path: Path) -> dict[str, bool]:
    """Bits 16 to 19 of COMPUTE_PGM_RSRC1, at byte 48 of a kernel's descriptor, are set to keep denormals."""
    image = path.read_bytes()
    # Descriptors are in the first segment, where an address is an offset in the file.
    descriptors = re.findall(r"^([0-9a-f]+) \w (\w+)\.kd$", output_of("llvm-nm-22", path), flags=re.M)
    return {name: image[int(address, 16) + 50] & 0xF == 0xF for address, name in descriptors}


def read_kernels(path: Path) -> dict[str, Kernel]:
    instructions = read_instructions(path)
    modes = read_denormal_modes(path)
    return {
        name: Kernel(used, instructions[name], modes[name]) for name, used in read_resources(path).items()
    }
