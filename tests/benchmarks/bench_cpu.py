"""The CPU time of a steady row of `pdstat cpu`, and of following pauses, waking up and printing included."""
import os
import tempfile
import time
from pathlib import Path

from benchmarks.row import Row
from support import jdks
from support.processes import cpu_seconds, spawner
from support.service import CpuStream, start_service
from support.watched import JsonStream, start_allocator

ROWS = 192  # the list of threads is read whole once in 64


def sample_row(threads: int, started_each_second: int) -> Row:
    with spawner() as spawn:
        service = start_service(spawn)
        service.ask("gc")
        service.ask(f"park {threads}")
        service.ask("serve 2 500")  # a process that has slept costs less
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
    return Row(f"cpu: sample a JVM with {threads:,} threads{churn}", micros, "µs", "budget",
               1000 if threads <= 200 else 2000, 1, f"{descriptors} descriptors")


def following_row() -> Row:
    with spawner() as spawn, tempfile.TemporaryDirectory() as folder:
        jvm = start_allocator(spawn, Path(folder), jdks.jdk().version, "Serial", "-Xmx128m", "-Xmn10m")
        jvm.process.ask("go 160 1000")
        stream = JsonStream(spawn, "pauses", jvm.process.pid)
        stream.until(lambda _: len(stream.rows) >= 20)
        before, began = cpu_seconds(stream.process.pid), time.monotonic()
        stream.until(lambda _: len(stream.rows) >= 220)
        used, elapsed = cpu_seconds(stream.process.pid) - before, time.monotonic() - began
    return Row("pauses: follow a busy JVM", 100 * used / elapsed, "% of a core", "budget", 1, 1,
               f"{200 / elapsed:.0f} pauses a second")


def rows() -> list[Row]:
    return [sample_row(20, 0), sample_row(200, 0), sample_row(2000, 0), sample_row(2000, 500),
            following_row()]
