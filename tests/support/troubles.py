"""The Troubled workloads, and what `pdstat why` says of them."""
import contextlib
import json
import os
import re
import signal

from support import jdks
from support.paths import PDSTAT
from support.processes import FAVOURED, counters, pdstat, spawner, wait_until
from support.service import new_cgroup
from support.watched import wait_for_first_sample

ONE_CPU = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]


def start_troubled(spawn, habit, megabytes, collector, flags, version=None, prefix=ONE_CPU):
    """A JVM that has a habit from Troubled.java."""
    flags = [*jdks.COLLECTOR_FLAGS[collector], *flags]
    process = spawn(*prefix, *jdks.jdk(version).java("Troubled", habit, megabytes, flags=flags))
    process.expect("ready")
    return process


def favour(cgroup):
    """Gives it a far greater CPU weight than its neighbours. A program's niceness counts only within it."""
    file, weight = ("cpu.weight", 10000) if cgroup.unified else ("cpu.shares", 100000)
    (cgroup.path / file).write_text(str(weight))


@contextlib.contextmanager
def favoured_cgroup():
    """Gives a command prefix that starts a program in a new, favoured cgroup."""
    with new_cgroup() as cgroup:
        favour(cgroup)
        yield ["sh", "-c", f'echo $$ >{cgroup.path}/cgroup.procs && exec "$@"', "sh"]


def why(target, duration="3s", *options):
    return json.loads(pdstat("why", "--json", *options, target, duration).stdout)


def why_over_full_collections(pid, count, *options):
    """Watches a JVM until it has made that many full collections, however long it takes."""
    def made():
        return counters(pid)["sun.gc.collector.1.invocations"]

    with spawner() as spawn:
        watcher = spawn(*FAVOURED, PDSTAT, "why", "--json", *options, pid, "1h")
        wait_for_first_sample(watcher)
        enough = made() + count
        wait_until(lambda: made() >= enough, "the collections", timeout=120)
        watcher.send_signal(signal.SIGINT)
        report = json.loads(watcher.read_line())
        assert watcher.wait() == 0
    return report


def own_findings(report):
    """Leaves out cpu_starved, which is true of any process while the machine is busy."""
    return [finding for finding in report["findings"] if finding["id"] != "cpu_starved"]


def ids(report):
    return [finding["id"] for finding in own_findings(report)]


def flags_in(remedy):
    return re.findall(r"-X[\w:+=]+", remedy)


def variables_in(remedy):
    return dict(re.findall(r"(DOTNET_\w+)=(\w+)", remedy))
