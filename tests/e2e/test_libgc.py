"""Unmodified libgc programs under `pdstat run`, judged by the JDK's tools and by their own figures."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import jdks
from support.hosts import (COLLECTIONS, Hosts, after_next_tick, collect_and_see, published, region_file,
                           skip_if_sanitized, start_guile, with_libgc, workload)
from support.paths import BUILD, PDSTAT, SOURCE, WORKLOADS
from support.processes import counters, pdstat, run, wait_until

OLD_SPACE = "sun.gc.generation.1.space.0."


@pytest.fixture
def libgc_hosts(spawn):
    return Hosts("libgc", spawn)


@pytest.mark.parametrize("version", jdks.VERSIONS)
def test_the_jdks_tools_show_guile_live_and_their_cleaning_spares_it(spawn, version):
    jdk = jdks.jdk(version)
    process = start_guile(spawn)
    wait_until(lambda: (published(process.pid) or 0) > 5)
    wait_until(lambda: published(process.pid, "sun.threads.cpu_time.gc_parallel_workers"))
    inode = region_file(process).stat().st_ino

    assert f"{process.pid} guile-3_0 --no-auto-compile" in run(jdk.tool("jps"), "-m").stdout

    jstat = spawn(jdk.tool("jstat"), "-gcutil", "-t", process.pid, "250", stderr=subprocess.DEVNULL)
    header = jstat.read_line().split()
    first = dict(zip(header, jstat.read_line().split()))

    def risen_row():
        row = dict(zip(header, jstat.read_line().split()))
        return all(float(row[name]) > float(first[name]) for name in ("Timestamp", "FGC", "FGCT")) and row

    last = wait_until(risen_row, "jstat's figures to rise")
    jstat.terminate()
    assert 0 < float(last["O"]) <= 100
    assert last["YGC"] == "-"

    listing = run(jdk.tool("jcmd"), process.pid, "PerfCounter.print").stdout
    for name in (COLLECTIONS, "sun.gc.total_pause_time", "sun.threads.cpu_time.gc_parallel_workers"):
        assert int(re.search(rf"^{name}=(\d+)$", listing, re.MULTILINE)[1]) > 0

    assert process.poll() is None
    assert region_file(process).stat().st_ino == inode


def figures_at_rest(process):
    """Guile's own figures, and our counters from a later tick."""
    theirs = [int(word) for word in process.read_line().split()]
    return theirs, after_next_tick(process.pid)


@pytest.mark.quiet
def test_our_figures_are_guiles_and_libgcs_own(spawn, tmp_path):
    log = tmp_path / "gc.log"
    process = start_guile(spawn, WORKLOADS / "churn_and_wait.scm", GC_PRINT_STATS="1", GC_LOG_FILE=str(log))
    (collections, cpu_time, heap_size), ours = figures_at_rest(process)
    pauses = re.findall(r"World-stopped marking took (\d+) ms (\d+) ns", log.read_text())
    logged = sum(int(ms) * 1_000_000 + int(ns) for ms, ns in pauses)

    assert collections > 50
    assert ours[COLLECTIONS] == collections == len(pauses)
    assert ours["sun.gc.total_pause_time"] == pytest.approx(logged, rel=0.01, abs=2_000_000)
    assert ours["sun.gc.generation.1.space.0.capacity"] == heap_size
    assert ours["sun.gc.cpu_time"] == pytest.approx(cpu_time, rel=0.1)
    assert ours["sun.gc.collector.1.cpu_time"] == pytest.approx(ours["sun.gc.cpu_time"], rel=0.02)

    markers = [task for task in Path(f"/proc/{process.pid}/task").iterdir()
               if (task / "comm").read_text().startswith("GC-marker")]
    kernel = sum(int((task / "schedstat").read_text().split()[0]) for task in markers)
    assert ours["sun.threads.cpu_time.gc_parallel_workers"] == kernel > 0


def test_incremental_collections_are_counted(spawn):
    process = start_guile(spawn, WORKLOADS / "churn_and_wait.scm", GC_ENABLE_INCREMENTAL="1")
    (collections, *_), ours = figures_at_rest(process)
    assert ours[COLLECTIONS] == collections > 20


