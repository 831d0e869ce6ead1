"""Taking a snapshot in process, beside the bare copy that no reader can beat."""
from benchmarks.row import Row
from support.paths import BUILD
from support.processes import run


def rows() -> list[Row]:
    table = []
    for count in (10, 1_000, 100_000):
        output = run(BUILD / "tests/benchmarks/pdstat/time_snapshots", count).stdout
        times = {name: float(time) for name, time in map(str.split, output.splitlines())}
        table += [
            Row(f"Snapshot of {count:,} counters", times["again"], "µs", "one pread of the same bytes",
                times["pread"], note="consistent, and checks that the process lives"),
            Row(f"Attach and first snapshot, {count:,} counters", times["first"], "µs"),
            Row(f"Look up a name among {count:,}", times["find_all"] * 1000 / count, "ns"),
        ]
    return table
