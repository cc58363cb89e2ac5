"""Each test runs the command as a new user, with a home folder of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Command:
    def __init__(self, home):
        self.home = home
        self.program = os.environ["WAVEFOLD"]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("WAVEFOLD_", "XDG_"))}
        self.environment = {**inherited, "HOME": str(home)}

    def run(self, *words, status=0, **variables):
        done = subprocess.run(
            [self.program, *map(str, words)],
            env={**self.environment, **variables},
            cwd=self.home,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def rows(self, *words, **variables):
        return json.loads(self.run("bench", *words, "--samples=1", "--json", **variables).stdout)["rows"]

    def spoil(self, faults):
        """From now on, the scan kernels with these numbers of items a thread have these faults."""
        wrapper = self.home / "compiler"
        script = Path(__file__).with_name("spoiling_compiler.py").read_text()
        wrapper.write_text(f"#!{sys.executable}\n{script}")
        wrapper.chmod(0o755)
        self.environment.update(WAVEFOLD_CXX=str(wrapper), FAULTS=json.dumps(faults))


@pytest.fixture
def wavefold(tmp_path):
    return Command(tmp_path)


def entry(primitive, item_type, items, **fields):
    config = {"block_size": 1, "items_per_thread": items, "load_method": "direct", "store_method": "direct"}
    return {"primitive": primitive, "type": item_type, **config, **fields}


def write_table(path, entries, **fields):
    table = {"format": 1, "arch": "cpu", "measured": False, "basis": "a test", "entries": entries, **fields}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(table))
    return path


def f16_scan_items():
    """The shipped table's items a thread for a small f16 scan, and the tuner's other candidates.

    No f16 kernel is built in, so each passes through the compiler and can be spoiled."""
    entries = json.loads((ROOT / "configs/cpu.json").read_text())["entries"]
    shipped = next(e["items_per_thread"] for e in entries if (e["primitive"], e["type"]) == ("scan", "f16"))
    return shipped, [items for items in (256, 512, 1024, 2048, 4096, 8192) if items != shipped]
