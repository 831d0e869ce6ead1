"""pdstat finds a process's own region wherever it is, and nothing else in its place."""
import json
import os
import re
import shutil
import signal
import stat
import subprocess
from pathlib import Path

import pytest

from support import isolation, jdks, regions
from support.hosts import skip_under_tsan
from support.jvms import idle, oracle
from support.paths import PDSTAT
from support.processes import child_of, counters, pdstat, run, wait_until
from support.regions import NOBODY, as_user, by_pid, hold, listed, named, refusal, refused
from support.watched import NO_TRACING

pytestmark = pytest.mark.sanitized

OWN_PIDS = ["unshare", "--pid", "--fork", "--kill-child"]
OWN_TMP = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs tmpfs /tmp && exec "$@"', "sh"]
NO_PASSWD_ENTRY = 54321
# What kernels before 5.6 answer. LeakSanitizer cannot run under strace.
OLD_KERNEL = ["env", "ASAN_OPTIONS=detect_leaks=0", "strace", "-f", "-o", "/dev/null",
              "-e", "inject=ioctl:error=ENOTTY", "-e", "inject=openat2:error=ENOSYS"]


def command_of(pid, *prefix):
    return json.loads(run(*prefix, PDSTAT, "dump", "--json", pid).stdout)["counters"]["sun.rt.javaCommand"]


def check_readable(pid, command, *prefix):
    assert command_of(pid, *prefix) == command
    assert by_pid(run(*prefix, PDSTAT, "ps", "-m").stdout)[pid] == command


def without(*capabilities):
    return ["setpriv", "--bounding-set", ",".join(f"-{name}" for name in capabilities)]


def needs_ptrace():
    scope = Path("/proc/sys/kernel/yama/ptrace_scope")
    if os.geteuid() != 0 and scope.exists() and scope.read_text() != "0\n":
        pytest.skip("needs root, or kernel.yama.ptrace_scope=0")


def needs_files_outside_tmp():
    if any(path.is_relative_to("/tmp") for path in (PDSTAT, jdks.jdk().home)):
        pytest.skip("the build or the JDK is under /tmp, which this test hides")


@pytest.fixture
def fresh_tmp():
    with isolation.fresh_tmp() as tmp:
        yield tmp


@pytest.fixture
def public(fresh_tmp):
    """Copies of pdstat and the idle workload that any user may run."""
    shutil.copy(PDSTAT, fresh_tmp)
    shutil.copy(jdks.classes("Idle") / "Idle.class", fresh_tmp)
    return fresh_tmp


def idle_as(spawn, uid, public, *flags, env=None):
    java = jdks.jdk().tool("java")
    if run(*as_user(uid), java, "-XX:-UsePerfData", "-version", check=False).returncode != 0:
        pytest.skip("other users may not run the JDK")
    process = spawn(*as_user(uid), java, "-Xmx32m", *flags, "-cp", public, "Idle", cwd="/", env=env)
    process.expect("ready")
    return process


@pytest.mark.root
@pytest.mark.parametrize("reader", [[], OLD_KERNEL, OWN_TMP], ids=["plain", "old kernel", "own tmp"])
def test_targets_in_other_namespaces(spawn, reader):
    needs_files_outside_tmp()
    container = idle(spawn, prefix=[*OWN_PIDS, *OWN_TMP], arguments=["container"])
    check_readable(child_of(container), "Idle container", *reader)
    check_readable(idle(spawn, prefix=OWN_TMP, arguments=["private"]).pid, "Idle private", *reader)
    check_readable(idle(spawn, arguments=["host"]).pid, "Idle host", *reader)


@pytest.mark.root
def test_a_sidecar_uses_the_pid_that_it_sees(spawn):
    needs_files_outside_tmp()
    pid = child_of(idle(spawn, prefix=[*OWN_PIDS, *OWN_TMP]))
    check_readable(1, "Idle", "nsenter", f"--pid=/proc/{pid}/ns/pid", "unshare", "--mount-proc")


@pytest.mark.root
@pytest.mark.parametrize("version", [8, None])
def test_equal_pids_that_share_a_tmp_keep_their_own_counters(spawn, fresh_tmp, version):
    jvms = {name: idle(spawn, version=version, prefix=OWN_PIDS, arguments=[name])
            for name in ("first", "second")}
    assert os.listdir("/tmp/hsperfdata_root") == ["1"]
    for name, process in jvms.items():
        check_readable(child_of(process), f"Idle {name}")


