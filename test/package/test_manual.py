"""Every fenced block in the README and docs/ is built, and run if it needs no GPU and no MPI launcher.

A block of C with no main() becomes the body of one, and may use the names in manual_names.h. A comment after
PRINT or printf is a line that the block must print. test_tutorial.py runs the tutorial's shell sessions.
"""

import re
import sys
from pathlib import Path

import c_interface
import plot_speed
import pytest
import reference
from conftest import ROOT, STRICT, cmake_build, link_flags, need, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)
PROMISED = re.compile(r"\b(?:PRINT|printf)\(.*; +/\* (.*) \*/")
NAMES = Path(__file__).with_name("manual_names.h")


def blocks() -> list[object]:
    found = []
    for page in PAGES:
        text = page.read_text()
        for match in FENCED.finditer(text):
            if page == reference.PAGE or (page.name, match[2]) == ("tutorial.md", "console"):
                continue
            line = text.count("\n", 0, match.start()) + 1
            found.append(pytest.param(match[2], match[3], id=f"{page.name}:{line}"))
    return found


def program_around(fragment: str) -> str:
    """It stops at the first call that fails, since fragments leave their checks out."""
    if "int main(" in fragment:
        return fragment
    lines = fragment.splitlines()
    includes = [line for line in lines if line.startswith("#include")]
    checks = [
        f"#define {name}(...) checked({name}(__VA_ARGS__))"
        for name, function in c_interface.read().functions.items()
        if function.result.type == "wf_status"
    ]
    body = [line for line in lines if line not in includes]
    start = [f'#include "{NAMES}"', *checks, "int main(void) {", "wf_queue_create(0, &queue);"]
    return "\n".join([*includes, *start, *body, "wf_queue_wait(queue);", "}", ""])


def check_c(code: str, prefix: Path, folder: Path) -> None:
    (folder / "main.c").write_text(program_around(code))
    flags = ["-std=c11", *STRICT, "-Wno-unused", "main.c"]
    if "wf_mpi_" in code:
        need("mpicc")
        run(
            "mpicc",
            *flags,
            "-fsyntax-only",
            "-include",
            "wavefold/mpi.h",
            f"-I{prefix}/include",
            folder=folder,
        )
        return
    run("cc", *flags, *link_flags(prefix), "-lm", folder=folder)
    said = run(folder / "a.out", folder=folder)
    if promised := PROMISED.findall(code):
        assert said.splitlines() == promised


def check_cpp(code: str, prefix: Path, folder: Path) -> None:
    if "WF_KERNEL(" in code:
        (folder / "kernel.hip").write_text(code)
        run(prefix / "bin/wavefold", "compile", "kernel.hip", "-o", "kernel.image", folder=folder)
        return
    need("hipcc")
    kernel = "#include <hip/hip_runtime.h>\n__global__ void my_kernel(void *) {}\nunsigned blocks, threads;\n"
    (folder / "main.hip").write_text(kernel + program_around(code))
    flags = [
        "-std=c++17",
        "-fsyntax-only",
        "--offload-arch=gfx90a",
        "--cuda-host-only",
        f"-I{prefix}/include",
    ]
    run("hipcc", *flags, "main.hip", folder=folder, HIP_PLATFORM="amd")


def check_fortran(code: str, prefix: Path, folder: Path) -> None:
    need("gfortran")
    (folder / "main.f90").write_text(code)
    modules = [prefix / f"include/wavefold/{name}.f90" for name in re.findall(r"use (wavefold\w*)", code)]
    run("gfortran", "-std=f2018", *STRICT, *modules, "main.f90", *link_flags(prefix), folder=folder)
    said = run(folder / "a.out", folder=folder)
    for promised in re.findall(r"print .* ! (.*)", code):
        assert promised in said


def check_pycon(code: str, prefix: Path, folder: Path) -> None:
    (folder / "session.txt").write_text(f">>> import numpy as np, wavefold\n{code}")
    run(sys.executable, "-m", "doctest", "session.txt", folder=folder, PYTHONPATH=ROOT / "python")


def check_python(code: str, prefix: Path, folder: Path) -> None:
    compile(code, "the manual", "exec")  # for code that needs a GPU; the rest is pycon


