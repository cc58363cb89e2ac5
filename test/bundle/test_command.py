"""`wavefold bundle`, and programs that run from its files."""

import json
import os
import re
import shutil
import signal
import sys

import pytest
from conftest import PROGRAMS, SAMPLE, WAVEFOLD, finish


def write_header(place, answer):
    (place.folder / "include").mkdir(exist_ok=True)
    (place.folder / "include/answer.h").write_text(f"#define ANSWER {answer}\n")


def test_an_example_ships_in_a_read_only_folder_with_no_compiler(place):
    expected = "derangements: 0 1 2 9 44 265 1854 14833 133496 1334961 14684570 176214841\n"
    assert place.bundle("--", PROGRAMS / "recurrence").stdout == expected
    node = place.folder / "node"
    node.mkdir()
    for path in (PROGRAMS / "recurrence", os.environ["LIBRARY"], place.file):
        shutil.copy(path, node)
    shipped = sorted(node.iterdir())
    node.chmod(0o555)
    place.folder = node
    place.environment = {name: str(node) for name in ("PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH")}
    place.environment["WAVEFOLD_CXX"] = "c++"  # which that path does not have

    done = place.shipped("./recurrence", WAVEFOLD_BUNDLES="app.bundle", WAVEFOLD_LOG=1)
    assert done.stdout == expected and "kernel from a bundle" in done.stderr
    assert sorted(node.iterdir()) == shipped  # root could have written there
    assert "cannot" in place.run("./recurrence", status=1, WAVEFOLD_CACHE="off").stderr
    node.chmod(0o755)


def test_a_second_run_adds_and_a_missing_kernel_is_named(place):
    assert place.bundle("--", SAMPLE, 5, "reduce").stdout == "reduce 25\n"
    place.run(SAMPLE, 5, "structs")  # a warm cache must not hide what the bundle lacks
    missing = place.shipped(SAMPLE, 5, "structs", status=1, WAVEFOLD_COMPILE=" Never\r").stderr
    assert "WF_ERROR_COMPILE" in missing and "no bundle gives cpu the kernel reduce (" in missing
    assert "[](pair a, pair b)" in missing
    assert place.run(SAMPLE, 5, "structs", WAVEFOLD_BUNDLES=place.file).stdout == "structs 35\n"

    place.bundle("--arch", "CPU, cpu", "--", SAMPLE, 5, "structs", WAVEFOLD_COMPILE="never")
    assert place.shipped(SAMPLE, 100000, "reduce", "structs").stdout == "reduce 10000000000\nstructs 700000\n"
    before = place.file.read_bytes()
    place.bundle()
    assert place.file.read_bytes() == before
    assert list(place.folder.iterdir()) == [place.file]


def test_every_size_class_is_compiled_and_another_table_gives_way(place):
    tables = place.table((10, 2), (1000, 4), (None, 8))
    place.bundle("--", SAMPLE, 0, "reduce", WAVEFOLD_TABLES=tables)
    for n, items in ((10, 2), (11, 4), (1001, 8)):
        done = place.shipped(SAMPLE, n, "reduce", WAVEFOLD_TABLES=tables, WAVEFOLD_LOG=1)
        assert done.stdout == f"reduce {n * n}\n" and f"items_per_thread={items}," in done.stderr
    done = place.shipped(SAMPLE, 7, "reduce", WAVEFOLD_TABLES=place.table((None, 16)), WAVEFOLD_LOG=1)
    assert done.stdout == "reduce 49\n" and "so the built-in table answers" in done.stderr


