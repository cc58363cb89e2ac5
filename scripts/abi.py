"""Checks with abidiff that programs built against the baseline still run. Additions pass.

The library's own debug information would describe private structs, and lack the constants. So abidw reads a
probe: a pointer of each exported function's type, and an array as long as each constant's value.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import c_interface

BASELINE = Path(__file__).resolve().parent.parent / "test" / "package" / "baseline.abi"
ABIDW_OPTIONS = "--no-architecture --no-corpus-path --no-comp-dir-path --no-show-locs --type-id-style hash"


def output_of(*words: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(words, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def exports_of(library: Path) -> list[str]:
    return output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()


def describe(library: Path, headers: Path, folder: Path) -> str:
    exports = [name for name in exports_of(library) if name.startswith("wf_")]
    lines = [f"#include <wavefold/{header.name}>" for header in c_interface.core_headers(headers)]
    lines += [
        f"__typeof__({name}) *type_of_{name};" for name in exports if not name.startswith("wf_private_")
    ]
    lines += [
        f"char one_more_than_{name}[{name} + 1];" for enum in c_interface.read(headers).enums for name in enum
    ]
    (folder / "probe.c").write_text("\n".join(lines))
    output_of(
        "gcc", "-g", "-shared", "-nostdlib", f"-I{headers.parent}", "probe.c", "-o", "probe.so", folder=folder
    )
    return output_of("abidw", *ABIDW_OPTIONS.split(), "probe.so", folder=folder)


def without_growth(description: str) -> bytes:
    """Cuts each struct that has a `struct_size` to its size in the baseline.

    abidiff's own rule for appended fields would hide changes to the others. A field in old padding is no
    growth, since old programs leave that unset.
    """
    old = {
        each.get("name"): each.get("size-in-bits", "0")
        for each in ElementTree.parse(BASELINE).iter("class-decl")
    }
    corpus = ElementTree.fromstring(description)
    for struct in corpus.iter("class-decl"):
        bits = old.get(struct.get("name"))
        if bits is None or struct.find("data-member/var-decl[@name='struct_size']") is None:
            continue
        for member in struct.findall("data-member"):
            if int(member.attrib["layout-offset-in-bits"]) >= int(bits):
                struct.remove(member)
                struct.set("size-in-bits", bits)
    return bytes(ElementTree.tostring(corpus))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--headers", type=Path, default=c_interface.HEADERS)
    parser.add_argument(
        "--refresh", action="store_true", help="show what would break, and store a new baseline"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        description = describe(arguments.library, arguments.headers.resolve(), Path(folder))
        current = Path(folder) / "current.abi"
        current.write_bytes(without_growth(description))
        status = subprocess.run(["abidiff", "--no-added-syms", BASELINE, current], check=False).returncode
    if arguments.refresh:
        BASELINE.write_text(description)
        return 0
    return status


if __name__ == "__main__":
    sys.exit(main())
