"""The alerts, on what `pdstat serve` gave for a real Tomcat, with time stretched to that of a real leak."""
import re
import time

import pytest

from support.exporter import Exporter
from support.prometheus import RULES, check_rules, stretched
from support.tomcat import Tomcat

# Seconds stand for an hour here, so a short wait for the CPU would become minutes without growth.
pytestmark = pytest.mark.quiet

# In so small a heap, G1 would let the young generation grow until there is no room to copy its survivors to.
FLAGS = ["-Xmx64m", "-Xms64m", "-XX:+ExitOnOutOfMemoryError", "-XX:+UnlockExperimentalVMOptions",
         "-XX:G1MaxNewSizePercent=20"]
FULL_COLLECTIONS = {"G1": "G1 Old Generation", "Serial": "MarkSweepCompact", "Parallel": "PS MarkSweep"}
COLLECTORS = ["G1", *(pytest.param(name, marks=pytest.mark.slow) for name in ("Serial", "Parallel"))]
HOUR = 3600


def selector(metric, label=""):
    return f'{metric}{{service_name="shop"{label and ","}{label}}}'


AFTER_GC = selector("jvm_memory_used_after_gc_bytes", 'area="heap"')
MAXIMUM = selector("jvm_memory_max_bytes", 'area="heap"')
READINGS = selector("jvm_memory_live_readings_total")
ALLOCATED = selector("jvm_memory_allocated_bytes_total")


def record(spawn, tomcat, query, is_over=lambda values: False):
    """The moments of a Tomcat under load, until it dies or `is_over` says so of the latest values."""
    names = {*re.findall(r"\b(?:jvm|process)_\w+", RULES.read_text()), "jvm_gc_collection_seconds_count",
             "jvm_memory_live_readings_total", "jvm_memory_allocated_bytes_total"}
    line = re.compile(rf'^({"|".join(names)})\{{pid="{tomcat.pid}",name="[^"]*",(.*) (\S+)$', re.M)
    exporter = Exporter(spawn)
    load = tomcat.start_load(600, query)
    moments = []
    while tomcat.process.poll() is None and not (moments and is_over(moments[-1][1])):
        assert load.poll() is None
        found = line.findall(exporter.get("/metrics").decode())
        if values := {f"{name}{{{labels}": float(value) for name, labels, value in found}:
            moments.append((time.monotonic(), values))
        time.sleep(0.04)
    return [(moment - moments[0][0], values) for moment, values in moments]


def has_fired(alert):
    return f'max(max_over_time(ALERTS{{alertname="{alert}",alertstate="firing",service_name="shop"}}[1d]))'


@pytest.mark.parametrize("collector", COLLECTORS)
def test_a_leak_alerts_in_time(spawn, tmp_path, collector):
    tomcat = Tomcat(spawn, tmp_path / "shop", collector=collector, flags=FLAGS)
    moments = record(spawn, tomcat, "leak=3000")
    assert "OutOfMemoryError" in tomcat.process.expect("Terminating due to")

    def when(series, least):
        return next(moment for moment, values in moments if values.get(series, 0) >= least)

    end, maximum = moments[-1][0], moments[0][1][MAXIMUM]
    half_full = when(AFTER_GC, 0.5 * maximum)
    first_full = when(selector("jvm_gc_collection_seconds_count", f'gc="{FULL_COLLECTIONS[collector]}"'), 1)
    # The whole takes an hour or more, and so does the growth at its pace past the middle, whatever else the
    # machine was doing before and after.
    factor = max(HOUR / end, 0.35 * HOUR / (when(AFTER_GC, 0.85 * maximum) - half_full))
    check_rules(tmp_path, stretched(moments, factor), [
        (factor * when(READINGS, 3), has_fired("LiveSetFillingHeap"), None),
        (factor * (first_full if collector == "G1" else end), has_fired("LiveSetFillingHeap"), 1),
        (factor * half_full, has_fired("GcDeathSpiral"), None),
        (factor * end - 120, has_fired("GcDeathSpiral"), 1)])


@pytest.mark.parametrize("collector", COLLECTORS)
def test_a_cache_that_has_filled_and_levelled_off_does_not(spawn, tmp_path, collector):
    tomcat = Tomcat(spawn, tmp_path / "shop", collector=collector, flags=FLAGS)
    # The cache is full after about a seventh of this allocation, and then keeps replacing its entries.
    moments = record(spawn, tomcat, "cache=28", lambda values: values.get(ALLOCATED, 0) > 3 << 30)
    end, last = moments[-1]
    assert last[READINGS] >= 3 and last[selector("jvm_memory_live_bytes")] > last[MAXIMUM] / 2
    check_rules(tmp_path, stretched(moments, HOUR / end), [(HOUR, has_fired("LiveSetFillingHeap"), None)])
