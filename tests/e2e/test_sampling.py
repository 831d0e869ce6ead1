"""Sampling keeps time, follows its region, and ends with the target or the pipe."""
import json
import os
import signal
import subprocess
import time

import pytest

from support import regions
from support.jvms import idle
from support.paths import BUILT_WORKLOADS, PDSTAT, SOURCE
from support.processes import pdstat, wait_until
from support.regions import hold, named, overwrite, saved

pytestmark = pytest.mark.sanitized

YOUNG = "sun.gc.collector.0.invocations"


def sample(spawn, *arguments):
    return spawn(PDSTAT, *arguments, stderr=subprocess.PIPE)


def ending(sampler):
    """The exit status and the one line on stderr."""
    status = sampler.wait(timeout=30)
    (line,) = sampler.stderr.read().decode().splitlines()
    return status, line


@pytest.mark.parametrize("how", ["kill", "exit"])
@pytest.mark.parametrize("interval", ["10ms", "3600s"])
def test_sampling_ends_with_a_target_that_nobody_has_reaped(spawn, how, interval):
    target = idle(spawn)
    sampler = sample(spawn, "-gcutil", target.pid, interval)
    sampler.read_line()
    target.kill() if how == "kill" else target.stdin.close()
    assert ending(sampler) == (0, f"pdstat: pid {target.pid}: the process has ended")
    assert target.pid not in regions.listed()
    assert "no such process" in regions.refused("-gc", target.pid)


@pytest.mark.root
def test_a_reused_pid_is_not_the_target(spawn):
    target = hold(spawn, named("First"))
    sampler = sample(spawn, "-gc", target.pid, 10)
    sampler.read_line()
    regions.stop(sampler.pid)
    started = time.monotonic()
    target.kill()
    target.wait()
    wait_until(lambda: time.monotonic() > started + 0.02, "the next tick of the clock of start times")
    with open("/proc/sys/kernel/ns_last_pid", "w") as last_pid:
        last_pid.write(str(target.pid - 1))
    assert hold(spawn, named("Second")).pid == target.pid
    sampler.send_signal(signal.SIGCONT)
    assert ending(sampler) == (0, f"pdstat: pid {target.pid}: the process has ended")


def test_sampling_ends_when_the_target_runs_another_program(spawn):
    target = hold(spawn, named("Before"))
    sampler = sample(spawn, "-gc", target.pid, 10)
    sampler.read_line()
    target.send("exec")
    status, line = ending(sampler)
    assert status == 0 and "publishes no counters" in line


@pytest.mark.parametrize("interval", ["0", "3600s"])
def test_sampling_ends_quietly_with_the_pipe(spawn, tmp_path, interval):
    sampler = sample(spawn, "-gc", saved(tmp_path, {}), interval)
    sampler.read_line()
    sampler.stdout.close()
    assert sampler.wait(timeout=30) == 0 and sampler.stderr.read() == b""


def test_output_that_is_lost_is_an_error(spawn, tmp_path):
    with open("/dev/full", "w") as full:
        status, line = ending(spawn(PDSTAT, "-gc", saved(tmp_path, {}), stdout=full, stderr=subprocess.PIPE))
    assert status == 1 and "No space left" in line


@pytest.mark.parametrize("by", ["pid", "path"])
def test_a_file_truncated_under_the_reader(spawn, by):
    target = hold(spawn, named("Victim"))
    sampler = sample(spawn, "-gc", target.pid if by == "pid" else target.path.as_uri(), 10)
    sampler.read_line()
    os.truncate(target.path, 0)
    status, line = ending(sampler)
    assert status == 1 and "truncated" in line
    assert regions.listed()[target.pid] == "-- process information unavailable"


