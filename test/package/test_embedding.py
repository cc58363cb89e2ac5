"""wavefold_embed_headers, from C and from Fortran alone."""

import shutil
from pathlib import Path

import pytest
from conftest import CMAKE, ROOT, STRICT, need, run

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(app {language})
find_package(wavefold REQUIRED {components})
add_executable(app {main})
target_compile_options(app PRIVATE {flags})
target_link_libraries(app PRIVATE wavefold::{library})
wavefold_embed_headers(app shared {keyword} BASE_DIRECTORY "my headers" HEADERS parts/answer.h)
"""

IN_C = r"""#include "shared.h"
#include <stdio.h>
#include <wavefold/wavefold.h>
int main(void) {
  wf_queue *queue = NULL;
  int value = 0, *out = &value;
  if (shared_add() || shared_add() || wf_queue_create(0, &queue) ||
      wf_parallel_for(queue, WF_RANGE(.dimensions = 1, .global = {1}),
                      WF_FUNCTION("#include <parts/answer.h>\n[](wf::item, int *out) { *out = answer(); }",
                                  WF_ARG(out)), NULL))
    return puts(wf_last_error()), 1;
  printf("%d\n", value);
}
"""

IN_FORTRAN = """program app
  use, intrinsic :: iso_c_binding
  use shared
  use wavefold
  implicit none
  character(:), allocatable, target :: lambda
  integer(c_int), target :: value = 0
  type(c_ptr), target :: out
  type(c_ptr) :: queue = c_null_ptr
  type(wf_arg), target :: args(1)
  lambda = "#include <parts/answer.h>" // c_new_line // &
           "[](wf::item, int *out) { *out = answer(); }" // c_null_char
  out = c_loc(value)
  args = [wf_arg(c_loc(out), c_sizeof(out))]
  if (shared_add() /= WF_OK) error stop wf_last_error()
  if (wf_queue_create(0_c_int, queue) /= WF_OK) error stop wf_last_error()
  if (wf_parallel_for(queue, wf_range(dimensions=1, global=[1, 0, 0]), &
                      wf_function(c_loc(lambda), c_loc(args), 1)) /= WF_OK) error stop wf_last_error()
  print "(i0)", value
end program
"""

# With a byte order mark, CRLF, and every character that means something to CMake, C or Fortran.
ANSWER = """\ufeff#pragma once\r
#include "beside.h"\r
#include <top.h>\r
#include <stdint.h>\r
static inline int answer(void) { return sizeof "\u00b5;${x}[\\"\\\\'&!@a@" + BESIDE + TOP; }\r
"""


@pytest.mark.parametrize("language", ["C", "Fortran"])
def test_an_edit_of_an_included_header_reaches_the_program(
    prefix: Path, tmp_path: Path, language: str
) -> None:
    if language == "C":
        names = {"components": "", "main": "main.c", "library": "wavefold", "keyword": ""}
    else:
        need("gfortran")
        names = {
            "components": "COMPONENTS fortran",
            "main": "main.f90",
            "library": "fortran",
            "keyword": "FORTRAN",
        }
    (tmp_path / "CMakeLists.txt").write_text(
        PROJECT.format(language=language, flags=" ".join(STRICT), **names)
    )
    (tmp_path / names["main"]).write_text(IN_C if language == "C" else IN_FORTRAN)
    headers, build = tmp_path / "my headers", tmp_path / "build"
    (headers / "parts").mkdir(parents=True)
    (headers / "parts/answer.h").write_bytes(ANSWER.encode())
    (headers / "parts/beside.h").write_text('#include "../empty.h"\n#define BESIDE 100')
    (headers / "empty.h").write_text("")
    (headers / "top.h").write_text("#define TOP 1000")
    run(CMAKE, "-G", "Ninja", "-S", tmp_path, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    run(CMAKE, "--build", build)
    assert run(build / "app") == "1117\n"
    assert "no work to do" in run(CMAKE, "--build", build)

    (headers / "top.h").write_text("#define TOP 2000", encoding="utf-16")
    assert "save it as UTF-8" in " ".join(run(CMAKE, "--build", build, fails=True).split())
    (headers / "top.h").write_text("#define TOP 2000")
    run(CMAKE, "--build", build)
    shutil.rmtree(headers)
    assert run(build / "app") == "2117\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("answer HEADERS parts/answer.h", "would hide the generated answer.h"),
        ("top HEADERS parts/answer.h", "would hide the generated top.h"),
        ("shared HEADERS parts", "is a folder"),
    ],
)
def test_a_clashing_name_and_a_folder_are_refused(tmp_path: Path, words: str, cause: str) -> None:
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/answer.h").touch()
    (tmp_path / "top.h").touch()
    module = ROOT / "cmake/package/embed-headers.cmake"
    (tmp_path / "call.cmake").write_text(f'include("{module}")\nwavefold_embed_headers(app {words})')
    assert cause in " ".join(run(CMAKE, "-P", "call.cmake", fails=True, folder=tmp_path).split())
