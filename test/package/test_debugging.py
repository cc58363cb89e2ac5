"""Users' code under gdb and AddressSanitizer, and under the other compiler of the host."""

import re
from pathlib import Path

import pytest
from conftest import ROOT, STRICT, link_flags, need, run

HEADER = """#pragma once
static inline void put(int *x, int i, int value) {
  const int doubled = 2 * value;
  x[i] = doubled; /* the store */
}
"""

PROGRAM = r"""#include <stdio.h>
#include <stdlib.h>
#include <wavefold/wavefold.h>
int main(int argc, char **argv) {
  const size_t n = (size_t)atoi(argv[argc - 1]);
  wf_queue *queue = NULL;
  void *x = NULL;
  const wf_function *direct =
      WF_FUNCTION(WF_CODE([](wf::item it, int *x) { /* the macro */
                    x[it.global_id(0)] = 1;
                  }), WF_ARG(x));
  const wf_function *through_header = WF_FUNCTION("#include <put.h>\n"
                                                  "[](wf::item it, int *x) {\n"
                                                  "  const int value = 21;\n"
                                                  "  put(x, it.global_id(0), value);\n"
                                                  "}", WF_ARG(x));
  const wf_range *plain = WF_RANGE(.dimensions = 1, .global = {n});
  const wf_range *grouped = WF_RANGE(.dimensions = 1, .global = {n}, .local = {n});
  const wf_function *order[] = {direct, through_header, direct};
  const wf_function *in_shared =
      WF_LAMBDA("[](wf::item it) { ((volatile int *)it.shared_memory())[it.global_id(0)] = 1; }");
  const wf_range *sharing = WF_RANGE(.dimensions = 1, .global = {n}, .local = {n}, .shared_bytes = 40);
  if (wf_header_add("put.h", getenv("HEADER")) || wf_queue_create(0, &queue) ||
      wf_malloc(queue, 10 * sizeof(int), &x) ||
      (argv[1][0] == 's' && wf_parallel_for(queue, sharing, in_shared, NULL)) ||
      wf_parallel_for(queue, argc > 2 ? grouped : plain, order[argc > 2], NULL) ||
      wf_parallel_for(queue, plain, order[1 + (argc > 2)], NULL) || wf_free(queue, x))
    return puts(wf_last_error()), 1;
  wf_queue_destroy(queue);
  return 0;
}
"""


def line_of(text: str, part: str) -> int:
    return text.count("\n", 0, text.index(part)) + 1


MACRO, STORE = f"app.c:{line_of(PROGRAM, 'the macro')}", f"put.h:{line_of(HEADER, 'the store')}"


@pytest.fixture(autouse=True)
def no_guessed_thread_local_sizes(monkeypatch: pytest.MonkeyPatch) -> None:
    """A wrong guess crashes the leak check, as docs/debugging.md says."""
    monkeypatch.setenv("ASAN_OPTIONS", "intercept_tls_get_addr=0")


def built(prefix: Path, folder: Path, compiler: str = "gcc", *flags: str) -> Path:
    need(compiler)
    (folder / "app.c").write_text(PROGRAM)
    run(compiler, *STRICT, *flags, "app.c", *link_flags(prefix), folder=folder)
    return folder / "a.out"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_gdb_stops_in_a_lambda_and_in_its_header(prefix: Path, tmp_path: Path, compiler: str) -> None:
    need("gdb")
    commands = ["set breakpoint pending on", f"tbreak {MACRO}", "tbreak functor:4", f"tbreak {STORE}", "run"]
    commands += ["backtrace", "continue", "print value", "continue", "print doubled", "continue"]
    options = [f"--eval-command={command}" for command in commands]
    program = built(prefix, tmp_path, compiler)
    said = run(
        "gdb", "--batch", "--nx", *options, "--args", program, 10, HEADER=HEADER, WAVEFOLD_FLAGS="-g -O0"
    )
    assert re.search(rf"#0 .*operator\(\).*x=0x.* at \S*{MACRO}\n", said), said
    assert f"::wavefold_parallel_for_{re.sub('[.:]', '_', MACRO)} " in said
    assert "$1 = 21" in said and "$2 = 42" in said and "exited normally" in said


