"""`wavefold compile`: a file into an image, which a C program then loads and runs."""

import os
import subprocess
from pathlib import Path

from conftest import ROOT

KERNEL = """#include <wavefold/device.hpp>
__device__ void put(wf::item it, int *out) { out[it.global_id(0)] = VALUE; }
WF_KERNEL(put)
"""

PROGRAM = """#include <stdio.h>
#include <wavefold/wavefold.h>
int main() {
  static char image[1 << 24];
  const size_t bytes = fread(image, 1, sizeof image, stdin);
  int value = 0, *out = &value;
  const wf_arg arg = WF_ARG(out);
  const wf_range range = {sizeof range, 1, 0, {1}};
  wf_queue *queue;
  wf_kernel *kernel;
  if (wf_queue_create(0, &queue) || wf_kernel_load(queue, "put", image, bytes, &kernel) ||
      wf_parallel_for_kernel(queue, &range, kernel, &arg, 1, NULL))
    return puts(wf_last_error());
  printf("%d", value);
  wf_kernel_destroy(kernel);
  wf_queue_destroy(queue);
}
"""


def test_an_image_runs_with_no_compiler(wavefold, tmp_path):
    (tmp_path / "put.hip").write_bytes(b"\xef\xbb\xbf" + KERNEL.replace("\n", "\r\n").encode())
    wavefold.run("compile", "put.hip", "-o", "put.image", "--arch", " CPU", "--flags=-DVALUE=42")
    libraries = Path(wavefold.program).parents[1] / "lib"
    build = [os.environ["CXX"], "-x", "c++", "-", f"-I{ROOT}/include", f"-L{libraries}", "-lwavefold"]
    flags = [f"-Wl,-rpath,{libraries}", *os.environ["LINK_FLAGS"].split()]
    subprocess.run([*build, *flags], input=PROGRAM.encode(), cwd=tmp_path, check=True)
    done = subprocess.run(
        [tmp_path / "a.out"],
        input=(tmp_path / "put.image").read_bytes(),
        env={**wavefold.environment, "WAVEFOLD_CXX": "none"},
        capture_output=True,
        check=False,
    )
    assert (done.stdout, done.returncode) == (b"42", 0), done.stderr


def test_each_failure_names_its_cause_and_writes_nothing(wavefold, tmp_path):
    (tmp_path / "put.hip").write_text(KERNEL)
    (tmp_path / "wide.hip").write_text(KERNEL, encoding="utf-16")
    for words, status, cause in [
        (["put.hip", "-o", "image"], 1, "put.hip:2:"),
        (["put.hip", "-o", "image", "--arch=gfx942"], 1, "gfx942"),
        (["wide.hip", "-o", "image"], 1, "UTF-8"),
        (["absent.hip", "-o", "image"], 1, "absent.hip"),
        (["put.hip"], 2, "-o IMAGE"),
        (["put.hip", "-o", "./put.hip"], 2, "overwrite"),
    ]:
        assert cause in wavefold.run("compile", *words, status=status).stderr
    assert not (tmp_path / "image").exists()
    assert (tmp_path / "put.hip").read_text() == KERNEL
