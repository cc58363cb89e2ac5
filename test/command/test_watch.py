"""`wavefold profile` and `wavefold tune` on a program. Its times are made up: see watched.c."""

import json
import os
import signal
import subprocess

import pytest
from conftest import entry, write_table

PROGRAM = os.environ["WATCHED"]
N = 1 << 16
POOR = 256  # items a tile, in the table that each test starts from


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def user(wavefold, cache):
    wavefold.environment["WAVEFOLD_CACHE"] = str(cache)
    folder = wavefold.home / ".local/share/wavefold/tables"
    shape = {"block_size": 1, "items_per_thread": POOR}
    lambdas = {"primitive": "parallel_for", "type": "f32", **shape}
    write_table(folder / "cpu.json", [lambdas, entry("scan", "f64", POOR)])
    wavefold.table = folder / "cpu-calls.json"
    return wavefold


def words(work="lambda", repeats=150, n=N, best=2048, status=0):
    return [PROGRAM, *map(str, (work, repeats, n, best, status))]


def alone(user, *, log=False, **arguments):
    """The program's digest and its last config, with no command around it."""
    environment = {**user.environment, "WAVEFOLD_LOG": str(int(log))}
    done = subprocess.run(words(**arguments), env=environment, capture_output=True, text=True, check=True)
    digest, items = done.stdout.split()
    return (digest, done.stderr) if log else (digest, int(items))


def tuned_items(path):
    return [call["items_per_thread"] for call in json.loads(path.read_text()).get("calls", [])]


def profile(user, program, **variables):
    done = user.run("profile", "-o", "profile.json", "--", *program, **variables)
    return done, json.loads((user.home / "profile.json").read_text())["calls"]


