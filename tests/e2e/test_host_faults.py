"""Whatever happens to /tmp, the host neither waits nor suffers, and its counters stay readable."""
import contextlib
import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import isolation, jdks
from support.hosts import (COLLECTIONS, Hosts, collect_and_see, finish, published, region_directory,
                           region_file, skip_under_tsan, workload)
from support.paths import PDSTAT
from support.processes import pdstat, run, wait_until

pytestmark = pytest.mark.root


def assert_problem(hosts, host, cause):
    """The API's status() names the cause; the preload has only the log for that."""
    if hosts.kind == "api":
        assert cause in host.ask("status")
    assert cause in host.stderr.readline().decode()
    host.stdin.close()
    assert host.wait() == 0


@pytest.mark.parametrize("damage", [
    lambda file: os.truncate(file, 0),
    lambda file: os.truncate(file, 100),
    lambda file: file.write_bytes(b"x" * file.stat().st_size),
    lambda file: file.unlink(),
    lambda file: shutil.rmtree(file.parent),
], ids=["emptied", "cut", "overwritten", "deleted", "directory deleted"])
def test_a_damaged_file_is_rebuilt_with_its_totals(tmp, hosts, damage):
    host = hosts.start()
    count = collect_and_see(host)
    before = published(host.pid, "perfdata.generation")
    damage(region_file(host))
    wait_until(lambda: published(region_file(host)) == count, "the file to be rebuilt")
    # Two generations to a write, and an idle host writes once in 0.8 s.
    assert published(region_file(host), "perfdata.generation") - before <= 20
    collect_and_see(host, region_file(host))
    finish(host)


def test_a_polling_reader_follows_the_rebuilt_file(tmp, hosts, spawn):
    host = hosts.start()
    reader = spawn(PDSTAT, "-J-Djstat.showUnsupported=true", "-name", COLLECTIONS, host.pid, "20ms")
    reader.read_line()
    for damage in (os.unlink, lambda file: os.truncate(file, 0)):
        damage(region_file(host))
        count = collect_and_see(host, region_file(host))
        wait_until(lambda: int(reader.read_line()) == count, "the reader to catch up")


def without_kernel_copies(verdict):
    """A seccomp filter like those of older container runtimes."""
    return [workload("sandbox"), verdict, "process_vm_readv,process_vm_writev"]


@pytest.mark.parametrize("times", [1000, pytest.param(10_000, marks=pytest.mark.slow)])
def test_truncations_and_deletions_under_a_seccomp_filter_lose_nothing(tmp, hosts, times):
    host = hosts.start(*without_kernel_copies("refuse"), period=1)
    assert host.ask("busy") == "busy"
    file, chance, done = region_file(host), random.Random(1), 0
    while done < times:
        assert host.poll() is None
        time.sleep(chance.random() / 1000)
        with contextlib.suppress(FileNotFoundError):
            size = file.stat().st_size
            if chance.random() < 0.2:
                file.unlink()
            elif size > 0:
                os.truncate(file, chance.choice([0, chance.randrange(min(size, 8192))]))
                done += 1
    host.send("collect 0")
    host.read_line()
    host.read_line()
    collect_and_see(host, file)
    finish(host)


def test_a_filter_that_kills_for_copies_between_processes_finds_none(tmp, hosts):
    host = hosts.start(*without_kernel_copies("kill"))
    collect_and_see(host)
    os.truncate(region_file(host), 0)
    collect_and_see(host, region_file(host))
    finish(host)


def test_a_reader_follows_a_host_without_a_thread_to_its_new_file(tmp, spawn):
    host = Hosts("api", spawn).start(period=0)
    reader = spawn(PDSTAT, "-J-Djstat.showUnsupported=true", "-name", COLLECTIONS, host.pid, "20ms")
    reader.read_line()
    region_file(host).unlink()
    assert (host.ask("collect 3"), host.ask("publish")) == ("3", "ok")
    wait_until(lambda: int(reader.read_line()) == 3, "the reader to catch up")


