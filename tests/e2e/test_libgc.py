"""Unmodified libgc programs under `pdstat run`, judged by the JDK's tools and by their own figures."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import jdks
from support.hosts import (COLLECTIONS, Hosts, collect_and_see, published, region_file, skip_if_sanitized,
                           start_guile, workload)
from support.paths import BUILD, PDSTAT, SOURCE, WORKLOADS
from support.processes import counters, pdstat, run, wait_until


@pytest.fixture
def libgc_hosts(spawn):
    return Hosts("libgc", spawn)


@pytest.mark.parametrize("version", jdks.VERSIONS)
def test_the_jdks_tools_show_guile_live_and_their_cleaning_spares_it(spawn, version):
    jdk = jdks.jdk(version)
    process = start_guile(spawn)
    wait_until(lambda: (published(process.pid) or 0) > 5)
    inode = region_file(process).stat().st_ino

    assert f"{process.pid} guile-3_0 --no-auto-compile" in run(jdk.tool("jps"), "-m").stdout

    header, *lines = run(jdk.tool("jstat"), "-gcutil", "-t", process.pid, "500", "3").stdout.splitlines()
    first, _, last = (dict(zip(header.split(), line.split())) for line in lines)
    for column in ("Timestamp", "FGC", "FGCT"):
        assert float(last[column]) > float(first[column])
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
    generation = published(process.pid, "perfdata.generation")
    wait_until(lambda: published(process.pid, "perfdata.generation") > generation + 2)
    return theirs, counters(process.pid)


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
