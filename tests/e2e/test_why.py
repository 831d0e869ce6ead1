"""`pdstat why` on real processes: each finding is provoked, ranked first, and cured by its own remedy."""
import re
import signal

import pytest

from support import jdks
from support.paths import PDSTAT
from support.processes import FAVOURED, pdstat, spawner
from support.recordings import replay, start_recorder, wait_for_rows
from support.service import new_cgroup, start_service, two_cpus
from support.tomcat import Tomcat
from support.troubles import (ONE_CPU, favoured_cgroup, flags_in, ids, own_findings, start_troubled, why,
                              why_over_full_collections)
from support.watched import memory_cgroup

MIB = 1 << 20


def timed(*values):
    return pytest.param(*values, marks=[pytest.mark.slow, pytest.mark.quiet])


def report_on(habit, megabytes, collector, flags, duration="3s", **options):
    with spawner() as spawn:
        return why(start_troubled(spawn, habit, megabytes, collector, flags, **options).pid, duration)


def provoke_and_cure(finding, habit, megabytes, collector, flags, duration="3s", **options):
    report = report_on(habit, megabytes, collector, flags, duration, **options)
    check_cure(report, finding, habit, megabytes, collector, flags, duration, **options)


def check_cure(report, finding, habit, megabytes, collector, flags, duration, **options):
    assert ids(report)[:1] == [finding], report
    remedy = flags_in(own_findings(report)[0]["remedy"].split(" in place of ")[0].split(". ")[0])
    assert remedy
    chosen = [name for name, its_flags in jdks.COLLECTOR_FLAGS.items() if its_flags[-1] in remedy]
    cured = report_on(habit, megabytes, (chosen or [collector])[0], [*flags, *remedy], duration, **options)
    assert finding not in ids(cured), cured


def test_a_flag_cures_explicit_collections():
    workload = "explicit", 4, "Serial", ["-Xmx64m"]
    with spawner() as spawn:
        process = start_troubled(spawn, *workload, prefix=[*FAVOURED, *ONE_CPU])
        report = why_over_full_collections(process.pid, 15)
    check_cure(report, "explicit_gc", *workload, "4s")


@pytest.mark.parametrize("finding, habit, megabytes, collector, flags", [
    timed("explicit_gc", "explicit", 4, "G1", "-Xmx64m"),
    timed("humongous", "humongous", 4, "G1", "-Xms64m -Xmx64m"),
    timed("heap_too_small", "sessions", 16, "Parallel", "-Xmx40m"),
    timed("heap_too_small", "sessions", 16, "G1", "-Xmx34m"),
    timed("heap_too_small", "sessions", 16, "ZGC", "-Xmx40m"),
    timed("heap_too_small", "sessions", 16, "Shenandoah", "-Xmx32m"),
    timed("slow_safepoints", "loop", 1, "Serial", "-Xmx32m"),
    timed("slow_safepoints", "loop", 1, "Parallel", "-Xmx32m"),
])
def test_a_flag_cures_what_was_found(finding, habit, megabytes, collector, flags):
    provoke_and_cure(finding, habit, megabytes, collector, flags.split(), "4s")


@pytest.mark.parametrize("collector", [timed("Serial"), timed("Parallel")])
def test_long_pauses_go_with_a_concurrent_collector(collector):
    provoke_and_cure("long_pauses", "churn", 200, collector, ["-Xms800m", "-Xmx800m", "-Xmn400m"], "8s")


@pytest.mark.parametrize("collector", [timed("Parallel"), timed("G1")])
def test_classes_that_come_and_go(collector):
    with favoured_cgroup() as prefix:
        flags = ["-Xms256m", "-Xmx256m", "-XX:MetaspaceSize=2m", "-XX:MaxMetaspaceSize=12m"]
        provoke_and_cure("metaspace", "classes", 4, collector, flags, "10s", prefix=[*prefix, *ONE_CPU])


@pytest.mark.slow
@pytest.mark.quiet
def test_serial_holds_back_a_process_with_two_cores():
    with favoured_cgroup() as prefix:
        provoke_and_cure("single_threaded_gc", "trees", 1, "Serial", ["-Xms48m", "-Xmx48m", "-Xmn6m"],
                         prefix=[*prefix, *two_cpus()])


