"""`pdstat cpu` against what real JVMs say about themselves, for each version and collector."""
import itertools
import signal
import subprocess
import time

import pytest

from support import gc_log, jdks
from support.jdks import COLLECTORS, EVERY_COLLECTOR, matrix
from support.processes import FAVOURED, counters, pdstat, run
from support.service import CpuStream, cpu_row, start_service
from support.watched import settle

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


def gc_growth(before, after):
    return after["cpu_seconds"]["gc"] - before["cpu_seconds"]["gc"]


def assert_never_falls(rows):
    for before, after in itertools.pairwise(rows):
        assert after["pause_seconds"] >= before["pause_seconds"]
        for group, seconds in before["cpu_seconds"].items():
            assert seconds is None or after["cpu_seconds"][group] >= seconds, group


@pytest.mark.quiet
@pytest.mark.parametrize("version, collector", matrix())
def test_pause_total_matches_the_log(spawn, tmp_path, version, collector):
    log, saved = tmp_path / "gc.log", tmp_path / "saved"
    flags = ["-Xmx256m", f"-XX:PerfDataSaveFile={saved}", *gc_log.flags(version, log)]
    service = start_service(spawn, version, collector, flags, FAVOURED)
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
    pauses = sum(pause.seconds for pause in gc_log.pauses(version, log))
    stopped, reaching = (sum(getattr(stop, part) for stop in gc_log.safepoints(version, log))
                         for part in ("seconds", "reaching"))
    # Only up to JDK 11 does the counter of safepoint time include the wait for threads.
    expected = (stopped if version <= 11 else stopped - reaching) if bound else pauses
    if collector == "CMS":
        # Its GC log leaves out how long a full collection waits, with the world stopped, for the CMS thread.
        expected = stopped - reaching
    for ours in row, fresh, cpu_row(saved):
        assert ours["pause_seconds"] == pytest.approx(expected, rel=0.02, abs=0.005)
        assert 0 < pauses < ours["pause_seconds"] * 1.02 + 0.005
        assert ours["stopped_seconds"] == pytest.approx(stopped, rel=0.02, abs=0.005)
        assert ours["pause_is_upper_bound"] == bound == ("pause_seconds" in ours.get("bounds", {}))
        assert ours["pause_in_progress"] is (None if blind else False)
    assert ("<=" in table) == bound

    cpu = row["cpu_seconds"]
    assert 0.6 < cpu["gc"] < cpu["process"]
    assert all(cpu[group] > 0 for group in {"jit_compiler", *GROUPS[collector]}), cpu
    parts = [seconds or 0 for group, seconds in cpu.items() if group.startswith("gc_") or group == "vm"]
    assert cpu["gc"] == pytest.approx(sum(parts), abs=1e-4)


@pytest.mark.parametrize("collector", [pytest.param(name, marks=() if name == "G1" else pytest.mark.slow)
                                       for name in COLLECTORS[25]])
def test_groups_match_the_counters_of_jdk_25(spawn, collector):
    service = start_service(spawn, 25, collector, ["-Xmx256m", "-XX:+UseStringDeduplication"])
    stream = CpuStream(spawn, service.pid, "100ms")
    service.ask("keep 40")
    service.ask("serve 1 0")
    stream.until(lambda row: row["cpu_seconds"]["gc"] > 1.5)
    service.ask("serve 0 0")

    # HotSpot's counters catch up only at a pause, and when a thread goes idle.
    for _ in "before the pause", "after it":
        service.ask("gc")
        settle(service.pid)
    prefix = "sun.threads.cpu_time."
    theirs = {name.removeprefix(prefix): nanos / 1e9 for name, nanos in counters(service.pid).items()
              if name.startswith(prefix)}
    assert {"vm", "conc_dedup"} <= theirs.keys()
    ours = cpu_row(service.pid)["cpu_seconds"]
    assert {group: ours[group] for group in theirs} == pytest.approx(theirs, rel=0.02, abs=0.02)


@pytest.mark.parametrize("version", [
    8, *(pytest.param(one, marks=pytest.mark.slow) for one in (11, 17, 21)), 25])