@pytest.mark.parametrize(("target", "lanes"), [("gfx942:xnack+", 64), ("gfx1100", 32), ("sm_90", 32)])
def test_another_architecture_is_recorded_by_its_own_table(place, target, lanes):
    """This build cannot compile for it, so the test stands in for the command."""
    (place.folder / "targets").write_text(target)
    place.table((10, 2), (None, 4), arch=target.split(":")[0], block_size=64)
    place.run(SAMPLE, 5, "reduce", WAVEFOLD_RECORD=place.folder, WAVEFOLD_TABLES=place.folder)
    records = [json.loads(path.read_text()) for path in place.folder.glob("*.record")]
    assert {record["target"] for record in records} == {target}
    shapes = {tuple(r["recipe"]["shape"][:3]) for r in records if "lambda" in r["recipe"]}
    assert shapes > {(64, 2, lanes), (64, 4, lanes)}  # and those of its built-in table
    assert {shape[2] for shape in shapes} == {lanes}
    assert ("clear_words" in str(records)) == target.startswith("gfx")


def test_a_header_may_be_absent_but_not_different(place):
    write_header(place, 40)
    place.bundle("--", SAMPLE, 1, "named")
    assert place.shipped(SAMPLE, 1, "named").stdout == "named 42\n"
    write_header(place, 50)
    missing = place.shipped(SAMPLE, 1, "named", status=1).stderr
    assert "the kernel answer" in missing and "include/answer.h has changed" in missing
    assert place.run(SAMPLE, 1, "named", WAVEFOLD_BUNDLES=place.file).stdout == "named 52\n"
    place.bundle()
    shutil.rmtree(place.folder / "include")
    assert place.shipped(SAMPLE, 1, "named").stdout == "named 52\n"

    before = place.file.read_bytes()
    assert "answer.h" in place.bundle(status=1).stderr
    assert place.file.read_bytes() == before


def test_added_headers_and_fused_code_are_part_of_a_kernel(place):
    other = {"INNER": "#define INNER 2"}
    place.bundle("--", SAMPLE, 1, "added")
    for variables in (other, {"FUSED": 1}):
        missing = place.shipped(SAMPLE, 1, "added", status=1, **variables).stderr
        assert re.search(r"with the lambda at sample.c:\d+.*header that was added", missing)
    place.bundle("--", SAMPLE, 1, "added", FUSED=1, **other)
    place.bundle()  # with two headers of one name
    assert place.shipped(SAMPLE, 1, "added").stdout == "added 10\n"
    assert place.shipped(SAMPLE, 1, "added", FUSED=1, **other).stdout == "added 20\n"


def test_a_program_may_be_built_again_in_another_folder(place):
    place.bundle("--", SAMPLE, 1, "placed", PLACE="/one/app.c")
    assert place.shipped(SAMPLE, 1, "placed", PLACE="../another/app.c").stdout == "placed 7\n"
    assert "at other.c:7" in place.shipped(SAMPLE, 1, "placed", status=1, PLACE="/one/other.c").stderr


def test_a_config_that_was_tuned_for_a_call_is_bundled(place):
    place.run(WAVEFOLD, "profile", "-o", "profile.json", "--", SAMPLE, 5, "reduce")
    [call] = json.loads((place.folder / "profile.json").read_text())["calls"]
    tuned = {"code": call["code"], "name": "", "primitive": "reduce", "type": "i64", "up_to": 4096}
    calls = [tuned | {"block_size": 1, "items_per_thread": 32}]
    table = place.table()
    table.write_text(json.dumps(json.loads(table.read_text()) | {"format": 2, "calls": calls}))
    place.bundle("--", SAMPLE, 5, "reduce", WAVEFOLD_TABLES=table)
    done = place.shipped(SAMPLE, 4000, "reduce", WAVEFOLD_TABLES=table, WAVEFOLD_LOG=1)
    assert done.stdout == "reduce 16000000\n" and "items_per_thread=32," in done.stderr


def test_flags_are_recorded(place):
    inner = {"INNER": "#define INNER FROM_FLAGS"}
    place.bundle("--", SAMPLE, 1, "added", WAVEFOLD_FLAGS="-DFROM_FLAGS=3", **inner)
    place.bundle()
    assert place.shipped(SAMPLE, 1, "added", **inner).stdout == "added 30\n"
    assert place.shipped(SAMPLE, 1, "added", WAVEFOLD_FLAGS="-DFROM_FLAGS=3", **inner).stdout == "added 30\n"


