#!/usr/bin/env python3
"""Stands in for $CXX, through WAVEFOLD_CXX, and plants the mutations in what it compiles."""

import hashlib
import os
import sys
from pathlib import Path

import mutations

compiler = os.environ.get("CXX", "c++")
if sys.argv[1] == "--version":  # which is in the kernel cache's key
    print(compiler, hashlib.sha256(Path(mutations.__file__).read_bytes()).hexdigest())
else:
    source = Path(sys.argv[1])
    source.write_text(mutations.plant(source.read_text())[0])
    os.execvp(compiler, [compiler, *sys.argv[1:], "-O1"])
