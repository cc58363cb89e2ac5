#!/usr/bin/env python3
"""Tunes benchmarks/in_place.c as it runs, once from a poor table and once from the shipped one.

Prints each call's time under each table, and exits with 1 if any run's digest differs.
The shipped scan and reduce of f32 are the offline tuner's, wherever the shipped table was measured.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def run(words: list[str], *tables: Path) -> dict[str, str]:
    environment = {**os.environ, "WAVEFOLD_TABLES": ":".join(map(str, tables))}
    output = subprocess.run(words, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    return dict(line.split() for line in output.splitlines())


def write_poor_table(wavefold: str, path: Path) -> None:
    info = subprocess.run([wavefold, "info"], stdout=subprocess.PIPE, text=True, check=True).stdout
    arch = re.findall(r"\b(sm_\d+|gfx\w+|cpu)\b", info)[0]
    shape = (
        {"block_size": 1, "items_per_thread": 16}
        if arch == "cpu"
        else {"block_size": 64, "items_per_thread": 1}
    )
    kinds = [("scan", "f32"), ("scan", "f64"), ("reduce", "f32"), ("parallel_for", "f32")]
    entries = [{"primitive": primitive, "type": item, **shape} for primitive, item in kinds]
    path.write_text(
        json.dumps({"format": 1, "arch": arch, "measured": False, "basis": "poor", "entries": entries})
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin", type=Path, help="the folder with `wavefold` and `in_place`")
    parser.add_argument("--log2-items", default="27")
    parser.add_argument("--steps", default="700")
    parser.add_argument(
        "--budgets", nargs=2, default=["12s", "3s"], help="from the poor and the shipped table"
    )
    given = parser.parse_args()
    wavefold = str(given.bin.resolve() / "wavefold")
    program = [str(given.bin.resolve() / "in_place"), given.log2_items]
    started = time.monotonic()

    with tempfile.TemporaryDirectory() as folder:
        poor, from_poor, from_shipped = (Path(folder, f"{name}.json") for name in ("poor", "a", "b"))
        write_poor_table(wavefold, poor)
        tune = [wavefold, "tune", "--budget"]
        runs = {
            "shipped": run([*program, given.steps, "time"]),
            "tuning poor": run(
                [*tune, given.budgets[0], "-o", str(from_poor), "--", *program, given.steps], poor
            ),
            "poor, tuned": run([*program, given.steps, "time"], from_poor, poor),
            "tuning shipped": run(
                [*tune, given.budgets[1], "-o", str(from_shipped), "--", *program, given.steps]
            ),
            "shipped, tuned": run([*program, given.steps, "time"], from_shipped),
        }
        digests = {name: found.pop("digest") for name, found in runs.items()}
        runs["poor"] = run([*program, "1", "time"], poor)

    columns = ["shipped", "poor", "poor, tuned", "shipped, tuned"]
    times = {call: [float(runs[column][call]) for column in columns] for call in runs["shipped"]}
    times["a step"] = [sum(row[i] for row in times.values()) for i in range(len(columns))]
    print(f"\n{'us':10}" + "".join(f"{column:>22}" for column in columns))
    for call, row in times.items():
        print(f"{call:10}" + "".join(f"{us:13.1f} ({us / row[0]:6.3f})" for us in row))
    same = len(set(digests.values())) == 1
    print(
        f"All {len(digests)} digests are {digests['shipped']}." if same else f"The digests differ: {digests}"
    )
    print(f"This took {time.monotonic() - started:.0f} s.")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
