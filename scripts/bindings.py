"""Writes Fortran's and Python's declarations, and the manual's reference, from the public C headers."""

from pathlib import Path

import c_interface
import fortran_arrays_writer
import fortran_writer
import python_writer
import reference


def files() -> dict[Path, str]:
    """Each generated file, and the text that it should have."""
    interface = c_interface.read()
    return {
        fortran_writer.MODULE: fortran_writer.module_text(interface),
        fortran_arrays_writer.MODULE: fortran_arrays_writer.module_text(),
        python_writer.MODULE: python_writer.module_text(interface),
        reference.PAGE: reference.page_text(),
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
