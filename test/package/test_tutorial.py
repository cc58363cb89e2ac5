"""Follows docs/tutorial.md from an installed copy: saves each program, and runs each command."""

import doctest
import re
import shutil
from pathlib import Path

from conftest import ROOT, need, run
from test_manual import FENCED


def test_the_tutorial_prints_what_it_shows(prefix: Path, tmp_path: Path) -> None:
    need("pkg-config")
    shutil.copytree(prefix, tmp_path / ".local", symlinks=True)
    script = ["set -e", "unset XDG_DATA_HOME XDG_CACHE_HOME ${!WAVEFOLD_*}"]
    shown = []
    for _, language, code in FENCED.findall((ROOT / "docs/tutorial.md").read_text()):
        if language == "c":
            (tmp_path / code.split()[1]).write_text(code)  # it opens with /* NAME */
            continue
        for command, output in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", code, re.MULTILINE):
            script.append(f"{command} >{len(shown)}.said 2>&1 || {{ cat {len(shown)}.said; exit 1; }}")
            shown.append((command, output))
    run("bash", "-c", "\n".join(script), folder=tmp_path, HOME=tmp_path)

    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    for i, (command, output) in enumerate(shown):
        said = (tmp_path / f"{i}.said").read_text()
        assert doctest.OutputChecker().check_output(output, said, flags), f"{command}\n{said}"
    assert list(tmp_path.glob(".local/share/wavefold/tables/*-calls.json"))
    assert (tmp_path / "heat.bundle").exists()
