"""`pdstat pauses` against the JVM's own log."""
import csv
import re
import signal
import subprocess
import time

import pytest

from support import jdks
from support.paths import PDSTAT
from support.processes import counters, pdstat, wait_until
from support.regions import refused
from support.scripted import ScriptedRuntime
from support.watched import JsonStream, memory_cgroup, start_allocator, wait_for_first_sample

MIB = 2**20
STOP_THE_WORLD = [pair for pair in jdks.EVERY_COLLECTOR if pair[1] in ("Serial", "Parallel", "G1")]
COUNTED_ZGC = [pair for pair in jdks.EVERY_COLLECTOR if "ZGC" in pair[1] and pair[0] >= 17]
ONLY_SAFEPOINTS = [pair for pair in jdks.EVERY_COLLECTOR
                   if pair[1] == "Shenandoah" or pair in [(11, "ZGC"), (8, "G1")]]


def follow(spawn, jvm):
    """A stream that has shown one safepoint, and so is known to be following."""
    stream = JsonStream(spawn, "pauses", jvm.process.pid)
    wait_for_first_sample(stream.process)
    jvm.process.ask("stacks")
    stream.next()
    return stream


def collections(jvm):
    return sum(count for name, count in counters(jvm.process.pid).items() if name.endswith(".invocations"))


def watch(spawn, jvm, command, count):
    """The lines, the log's pauses of the same time, and standard error, for that many pauses."""
    jvm.process.ask("keep 12 1000")
    jvm.beans.read()  # which allocates much the first time
    stream = follow(spawn, jvm)
    jvm.settle()
    began, time_of_day, enough = jvm.beans.read()["uptime"], time.time(), collections(jvm) + count
    jvm.process.ask(command)
    wait_until(lambda: collections(jvm) >= enough, "the pauses", timeout=120)
    jvm.process.ask("hold")
    jvm.process.ask("gc")
    jvm.settle()
    stream.process.send_signal(signal.SIGINT)
    errors = stream.finish()
    jvm.end()
    lines = [row for row in stream.rows if row["time"] > time_of_day - 0.1]
    return lines, [pause for pause in jvm.pauses if pause.end > began - 0.1], errors


def in_step_with(log, lines):
    """Each line with the log's pauses that it stands for."""
    rest = iter(log)
    pairs = [(line, [next(rest) for _ in range(line["count"])]) for line in lines]
    assert not list(rest)
    return pairs


def kind_of(line):
    name = line["collector"]
    return "cycle" if re.search("Concurrent|phases", name) else "full" if re.search("Old|MarkSweep",
                                                                                    name) else "young"


@pytest.mark.quiet
@pytest.mark.parametrize("version, collector", [
    pytest.param(*pair, marks=() if pair == (25, "Parallel") else pytest.mark.slow)
    for pair in STOP_THE_WORLD])
def test_each_pause_is_a_line_as_in_the_log(spawn, tmp_path, version, collector):
    # Eden is about 8 MiB, so some 18 collections a second.
    jvm = start_allocator(spawn, tmp_path, version, collector, "-Xms200m", "-Xmx200m", "-Xmn10m",
                          "-XX:SurvivorRatio=8", "-XX:-UseAdaptiveSizePolicy", "-XX:+AlwaysPreTouch",
                          in_detail=False)
    rows, log, _ = watch(spawn, jvm, "go 140 1000", 220)
    lines = [row for row in rows if row["kind"] == "gc"]
    counted = [pause for pause in log if (version, pause.kind) != (8, "cycle")]
    pairs = [pair for kind in ("young", "full", "cycle") for pair in in_step_with(
        [pause for pause in counted if pause.kind == kind],
        [line for line in lines if kind_of(line) == kind])]
    assert {"young", "full"} <= {pause.kind for pause in counted}

    first_burst_ends = lines[0]["time"] + 0.5
    steady = [(line, pauses) for line, pauses in pairs if line["time"] > first_burst_ends]
    single = [(line, pauses[0]) for line, pauses in steady if line["count"] == 1]
    exact = [line for line, pause in single
             if line["seconds"] == pytest.approx(pause.seconds, rel=0.02, abs=0.0002)]
    assert len(exact) >= 0.99 * sum(line["count"] for line, _ in steady) > 180
    for line, pause in single:
        assert line["cause"] in (None, pause.cause), (line, pause)
        if line["heap_after_bytes"] and "heap_after_bytes" not in line.get("bounds", {}) and pause.heap_after:
            assert line["heap_after_bytes"] == pytest.approx(pause.heap_after, abs=1.5 * MIB), (line, pause)
    with_cause = [line["cause"] for line, pause in single if pause.cause]
    assert sum(map(bool, with_cause)) >= 0.9 * len(with_cause)
    assert sum(bool(line["heap_after_bytes"]) for line, _ in single) >= 0.75 * len(single)
    # The log's clock starts with the JVM, and ours is the time of day.
    offsets = [line["time"] - pause.end for line, pause in single if "time" not in line.get("bounds", {})]
    assert max(offsets) - min(offsets) < 0.03


@pytest.mark.quiet
@pytest.mark.parametrize("version, collector", jdks.matrix(COUNTED_ZGC))
def test_zgc_has_an_exact_count_and_total(spawn, tmp_path, version, collector):
    jvm = start_allocator(spawn, tmp_path, version, collector, "-Xmx96m", "-XX:-ZProactive")
    rows, log, _ = watch(spawn, jvm, "go 200 1000", 24)
    lines = [row for row in rows if row["kind"] == "gc"]
    assert sum(line["count"] for line in lines) == len(log) >= 24
    assert sum(line["seconds"] for line in lines) == pytest.approx(sum(pause.seconds for pause in log),
                                                                   rel=0.02, abs=0.001)
    assert all(line["cause"] is None for line in lines)


