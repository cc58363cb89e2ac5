import pytest
from conftest import ROOT, entry, write_table


@pytest.mark.parametrize(
    "command", [[], ["info"], ["check"], ["bench"], ["tune"], ["table"], ["report"], ["compile"]]
)
def test_help_has_an_example(wavefold, command):
    assert "Example:\n  wavefold" in wavefold.run(*command, "--help").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "Usage"),
        ("bnech", '"bnech" is unknown'),
        ("bench shuffle", "scan, reduce"),
        ("bench --colour", "--colour is unknown"),
        ("bench --type", "--type needs a value"),
        ("bench --type=", "--type needs a value"),
        ("bench --json=1", "--json takes no value"),
        ("bench --type f32 --type f64", "twice"),
        ("bench --type f33", '"f33"; it must be one of i8'),
        ("bench --type ,", "names no type"),
        ("bench --type " + "f32," * 100, "limit"),
        ("bench --size 0", "from 1 to 2^40"),
        ("bench --size -5", '"-5"'),
        ("bench --size 1.5", '"1.5"'),
        ("bench --size 2^99", '"2^99"'),
        ("bench --size 12apples", '"12apples"'),
        ("bench --size 2^12..2^10", "must rise"),
        ("bench --size 1..2^40,1..2^40", "limit of 64 sizes"),
        ("bench --size 1,048,576", "one number or several"),
        ("bench --size 65,536", "one number or several"),
        ("bench --size 2^4..16,777,216", "one number or several"),
        ("bench --size 1,5GiB", "one number or several"),
        ("bench --size 1.000", "one number or several"),
        ("bench segmented_scan --segment 1,000", "one number or several"),
        ("bench --offset 1.000", "no separators"),
        ("tune --size 250,000", "one number or several"),
        ("bench --draw 0", "from 1 to 100000"),
        ("bench --draw 5 --size 9", "picks the calls itself"),
        ("bench --draw 5 --keep 9", "picks the calls itself"),
        ("bench reduce_by_key --draw 5", "no calls of reduce_by_key"),
        ("bench --seed 5", "applies to --draw alone"),
        ("bench reduce --map mean", "one of square, "),
        ("bench reduce --map dot --type f32", "its own types"),
        ("bench select --map dot", "scans and reductions"),
        ("bench --type vector3f --op max", "its own operator"),
        ("bench select --type rgb8 --unique", "no =="),
        ("bench segmented_scan --ragged", "needs a mean length"),
        ("bench random --mean 5", "poisson alone"),
        ("tune --type vector3f", '"vector3f"; it must be one of'),
        ("check --timeout never", '"never"'),
        ("tune --quick --exhaustive", "give one"),
        ("bench --op mean", "sum, min"),
        ("bench --config block=3", '"block" is unknown'),
        ("bench --config use_vendor=1", "use_vendor"),
        ("bench reduce --exclusive", "--exclusive applies to none"),
        ("bench --samples 256", "from 1 to 255"),
        ("tune --budget soon", "10s"),
        ("tune --budget 0", "above zero"),
        ("bench parallel_for --type i8", "leave out --type"),
        ("bench random --engine sobol", "philox4x32_10"),
        ("bench scan --engines 4", "random alone"),
        ("bench scan --keep 4", "select alone"),
        ("bench select --keep 101", "from 1 to 100"),
        ("bench select --op min", "no --op"),
        ("bench select --unique --partition", "give one"),
        ("bench select --unique --in-place", "cannot be timed"),
        ("bench scan --segment 4", "segmented_reduce alone"),
        ("bench segmented_scan --rows", "from --segment"),
        ("tune parallel_for --type i8", "f32 alone"),
        ("tune --jobs 0", "from 1 to 64"),
        ("info --arch a/b", "gfx942"),
        ("info extra", '"extra"'),
        ("table", "show, check"),
        ("table diff a", "two files"),
        ("table generate --arch cpu", "--out"),
        ("report", "needs a file"),
        ("report a.json -o a.json", ".html"),
    ],
)
def test_a_bad_argument_is_named(wavefold, line, cause):
    assert cause in wavefold.run(*line.split(), status=2).stderr


def test_values_in_any_case_with_spaces(wavefold):
    rows = wavefold.rows(" Adjacent-Difference", "--type= F64 ", "--size", "1e3, 2 ^ 4..40, 1 KiB, 1003")
    assert [(row["type"], row["n"]) for row in rows] == [("f64", n) for n in (1000, 16, 32, 40, 128, 1003)]


def test_a_list_is_not_taken_for_one_number(wavefold):
    for sizes in ["65, 536", "32,128,512", "100,200", "1,10,100"]:
        rows = wavefold.rows("reduce", "--type=i32", "--size", sizes)
        assert [row["n"] for row in rows] == [int(n) for n in sizes.split(",")]
    assert "one number or several" in wavefold.run("bench", "--size", "1024 2048", status=2).stderr


def test_info_says_which_table_answers_and_which_is_broken(wavefold):
    folder = wavefold.home / ".local/share/wavefold/tables"
    write_table(folder / "mine.json", [entry("reduce", "f32", 512, up_to=100)])
    (folder / "cut.json").write_text('{"format": 1,')
    tables, rest = wavefold.run("info").stdout.split("Which answers:")
    answers, broken = rest.split("Broken tables")
    assert tables.index("mine.json") < tables.index("built-in cpu") < tables.index("built-in generic")
    assert "mine.json, not measured on cpu: f32 (some sizes)" in answers
    assert "cut.json" in broken


def test_info_says_why_a_cache_is_refused(wavefold):
    folder = wavefold.home / "open"
    folder.mkdir()
    folder.chmod(0o777)
    printed = wavefold.run("info", WAVEFOLD_CACHE=str(folder)).stdout
    assert f"{folder} is refused: every user may write it" in printed


def test_info_says_which_bundle_is_damaged_and_that_a_setting_is_mistyped(wavefold):
    whole = (ROOT / "test/data/format_1.bundle").read_bytes()
    for name, contents in {"whole": whole, "cut": whole[:-1], "empty": b""}.items():
        (wavefold.home / name).write_bytes(contents)
    printed = wavefold.run(
        "info", WAVEFOLD_BUNDLES=" whole :cut:empty::absent", WAVEFOLD_COMPILE="nevr"
    ).stdout
    assert "Bundle:    whole\n" in printed
    assert all(f"{name} is passed over: " in printed for name in ("cut", "empty", "absent"))
    assert 'WAVEFOLD_COMPILE is "nevr"' in printed
    assert "Compiling:" not in wavefold.run("info", WAVEFOLD_COMPILE=" Auto\r").stdout


def test_an_unknown_gpu_gets_the_generic_table(wavefold):
    assert (
        "built-in generic, not measured on gfx9999: all types"
        in wavefold.run("info", "--arch=GFX9999").stdout
    )


def test_a_missing_device_is_an_error(wavefold):
    assert "device" in wavefold.run("info", "--device=7", status=1).stderr
