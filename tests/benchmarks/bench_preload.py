"""What the libgc preload costs real programs, from interleaved runs with and without it."""
import math
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.row import Row
from support.paths import PDSTAT, SOURCE

PAIRS = 150
STUDENTS_T_95 = 1.98  # for 149 degrees of freedom


def seconds(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def median_interval(ratios: list[float]) -> str:
    """The 95% interval of the median overhead, which a few disturbed runs cannot widen."""
    ordered = sorted(ratios)
    outside = math.floor((len(ordered) - 1.96 * math.sqrt(len(ordered))) / 2) - 1
    return f"{ordered[outside] - 1:+.2%} to {ordered[-1 - outside] - 1:+.2%}"


def overhead(name: str, command: list[str], target: float | None) -> Row:
    observed = [str(PDSTAT), "run", "--", *command]
    seconds(observed)
    plain_times, ratios = [], []
    for pair in range(PAIRS):
        # Each goes first in half of the pairs.
        if pair % 2:
            plain, ours = seconds(command), seconds(observed)
        else:
            ours, plain = seconds(observed), seconds(command)
        plain_times.append(plain)
        ratios.append(ours / plain)
    plain, ratio = statistics.mean(plain_times), statistics.mean(ratios)
    margin = STUDENTS_T_95 * statistics.stdev(ratios) / math.sqrt(PAIRS)
    return Row(f"{name} under pdstat run", 1000 * plain * ratio, "ms", "without", 1000 * plain, target,
               f"mean {ratio - 1:+.2%} ± {margin:.2%}; median {median_interval(ratios)}")


def rows() -> list[Row]:
    guile = ["guile-3.0", "--no-auto-compile", str(SOURCE / "examples" / "churn.scm"), "200"]
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "table.html"
        page.write_text("<table>" + "<tr><td>some<td><a href=x>words</a>\n" * 20_000)
        return [overhead("Guile", guile, 1 / 1.01), overhead("w3m", ["w3m", "-dump", str(page)], None)]
