"""The CPU time of one steady row of `pdstat cpu --json`, waking up and printing included."""
import os

from benchmarks.row import Row
from support.processes import cpu_seconds, spawner
from support.service import CpuStream, start_service

ROWS = 192  # the list of threads is read whole once in 64


def sample_row(threads: int, started_each_second: int) -> Row:
    with spawner() as spawn:
        service = start_service(spawn)
        service.ask("gc")
        service.ask(f"park {threads}")
        if started_each_second:
            service.ask(f"flicker {started_each_second}")
        stream = CpuStream(spawn, service.pid, "20ms")
        stream.until(lambda _: len(stream.rows) > 25)
        before = cpu_seconds(stream.process.pid)
        for _ in range(ROWS):
            stream.next()
        micros = (cpu_seconds(stream.process.pid) - before) * 1e6 / ROWS
        descriptors = len(os.listdir(f"/proc/{stream.process.pid}/fd"))
    churn = f", {started_each_second} new a second" if started_each_second else ""
    return Row(f"cpu: sample a JVM with {threads:,} threads{churn}", micros, "µs", "budget", 1000, 1,
               f"{descriptors} descriptors")


def rows() -> list[Row]:
    return [sample_row(20, 0), sample_row(200, 0), sample_row(2000, 0), sample_row(2000, 500)]
