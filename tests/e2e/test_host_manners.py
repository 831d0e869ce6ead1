"""A host behaves the same with the library as without."""
import os
import re
import signal
from pathlib import Path

import pytest

from support.hosts import (Hosts, after_next_tick, collect_and_see, finish, published, region_directory,
                           region_file, sanitizers, skip_if_sanitized, skip_under_tsan, workload)
from support.paths import BUILD
from support.processes import run, wait_until

ENDINGS = {
    "end of main": [],
    "exit": ["exit 3"],
    "_exit": ["_exit 4"],
    "pthread_exit": ["pthread_exit"],
}


@pytest.mark.parametrize("ending", ENDINGS.values(), ids=ENDINGS)
def test_output_signals_and_exit_status_are_the_same(hosts, ending):
    if ending == ["pthread_exit"]:
        skip_under_tsan("ThreadSanitizer's own thread outlives pthread_exit")
    script = "".join(f"{line}\n" for line in ["collect 5", "signals", "sigwait", *ending])
    with_us, without = (run(*hosts.command(plain), input=script, check=False) for plain in (False, True))
    assert "got 15" in without.stdout
    assert (with_us.returncode, with_us.stdout, with_us.stderr) == (without.returncode, without.stdout, "")


@pytest.mark.parametrize("fatal", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_fatal_signal_stays_fatal(hosts, fatal):
    host = hosts.start("env", "--default-signal")
    host.send_signal(fatal)
    assert host.wait() == -fatal


def test_publishing_goes_on_after_the_main_thread_and_ends_with_the_last(hosts):
    skip_under_tsan("ThreadSanitizer's own thread outlives pthread_exit")
    host = hosts.start()
    assert host.ask("pthread_exit") == "main has left"
    wait_until(lambda: ") Z " in Path(f"/proc/{host.pid}/stat").read_text())
    generation = published(host.pid, "perfdata.generation")
    wait_until(lambda: published(host.pid, "perfdata.generation") > generation + 2)
    host.stdin.close()
    assert host.read_line() == "buffered until exit"
    assert host.wait(timeout=30) == 0
    assert not region_file(host).exists()


def test_a_host_whose_name_starts_like_our_threads_goes_on_publishing_after_its_main_thread(spawn, tmp_path):
    skip_under_tsan("ThreadSanitizer's own thread outlives pthread_exit")
    (tmp_path / "perfdata").symlink_to(workload("api_host"))
    host = spawn(tmp_path / "perfdata")
    assert (host.read_line(), host.ask("pthread_exit")) == ("ready", "main has left")
    left_at = after_next_tick(host.pid)["sun.os.hrt.ticks"]
    wait_until(lambda: published(host.pid, "sun.os.hrt.ticks") > left_at + 10**9)
    host.stdin.close()
    assert host.wait(timeout=30) == 0


@pytest.mark.root
def test_without_proc_the_process_still_ends_with_its_last_thread():
    skip_if_sanitized("a program needs /proc")
    hide_proc = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none /proc && exec "$0"']
    result = run(*hide_proc, workload("api_host"), input="pthread_exit\n",
                 env={"LD_LIBRARY_PATH": str(BUILD)})
    assert "buffered until exit" in result.stdout


def test_two_threads_that_close_both_wait_for_the_callback(spawn):
    host = Hosts("api", spawn).start()
    assert host.ask("close-twice") == "0"
    finish(host)


def test_an_idle_host_writes_its_file_about_once_a_second(hosts):
    host = hosts.start()
    first = after_next_tick(host.pid)
    last = after_next_tick(host.pid)
    writes = (last["perfdata.generation"] - first["perfdata.generation"]) / 2
    assert writes <= (last["sun.os.hrt.ticks"] - first["sun.os.hrt.ticks"]) / 0.7e9


@pytest.mark.quiet
def test_exit_removes_the_file_of_a_region_that_is_never_destroyed(hosts):
    host = hosts.start()
    assert region_file(host).exists()
    host.send("exit 0")
    assert host.wait() == 0
    assert not region_file(host).exists()


def test_with_its_file_in_place_the_library_holds_no_descriptor(hosts):
    with_us, without = hosts.start(), hosts.start(plain=True)
    collect_and_see(with_us)
    assert os.listdir(f"/proc/{with_us.pid}/fd") == os.listdir(f"/proc/{without.pid}/fd")


def test_a_period_of_zero_starts_no_thread(hosts):
    host = hosts.start(period=0)
    count = int(host.ask("collect 3"))
    if hosts.kind == "api":
        assert host.ask("publish") == "ok"
    assert published(host.pid) == count
    assert len(os.listdir(f"/proc/{host.pid}/task")) == 1
    finish(host)


def test_the_log_is_off_until_asked_for(spawn):
    host = Hosts("api", spawn).start(env={"PERFDATA_LOG": "info"})
    host.stdin.close()
    assert host.stderr.read().decode() == f"perfdata: publishing to {region_file(host)}\n"


def test_hooks_may_race_with_exit_and_run_during_static_destruction(spawn):
    for _ in range(5 if sanitizers() else 100):
        result = run(workload("exit_race"), check=False)
        assert (result.returncode, result.stderr) == (7, "")


def test_exit_does_not_hang_on_a_callback_that_waits_for_the_exiting_thread(spawn):
    host = spawn(workload("exit_race"), "locked")
    assert host.wait(timeout=30) == 7
    (region_directory() / str(host.pid)).unlink(missing_ok=True)


def test_hooks_neither_allocate_nor_lock_nor_call_the_kernel_on_a_threads_first_call():
    lines = [line.split() for line in run(workload("hook_purity")).stdout.splitlines()]
    counts = {name: [int(count) for count in rest] for name, *rest in lines}
    assert all(counts.pop("control")), "the detectors saw nothing"
    assert len(counts) == 17
    assert counts == {name: [0, 0, 0] for name in counts}


def test_the_shared_library_exports_only_its_api_and_needs_only_the_language_runtimes():
    library = BUILD / "libperfdata.so"
    symbols = run("nm", "--dynamic", "--demangle", "--defined-only", "--format=just-symbols", library).stdout
    header = (Path(__file__).parents[2] / "perfdata/include/perfdata/perfdata.h").read_text()
    for symbol in symbols.splitlines():
        name = symbol.split("@")[0].split("(")[0].split(" for ")[-1]
        if name.startswith("perfdata_detail_"):
            # What the public headers' inline functions use.
            assert name.removeprefix("perfdata_detail_") in ("lane_offset", "add_without_lane")
        elif name.startswith("perfdata_"):
            assert f"{name}(" in header
        elif name.startswith("perfdata::detail::"):
            assert name.split("::")[2] == "Scope"
        else:
            assert name == "PERFDATA_0" or (name.startswith("perfdata::") and name[10].isupper()) \
                or name == "perfdata::publish_identity"
    # Other languages bind by name, even to what C inlines.
    declared = set(re.findall(r"PERFDATA_EXPORT [^;(]*?(perfdata_\w+)\(", header))
    assert "perfdata_counter_add" in declared and declared <= set(re.findall(r"\w+", symbols))
    dynamic = run("readelf", "--dynamic", library).stdout
    assert "[libperfdata.so.0]" in dynamic
    assert not any(name in dynamic for name in ("spdlog", "fmt", "boost"))