@pytest.mark.root
def test_root_reads_any_user_and_others_are_told_the_owner(spawn, public):
    pid = idle_as(spawn, NOBODY.pw_uid, public).pid
    check_readable(pid, "Idle")
    check_readable(pid, "Idle", *NO_TRACING)
    check_readable(pid, "Idle", *without("sys_ptrace"))
    assert json.loads(pdstat("ps", "--json").stdout)["user"] == "nobody"
    assert "YGC" in run(*as_user(NOBODY.pw_uid), public / "pdstat", "-gc", pid).stdout
    stranger = [*as_user(NO_PASSWD_ENTRY), public / "pdstat"]
    for target in (pid, f"file:/tmp/hsperfdata_nobody/{pid}"):
        message = refusal(run(*stranger, "-gc", target, check=False))
        assert "permission denied" in message and "nobody" in message
    assert run(*stranger, "ps").stdout == ""


def test_a_file_that_a_cleaner_deletes_is_still_read(spawn):
    needs_ptrace()
    pid = idle(spawn).pid
    sampler = spawn(PDSTAT, "-gcutil", pid, 10, 30)
    assert "YGC" in sampler.read_line()
    next(Path("/tmp").glob(f"hsperfdata_*/{pid}")).unlink()
    assert len(list(iter(sampler.read_line, None))) == 30 and sampler.wait() == 0
    check_readable(pid, "Idle")
    check_readable(pid, "Idle", *OLD_KERNEL)


@pytest.mark.root
def test_a_deleted_file_is_read_from_memory_without_the_right_to_map_files(spawn, public):
    pid = idle_as(spawn, NOBODY.pw_uid, public).pid
    os.unlink(f"/tmp/hsperfdata_nobody/{pid}")
    needs = Path("/proc/sys/kernel/yama/ptrace_scope")
    reader = without("sys_admin", "checkpoint_restore") if needs.exists() else as_user(NOBODY.pw_uid)
    assert 'javaCommand="Idle"' in run(*reader, public / "pdstat", "dump", pid).stdout


@pytest.mark.parametrize("version", jdks.VERSIONS)
def test_a_region_in_private_memory_is_what_the_jvm_saves(spawn, tmp_path, version):
    needs_ptrace()
    at_exit = tmp_path / "at_exit"
    process = idle(spawn, "-XX:+PerfDisableSharedMem", f"-XX:PerfDataSaveFile={at_exit}", version=version)
    assert process.pid not in by_pid(oracle("jps").stdout)
    check_readable(process.pid, "Idle")
    check_readable(process.pid, "Idle", *OLD_KERNEL)
    pdstat("save", process.pid, tmp_path / "copy")
    process.stdin.close()
    process.wait()
    ours, theirs = (pdstat("-snap", "-v", "-J-Djstat.showUnsupported=true", file.as_uri()).stdout.splitlines()
                    for file in (tmp_path / "copy", at_exit))
    constants = [line for line in ours if " Constant " in line]
    assert len(constants) > 30 and set(constants) <= set(theirs)


def test_a_region_in_private_memory_is_followed_as_it_changes(spawn):
    needs_ptrace()
    flags = ["-Xmx64m", "-XX:+UseSerialGC", "-XX:+PerfDisableSharedMem"]
    process = spawn(*jdks.jdk().java("Churn", 600, flags=flags))
    process.expect("ready")
    sampler = spawn(PDSTAT, "-gc", "--json", process.pid, 20)
    first = json.loads(sampler.read_line())["YGC"]
    wait_until(lambda: json.loads(sampler.read_line())["YGC"] > first, "another collection")


@pytest.mark.root
def test_private_memory_without_permission_names_what_is_missing(spawn, public):
    pid = idle_as(spawn, NOBODY.pw_uid, public, "-XX:+PerfDisableSharedMem").pid
    assert "CAP_SYS_PTRACE" in refusal(run(*NO_TRACING, PDSTAT, "-gc", pid, check=False))
    may_only_look = without("dac_override", "dac_read_search")
    message = refusal(run(*may_only_look, PDSTAT, "-gc", pid, check=False))
    assert "PerfDisableSharedMem" in message and "permission denied" in message
    assert run(*may_only_look, PDSTAT, "ps").stdout == f"{pid} -- process information unavailable\n"


@pytest.mark.root
@pytest.mark.parametrize("cause", ["no passwd entry", "wrong owner"])
def test_a_jvm_that_could_not_make_its_file(spawn, public, cause):
    (public / "hsperfdata_nobody").mkdir()
    pid = idle_as(spawn, NO_PASSWD_ENTRY if cause == "no passwd entry" else NOBODY.pw_uid, public).pid
    assert not list(public.glob("hsperfdata_*/*"))
    check_readable(pid, "Idle")


