"""`pdstat cpu` against what real JVMs say about themselves, for each version and collector."""
import itertools
import re
import time

import pytest

from support.jdks import COLLECTORS, EVERY_COLLECTOR
from support.processes import counters, pdstat
from support.service import CpuStream, cpu_row, start_service

STOP_THE_WORLD = ("Serial", "Parallel", "CMS", "G1")
GROUPS = {
    "Serial": {"vm"},
    "Parallel": {"vm", "gc_parallel_workers"},
    "CMS": {"vm", "gc_parallel_workers", "gc_conc_mark"},
    "G1": {"vm", "gc_parallel_workers", "gc_conc_mark"},
    "ZGC": {"vm", "gc_workers", "gc_control"},
    "GenerationalZGC": {"vm", "gc_workers", "gc_control"},
    "Shenandoah": {"vm", "gc_workers", "gc_control"},
}


def log_flags(version, path):
    if version == 8:
        return [f"-Xloggc:{path}", "-XX:+PrintGCApplicationStoppedTime"]
    return [f"-Xlog:gc,gc+start,gc+phases,safepoint:file={path}:tags:filecount=0"]


def logged_pauses(version, log):
    """The seconds of GC pauses. JDK 11 logs a full collection inside the young one that set it off."""
    if version == 8:
        return sum(map(float, re.findall(r"[KM]\), ([\d.]+) secs\]", log)))
    total, depth = 0, 0
    for tags, millis in re.findall(r"^\[(.*?) *\] GC\(\d+\) (?:\w: )?Pause .*?(?: ([\d.]+)ms)?$", log, re.M):
        depth = depth + 1 if tags == "gc,start" else max(depth - 1, 0)
        total += float(millis) / 1000 if depth == 0 else 0
    return total


def logged_safepoints(version, log):
    """The seconds at safepoints. Only up to JDK 11 does the counter include the wait for threads."""
    if version <= 11:
        return sum(map(float, re.findall(r"threads were stopped: ([\d.]+) seconds", log)))
    stops = re.findall(r"Reaching safepoint: (\d+) ns.*Total: (\d+) ns", log)
    return sum(int(total) - int(reaching) for reaching, total in stops) / 1e9


def gc_growth(before, after):
    return after["cpu_seconds"]["gc"] - before["cpu_seconds"]["gc"]


def assert_never_falls(rows):
    for before, after in itertools.pairwise(rows):
        assert after["pause_seconds"] >= before["pause_seconds"]
        for group, seconds in before["cpu_seconds"].items():
            assert seconds is None or after["cpu_seconds"][group] >= seconds, group


@pytest.mark.parametrize("version, collector", EVERY_COLLECTOR)
def test_pause_total_matches_the_log(spawn, tmp_path, version, collector):
    log, saved = tmp_path / "gc.log", tmp_path / "saved"
    flags = ["-Xmx256m", f"-XX:PerfDataSaveFile={saved}", *log_flags(version, log)]
    service = start_service(spawn, version, collector, flags)
    stream = CpuStream(spawn, service.pid, "20ms")
    service.ask("keep 40")
    service.ask("serve 1 0")
    stream.until(lambda row: row["cpu_seconds"]["gc"] > 0.6)
    service.ask("serve 0 0")
    service.ask("gc")
    rested = time.time()
    row = stream.until(lambda row: row["time"] > rested + 0.1 and gc_growth(stream.rows[-5], row) < 0.002)
    fresh, table = cpu_row(service.pid), pdstat("cpu", service.pid).stdout
    service.stdin.close()  # JDK 8 holds back the end of its log until it exits
    assert service.wait() == 0
    assert_never_falls(stream.rows)

    blind = collector == "Shenandoah" or (version, collector) == (11, "ZGC")
    bound = blind or (version, collector) == (8, "G1")
    pauses = logged_pauses(version, log.read_text())
    expected = logged_safepoints(version, log.read_text()) if bound else pauses
    if collector == "CMS":
        # Its GC log leaves out how long a full collection waits, with the world stopped, for the CMS thread.
        waits = re.findall(r"Stopping threads took: ([\d.]+)", log.read_text())
        expected = logged_safepoints(version, log.read_text()) - sum(map(float, waits))
    for ours in row, fresh, cpu_row(saved):
        assert ours["pause_seconds"] == pytest.approx(expected, rel=0.02, abs=0.005)
        assert 0 < pauses < ours["pause_seconds"] * 1.02 + 0.005
        assert ours["pause_is_upper_bound"] == bound
        assert ours["pause_in_progress"] is (None if blind else False)
    assert ("<=" in table) == bound

    cpu = row["cpu_seconds"]
    assert 0.6 < cpu["gc"] < cpu["process"]
    assert all(cpu[group] > 0 for group in {"jit_compiler", *GROUPS[collector]}), cpu
    parts = [seconds or 0 for group, seconds in cpu.items() if group.startswith("gc_") or group == "vm"]
    assert cpu["gc"] == pytest.approx(sum(parts), abs=1e-4)


