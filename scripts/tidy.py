"""Runs clang-tidy once on every source file of the given build folders.

A file that passed is not checked again until it, a header, its flags or the checks change.
With --deep first, the path analyser goes as far in each function as it does by default, which takes minutes.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = ROOT / "build" / "tidy-passed"
QUICK_STEPS, DEEP_STEPS = 20_000, 225_000


@dataclass(frozen=True)
class Source:
    path: Path
    build: Path
    command: str

    def fingerprint(self) -> str:
        words = shlex.split(self.command)
        at = words.index("-o")
        preprocess = [*words[:at], *words[at + 2 :], "-E", "-C", "-dD"]
        text = subprocess.run(preprocess, cwd=self.build, capture_output=True, check=True).stdout
        checks = b"".join(path.read_bytes() for path in sorted(ROOT.glob("[!b]*/.clang-tidy")))
        return hashlib.sha256(
            text + self.command.encode() + (ROOT / ".clang-tidy").read_bytes() + checks
        ).hexdigest()

    def passes(self, steps: int) -> bool:
        stamp = PASSED / f"{self.fingerprint()}-{steps}"
        if stamp.exists():
            return True
        # The build names no standard where it is GCC's default, which is not clang's.
        standard = [] if self.path.suffix == ".c" else ["--extra-arg=-std=gnu++17"]
        depth = [
            f"--extra-arg={word}" for word in f"-Xclang -analyzer-config -Xclang max-nodes={steps}".split()
        ]
        tidy = subprocess.run(
            ["clang-tidy", "--quiet", *standard, *depth, "-p", self.build, self.path],
            capture_output=True,
            text=True,
            check=False,
        )
        if tidy.returncode == 0:
            stamp.touch()
        else:
            print(tidy.stdout or tidy.stderr, flush=True)
        return tidy.returncode == 0


def sources_of(builds: list[Path]) -> list[Source]:
    found: dict[Path, Source] = {}
    for build in builds:
        database = build / "compile_commands.json"
        if not database.exists():
            print(f"{build} is not configured, so its own files are not checked")
            continue
        for entry in json.loads(database.read_text()):
            path = Path(entry["file"]).resolve()
            if not path.is_relative_to(build):
                found.setdefault(path, Source(path, build, entry["command"]))
            elif path.parent.name == "joined":  # the test files of a folder, as one
                found.setdefault(path.relative_to(build), Source(path, build, entry["command"]))
    return list(found.values())


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    is_deep = sys.argv[1] == "--deep"
    steps = DEEP_STEPS if is_deep else QUICK_STEPS
    sources = sources_of([Path(folder).resolve() for folder in sys.argv[1 + is_deep :]])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(lambda source: source.passes(steps), sources)).count(False)
    print(f"clang-tidy: {failures} of {len(sources)} files have findings")
    return int(failures > 0 or not sources)


if __name__ == "__main__":
    sys.exit(main())
