"""A file is replaced whole or not at all, and a measured table only on request."""

import os
import resource
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT, Command, write_table
from test_report import BENCH

GENERATE = ("table", "generate", "--arch=cpu", "-o")
COMPILE = ("compile", "put.hip", "-o")
KERNEL = "__device__ void put(wf::item) {}\nWF_KERNEL(put)\n"


def run_with_room_for(wavefold: Command, size: int, *words: object) -> str:
    done = subprocess.run(
        [wavefold.program, *map(str, words)],
        env=wavefold.environment,
        cwd=wavefold.home,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 1, done.stderr
    return done.stderr


@pytest.mark.parametrize("words", [GENERATE, COMPILE, ("report", BENCH, "-o")], ids=lambda words: words[0])
def test_a_full_disk_leaves_the_old_file(wavefold: Command, words: tuple[object, ...]) -> None:
    (wavefold.home / "put.hip").write_text(KERNEL)
    folder = wavefold.home / "out"
    folder.mkdir()
    old = folder / "old.svg"
    old.touch(0o640)
    (folder / "link.svg").symlink_to(old)
    wavefold.run(*words, folder / "link.svg")  # which also caches the kernel
    assert (old.stat().st_size > 4096, old.stat().st_mode & 0o777) == (True, 0o640)

    old.write_text("old")
    assert "cannot write" in run_with_room_for(wavefold, 4096, *words, old)
    assert old.read_text() == "old"
    assert sorted(os.listdir(folder)) == ["link.svg", "old.svg"]


def test_a_full_disk_leaves_a_journal_that_resumes(wavefold: Command) -> None:
    tune = ("tune", "reduce", "--type=i32", "--size=99", "--budget=1ms", "--journal=journal.jsonl")
    assert "cannot write journal.jsonl" in run_with_room_for(wavefold, 20, *tune)
    assert (wavefold.home / "journal.jsonl").read_text() == ""
    wavefold.run(*tune)


@pytest.mark.parametrize(
    "fields",
    [{"measured": True}, {"basis": "wavefold tune on a GPU"}, {"measured": True, "format": 3}],
    ids=["measured", "tuned in part", "from a later release"],
)
def test_a_measured_table_is_replaced_only_by_force(wavefold: Command, fields: dict[str, object]) -> None:
    table: Path = write_table(wavefold.home / "table.json", [], **fields)
    before = table.read_text()
    assert "--force" in wavefold.run(*GENERATE, table, status=1).stderr
    assert table.read_text() == before
    wavefold.run(*GENERATE, table, "--force")
    assert table.read_text() != before
    wavefold.run(*GENERATE, table)


def test_no_other_command_overwrites_a_measured_table(wavefold: Command) -> None:
    (wavefold.home / "put.hip").write_text(KERNEL)
    table = write_table(wavefold.home / "table.json", [], measured=True)
    before = table.read_text()
    (wavefold.home / "page.html").symlink_to(table)
    for words in [
        (*COMPILE, table),
        ("report", BENCH, "-o", "page.html"),
        ("tune", "--fresh", "--journal", table),
    ]:
        assert "left alone" in wavefold.run(*words, status=1).stderr
        assert table.read_text() == before


def test_no_other_command_overwrites_a_bundle(wavefold: Command) -> None:
    (wavefold.home / "put.hip").write_text(KERNEL)
    before = (ROOT / "test/data/format_1.bundle").read_bytes()
    bundle = wavefold.home / "app.svg"
    bundle.write_bytes(before)
    for words in [COMPILE, GENERATE, ("report", BENCH, "-o"), ("check", "-o")]:
        assert "is a bundle" in wavefold.run(*words, bundle, status=1).stderr
        assert bundle.read_bytes() == before
