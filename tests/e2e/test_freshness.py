"""Whether a publisher has stalled is judged rightly, whatever its clocks and the reader's say."""
import itertools
import os
import threading
import time

import pytest

from support import regions
from support.hosts import Hosts, skip_if_sanitized
from support.paths import PDSTAT
from support.processes import run, wait_until

HOUR = 3600


def clock_shift(kind, seconds):
    """The command that runs another, under the same pid, with a clock that is off."""
    if kind == "time namespace":
        return ["unshare", "--time", "--monotonic", seconds]
    skip_if_sanitized("libfaketime cannot be preloaded")
    library = run("faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD").stdout.strip()
    return ["env", f"LD_PRELOAD={library}", f"FAKETIME={seconds:+}", "FAKETIME_DONT_FAKE_MONOTONIC=1"]


def is_called_stale(target, *wrapper):
    return "stale" in run(*wrapper, PDSTAT, "dump", target).stderr


@pytest.mark.root
@pytest.mark.parametrize("writer, reader", [
    (("wall clock", -HOUR), None),
    (("wall clock", HOUR), None),
    (("time namespace", HOUR), None),
    (None, ("time namespace", HOUR)),
], ids=str)
def test_a_shifted_clock_neither_fakes_nor_hides_a_stall(spawn, writer, reader):
    host = Hosts("api", spawn).start(*(clock_shift(*writer) if writer else []))
    wrapper = clock_shift(*reader) if reader else []
    assert host.ask("publish") == "ok"
    assert not is_called_stale(host.pid, *wrapper)
    regions.stop(host.pid)
    wait_until(lambda: run(*wrapper, PDSTAT, "dump", host.pid).stderr, "the stall to show", timeout=10)


@pytest.mark.parametrize("shift", [-HOUR, HOUR])
def test_a_region_of_release_0_1_0_is_judged_by_whether_it_ticks(tmp_path, shift):
    file = tmp_path / "hsperfdata_user" / "1"
    file.parent.mkdir()
    file.touch()
    stop = threading.Event()
    generations = itertools.count(2, 2)

    def tick():
        with file.open("r+b", buffering=0) as region:
            os.pwrite(region.fileno(), regions.region({
                "perfdata.generation": next(generations), "perfdata.period": 500_000_000,
                "perfdata.last_tick": time.time_ns() + shift * 10**9}), 0)

    def publish():
        while not stop.wait(0.01):
            tick()

    tick()
    publisher = threading.Thread(target=publish)
    publisher.start()
    try:
        assert not is_called_stale(file)
    finally:
        stop.set()
        publisher.join()
    assert is_called_stale(file)
