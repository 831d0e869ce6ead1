"""Saturation is the share of its peak throughput that a service has reached, whatever sets that peak.

A machine's speed drifts, so spells at a share of the peak alternate with spells flat out, and each is
compared with the two around it. The number of spells is fixed, and all of them count. `-s` shows the errors.
"""
import contextlib
import json
import os
from dataclasses import dataclass
from statistics import mean

import pytest

from support.processes import pdstat, wait_until
from support.service import cpu_row, new_cgroup, start_service

SHARES = (0.2, 0.5)
SPELL = "500ms"  # a whole number of a quota's periods


@pytest.fixture(params=[5, pytest.param(25, marks=pytest.mark.slow)], ids="{} spells".format)
def spells(request):
    """How many spells to run at each share. Until the end, we and our children keep to two CPUs."""
    cpus = os.sched_getaffinity(0)
    if len(cpus) < 2:
        pytest.skip("needs two CPUs")
    os.sched_setaffinity(0, sorted(cpus)[:2])
    yield request.param
    os.sched_setaffinity(0, cpus)


@dataclass
class Spell:
    throughput: float
    row: dict


def run_spell(service, rate, length=SPELL):
    """A rate of zero is flat out."""
    service.ask(f"serve 2 {rate}")
    service.ask("rate")
    row = json.loads(pdstat("cpu", "--json", service.pid, length, 2).stdout.splitlines()[-1])
    return Spell(float(service.ask("rate")), row)


def warm_service(spawn, collector="Serial", flags=("-Xms128m", "-Xmx128m"), version=None, live_mib=20):
    service = start_service(spawn, version, collector, flags)
    service.ask(f"keep {live_mib}")
    service.ask("batch 20")  # a request that meets cold caches costs more than it does at the peak
    run_spell(service, 0, "1s")
    service.ask("serve 0 0")
    return service


@dataclass
class Level:
    """The spells at one load, and the mean share of the peak that they reached."""
    reached: float
    rows: list

    def mean(self, member="saturation"):
        return mean(row[member] for row in self.rows)


def measure(service, spells):
    """The level flat out, and those below it."""
    flat_out = [run_spell(service, 0)]
    reached, rows = ({share: [] for share in SHARES} for _ in range(2))
    for share in SHARES * spells:
        spell = run_spell(service, share * flat_out[-1].throughput)
        flat_out.append(run_spell(service, 0))
        reached[share].append(spell.throughput / mean(peak.throughput for peak in flat_out[-2:]))
        rows[share].append(spell.row)
    peak = Level(1, [spell.row for spell in flat_out])
    below = [Level(mean(reached[share]), rows[share]) for share in SHARES]
    print("; ".join(f"{level.mean():.2f} at {level.reached:.2f} of the peak" for level in [peak, *below]))
    assert [level.reached for level in below] == pytest.approx(SHARES, abs=0.15), "another load was reached"
    return peak, below


def assert_saturation_follows_throughput(service, spells, tolerance):
    """Returns the level flat out."""
    peak, below = measure(service, spells)
    assert peak.mean() >= 0.9
    for level in below:
        assert level.mean() == pytest.approx(level.reached, abs=tolerance)
    return peak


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
    peak = assert_saturation_follows_throughput(warm_service(spawn, collector), spells, tolerance=0.1)
    assert collector != "Serial" or peak.mean("cpu_ratio") < 0.8, "pauses on one thread should set the peak"


@pytest.mark.quiet
def test_beside_busy_neighbours(spawn, spells):
    service = warm_service(spawn)
    for _ in range(8):
        spawn("sh", "-c", "while :; do :; done")
    # A spell holds only a few collections here, so single spells differ more.
    peak = assert_saturation_follows_throughput(service, 2 * spells, tolerance=0.15)
    assert peak.mean("cpu_ratio") < 0.3 < peak.mean("starved_ratio")


@pytest.mark.quiet
@pytest.mark.root
@pytest.mark.parametrize("cores, collector",
                         [(0.5, "Serial"), (1.5, "Serial"), pytest.param(1.5, "G1", marks=pytest.mark.slow)])
def test_under_a_quota(spawn, spells, cores, collector):
    service = warm_service(spawn, collector)
    with quota(cores, service):
        peak = assert_saturation_follows_throughput(service, spells, tolerance=0.1)
    assert peak.mean("cpu_limit") == cores


@pytest.mark.quiet
@pytest.mark.root
def test_in_a_quota_that_two_others_use_up(spawn, spells):
    """A light load waits for the next period as long as a heavy one, so the figure is only a bound."""
    service, *others = (warm_service(spawn) for _ in range(3))
    with quota(0.5, service, *others):
        for other in others:
            other.ask("serve 2 0")
        peak, below = measure(service, spells)
    assert peak.mean() >= 0.9 and peak.mean("cpu_ratio") < 0.5 < peak.mean("starved_ratio")
    for level in below:
        assert level.mean() > level.reached
        assert {row["bounds"]["saturation"] for row in level.rows} <= {"upper", "estimate"}


@pytest.mark.quiet
@pytest.mark.parametrize("version", [25, *(pytest.param(old, marks=pytest.mark.slow) for old in (17, 21))])
def test_on_a_zgc_that_cannot_keep_up(spawn, tmp_path, spells, version):
    """ZGC collects more often than a light load needs, so below the peak the figure is not proportional."""
    log = tmp_path / "gc.log"
    flags = ["-Xms128m", "-Xmx128m", f"-Xlog:gc:file={log}"]
    service = warm_service(spawn, "ZGC", flags, version, live_mib=50)
    peak, (light, half) = measure(service, spells)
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
