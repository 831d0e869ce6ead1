"""A JVM's saturation is the share of its peak throughput that it has reached, whatever sets that peak."""
import contextlib
import os

import pytest

from support.processes import wait_until
from support.service import cpu_row, new_cgroup, start_service
from support.throughput import (FLAT_OUT, Spell, assert_saturation_follows_throughput, measure, row_over,
                                warm_up)

SPELL = "500ms"  # a whole number of a quota's periods


@pytest.fixture
def spells(request):
    """How many spells to run at each share: more in a run that has the slow tests. Until the end, we and our
    children keep to two CPUs."""
    cpus = os.sched_getaffinity(0)
    if len(cpus) < 2:
        pytest.skip("needs two CPUs")
    os.sched_setaffinity(0, sorted(cpus)[:2])
    yield 25 if request.config.option.all else 8
    os.sched_setaffinity(0, cpus)


class Server:
    """A warm JVM that serves requests on two threads."""

    def __init__(self, spawn, collector="Serial", heap_mib=128, live_mib=20, think_micros=0,
                 gather_millis=20, version=None, flags=()):
        self.service = start_service(spawn, version, collector,
                                     [f"-Xms{heap_mib}m", f"-Xmx{heap_mib}m", *flags])
        self.pid = self.service.pid
        # Requests gather, since one that meets cold caches costs more than it does at the peak.
        for command in f"keep {live_mib}", f"think {think_micros}", f"batch {gather_millis}":
            self.service.ask(command)
        warm_up(self.run_spell)
        self.service.ask("serve 0 0")

    def serve(self, rate):
        self.service.ask(f"serve 2 {rate}")

    def run_spell(self, rate):
        self.serve(rate)
        # The first period does not count. It may hold quota that the spell before left over, or no requests.
        row_over(self.pid, "100ms")
        self.service.ask("rate")
        row = row_over(self.pid, SPELL)
        return Spell(float(self.service.ask("rate")), row)


def steady_server(spawn, collector):
    """One whose requests cost the same in every spell, as a share of the peak presumes.

    A spell holds many collections of each kind, and they do not depend on the speed of main memory, which a
    virtual machine shares with others. It wakes from rest as often as it does when a quota holds it back.
    """
    return Server(spawn, collector, heap_mib=32, live_mib=4, think_micros=20, gather_millis=100)


@contextlib.contextmanager
def quota(cores, *services):
    with new_cgroup() as cgroup:
        cgroup.set_quota(cores)
        for service in services:
            cgroup.add(service.pid)
        yield cgroup


@pytest.mark.quiet
@pytest.mark.parametrize("collector", ["Serial", *(pytest.param(name, marks=pytest.mark.slow)
                                                   for name in ("Parallel", "G1"))])
def test_alone(spawn, spells, collector):
    peak = assert_saturation_follows_throughput(steady_server(spawn, collector).run_spell, spells, 0.1)
    assert collector != "Serial" or peak.mean("cpu_ratio") < 0.8, "pauses on one thread should set the peak"


@pytest.mark.quiet
def test_beside_busy_neighbours(spawn, spells):
    server = Server(spawn)
    for _ in range(8):
        spawn("sh", "-c", "while :; do :; done")
    # A spell holds only a few collections here, so single spells differ more.
    peak = assert_saturation_follows_throughput(server.run_spell, spells + spells // 2, tolerance=0.15)
    assert peak.mean("cpu_ratio") < 0.3 < peak.mean("starved_ratio")
    assert peak.bounds() == {"estimate"}


@pytest.mark.quiet
@pytest.mark.root
@pytest.mark.parametrize("cores, collector", [
    (0.5, "Serial"), *(pytest.param(1.5, name, marks=pytest.mark.slow) for name in ("Serial", "G1"))])
def test_under_a_quota(spawn, spells, cores, collector):
    server = steady_server(spawn, collector)
    with quota(cores, server):
        peak = assert_saturation_follows_throughput(server.run_spell, spells, tolerance=0.1)
    assert peak.mean("cpu_limit") == cores


@pytest.mark.slow
@pytest.mark.quiet
@pytest.mark.root
def test_in_a_quota_that_two_others_use_up(spawn, spells):
    """A light load waits for the next period as long as a heavy one, so the figure is only a bound."""
    server, *others = (steady_server(spawn, "Serial") for _ in range(3))
    with quota(0.5, server, *others):
        for other in others:
            other.serve(FLAT_OUT)
        peak, below = measure(server.run_spell, spells)
    assert peak.mean() >= 0.9 and peak.mean("cpu_ratio") < 0.5 < peak.mean("starved_ratio")
    for level in below:
        assert level.mean() > level.reached
        assert level.bounds() <= {"upper", "estimate"}


@pytest.mark.slow
@pytest.mark.quiet
@pytest.mark.parametrize("version", [17, 21, 25])
def test_on_a_zgc_that_cannot_keep_up(spawn, tmp_path, spells, version):
    """ZGC collects more often than a light load needs, so below the peak the figure is not proportional."""
    log = tmp_path / "gc.log"
    server = Server(spawn, "ZGC", live_mib=50, version=version, flags=[f"-Xlog:gc:file={log}"])
    peak, (light, half) = measure(server.run_spell, spells)
    assert peak.mean() >= 0.9 and peak.mean() > half.mean() > light.mean()
    assert light.mean() < 0.7, "an autoscaler would take a light load for a heavy one"
    assert log.read_text().count("Allocation Stall (server)") > 10 * spells


@pytest.mark.root
def test_the_throttling_of_short_bursts_is_the_cgroups_own(spawn):
    service = start_service(spawn)
    with quota(0.05, service) as cgroup:  # less than it gets even on a busy machine
        wait_until(lambda: service.ask("spin 20 burst") and cgroup.throttled_seconds() > 0.1, "throttling")
        before, row, after = cgroup.throttled_seconds(), cpu_row(service.pid), cgroup.throttled_seconds()
    assert before - 1e-6 <= row["throttled_seconds"] <= after + 1e-6
