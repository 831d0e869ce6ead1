"""The Service workload, `pdstat cpu` as JSON, and CPU quotas."""
import contextlib
import json
import os
from pathlib import Path

import pytest

from support import jdks
from support.processes import pdstat, wait_until
from support.watched import JsonStream


def start_service(spawn, version=None, collector="G1", flags=("-Xmx256m",), prefix=()):
    """A JVM that is ready for the commands in Service.java."""
    command = jdks.jdk(version).java("Service", flags=[*jdks.COLLECTOR_FLAGS[collector], *flags])
    service = spawn(*prefix, *command)
    service.expect("ready")
    return service


def cpu_row(target):
    return json.loads(pdstat("cpu", "--json", target).stdout)


class CpuStream(JsonStream):
    """A running `pdstat cpu`, which has given its first row."""

    def __init__(self, spawn, target, interval):
        super().__init__(spawn, "cpu", target, interval)
        self.next()


class Cgroup:
    """A cgroup with the CPU controller, of either version."""

    def __init__(self, path):
        self.path = path
        self.unified = (path / "cgroup.controllers").exists()

    @contextlib.contextmanager
    def child(self, name):
        """A new cgroup below this one. At the end, its processes return to this one's hierarchy's top."""
        if self.unified:
            (self.path / "cgroup.subtree_control").write_text("+cpu")
        path = self.path / name
        path.mkdir()
        try:
            yield Cgroup(path)
        finally:
            wait_until(lambda: self._remove(path), f"{path} to empty")

    @staticmethod
    def _remove(path):
        with contextlib.suppress(OSError):
            for pid in (path / "cgroup.procs").read_text().split():
                cpu_hierarchy().add(pid)
            path.rmdir()
        return not path.exists()

    def add(self, pid):
        (self.path / "cgroup.procs").write_text(str(pid))

    def set_quota(self, cores):
        """None lifts it."""
        if self.unified:
            (self.path / "cpu.max").write_text(f"{round(cores * 100000) if cores else 'max'} 100000")
        else:
            (self.path / "cpu.cfs_quota_us").write_text(str(round(cores * 100000) if cores else -1))

    def throttled_seconds(self):
        stat = dict(line.split() for line in (self.path / "cpu.stat").read_text().splitlines())
        return int(stat["throttled_usec"]) / 1e6 if self.unified else int(stat["throttled_time"]) / 1e9


def cpu_hierarchy():
    """The top of the CPU controller's hierarchy. Skips the test if we may not add to it."""
    top = Path("/sys/fs/cgroup")
    controllers = top / "cgroup.subtree_control"
    if (top / "cpu" / "cpu.cfs_quota_us").exists():
        top /= "cpu"
    elif not (controllers.exists() and "cpu" in controllers.read_text().split()):
        pytest.skip("no cgroup CPU controller")
    if not os.access(top, os.W_OK):
        pytest.skip(f"{top} is not writable")
    return Cgroup(top)


def new_cgroup():
    """A context for a cgroup of the test's own."""
    return cpu_hierarchy().child(f"perfdata-test-{os.urandom(4).hex()}")


def two_cpus():
    """A command prefix that confines a program to two CPUs, ahead of others' work if we may."""
    cpus = sorted(os.sched_getaffinity(0))[:2]
    if len(cpus) < 2:
        pytest.skip("needs two CPUs")
    return [*(["nice", "-n", "-20"] if os.geteuid() == 0 else []), "taskset", "-c", ",".join(map(str, cpus))]
