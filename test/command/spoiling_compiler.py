"""Stands in for the C++ compiler, through WAVEFOLD_CXX, and plants the faults that $FAULTS lists."""

import json
import os
import re
import sys
from pathlib import Path

BYTES = "static_cast<volatile char *>(arguments.span.out)"
AFTER_THE_SCAN = {
    "fails_to_compile": "static_assert(sizeof...(Parts) == 0);",
    "crashes": "__builtin_trap();",
    "hangs": "for (volatile bool forever = true; forever;) {}",
    "wrong": f"{BYTES}[arguments.span.n + 3000] = 0x7f;",  # one byte, where the host does not look
    "overruns": f"{BYTES}[2 * arguments.span.n] = 0;",
    "slow": "for (volatile int i = 0; i < 20000000; i = i + 1) {}",
}

if sys.argv[1] != "--version":
    source = Path(sys.argv[1])
    library, start, kernel = source.read_text().rpartition("WF_ENTRY(")
    shape = re.match(r"wavefold_scan_\w+_op_sum_(?:f16_1|f64_64)x(\d+)_", kernel)
    fault = shape and json.loads(os.environ["FAULTS"]).get(shape[1])
    if fault:
        spoiled = (
            "template <class... Parts>"
            " void spoiled(const wfi_scan_arguments &arguments) {"
            f" scan<Parts...>(arguments); {AFTER_THE_SCAN[fault]} }}\n"
        )
        source.write_text(library + spoiled + start + kernel.replace(" detail::scan<", " spoiled<"))
    shape = re.match(r"wavefold_select_\w+_keep_flagged_u16_1x(\d+)_", kernel)
    if shape and (store := json.loads(os.environ["FAULTS"]).get(f"count {shape[1]}")):
        source.write_text(library.replace("*arguments.count =", store) + start + kernel)
os.execvp(os.environ["CXX"], [os.environ["CXX"], *sys.argv[1:]])
