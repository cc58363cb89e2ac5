import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

# Written by release 0.1. Every later one has to read them.
BENCH = Path(__file__).with_name("data") / "bench-format-1.json"
JOURNAL = BENCH.with_name("journal-format-1.jsonl")


def page_of(wavefold, *files):
    wavefold.run("report", *files)
    return (wavefold.home / "report.html").read_text()


def test_stored_results_make_a_self_contained_page(wavefold):
    page = page_of(wavefold, BENCH, JOURNAL)
    plots = [
        "".join(ElementTree.fromstring(svg).itertext()) for svg in re.findall(r"<svg.*?</svg>", page, re.S)
    ]
    assert len(plots) == 3
    assert all(word in plots[0] for word in ("Wavefold", "CUB 3.0.1", "copy", "2^28"))
    assert "before tuning" in plots[1]
    assert "256x32" in plots[2]
    assert not re.search(r"<script|<link|src=|href=[\"'][^#]", page)


def test_a_heat_map_shows_every_shape_that_was_tried(wavefold):
    trial = {"primitive": "select", "type": "i32", "n": 1024, "outcome": "ok", "seconds": 1e-6}
    trials = [
        json.dumps({**trial, "config": f"block_size=64,items_per_thread={items}"}) for items in range(1, 71)
    ]
    journal = wavefold.home / "journal.jsonl"
    journal.write_text("\n".join([JOURNAL.read_text().splitlines()[0], *trials, ""]))
    assert len(set(re.findall(r">64x\d+<", page_of(wavefold, journal)))) == len(trials)


def test_fresh_results_are_read(wavefold):
    results = wavefold.run("bench", "scan", "--type=i32", "--size=99", "--exclusive", "--json").stdout
    (wavefold.home / "saved.json").write_bytes(b"\xef\xbb\xbf" + results.replace("\n", "\r\n").encode())
    wavefold.run("tune", "reduce", "--type=f32", "--size=99", "--budget=1ms", "--journal=tuned.jsonl")
    page = page_of(wavefold, "saved.json", "tuned.jsonl")
    assert "scan exclusive, i32 sum" in page
    assert "reduce, f32" in page


def test_names_stay_text(wavefold):
    results = json.loads(BENCH.read_text())
    results["device"]["name"] = results["device"]["vendor"] = "<b>Ann's `GPU`</b> & co\n@1"
    (wavefold.home / "<i>.json").write_text(json.dumps(results))
    page = page_of(wavefold, "<i>.json")
    assert "&#60;b&#62;Ann&#39;s `GPU`" in page
    assert "<b>" not in page
    assert "<i>" not in page


@pytest.mark.parametrize(("name", "start"), [("plot.svg", b"<?xml"), ("plot.PNG", b"\x89PNG")])
def test_one_plot_as_a_picture(wavefold, name, start):
    wavefold.run("report", BENCH, "-o", name)
    assert (wavefold.home / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "bad.json:1"),
        ('{"format": 1, "kind": "bench", "ro', "bad.json:1"),
        ("[]", "neither"),
        ('{"format": 2, "kind": "bench"}', "format 2"),
        ('{"format": 1, "kind": "bench", "rows": []}', "no measurement"),
        ('{"format": 1, "kind": "bench", "rows": [{"n": 5}]}', "row 1"),
        ('{"format": 1, "kind": "bench", "rows": []} {}', "goes on"),
    ],
)
def test_a_bad_file_is_named(wavefold, text, cause):
    (wavefold.home / "bad.json").write_text(text)
    assert cause in wavefold.run("report", "bad.json", status=1).stderr
    assert not (wavefold.home / "report.html").exists()


def test_without_gnuplot_the_package_is_named(wavefold):
    assert "gnuplot-nox" in wavefold.run("report", BENCH, status=1, PATH=str(wavefold.home)).stderr