def test_w3m_which_has_no_markers_is_all_mutator_time(spawn):
    skip_if_sanitized("the preload needs its runtime")
    w3m = spawn(PDSTAT, "run", "w3m", "-dump", "-T", "text/html", stdout=subprocess.DEVNULL)
    w3m.send("<table>" + "<tr><td>some<td>words\n" * 20_000)
    wait_until(lambda: (published(w3m.pid) or 0) > 3)
    ours = counters(w3m.pid)
    assert ours["sun.gc.cpu_time"] == ours["sun.threads.cpu_time.gc_mutator"] > 0
    assert "sun.threads.cpu_time.gc_parallel_workers" not in ours


def test_a_programs_own_handler_runs_beside_ours(libgc_hosts):
    host = libgc_hosts.start()
    assert host.ask("set-handler") == "ok"
    collect_and_see(host, times=7)
    assert host.ask("own-events") == "7"


@pytest.mark.parametrize("patience", [1, 2, 3, 4, 6])
def test_an_abandoned_collection_is_not_counted_and_leaves_nothing_running(libgc_hosts, patience):
    host = libgc_hosts.start()
    assert host.ask(f"abandon {patience}") == "0"
    host.ask("burn 200")
    collect_and_see(host)
    ours = counters(host.pid)
    assert ours["sun.gc.cpu_time"] < 100_000_000
    assert (ours["sun.gc.pause.in_progress"], ours["sun.gc.cause"]) == (0, "No GC")


def test_a_libgc_without_threads_is_not_observed_and_calls_the_programs_handler(libgc_hosts, tmp_path):
    """Such a build lacks one function, which is hidden here by misspelling it."""
    system_libgc = re.search(r"libgc.so.1 => (\S+)", run("ldd", workload("libgc_host")).stdout)[1]
    library = Path(system_libgc).read_bytes().replace(b"_prof_stats_unsafe", b"_prof_stats_absent")
    (tmp_path / "libgc.so.1").write_bytes(library)
    host = libgc_hosts.start(env={"LD_LIBRARY_PATH": str(tmp_path)}, wait=False)
    assert host.ask("set-handler") == "ok"
    host.ask("collect 7")
    assert host.ask("own-events") == "7"
    assert published(host.pid) is None


def test_counters_go_rather_than_grow_old_when_a_program_takes_the_handler_slot(libgc_hosts):
    host = libgc_hosts.start()
    collect_and_see(host)
    host.ask("evict")
    host.ask("collect 7")
    wait_until(lambda: published(host.pid) is None)
    assert host.ask("own-events") == "7"


@pytest.mark.parametrize("markers", [1, 3])
def test_the_unnamed_markers_of_libgc_8_0_are_found(libgc_hosts, markers):
    host = libgc_hosts.start(env={**with_libgc("8.0"), "GC_MARKERS": str(markers + 1)})
    tasks = [task for task in Path(f"/proc/{host.pid}/task").iterdir()
             if task.name != str(host.pid) and (task / "comm").read_text() == "libgc_host\n"]
    assert (published(host.pid, "java.property.java.vm.version")[:3], len(tasks)) == ("8.0", markers)
    # A marker is recognised by what it sleeps on, and on a busy machine it takes a while to fall asleep.
    wait_until(lambda: all(") S " in (task / "stat").read_text() for task in tasks), "the markers to sleep")
    collect_and_see(host, times=200)

    def shows_the_kernels_total():
        kernel = sum(int((task / "schedstat").read_text().split()[0]) for task in tasks)
        return published(host.pid, "sun.threads.cpu_time.gc_parallel_workers") == kernel > 0

    wait_until(shows_the_kernels_total, "the markers' CPU time")
    assert not counters(host.pid).get("sun.gc.cpu_time_is_incomplete")


@pytest.mark.root
def test_markers_that_cannot_be_found_are_owned_up_to(libgc_hosts):
    hide_threads = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none /proc/$$/task && exec "$@"', "sh"]
    host = libgc_hosts.start(*hide_threads, env={**with_libgc("8.0"), "GC_MARKERS": "2"})
    collect_and_see(host)
    assert counters(host.pid).get("sun.gc.cpu_time_is_incomplete") == 1
    assert json.loads(pdstat("cpu", "--json", host.pid).stdout)["cpu_seconds"]["gc"] is None


