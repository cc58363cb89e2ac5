import statistics

import pytest
from conftest import f16_scan_items


@pytest.mark.parametrize(
    "line",
    [
        "--type all --size 1,70001",
        "--type u8,f64 --size 2,70001 --exclusive --right --in-place --offset 3",
        "scan reduce --type i8,u16,f32 --size 9000 --op min --exclusive",
        "scan reduce --type i64,u32,f64 --size 9000 --op max --exclusive",
        "scan --type i8,u32 --out-type i64 --size 9000",
        "scan --type f32 --out-type f16 --size 9000",
        "scan --type f32 --op product --size 9000",
        "parallel_for --size 1,70001 --offset 1",
        "exact_sum scatter histogram --type f32 --size 1,70001 --offset 1",
        "parallel_scatter --size 1,70001",
        "random --size 1,70001 --offset 1",
        "random --engine mrg32k3a --engines 300 --size 1,70001",
        "random --engine mcg31m1 --engines 5 --size 70005",
        "random --distribution gaussian --engines 7 --size 70007",
        "scan --type i16 --op xor --size 9000",
        "select --type i32,f64 --size 1,70001 --keep 1,100",
        "select --type f32 --size 70001 --partition --in-place",
        "select --type i32,f32 --size 1,70001 --unique --offset 1",
        "segmented_scan segmented_reduce --type i32,f32 --size 1,1100001",
        "segmented_scan segmented_reduce --type f64 --size 70001 --segment 3,5000 --exclusive",
        "segmented_scan segmented_reduce --type f32 --size 70001 --segment 32,2^17 --rows",
        "segmented_scan segmented_reduce --type f32 --size 70001 --segment 40 --ragged",
        "reduce --type rgb8,matrix2f --size 130001 --offset 1",
        "scan --map argmax --size 130001 --exclusive",
        "segmented_reduce --map two_dots --size 130001 --offset 3",
        "reduce --map series --size 70001",
        "random --distribution poisson --mean 300 --engines 3 --size 9000",
        "random --distribution bernoulli --size 70001 --offset 1",
    ],
)
def test_the_library_and_the_host_agree(wavefold, line):
    assert wavefold.rows(*line.split())


def test_with_no_arguments_it_makes_the_standard_comparison(wavefold):
    rows = wavefold.rows()
    for primitive in ("scan", "reduce", "adjacent_difference"):
        assert {row["type"] for row in rows if row["primitive"] == primitive} >= {"i8", "f16", "f32", "i64"}
    assert {row["primitive"] for row in rows if row["in_place"]} == {"scan", "adjacent_difference"}
    wide = [row for row in rows if row["primitive"] == "scan" and row["type"] in ("i32", "f32", "i64", "f64")]
    assert len({(row["type"], row["op"], row["variant"]) for row in wide}) == 4 * 3 * 2
    assert min(row["n"] for row in rows) == 1024


def test_a_seed_fixes_the_drawn_calls(wavefold):
    def calls(seed):
        rows = wavefold.rows("adjacent_difference", "parallel_for", "--draw=4", f"--seed={seed}")
        return [(row["primitive"], row["type"], row["n"], row["offset"]) for row in rows]

    first = calls(7)
    assert len(first) == 4
    assert first == calls(7) != calls(8)


def test_a_draw_ends_with_its_worst_calls(wavefold):
    text = wavefold.run("bench", "parallel_for", "--draw=12", "--samples=1").stdout
    _, rows, worst, beside_peer = text.split("\n\n")
    shares = sorted(float(line.split()[-5]) for line in rows.splitlines()[1:])
    assert [float(line.split()[-5]) for line in worst.splitlines()[1:-1]] == shares[:10]
    assert float(worst.split()[-1]) == pytest.approx(statistics.geometric_mean(shares), rel=0.05, abs=0.01)
    assert beside_peer.startswith("The worst of 12 calls, beside a plain loop")


def test_each_of_several_configs_gives_a_row(wavefold):
    rows = wavefold.rows("reduce", "--type=f32", "--size=9", "--config=size_limit=5; size_limit=7;")
    assert [row["config"].split("size_limit=")[1][0] for row in rows] == ["5", "7"]


def test_a_selection_counts_its_flags_and_only_the_items_that_it_keeps(wavefold):
    few, all_kept = wavefold.rows("select", "--type=f32", "--size=100000", "--keep=1,100")
    assert (all_kept["variant"], all_kept["bytes"]) == ("100%", 900000)
    assert few["bytes"] == pytest.approx(504000, abs=600)


def test_a_rows_text_names_prefetch_without_a_pipeline_too(wavefold):
    text = wavefold.run("bench", "reduce", "--type=f32", "--size=9", "--config=prefetch=on").stdout
    assert text.endswith(" prefetch\n")


def test_a_row_holds_what_was_run(wavefold):
    (row,) = wavefold.rows("reduce", "--type=f32", "--size=4096", "--config=size_limit=1")
    items = int(dict(field.split("=") for field in row["config"].split(","))["items_per_thread"])
    assert row["launches"] == -(-4096 // items)
    assert (row["bytes"], row["table"], row["peer"]) == (4 * 4097, "built-in cpu", "plain loop")
    assert row["share_of_copy"] == pytest.approx(row["copy_seconds"] / 2 / row["seconds"], rel=1e-3)
    assert row["ratio_to_peer"] == pytest.approx(row["peer_seconds"] / row["seconds"], rel=1e-3)


@pytest.mark.parametrize(("fault", "in_witness"), [("wrong", False), ("overruns", False), ("wrong", True)])
def test_a_wrong_kernel_is_not_timed(wavefold, fault, in_witness):
    shipped, others = f16_scan_items()
    items = shipped if in_witness else others[0]
    wavefold.spoil({items: fault})
    size = 5000 if in_witness else 100000  # the host checks a small output whole
    done = wavefold.run(
        "bench", "scan", "--type=f16", "--size", size, f"--config=items_per_thread={items}", status=1
    )
    assert "gives a wrong result" in done.stderr
    assert ("checked against" in done.stderr) == in_witness


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("scan --size 2^40", "out of memory"),
        ("scan --size 9 --config block_size=3", "power of two"),
        ("scan --size 9 --op subtract", "not associative"),
    ],
)
def test_the_librarys_refusal_is_passed_on(wavefold, line, cause):
    assert cause in wavefold.run("bench", *line.split(), status=1).stderr
