"""Checks that the folders of src/ and hip/ include each other one way, and that no modules form a circle.

Only a primitive's own files may name its wf_primitive value.

A module is a header and the C or C++ file of its name.
"""

import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A folder may use itself and those before it. Names in one word may use each other. Host code may use hip/.
LAYERS = {
    "src": "base platform user config kernel runtime call primitives,random,sort distributed mpi jobs embed",
    "hip": "core tile scratch grid bins primitives random sort user vendor cpu",
}
OWN_FOLDERS = ("primitives", "random", "sort")


def rank_of(path: Path) -> int:
    tree, folder = path.relative_to(ROOT).parts[:2]
    for rank, names in enumerate(LAYERS[tree].split()):
        if folder in names.split(","):
            return rank + (len(LAYERS["hip"].split()) if tree == "src" else 0)
    sys.exit(f"{path} is in no folder that scripts/layers.py knows")


def module_of(path: Path) -> Path:
    return path if path.suffix == ".hip" else path.with_suffix("")


def included_by(path: Path) -> list[Path]:
    found = []
    for name in re.findall(r'^#include ["<](.+?)[">]', path.read_text(), re.MULTILINE):
        places = [folder / name for folder in (path.parent, ROOT / "src", ROOT / "hip")]
        found += [place.resolve() for place in places if place.is_file()][:1]
    return found


def main() -> int:
    faults = []
    uses: dict[Path, set[Path]] = {}
    for path in (path for tree in LAYERS for path in sorted((ROOT / tree).rglob("*.[ch]*"))):
        if path.parent.name not in OWN_FOLDERS and re.search("WF_PRIMITIVE_[A-Z]", path.read_text()):
            faults.append(f"{path.relative_to(ROOT)} is shared, and names a primitive")
        for header in included_by(path):
            if rank_of(header) > rank_of(path):
                faults.append(
                    f"{path.relative_to(ROOT)} includes {header.relative_to(ROOT)}, which is above it"
                )
            if module_of(header) != module_of(path):
                uses.setdefault(module_of(path), set()).add(module_of(header))
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as circle:
        faults.append(
            "a circle of includes: " + ", ".join(str(each.relative_to(ROOT)) for each in circle.args[1])
        )
    print(*faults, sep="\n", end="\n" if faults else "")
    return len(faults) > 0


if __name__ == "__main__":
    sys.exit(main())
