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

from support.processes import pdstat
from support.service import cpu_row, new_cgroup, start_service

SHARES = (0.2, 0.5)
SPELL = "500ms"  # a whole number of a quota's periods


@pytest.fixture(params=[4, pytest.param(25, marks=pytest.mark.slow)], ids="{} spells".format)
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


def assert_saturation_follows_throughput(service, spells, tolerance):
    """Returns the mean of each ratio flat out."""
    flat_out = [run_spell(service, 0)]
    reached = {share: [] for share in SHARES}
    shown = {share: [] for share in SHARES}
    for share in SHARES * spells:
        spell = run_spell(service, share * flat_out[-1].throughput)
        flat_out.append(run_spell(service, 0))
        reached[share].append(spell.throughput / mean(peak.throughput for peak in flat_out[-2:]))
        shown[share].append(spell.row["saturation"])
    at_peak = {name: mean(spell.row[name] for spell in flat_out)
               for name in ("saturation", "cpu_ratio", "starved_ratio", "cpu_limit")}
    figures = [(1, at_peak["saturation"]), *((mean(reached[share]), mean(shown[share])) for share in SHARES)]
    print("; ".join(f"{saturation:.2f} at {share:.2f} of the peak" for share, saturation in figures), at_peak)

    assert at_peak["saturation"] >= 0.9
    for share in SHARES:
        assert mean(reached[share]) == pytest.approx(share, abs=0.15), "the load was not the one asked for"
        assert mean(shown[share]) == pytest.approx(mean(reached[share]), abs=tolerance)
    return at_peak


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
    at_peak = assert_saturation_follows_throughput(warm_service(spawn, collector), spells, tolerance=0.1)
    assert collector != "Serial" or at_peak["cpu_ratio"] < 0.8, "pauses on one thread should set the peak"


@pytest.mark.quiet
def test_beside_busy_neighbours(spawn, spells):
    service = warm_service(spawn)
    for _ in range(8):
        spawn("sh", "-c", "while :; do :; done")
    at_peak = assert_saturation_follows_throughput(service, spells, tolerance=0.15)
    assert at_peak["cpu_ratio"] < 0.3 < at_peak["starved_ratio"]


@pytest.mark.quiet
@pytest.mark.root
@pytest.mark.parametrize("cores", [0.5, 1.5])
def test_under_a_quota(spawn, spells, cores):
    service = warm_service(spawn)
    with quota(cores, service):
        assert assert_saturation_follows_throughput(service, spells, tolerance=0.1)["cpu_limit"] == cores


@pytest.mark.quiet
@pytest.mark.root
def test_in_a_quota_that_two_others_use_up(spawn, spells):
    service, *others = (warm_service(spawn) for _ in range(3))
    with quota(0.5, service, *others):
        for other in others:
            other.ask("serve 2 0")
        at_peak = assert_saturation_follows_throughput(service, spells, tolerance=0.15)
    assert at_peak["cpu_ratio"] < 0.5 < at_peak["starved_ratio"]


@pytest.mark.quiet
@pytest.mark.parametrize("version", [25, *(pytest.param(old, marks=pytest.mark.slow) for old in (17, 21))])
def test_on_a_zgc_that_cannot_keep_up(spawn, tmp_path, spells, version):
    log = tmp_path / "gc.log"
    flags = ["-Xms128m", "-Xmx128m", f"-Xlog:gc:file={log}"]
    service = warm_service(spawn, "ZGC", flags, version, live_mib=50)
    assert_saturation_follows_throughput(service, spells, tolerance=0.15)
    assert log.read_text().count("Allocation Stall (server)") > 10 * spells


@pytest.mark.root
def test_the_throttling_of_short_bursts_is_the_cgroups_own(spawn):
    service = start_service(spawn)
    with quota(0.5, service) as cgroup:
        for _ in range(3):
            service.ask("spin 200 burst")
        before, row, after = cgroup.throttled_seconds(), cpu_row(service.pid), cgroup.throttled_seconds()
    assert before > 0 and before - 1e-6 <= row["throttled_seconds"] <= after + 1e-6
