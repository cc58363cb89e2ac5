import json
import os
import shutil
import subprocess
import time

import pytest
from conftest import ROOT, entry, f16_scan_items, write_table

F16_SCAN = ("tune", "scan", "--type=f16", "--size=4096", "--out=table.json", "--journal=journal.jsonl")
NO_TIME = ("tune", "reduce", "--type=i32", "--budget=1ms", "--out=table.json", "--journal=journal.jsonl")


def journal(wavefold):
    path = wavefold.home / "journal.jsonl"
    lines = path.read_text().split("\n")[1:-1] if path.exists() else []
    return [json.loads(line) for line in lines if line.endswith("}")]


def items_of(line):
    return int(dict(field.split("=") for field in line["config"].split(","))["items_per_thread"])


def table(wavefold):
    return json.loads((wavefold.home / "table.json").read_text())


def test_faulty_candidates_are_recorded_and_the_rest_win(wavefold):
    shipped, others = f16_scan_items()
    faults = dict(zip(others[:4], ["fails_to_compile", "crashes", "hangs", "wrong"], strict=True))
    wavefold.spoil(faults)
    write_table(wavefold.home / "table.json", [entry("scan", "f16", others[3], up_to=8192)])
    summary = wavefold.run(*F16_SCAN, "--exhaustive", "--timeout=3s").stdout
    failures = {items_of(line): line["outcome"] for line in journal(wavefold) if "message" in line}
    assert failures == faults
    assert "4 failed" in summary
    assert table(wavefold)["entries"][0]["items_per_thread"] in (shipped, others[4])


def test_a_selection_with_a_wrong_count_cannot_win(wavefold):
    faults = {"count 256": "*arguments.count = 1 +", "count 512": "[[maybe_unused]] auto unwritten ="}
    wavefold.spoil(faults)
    wavefold.run("tune", "select", "--type=i16", *F16_SCAN[3:], "--exhaustive")
    failures = {items_of(line): line["outcome"] for line in journal(wavefold) if "message" in line}
    assert failures == {256: "wrong", 512: "wrong"}


def test_failures_that_a_shortage_can_cause_are_tried_again(wavefold):
    tune = ("tune", "reduce", "--type=i32", *F16_SCAN[3:], "--exhaustive")
    wavefold.run(*tune)
    path = wavefold.home / "journal.jsonl"
    timed = [line for line in journal(wavefold) if line["outcome"] == "ok"]
    outcomes = ["does_not_fit", "fails_to_compile", "crashes", "wrong"]
    failed = [
        {**line, "outcome": outcome, "message": "out of memory"}
        for line, outcome in zip(timed, outcomes, strict=False)
    ]
    header = path.read_text().split("\n")[0]
    path.write_text("\n".join([header, *map(json.dumps, failed + timed[4:]), ""]))
    wavefold.run(*tune)
    again = [line["config"] for line in journal(wavefold)[len(timed) :] if line["outcome"] == "ok"]
    assert sorted(again) == sorted(line["config"] for line in failed[:3])
    wavefold.run("report", path)
    assert (wavefold.home / "report.html").read_text().count("out of memory") == 1


def test_entries_that_arrive_during_a_run_are_kept(wavefold):
    theirs = entry("reduce", "f64", 8)
    write_table(wavefold.home / "theirs.json", [theirs], measured=True)
    os.utime(wavefold.home / "theirs.json", (0, 0))
    wrapper = wavefold.home / "compiler"
    wrapper.write_text(
        '#!/bin/sh\n[ -e journal.jsonl ] && mv theirs.json table.json 2>&-\nexec "$CXX" "$@"\n'
    )
    wrapper.chmod(0o755)
    write_table(wavefold.home / "table.json", [])
    wavefold.run(*F16_SCAN, "--budget=1ms", WAVEFOLD_CXX=str(wrapper))
    assert theirs in table(wavefold)["entries"]


def test_the_present_entry_stays_unless_it_is_beaten(wavefold):
    shipped, others = f16_scan_items()
    wavefold.spoil(dict.fromkeys(others, "slow"))
    assert "(kept)" in wavefold.run(*F16_SCAN).stdout
    assert [e["items_per_thread"] for e in table(wavefold)["entries"]] == [shipped]


def test_a_killed_run_resumes(wavefold):
    _, others = f16_scan_items()
    wavefold.spoil({others[-1]: "hangs"})  # so that the run cannot finish before it is killed
    before = write_table(wavefold.home / "table.json", []).read_text()
    words = [wavefold.program, *F16_SCAN, "--exhaustive", "--timeout=1h"]
    with subprocess.Popen(words, env=wavefold.environment, cwd=wavefold.home) as tuner:
        try:
            while len(journal(wavefold)) < 4 and tuner.poll() is None:
                time.sleep(0.05)
            assert "another `wavefold tune`" in wavefold.run(*F16_SCAN, status=1).stderr
        finally:
            tuner.kill()
    assert (wavefold.home / "table.json").read_text() == before
    saved = journal(wavefold)
    with open(wavefold.home / "journal.jsonl", "a") as file:
        file.write('{"primitive": "sc')

    assert f"{len(saved)} from the journal" in wavefold.run(*F16_SCAN, "--exhaustive", "--timeout=2s").stdout
    tried = [line for line in journal(wavefold) if line["outcome"] in ("ok", "hangs")]
    assert tried[: len(saved)] == saved
    assert sorted(map(items_of, tried)) == [256, 512, 1024, 2048, 4096, 8192]


