"""pdstat record, on real processes and on disks that fail."""
import os
import random
import re
import select
import signal
import stat
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from support import dotnets, jdks
from support.hosts import start_guile
from support.jvms import idle
from support.paths import BUILD, BUILT_WORKLOADS, PDSTAT, SOURCE
from support.processes import pdstat, run, wait_until
from support.recordings import (MadeUp, files, lines_of, replay, size_of, start_recorder, stop_recorder,
                                text_of, wait_for_rows)
from support.scripted import ScriptedRuntime
from support.service import start_service
from support.watched import memory_cgroup


@pytest.fixture
def history(tmp_path):
    return tmp_path / "history"


@pytest.fixture
def target(spawn):
    """The pid of a process that costs next to nothing."""
    return ScriptedRuntime(spawn).pid


def start_busy(spawn, runtime):
    """The pid of a process that collects all the time."""
    if runtime == "jvm":
        jvm = spawn(*jdks.jdk().java("Churn", 600, 4, flags=["-Xmx32m", "-XX:+UseG1GC"]))
        jvm.expect("ready")
        return jvm.pid
    if runtime == "dotnet":
        service = dotnets.Service(spawn, env={"DOTNET_GCgen0size": "400000"})
        service.ask("serve 1 1000")
        return service.pid
    return start_guile(spawn).pid


@pytest.mark.parametrize("runtime", ["jvm", "dotnet", "writer"])
def test_replayed_rows_equal_those_of_the_same_samples_shown_live(spawn, tmp_path, runtime):
    pid = start_busy(spawn, runtime)

    def compare(view, form):
        directory = tmp_path / os.urandom(4).hex()
        live = run(BUILT_WORKLOADS / "live_and_recorded", view, form, pid, directory)
        replayed = pdstat(view, form, "--from", directory, "1m" if view == "top" else pid)
        assert replayed.stdout == live.stdout
        assert view != "pauses" or replayed.stderr == live.stderr
        return live.stdout.count("\n")

    assert compare("cpu", "--json") == 8
    assert compare("heap", "--csv") == 9
    assert compare("top", "--json") == 1
    wait_until(lambda: compare("pauses", "--json"), "a pause")


def test_a_forced_pause_is_found_by_its_time_of_day_after_the_process_has_ended(spawn, history):
    jvm = start_service(spawn)
    recorder = start_recorder(spawn, history, jvm.pid, interval="100ms")
    began = time.time()
    jvm.ask("gc")
    ended = time.time()
    wait_for_rows(history, jvm.pid, ended + 2)
    jvm.ask("gc")
    wait_for_rows(history, jvm.pid)
    jvm.kill()
    assert recorder.wait() == 0

    def forced(*span):
        output = pdstat("pauses", "--from", history, *span, "Service", env={"TZ": "XXX-5:30"}).stdout
        return output.count("System.gc()")

    since, until = (time.strftime("%H:%M:%S", time.gmtime(when + 5.5 * 3600))
                    for when in (began - 1, ended + 1.5))
    assert forced("--since", since, "--until", until) == 1
    assert forced("--since", "-10m") == 2
    assert pdstat("ps", "--from", history).stdout == f"{jvm.pid} Service\n"


@pytest.mark.root
def test_files_are_private_and_hold_no_arguments_options_or_environment(spawn, history):
    jvm = idle(spawn, "-Dpassword=hunter2", arguments=["hunter2"], prefix=["env", "TOKEN=hunter2"])
    pdstat("record", "-o", history, "--for", "1ms", umask=0)
    (file,) = files(history)
    assert (stat.S_IMODE(history.stat().st_mode), stat.S_IMODE(file.stat().st_mode)) == (0o700, 0o600)
    assert b"Idle" in text_of(file) and b"hunter2" not in text_of(file)
    (live,) = (line for line in pdstat("ps", "--json").stdout.splitlines() if '"Idle"' in line)
    (row,) = (row for row in replay("ps", history)[0] if row["pid"] == jvm.pid)
    assert "hunter2" in live and row["arguments"] is None and f'"runtime":"{row["runtime"]}"' in live


def test_the_manuals_line_reads_a_recording_without_pdstat(spawn, tmp_path):
    jvm = start_service(spawn)
    recorder = start_recorder(spawn, tmp_path / "history", jvm.pid)
    jvm.ask("gc")
    wait_for_rows(tmp_path / "history", jvm.pid)
    stop_recorder(recorder)
    (line,) = re.findall(r"^zstdcat .*", (SOURCE / "docs" / "recording.md").read_text(), re.MULTILINE)
    assert '"cause":"System.gc()"' in run("bash", "-o", "pipefail", "-c", line, cwd=tmp_path).stdout