def test_address_sanitizer_names_the_line_that_overruns(prefix: Path, tmp_path: Path) -> None:
    program = built(prefix, tmp_path, "gcc", "-fsanitize=address")
    variables = {
        "HEADER": HEADER,
        "WAVEFOLD_FLAGS": "-g -fsanitize=address",
        "WAVEFOLD_CACHE": tmp_path / "cache",
    }
    assert run(program, 10, **variables) == run(program, "grouped", 10, **variables) == ""
    for words, place in (([11], MACRO), (["grouped", 11], STORE)):
        said = run(program, *words, fails=True, **variables)
        assert "heap-buffer-overflow" in said and re.search(rf"#0 .*\b{place}\b", said), said
    assert "link the program with that flag" in run(built(prefix, tmp_path), 10, fails=True, **variables)


def test_a_sanitized_bundle_is_passed_over_by_a_plain_program(prefix: Path, tmp_path: Path) -> None:
    bundle = tmp_path / "checked.bundle"
    variables = {"HEADER": HEADER, "WAVEFOLD_CACHE": tmp_path / "cache"}
    program = built(prefix, tmp_path, "gcc", "-fsanitize=address")
    record = [prefix / "bin/wavefold", "bundle", "-o", bundle, "--", program, 10]
    run(*record, WAVEFOLD_FLAGS="-fsanitize=address", **variables)
    variables["WAVEFOLD_BUNDLES"] = bundle
    assert run(program, 10, WAVEFOLD_COMPILE="never", **variables) == ""
    plain = built(prefix, tmp_path)
    reason = f"{bundle} has it with -fsanitize=address"
    assert reason in run(plain, 10, WAVEFOLD_LOG=1, **variables)
    assert reason in run(plain, 10, fails=True, WAVEFOLD_COMPILE="never", **variables)


def test_address_sanitizer_sees_past_a_groups_shared_bytes(prefix: Path, tmp_path: Path) -> None:
    program = built(prefix, tmp_path, "gcc", "-fsanitize=address")
    variables = {"HEADER": HEADER, "WAVEFOLD_FLAGS": "-g -fsanitize=address"}
    assert run(program, "shared", 10, **variables) == ""
    assert "use-after-poison" in run(program, "shared", 11, fails=True, **variables)


def test_a_failed_assertion_names_its_line(prefix: Path, tmp_path: Path) -> None:
    program, header = built(prefix, tmp_path), HEADER.replace("x[i] = doubled;", "assert(i < 3);")
    said = run(program, 10, fails=True, HEADER=header)
    assert f"{STORE}:" in said and "i < 3" in said
    assert run(program, 10, HEADER=header, WAVEFOLD_FLAGS="-DNDEBUG") == ""


def test_clang_takes_the_manuals_list_too(prefix: Path, tmp_path: Path) -> None:
    need("clang++")
    command = [prefix / "bin/wavefold", "compile", "-o", tmp_path / "image"]
    run(*command, ROOT / "test/data/portable.hip", WAVEFOLD_CXX="clang++")
    (tmp_path / "bad.hip").write_text("void f(wf::item it) {\n  wf::work_group(it).reduce(1.0, 2);\n}\n")
    said = run(*command, "bad.hip", fails=True, folder=tmp_path, WAVEFOLD_CXX="clang++")
    assert "bad.hip:2: error: " in said.splitlines()[0]


def test_the_list_that_is_compiled_is_the_manuals() -> None:
    section = (ROOT / "docs/own-code.md").read_text().split("## What device code has")[1].split("\n#")[0]
    rows = "".join(line for line in section.splitlines() if line.startswith("|"))
    promised = {name for quoted in re.findall("`(.*?)`", rows) for name in re.findall(r"\w+", quoted)}
    tested = set(re.findall(r"\w+", (ROOT / "test/data/portable.hip").read_text()))
    assert len(promised) > 100 and promised <= tested, promised - tested
