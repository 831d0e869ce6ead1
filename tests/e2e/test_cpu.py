"""`pdstat cpu`: its output, limits, and targets that are no JVM."""
import csv
import json
import os
import re
import signal
import sys
import time
from pathlib import Path

import pytest

from support import jdks
from support.exporter import fleet
from support.hosts import start_guile
from support.paths import BUILT_WORKLOADS, PDSTAT, SOURCE
from support.processes import counters, pdstat, run, wait_until
from support.regions import FREQUENCY, hold, named, overwrite, refused, region, saved
from support.service import CpuStream, cpu_row, new_cgroup, start_service, two_cpus

RATIOS = ("cpu_ratio", "pause_ratio", "stopped_ratio", "gc_cpu_ratio", "starved_ratio", "saturation")
RENAMING = ["env", f"LD_PRELOAD={BUILT_WORKLOADS}/librename_threads.so"]


@pytest.fixture
def busy(spawn):
    service = start_service(spawn)
    service.ask("keep 30")
    service.ask("gc")
    service.ask("serve 1 500")
    return service


def test_json_has_the_documented_members(busy):
    before = time.time()
    rows = [json.loads(line) for line in pdstat("cpu", "--json", busy.pid, "100ms", 3).stdout.splitlines()]
    assert len(rows) == 3
    for row in rows:
        assert row.keys() - {"bounds"} == {
            "pid", "time", "cpu_seconds", "pause_seconds", "pause_is_upper_bound", "pause_in_progress",
            "stopped_seconds", "throttled_seconds", "cpu_limit", *RATIOS}
        assert row["pid"] == busy.pid and before - 0.001 <= row["time"] <= time.time()
        assert row["stopped_seconds"] >= row["pause_seconds"] > 0


def test_ratios_cover_the_last_interval(spawn, busy):
    stream = CpuStream(spawn, busy.pid, "1s")
    first, second = stream.rows[0], stream.next()
    gc, process = (second["cpu_seconds"][key] - first["cpu_seconds"][key] for key in ("gc", "process"))
    elapsed = second["time"] - first["time"]
    paused, so_far = second["pause_seconds"] - first["pause_seconds"], first["cpu_seconds"]
    assert first["gc_cpu_ratio"] == pytest.approx(so_far["gc"] / so_far["process"], abs=1e-3)
    assert second["gc_cpu_ratio"] == pytest.approx(gc / process, abs=1e-3)
    assert second["cpu_ratio"] == pytest.approx(process / elapsed / second["cpu_limit"], rel=0.05)
    assert second["pause_ratio"] == pytest.approx(paused / elapsed, rel=0.05, abs=1e-5)


def test_the_table_is_aligned(busy):
    """The banner and the header come again whenever a column has to grow."""
    text = pdstat("cpu", busy.pid, "50ms", 3).stdout
    before, *blocks = (block.splitlines() for block in re.split(r"^(?=.*CPU seconds)", text, flags=re.M))
    assert not before and sum(len(block) - 2 for block in blocks) == 3
    for banner, header, *rows in blocks:
        assert header.split()[:12] == ["TIME", "CORES", "SAT%", "CPU%", "PAUSE%", "GC%", "PAUSED", "STOP%",
                                       "STARVE%", "THROTTLED", "process", "gc"]
        assert {len(line) for line in [banner, *rows]} == {len(header)}
        assert {len(row.split()) for row in rows} == {len(header.split())}
    widths = [len(block[0]) for block in blocks]
    assert widths == sorted(set(widths))


def test_csv_leaves_unknown_cells_empty(busy):
    rows = list(csv.DictReader(pdstat("cpu", "--csv", busy.pid, "50ms", 3).stdout.splitlines()))
    assert len(rows) == 3
    for row in rows:
        assert int(row["pid"]) == busy.pid and row["pause_in_progress"] in ("true", "false")
        assert 0 < float(row["gc_parallel_workers_cpu_seconds"]) < float(row["gc_cpu_seconds"])
        assert row["gc_workers_cpu_seconds"] == ""


def test_bad_arguments_get_one_line():
    assert "TARGET" in refused("cpu")
    assert "--csv" in refused("cpu", "--json", "--csv", os.getpid())
    assert "no counters" in refused("cpu", os.getpid())


def test_the_stream_ends_with_its_target(spawn, busy):
    stream = CpuStream(spawn, busy.pid, "50ms")
    busy.kill()
    assert stream.process.wait(timeout=60) == 0


