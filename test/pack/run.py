#!/usr/bin/env python3
"""Runs Wavefold's packed tests, side by side on this machine's cores. logs/ keeps all that they print."""

import argparse
import importlib.util
import json
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent
LOGS = ROOT / "logs"
CASES_A_PROCESS = 16
# These measure the device's free memory, or fill it.
NEEDS_THE_DEVICE_ALONE = re.compile(r"^breaking\.soak$|^Memory\.NeedsNoRoom|^python\.gpu$")

Test = dict[str, Any]  # a name, a command, and CTest's properties


@dataclass(frozen=True)
class Result:
    name: str
    verdict: str  # passed, failed or skipped
    output: str = ""


Job = Callable[[], list[Result]]


def execute(test: Test, *arguments: str) -> tuple[int, str]:
    environment = os.environ | dict(setting.split("=", 1) for setting in test.get("ENVIRONMENT", []))
    limit = test.get("TIMEOUT", 600)
    with subprocess.Popen(
        [*test["command"], *arguments],
        cwd=ROOT,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate(timeout=limit)[0]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            output = f"{process.communicate()[0]}\nstopped after {limit:.0f} seconds"
    if test["name"]:
        (LOGS / f"{test['name'].replace('/', '_')}.txt").write_text(output)
    return process.returncode, output


def run_program(test: Test) -> list[Result]:
    if not shutil.which(test["command"][0]):
        return [Result(test["name"], "skipped", f"this machine has no {test['command'][0]}")]
    status, output = execute(test)

    def prints(kind: str) -> bool:
        return any(re.search(pattern, output, re.DOTALL) for pattern in test.get(kind, []))

    if status == test.get("SKIP_RETURN_CODE") or prints("SKIP_REGULAR_EXPRESSION"):
        return [Result(test["name"], "skipped", output)]
    passed = status == 0 and ("PASS_REGULAR_EXPRESSION" not in test or prints("PASS_REGULAR_EXPRESSION"))
    passed = passed and not prints("FAIL_REGULAR_EXPRESSION")
    return [Result(test["name"], "passed" if passed else "failed", output)]


def run_cases(program: Test, names: list[str]) -> list[Result]:
    """In one process, since a GPU is slow to open. A case that ends the process fails, and the rest go on."""
    status, output = execute({**program, "name": names[0]}, f"--gtest_filter={':'.join(names)}")
    results = []
    for section in output.split("[ RUN      ] ")[1:]:
        name, _, rest = section.partition("\n")
        end = re.search(rf"\[ +(OK|SKIPPED|FAILED) +\] {re.escape(name)}\b", rest)
        verdict = {"OK": "passed", "SKIPPED": "skipped"}.get(end[1], "failed") if end else "failed"
        results.append(Result(name, verdict, rest[: end.start()] if end else f"{rest}\nexit status {status}"))
    if not results:
        return [Result(name, "failed", output) for name in names]
    if status != 0 and all(result.verdict != "failed" for result in results):
        results.append(Result(f"the exit after {results[-1].name}", "failed", output[-2000:]))
    left = [name for name in names if name not in {result.name for result in results}]
    return results + (run_cases(program, left) if left else [])


def cases_of(program: Test) -> Iterator[str]:
    status, output = execute(program, "--gtest_list_tests")
    if status != 0:
        sys.exit(f"{program['command'][0]} does not start:\n{output}")
    suite = ""
    for indent, word in re.findall(r"^( *)(\S+)", output, re.MULTILINE):
        if indent:
            yield suite + word
        else:
            suite = word


def run_python(name: str, path: Path) -> list[Result]:
    if not importlib.util.find_spec("pytest"):
        return [Result(name, "skipped", f"{sys.executable} has no pytest")]
    report = LOGS / f"{name}.xml"
    environment = [
        f"PYTHONPATH={ROOT}/python:{os.environ.get('PYTHONPATH', '')}",
        f"WAVEFOLD_LIBRARY={ROOT}/lib/libwavefold.so",
        f"WAVEFOLD_CACHE={ROOT}/python_kernels",
        "WAVEFOLD_TABLES=",
    ]
    command = [sys.executable, "-m", "pytest", "--tb=short", "-rs", f"--junitxml={report}", str(path)]
    status, output = execute({"name": name, "command": command, "ENVIRONMENT": environment})
    if status == 5 and (lack := re.search(r"^SKIPPED \S+ \S+ (.*)", output, re.MULTILINE)):
        return [Result(name, "skipped", lack[1])]  # the whole module, so pytest found no tests
    if status not in (0, 1) or not report.exists():
        return [Result(name, "failed", output)]
    results = []
    for case in ElementTree.parse(report).iter("testcase"):
        notes = [note for note in case if note.tag in ("failure", "error", "skipped")]
        verdict = "passed" if not notes else "skipped" if notes[0].tag == "skipped" else "failed"
        why = "".join(note.get("message", "") if verdict == "skipped" else note.text or "" for note in notes)
        results.append(Result(f"{name}.{case.get('name')}", verdict, why))
    return results


def plan(wanted: Callable[[str], bool], cores: int) -> tuple[list[Job], list[Job]]:
    """The jobs that run side by side, and those that run one at a time."""
    together: list[Job] = []
    alone: list[Job] = []
    for path in sorted(ROOT.glob("test/python/test_*.py")):
        if wanted(name := f"python.{path.stem.removeprefix('test_')}"):
            jobs = alone if NEEDS_THE_DEVICE_ALONE.search(name) else together
            jobs.append(partial(run_python, name, path))
    for test in json.loads((ROOT / "tests.json").read_text().replace("@ROOT@", json.dumps(str(ROOT))[1:-1])):
        if not test["name"]:
            names = [name for name in cases_of(test) if wanted(name)]
            lone = [name for name in names if NEEDS_THE_DEVICE_ALONE.search(name)]
            rest = [name for name in names if name not in lone]
            alone += [partial(run_cases, test, [name]) for name in lone]
            shards = max(min(cores, len(rest)), math.ceil(len(rest) / CASES_A_PROCESS))
            together += [partial(run_cases, test, rest[i::shards]) for i in range(shards)]
        elif wanted(test["name"]):
            is_lone = "RESOURCE_LOCK" in test or NEEDS_THE_DEVICE_ALONE.search(test["name"])
            (alone if is_lone else together).append(partial(run_program, test))
    return together, alone


def run_jobs(jobs: list[Job], at_once: int) -> Iterator[Result]:
    with ThreadPoolExecutor(at_once) as pool:
        for done in as_completed([pool.submit(job) for job in jobs]):
            for result in done.result():
                if result.verdict == "failed":
                    print(f"==== {result.name} failed\n{result.output[-3000:].strip()}\n", flush=True)
                yield result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression, such as 'Graph|^python'")
    parser.add_argument("-E", "--exclude", default="^$", help="leave out the tests that match this one")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()

    toolkits = [
        f"{os.getenv('CUDA_PATH', '/usr/local/cuda')}/lib64",
        f"{os.getenv('ROCM_PATH', '/opt/rocm')}/lib",
    ]
    libraries = [str(ROOT / "lib"), os.getenv("LD_LIBRARY_PATH"), *toolkits]
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, libraries))
    shutil.rmtree(LOGS, ignore_errors=True)
    LOGS.mkdir()
    started = time.monotonic()
    together, alone = plan(
        lambda name: bool(re.search(options.filter, name)) and not re.search(options.exclude, name),
        options.jobs,
    )
    results = [*run_jobs(together, options.jobs), *run_jobs(alone, 1)]

    reasons = Counter(
        each.output.strip().rpartition("\n")[2] for each in results if each.verdict == "skipped"
    )
    for reason, count in reasons.most_common():
        print(f"skipped {count}: {reason[:200]}")
    for name in sorted(each.name for each in results if each.verdict == "failed"):
        print(f"failed: {name}")
    counts = Counter(each.verdict for each in results)
    print(", ".join(f"{counts[verdict]} {verdict}" for verdict in ("passed", "failed", "skipped")), end="")
    print(f", in {time.monotonic() - started:.0f} s")
    return int(counts["failed"] > 0 or counts["passed"] == 0)


if __name__ == "__main__":
    sys.exit(main())
