"""The writer: `add`, `set`, histograms, the GC hooks, a tick and an idle region."""
import json
import statistics
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from benchmarks.row import Row
from support.hosts import Hosts
from support.paths import BUILD
from support.processes import cpu_seconds, run, spawner

THREADS = (1, 2, 16)
LANGUAGES = {"cpp": "C++", "c": "C"}


@dataclass(frozen=True)
class Result:
    nanoseconds: float
    lost: float


def measure(linking: str, names: str, clock: str = "cpu_time", repetitions: int = 7) -> dict[str, Result]:
    """The medians of interleaved repetitions."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "mmv").mkdir()
        settings = Path(folder) / "pcp.conf"
        settings.write_text(f"PCP_TMP_DIR={folder}\n")
        program = BUILD / "tests" / "benchmarks" / "writer" / f"writer_bench_{linking}"
        output = run(program, f"--benchmark_filter={names}",
                     "--benchmark_format=json", "--benchmark_min_time=0.05",
                     f"--benchmark_repetitions={repetitions}", "--benchmark_enable_random_interleaving",
                     env={"PCP_CONF": str(settings)}, timeout=600)
    runs = defaultdict(list)
    for entry in json.loads(output.stdout)["benchmarks"]:
        if entry["run_type"] == "iteration":
            assert "error_message" not in entry, entry
            runs[entry["run_name"]].append(entry)
    return {name: Result(statistics.median(entry[clock] for entry in entries),
                         max(entry.get("lost", 0) for entry in entries)) for name, entries in runs.items()}


def update_rows(linking: str, results: dict[str, Result]) -> list[Row]:
    rows = []
    for threads in THREADS:
        def of(name: str) -> Result:
            return results[f"{name}/threads:{threads}"]

        mmv = of("add_mmv")
        others = (f"prometheus-cpp {of('add_prometheus').nanoseconds:.3g} ns; "
                  f"MMV {mmv.nanoseconds:.3g} ns, loses {mmv.lost:.0%}")
        lossless = min(("fetch_add", of("add_atomic")), ("prometheus-cpp", of("add_prometheus")),
                       key=lambda peer: peer[1].nanoseconds)
        notes = {"cpp": others, "c": f"{of('add_call').nanoseconds:.3g} ns as a call, not inlined"}
        for key, language in LANGUAGES.items():
            ours = of(f"add_{key}")
            assert ours.lost == 0
            rows.append(Row(f"add, {language}, {linking}, {threads} thr", ours.nanoseconds, "ns", lossless[0],
                            lossless[1].nanoseconds, 4 if key == "cpp" else 2, notes[key]))
        for key, language in LANGUAGES.items():
            rows.append(Row(f"set, {language}, {linking}, {threads} thr", of(f"set_{key}").nanoseconds, "ns",
                            "prometheus-cpp", of("set_prometheus").nanoseconds,
                            note=f"MMV {of('set_mmv').nanoseconds:.3g} ns" if key == "cpp" else ""))
    return rows


def histogram_rows(linking: str) -> list[Row]:
    results = measure(linking, "record")
    return [Row(f"histogram, {language}, {linking}, {threads} thr",
                results[f"record_{key}/threads:{threads}"].nanoseconds, "ns", "prometheus-cpp",
                results[f"record_prometheus/threads:{threads}"].nanoseconds, 4)
            for key, language in LANGUAGES.items() for threads in (1, 2)]


def hook_rows(linking: str) -> list[Row]:
    results = measure(linking, "pause|clock", repetitions=15)
    cost = {name: result.nanoseconds for name, result in results.items()}
    rows = []
    for language, name in (("C++", "pause_cpp/dedicated"), ("C", "pause_c")):
        rows += [Row(f"pause hooks, no workers, {language}, {linking}", cost[f"{name}/0"], "ns",
                     "two CPU-clock calls", cost["two_cpu_clock_reads"]),
                 Row(f"pause hooks, 64 dedicated workers, {language}, {linking}", cost[f"{name}/64"], "ns",
                     "no workers", cost[f"{name}/0"], 1 / 2)]
    shared = Row(f"pause hooks, a shared pool of 64, C++, {linking}", cost["pause_cpp/shared/64"], "ns")
    return [*rows, shared]


def tick_rows() -> list[Row]:
    results = measure("static", "tick", clock="real_time")
    cost = {size: results[f"tick/{size}/manual_time"].nanoseconds / 1000
            for size in (10, 100, 1000, 10_000, 100_000)}

    def further(smaller: int, larger: int) -> float:
        return 1000 * (cost[larger] - cost[smaller]) / (larger - smaller)

    return [*(Row(f"tick, {size:,} changed counters", cost[size], "µs") for size in cost),
            Row("each further counter, 10,000 to 100,000", further(10_000, 100_000), "ns",
                "the same, 1,000 to 10,000", further(1000, 10_000), 1 / 1.5)]


def idle_rows() -> list[Row]:
    """Five hosts of each kind run side by side.

    Threads that start in one burst also wake in one, and warm the caches for each other. The regions wake
    apart, so two further kinds do too. The last of them writes to the regions' file system.
    """
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, spawner() as spawn:
        ours = [Hosts("api", spawn).start() for _ in range(5)]
        together, apart, writing = ([Hosts("api", spawn).start(plain=True, env={"HOST_FILE": f"{folder}/{n}"})
                                     for n in range(5)] for _ in range(3))
        assert all(host.ask("fill 200") == "ok" for host in ours)
        assert all(host.ask("only-wake 100") == "ok" for host in together)
        for host in apart + writing:
            time.sleep(0.009)
            assert host.ask("only-wake 100" if host in apart else "wake-and-write 100") == "ok"
        kinds = (ours, together, apart, writing)
        before = {host.pid: cpu_seconds(host.pid) for hosts in kinds for host in hosts}
        started = time.monotonic()
        time.sleep(20)
        seconds = [statistics.median(cpu_seconds(host.pid) - before[host.pid] for host in hosts)
                   for hosts in kinds]
        elapsed = time.monotonic() - started
    used, *floors = (100 * part / elapsed for part in seconds)
    job, unit = "idle region, 200 counters", "% of a core"
    return [Row(job, used, unit, "a thread that only wakes", floors[0], 1 / 1.5),
            Row(job, used, unit, "the same, waking apart from the others", floors[1]),
            Row(job, used, unit, "the same, with an lstat and a pwrite every 0.8 s", floors[2])]


def rows() -> list[Row]:
    results = {linking: measure(linking, "add|set") for linking in ("static", "shared")}
    updates = sorted((row for linking in results for row in update_rows(linking, results[linking])),
                     key=lambda row: row.job.rsplit(",", 1)[0])
    histograms = [row for linking in results for row in histogram_rows(linking)]
    hooks = [row for linking in results for row in hook_rows(linking)]
    return [*updates, *histograms, *hooks, *tick_rows(), *idle_rows()]