@pytest.mark.parametrize("version, collector", jdks.matrix(ONLY_SAFEPOINTS))
def test_pauses_that_no_counter_has_show_as_safepoints(spawn, tmp_path, version, collector):
    jvm = start_allocator(spawn, tmp_path, version, collector, "-Xmx128m", "-XX:+ExplicitGCInvokesConcurrent")
    rows, log, errors = watch(spawn, jvm, "gc", 0)
    assert "only as safepoints" in errors
    uncounted = [pause for pause in log if pause.kind == "cycle"]
    safepoints = [row for row in rows if row["kind"] == "safepoint"]
    assert sum(row["count"] for row in safepoints) >= len(uncounted) >= 2
    assert sum(row["seconds"] for row in safepoints) >= sum(pause.seconds for pause in uncounted)


def test_a_safepoint_is_a_line_of_its_own_kind(spawn, tmp_path):
    jvm = start_allocator(spawn, tmp_path, 25, "Serial", "-Xmx128m")
    stream = follow(spawn, jvm)
    jvm.process.ask("stacks")
    stream.process.send_signal(signal.SIGTERM)
    summary = stream.finish()
    jvm.end()
    dumps = [stop for stop in jvm.safepoints if stop.name == "ThreadDump"]
    for line, logged in zip(reversed(stream.rows), reversed(dumps)):
        assert (line["kind"], line["collector"], line["cause"], line["count"]) == ("safepoint", None, None, 1)
        assert line["seconds"] == pytest.approx(logged.seconds, rel=0.02, abs=0.0002)
    assert len(stream.rows) >= 2 and re.search(rf"safepoint +{len(stream.rows)} ", summary)


@pytest.fixture
def collecting(spawn, tmp_path):
    jvm = start_allocator(spawn, tmp_path, 25, "Serial", "-Xmx64m", "-Xmn10m")
    jvm.process.ask("go 200 1000")
    return jvm.process


def output_with_some_pauses(spawn, *arguments):
    view = spawn(PDSTAT, "pauses", *arguments, stderr=subprocess.DEVNULL)
    lines = []
    while sum("Copy" in line for line in lines) < 10:
        lines.append(view.read_line())
    view.terminate()
    lines += iter(view.read_line, None)
    assert view.wait() == 0
    return lines


def test_the_table_ends_with_a_summary_of_its_lines(spawn, collecting):
    lines, summary = "\n".join(output_with_some_pauses(spawn, "Allocator")).split("\n\n")
    assert lines.split()[:6] == ["TIME", "COLLECTOR", "LENGTH", "COUNT", "HEAP", "CAUSE"]
    copies = re.findall(r"\d\d:\d\d:\d\d\.\d{3} Copy +([\d.]+)ms +(\d+)", lines)
    assert summary.split()[:6] == ["COLLECTOR", "COUNT", "TOTAL", "MEDIAN", "99TH", "LONGEST"]
    count, total, median, high, longest = map(float, re.findall(r"[\d.]+", re.search(r"Copy.*", summary)[0]))
    assert count == sum(int(merged) for _, merged in copies) > 0
    assert total == pytest.approx(sum(float(millis) for millis, _ in copies), abs=0.001 * count)
    assert median <= high <= longest == max(float(millis) for millis, _ in copies)


def test_csv_has_the_members_of_json(spawn, collecting):
    rows = list(csv.DictReader(output_with_some_pauses(spawn, "--csv", collecting.pid)))
    assert rows and rows[0].keys() == {"pid", "time", "kind", "collector", "cause", "seconds", "count",
                                       "heap_after_bytes", "bounds"}


@pytest.mark.parametrize("duration", ["0.3s", "300MS"])
def test_a_duration_ends_the_watch_with_a_summary(spawn, duration):
    pid = ScriptedRuntime(spawn).pid
    began = time.monotonic()
    assert pdstat("pauses", pid, duration).stdout == "No pauses.\n"
    assert time.monotonic() - began >= 0.3


def test_what_has_no_pauses_to_follow_is_refused(collecting, tmp_path):
    assert "as in 10s" in refused("pauses", collecting.pid, "10")
    pdstat("save", collecting.pid, tmp_path / "saved")
    assert "running process" in refused("pauses", tmp_path / "saved")


@pytest.mark.root
@pytest.mark.parametrize("view", [["pauses"], ["cpu", "100ms"], ["heap", "100ms"]],
                         ids=lambda words: words[0])
@pytest.mark.parametrize("runs_out", [True, False])
def test_a_stream_says_whether_an_oom_kill_ended_its_target(spawn, tmp_path, view, runs_out):
    with memory_cgroup(128 * MIB) as cgroup:
        jvm = start_allocator(spawn, tmp_path, 25, "Serial", "-Xmx512m", "-Xmn4m", prefix=cgroup.prefix)
        stream = spawn(PDSTAT, view[0], jvm.process.pid, *view[1:], stderr=subprocess.PIPE)
        jvm.process.ask("go 50 1000")
        stream.read_line()
        jvm.process.send("keep 300 1000") if runs_out else jvm.process.kill()
        assert stream.wait(timeout=60) == 0
        assert f"its cgroup counted {'an' if runs_out else 'no'} OOM kill" in stream.stderr.read().decode()