@pytest.mark.parametrize("collector", COLLECTORS[25])
def test_groups_match_the_counters_of_jdk_25(spawn, collector):
    service = start_service(spawn, 25, collector, ["-Xmx256m", "-XX:+UseStringDeduplication"])
    stream = CpuStream(spawn, service.pid, "100ms")
    service.ask("keep 40")
    service.ask("serve 1 0")
    stream.until(lambda row: row["cpu_seconds"]["gc"] > 1.5)
    service.ask("serve 0 0")

    def measure():
        service.ask("gc")  # HotSpot's counters catch up only now and then
        prefix = "sun.threads.cpu_time."
        theirs = {name.removeprefix(prefix): nanos / 1e9 for name, nanos in counters(service.pid).items()
                  if name.startswith(prefix)}
        assert {"vm", "conc_dedup"} <= theirs.keys()
        ours = cpu_row(service.pid)["cpu_seconds"]
        return {group: ours[group] for group in theirs}, theirs

    for _ in range(20):  # a cycle of the JVM's own choosing may fall between the two readings
        ours, theirs = measure()
        if ours == pytest.approx(theirs, rel=0.02, abs=0.02):
            break
    assert ours == pytest.approx(theirs, rel=0.02, abs=0.02)


def longest_run(rows, grows):
    """The most successive intervals for which `grows(before, after)` holds."""
    runs = itertools.groupby(itertools.starmap(grows, itertools.pairwise(rows)))
    return max((len(list(run)) for growing, run in runs if growing), default=0)


def rows_of_one_collection(spawn, version, collector, *flags):
    service = start_service(spawn, version, collector, ["-Xms1g", "-Xmx1g", *flags])
    service.ask("tangle 23")
    stream = CpuStream(spawn, service.pid, "100ms")
    service.ask("gc")
    ended = time.time()
    stream.until(lambda row: row["time"] > ended)
    assert_never_falls(stream.rows)
    return stream.rows


@pytest.mark.parametrize("version, collector", [one for one in EVERY_COLLECTOR if one[1] in STOP_THE_WORLD])
def test_a_full_collection_shows_as_it_runs(spawn, version, collector):
    rows = rows_of_one_collection(spawn, version, collector, "-Xmn512m")
    paused = [row for row in rows if row["pause_in_progress"]]
    assert len(paused) >= 3
    for before, after in itertools.pairwise(paused):
        assert gc_growth(before, after) > 0
        assert after["pause_seconds"] > before["pause_seconds"]
    assert longest_run(paused, lambda _, after: after["pause_ratio"] > 0.9) >= 2
    # Had the pause in progress been overrated, the stream could not have come back down.
    assert rows[-1]["pause_seconds"] == pytest.approx(cpu_row(rows[-1]["pid"])["pause_seconds"], abs=0.005)


@pytest.mark.parametrize("version, collector",
                         [one for one in EVERY_COLLECTOR if one[1] not in STOP_THE_WORLD[:2]])
def test_a_concurrent_mark_shows_as_it_runs(spawn, version, collector):
    tenure = ["-Xmn16m", "-XX:MaxTenuringThreshold=0"] if collector in STOP_THE_WORLD else []
    rows = rows_of_one_collection(spawn, version, collector, "-XX:+ExplicitGCInvokesConcurrent", *tenure)
    assert longest_run(rows, lambda before, after: gc_growth(before, after) > 0.005
                       and after["pause_ratio"] < 0.05) >= 3


@pytest.mark.parametrize("version", [17, 25])
def test_a_first_sample_includes_the_pause_in_progress(spawn, version):
    service = start_service(spawn, version, "Serial", ["-Xms1g", "-Xmx1g", "-Xmn512m"])
    service.ask("tangle 23")
    stream = CpuStream(spawn, service.pid, "20ms")
    before = stream.rows[0]["pause_seconds"]
    service.send("gc")
    stream.until(lambda row: row["pause_seconds"] > before + 0.2)
    fresh = cpu_row(service.pid)
    later = stream.until(lambda row: row["time"] > fresh["time"])
    assert fresh["pause_in_progress"]
    assert before + 0.15 < fresh["pause_seconds"] <= later["pause_seconds"] + 0.005
