"""The Troubled workloads, and what `pdstat why` says of them."""
import contextlib
import json
import os
import re

from support import jdks
from support.processes import pdstat
from support.service import new_cgroup

ONE_CPU = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]


def start_troubled(spawn, habit, megabytes, collector, flags, version=None, prefix=ONE_CPU):
    """A JVM that has a habit from Troubled.java."""
    flags = [*jdks.COLLECTOR_FLAGS[collector], *flags]
    process = spawn(*prefix, *jdks.jdk(version).java("Troubled", habit, megabytes, flags=flags))
    process.expect("ready")
    return process


@contextlib.contextmanager
def favoured_cgroup():
    """Gives a command prefix that starts a program with a far greater CPU weight than its neighbours."""
    with new_cgroup() as cgroup:
        (cgroup.path / ("cpu.weight" if cgroup.unified else "cpu.shares")).write_text(
            "10000" if cgroup.unified else "100000")
        yield ["sh", "-c", f'echo $$ >{cgroup.path}/cgroup.procs && exec "$@"', "sh"]


def why(target, duration="3s", *options):
    return json.loads(pdstat("why", "--json", *options, target, duration).stdout)


def own_findings(report):
    """Leaves out cpu_starved, which is true of any process while the machine is busy."""
    return [finding for finding in report["findings"] if finding["id"] != "cpu_starved"]


def ids(report):
    return [finding["id"] for finding in own_findings(report)]


def flags_in(remedy):
    return re.findall(r"-X[\w:+=]+", remedy)


def variables_in(remedy):
    return dict(re.findall(r"(DOTNET_\w+)=(\w+)", remedy))
