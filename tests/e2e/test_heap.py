"""`pdstat heap` against the JVM's own beans and log."""
import json

import pytest

from support import jdks
from support.processes import counters, pdstat, wait_until
from support.watched import NO_TRACING, JsonStream, memory_cgroup, start_allocator

MIB = 2**20
GENERATIONAL = [pair for pair in jdks.EVERY_COLLECTOR if pair[1] in ("Serial", "Parallel", "G1")]
MEMBERS = {"pid", "time", "used_bytes", "committed_bytes", "max_bytes", "used_after_gc_bytes", "live_bytes",
           "allocated_bytes", "allocated_bytes_per_second", "promoted_bytes", "promoted_bytes_per_second",
           "resident_bytes", "cgroup_used_bytes", "memory_limit_bytes"}


def heap_stream(spawn, jvm, *prefix):
    stream = JsonStream(spawn, "heap", jvm.process.pid, "50ms", prefix=prefix)
    stream.next()
    return stream


def allocated(jvm):
    return sum(jvm.beans.read()["allocated"].values())


def allocate(jvm, command, mebibytes):
    enough = allocated(jvm) + mebibytes * MIB
    jvm.process.ask(command)
    wait_until(lambda: allocated(jvm) > enough, "the allocation", timeout=90)
    jvm.process.ask("hold")
    jvm.settle()


@pytest.mark.parametrize("version, collector", jdks.matrix())
def test_allocation_is_the_threads_own_count(spawn, tmp_path, version, collector):
    jvm = start_allocator(spawn, tmp_path, version, collector, "-Xms128m", "-Xmx128m")
    stream = heap_stream(spawn, jvm)
    for array_bytes in 200, 6 * MIB:
        before, theirs = stream.fresh(), allocated(jvm)
        allocate(jvm, f"go 400 {array_bytes}", 150)
        assert stream.fresh()["allocated_bytes"] - before["allocated_bytes"] == pytest.approx(
            allocated(jvm) - theirs, rel=0.05)
    assert stream.rows[-1]["allocated_bytes"] == pytest.approx(allocated(jvm), rel=0.05)
    by_rates = sum(row["allocated_bytes_per_second"] * (row["time"] - earlier["time"])
                   for earlier, row in zip(stream.rows, stream.rows[1:]))
    assert by_rates == pytest.approx(stream.rows[-1]["allocated_bytes"] - stream.rows[0]["allocated_bytes"],
                                     rel=0.05)


@pytest.mark.root
@pytest.mark.parametrize("version, collector", jdks.matrix())
def test_without_tracing_allocation_is_a_marked_lower_bound(spawn, tmp_path, version, collector):
    young = ["-Xmn24m"] if collector in ("Serial", "Parallel", "CMS", "G1") else []
    jvm = start_allocator(spawn, tmp_path, version, collector, "-Xms64m", "-Xmx64m", *young)
    stream = heap_stream(spawn, jvm, *NO_TRACING)
    allocate(jvm, "go 200 200", 250)
    jvm.process.ask("gc")  # the counter moves at collections
    jvm.settle()
    row = stream.fresh()
    if collector == "Shenandoah" or (version, collector) == (8, "G1"):
        assert row["allocated_bytes"] is None
    else:
        assert row["bounds"]["allocated_bytes"] == "lower"
        assert 0.5 * allocated(jvm) < row["allocated_bytes"] < 1.05 * allocated(jvm)
    is_stale = "ZGC" in collector or (version == 25 and collector in ("Serial", "Parallel"))
    assert (row["used_bytes"] is None) == is_stale