@pytest.mark.parametrize("collector", [timed("G1"), timed("Parallel")])
def test_thread_dumps_are_stops_that_are_not_the_collectors(collector):
    report = report_on("dumps", 1, collector, ["-Xmx256m"])
    assert ids(report)[:1] == ["slow_safepoints"], report
    assert "other_stops_ratio" in own_findings(report)[0]["figures"]


@pytest.mark.parametrize("collector", [timed("Parallel"), timed("G1")])
def test_a_leak_is_found_with_its_rate(spawn, collector):
    process = start_troubled(spawn, "leak", 16, collector, ["-Xms96m", "-Xmx96m"])
    report = why(process.pid, "12s")
    assert ids(report)[:1] == ["leak"], report
    assert report["advised_max_heap_bytes"] is None
    figures = own_findings(report)[0]["figures"]
    # The workload keeps 24 KiB in each turn, and a turn takes at least 10 ms.
    assert 0.3 * MIB < figures["growth_bytes_per_second"] < 3 * MIB
    assert 5 < figures["least_seconds_left"] < figures["most_seconds_left"] < 300


@pytest.mark.parametrize("collector", [timed("Shenandoah"), timed("ZGC")])
def test_a_leak_is_not_ruled_out_by_upper_bounds(collector):
    report = report_on("leak", 16, collector, ["-Xms96m", "-Xmx96m"], "12s")
    assert "leak" in ids(report) or any("leak" in entry["ids"] for entry in report["not_judged"]), report


@pytest.mark.parametrize("collector", [timed("Serial"), timed("G1")])
def test_a_quota_is_found_and_the_advised_one_suffices(collector):
    with new_cgroup() as cgroup, spawner() as spawn:
        process = start_troubled(spawn, "compute", 1, collector, ["-Xmx32m"], prefix=two_cpus())
        cgroup.add(process.pid)
        cgroup.set_quota(0.2)
        report = why(process.pid)
        assert ids(report) == ["cpu_throttled"], report
        cgroup.set_quota(float(re.search(r"to ([\d.]+) cores", own_findings(report)[0]["remedy"])[1]))
        assert ids(why(process.pid)) == []


@pytest.mark.parametrize("collector", [timed("Serial"), timed("G1")])
def test_neighbours_are_found_and_a_greater_weight_helps(collector):
    with favoured_cgroup() as prefix, spawner() as spawn:
        for _ in range(3):
            spawn(*ONE_CPU, "sh", "-c", "while :; do :; done")
        reports = [report_on("compute", 1, collector, ["-Xmx32m"], "2s", prefix=[*weight, *ONE_CPU])
                   for weight in ([], prefix)]
    assert [[finding["id"] for finding in report["findings"]] for report in reports] == [["cpu_starved"], []]


@pytest.mark.parametrize("collector", ["G1", pytest.param("Parallel", marks=pytest.mark.slow)])
def test_a_heap_that_cannot_fit_its_container(collector):
    with memory_cgroup(200 * MIB) as cgroup:
        provoke_and_cure("memory_limit", "rest", 1, collector, ["-Xmx256m"], "500ms", prefix=cgroup.prefix)


def test_an_oom_kill_is_found_in_a_recording(spawn, tmp_path):
    with memory_cgroup(120 * MIB) as cgroup:
        service = start_service(spawn, collector="Serial", flags=["-Xmx512m"], prefix=cgroup.prefix)
        recorder = start_recorder(spawn, tmp_path, service.pid)
        wait_for_rows(tmp_path, service.pid)
        service.send("keep 200")
        assert service.wait() == -signal.SIGKILL and recorder.wait() == 0
    (report,), _ = replay("why", tmp_path, "Service")
    assert ids(report)[0] == "oom_killed", report