@pytest.mark.root
def test_a_jvm_on_a_full_tmp_is_read_and_its_husk_is_refused(spawn):
    with isolation.fresh_tmp(size="64k") as tmp:
        (tmp / "filler").write_bytes(bytes(64 << 10))
        pid = idle(spawn).pid
        check_readable(pid, "Idle")
        husk = tmp / "husk"
        husk.touch()
        os.truncate(husk, 32768)
        assert "only zeros" in refused("dump", husk)


def test_a_process_without_counters_is_told_from_a_jvm_without(spawn):
    needs_ptrace()
    jvm, other = idle(spawn, "-XX:-UsePerfData"), spawn("sleep", 600)
    assert "-XX:-UsePerfData" in refused("-gc", jvm.pid)
    assert "not a JVM" in refused("-gc", other.pid)
    assert not {jvm.pid, other.pid} & set(listed())
    assert "no such process" in refused("-gc", 2**31 - 1)


@pytest.mark.root
@pytest.mark.parametrize("reader", [[], NO_TRACING], ids=["mappings", "directory"])
def test_a_stale_file_does_not_pass_for_the_next_holder_of_its_pid(spawn, fresh_tmp, reader):
    dead = hold(spawn, named("Dead"), *as_user(NOBODY.pw_uid))
    dead.kill()
    dead.wait()
    written = dead.path.stat().st_mtime
    wait_until(lambda: (fresh_tmp / "now").touch() or (fresh_tmp / "now").stat().st_mtime > written + 0.05)
    Path("/proc/sys/kernel/ns_last_pid").write_text(str(dead.pid - 1))
    heir = spawn(*as_user(NOBODY.pw_uid), "sh", "-c", "echo ready; exec sleep 600")
    assert heir.read_line() == "ready" and heir.pid == dead.pid
    assert run(*reader, PDSTAT, "ps").stdout == ""
    assert f"pid {heir.pid}: " in refusal(run(*reader, PDSTAT, "-gc", heir.pid, check=False))


@pytest.mark.root
@pytest.mark.parametrize("directory_owner", [0, NOBODY.pw_uid, NO_PASSWD_ENTRY])
@pytest.mark.parametrize("reader", [[], NO_TRACING], ids=["mappings", "directory"])
def test_a_planted_file_does_not_pass_for_another_user(spawn, fresh_tmp, reader, directory_owner):
    victim = spawn(*as_user(NOBODY.pw_uid), "sh", "-c", "echo ready; exec sleep 600")
    victim.read_line()
    directory = fresh_tmp / "hsperfdata_nobody"
    directory.mkdir()
    regions.saved(directory, named("Planted"), name=str(victim.pid))
    os.chown(directory / str(victim.pid), NO_PASSWD_ENTRY, 0)
    os.chown(directory, directory_owner, 0)
    assert run(*reader, PDSTAT, "ps").stdout == ""
    assert f"pid {victim.pid}: " in refusal(run(*reader, PDSTAT, "dump", victim.pid, check=False))


@pytest.mark.root
@pytest.mark.parametrize("reader", [[], OLD_KERNEL], ids=["plain", "old kernel"])
@pytest.mark.parametrize("plant", ["file", "symlink", "directory symlink", "fifo", "device"])
def test_whatever_replaces_the_file_is_not_read(spawn, fresh_tmp, reader, plant):
    target = hold(spawn, named("Real"))
    decoys = fresh_tmp / "decoys"
    decoys.mkdir()
    regions.saved(decoys, named("Decoy"), name=target.path.name)
    target.path.unlink()
    if plant == "file":
        (decoys / target.path.name).rename(target.path)
    elif plant == "symlink":
        target.path.symlink_to(decoys / target.path.name)
    elif plant == "directory symlink":
        target.path.parent.rmdir()
        target.path.parent.symlink_to(decoys)
    else:
        os.mknod(target.path, stat.S_IFIFO if plant == "fifo" else stat.S_IFCHR, os.stat("/dev/zero").st_rdev)
    check_readable(target.pid, "Real", *reader)
    if plant in ("symlink", "fifo", "device"):
        assert "not a regular file" in refused("dump", target.path)


