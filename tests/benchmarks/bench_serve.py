"""Whole scrapes of `pdstat serve`, beside the reads alone, prometheus-cpp and process-exporter."""
import contextlib
import http.client
import json
import os
import re
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.row import Row
from support.exporter import Exporter, Scrape, fleet
from support.jvms import idle
from support.paths import BUILD
from support.processes import run, spawner, wait_until
from support.service import Cgroup, new_cgroup, start_service
from support.watched import memory_cgroup

PROGRAMS = BUILD / "tests" / "benchmarks" / "serve"
DESCRIPTOR_LIMIT = ["prlimit", "--nofile=1024"]
JVMS = 50
IDLE_JVMS = 100
SCRAPES = 15
BETWEEN_SCRAPES = 30

Scraper = tuple[int, Callable[[], object]]  # a pid, and what makes that process scrape once


def cpu_millis(pid: int) -> float:
    """Of all its threads, past and present. The id of the clock is as clock_getcpuclockid(3) makes it."""
    return time.clock_gettime(~pid << 3 | 2) * 1000


def peak_mebibytes(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def cpu_for_each_scrape(*scrapers: Scraper) -> list[float]:
    """The mean milliseconds of each, with the work that it does between scrapes.

    They take turns, and each scrapes once a second. That lets the caches cool, as they do in service.
    """
    for _, scrape in scrapers:
        scrape()
    before = [cpu_millis(pid) for pid, _ in scrapers]
    for _, scrape in scrapers * SCRAPES:
        time.sleep(1 / len(scrapers))
        scrape()
    return [(cpu_millis(pid) - began) / SCRAPES for (pid, _), began in zip(scrapers, before)]


def prometheus_cpp_millis(scrape: Scrape) -> float:
    lines = ["\t".join([name, repr(value), *(word for label in labels.items() for word in label)])
             for name, labels, value in scrape.series]
    printed = run(PROGRAMS / "prometheus_cpp_scrape", input="\n".join(lines)).stdout
    return statistics.median(map(float, printed.split()))


@contextlib.contextmanager
def contained(pid: int) -> Iterator[list[Path]]:
    """Puts a process into a cgroup of its own with a quota and a memory limit. Gives the files of its use."""
    with memory_cgroup(1 << 30) as memory, contextlib.ExitStack() as stack:
        cpu = Cgroup(memory.path) if memory.unified else stack.enter_context(new_cgroup())
        cpu.set_quota(1)
        cpu.add(pid)
        Cgroup(memory.path).add(pid)
        use = ["memory.current", "memory.events"] if memory.unified else ["memory.usage_in_bytes",
                                                                          "memory.oom_control"]
        yield [cpu.path / "cpu.stat", *(memory.path / name for name in ["memory.stat", *use])]


def fleet_rows(count: int) -> list[Row]:
    with contextlib.ExitStack() as cgroups, spawner() as spawn, fleet(count, period_ms=500):
        floor = spawn(PROGRAMS / "only_reads")
        for region in Path("/tmp/hsperfdata_root").iterdir():
            pid = int(region.name)
            files = [f"/proc/{pid}/root{region}", f"/proc/{pid}/task/{pid}/stat",
                     *cgroups.enter_context(contained(pid))]
            floor.stdin.write(" ".join(map(str, [pid, *files, "\n"])).encode())
        exporter = Exporter(spawn, DESCRIPTOR_LIMIT)
        ours, reads = cpu_for_each_scrape((exporter.process.pid, lambda: exporter.get("/metrics")),
                                          (floor.pid, lambda: floor.ask("")))
        scrape = exporter.scrape()
        assert len(scrape.find("process_cgroup_memory_limit_bytes")) == count
        mebibytes, descriptors = peak_mebibytes(exporter.process.pid), exporter.descriptors()
    job = f"scrape {count:,} processes"
    rows = [Row(job, ours, "ms", "only the same reads", reads, 1 / 1.5, f"{len(scrape.series):,} series"),
            Row(job, ours, "ms", "prometheus-cpp, which reads nothing", prometheus_cpp_millis(scrape))]
    if count == 1000:
        rows.append(Row(f"{job}, peak memory", mebibytes, "MiB", "budget", 30, 1,
                        f"{descriptors} descriptors between scrapes"))
    return rows


def get_metrics(port: int, coding: str) -> bytes:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/metrics", headers={"Accept-Encoding": coding})
        return connection.getresponse().read()


def is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def jvm_rows() -> list[Row]:
    """Both are asked for gzip, as Prometheus asks. process-exporter gives each JVM series of its own."""
    with spawner() as spawn, tempfile.NamedTemporaryFile("w") as config:
        for _ in range(JVMS):
            start_service(spawn).ask("gc")
        json.dump({"process_names": [{"name": "{{.Comm}}:{{.PID}}", "comm": ["java"]}]}, config)
        config.flush()
        port = free_port()
        peer = spawn(os.environ["PERFDATA_PROCESS_EXPORTER"], "-config.path", config.name,
                     "-web.listen-address", f"127.0.0.1:{port}", stderr=subprocess.DEVNULL)
        wait_until(lambda: is_listening(port), "process-exporter")
        exporter = Exporter(spawn, DESCRIPTOR_LIMIT)
        assert get_metrics(port, "identity").count(b"\nnamedprocess_namegroup_num_procs{") == JVMS
        series = len(exporter.scrape().series) // JVMS
        ours, theirs = cpu_for_each_scrape((exporter.process.pid, lambda: get_metrics(exporter.port, "gzip")),
                                           (peer.pid, lambda: get_metrics(port, "gzip")))
        return [Row(f"scrape {JVMS} JVMs", ours, "ms", "process-exporter", theirs, 2,
                    f"{series} series each"),
                Row(f"scrape {JVMS} JVMs, peak memory", peak_mebibytes(exporter.process.pid), "MiB",
                    "process-exporter", peak_mebibytes(peer.pid), 2)]


def following_row() -> Row:
    with spawner() as spawn:
        for _ in range(IDLE_JVMS):
            idle(spawn, "-XX:+UseSerialGC")
        exporter = Exporter(spawn, DESCRIPTOR_LIMIT)
        pid = exporter.process.pid
        assert len(exporter.scrape().find("jvm_gc_pause_duration_seconds_count")) == IDLE_JVMS
        time.sleep(15)  # until it has found that they are idle
        cpu, memory = cpu_millis(pid), exporter.kibibytes("RssAnon")
        time.sleep(BETWEEN_SCRAPES)
        percent = (cpu_millis(pid) - cpu) / 10 / BETWEEN_SCRAPES
        return Row(f"between scrapes, {IDLE_JVMS} idle JVMs", percent, "% of a core", "budget", 1, 1,
                   f"{peak_mebibytes(pid):.0f} MiB at most; "
                   f"grew by {exporter.kibibytes('RssAnon') - memory} KiB in {BETWEEN_SCRAPES} s")


def rows() -> list[Row]:
    return [*fleet_rows(100), *fleet_rows(1000), *jvm_rows(), following_row()]
