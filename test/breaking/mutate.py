#!/usr/bin/env python3
"""Runs the Schedule tests against each mutant, which they must catch.

usage: mutate.py BUILD_FOLDER [PART OF A MUTANT'S NAME]
The folder holds a build for the cpu platform, with its tests.
"""

import os
import re
import resource
import signal
import subprocess
import sys
from pathlib import Path

import mutations

SECONDS_THAT_ARE_A_HANG = 600


def run_tests(program: Path, mutant: str) -> tuple[int, str]:
    environment = {
        **os.environ,
        "WAVEFOLD_CXX": str(Path(__file__).resolve().with_name("mutating_compiler.py")),
        "WAVEFOLD_MUTANT": mutant,
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    run = subprocess.run(
        [program, "--gtest_filter=Schedule.*", "--gtest_fail_fast"],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=SECONDS_THAT_ARE_A_HANG,
        check=False,
    )
    return run.returncode, run.stdout


def symptom(status: int, output: str) -> str:
    test = re.findall(r"\[ RUN +\] (\S+)", output.split("[  FAILED  ]")[0])[-1]
    if status < 0:
        return f"{test}, as {signal.Signals(-status).name}"
    return f"{test}, as {'a deadlock' if 'WF_ERROR_DEVICE' in output else 'a wrong result'}"


def is_as_expected(program: Path, mutant: mutations.Mutant) -> bool:
    status, output = run_tests(program, mutant.name)
    if status != 0:
        verdict = f"caught by {symptom(status, output)}" + (", so it is NOT UNSEEN" * bool(mutant.why_unseen))
    else:
        verdict = f"unseen: {mutant.why_unseen}" if mutant.why_unseen else "MISSED"
    print(f"{mutant.name}: {verdict}", flush=True)
    return (status == 0) == bool(mutant.why_unseen)


def main(build: str, wanted: str = "") -> int:
    program = Path(build, "bin/wavefold_tests")
    headers = sorted(Path(__file__).resolve().parents[2].glob("hip/*/*.hpp"))
    texts = [
        f'#line 1 "{path.name}"\n{path.read_text()}'
        for path in headers
        if path.parent.name not in ("cpu", "vendor")
    ]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _, mutants = mutations.plant("".join(texts))
    if lost := {name for name, *_ in mutations.REWRITES} - {mutant.name for mutant in mutants}:
        sys.exit(f"the kernels no longer have the text for: {', '.join(sorted(lost))}")
    if not (mutants := [mutant for mutant in mutants if wanted in mutant.name]):
        sys.exit("no mutant has such a name")
    status, output = run_tests(program, "none")
    if status != 0:
        sys.exit(f"{output}\nthe tests fail with no mutation")
    surprises = [is_as_expected(program, mutant) for mutant in mutants].count(False)
    print(f"{len(mutants)} mutants, {surprises} not as expected")
    return int(surprises > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