@pytest.mark.root
def test_a_tmp_that_is_covered_later_does_not_hide_or_replace_the_region(spawn, fresh_tmp):
    target = hold(spawn, named("Real"))
    with isolation.fresh_tmp():
        hold(spawn, named("Other")).path.rename(target.path)
        check_readable(target.pid, "Real")


@pytest.mark.root
def test_a_target_that_hangs_does_not_block_a_listing(spawn, fresh_tmp):
    if not os.path.exists("/dev/fuse"):
        pytest.skip("needs /dev/fuse")
    first, hanging, last = (hold(spawn, named(name), "unshare", "--mount") for name in ("A", "B", "Last"))
    assert hanging.ask("hang tmp") == "done"
    reader = ["env", "ASAN_OPTIONS=detect_leaks=0"]  # LeakSanitizer would wait for the blocked thread
    assert by_pid(run(*reader, PDSTAT, "ps").stdout) == {
        first.pid: "A", hanging.pid: "-- process information unavailable", last.pid: "Last"}
    assert command_of("Last", *reader) == "Last"


@pytest.mark.root
def test_a_listing_works_at_the_limit_of_threads(spawn, public):
    pid = hold(spawn, named("Leaky"), *as_user(NOBODY.pw_uid)).pid
    limited = [*as_user(NOBODY.pw_uid), "prlimit", "--nproc=1", public / "pdstat", "ps"]
    assert run(*limited, env={"ASAN_OPTIONS": "detect_leaks=0"}).stdout == f"{pid} Leaky\n"


def test_a_process_whose_main_thread_has_ended(spawn):
    target = hold(spawn, named("Headless"))
    sampler = spawn(PDSTAT, "-gc", target.pid, 10, 20)
    sampler.read_line()
    target.send("end main thread")
    wait_until(lambda: regions.state(target.pid) == "Z", "the main thread to end")
    check_readable(target.pid, "Headless")
    check_readable(target.pid, "Headless", *OLD_KERNEL)
    assert len(list(iter(sampler.read_line, None))) == 20


def test_a_process_that_forbids_tracing_is_found_by_its_file(spawn):
    target = hold(spawn, named("Guarded"))
    target.ask("forbid tracing")
    check_readable(target.pid, "Guarded", *(NO_TRACING if os.geteuid() == 0 else []))


def test_neither_a_forked_child_nor_a_reader_passes_for_the_target(spawn):
    target = hold(spawn, named("Parent"))
    child = int(target.ask("fork"))
    jstat = spawn(jdks.jdk().tool("jstat"), "-gc", target.pid, "1s", stderr=subprocess.DEVNULL)
    jstat.read_line()
    assert child not in listed() and "not a JVM" in refused("dump", child)
    assert "Jstat" in counters(jstat.pid)["sun.rt.javaCommand"]


def test_reading_leaves_the_target_alone(spawn, tmp_path):
    skip_under_tsan("ThreadSanitizer writes a file of its own")
    needs_ptrace()
    pids = [idle(spawn, *flags).pid for flags in ([], ["-XX:+PerfDisableSharedMem"])]
    for arguments in [["ps"], *(["-gc", pid] for pid in pids)]:
        run("strace", "-f", "-o", tmp_path / "calls", PDSTAT, *arguments,
            env={"ASAN_OPTIONS": "detect_leaks=0"})
        calls = (tmp_path / "calls").read_text()
        assert "/maps" in calls
        for intrusion in ("kill(", "ptrace(", "flock(", "unlink", "process_vm_writev"):
            assert intrusion not in calls
        assert not re.search(r"\bopen\w*\(.*O_(RDWR|WRONLY)", calls)


def test_the_id_of_a_thread_stands_for_its_process(spawn):
    pid = idle(spawn).pid
    thread = max(int(name) for name in os.listdir(f"/proc/{pid}/task")
                 if Path(f"/proc/{pid}/task/{name}/comm").read_text() in ("java\n", "VM Thread\n"))
    assert thread != pid and json.loads(pdstat("dump", "--json", thread).stdout)["pid"] == pid
    assert "YGC" in pdstat("-gc", thread).stdout


def hiding_processes(level):
    mount = f"mount -t proc -o hidepid={level} proc /proc"
    return ["unshare", "--mount", "sh", "-c", f'{mount} && exec "$@"', "sh"]


