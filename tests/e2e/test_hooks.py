"""What readers make of a runtime that calls the GC hooks."""
import json

import pytest

from support.processes import counters, pdstat
from support.scripted import ScriptedRuntime

MS = 1_000_000


@pytest.fixture
def runtime(spawn):
    return ScriptedRuntime(spawn)


def row(view, runtime, *timing):
    return json.loads(pdstat(view, "--json", runtime.pid, *timing).stdout.splitlines()[-1])


def test_a_child_that_carries_on_keeps_the_values_but_has_its_own_shares(runtime):
    runtime.do("collect(0.4)")
    runtime.fork("region_reopen")
    runtime.do("burn(0.15)", "collect(0.05)")
    assert counters(runtime.pid)["sun.gc.collector.0.invocations"] == 2
    assert counters(runtime.pid)["sun.gc.cpu_time"] >= 450 * MS
    assert counters(runtime.pid)["sun.inherited.sun.gc.cpu_time"] == pytest.approx(400 * MS, abs=10 * MS)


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


def test_the_gc_work_of_a_pool_that_is_no_gc_group_is_counted_once(runtime):
    runtime.do("pool := make('cpu_group_create', gc, 'helpers')",
               "options := ctypes.byref(CollectorOptions(pause_workers=pool))",
               "full := make('collector_create', gc, FULL, 'Compact', options)")
    # One thread of the pool calls the hooks, and another works while the main thread holds the pause.
    runtime.do("on_thread(lambda: (call('cpu_group_join', pool), burn(0.1), collect(0.05, collector=full)))",
               "call('pause_begin', full, 'Test')", "on_thread(lambda: (call('cpu_group_join', pool), burn(0.1)))",
               "call('pause_end', full)")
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
