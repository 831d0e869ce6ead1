"""Every series of a loaded JVM, against its own management beans, its log and its cgroups.

Each scrape stands between two readings of the oracles, and must lie between them. Sizes in use are compared
at the moment when the load is held, with eden part full; totals are compared while it runs too.
"""
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import jdks
from support.exporter import Exporter, Scrape
from support.processes import FAVOURED, wait_until
from support.service import new_cgroup
from support.tomcat import Tomcat
from support.troubles import favour
from support.watched import NO_TRACING, Oracles, memory_cgroup, start_allocator

MIB = 2**20
MEMORY_LIMIT = 1024 * MIB
QUOTA = 1.9
# The relative and the absolute tolerance, of which the wider counts.
SIZE, TIME, EXACT = (0.05, 8 * MIB), (0.02, 0.005), (0, 0)

NO_COUNTERPART = {
    "perfdata_process_info": "labels only",
    "perfdata_bound_info": "says how to compare the others",
    "process_saturation_seconds_total": "compared with measured throughput in test_saturation.py",
    "process_cpu_starved_seconds_total": "likewise",
    "process_cpu_quota_exhausted_seconds_total": "likewise",
    "jvm_gc_pause_cpu_seconds_total": "an estimate of what nothing measures",
    "jvm_gc_cpu_seconds_total": "compared with JDK 25's own counters in test_cpu_collectors.py",
    "jvm_thread_group_cpu_seconds_total": "likewise",
    "jvm_gc_pause_is_upper_bound": "a mark",
    "jvm_memory_live_readings_total": "a count of our own readings",
}
# What every JVM must give, so that the comparison cannot pass for want of series.
ALWAYS = {"process_cpu_seconds_total", "process_stopped_seconds_total", "process_cpu_limit_cores",
          "process_cpu_throttled_seconds_total", "process_cgroup_memory_limit_bytes", "process_max_fds",
          "process_saturation_seconds_total", "jvm_gc_cpu_seconds_total", "jvm_gc_pause_seconds_total",
          "jvm_memory_max_bytes", "jvm_gc_pause_duration_seconds_count", "jvm_threads_current"}
WITH_TRACING = {"jvm_memory_used_bytes", "jvm_memory_committed_bytes", "jvm_memory_allocated_bytes_total",
                "process_open_fds"}


@dataclass
class Reading:
    before: dict
    scrape: Scrape
    after: dict
    is_held: bool