def test_application_threads_with_gc_names_are_not_counted(spawn):
    service = start_service(spawn)
    stream = CpuStream(spawn, service.pid, "50ms")
    for name in "VM Thread", "GC Thread#0", "GC Thread#77", "G1 Service", "G1 Main Marker", "ZWorker#0":
        service.ask(f"spin 200 {name}")
    done = time.time()
    for row in stream.until(lambda row: row["time"] > done + 0.3), cpu_row(service.pid):
        assert row["cpu_seconds"]["process"] > 1.2 and row["cpu_seconds"]["gc"] < 0.1


def test_late_gc_threads_are_found_among_many_with_no_descriptor_for_each(spawn):
    service = start_service(spawn, collector="Parallel", flags=["-Xmx512m", "-XX:ParallelGCThreads=8"])
    stream = CpuStream(spawn, service.pid, "50ms")
    for command in "park 2000", "flicker 200", "keep 100", "gc", "gc", "gc":
        service.ask(command)
    first, done = cpu_row(service.pid), time.time()
    followed = stream.until(lambda row: row["time"] > done + 0.3)
    least, ours, most = (row["cpu_seconds"]["gc_parallel_workers"]
                         for row in (first, followed, cpu_row(service.pid)))
    assert 0 < least * 0.95 <= ours <= most * 1.05
    assert len(os.listdir(f"/proc/{stream.process.pid}/fd")) < 10


def test_threads_without_names_leave_the_groups_unknown(spawn):
    jvm = hold(spawn, named("Old", **{"sun.gc.policy.name": "ParScav:MSC", "sun.gc.collector.0.time": 10**6}))
    row = cpu_row(jvm.pid)
    assert row["cpu_seconds"].pop("process") > 0
    assert row["cpu_seconds"] == dict.fromkeys(["gc", "gc_parallel_workers", "vm", "jit_compiler"])
    assert row["gc_cpu_ratio"] is None and row["pause_seconds"] == 0.001


def test_gc_cpu_is_unknown_where_the_workers_have_no_names(spawn):
    service = start_service(spawn, 8, "Parallel", prefix=[*RENAMING, "UNNAMED=ParGC"])
    service.ask("gc")
    row = cpu_row(service.pid)
    assert row["cpu_seconds"]["vm"] > 0
    assert row["cpu_seconds"]["gc"] is row["cpu_seconds"]["gc_parallel_workers"] is None
    assert row["gc_cpu_ratio"] is None


def test_the_shortened_thread_names_of_jdk_26_are_known(spawn):
    service = start_service(spawn, 25, "Shenandoah", prefix=RENAMING)
    for command in "keep 40", "gc", "gc":
        service.ask(command)
    clocks = {task: int((task / "schedstat").read_text().split()[0]) / 1e9
              for task in Path(f"/proc/{service.pid}/task").iterdir()
              if (task / "comm").read_text() == "Shenand..eads#0\n"}
    cpu = cpu_row(service.pid)["cpu_seconds"]
    assert cpu["gc"] > cpu["gc_workers"] >= sum(clocks.values()) - 1e-6 > 0.01
    assert cpu["gc_control"] > 0 and cpu["jit_compiler"] > 0


@pytest.mark.parametrize("threads, bound", [(2, None), (4, "lower")])
def test_compiler_time_is_a_lower_bound_where_idle_compiler_threads_end(spawn, threads, bound):
    row = cpu_row(start_service(spawn, flags=["-Xmx64m", f"-XX:CICompilerCount={threads}"]).pid)
    assert row["cpu_seconds"]["jit_compiler"] > 0
    assert row.get("bounds", {}).get("cpu_seconds.jit_compiler") == bound


def test_a_saved_file_gives_what_was_published(spawn, tmp_path):
    for collector, knows_gc in ("G1", True), ("ZGC", False):
        service = start_service(spawn, 25, collector)
        service.ask("gc")
        pdstat("save", service.pid, tmp_path / collector)
        row, published = cpu_row(tmp_path / collector), counters(tmp_path / collector)
        assert row["cpu_seconds"]["vm"] == pytest.approx(published["sun.threads.cpu_time.vm"] / 1e9, abs=1e-6)
        assert (row["cpu_seconds"]["gc"] is not None) == knows_gc
        assert row["pid"] is row["cpu_seconds"]["process"] is row["cpu_limit"] is row["saturation"] is None