@pytest.mark.slow
def test_the_manuals_incident_from_its_recording_to_its_remedy(spawn, tmp_path):
    query = "cache=30"
    with memory_cgroup(256 * MIB) as cgroup:
        killed = Tomcat(spawn, tmp_path / "before" / "shop", flags=["-Xmx512m"], prefix=cgroup.prefix)
        recorder = start_recorder(spawn, tmp_path, killed.pid, interval="200ms")
        for _ in range(1500):
            killed.get(query)
        killed.start_load(300, query)
        assert killed.process.wait() == -signal.SIGKILL and recorder.wait() == 0
        (report,), _ = replay("why", tmp_path, "shop")
        assert ids(report)[0] == "oom_killed", report

        remedy = flags_in(report["findings"][0]["remedy"])
        cured = Tomcat(spawn, tmp_path / "after" / "shop", flags=remedy, prefix=cgroup.prefix)
        cured.start_load(300, query)
        assert not {"oom_killed", "memory_limit"} & set(ids(why(cured.pid, "20s")))


@pytest.mark.parametrize("collector", [timed("G1"), timed("Serial")])
def test_an_oom_kill_during_the_watch(collector):
    with memory_cgroup(120 * MIB) as cgroup:
        report = report_on("hoard", 1, collector, ["-Xmx512m"], "60s", prefix=cgroup.prefix)
    assert ids(report)[0] == "oom_killed", report
    assert report["findings"][0]["figures"]["memory_limit_bytes"] == 120 * MIB


@pytest.mark.slow
@pytest.mark.quiet
@pytest.mark.parametrize("start", [64, 400], ids=["from_below", "from_above"])
@pytest.mark.parametrize("collector", ["G1", "Parallel"])
@pytest.mark.parametrize("habit", ["sessions", "cache", "trees"])
def test_the_advised_heap_lands_near_the_target(habit, collector, start):
    def run_with(flags):
        with favoured_cgroup() as prefix, spawner() as spawn:
            process = start_troubled(spawn, habit, 12, collector, [*flags, "-XX:+AlwaysPreTouch"],
                                     prefix=[*prefix, *ONE_CPU])
            why(process.pid, "2s")  # the compilers have done their work after this
            return why(process.pid, "4s", "--gc-target", "6%")

    first = run_with([f"-Xms{start}m", f"-Xmx{start}m"])
    assert first["advised_max_heap_bytes"], first
    second = run_with(flags_in(first["heap_advice"]))
    shares = [report["figures"]["gc_cpu_ratio"] for report in (first, second)]
    advised = first["advised_max_heap_bytes"] // MIB
    print(f"{habit} {collector}: {start}M {shares[0]:.1%}, {advised}M {shares[1]:.1%}")
    assert (advised > start) == (start == 64)
    assert 0.03 <= shares[1] <= 0.09


def test_a_short_watch_says_what_it_could_not_judge(spawn):
    process = start_troubled(spawn, "rest", 1, "Serial", ["-Xmx32m"])
    text = pdstat("why", process.pid, "1ms").stdout
    assert "Troubled (Java" in text and "heap's maximum" in text
    assert re.search(r"Not judged:( heap_too_small,)? leak", text)


def test_ctrl_c_judges_what_was_seen(spawn):
    process = start_troubled(spawn, "rest", 1, "Serial", ["-Xmx32m"])
    watcher = spawn("script", "-qec", f"exec {PDSTAT} why {process.pid} 1h", "/dev/null")
    seen = b""
    while not re.search(rb"Watching: ([2-9]|\d\d+) of 3600 s", seen):
        seen += watcher.stdout.read(4096)
        assert watcher.poll() is None, seen
    watcher.stdin.write(b"\x03")
    assert b"Key figures:" in watcher.stdout.read()
    assert watcher.wait() == 0


@pytest.mark.parametrize("arguments, cause", [
    (["--gc-target", "150%"], "between 0% and 100%"),
    (["--html", "/no/such/page.html"], "cannot write /no/such/page.html"),
])
def test_bad_options_are_refused_before_the_watch(spawn, arguments, cause):
    process = start_troubled(spawn, "rest", 1, "Serial", ["-Xmx32m"])
    result = pdstat("why", *arguments, process.pid, "1h", check=False)
    assert result.returncode != 0 and cause in result.stderr
