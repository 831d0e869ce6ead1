"""A process that has only just started is waited for when it is named by its pid, and only then."""
import json
import shlex
import subprocess
from pathlib import Path

import pytest

from support import jdks, regions
from support.hosts import skip_if_sanitized, skip_under_tsan
from support.paths import PDSTAT, SOURCE
from support.processes import run, wait_until

NO_LEAK_CHECK = {"ASAN_OPTIONS": "detect_leaks=0"}  # it cannot run under strace


def age(pid):
    started = int(Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[19]) / 100
    return float(Path("/proc/uptime").read_text().split()[0]) - started


def sleeps(*arguments):
    """Whether pdstat sleeps when it is given these arguments."""
    return "nanosleep(" in run("strace", "-f", PDSTAT, *arguments, check=False, env=NO_LEAK_CHECK).stderr


def until_it_waits(reader):
    wait_until(lambda: "nanosleep" in Path(f"/proc/{reader.pid}/wchan").read_text(), "the reader to wait")


def read_at_once(program, *arguments):
    """What pdstat prints for `$!` on the next line of a script."""
    script = f'{shlex.join(map(str, program))} &>/dev/null <&0 &\n"$0" "$@" $!; ok=$?; kill $!; exit $ok'
    with subprocess.Popen(["sleep", "600"], stdout=subprocess.PIPE) as endless_input:
        try:
            result = run("bash", "-c", script, PDSTAT, *arguments, stdin=endless_input.stdout, timeout=30)
            return json.loads(result.stdout)
        finally:
            endless_input.kill()


def test_a_libgc_program_is_read_on_the_line_after_its_start():
    skip_if_sanitized("the preload needs its runtime")
    guile = [PDSTAT, "run", "--", "guile-3.0", "--no-auto-compile", SOURCE / "examples" / "churn.scm"]
    for _ in range(20):
        assert read_at_once(guile, "-gcutil", "--json")["FGC"] is not None


@pytest.mark.parametrize("version", [8, None])
@pytest.mark.parametrize("flags", [[], ["-XX:+PerfDisableSharedMem"]], ids=["file", "memory"])
def test_a_jvm_is_read_on_the_line_after_its_start(version, flags):
    java = jdks.jdk(version).java("Idle", flags=["-Xmx32m", *flags])
    assert read_at_once(java, "dump", "--json")["counters"]["sun.rt.javaCommand"] == "Idle"
    assert read_at_once(java, "cpu", "--json")["cpu_seconds"]["process"] > 0


def test_a_script_that_has_yet_to_run_its_jvm_is_waited_for(spawn):
    script = spawn("sh", "-c", 'read line; exec "$@"', "sh", *jdks.jdk().java("Idle", flags=["-Xmx32m"]))
    reader = spawn(PDSTAT, "-gc", script.pid)
    until_it_waits(reader)
    script.send("go")
    assert "YGC" in reader.read_line() and reader.wait() == 0


def test_a_jvm_that_is_marked_as_ready_too_early_is_waited_for(spawn):
    early = {"sun.rt.vmInitDoneTime": 1}
    jvm = regions.hold(spawn, early)
    reader = spawn(PDSTAT, "dump", jvm.pid)
    until_it_waits(reader)
    regions.overwrite(jvm.path, {**early, **regions.named("Late")})
    assert reader.expect("sun.rt.javaCommand") and reader.wait() == 0


def test_only_a_young_process_is_waited_for_and_never_by_a_listing(spawn):
    skip_under_tsan("ThreadSanitizer's own thread sleeps")
    other = spawn("sleep", 600)
    assert not sleeps("ps")
    assert "not a JVM" in regions.refused("-gc", other.pid) and age(other.pid) > 4.9
    assert not sleeps("-gc", other.pid) and not sleeps("cpu", other.pid)


def test_the_wait_ends_with_the_process(spawn):
    other = spawn("sleep", 600)
    reader = spawn(PDSTAT, "-gc", other.pid, stderr=subprocess.PIPE)
    until_it_waits(reader)
    other.kill()
    assert reader.wait() == 1 and b"the process has ended" in reader.stderr.read()
