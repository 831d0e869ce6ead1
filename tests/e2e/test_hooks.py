"""What readers make of a runtime that calls the GC hooks."""
import itertools
import json
import select
import signal
import time

import pytest

from support.exporter import Exporter
from support.paths import PDSTAT
from support.processes import counters, pdstat, wait_until
from support.scripted import ScriptedRuntime

MS = 1_000_000


@pytest.fixture
def runtime(spawn):
    return ScriptedRuntime(spawn)


def row(view, runtime, *timing):
    return json.loads(pdstat(view, "--json", runtime.pid, *timing).stdout.splitlines()[-1])


@pytest.mark.quiet
def test_a_child_that_carries_on_keeps_the_values_but_has_its_own_shares(runtime):
    runtime.do("collect(0.4)")
    runtime.fork("region_reopen")
    runtime.do("burn(0.15)", "collect(0.05)")
    assert counters(runtime.pid)["sun.gc.collector.0.invocations"] == 2
    assert counters(runtime.pid)["sun.gc.cpu_time"] >= 450 * MS
    own = row("cpu", runtime)
    assert own["cpu_seconds"]["gc"] == pytest.approx(0.05, abs=0.01)
    assert own["gc_cpu_ratio"] < 0.3


@pytest.mark.quiet
def test_a_child_can_start_from_zero_with_the_same_handles(runtime):
    runtime.do("requests := make('counter_create', region, 'app.requests', EVENTS)",
               "sizes := make('histogram_create', region, 'app.size', BYTES, [10], 1)",
               "depth := make('variable_create', region, 'app.depth', EVENTS)",
               "call('variable_set', depth, 3)", "call('heap_add_allocated', main_heap(), 99)")
    work = ("call('counter_add', requests, 5)", "call('histogram_record', sizes, 7)")
    runtime.do(*work, "collect(0.2)", "collect()")
    runtime.fork("region_reopen")
    runtime.fork("region_reopen_from_zero")
    runtime.do(*work, "collect(0.02)")
    seen = counters(runtime.pid)
    assert [seen[f"app.{name}"] for name in ("requests", "size.count", "size.sum", "depth")] == [5, 1, 7, 3]
    assert (seen["sun.gc.collector.0.invocations"], seen["sun.gc.pause.count"]) == (1, 1)
    assert seen["sun.gc.heap.allocated"] == 0
    assert seen["sun.gc.pause.log.0"].startswith("1,0,") and " " not in seen["sun.gc.pause.log.0"]
    assert row("cpu", runtime)["cpu_seconds"]["gc"] == pytest.approx(0.02, abs=0.01)


def test_a_child_is_not_paused_by_a_thread_that_stayed_in_the_parent(runtime):
    runtime.do("on_thread(lambda: call('pause_begin', young, 'In the parent'))")
    runtime.fork("region_reopen")
    assert counters(runtime.pid)["sun.gc.pause.in_progress"] == 0
    runtime.do("collect()")
    assert counters(runtime.pid)["sun.gc.pause.count"] == 1


@pytest.mark.quiet
def test_the_gc_work_of_a_pool_that_is_no_gc_group_is_counted_once(runtime):
    runtime.do("pool := make('cpu_group_create', gc, 'helpers')",
               "options := ctypes.byref(CollectorOptions(pause_workers=pool))",
               "full := make('collector_create', gc, FULL, 'Compact', options)")
    # One thread of the pool calls the hooks, and another works while the main thread holds the pause.
    runtime.do("on_thread(lambda: (call('cpu_group_join', pool), burn(0.1), collect(0.05, collector=full)))",
               "call('pause_begin', full, 'Test')",
               "on_thread(lambda: (call('cpu_group_join', pool), burn(0.1)))", "call('pause_end', full)")
    seen = counters(runtime.pid)
    assert seen["sun.gc.cpu_time"] == pytest.approx(150 * MS, abs=15 * MS)
    assert seen["sun.gc.collector.1.cpu_time"] == seen["sun.gc.cpu_time"]
    assert seen["sun.threads.cpu_time.helpers"] == pytest.approx(100 * MS, abs=15 * MS)


def test_a_process_that_abandons_a_lost_pause_no_longer_reads_as_paused(runtime):
    runtime.do("call('pause_begin', young, 'Lost')")
    shown = counters(runtime.pid)["sun.gc.total_pause_time"]
    runtime.do("call('heap_abandon_pause', main_heap())")
    assert row("cpu", runtime, "100ms", 2)["pause_ratio"] == 0
    runtime.do("collect(0.01)")
    seen = counters(runtime.pid)
    assert seen["sun.gc.pause.count"] == 1
    assert seen["sun.gc.pause.abandoned_time"] >= shown
    assert seen["sun.gc.total_pause_time"] == seen["sun.gc.pause.abandoned_time"] + seen["sun.gc.pause.time"]


