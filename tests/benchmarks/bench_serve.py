"""A whole scrape of `pdstat serve`, beside prometheus-cpp collecting and serialising the same series."""
import os
import statistics
import time
from pathlib import Path

from benchmarks.row import Row
from support.exporter import Exporter, Scrape, fleet
from support.jvms import idle
from support.paths import BUILD
from support.processes import run, spawner
from support.service import start_service

PEER = BUILD / "tests" / "benchmarks" / "serve" / "prometheus_cpp_scrape"
DESCRIPTOR_LIMIT = ["prlimit", "--nofile=1024"]
JVMS = 20
IDLE_JVMS = 100
SCRAPES = 25
BETWEEN_SCRAPES = 30


def scrape_millis(exporter: Exporter) -> float:
    """From the request to the last byte. The pauses let the caches cool, as they do in service."""
    times = []
    for _ in range(SCRAPES):
        time.sleep(0.1)
        began = time.perf_counter()
        exporter.get("/metrics")
        times.append((time.perf_counter() - began) * 1000)
    return statistics.median(times)


def cpu_millis(exporter: Exporter) -> float:
    """Of all its threads, past and present."""
    fields = Path(f"/proc/{exporter.process.pid}/stat").read_text().rpartition(") ")[2].split()
    return (int(fields[11]) + int(fields[12])) * 1000 / os.sysconf("SC_CLK_TCK")


def peer_millis(scrape: Scrape) -> float:
    lines = ["\t".join([name, repr(value), *(word for label in labels.items() for word in label)])
             for name, labels, value in scrape.series]
    return statistics.median(map(float, run(PEER, input="\n".join(lines)).stdout.split()))


def fleet_rows() -> list[Row]:
    rows, each = [], {}
    for count in 100, 300, 1000:
        with spawner() as spawn:
            exporter = Exporter(spawn, DESCRIPTOR_LIMIT)
            with fleet(count, period_ms=1000):
                scrape = exporter.scrape()
                assert scrape.value("pdstat_processes") == count
                cpu_before = cpu_millis(exporter)
                millis = scrape_millis(exporter)
                cpu = (cpu_millis(exporter) - cpu_before) / SCRAPES
                theirs = peer_millis(scrape)
            each[count] = cpu * 1000 / count
            rows.append(Row(f"serve: scrape {count:,} processes", millis, "ms",
                            "prometheus-cpp, collect and serialise",
                            theirs, 1 if count == 1000 else None,
                            f"{len(scrape.series):,} series; {cpu:.0f} ms of CPU"))
            mebibytes, descriptors = exporter.kibibytes("VmHWM") / 1024, exporter.descriptors()
    return [*rows,
            Row("serve: CPU for each of 1,000", each[1000], "µs", "each of 100", each[100], 0.8,
                "linear cost"),
            Row("serve: peak memory, 1,000 processes", mebibytes, "MiB", "budget", 30, 1,
                f"{descriptors} descriptors between scrapes")]


def jvm_row() -> Row:
    with spawner() as spawn:
        exporter = Exporter(spawn, DESCRIPTOR_LIMIT)
        without = scrape_millis(exporter)
        for _ in range(JVMS):
            start_service(spawn).ask("gc")
        series = len(exporter.scrape().series) // JVMS
        return Row("serve: each real JVM (G1)", (scrape_millis(exporter) - without) * 1000 / JVMS, "µs",
                   note=f"{JVMS} JVMs, {series} series each")


def following_row() -> Row:
    with spawner() as spawn:
        for _ in range(IDLE_JVMS):
            idle(spawn, "-XX:+UseSerialGC")
        exporter = Exporter(spawn, DESCRIPTOR_LIMIT)
        assert len(exporter.scrape().find("jvm_gc_pause_duration_seconds_count")) == IDLE_JVMS
        time.sleep(15)  # until it has found that they are idle
        cpu, memory = cpu_millis(exporter), exporter.kibibytes("RssAnon")
        time.sleep(BETWEEN_SCRAPES)
        percent = (cpu_millis(exporter) - cpu) / 10 / BETWEEN_SCRAPES
        return Row(f"serve: between scrapes, {IDLE_JVMS} idle JVMs", percent, "% of a core", "budget", 1, 1,
                   f"{exporter.kibibytes('VmHWM') / 1024:.0f} MiB at most; "
                   f"grew by {exporter.kibibytes('RssAnon') - memory} KiB in {BETWEEN_SCRAPES} s")


def rows() -> list[Row]:
    return [*fleet_rows(), jvm_row(), following_row()]