class Truth:
    """The range in which each series of one reading must lie, with its tolerance; None if none is known."""

    def __init__(self, jvm, first, reading):
        self.jvm, self.first, self.reading = jvm, first, reading
        self.is_cms = "ConcurrentMarkSweep" in reading.before["collectors"]
        self.began, self.ended = reading.before["uptime"] - 0.002, reading.after["uptime"] + 0.002

    def oracle(self, *keys):
        def follow(value):
            for key in keys:
                value = value[key]  # fails for a pool or a collector that the JVM does not have
            return value
        return sorted([follow(self.reading.before), follow(self.reading.after)])

    def size(self, figure, *keys):
        return (self.oracle(*keys, figure), SIZE) if self.reading.is_held or figure == "max" else None

    def logged(self, events, measure, followed=False):
        """Of the events that had surely ended, and of those that may have begun. With `followed`, only of
        those since the first scrape."""
        sure = self.first.after["uptime"] + 0.002 if followed else 0
        maybe = self.first.before["uptime"] - 0.002 if followed else 0
        return [measure([one for one in events if sure < one.end - one.seconds and one.end <= self.began]),
                measure([one for one in events if maybe < one.end and one.end - one.seconds <= self.ended])]

    def total(self, events, member="seconds", followed=False):
        return self.logged(events, lambda some: sum(getattr(one, member) for one in some), followed)

    def pause_time(self, measure, followed):
        """CMS's log leaves out how long a full collection waits for the CMS thread."""
        low, high = (self.logged(events, lambda some: measure([0, *(one.seconds for one in some)]), followed)
                     for events in (self.jvm.pauses, self.jvm.safepoints if self.is_cms else self.jvm.pauses))
        return [low[0], high[1]], TIME

    def descriptors(self):
        """The JVM opens a file of its cgroup for a moment now and then. One reading must match exactly."""
        low, high = self.oracle("open_descriptors")
        return [low, high + 1], EXACT

    def at_most(self, pause):
        """A pause's length. For CMS it may be that of its safepoint, as in pause_time()."""
        around = [stop.seconds for stop in self.jvm.safepoints
                  if self.is_cms and stop.end - stop.seconds <= pause.end <= stop.end + 0.002]
        return max([pause.seconds, *around])

    def bucket(self, bound):
        low, _ = self.logged(self.jvm.pauses,
                             lambda some: sum(self.at_most(one) < bound * 0.98 - 2e-4 for one in some), True)
        _, high = self.logged(self.jvm.pauses,
                              lambda some: sum(one.seconds < bound * 1.02 + 2e-4 for one in some), True)
        return [low, high], EXACT

    def after_gc(self, wanted, is_whole_heap=False):
        """Of the pools that are wanted, after the last collection that the beans know."""
        if not self.reading.is_held:
            return None
        logged = [one.heap_after for one in self.jvm.pauses if one.kind != "cycle" and one.end <= self.ended]
        if self.is_cms and is_whole_heap:  # its bean counts the end of a concurrent sweep as a collection
            return logged[-1:] * 2, SIZE
        sizes = []
        for beans in self.reading.before, self.reading.after:
            ran = [bean for name, bean in beans["collectors"].items()
                   if any(bean["after"].values()) and name != "G1 Concurrent GC"]
            last = max(ran, key=lambda bean: bean["last_end"], default={"after": {}})["after"]
            sizes.append(sum(last.get(name, pool["used"]) for name, pool in beans["pools"].items()
                             if wanted(name, pool)))
        return sorted(sizes), SIZE

    def live(self, bound):
        if not self.reading.is_held:
            return None
        collections = [one for one in self.jvm.pauses if one.heap_after and one.end <= self.ended]
        full = [one.heap_after for one in collections if one.kind == "full"][-1:]
        return ([min(one.heap_after for one in collections)] if bound or not full else full) * 2, SIZE

    def promoted(self, name):
        first_value = self.first.scrape.value(name, pid=self.jvm.process.pid)
        young = [one for one in self.jvm.pauses if one.kind == "young" and one.old_growth > 0]
        return [first_value + grown
                for grown in self.total(young, "old_growth", followed=True)], (0.1, 8 * MIB)

    def expected(self, name, labels, bound):
        pauses, safepoints = self.jvm.pauses, self.jvm.safepoints
        if size := re.fullmatch(r"jvm_memory_(pool_)?(used|committed|max)_bytes", name):
            return self.size(size[2], *(("pools", labels["pool"]) if size[1] else (labels["area"],)))
        return {
            # The bean counts in steps of 10 ms.
            "process_cpu_seconds_total": lambda: (self.oracle("cpu_seconds"), (0.02, 0.02)),
            "process_resident_memory_bytes": lambda: (self.oracle("resident"), SIZE),
            "process_start_time_seconds": lambda: (self.oracle("started"), (0, 0.005)),
            "process_open_fds": lambda: self.reading.is_held and self.descriptors(),
            "process_max_fds": lambda: (self.oracle("max_descriptors"), EXACT),
            "process_cpu_limit_cores": lambda: ([min(QUOTA, self.oracle("processors")[0])] * 2, EXACT),
            "process_cpu_throttled_seconds_total": lambda: (self.oracle("throttled"), TIME),
            "process_cgroup_memory_limit_bytes": lambda: ([MEMORY_LIMIT] * 2, EXACT),
            "process_cgroup_memory_used_bytes": lambda: (self.oracle("cgroup_used"), SIZE),
            "process_cgroup_oom_kills_total": lambda: ([0, 0], EXACT),
            "process_stopped_seconds_total": lambda: (self.total(safepoints), TIME),
            "jvm_safepoint_seconds_total": lambda: (self.total(safepoints), TIME),
            "jvm_time_to_safepoint_seconds_total": lambda: (self.total(safepoints, "reaching"), TIME),
            "jvm_safepoints_total": lambda: (self.logged(safepoints, len), EXACT),
            "jvm_gc_pause_seconds_total": lambda: self.pause_time(sum, followed=False),
            "jvm_gc_pause_duration_seconds_count": lambda: (self.logged(pauses, len, followed=True), EXACT),
            "jvm_gc_pause_duration_seconds_sum": lambda: self.pause_time(sum, followed=True),
            "jvm_gc_pause_duration_seconds_bucket": lambda: self.bucket(float(labels["le"])),
            "jvm_gc_pause_longest_seconds": lambda: self.pause_time(max, followed=True),
            "jvm_gc_collection_seconds_count": lambda: (self.oracle("collectors", labels["gc"], "count"),
                                                        EXACT),
            "jvm_gc_collection_seconds_sum": lambda: (self.oracle("collectors", labels["gc"], "seconds"),
                                                      TIME),
            "jvm_memory_used_after_gc_bytes": lambda: self.after_gc(lambda _, pool: pool["is_heap"], True),
            "jvm_memory_pool_used_after_gc_bytes": lambda: self.after_gc(
                lambda pool, _: pool == labels["pool"]),
            "jvm_memory_live_bytes": lambda: self.live(bound),
            "jvm_memory_allocated_bytes_total": lambda: (self.oracle("all_allocated"), SIZE),
            "jvm_memory_promoted_bytes_total": lambda: self.promoted(name),
            "jvm_classes_loaded_total": lambda: (self.oracle("classes_loaded"), EXACT),
            "jvm_classes_unloaded_total": lambda: (self.oracle("classes_unloaded"), EXACT),
            "jvm_classes_currently_loaded": lambda: self.reading.is_held and (self.oracle("classes"), EXACT),
            "jvm_threads_current": lambda: (self.oracle("threads"), EXACT),
            "jvm_threads_daemon": lambda: (self.oracle("daemon_threads"), EXACT),
            "jvm_threads_peak": lambda: (self.oracle("peak_threads"), EXACT),
            "jvm_threads_started_total": lambda: (self.oracle("started_threads"), EXACT),
            "jvm_compilation_time_seconds_total": lambda: (self.oracle("compilation_seconds"), TIME),
        }[name]()

    def faults(self):
        """A line for each series that is wrong. One that nothing here knows raises KeyError."""
        scrape, beans = self.reading.scrape, self.reading.after
        for name, labels, value in scrape.series:
            if labels.get("pid") != str(self.jvm.process.pid) or name in NO_COUNTERPART:
                continue
            if name == "jvm_runtime_info":
                assert [labels[key] for key in ("runtime", "vendor", "version")] == [
                    beans["vm_name"], beans["vendor"], beans["version"]]
                continue
            family = re.sub(r"(duration_seconds)_\w+", r"\1", name)
            bound = next((marked["bound"]
                          for marked, _ in scrape.find("perfdata_bound_info", pid=labels["pid"])
                          if marked["metric"] == family and marked.get("pool") == labels.get("pool")), None)
            is_guessed_histogram = bound == "estimate" and family != name
            if is_guessed_histogram or not (expected := self.expected(name, labels, bound)):
                continue
            (low, high), (relative, absolute) = expected
            too_low = value < low - max(relative * low, absolute) and bound != "lower"
            too_high = value > high + max(relative * high, absolute) and bound != "upper"
            if too_low or too_high:
                part = "".join(labels.get(key, "") for key in ("pool", "gc", "area", "le"))
                yield f"{name} {part} at {self.began:.2f} s: {value} ({bound}) is not within {low} to {high}"