@pytest.mark.root
def test_an_oom_kill_is_kept(spawn, history):
    with memory_cgroup(96 << 20) as cgroup:
        jvm = spawn(*cgroup.prefix, *jdks.jdk().java("Allocator", flags=["-Xmx512m", "-XX:+UseSerialGC"]))
        jvm.expect("ready")
        recorder = start_recorder(spawn, history)
        jvm.send("keep 300 100000")
        assert jvm.wait() == -signal.SIGKILL
        wait_until(lambda: "its cgroup counted an OOM kill" in replay("heap", history, jvm.pid)[1])
        stop_recorder(recorder)


def test_a_stream_is_shown_as_it_arrives_and_ends_with_its_reader(spawn, target):
    recorder = spawn(PDSTAT, "record", "-o", "-", "--interval", "1h", target)
    view = spawn(PDSTAT, "cpu", "--json", "--from", "-", target, "0", "1", stdin=recorder.stdout)
    assert view.read_line().startswith(f'{{"pid":{target},')
    assert view.wait() == 0
    recorder.stdout.close()
    assert recorder.wait(30) == 0


@pytest.mark.parametrize("trials", [5, pytest.param(100, marks=pytest.mark.slow)])
def test_kill_9_loses_only_the_last_batch(spawn, history, target, trials):
    old = {}
    for _ in range(trials):
        recorder = start_recorder(spawn, history, target, interval="10ms", flush="50ms")
        time.sleep(random.uniform(0, 0.8))
        newest = files(history)[-1]
        seen = replay("cpu", newest, target)[0]
        killed_at = time.time()
        recorder.kill()
        recorder.wait()
        assert all(file.read_bytes() == content for file, content in old.items())
        rows, said = replay("cpu", newest, target)
        assert rows[:len(seen)] == seen and "damaged" not in said
        assert killed_at - rows[-1]["time"] < (10 if trials < 100 else 1)
        old[newest] = newest.read_bytes()
    rows, said = replay("cpu", history, target)
    assert len(rows) == len(lines_of(history, "sample"))
    assert said.count("the recorder was restarted") == trials - 1


@pytest.mark.slow
def test_kill_9_loses_less_than_10_s_by_default(spawn, history, target):
    recorder = spawn(PDSTAT, "record", "-o", history, target)
    for _ in range(24):
        time.sleep(1)
        assert time.time() - replay("cpu", history, target)[0][-1]["time"] < 10
    recorder.kill()


def test_a_second_recorder_is_refused(spawn, history, target):
    first = start_recorder(spawn, history, target)
    second = pdstat("record", "-o", history, "--keep", "1ms", target, check=False)
    assert second.returncode == 1 and "another pdstat is recording there" in second.stderr
    wait_for_rows(history, target)
    assert stop_recorder(first) == "" and len(files(history)) == 1


def test_only_its_own_oldest_files_are_removed(history, target, tmp_path):
    made = MadeUp(history)
    expired, large, kept = (made.add_file([second]) for second in range(3))
    large.write_bytes(bytes(300_000))
    strangers = [history / name for name in ("notes.txt", f"{expired.name}.bak", "pdstat-1-old.jsonl.zst")]
    for file in [*strangers, tmp_path / "elsewhere"]:
        file.write_bytes(bytes(300_000))
    link = history / expired.name.replace("00000001", "00000000")
    link.symlink_to(tmp_path / "elsewhere")
    for file in [expired, *strangers, link]:
        os.utime(file, (0, time.time() - 8 * 86400), follow_symlinks=False)

    pdstat("record", "-o", history, "--for", "1ms", target)
    assert (expired.exists(), large.exists()) == (False, True)
    pdstat("record", "-o", history, "--for", "1ms", "--max-size", "0.25 MiB", target)
    assert not large.exists() and all(file.exists() for file in [kept, link, *strangers])


def test_a_running_recorder_stays_within_its_size(spawn, history, target):
    MadeUp(history).add_file([0]).write_bytes(bytes(250_000))
    oldest = files(history)[0]
    recorder = start_recorder(spawn, history, "--max-size", "256K", target, interval="10ms")

    def has_made_room():
        assert sum(map(size_of, reversed(files(history)))) <= 256 * 1024
        return not oldest.exists()
    wait_until(has_made_room, timeout=120)
    stop_recorder(recorder)


def test_a_running_recorder_removes_what_has_expired(spawn, history, target):
    recorder = start_recorder(spawn, history, "--keep", "1s", target)
    first = files(history)[0]
    wait_until(lambda: not first.exists())
    stop_recorder(recorder)
    assert replay("cpu", history, target)[0]


