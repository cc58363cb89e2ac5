import json

import pytest
from conftest import ROOT, entry, write_table


def test_every_shipped_table_passes(wavefold):
    tables = sorted((ROOT / "configs").glob("*.json"))
    assert wavefold.run("table", "check", *tables).stdout.count(": ok") == len(tables) >= 2


def test_the_generic_table_is_the_rules_output(wavefold):
    wavefold.run("table", "generate", "--arch=generic", "--out=made.json")
    assert (wavefold.home / "made.json").read_text() == (ROOT / "configs/generic.json").read_text()


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/gfx*.json")), ids=lambda path: path.stem)
def test_an_amd_table_is_measured_or_the_rules_output(wavefold, path):
    wavefold.run("table", "generate", "--arch", path.stem, "--out=made.json")
    shipped = path.read_text()
    assert json.loads(shipped)["measured"] or shipped == (wavefold.home / "made.json").read_text()


@pytest.mark.parametrize("arch", ["cpu", "gfx942", "gfx950", "sm_90"])
def test_a_generated_table_is_whole_and_unmeasured(wavefold, arch):
    wavefold.run("table", "generate", "--arch", arch, "-o", "made.json")
    table = json.loads((wavefold.home / "made.json").read_text())
    assert (table["arch"], table["measured"]) == (arch, False)
    assert {e["type"] for e in table["entries"] if e["primitive"] == "scan" and "up_to" not in e} >= {
        "i8",
        "bf16",
    }
    assert "not measured" in wavefold.run("table", "show", "made.json").stdout


@pytest.mark.parametrize(
    ("given", "arch", "is_modelled"),
    [("GFX942:xnack-", "gfx942", True), ("sm-90", "sm_90", True), ("mi300x", "mi300x", False)],
)
def test_generate_says_where_the_model_has_no_figures(wavefold, given, arch, is_modelled):
    done = wavefold.run("table", "generate", "--arch", given, "-o", "made.json")
    assert json.loads((wavefold.home / "made.json").read_text())["arch"] == arch
    assert ("has no figures" not in done.stdout) == is_modelled


def test_check_goes_on_after_a_bad_table(wavefold):
    bad = write_table(wavefold.home / "bad.json", [entry("scan", "f32", 3)])
    good = write_table(wavefold.home / "good.json", [])
    done = wavefold.run("table", "check", bad, "missing.json", good, status=1)
    assert "power of two" in done.stderr
    assert "missing.json" in done.stderr
    assert "good.json: ok" in done.stdout


def test_diff_compares_what_tables_answer(wavefold):
    whole = write_table(wavefold.home / "a.json", [entry("scan", "f32", 8)])
    split = write_table(
        wavefold.home / "b.json", [entry("scan", "f32", 8, up_to=99), entry("scan", "f32", 8)]
    )
    other = write_table(wavefold.home / "c.json", [entry("scan", "f32", 4, up_to=99)])
    assert wavefold.run("table", "diff", whole, split).stdout == ""
    assert wavefold.run("table", "diff", whole, other, status=1).stdout.splitlines() == [
        "scan f32, above 0 up to 99: 1x8 -> 1x4",
        "scan f32, above 99 up to any: 1x8 -> no entry",
    ]
