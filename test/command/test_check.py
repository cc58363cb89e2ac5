import json

import pytest


def saved(wavefold, name="wavefold-check.json"):
    return json.loads((wavefold.home / name).read_text())


def test_it_checks_and_times_every_primitive(wavefold):
    assert "0 of 109 checks failed" in wavefold.run("check").stdout
    results = saved(wavefold)
    assert {check["outcome"] for check in results["checks"]} == {"ok"}
    timed = [row["primitive"] for row in results["rows"]]
    assert len(set(timed)) == len(timed) == 27
    assert {check["call"].split()[0] for check in results["checks"]} == set(timed)
    assert results["device"]["kernel_source"]
    assert results["tables"][0]["name"] == "built-in cpu"
    assert results["tables"][0]["entries"][0].startswith("scan i8 up to ")
    wavefold.run("report", "wavefold-check.json", "--out=page.html")


@pytest.mark.parametrize("fault", ["wrong", "hangs"])
def test_it_names_a_bad_kernel_and_goes_on(wavefold, fault):
    wavefold.spoil({2: fault})
    # Long, since a sanitized build on a busy machine can take seconds over a sound call.
    done = wavefold.run("check", "scan", "parallel_for", "--timeout=15s", "--out=bad.json", status=1)
    checks = saved(wavefold, "bad.json")["checks"]
    failed = [check for check in checks if check["outcome"] != "ok"]
    assert {(check["outcome"], check["call"].split()[0], check["config"][:4]) for check in failed} == {
        (fault, "scan", "64x2")
    }
    assert f"\n{fault} " in done.stdout
    assert ("no answer in 15 s" in done.stdout) == (fault == "hangs")
    assert checks[-1]["call"].startswith("parallel_for")


def test_it_replaces_its_own_file(wavefold):
    wavefold.run("check", "parallel_for")
    wavefold.run("check", "random")
    assert [row["primitive"] for row in saved(wavefold)["rows"]] == ["random"]
