"""Each test has a folder of its own to work in. They share one cache, so that a kernel is compiled once."""

import json
import os
import struct
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ["PROGRAMS"])
WAVEFOLD = PROGRAMS / "wavefold"
SAMPLE = PROGRAMS / "bundle_sample"
HEADER = struct.Struct("<8s4Q")


class Place:
    def __init__(self, folder, cache):
        self.folder = folder
        self.file = folder / "app.bundle"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("WAVEFOLD_", "XDG_"))}
        self.environment = {**inherited, "HOME": str(folder), "WAVEFOLD_CACHE": str(cache)}

    def start(self, *words, stdin=subprocess.DEVNULL, **variables):
        return subprocess.Popen(
            list(map(str, words)),
            env={**self.environment, **{name: str(value) for name, value in variables.items()}},
            cwd=self.folder,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
        )

    def run(self, *words, status=0, **variables):
        return finish(self.start(*words, **variables), status)

    def bundle(self, *words, **variables):
        return self.run(WAVEFOLD, "bundle", "-o", self.file, *words, **variables)

    def shipped(self, *words, **variables):
        return self.run(*words, **{"WAVEFOLD_BUNDLES": self.file, "WAVEFOLD_COMPILE": "never", **variables})

    def table(self, *classes, arch="cpu", block_size=1):
        """For the sample's reduction: each class is an `up_to` and its items a thread."""
        entries = [
            {"primitive": "reduce", "type": "i64", "block_size": block_size, "items_per_thread": items}
            | ({"up_to": up_to} if up_to else {})
            for up_to, items in classes
        ]
        path = self.folder / "table.json"
        table = {"format": 1, "arch": arch, "measured": False, "basis": "a test", "entries": entries}
        path.write_text(json.dumps(table))
        return path


def finish(process, status=0):
    out, err = process.communicate()
    assert process.returncode == status, out + err
    return subprocess.CompletedProcess(process.args, status, out, err)


def index_of(path):
    data = path.read_bytes()
    return json.loads(data[HEADER.size :][: HEADER.unpack_from(data)[4]])


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def place(tmp_path, cache):
    return Place(tmp_path, cache)
