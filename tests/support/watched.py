"""A JVM that has every oracle switched on, and the ways in which tests watch it."""
import contextlib
import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from support import gc_log, jdks
from support.beans import Beans
from support.paths import PDSTAT
from support.processes import FAVOURED, counters, wait_until

# As root in a default container. Either of the last two would show the mappings of a process.
NO_TRACING = ["setpriv", "--bounding-set", "-sys_ptrace,-sys_admin,-perfmon"]


def settle(pid):
    """Waits until no collection has run for longer than the JVM takes to sample its own counters."""
    last = {}

    def is_quiet():
        now = counters(pid)
        state = (now["sun.gc.cause"], [value for name, value in now.items() if name.endswith(".invocations")])
        if last.get("state") != state:
            last.update(state=state, since=time.monotonic())
        return state[0] == "No GC" and time.monotonic() - last["since"] > 0.25

    wait_until(is_quiet, "the collector to rest")


class Oracles:
    """Start the JVM with `flags`, and set `process`. After end(), `pauses` and `safepoints` are the log's."""

    def __init__(self, folder, version, in_detail=True):
        self._version, self._log = version, folder / "gc.log"
        self.beans = Beans(folder)
        self.flags = [self.beans.flag, *gc_log.flags(version, self._log, in_detail)]
        self.process = self.pauses = self.safepoints = None

    def settle(self):
        settle(self.process.pid)

    def end(self):
        self.beans.end(self.process)
        self.pauses = gc_log.pauses(self._version, self._log)
        self.safepoints = gc_log.safepoints(self._version, self._log)


def start_allocator(spawn, folder, version, collector, *flags, prefix=FAVOURED, in_detail=True):
    """The Oracles of a JVM that is ready for the commands in Allocator.java."""
    jvm = Oracles(folder, version, in_detail)
    jvm.process = spawn(*prefix, *jdks.jdk(version).java(
        "Allocator", flags=[*jdks.COLLECTOR_FLAGS[collector], *flags, *jvm.flags]))
    jvm.process.expect("ready")
    return jvm


def wait_for_first_sample(view):
    """For `pauses`, `why` and `record`, which start to catch Ctrl-C once they have their first sample."""
    def catches_signals():
        assert view.poll() is None, f"{view.args} has ended"
        with contextlib.suppress(FileNotFoundError):
            return any("signalfd" in os.readlink(link) for link in Path(f"/proc/{view.pid}/fd").iterdir())
    wait_until(catches_signals, "the first sample")


class JsonStream:
    """The rows of a running view. `rows` holds those read so far."""

    def __init__(self, spawn, view, *arguments, prefix=()):
        # A view stops sampling while its pipe is full, and a test may be slow to read.
        self.process = spawn(*FAVOURED, *prefix, PDSTAT, view, "--json", *arguments, stderr=subprocess.PIPE,
                             pipesize=1 << 20)
        self.rows = []

    def next(self):
        self.rows.append(json.loads(self.process.read_line()))
        return self.rows[-1]

    def until(self, condition, what="a matching row"):
        """Reads up to the first row that meets the condition, and returns it."""
        deadline = time.monotonic() + 120
        while not condition(self.next()):  # without a sleep, which would let the rows pile up
            assert time.monotonic() < deadline, f"timed out waiting for {what}"
        return self.rows[-1]

    def fresh(self):
        """The first row that was sampled after now."""
        now = time.time()
        return self.until(lambda row: row["time"] > now)

    def finish(self):
        """Reads to the end, and returns what was written to standard error."""
        self.rows += map(json.loads, iter(self.process.read_line, None))
        assert self.process.wait() == 0
        return self.process.stderr.read().decode()


class MemoryCgroup:
    def __init__(self, path, unified):
        self.path, self.unified = path, unified
        # Starts a program inside it.
        self.prefix = ["sh", "-c", f'echo $$ >{path}/cgroup.procs && exec "$@"', "sh"]

    def number(self, file, key=None):
        text = (self.path / file).read_text()
        return int(dict(line.split() for line in text.splitlines())[key] if key else text)

    def used(self):
        """Less the file cache that the kernel would drop first."""
        if self.unified:
            return self.number("memory.current") - self.number("memory.stat", "inactive_file")
        return self.number("memory.usage_in_bytes") - self.number("memory.stat", "total_inactive_file")


@contextlib.contextmanager
def memory_cgroup(limit):
    """A cgroup with that memory limit and no swap. Processes that are still in it at the end are killed."""
    own = dict(line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().splitlines())
    unified = "memory" not in own
    parent = Path("/sys/fs/cgroup" if unified else f"/sys/fs/cgroup/memory{own['memory']}")
    has_controller = not unified or "memory" in (parent / "cgroup.subtree_control").read_text()
    if not (has_controller and os.access(parent, os.W_OK)):
        pytest.skip("needs a writable cgroup with the memory controller")
    path = parent / f"perfdata-test-{os.urandom(4).hex()}"
    path.mkdir()

    def remove():
        with contextlib.suppress(OSError):
            for pid in (path / "cgroup.procs").read_text().split():
                os.kill(int(pid), 9)
            path.rmdir()
        return not path.exists()

    try:
        (path / ("memory.max" if unified else "memory.limit_in_bytes")).write_text(str(limit))
        with contextlib.suppress(OSError):
            (path / ("memory.swap.max" if unified else "memory.swappiness")).write_text("0")
        yield MemoryCgroup(path, unified)
    finally:
        wait_until(remove, f"{path} to empty")
