"""Draws the README's plot with gnuplot, from the table of scans in docs/performance.md."""

import subprocess
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
PLOT = DOCS / "plots" / "speed.svg"
ROWS = ["f32 sum", "f64 sum", "i32 sum", "i64 sum", "i16", "i8"]
PANELS = {"Scan of 1 GiB on an NVIDIA H100: speed against a copy": 1, "The same scans: speed against CUB": 2}
STYLE = """
set terminal svg size 900,230 font 'sans-serif,13' background 'white'
set multiplot layout 1,2
set style fill solid noborder
set boxwidth 0.6
set border 1
set xtics scale 0 nomirror
set xrange [-0.6:5.6]
set yrange [0:*]
set offsets 0, 0, graph 0.15, 0
set ytics ("1" 1) scale 0 nomirror
set grid ytics back linewidth 2 linecolor '#888888'
unset key
"""


def figures(column: int) -> list[str]:
    """That column of the rows, as it is written."""
    table = (DOCS / "performance.md").read_text().split("| scan | H100: share of a copy | against CUB |")[1]
    rows = [line.strip("| ").split(" | ") for line in table.split("\n\n")[0].splitlines()]
    by_name = {cells[0]: cells for cells in rows}
    return [by_name[name][column] for name in ROWS]


def commands() -> str:
    text = STYLE
    for title, column in PANELS.items():
        rows = [f"{name.split()[0]} {figure}" for name, figure in zip(ROWS, figures(column), strict=True)]
        text += "\n".join([f"$panel{column} << END", *rows, "END", f"set title '{title}'", ""])
        text += f"plot $panel{column} using 0:2:xtic(1) with boxes linecolor '#3f51b5', "
        text += "'' using 0:2:(strcol(2)) with labels offset 0,-0.7 textcolor 'white'\n"
    return text + "unset multiplot\n"


if __name__ == "__main__":
    drawn = subprocess.run(["gnuplot", "-d"], input=commands(), stdout=subprocess.PIPE, text=True, check=True)
    PLOT.write_text(drawn.stdout)
