"""Packs a finished build's programs, and what their tests read, into BUILD_FOLDER/wavefold-tests.tar.xz.

usage: pack.py BUILD_FOLDER
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parents[2]
NAME = "wavefold-tests"
COPIED = ["benchmarks/beside_pytorch.py", "include", "python/wavefold", "test/data", "test/python"]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def portable_tests(build: Path) -> list[dict[str, Any]]:
    """CTest's tests of our own programs. A GoogleTest program lists its tests where it runs."""
    listing = output_of("ctest", "--test-dir", build, "--show-only=json-v1")
    listing = listing.replace(str(build), "@ROOT@").replace(str(SOURCE), "@ROOT@")
    tests = {}
    for test in json.loads(listing)["tests"]:
        command = test.get("command", [])
        if not any(word.startswith("@ROOT@/bin/") for word in command):
            continue
        if any(word.startswith("--gtest_filter=") for word in command):
            tests[command[0]] = {"name": None, "command": command[:1]}
        else:
            properties = {each["name"]: each["value"] for each in test["properties"]}
            tests[test["name"]] = {**properties, "name": test["name"], "command": command}
    return list(tests.values())


def copy_binaries(build: Path, root: Path) -> None:
    for path in [*build.glob("bin/*"), *build.glob("lib/*.so*")]:
        copy = root / path.relative_to(build)
        copy.parent.mkdir(exist_ok=True)
        if path.is_symlink():
            copy.symlink_to(path.readlink())
        elif path.is_file():
            subprocess.run(["strip", "--strip-unneeded", "-o", copy, path], check=True)
    for jansson in re.findall(r"=> (\S*/libjansson\S*)", output_of("ldd", build / "lib/libwavefold.so")):
        shutil.copy(jansson, root / "lib")


def main(folder: str) -> None:
    build = Path(folder).resolve()
    archive = build / f"{NAME}.tar.xz"
    with tempfile.TemporaryDirectory() as staging:
        root = Path(staging, NAME)
        root.mkdir()
        copy_binaries(build, root)
        subprocess.run(["cp", "--recursive", "--parents", *COPIED, root], cwd=SOURCE, check=True)
        shutil.copy(Path(__file__).with_name("run.py"), root / "run")
        (root / "tests.json").write_text(json.dumps(portable_tests(build), indent=1))
        # Several programs hold the whole static library. A dictionary that spans them stores it once.
        compress = "--use-compress-program=xz --lzma2=preset=2,dict=256MiB"
        subprocess.run(
            ["tar", compress, "--owner=0", "--group=0", "-cf", archive, NAME], cwd=staging, check=True
        )
    print(f"{archive}: {archive.stat().st_size / 1e6:.1f} MB. Unpack it, and start {NAME}/run")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