def read_oracles(jvm, cpu, memory):
    beans = jvm.beans.read()
    if beans["version"].startswith("1.8") and "G1 Eden Space" in beans["pools"]:
        # There the bean of the whole heap leaves out eden's growth, which the beans of its pools show.
        beans["heap"]["used"] = sum(pool["used"] for pool in beans["pools"].values() if pool["is_heap"])
    throttling = dict(line.split() for line in (cpu.path / "cpu.stat").read_text().splitlines())
    status = Path(f"/proc/{jvm.process.pid}/status").read_text()
    return {**beans, "all_allocated": sum(beans["allocated"].values()), "cgroup_used": memory.used(),
            "resident": int(re.search(r"VmRSS:\s+(\d+)", status)[1]) * 1024,
            "throttled": int(throttling["throttled_usec"]) / 1e6 if cpu.unified
            else int(throttling["throttled_time"]) / 1e9}


class LoadedTomcat:
    def __init__(self, spawn, folder, version, collector, flags, prefix):
        self.jvm = Oracles(folder, version)
        self._tomcat = Tomcat(spawn, folder / "shop", version, collector, [*flags, *self.jvm.flags], prefix)
        self.jvm.process = self._tomcat.process

    def go(self):
        self._wrk = self._tomcat.start_load(600, "cache=20&items=400")

    def hold(self):
        self._wrk.kill()

    def collect(self):
        self._tomcat.get("gc=1")


