"""The example module for Mono, against SGen's own log and the kernel's clocks."""
import re
import shutil
from pathlib import Path

import pytest

from support.hosts import skip_if_sanitized
from support.paths import BUILD, BUILT_WORKLOADS, WORKLOADS
from support.processes import counters, run, wait_until

MODULE = BUILD / "examples" / "libmono-profiler-perfdata.so"
YOUNG, FULL, CONCURRENT = (f"sun.gc.collector.{number}" for number in range(3))


class Churned:
    """A Mono that has run Churn.cs to its end, and its log."""

    def __init__(self, spawn, folder):
        skip_if_sanitized("Mono cannot load the module")
        if not (MODULE.exists() and shutil.which("mcs")):
            pytest.skip("Mono is not installed")
        run("mcs", f"-out:{folder}/Churn.exe", WORKLOADS / "Churn.cs")
        # With lazy sweeping, Mono's own figure for the heap's use goes on falling after a collection.
        self.process = spawn("stdbuf", "-oL", "mono", "--profile=perfdata", "--profile=clock",
                             folder / "Churn.exe",
                             env={"LD_LIBRARY_PATH": f"{MODULE.parent}:{BUILT_WORKLOADS}",
                                  "MONO_LOG_LEVEL": "debug", "MONO_LOG_MASK": "gc",
                                  "MONO_GC_PARAMS": "no-lazy-sweep"})
        self.log = []
        while not (line := self.process.read_line()).startswith("done "):
            self.log.append(line)
        self.used = int(line.split()[1])
        self.counters = wait_until(self._caught_up, "the last pause")

    def _caught_up(self):
        seen = counters(self.process.pid)
        return seen["sun.gc.pause.count"] >= len(self.pauses()) and seen

    def pauses(self):
        """The collector and seconds of each. Mono logs a pause after the clock module's line."""
        found = []
        for entries in "\n".join(self.log).split("collecting ")[1:]:
            collector = FULL if "GC_MAJOR: " in entries else CONCURRENT if "CONCURRENT" in entries else YOUNG
            found.append((collector, float(re.search(r"stw ([\d.]+)ms", entries)[1]) / 1000))
        return found


@pytest.fixture
def churned(spawn, tmp_path):
    return Churned(spawn, tmp_path)


def test_counts_sizes_and_cpu_time_are_those_of_sgen(churned):
    seen = churned.counters
    assert seen["sun.gc.pause.count"] == len(churned.pauses())
    for collector, word in ((YOUNG, "GC_MINOR"), (FULL, "GC_MAJOR: "), (CONCURRENT, "CONCURRENT_FINISH")):
        assert seen[f"{collector}.invocations"] == sum(word in line for line in churned.log) > 0
    wait_until(lambda: counters(churned.process.pid)["sun.gc.generation.1.space.0.used"]
               == pytest.approx(churned.used, rel=0.1), "the heap's use")

    workers = [task for task in Path(f"/proc/{churned.process.pid}/task").iterdir()
               if (task / "comm").read_text().startswith("SGen worker")]
    assert workers
    collecting = sum(int(line.split()[1]) for line in churned.log if line.startswith("collecting "))

    def kernels_total():
        return collecting + sum(int((task / "schedstat").read_text().split()[0]) for task in workers)

    # The workers may still be sweeping.
    wait_until(lambda: counters(churned.process.pid)["sun.gc.cpu_time"]
               == pytest.approx(kernels_total(), rel=0.05), "the CPU time")


@pytest.mark.quiet
def test_pause_times_are_those_of_the_log(churned):
    for collector in (YOUNG, FULL, CONCURRENT):
        logged = sum(seconds for owner, seconds in churned.pauses() if owner == collector)
        assert churned.counters[f"{collector}.time"] / 1e9 == pytest.approx(logged, rel=0.02, abs=0.002)