def test_a_group_cannot_pass_for_a_total(tmp_path):
    region = {"perfdata.generation": 0, **FREQUENCY, "sun.threads.cpu_time.gc": 10**9,
              "sun.threads.cpu_time.\x1b[2J": 0}
    assert cpu_row(saved(tmp_path, region))["cpu_seconds"]["gc"] is None
    assert "\x1b" not in pdstat("cpu", saved(tmp_path, region)).stdout


def test_a_region_without_gc_counters_has_unknown_gc_figures(spawn):
    row = cpu_row(hold(spawn, {"perfdata.generation": 0, **named("plain")}).pid)
    assert row["cpu_seconds"]["gc"] is row["pause_seconds"] is None
    assert row["gc_cpu_ratio"] is row["saturation"] is None
    assert row["cpu_seconds"]["process"] > 0 and row["cpu_ratio"] > 0


def test_guile_gives_its_published_counters(spawn):
    guile = start_guile(spawn)
    wait_until(lambda: pdstat("cpu", guile.pid, check=False).returncode == 0, "guile's counters")
    stream = CpuStream(spawn, guile.pid, "300ms")
    stream.until(lambda row: (row["cpu_seconds"]["gc"] or 0) > 0.1)
    before = counters(guile.pid)
    row = wait_until(lambda: (row := cpu_row(guile.pid))["pause_seconds"] and row, "an unstalled publisher")
    after = counters(guile.pid)
    for ours, name in [(row["cpu_seconds"]["gc"], "sun.gc.cpu_time"),
                       (row["pause_seconds"], "sun.gc.total_pause_time"),
                       (row["cpu_seconds"]["gc_mutator"], "sun.threads.cpu_time.gc_mutator")]:
        assert before[name] / 1e9 - 1e-6 <= ours <= after[name] / 1e9 + 1e-6
    assert row["stopped_seconds"] == row["pause_seconds"] > 0 and row["saturation"] > 0


def test_a_stalled_publisher_gives_unknown_and_recovers(spawn):
    with fleet(1) as pid:
        stream = CpuStream(spawn, pid, "100ms")
        known = stream.until(lambda row: row["pause_seconds"] is not None)
        os.kill(pid, signal.SIGSTOP)
        try:
            stalled = stream.until(lambda row: row["pause_seconds"] is None)
        finally:
            os.kill(pid, signal.SIGCONT)
        assert stalled["cpu_seconds"]["process"] > 0
        assert stalled["cpu_seconds"]["gc"] is stalled["cpu_seconds"]["gc_mutator"] is None
        assert stalled["saturation"] is None
        again = stream.until(lambda row: row["pause_seconds"] is not None)
        assert again["pause_seconds"] == known["pause_seconds"] and again["pause_ratio"] == 0


def test_the_limit_follows_affinity(spawn):
    service = start_service(spawn, prefix=two_cpus())
    stream = CpuStream(spawn, service.pid, "20ms")
    if stream.rows[0]["cpu_limit"] < 2:
        pytest.skip("the tests run under a CPU quota")
    assert stream.rows[0]["cpu_limit"] == 2
    os.sched_setaffinity(service.pid, [min(os.sched_getaffinity(0))])
    stream.until(lambda row: row["cpu_limit"] == 1)


@pytest.mark.root
def test_the_limit_follows_quotas_of_ancestors_too(spawn):
    service = start_service(spawn)
    stream = CpuStream(spawn, service.pid, "20ms")
    with new_cgroup() as outer, outer.child("a b") as inner:
        outer.set_quota(0.75)
        inner.add(service.pid)
        stream.until(lambda row: row["cpu_limit"] == 0.75)
        inner.set_quota(0.25)
        stream.until(lambda row: row["cpu_limit"] == 0.25)
    stream.until(lambda row: row["cpu_limit"] == stream.rows[0]["cpu_limit"])