def test_other_flags_are_not_served(place):
    place.bundle("--", SAMPLE, 5, "reduce")
    said = place.shipped(SAMPLE, 5, "reduce", status=1, WAVEFOLD_FLAGS="-g").stderr
    assert "not with these WAVEFOLD_FLAGS" in said


def test_commands_at_one_time_lose_nothing(place):
    write_header(place, 40)
    calls = ["reduce", "structs", "named"]
    for each in [place.start(WAVEFOLD, "bundle", "-o", place.file, "--", SAMPLE, 1, call) for call in calls]:
        finish(each)
    assert place.shipped(SAMPLE, 1, *calls).stdout == "reduce 1\nstructs 7\nnamed 42\n"


def test_a_program_that_fails_leaves_the_file_whole(place):
    place.bundle("--", SAMPLE, 5, "reduce")
    before = place.file.read_bytes()
    place.bundle("--", "sh", "-c", f"'{SAMPLE}' 5 structs; exit 9", status=9)
    place.bundle("--", "sh", "-c", "kill -SEGV $$", status=-signal.SIGSEGV)
    assert "cannot start ./absent" in place.bundle("--", "./absent", status=127).stderr
    assert place.file.read_bytes() == before
    assert list(place.folder.iterdir()) == [place.file]


def test_words_and_signals_reach_the_program(place):
    words = ["a b", "$HOME", "*", "--", "-o", ""]
    done = place.bundle("--", sys.executable, "-c", "import sys; print(sys.argv[1:])", *words, status=1)
    assert done.stdout == f"{words}\n" and "recorded no kernel" in done.stderr
    assert list(place.folder.iterdir()) == []

    script = "import signal as s; s.signal(s.SIGTERM, lambda *_: exit(5)); print(flush=True); s.pause()"
    command = place.start(WAVEFOLD, "bundle", "-o", place.file, "--", sys.executable, "-c", script)
    command.stdout.readline()
    command.terminate()
    finish(command, status=5)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--", "touch", "ran"], 2, "needs -o FILE"),
        (["-o", "new", "touch", "ran"], 2, "after `--`"),
        (["-o", "new", "--"], 2, "a program must follow"),
        (["-o", "new"], 1, "cannot read new"),
        (["-o", "new", "--arch", "cpu"], 2, "--arch needs the program"),
        (["-o", "new", "--arch", ",", "--", "touch", "ran"], 2, "names no architecture"),
        (["-o", "new", "--arch", "gfx942", "--", "touch", "ran"], 1, "compiles for cpu, not for gfx942"),
        (["-o", "new", "--arch", "90", "--", "touch", "ran"], 1, "not for sm_90"),
        (["-o", "no/new", "--", "touch", "ran"], 1, "cannot write beside no/new"),
        (["-o", "notes", "--", "touch", "ran"], 1, "notes: this is no bundle"),
    ],
)
def test_a_bad_request_is_refused_before_the_program_runs(place, words, status, cause):
    (place.folder / "notes").write_text("mine")
    assert cause in place.run(WAVEFOLD, "bundle", *words, status=status).stderr
    assert {path.name: path.read_text() for path in place.folder.iterdir()} == {"notes": "mine"}


def test_a_mistyped_setting_does_not_compile(place):
    said = place.run(SAMPLE, 5, "reduce", status=1, WAVEFOLD_COMPILE="nevr").stderr
    assert 'WAVEFOLD_COMPILE is "nevr"; it must be auto or never' in said


def test_a_record_that_cannot_be_written_fails_the_call(place):
    said = place.run(SAMPLE, 5, "reduce", status=1, WAVEFOLD_RECORD=place.folder / "absent").stderr
    assert "WF_ERROR_IO" in said and "every process can reach" in said