def test_the_capacity_follows_growth_between_collections(libgc_hosts):
    host = libgc_hosts.start()
    # Collections in between make libgc unmap the heap, and the second growth takes that memory back.
    for _ in range(2):
        count = collect_and_see(host, times=20)
        before = counters(host.pid)
        size = int(host.ask("grow 290"))
        assert size > before[OLD_SPACE + "capacity"] + (250 << 20)
        wait_until(lambda: published(host.pid, OLD_SPACE + "capacity") == size)
        ours = counters(host.pid)
        assert (ours[COLLECTIONS], ours[OLD_SPACE + "used"]) == (count, before[OLD_SPACE + "used"])
        assert ours["sun.gc.used_is_as_of_last_collection"] == 1


def test_a_libgc_that_arrives_by_dlopen_is_observed(spawn):
    process = spawn(PDSTAT, "run", "--", workload("late_libgc"), workload("liblibgc_plugin.so"))
    count = int(process.read_line())
    wait_until(lambda: published(process.pid) == count)
    assert count >= 3


def test_the_preload_is_inert_without_libgc(spawn):
    skip_if_sanitized("the preload needs its runtime")
    process = spawn(PDSTAT, "run", "--", "cat", stderr=subprocess.PIPE)
    assert process.ask("hello") == "hello"
    assert "libperfdata-libgc" in Path(f"/proc/{process.pid}/maps").read_text()
    assert os.listdir(f"/proc/{process.pid}/task") == [str(process.pid)]
    assert not region_file(process).exists()


def test_run_passes_on_arguments_preloads_and_exit_status_untouched():
    skip_if_sanitized("the preload needs its runtime")
    words = ["--help", "[a,b]", "", "--", "-J-x", "++"]
    result = pdstat("run", "sh", "-c", 'printf "%s|" "$@" "$LD_PRELOAD"; exit 9', "sh", *words, check=False,
                    env={"LD_PRELOAD": "libm.so.6"})
    *printed, preloads, _ = result.stdout.split("|")
    assert (result.returncode, printed) == (9, words)
    assert preloads.startswith("libm.so.6:/")


@pytest.mark.parametrize("words, env, cause", [
    ([], {}, "needs a program"),
    (["--"], {}, "needs a program"),
    (["--", "no-such-program"], {}, "No such file"),
    (["true"], {"PERFDATA_PERIOD_MS": "fast"}, "PERFDATA_PERIOD_MS"),
])
def test_run_fails_in_one_line(words, env, cause):
    result = pdstat("run", *words, env=env, check=False)
    assert result.returncode == 1 and cause in result.stderr and result.stderr.count("\n") == 1


def test_run_says_where_the_preload_should_be(tmp_path):
    result = run(shutil.copy(PDSTAT, tmp_path), "run", "true", check=False)
    assert result.returncode == 1 and "libperfdata-libgc.so" in result.stderr


def test_the_example_runtime_shows_in_jstat(spawn):
    runtime = spawn(BUILD / "examples" / "runtime")
    assert runtime.read_line() == f"pid {runtime.pid}"
    wait_until(lambda: (published(runtime.pid, "sun.gc.pause.count") or 0) > 0)
    header, row = run(jdks.jdk().tool("jstat"), "-gcutil", runtime.pid).stdout.splitlines()
    assert int(dict(zip(header.split(), row.split()))["CGC"]) > 0
    assert counters(runtime.pid)["sun.threads.cpu_time.gc_conc_mark"] > 0


def test_the_reference_lists_every_counter(spawn):
    process = start_guile(spawn)
    wait_until(lambda: published(process.pid, "sun.threads.cpu_time.gc_parallel_workers"))
    rows = re.findall(r"^\| `(\S+)` \|", (SOURCE / "docs" / "counters.md").read_text(), re.MULTILINE)
    listed = re.compile("|".join(re.sub("<.*?>", ".+", re.escape(row)) for row in rows))
    names = [name for name in counters(process.pid) if not name.startswith("sun.perfdata.")]
    assert [name for name in names if not listed.fullmatch(name)] == []