def test_a_space_that_was_never_reported_has_no_size(runtime):
    runtime.do("old := make('space_create', gc, OLD, 0, 0)")
    assert json.loads(pdstat("-gc", "--json", runtime.pid).stdout)["OU"] is None
    runtime.do("call('space_update', old, 2048, 4096)")
    assert json.loads(pdstat("-gc", "--json", runtime.pid).stdout)["OU"] == 2
    assert row("heap", runtime)["used_bytes"] == 2048
    runtime.do("make('space_create', gc, EDEN, 0, 0)")
    assert row("heap", runtime)["used_bytes"] is None


def follow_pauses(spawn, runtime):
    """A `pdstat pauses` that has printed one pause, and so is following."""
    follower = spawn(PDSTAT, "pauses", "--json", runtime.pid)

    def prints_a_pause():
        runtime.do("collect(cause='Early')")
        return select.select([follower.stdout], [], [], 1)[0]

    wait_until(prints_a_pause)
    return follower


def lines_before_last(follower):
    lines = iter(lambda: json.loads(follower.read_line()), None)
    return [line for line in itertools.takewhile(lambda line: line["cause"] != "Last", lines)
            if line["cause"] != "Early"]


def test_each_pause_is_a_line_of_its_own_with_the_heap_after_it(spawn, runtime):
    runtime.do("old := make('space_create', gc, OLD, 0, 0)",
               "full := make('collector_create', gc, FULL, 'Compact', None)")
    follower = follow_pauses(spawn, runtime)
    before, began = counters(runtime.pid)["sun.gc.pause.time"], time.time()
    runtime.do("[(call('pause_begin', full, f'Cause {n % 3}'), call('space_update', old, n, 1000),"
               " burn(0.0001), call('pause_end', full)) for n in range(200)]")
    total, ended = counters(runtime.pid)["sun.gc.pause.time"] - before, time.time()
    runtime.do("collect(cause='Last')")
    lines = lines_before_last(follower)
    assert [(line["collector"], line["cause"], line["count"], line["heap_after_bytes"])
            for line in lines] == [("Compact", f"Cause {n % 3}", 1, n) for n in range(200)]
    assert sum(line["seconds"] for line in lines) == pytest.approx(total / 1e9, abs=200e-6)
    assert began - 1 <= lines[0]["time"] <= lines[-1]["time"] <= ended + 1
    assert row("heap", runtime)["live_bytes"] == 199


def test_pauses_that_the_log_could_not_hold_are_one_line_that_says_how_many(spawn, runtime):
    follower = follow_pauses(spawn, runtime)
    before = counters(runtime.pid)["sun.gc.pause.time"]
    follower.send_signal(signal.SIGSTOP)
    runtime.do("[collect(0.0001) for _ in range(1000)]")
    total = counters(runtime.pid)["sun.gc.pause.time"] - before
    runtime.do("collect(cause='Last')")
    follower.send_signal(signal.SIGCONT)
    missed, *single = lines_before_last(follower)
    assert len(single) >= 240 and {line["count"] for line in single} == {1}
    # An early pause that the follower had yet to print is among those that it missed.
    assert 1000 <= missed["count"] + len(single) <= 1005
    assert missed["cause"] is None
    assert missed["seconds"] + sum(line["seconds"] for line in single) >= total / 1e9 - 300e-6


def test_the_views_add_up_heaps_and_mark_what_the_runtime_says_is_a_bound(runtime):
    runtime.do("call('gc_declare', gc, 0)", "call('gc_declare', gc, 1)",
               "worker := make('thread_heap_create', gc)",
               "[(call('space_update', make('heap_space', heap, OLD, 'code'), 10, 20),"
               " call('heap_set_max', heap, 100), call('heap_add_allocated', heap, 7))"
               " for heap in (main_heap(), worker)]",
               "collect(0.02, collector=make('heap_collector', worker, young))")
    cpu, heap = row("cpu", runtime), row("heap", runtime)
    assert cpu["stopped_seconds"] == 0
    assert cpu["cpu_seconds"]["gc"] >= 0.02 and cpu["bounds"]["gc_cpu_ratio"] == "lower"
    assert [heap[f"{size}_bytes"] for size in ("used", "committed", "max")] == [20, 40, 200]
    assert heap["allocated_bytes"] == 14
    assert heap["bounds"]["allocated_bytes"] == "lower"


def test_serve_exports_a_histogram_as_one(spawn, runtime):
    runtime.do("latency := make('histogram_create', region, 'app.latency', TICKS, [10**6, 250 * 10**6], 2)",
               "[call('histogram_record', latency, ms * 1_000_000) for ms in (1, 2, 250, 4000)]",
               "make('counter_create', region, 'app.other.count', EVENTS)")
    scrape = Exporter(spawn).scrape()
    buckets = scrape.by("le", "app_latency_seconds_bucket", pid=runtime.pid)
    assert buckets == {"0.001": 1, "0.25": 3, "+Inf": 4}
    assert scrape.value("app_latency_seconds_sum", pid=runtime.pid) == pytest.approx(4.253)
    assert {name for name in scrape.names_of(runtime.pid) if name.startswith("app_")} == {
        *(f"app_latency_seconds_{part}" for part in ("bucket", "sum", "count")), "app_other_count_total"}
    assert "# TYPE app_latency_seconds histogram" in scrape.text
    scrape.check_with_promtool()
