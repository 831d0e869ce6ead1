"""Prints one Markdown table from the `rows()` of each bench_GROUP.py, or of the groups named."""
import importlib
import sys
from pathlib import Path

from benchmarks.row import Row
from support import isolation

HEADER = ["Job", "perfdata", "Compared with", "Theirs", "Theirs / ours", "Target", "Note"]


def print_table(rows: list[Row]) -> None:
    lines = [HEADER, *(row.cells() for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths)) + " |")


def main(wanted: list[str]) -> None:
    groups = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    if not set(wanted) <= set(groups):
        sys.exit(f"the groups are: {' '.join(groups)}")
    isolation.enter(["-m", "benchmarks", *wanted])
    rows: list[Row] = []
    for group in wanted or groups:
        print(f"timing {group}", file=sys.stderr)
        rows += importlib.import_module(f"benchmarks.bench_{group}").rows()
    print_table(rows)
    missed = sum(not row.met() for row in rows)
    print(f"\n{sum(row.target is not None for row in rows) - missed} targets met, {missed} missed")


main(sys.argv[1:])