@pytest.mark.root
@pytest.mark.parametrize("level", [1, 2])
def test_a_process_that_proc_hides_gets_advice_that_works(spawn, public, level):
    def read_as(uid, target):
        return run(*hiding_processes(level), *as_user(uid), public / "pdstat", "-gc", target, check=False)

    pid = idle_as(spawn, NOBODY.pw_uid, public).pid
    assert "hidepid and hides it; run as its user, or as root" in refusal(read_as(NO_PASSWD_ENTRY, pid))
    assert "YGC" in read_as(NOBODY.pw_uid, pid).stdout and "YGC" in read_as(0, pid).stdout
    assert "no such process" in refusal(read_as(NO_PASSWD_ENTRY, 2**31 - 1))

    guarded = hold(spawn, named("Guarded"), *as_user(NOBODY.pw_uid))
    guarded.ask("forbid tracing")
    assert f"give file:{guarded.path}," in refusal(read_as(NOBODY.pw_uid, guarded.pid))
    assert "YGC" in read_as(NOBODY.pw_uid, f"file:{guarded.path}").stdout


@pytest.mark.root
def test_a_file_in_another_temporary_directory_needs_no_right_to_trace(spawn, public):
    """No JDK up to 25 has the option, so the test moves the file to where the option would put it."""
    other = public / "other temp"
    other.mkdir()
    pid = idle_as(spawn, NOBODY.pw_uid, public, "-XX:+IgnoreUnrecognizedVMOptions",
                  f"-XX:AltTempDir={other}").pid
    (public / "hsperfdata_nobody").rename(other / "hsperfdata_nobody")
    check_readable(pid, "Idle", *NO_TRACING)
    check_readable(pid, "Idle", *without("sys_ptrace", "sys_admin", "checkpoint_restore"))
    calls = run("strace", "-f", PDSTAT, "-gc", pid, env={"ASAN_OPTIONS": "detect_leaks=0"}).stderr
    assert "/maps" in calls and "/mem" not in calls and "map_files" not in calls


EXEC_ON_SIGNAL = """
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
static void run_next(int signal) { execl("/bin/sh", "sh", "-c", getenv("NEXT"), (char*)0); }
__attribute__((constructor)) static void install(void) { signal(SIGUSR1, run_next); }
"""


def jvm_that_goes_on_to(spawn, public, program):
    """Another user's idle JVM, which SIGUSR1 makes run `program` in its place."""
    run("cc", "-shared", "-fPIC", "-xc", "-", "-o", public / "exec.so", input=EXEC_ON_SIGNAL)
    return idle_as(spawn, NOBODY.pw_uid, public, env={"LD_PRELOAD": str(public / "exec.so"),
                                                      "NEXT": f"echo gone; exec {program}"})


def commands(spawn, reader, pid):
    """A running pdstat that prints the JVM's command again and again."""
    return spawn(*reader, PDSTAT, "-J-Djstat.showUnsupported=true", "-name", "sun.rt.javaCommand", "-c", "-s",
                 "--json", pid, 20, stderr=subprocess.PIPE)


@pytest.mark.root
@pytest.mark.parametrize("reader", [[], NO_TRACING], ids=["mappings", "directory"])
def test_a_stream_follows_a_jvm_into_the_next_one(spawn, public, reader):
    jvm = jvm_that_goes_on_to(spawn, public, f"{jdks.jdk().tool('java')} -Xmx32m -cp {public} Idle second")
    stream = commands(spawn, reader, jvm.pid)
    assert json.loads(stream.read_line()) == {"sun.rt.javaCommand": "Idle"}
    jvm.send_signal(signal.SIGUSR1)
    wait_until(lambda: json.loads(stream.read_line()) == {"sun.rt.javaCommand": "Idle second"})
    check_readable(jvm.pid, "Idle second", *reader)


@pytest.mark.root
@pytest.mark.parametrize("program", ["sleep 600", "JAVA -XX:-UsePerfData -cp /tmp Idle"],
                         ids=["sleep", "threads"])
def test_the_file_that_a_jvm_leaves_at_an_exec_is_not_taken_for_the_next_programs(spawn, public, program):
    jvm = jvm_that_goes_on_to(spawn, public, program.replace("JAVA", str(jdks.jdk().tool("java"))))
    stream = commands(spawn, NO_TRACING, jvm.pid)
    stream.read_line()
    jvm.send_signal(signal.SIGUSR1)
    jvm.expect("gone")
    assert stream.wait(timeout=30) == 0 and b"publishes no counters" in stream.stderr.read()
    assert (public / "hsperfdata_nobody" / str(jvm.pid)).exists()
    assert run(*NO_TRACING, PDSTAT, "ps").stdout == ""
    assert "was a JVM" in refusal(run(*NO_TRACING, PDSTAT, "-gc", jvm.pid, check=False))