def test_a_counter_that_appears_late_fills_its_column(spawn):
    target = hold(spawn, named("Late", early=1))
    table = sample(spawn, "-gcutil", "--json", target.pid, 10)
    raw = sample(spawn, "-name", "early,sun.gc", target.pid, 10)
    assert json.loads(table.read_line())["YGC"] is None and raw.read_line() == "early "
    overwrite(target.path, named("Late", early=1, **{YOUNG: 7}))
    wait_until(lambda: json.loads(table.read_line())["YGC"] == 7, "the column")
    wait_until(lambda: raw.read_line() == f"early {YOUNG} ", "the new header")
    assert raw.read_line() == "1 7"


@pytest.mark.quiet
def test_rows_stay_on_their_grid_after_a_delay(spawn, tmp_path):
    started_in_1970 = saved(tmp_path, {"sun.rt.createVmBeginTime": 0})
    sampler = sample(spawn, "-timestamp", "--csv", started_in_1970, "0.5s", 8)
    assert sampler.read_line() == "Timestamp"
    first = float(sampler.read_line())
    regions.stop(sampler.pid)
    wait_until(lambda: time.time() > first + 1.25, "two rows to be missed")
    sampler.send_signal(signal.SIGCONT)
    stamps = [float(line) - first for line in iter(sampler.read_line, None)]
    assert len(stamps) == 7 and stamps[1] > 1.35, "missed rows are skipped, not printed in a burst"
    off_grid = sorted(abs(stamp - round(stamp * 2) / 2) for stamp in stamps)
    assert off_grid[3] < 0.11, stamps


def test_a_region_that_is_starting_is_waited_for(spawn):
    target = hold(spawn, named("Starting"))
    with open(target.path, "r+b", buffering=0) as file:
        os.pwrite(file.fileno(), b"\0", 7)
        assert target.pid not in regions.listed()
        reader = sample(spawn, "dump", target.pid)
        wait_until(lambda: regions.state(reader.pid) == "S", "the reader to wait")
        os.pwrite(file.fileno(), b"\1", 7)
    assert reader.expect("sun.rt.javaCommand") and reader.wait() == 0


def test_stale_torn_and_overflowed_regions_are_flagged_once(spawn, tmp_path):
    old = {"perfdata.generation": 2, "perfdata.period": 10**8, "perfdata.last_tick": time.time_ns() - 10**10}
    stalled, torn = hold(spawn, old), hold(spawn, {**old, "perfdata.generation": 3})
    regions.stop(torn.pid)
    overflowed = saved(tmp_path, regions.region({}, overflow=96))
    for target, word in ((stalled.pid, "stale"), (torn.pid, "torn"), (overflowed, "96 bytes")):
        result = pdstat("-gc", target, 1, 3)
        assert result.stdout.count("\n") == 4 and result.stderr.count("\n") == 1 and word in result.stderr
        assert word in pdstat("dump", target).stderr
    assert pdstat("dump", saved(tmp_path, old)).stderr == ""
    refusal = pdstat("save", torn.pid, tmp_path / "torn", check=False)
    assert refusal.returncode == 1 and "no consistent copy" in refusal.stderr
    assert not (tmp_path / "torn").exists()


def test_a_publisher_with_a_period_of_one_millisecond_is_never_given_up_on(spawn):
    pid = spawn(BUILT_WORKLOADS / "fleet", 1, 1).expect("ready").split()[1]
    result = pdstat("-J-Djstat.showUnsupported=true", "-name", "perfdata.generation", pid, "0.1ms", 10_000)
    generations = {int(line) for line in result.stdout.splitlines()[1:]}
    assert len(generations) > 20 and all(generation % 2 == 0 for generation in generations)
    assert result.stderr == ""


def test_a_region_that_our_writer_saved_long_ago_opens_whole():
    """fleet.snap is what jstat 25 printed for it."""
    data = SOURCE / "tests" / "data"
    result = pdstat("-J-Djstat.showUnsupported=true", "-snap", "-v", (data / "fleet.hsperfdata").as_uri())
    assert (result.stdout, result.stderr) == ((data / "fleet.snap").read_text(), "")