def fill(tmp):
    with contextlib.suppress(OSError), open(tmp / "ballast", "wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(65536))


def make_directory(mode=0o755, owner=0):
    region_directory().mkdir()
    region_directory().chmod(mode)
    os.chown(region_directory(), owner, 0)


def link_directory(tmp):
    (tmp / "elsewhere").mkdir()
    region_directory().symlink_to(tmp / "elsewhere")


UNUSABLE = {
    "full": (fill, "No space left"),
    "read-only": (lambda tmp: run("mount", "-o", "remount,ro", tmp), "Read-only"),
    "symlink": (link_directory, "symbolic link"),
    "wrong owner": (lambda tmp: make_directory(owner=4242), "belongs to uid 4242"),
    "wrong mode": (lambda tmp: make_directory(mode=0o775), "writable by others"),
}


@pytest.mark.parametrize("spoil, cause", UNUSABLE.values(), ids=UNUSABLE)
def test_without_a_usable_directory_pdstat_still_reads_the_host(tmp, hosts, spoil, cause):
    spoil(tmp)
    host = hosts.start(env={"PERFDATA_LOG": "warning"})
    collect_and_see(host)
    assert str(host.pid) in pdstat("ps", "-q").stdout.split()
    # On a full disk each new attempt has the name for an instant.
    wait_until(lambda: not os.path.lexists(region_file(host)))
    assert_problem(hosts, host, cause)


def test_the_host_moves_to_its_file_once_there_is_room(tmp, hosts):
    fill(tmp)
    host = hosts.start()
    count = collect_and_see(host)
    (tmp / "ballast").unlink()
    wait_until(lambda: published(region_file(host)) == count)
    finish(host)


def test_a_planted_name_is_replaced_and_what_it_points_to_is_untouched(tmp, hosts):
    make_directory()
    (tmp / "victim").write_text("precious")
    host = hosts.start("sh", "-c", f'ln -s /tmp/victim {region_directory()}/$$ && exec "$@"', "sh")
    collect_and_see(host, region_file(host))
    finish(host)
    assert (tmp / "victim").read_text() == "precious"


# The capability lets a user without a home run programs wherever the build is.
AS_UID_4242 = ["setpriv", "--reuid=4242", "--regid=4242", "--clear-groups", "--inh-caps=+dac_read_search",
               "--ambient-caps=+dac_read_search"]


def test_a_user_without_a_name_publishes_under_its_number(tmp, hosts):
    host = hosts.start(*AS_UID_4242)
    collect_and_see(host, f"/tmp/hsperfdata_uid4242/{host.pid}")
    assert str(host.pid) in run(jdks.jdk().tool("jps"), "-q").stdout.split()


def only_child(process):
    return int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())


def test_two_hosts_with_one_pid_in_different_namespaces_keep_their_own_numbers(tmp, hosts):
    first = hosts.start(*isolation.UNSHARE, wait=False)
    wait_until(lambda: published(only_child(first), "perfdata.generation"))
    second = hosts.start(*isolation.UNSHARE, wait=False)
    inode = (region_directory() / "1").stat().st_ino
    count = collect_and_see(first, only_child(first), times=5)
    collect_and_see(second, only_child(second), times=50)
    finish(second)
    assert (region_directory() / "1").stat().st_ino == inode
    assert published(region_directory() / "1") == count


@pytest.mark.parametrize("end", [lambda host: host.kill(), lambda host: host.send("_exit")],
                         ids=["kill", "_exit"])
def test_the_next_writer_clears_stale_files_by_hotspots_rules(tmp, hosts, spawn, end):
    live, dead = hosts.start(), hosts.start()
    end(dead)
    dead.wait()
    locked = spawn("flock", region_directory() / "4000000", "sh", "-c", "echo locked; cat")
    assert locked.read_line() == "locked"
    assert region_file(dead).exists()
    newest = hosts.start()
    assert {file.name for file in region_directory().iterdir()} == {str(live.pid), str(newest.pid), "4000000"}


@pytest.mark.quiet
def test_after_exec_the_new_program_replaces_the_file(tmp, hosts):
    host = hosts.start()
    collect_and_see(host, times=100)
    assert host.ask("exec") == "ready"
    assert collect_and_see(host, region_file(host)) < 100
    finish(host)
    assert not region_file(host).exists()


def test_a_child_never_writes_to_or_removes_its_parents_file(tmp, hosts):
    host = hosts.start()
    count = collect_and_see(host)
    inode = region_file(host).stat().st_ino
    child = int(host.ask("fork 0"))
    assert published(child) is None
    assert "hsperfdata" not in Path(f"/proc/{child}/maps").read_text()
    host.ask("collect 20")
    host.send("exit 0")
    assert host.expect("child ended") == "child ended 0"
    assert (region_file(host).stat().st_ino, published(host.pid)) == (inode, count)
    assert not (region_directory() / str(child)).exists()


def test_a_child_can_publish_its_own(tmp, hosts):
    skip_under_tsan("ThreadSanitizer allows no new thread after a fork")
    host = hosts.start()
    count = collect_and_see(host)
    child = int(host.ask("fork 1"))
    collect_and_see(host, region_directory() / str(child), times=20)
    assert published(host.pid) == count