def test_profile_lists_each_call_with_its_count_time_and_bytes(user):
    done, (lambdas, scans) = profile(user, words("mixed", 4, best=0), WAVEFOLD_TABLES="")
    assert done.stdout.split()[0] == alone(user, work="mixed", repeats=4)[0]
    assert (lambdas["function"], lambdas["calls"], lambdas["bytes"]) == ("wf_parallel_for", 4, 0)
    assert lambdas["seconds"] // 10000 == 4
    assert lambdas["label"].endswith("y[i] += i;}")
    assert lambdas["share_of_copy"] is None
    assert (scans["function"], scans["items"], scans["calls"]) == ("wf_inclusive_scan", "sum f32", 2)
    assert (scans["least_n"], scans["most_n"], scans["bytes"]) == (N // 3, N, 8 * (N + N // 3))
    assert scans["share_of_copy"] > 0
    assert scans["code"] == "84f08e14b3a80af6"  # saved tables hold it
    assert "wf_inclusive_scan sum f32" in done.stderr


def test_profile_counts_compiling_but_not_the_cache(user):
    cache = str(user.home / "own cache")
    assert profile(user, words(repeats=2), WAVEFOLD_CACHE=cache)[1][0]["compiling_seconds"] > 0
    assert profile(user, words(repeats=2), WAVEFOLD_CACHE=cache)[1][0]["compiling_seconds"] == 0


def test_code_shows_its_place_and_keeps_its_hash_when_it_moves(user):
    placed, moved = (profile(user, words(work, 1))[1][0] for work in ("placed", "moved"))
    assert (placed["label"], moved["label"]) == ("solver.c:12", "solver.c:40")
    assert placed["code"] == moved["code"]


def test_profile_shows_a_calls_name_on_one_line(user):
    named = profile(user, words("placed", 1), CALL_NAME="update\nµ")[1][0]
    assert named["label"] == "update µ"
    assert named["code"] == profile(user, words("placed", 1))[1][0]["code"]


def test_profile_adds_up_all_processes(user):
    assert [row["calls"] for row in profile(user, words("forks", 20))[1]] == [40]


def test_profile_of_a_failing_program_lists_its_calls_and_leaves_the_file(user):
    user.run("profile", "-o", "p.json", "--", "true")
    old = (user.home / "p.json").read_text()
    done = user.run("profile", "-o", "p.json", "--", *words(repeats=1, status=7), status=7)
    assert "wf_parallel_for" in done.stderr
    assert (user.home / "p.json").read_text() == old


@pytest.mark.parametrize("text", ["WFBUNDLE", "int main() {}", '{"kind": "bench"}'])
def test_profile_refuses_another_file_before_the_program_runs(user, text):
    (user.home / "mine").write_text(text)
    done = user.run("profile", "-o", "mine", "--", "echo", "ran", status=1)
    assert (done.stdout, (user.home / "mine").read_text()) == ("", text)
    assert "left alone" in done.stderr


@pytest.mark.parametrize("command", ["profile", "tune"])
@pytest.mark.parametrize("out", ["file/out.json", "/proc/new/out.json", "/proc/version"])
def test_an_unwritable_out_is_refused_before_the_program_runs(user, command, out):
    (user.home / "file").touch()
    done = user.run(command, "-o", out, "--", "echo", "ran", status=1)
    assert (done.stdout, f"cannot write {out}" in done.stderr) == ("", True)


def test_profile_makes_missing_folders(user):
    user.run("profile", "-o", "new/er/p.json", "--", "true")
    assert os.listdir(user.home / "new/er") == ["p.json"]


def test_tune_tells_its_two_forms_apart(user):
    for option in ("--quick", "--size=99"):
        assert "does not apply to a program" in user.run("tune", option, "--", "true", status=2).stderr
    for program in (["./app"], [PROGRAM, "--steps", "5"]):
        assert f"wavefold tune -- {program[0]}" in user.run("tune", *program, status=2).stderr


@pytest.mark.parametrize("command", ["profile", "tune"])
def test_the_program_gets_its_words_and_gives_its_end(user, command):
    assert user.run(command, "--", "echo", "$HOME;", "--out", "*").stdout == "$HOME; --out *\n"
    user.run(command, "--", "sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)
    assert "cannot start ./absent" in user.run(command, "--", "./absent", status=127).stderr
    assert "program" in user.run(command, "--", status=2).stderr
    assert "program" in user.run(command, "scan", "--", "true", status=2).stderr
    assert not user.table.exists()


def test_tune_finds_the_best_config_for_that_code_and_size_alone(user):
    digest, before = alone(user)
    done = user.run("tune", "--", *words())
    assert (before, done.stdout.split()) == (POOR, [digest, "2048"])
    assert "1.70x" in done.stderr
    assert "unfinished" not in done.stderr
    assert tuned_items(user.table) == [2048]
    assert alone(user) == (digest, 2048)
    assert str(user.table) in alone(user, repeats=1, log=True)[1]
    sizes = (N // 2, N // 2 + 1, N + 1)
    assert [alone(user, repeats=1, n=n)[1] for n in sizes] == [POOR, 2048, POOR]
    assert alone(user, work="other_lambda", repeats=1)[1] == POOR
    assert alone(user, work="own_config", repeats=1)[1] == 512


def test_tune_keeps_a_default_that_is_not_beaten(user):
    done = user.run("tune", "--", *words(best=0))
    assert "1x256 (kept)" in done.stderr
    assert tuned_items(user.table) == []


def test_tune_leaves_a_calls_own_config(user):
    done = user.run("tune", "--", *words("own_config"))
    assert "150 calls whose config is fixed" in done.stderr
    assert not user.table.exists()


def test_tune_goes_on_where_a_short_run_stopped(user):
    short = words(repeats=30, best=8192)
    assert "run again" in user.run("tune", "--", *short).stderr
    assert any("run again" not in user.run("tune", "--", *short).stderr for _ in range(8))
    assert tuned_items(user.table) == [8192]
    assert "run again" not in user.run("tune", "--", *words(repeats=4, best=8192)).stderr
    assert "run again" in user.run("tune", "--fresh", "--", *words(repeats=4, best=8192)).stderr


def test_tune_tries_nothing_past_its_budget(user):
    done = user.run("tune", "--budget", "1ms", "--", "sh", "-c", 'sleep 0.01; exec "$@"', "sh", *words())
    assert "1x256 (kept) (unfinished)" in done.stderr


def test_processes_share_one_search(user):
    done = user.run("tune", "--", *words("forks"))
    assert [line.split()[0] for line in done.stdout.splitlines()] == [alone(user)[0]] * 2
    assert tuned_items(user.table) == [2048]


def test_tune_keeps_the_files_other_entries_and_all_of_it_after_a_failure(user):
    path = write_table(user.home / "mine.json", [entry("scan", "i8", 512)])
    user.run("tune", "-o", path, "--", *words())
    user.run("tune", "-o", path, "--", *words("other_lambda", best=4096))
    assert sorted(tuned_items(path)) == [2048, 4096]
    assert [kept["items_per_thread"] for kept in json.loads(path.read_text())["entries"]] == [512]

    files = {file: file.read_bytes() for file in user.home.glob("mine*")}
    done = user.run("tune", "--fresh", "-o", path, "--", *words(best=512, status=3), status=3)
    assert "nothing is saved" in done.stderr
    assert {file: file.read_bytes() for file in user.home.glob("mine*")} == files

    old = user.home / "old.json"
    old.write_bytes(files[path])
    user.run("tune", "--fresh", "-o", path, "--", *words(best=512))
    assert sorted(tuned_items(path)) == [512, 4096]
    assert "1x2048 -> 1x512" in user.run("table", "diff", old, path, status=1).stdout
    assert "1x512, for wf_parallel_for" in user.run("table", "show", path).stdout


@pytest.mark.parametrize(
    "text",
    [
        '{"format": 2,',
        json.dumps({"format": 1, "arch": "sm_90", "measured": False, "basis": "", "entries": []}),
    ],
)
def test_tune_refuses_another_file_before_the_program_runs(user, text):
    (user.home / "t.json").write_text(text)
    done = user.run("tune", "-o", "t.json", "--", "echo", "ran", status=1)
    assert (done.stdout, (user.home / "t.json").read_text()) == ("", text)


def test_a_tuned_config_that_does_not_fit_is_passed_over(user):
    """The table's type is only a stand-in, so the call itself must check."""
    code = profile(user, words("mixed", 1))[1][1]["code"]
    call = {"code": code, "up_to": N, **entry("scan", "i32", 512, use_vendor=1)}
    digest = alone(user, work="mixed", repeats=1)[0]
    write_table(user.table, [], format=2, calls=[call])
    found, log = alone(user, work="mixed", repeats=1, log=True)
    assert found == digest
    assert "passed over the config from" in log
    assert "use_vendor is for integers" in log


def test_slow_tune_takes_own_types_and_operators(user):
    digest = alone(user, work="own_type")[0]
    assert user.run("tune", "--", *words("own_type", best=1024)).stdout.split()[0] == digest
    assert alone(user, work="own_type") == (digest, 1024)


def test_slow_a_config_with_no_scratch_gives_way_to_the_default(user):
    sized = {"repeats": 1, "n": 1 << 21}
    rows = {row["function"]: row["code"] for row in profile(user, words("steps", **sized))[1]}
    shape = {"type": "u32", "up_to": sized["n"], "block_size": 1, "items_per_thread": 1024}
    calls = [
        {"code": rows["wf_top_k"], "primitive": "top_k", **shape},
        {"code": rows["wf_scatter_reduce"], "primitive": "scatter", "slab_bins": 1024, **shape},
    ]
    digest = alone(user, work="steps", **sized)[0]
    write_table(user.table, [], format=2, calls=calls)
    assert alone(user, work="steps", **sized) == (digest, 1024)
    found, log = alone(user, work="starved_steps", log=True, **sized)
    assert (found, log.count("passed over the config")) == (digest, 2)


def test_slow_the_offline_tuner_keeps_a_programs_calls(user):
    user.run("tune", "--", *words())
    user.run("tune", "parallel_for", "--size", "4096", "--budget", "1s", "-o", user.table)
    assert tuned_items(user.table) == [2048]
