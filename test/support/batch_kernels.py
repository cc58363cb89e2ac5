"""Compiles the first kernel of each of some tests, many to a file, for remembering_compiler to hand out.

usage: WAVEFOLD_CXX=remembering_compiler batch_kernels.py REMEMBERED_KERNELS TEST_PROGRAM FILTER

Kernels that differ only in their entry's line share the work on their headers and templates. Each has a name
of its own, so one shared library serves them all.
"""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

KERNELS_A_FILE = 24
AROUND_THE_ENTRY = re.compile(r"(.*\n)(WF_ENTRY\([^\n]*\n)(.*)", re.DOTALL)


def parts_of(source: Path) -> tuple[str, ...]:
    if parts := AROUND_THE_ENTRY.fullmatch(source.read_text()):
        return parts.groups()
    sys.exit(f"this kernel has no line that starts with WF_ENTRY:\n{source.read_text()[-500:]}")


def batches(sources: list[Path]) -> list[list[Path]]:
    alike = defaultdict(list)
    for source in sorted(sources, key=lambda source: parts_of(source)[1]):
        before, _, after = parts_of(source)
        alike[source.with_suffix(".command").read_text(), before, after].append(source)
    return [
        group[first : first + KERNELS_A_FILE]
        for group in alike.values()
        for first in range(0, len(group), KERNELS_A_FILE)
    ]


def compile_batch(batch: list[Path], remembered: Path) -> None:
    before, _, after = parts_of(batch[0])
    joined, library = batch[0].with_suffix(".joined.cpp"), batch[0].with_suffix(".so")
    joined.write_text(before + "".join(parts_of(source)[1] for source in batch) + after)
    command = batch[0].with_suffix(".command").read_text().splitlines()
    done = subprocess.run([*command, joined, "-o", library], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    for source in batch:
        with contextlib.suppress(FileExistsError):  # another test has wanted it meanwhile
            os.link(library, remembered / source.stem)


def main(folder: str, program: str, test_filter: str) -> None:
    remembered = Path(folder)
    remembered.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=remembered) as wanted:
        # Each test fails at its first kernel that is not built in.
        environment = {**os.environ, "WANTED_KERNELS": wanted}
        subprocess.run(
            [program, f"--gtest_filter={test_filter}"], env=environment, capture_output=True, check=False
        )
        sources = list(Path(wanted).glob("*.cpp"))
        if not sources:
            sys.exit(f"no test of {test_filter} asked for a kernel")
        todo = batches([source for source in sources if not (remembered / source.stem).exists()])
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(lambda batch: compile_batch(batch, remembered), todo))
    print(f"{sum(map(len, todo))} of {len(sources)} kernels were compiled, in {len(todo)} files")


if __name__ == "__main__":
    main(*sys.argv[1:])