class LoadedAllocator:
    def __init__(self, spawn, folder, version, collector, flags, prefix):
        self.jvm = start_allocator(spawn, folder, version, collector, *flags, prefix=prefix)
        self.jvm.process.ask("keep 20 1000")

    def go(self):
        self.jvm.process.ask("go 300 1000")

    def hold(self):
        self.jvm.process.ask("hold")

    def collect(self):
        self.jvm.process.ask("gc")


def cases():
    """CI runs each usual collector on one of the workloads."""
    for version, collector in jdks.EVERY_COLLECTOR:
        on_tomcat = (version, collector) in [(8, "Parallel"), (25, "G1"), (25, "ZGC")]
        usual_workload = LoadedTomcat if on_tomcat else LoadedAllocator
        for workload in LoadedTomcat, LoadedAllocator:
            is_usual = (version, collector) in jdks.USUAL_COLLECTORS and workload is usual_workload
            yield pytest.param(version, collector, workload, marks=() if is_usual else pytest.mark.slow,
                               id=f"{version}-{collector}-{workload.__name__}")


# A JVM that loses its CPU between timing a pause for its counters and for its log gives them different times.
@pytest.mark.quiet
@pytest.mark.root
@pytest.mark.parametrize("version, collector, workload", cases())
def test_every_series_is_true_or_absent(spawn, tmp_path, version, collector, workload):
    exporters = {"with tracing": Exporter(spawn, FAVOURED),
                 "without": Exporter(spawn, [*FAVOURED, *NO_TRACING])}
    readings = {right: [] for right in exporters}
    # Serial resizes its heap inside the pause of its log, but after the one that its beans and counters time.
    flags = [f"-Xms{192 if collector == 'Serial' else 64}m", "-Xmx192m", "-XX:MaxMetaspaceSize=200m",
             "-XX:TieredStopAtLevel=1"]
    with new_cgroup() as cpu, memory_cgroup(MEMORY_LIMIT) as memory:
        cpu.set_quota(QUOTA)
        favour(cpu)
        load = workload(spawn, tmp_path, version, collector, flags, [*memory.prefix, *FAVOURED])
        jvm = load.jvm
        cpu.add(jvm.process.pid)

        def read(is_held):
            for right, exporter in exporters.items():
                before, text = read_oracles(jvm, cpu, memory), exporter.get("/metrics")
                readings[right].append(Reading(before, Scrape(text.decode()), read_oracles(jvm, cpu, memory),
                                               is_held))

        def allocate(mebibytes):
            enough = read_oracles(jvm, cpu, memory)["all_allocated"] + mebibytes * MIB
            wait_until(lambda: read_oracles(jvm, cpu, memory)["all_allocated"] > enough, "the load")

        read_oracles(jvm, cpu, memory)  # loads the classes that it needs
        jvm.settle()
        read(is_held=True)
        for last_step in lambda: None, load.collect:
            load.go()
            allocate(150)
            read(is_held=False)
            last_step()
            allocate(40)
            load.hold()
            jvm.settle()
            read(is_held=True)
        jvm.end()

    assert len(jvm.pauses) >= 3
    faults = [f"{right}: {fault}" for right, taken in readings.items() for reading in taken
              for fault in Truth(jvm, taken[0], reading).faults()]
    assert not faults, "\n".join(faults)
    after_gc = set() if (version, collector) == (11, "ZGC") else {"jvm_memory_used_after_gc_bytes"}
    assert readings["without"][-1].scrape.names_of(jvm.process.pid) >= ALWAYS | after_gc
    traced = readings["with tracing"][-1].scrape
    assert traced.names_of(jvm.process.pid) >= ALWAYS | after_gc | WITH_TRACING
    assert traced.by("area", "jvm_memory_used_bytes", pid=jvm.process.pid).keys() == {"heap", "nonheap"}
    held = [reading for reading in readings["with tracing"] if reading.is_held]
    assert any(one.scrape.value("process_open_fds", pid=jvm.process.pid) == one.after["open_descriptors"]
               for one in held)
