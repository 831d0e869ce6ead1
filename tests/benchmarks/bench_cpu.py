"""The CPU time of one steady row of `pdstat cpu --json`, waking up and printing included."""
import os
from pathlib import Path

from benchmarks.row import Row
from support.processes import spawner
from support.service import CpuStream, start_service

ROWS = 192  # the list of threads is read whole once in 64


def cpu_micros(pid: int) -> float:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1000


def sample_row(threads: int, started_each_second: int) -> Row:
    with spawner() as spawn:
        service = start_service(spawn)
        service.ask("gc")
        service.ask(f"park {threads}")
        if started_each_second:
            service.ask(f"flicker {started_each_second}")
        stream = CpuStream(spawn, service.pid, "20ms")
        stream.until(lambda _: len(stream.rows) > 25)
        before = cpu_micros(stream.process.pid)
        for _ in range(ROWS):
            stream.next()
        micros = (cpu_micros(stream.process.pid) - before) / ROWS
        descriptors = len(os.listdir(f"/proc/{stream.process.pid}/fd"))
    churn = f", {started_each_second} new a second" if started_each_second else ""
    return Row(f"cpu: sample a JVM with {threads:,} threads{churn}", micros, "us", "budget", 1000, 1,
               f"{descriptors} descriptors")


def rows() -> list[Row]:
    return [sample_row(20, 0), sample_row(200, 0), sample_row(2000, 0), sample_row(2000, 500)]
