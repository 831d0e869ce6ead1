"""The programs of tests/workloads/host, which publish through the C++ API or the libgc preload."""
import json
import os
import pwd
import subprocess
from pathlib import Path

import pytest

from support.paths import BUILD, BUILT_WORKLOADS, PDSTAT, SOURCE
from support.processes import counters, pdstat, run, wait_until

COLLECTIONS = "sun.gc.collector.1.invocations"


def sanitizers():
    options = json.loads((BUILD / "meson-info" / "intro-buildoptions.json").read_text())
    value = next(option["value"] for option in options if option["name"] == "b_sanitize")
    return "" if value == "none" else value


def skip_if_sanitized(reason):
    if sanitizers():
        pytest.skip(f"{reason} under a sanitizer")


def skip_under_tsan(reason):
    if "thread" in sanitizers():
        pytest.skip(reason)


def skip_if_libgc_cannot_run():
    skip_under_tsan("libgc's stop signals do not get through ThreadSanitizer")


def workload(name):
    if not (BUILT_WORKLOADS / "host" / name).exists():
        skip_if_sanitized(f"{name} cannot run")
    return BUILT_WORKLOADS / "host" / name


def old_library(name):
    """The folder of "libgc-8.0" or "glibc-2.17", which tools/old_libraries.sh installs."""
    if not os.environ.get("PERFDATA_OLD_LIBRARIES"):
        pytest.skip(f"{name} is not in PERFDATA_OLD_LIBRARIES")
    return Path(os.environ["PERFDATA_OLD_LIBRARIES"]) / name


def with_libgc(version):
    """The environment in which a program runs on libgc "8.0", or on the system's "8.2"."""
    return {"LD_LIBRARY_PATH": str(old_library("libgc-8.0") / "lib")} if version == "8.0" else {}


def region_directory():
    return Path("/tmp") / f"hsperfdata_{pwd.getpwuid(os.geteuid()).pw_name}"


def region_file(process):
    return region_directory() / str(process.pid)


def published(target, name=COLLECTIONS):
    """One counter, or None while it cannot be read."""
    result = pdstat("dump", "--json", target, check=False)
    return json.loads(result.stdout)["counters"].get(name) if result.returncode == 0 else None


def start_guile(spawn, script=SOURCE / "examples" / "churn.scm", **env):
    """Guile under the preload, with one marker thread."""
    skip_if_libgc_cannot_run()
    wrapper = []
    if sanitizers():
        # The runtime must come first in the list, and Guile frees nothing at its exit.
        runtime = run("c++", "-print-file-name=libasan.so").stdout.strip()
        wrapper = ["env", f"LD_PRELOAD={runtime}", "ASAN_OPTIONS=detect_leaks=0"]
    return spawn(*wrapper, PDSTAT, "run", "--", "guile-3.0", "--no-auto-compile", script,
                 env={"GC_MARKERS": "2", **env})


class Hosts:
    """Starts hosts of one kind: "api" or "libgc"."""

    def __init__(self, kind, spawn):
        self.kind = kind
        self._spawn = spawn

    def command(self, plain=False):
        program = workload(f"{self.kind}_host")
        if self.kind == "api":
            return ["env", "HOST_PLAIN=1", program] if plain else [program]
        return [program] if plain else [PDSTAT, "run", "--", program]

    def start(self, *wrapper, plain=False, period=None, env=None, wait=True):
        """`plain` leaves perfdata out. `wait` is for its first tick, and needs the wrapper to exec."""
        settings = {**(env or {}), **({} if period is None else {"PERFDATA_PERIOD_MS": str(period)})}
        host = self._spawn(*wrapper, *self.command(plain), env=settings, stderr=subprocess.PIPE)
        assert host.read_line() == "ready"
        if not plain and wait:
            # The library may give up waiting for its first tick, and on a busy machine it does.
            wait_until(lambda: published(host.pid, "perfdata.generation"), "the host's first tick")
        return host


def collect_and_see(host, target=None, times=3):
    """Has the host collect, and waits until a reader sees exactly its count."""
    count = int(host.ask(f"collect {times}"))
    wait_until(lambda: published(target or host.pid) == count, f"{count} collections to show")
    return count


def after_next_tick(pid):
    """The counters from a tick that began after this call."""
    generation = wait_until(lambda: published(pid, "perfdata.generation"))
    wait_until(lambda: (published(pid, "perfdata.generation") or 0) > generation + 2)
    return counters(pid)


def finish(host):
    """Ends a host normally, and checks that perfdata printed nothing into its output."""
    host.stdin.close()
    assert host.read_line().startswith("exit handler")
    assert host.read_line() is None
    assert (host.wait(), host.stderr.read()) == (0, b"")