def test_other_entries_and_sizes_are_kept(wavefold):
    shipped = json.loads((ROOT / "configs/cpu.json").read_text())["entries"]
    present = next(e for e in shipped if (e["primitive"], e["type"]) == ("reduce", "i32"))["items_per_thread"]
    others = [entry("reduce", "i32", 2, up_to=10), entry("reduce", "i32", 4), entry("reduce", "f64", 8)]
    write_table(wavefold.home / "table.json", [*others, entry("reduce", "i32", present, up_to=10**6)])
    assert "cut 1 of 1 searches short" in wavefold.run(*NO_TIME, "--size=2^16").stdout
    after = table(wavefold)
    assert all(other in after["entries"] for other in others)
    assert after["measured"] is False
    assert after["basis"].endswith("entries kept from before: a test")
    assert [e["up_to"] for e in after["entries"] if e["type"] == "u32"][-1] == 2**17


def test_a_spent_budget_starts_no_further_search(wavefold):
    assert (
        "did not start"
        in wavefold.run("tune", "reduce", "--type=f32,f64", "--size=99", "--budget=1ms").stdout
    )
    rows = wavefold.rows("reduce", "--type=f32,f64", "--size=99")
    user = wavefold.home / ".local/share/wavefold/tables/cpu.json"
    assert [(row["table"], row["measured"]) for row in rows][0] == (str(user), True)
    assert rows[1]["table"] == "built-in cpu"


def test_a_quick_run_tries_only_the_seeds_neighbours(wavefold):
    done = wavefold.run("tune", "reduce", "--type=f32", "--size=2^16", "--quick")
    assert "reduce f32: 3 of 6 candidates" in done.stderr


def test_another_builds_journal_is_not_resumed(wavefold):
    wavefold.run(*NO_TIME, "--size=99")
    path = wavefold.home / "journal.jsonl"
    path.write_text(path.read_text().replace('"compiler": "', '"compiler": "other '))
    assert '"compiler" differs' in wavefold.run(*NO_TIME, "--size=99", status=1).stderr
    wavefold.run(*NO_TIME, "--size=99", "--fresh")
    assert "other" not in path.read_text()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("table.json", '{"format": 1, "ar', "left alone"),
        (
            "table.json",
            '{"format": 1, "arch": "sm_90", "measured": true, "basis": "", "entries": []}',
            "sm_90",
        ),
        ("journal.jsonl", "my notes\n", "not a journal"),
    ],
)
def test_a_file_that_is_not_ours_is_left_alone(wavefold, name, text, cause):
    (wavefold.home / name).write_text(text)
    assert cause in wavefold.run(*NO_TIME, "--fresh", status=1).stderr
    assert (wavefold.home / name).read_text() == text


def test_tune_rebuild_and_call(wavefold):
    configs = wavefold.home / "configs"
    wavefold.run("table", "generate", "--arch=cpu", "--out", configs / "cpu.json")
    shutil.copy(ROOT / "configs/generic.json", configs)
    entries = json.loads((configs / "cpu.json").read_text())["entries"]
    on_fibers = entry(
        "scan", "f32", 1, block_size=64, up_to=8192
    )  # a hundred times slower than any candidate
    write_table(configs / "cpu.json", [*entries, on_fibers])
    wavefold.run("tune", "scan", "--type=f32", "--size=4096", "--out", configs, "--journal=journal.jsonl")
    winner = journal(wavefold)[-1]
    assert winner["outcome"] == "replaces"

    build = wavefold.home / "build"
    options = ["-DWAVEFOLD_PLATFORM=cpu", "-DWAVEFOLD_BUILD_TESTS=OFF", "-DCMAKE_BUILD_TYPE=None"]
    cmake = os.environ["CMAKE"]
    subprocess.run(
        [cmake, "-GNinja", "-S", ROOT, "-B", build, f"-DWAVEFOLD_CONFIGS={configs}", *options], check=True
    )
    subprocess.run([cmake, "--build", build, "--target", "wavefold_command"], check=True)
    wavefold.program = build / "bin/wavefold"
    assert "entries kept from before: a test" in wavefold.run("info").stdout
    log = wavefold.run(
        "bench", "scan", "--type=f32", "--size=4096", WAVEFOLD_LOG="1", WAVEFOLD_CXX="false"
    ).stderr
    first_call = next(line for line in log.splitlines() if "wf_inclusive_scan sum f32" in line)
    assert f"block_size=1,items_per_thread={items_of(winner)}," in first_call
    assert "built-in cpu" in first_call
    assert "kernel built in" in first_call