@pytest.mark.parametrize("in_memory", [False, True], ids=["file", "memfd"])
def test_descriptors_that_a_daemon_reuses_are_left_alone(tmp, hosts, in_memory):
    make_directory(mode=0o777 if in_memory else 0o755)
    host = hosts.start(period=1)
    assert host.ask("reuse-descriptors") == "ok"
    region_file(host).unlink(missing_ok=in_memory)
    collect_and_see(host)
    region_directory().chmod(0o755)
    collect_and_see(host, region_file(host))
    assert host.ask("check-descriptors") == "ok"
    finish(host)


@pytest.mark.parametrize("refused", ["nothing", "close_range"])
def test_rebuilding_takes_none_of_the_hosts_descriptor_numbers(tmp, hosts, refused):
    skip_under_tsan("ThreadSanitizer takes all threads to have the same descriptors")
    host = hosts.start(workload("sandbox"), "refuse", refused, period=1)
    assert host.ask("count-stolen") == "counting"
    for _ in range(50):
        region_file(host).unlink()
        wait_until(region_file(host).exists)
    assert host.ask("collect 0") == "0"


def test_where_no_thread_may_have_descriptors_of_its_own_reused_ones_are_left_alone(tmp, hosts):
    host = hosts.start(workload("sandbox"), "refuse", "close_range,unshare", period=1)
    assert host.ask("reuse-descriptors") == "ok"
    collect_and_see(host, region_file(host))
    assert host.ask("check-descriptors") == "ok"
    finish(host)


def test_a_host_that_changes_user_moves_to_that_users_directory(tmp, hosts):
    host = hosts.start()
    assert host.ask("setuid 4242") == "0"
    collect_and_see(host, f"/tmp/hsperfdata_uid4242/{host.pid}")
    collect_and_see(host)


@pytest.mark.parametrize("version", jdks.VERSIONS)
def test_attach_tools_refuse_and_send_no_signal(tmp, hosts, version):
    jdk = jdks.jdk(version)
    # With a handler, even JDK 25 would signal; blocked, the signal stays pending and shows.
    host = hosts.start("env", "--block-signal=QUIT")
    before = host.ask("signals")
    for command in (["jcmd", host.pid, "VM.version"], ["jstack", host.pid]):
        result = run(jdk.tool(command[0]), *command[1:], check=False)
        assert "does not support" in result.stdout + result.stderr
    assert host.ask("signals") == before
    finish(host)


def test_counters_that_do_not_fit_keep_counting_and_both_sides_are_told(tmp, spawn):
    host = Hosts("api", spawn).start()
    assert "do not fit" in host.ask("fill 10000")
    collect_and_see(host, times=4)
    assert host.ask("last-counter") == "4"
    assert "fit" in pdstat("dump", host.pid).stderr
    listing = run(jdks.jdk().tool("jcmd"), host.pid, "PerfCounter.print").stdout
    assert "app.c0=4\n" in listing and "sun.perfdata.overflow=0\n" not in listing


def test_a_file_size_limit_raises_no_signal(tmp, hosts):
    host = hosts.start("prlimit", "--fsize=4096", env={"PERFDATA_LOG": "1"}, wait=False)
    assert int(host.ask("collect 3")) >= 3
    assert host.ask("signals") == hosts.start(plain=True).ask("signals")
    wait_until(lambda: not region_file(host).exists())
    assert_problem(hosts, host, "file size limit")


def test_a_writer_killed_in_the_middle_of_a_tick_leaves_a_file_that_opens(tmp, spawn):
    host = Hosts("api", spawn).start(period=1)
    assert host.ask("fill 5000") == "ok"
    assert host.ask("busy") == "busy"
    generation_at = region_file(host).read_bytes().index(b"perfdata.generation") + 20

    def stopped_in_a_tick():
        host.send_signal(signal.SIGCONT)
        time.sleep(random.random() / 500)
        host.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, host.pid, os.WSTOPPED)
        with open(region_file(host), "rb") as file:
            return os.pread(file.fileno(), 1, generation_at)[0] % 2 == 1

    wait_until(stopped_in_a_tick, "a stop in the middle of a tick", timeout=120)
    host.kill()
    host.wait()
    copy = shutil.copy(region_file(host), tmp / "killed")
    result = pdstat("dump", copy)
    assert "app.c4999=" in result.stdout and "tick" in result.stderr
    jstat = run(jdks.jdk().tool("jstat"), "-snap", f"file://{copy}", stdin=subprocess.DEVNULL)
    assert "app.c4999=" in jstat.stdout