def check_cmake(code: str, prefix: Path, folder: Path) -> None:
    if "project(" not in code:
        code = f"cmake_minimum_required(VERSION 3.25)\nproject(app C)\nadd_executable(app main.c)\n{code}"
    (folder / "CMakeLists.txt").write_text(code)
    for name in ("main.c", "main.f90"):
        (folder / name).write_text((NAMES.with_name("consumer") / name).read_text())
    # FetchContent takes the installed package here. test_fetch.py has the time to build a fetched one.
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DFETCHCONTENT_TRY_FIND_PACKAGE_MODE=ALWAYS"]
    cmake_build(folder, folder / "build", *options)


def check_json(code: str, prefix: Path, folder: Path) -> None:
    (folder / "table.json").write_text(code)
    run(prefix / "bin/wavefold", "table", "check", folder / "table.json")


CHECKS = {
    "c": check_c,
    "cpp": check_cpp,
    "fortran": check_fortran,
    "pycon": check_pycon,
    "python": check_python,
    "cmake": check_cmake,
    "json": check_json,
}


@pytest.mark.parametrize(("language", "code"), blocks())
def test_block(prefix: Path, tmp_path: Path, language: str, code: str) -> None:
    assert language in CHECKS, "indent a block that is not code"
    CHECKS[language](code, prefix, tmp_path)


def test_every_name_is_in_the_headers() -> None:
    name = re.compile(r"\b(?:wf|WF)_\w*[^\W_]\b")
    known = set(name.findall("".join(path.read_text() for path in c_interface.HEADERS.rglob("*.*"))))
    assert [
        (page.name, each) for page in PAGES for each in name.findall(page.read_text()) if each not in known
    ] == []


def test_every_primitive_has_an_example_with_its_output() -> None:
    blocks = [match[3] for page in PAGES for match in FENCED.finditer(page.read_text())]
    shown = "".join(code for code in blocks if PROMISED.search(code))
    primitives = [
        name
        for name, function in c_interface.read().functions.items()
        if any(parameter.type == "wf_options" for parameter in function.parameters)
    ]
    porting = (ROOT / "docs/porting.md").read_text()
    assert "wf_merge" in primitives
    assert [name for name in primitives if f"{name}(" not in shown] == []
    assert [name for name in primitives if f"`{name}`" not in porting] == []


def test_the_reference_explains_every_public_name() -> None:
    """test_bindings.py checks that the page is up to date."""
    interface = c_interface.read()
    entries = [entry for header in reference.headers() for entry in reference.entries(header)]
    explained = {name for entry in entries if entry.comment for name in entry.names}
    assert {*interface.functions, *interface.structs, *interface.handles} - explained == set()
    page = reference.PAGE.read_text()
    assert [name for values in interface.enums for name in values if name not in page] == []


def test_the_page_of_variables_has_those_that_the_code_reads() -> None:
    sources = [path for folder in ("src", "tuning") for path in (ROOT / folder).rglob("*.c")]
    sources += (ROOT / "python/wavefold").glob("*.py")
    read = re.findall(r'\("(WAVEFOLD_\w+)"[,)]', "".join(path.read_text() for path in sources))
    listed = re.findall(r"^\| `(WAVEFOLD_\w+)`", (ROOT / "docs/environment.md").read_text(), re.MULTILINE)
    assert set(listed) == set(read)


def test_the_readmes_plot_has_the_measured_figures() -> None:
    drawn = re.findall(r">(\d+\.\d+)<", plot_speed.PLOT.read_text())
    measured = [figure for column in plot_speed.PANELS.values() for figure in plot_speed.figures(column)]
    assert drawn == measured, "run python3 scripts/plot_speed.py"


def test_every_page_is_in_the_readme_and_the_site() -> None:
    readme, site = (ROOT / "README.md").read_text(), (ROOT / "mkdocs.yml").read_text()
    names = [page.name for page in PAGES[1:]]
    assert [name for name in names if f"(docs/{name})" not in readme or name not in site] == []


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_leads_somewhere() -> None:
    for page in PAGES:
        prose = re.sub(r"`[^`]*`", "", FENCED.sub("", page.read_text()))
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (
                f"{page.name}: {path}#{anchor}"
            )
