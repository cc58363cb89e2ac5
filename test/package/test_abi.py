import shutil
import sys
from pathlib import Path

import abi
import c_interface
import pytest
from conftest import BUILD, LIBRARY, ROOT, exports, need, run

CHECK = [sys.executable, ROOT / "scripts/abi.py"]


def test_soname() -> None:
    assert "Library soname: [libwavefold.so.0]" in run("readelf", "--dynamic", LIBRARY, LC_ALL="C")


def test_the_exports_are_the_headers_functions() -> None:
    assert all(name.startswith("wf_") for name in exports())
    public = {name for name in exports() if not name.endswith("_") and not name.startswith("wf_private_")}
    assert public == set(c_interface.read().functions)


def test_the_baseline_holds() -> None:
    need("abidiff")
    run(*CHECK, LIBRARY)


def test_the_baseline_guards_every_function() -> None:
    baseline = abi.BASELINE.read_text()
    missing = [name for name in c_interface.read().functions if f"'type_of_{name}'" not in baseline]
    assert not missing, f"run cmake --build {BUILD} --target refresh_abi"


@pytest.mark.parametrize(
    ("header", "old", "new", "finding"),
    [
        ("types.h", "WF_SUM = 256", "WF_SUM = 255", "WF_SUM"),
        ("error.h", "WF_ERROR_IO = 7", "WF_ERROR_IO = 70", "WF_ERROR_IO"),
        ("queue.h", "size_t bytes, void **memory", "int bytes, void **memory", "wf_malloc"),
        (
            "queue.h",
            "wf_queue_wait(wf_queue *queue)",
            "wf_queue_wait(wf_queue *queue, int how)",
            "wf_queue_wait",
        ),
        ("random.h", "double a, b;", "double b, a;", "wf_distribution"),
        ("random.h", "double a, b;", "double a; int64_t b, c;", "wf_distribution"),
        ("random.h", "double a, b;", "int in_padding; double a, b;", "wf_distribution"),
        ("functions.h", "} wf_arg;", "int more; } wf_arg;", "wf_arg"),
        ("random.h", "} wf_distribution;", "double more; } wf_distribution;", None),
        ("random.h", "} wf_engine_kind;", ", WF_ANOTHER } wf_engine_kind;", None),
    ],
)
def test_the_check_tells_breaks_from_additions(
    tmp_path: Path, header: str, old: str, new: str, finding: str | None
) -> None:
    need("abidiff")
    headers = shutil.copytree(c_interface.HEADERS, tmp_path / "wavefold")
    text = (headers / header).read_text()
    assert old in text
    (headers / header).write_text(text.replace(old, new))
    said = run(*CHECK, LIBRARY, "--headers", headers, fails=finding is not None)
    assert finding is None or (finding in said and "changes summary" in said)


def test_the_check_sees_a_lost_export(tmp_path: Path) -> None:
    need("abidiff")
    (tmp_path / "fewer.c").write_text(
        "".join(f"void {name}(void) {{}}\n" for name in exports() - {"wf_reduce"})
    )
    run("cc", "-shared", "-nostdlib", "fewer.c", "-o", "fewer.so", folder=tmp_path)
    said = run(*CHECK, tmp_path / "fewer.so", fails=True)
    assert "1 Removed" in said and "wf_reduce" in said