@pytest.mark.root
def test_a_quota_outside_our_cgroup_namespace_is_read_through_the_target(spawn):
    with new_cgroup() as pod, pod.child("sidecar") as sidecar, pod.child("app") as app:
        app.set_quota(0.5)
        controllers = pod.path.parent.resolve().name
        mount = "mount -t cgroup2 none" if pod.unified else f"mount -t cgroup -o {controllers} none"

        def container(cgroup):
            """A prefix that gives a program its own cgroup as the only one in sight."""
            return ["sh", "-c", f'echo $$ >{cgroup.path}/cgroup.procs; exec "$@"', "sh",
                    "unshare", "--cgroup", "--mount",
                    "sh", "-c", f'umount --lazy /sys/fs/cgroup && {mount} /sys/fs/cgroup && exec "$@"', "sh"]

        inside = hold(spawn, named("Inside"), *container(app))
        assert json.loads(run(*container(sidecar), PDSTAT, "cpu", "--json",
                              inside.pid).stdout)["cpu_limit"] == 0.5
        assert cpu_row(inside.pid)["cpu_limit"] == 0.5

        hidden = hold(spawn, named("Hidden"), *container(app), "sh", "-c",
                      'umount /sys/fs/cgroup && exec "$@"', "sh")
        assert json.loads(run(*container(sidecar), PDSTAT, "cpu", "--json",
                              hidden.pid).stdout)["cpu_limit"] is None


@pytest.mark.root
def test_a_privileged_pod_beside_ours_has_its_limit(spawn):
    """It sees the host's whole hierarchy, and from our cgroup namespace its cgroup is `/../../pod/app`."""
    with new_cgroup() as node, node.child("ours") as our_pod, our_pod.child("exporter") as ours, \
            node.child("pod") as pod, pod.child("app") as app:
        app.set_quota(0.25)
        target = hold(spawn, named("Privileged"))
        app.add(target.pid)
        reader = ["sh", "-c", f'echo $$ >{ours.path}/cgroup.procs; exec "$@"', "sh",
                  "unshare", "--cgroup", "--mount",
                  "sh", "-c", 'umount --lazy /sys/fs/cgroup && exec "$@"', "sh"]
        assert "/../../pod/app" in run(*reader, "cat", f"/proc/{target.pid}/cgroup").stdout
        assert json.loads(run(*reader, PDSTAT, "cpu", "--json", target.pid).stdout)["cpu_limit"] == 0.25


def test_a_stream_follows_its_target_into_another_program(spawn):
    def paused_for(seconds):
        return named("Program",
                     **{"sun.gc.policy.name": "Copy:MSC", "sun.gc.collector.0.time": seconds * 10**9})

    target = hold(spawn, paused_for(50))
    stream = CpuStream(spawn, target.pid, "20ms")
    assert stream.rows[0]["pause_seconds"] == 50
    target.send("exec again")
    target.expect("again")
    target.ask(region(paused_for(2), size=0).hex())
    stream.until(lambda row: row["pause_seconds"] == 2)
    overwrite(target.path, paused_for(3))
    assert stream.until(lambda row: row["pause_seconds"] == 3)["pause_ratio"] > 0


def sizer_command(pid, *options):
    return [sys.executable, SOURCE / "examples" / "heap_sizer.py", pid, "--pdstat", PDSTAT,
            "--jcmd", jdks.jdk().tool("jcmd"), *options]


@pytest.mark.slow
@pytest.mark.quiet
@pytest.mark.parametrize("start_mib", [64, 2048])
def test_the_sizer_moves_the_gc_share_toward_its_target(spawn, start_mib):
    target = 0.15
    service = start_service(spawn, collector="ZGC", flags=["-Xmx2g", f"-XX:SoftMaxHeapSize={start_mib}m"])
    for command in "keep 10", "think 100", "serve 1 3000":
        service.ask(command)
    stream = CpuStream(spawn, service.pid, "3s")
    stream.next()  # the heap is still filling
    before = stream.next()["gc_cpu_ratio"]
    assert before > target * 1.4 if start_mib < 1000 else before < target / 1.4

    sizer = spawn(*sizer_command(service.pid, "--target", target))
    assert sizer.read_line() == "second,gc_share,soft_max_mib"
    steps = [sizer.read_line().split(",") for _ in range(15)]  # one a second
    settled, end = stream.fresh(), [stream.next() for _ in range(3)][-1]
    gc, process = (end["cpu_seconds"][part] - settled["cpu_seconds"][part] for part in ("gc", "process"))
    assert abs(gc / process - target) < abs(before - target) / 3
    size = int(steps[-1][2])
    assert (size > start_mib) == (before > target)


def test_the_sizer_refuses_what_it_cannot_size(spawn):
    sleeper = spawn("sleep", "60")
    for pid, reason in (sleeper.pid, "no counters"), (start_service(spawn).pid, "UseZGC"):
        result = run(*sizer_command(pid), check=False)
        assert result.returncode == 1 and reason in result.stderr and result.stderr.count("\n") == 1
    assert sleeper.poll() is None