def test_stopped_time_holds_the_wait_for_a_slow_thread(spawn, tmp_path, version):
    log = tmp_path / "gc.log"
    flags = ["-XX:+UseParallelGC", "-Xmx64m", "-Xbatch", *gc_log.flags(version, log)]
    jvm = spawn(*FAVOURED, *jdks.jdk(version).java("SlowSafepoint", 1, flags=flags))
    jvm.expect("done")
    row = cpu_row(jvm.pid)
    jvm.stdin.close()
    assert jvm.wait() == 0
    logged = sum(stop.seconds for stop in gc_log.safepoints(version, log))
    assert row["stopped_seconds"] == pytest.approx(logged, rel=0.02, abs=0.005)
    assert row["stopped_seconds"] > 0.2 and row["stopped_seconds"] > 2 * row["pause_seconds"]


def test_stopped_time_holds_a_heap_dump(spawn, tmp_path):
    log = tmp_path / "gc.log"
    service = start_service(spawn, 17, "Serial", ["-Xmx512m", "-Xmn300m", *gc_log.flags(17, log)])
    service.ask("keep 60")
    run(jdks.jdk(17).tool("jcmd"), service.pid, "GC.heap_dump", "-all", tmp_path / "dump")
    row = cpu_row(service.pid)
    stops = gc_log.safepoints(17, log)
    dump, = (stop for stop in stops if stop.name == "HeapDumper")
    assert dump.seconds > 0.02 and row["pause_seconds"] == 0
    # The JVM's own housekeeping stops it too, and for long if a thread has to wait for a CPU first.
    least, most = (sum(stop.seconds for stop in some) for some in (stops[:stops.index(dump) + 1], stops))
    assert least - 0.005 <= row["stopped_seconds"] <= most + 0.005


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


@pytest.mark.parametrize("version, collector",
                         matrix([one for one in EVERY_COLLECTOR if one[1] in STOP_THE_WORLD]))
def test_a_full_collection_shows_as_it_runs(spawn, version, collector):
    rows = rows_of_one_collection(spawn, version, collector, "-Xmn512m")
    paused = [row for row in rows if row["pause_in_progress"]]
    assert len(paused) >= 3
    for before, after in itertools.pairwise(paused):
        process, compilers = (after["cpu_seconds"][part] - before["cpu_seconds"][part]
                              for part in ("process", "jit_compiler"))
        assert gc_growth(before, after) > 0 or process - compilers < 0.002
        assert after["pause_seconds"] > before["pause_seconds"]
    assert longest_run(paused, lambda before, after: gc_growth(before, after) > 0) >= 2
    assert longest_run(paused, lambda _, after: after["pause_ratio"] > 0.9) >= 2
    # Had the pause in progress been overrated, the stream could not have come back down.
    assert rows[-1]["pause_seconds"] == pytest.approx(cpu_row(rows[-1]["pid"])["pause_seconds"], abs=0.005)


@pytest.mark.parametrize("version, collector",
                         matrix([one for one in EVERY_COLLECTOR if one[1] not in STOP_THE_WORLD[:2]]))
def test_a_concurrent_mark_shows_as_it_runs(spawn, version, collector):
    tenure = ["-Xmn16m", "-XX:MaxTenuringThreshold=0"] if collector in STOP_THE_WORLD else []
    rows = rows_of_one_collection(spawn, version, collector, "-XX:+ExplicitGCInvokesConcurrent", *tenure)
    assert longest_run(rows, lambda before, after: gc_growth(before, after) > 0.005
                       and after["pause_ratio"] < 0.05) >= 3


@pytest.mark.root
def test_a_pause_does_not_grow_while_pdstat_itself_waits(spawn):
    """strace holds pdstat up just after it has copied the counters, as a used-up quota of its own would."""
    service = start_service(spawn, None, "Serial", ["-Xms1g", "-Xmx1g", "-Xmn512m"])
    service.ask("tangle 20")
    stream = CpuStream(spawn, service.pid, "20ms")
    service.send("gc")
    stream.until(lambda row: row["pause_seconds"] > stream.rows[0]["pause_seconds"])
    service.send_signal(signal.SIGSTOP)
    spawn("strace", "-p", stream.process.pid, "-P", f"/proc/{service.pid}/task/{service.pid}/stat", "-o",
          "/dev/null", "-e", "inject=pread64:delay_exit=600ms:when=1", stderr=subprocess.STDOUT).read_line()
    service.send_signal(signal.SIGCONT)
    service.expect("done")
    at_rest = cpu_row(service.pid)
    later = stream.until(lambda row: row["time"] > at_rest["time"] and not row["pause_in_progress"])
    assert later["pause_seconds"] == pytest.approx(at_rest["pause_seconds"], abs=0.005)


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
