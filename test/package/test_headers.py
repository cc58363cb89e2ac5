"""The installed headers give no warning, each alone and with their macros in use."""

from pathlib import Path

import c_interface
import pytest
from conftest import STRICT, need, run

PICKY = [*STRICT, "-Wshadow", "-Wconversion", "-Wcast-qual", "-Wundef", "-fsyntax-only"]
MACROS = """
#include <wavefold/wavefold.h>
int use(wf_queue *queue, wf_engines *engines, const int *in, long *out);
int use(wf_queue *queue, wf_engines *engines, const int *in, long *out) {
  wf_generate(queue, engines, NULL, WF_I64, out, in != NULL, NULL);
#ifndef __cplusplus
  wf_parallel_for(queue, WF_RANGE(.dimensions = 1, .global = {1}), WF_FUNCTION("", WF_ARG(in), WF_ARG(out)),
                  WF_OPTIONS(.config = WF_CONFIG(.block_size = 1),
                             .map = WF_LAMBDA(WF_CODE([](int a, int) { return a; }))));
  wf_generate(queue, engines, WF_DISTRIBUTION(.kind = WF_BITS), WF_U32, out, 1, NULL);
#endif
#if defined(__cplusplus) || __STDC_VERSION__ >= 201112L
  wf_exclusive_sum(queue, in, out, 1);
#endif
  return 0;
}
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("standard", ["c99", "c11", "c++17"])
def test_c_headers(prefix: Path, tmp_path: Path, compiler: str, standard: str) -> None:
    need(compiler)
    (tmp_path / "macros.c").write_text(MACROS)
    for header in c_interface.core_headers():
        (tmp_path / f"{header.stem}.c").write_text(f"#include <wavefold/{header.name}>\n")
    language = ["-xc++", "-Wold-style-cast"] if "++" in standard else ["-xc", "-Wstrict-prototypes"]
    flags = [f"-std={standard}", *language, *PICKY, f"-I{prefix}/include"]
    assert run(compiler, *flags, *tmp_path.glob("*.c")) == ""


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("header", ["device.hpp", "parallel_for.hpp"])
def test_device_headers(prefix: Path, tmp_path: Path, compiler: str, header: str) -> None:
    need(compiler)
    (tmp_path / "use.cpp").write_text(f"#include <wavefold/{header}>\n")
    assert (
        run(compiler, "-std=c++17", *STRICT, "-fsyntax-only", f"-I{prefix}/include", tmp_path / "use.cpp")
        == ""
    )