@pytest.mark.root
def test_the_systemd_units_command_and_capabilities_record_another_users_process(spawn):
    unit = (SOURCE / "deploy" / "pdstat-record.service").read_text()
    setting = dict(re.findall(r"^(\w+)=(.*)", unit, re.MULTILINE))
    state = f"/var/lib/{setting['StateDirectory']}"
    history = Path(tempfile.mkdtemp())
    os.chown(history, 61234, 61234)
    words = [history if word == state else word for word in setting["ExecStart"].split()[1:]]
    assert history in words
    caps = ",".join(setting["AmbientCapabilities"].lower().replace("cap_", "+").split())
    jvm = idle(spawn)
    run("setpriv", "--reuid=61234", "--regid=61234", "--clear-groups", f"--inh-caps={caps}",
        f"--ambient-caps={caps}", PDSTAT, *words, "--for", "1ms")
    assert replay("heap", history, jvm.pid)[0][0]["max_bytes"] > 0


@pytest.fixture
def small_disk(tmp_path):
    """An ext4 image of the test's own."""
    image, disk = BUILD / f"recording-{os.urandom(4).hex()}.img", tmp_path / "disk"
    disk.mkdir()
    try:
        run("mkfs.ext4", "-q", "-b", "1024", image, "4M")
        run("mount", "-o", "loop", image, disk)
        yield disk
    finally:
        run("umount", "--lazy", disk, check=False)
        image.unlink(missing_ok=True)


def wait_for_message(recorder, text):
    """Skips other messages, since on a busy machine any disk may be reported as slow."""
    def has_said_it():
        return select.select([recorder.stderr], [], [], 0)[0] and text in recorder.stderr.readline().decode()
    wait_until(has_said_it, text, timeout=60)


def check_nothing_lost(recorder, history, target, old_rows, during):
    wait_for_message(recorder, f"writing to {history} again")
    wait_for_rows(history, target)
    stop_recorder(recorder)
    rows, said = replay("cpu", history, target)
    assert rows[:len(old_rows)] == old_rows and "damaged" not in said and "cut short" not in said
    assert any(during[0] < row["time"] < during[1] for row in rows)


@pytest.mark.root
def test_a_full_disk_loses_nothing_and_is_named(spawn, small_disk, target):
    history = small_disk / "history"
    recorder = start_recorder(spawn, history, target)
    old_rows = wait_for_rows(history, target)
    filling = run("dd", "if=/dev/zero", f"of={small_disk}/filler", "bs=1k", check=False)
    assert "No space left" in filling.stderr
    wait_for_message(recorder, "No space left on device; samples wait in memory")
    began = time.time()
    late = pdstat("record", "-o", small_disk, "--for", "2s", "--interval", "10ms", target, check=False)
    assert late.returncode == 1
    assert re.search("the last .* bytes were not written .*No space left", late.stderr)
    during = began, time.time()
    (small_disk / "filler").unlink()
    check_nothing_lost(recorder, history, target, old_rows, during)


@pytest.mark.root
def test_a_frozen_disk_loses_nothing_and_is_named(spawn, small_disk, target):
    history = small_disk / "history"
    recorder = start_recorder(spawn, history, target)
    old_rows = wait_for_rows(history, target)
    assert run("findmnt", "-no", "SOURCE", "-M", small_disk).stdout.startswith("/dev/loop")
    run("fsfreeze", "--freeze", small_disk)
    try:
        began = time.time()
        wait_for_message(recorder, "the disk does not answer; samples wait in memory")
        during = began + 0.5, time.time()
    finally:
        run("fsfreeze", "--unfreeze", small_disk)
    check_nothing_lost(recorder, history, target, old_rows, during)


@pytest.mark.parametrize("words, message", [
    ("", "--output is required"), ("-o h --interval 5", "give it a unit"), ("-o h --keep 0s", "than zero"),
    ("-o h --interval 1ms", "at least 10ms"), ("-o h --max-size 10", "at least 256K"),
    ("-o h --max-size 1Gx", "such as 500M"), ("-o /dev/null", "Not a directory"),
    (f"-o - {SOURCE}/tests/data/fleet.hsperfdata", "a file cannot be recorded"),
])
def test_bad_options_are_refused_before_anything_is_made(tmp_path, words, message):
    result = pdstat("record", *words.split(), check=False, cwd=tmp_path, stdin=subprocess.DEVNULL)
    assert result.returncode == 1 and message in result.stderr
    assert not any(tmp_path.iterdir())