@pytest.mark.parametrize("version, collector", jdks.matrix(GENERATIONAL))
def test_promotion_and_the_live_set_are_the_logs(spawn, tmp_path, version, collector):
    jvm = start_allocator(spawn, tmp_path, version, collector, "-Xms256m", "-Xmx256m", "-Xmn20m",
                          "-XX:MaxTenuringThreshold=1", "-XX:-UseAdaptiveSizePolicy")
    stream = heap_stream(spawn, jvm)
    assert stream.rows[0]["live_bytes"] is None
    jvm.process.ask("keep 30 1000")
    allocate(jvm, "go 300 1000", 400)
    promoted = stream.fresh()
    jvm.process.ask("gc")
    jvm.settle()
    live = stream.fresh()
    jvm.end()
    before_full = [pause for pause in jvm.pauses if pause.cause != "System.gc()"]
    assert promoted["promoted_bytes"] == pytest.approx(sum(pause.old_growth for pause in before_full),
                                                       rel=0.1)
    assert promoted["bounds"]["promoted_bytes"] == "estimate" and promoted["promoted_bytes"] > 40 * MIB
    assert jvm.pauses[-1].kind == "full"
    assert live["live_bytes"] == pytest.approx(jvm.pauses[-1].heap_after, rel=0.1)


@pytest.mark.parametrize("version, collector", jdks.matrix([(version, "G1") for version in (11, 17, 21, 25)]))
def test_g1_gives_a_bound_on_the_live_set_without_a_full_collection(spawn, tmp_path, version, collector):
    jvm = start_allocator(spawn, tmp_path, version, collector, "-Xms128m", "-Xmx128m", "-Xmn20m",
                          "-XX:MaxTenuringThreshold=0", "-XX:InitiatingHeapOccupancyPercent=40",
                          "-XX:-G1UseAdaptiveIHOP")
    stream = heap_stream(spawn, jvm)
    jvm.process.ask("keep 40 1000")
    jvm.process.ask("go 300 1000")
    wait_until(lambda: counters(jvm.process.pid)["sun.gc.collector.2.invocations"] >= 6, "three cycles",
               timeout=90)
    jvm.process.ask("hold")
    jvm.settle()
    row = stream.fresh()
    jvm.end()
    assert not [pause for pause in jvm.pauses if pause.kind == "full"]
    remarks = [at for at, pause in enumerate(jvm.pauses) if pause.kind == "cycle"][::2]
    least = min(pause.heap_after for pause in jvm.pauses[remarks[-2]:remarks[-1]])
    assert row["live_bytes"] == pytest.approx(least, rel=0.1) and row["live_bytes"] > 40 * MIB
    assert row["bounds"]["live_bytes"] == "upper"


@pytest.mark.parametrize("collector", ["ZGC", "Shenandoah"])
def test_what_a_collector_cannot_give_is_unknown(spawn, tmp_path, collector):
    jvm = start_allocator(spawn, tmp_path, 25, collector, "-Xmx64m")
    jvm.process.ask("gc")
    row = json.loads(pdstat("heap", "--json", jvm.process.pid).stdout)
    assert row.keys() - {"bounds"} == MEMBERS
    assert row["live_bytes"] is row["promoted_bytes"] is row["promoted_bytes_per_second"] is None
    assert 0 < row["used_bytes"] <= row["committed_bytes"] <= row["max_bytes"] == 64 * MIB


@pytest.mark.root
def test_resident_memory_stands_beside_the_cgroups_limit_and_use(spawn, tmp_path):
    with memory_cgroup(300 * MIB) as cgroup:
        jvm = start_allocator(spawn, tmp_path, 25, "Serial", "-Xmx200m", prefix=cgroup.prefix)
        jvm.process.ask("keep 80 1000")
        row = json.loads(pdstat("heap", "--json", jvm.process.pid).stdout)
        assert row["memory_limit_bytes"] == 300 * MIB and row["resident_bytes"] > 80 * MIB
        assert row["cgroup_used_bytes"] == pytest.approx(cgroup.used(), abs=8 * MIB)
        banner, header, cells = pdstat("heap", jvm.process.pid).stdout.splitlines()
        assert header.split()[-3:] == ["RSS", "CGROUP", "LIMIT"] and cells.split()[-1] == "300M"
