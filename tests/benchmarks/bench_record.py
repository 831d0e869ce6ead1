"""What a recording costs to make, to keep and to read, beside JFR's default recording and a GC log."""
import json
import os
import tempfile
import time
from pathlib import Path

from benchmarks.row import Row
from support import jdks
from support.jvms import idle
from support.paths import PDSTAT
from support.processes import counters, cpu_seconds, pdstat, spawner
from support.recordings import SECOND, files, lines_of, pack_lines, start_recorder, stop_recorder, text_of
from support.tomcat import Tomcat

JVMS = 20
# Of whole chunks.
SIZE_SECONDS = 120
COST_SECONDS = 60
DAY = 86400
DEFAULTS = {"interval": "1s", "flush": "5s"}


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def collections(pid: int) -> int:
    return int(counters(pid)["sun.gc.collector.0.invocations"])


def size_rows(folder: Path) -> list[Row]:
    """Each second, Tomcat gets requests until it has collected once."""
    log, flight = folder / "log", folder / "jfr"
    log.mkdir()
    with spawner() as spawn:
        tomcat = Tomcat(spawn, folder / "shop", flags=[
            "-Xms128m", "-Xmx128m", "-Xmn16m", f"-Xlog:gc*:file={log}/gc.log", "-XX:StartFlightRecording",
            f"-XX:FlightRecorderOptions:repository={flight}"])
        resting = idle(spawn, "-XX:+UseG1GC")
        tomcat.load(5)
        recorders = [spawn(PDSTAT, "record", "-o", folder / name, "--for", f"{SIZE_SECONDS - 1}s", pid)
                     for name, pid in (("loaded", tomcat.pid), ("idle", resting.pid))]
        before = {path: bytes_in(path) for path in (log, flight)}
        first, began, requests = collections(tomcat.pid), time.monotonic(), 0
        for second in range(1, SIZE_SECONDS + 1):
            logged = bytes_in(log)
            while bytes_in(log) == logged:
                requests += bool(tomcat.get())
            time.sleep(max(began + second - time.monotonic(), 0))
        elapsed = time.monotonic() - began
        note = (f"{(collections(tomcat.pid) - first) / elapsed:.2f} collections and "
                f"{requests / elapsed:.0f} requests a second")
        theirs = {path: (bytes_in(path) - size) * DAY / elapsed / 1e6 for path, size in before.items()}
        assert all(recorder.wait() == 0 for recorder in recorders)
    loaded, rest = (bytes_in(folder / name) * DAY / len(lines_of(folder / name, "sample")) / 1e6
                    for name in ("loaded", "idle"))
    job = "record: a day of a loaded Tomcat"
    return [Row(job, loaded, "MB", "budget", 20, 1, note),
            Row(job, loaded, "MB", "JFR's default recording", theirs[flight], 2),
            Row(job, loaded, "MB", "-Xlog:gc*", theirs[log], 2),
            Row("record: a day of an idle JVM", rest, "MB", "budget", 10, 1)]


def mebibytes(pid: int, name: str) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{name}:")[1].split()[0]) / 1024


def cost_rows(history: Path) -> list[Row]:
    """First the JVMs are idle, and then each collects once a second."""
    rows = []
    with spawner() as spawn:
        command = jdks.jdk().java("Allocator", flags=["-XX:+UseG1GC", "-Xms32m", "-Xmx32m", "-Xmn6m"])
        jvms = [spawn(*command) for _ in range(JVMS)]
        for jvm in jvms:
            jvm.expect("ready")
        recorder = start_recorder(spawn, history, **DEFAULTS)
        for state, order in ("idle", "hold"), ("collecting", "go 5 4000"):
            for jvm in jvms:
                jvm.ask(order)
            time.sleep(10)
            cpu, memory = cpu_seconds(recorder.pid), mebibytes(recorder.pid, "VmRSS")
            first = collections(jvms[0].pid)
            time.sleep(COST_SECONDS)
            percent = (cpu_seconds(recorder.pid) - cpu) * 100 / COST_SECONDS
            rate = (collections(jvms[0].pid) - first) / COST_SECONDS
            rows.append(Row(f"record: {JVMS} {state} JVMs", percent, "% of a core", "budget", 1, 1,
                            f"each with {rate:.1f} collections a second"))
        growth = mebibytes(recorder.pid, "VmRSS") - memory
        rows.append(Row(f"record: peak memory, {JVMS} JVMs", mebibytes(recorder.pid, "VmHWM"), "MiB",
                        "budget", 20, 1, f"grew by {growth * 1024:.0f} KiB in the last {COST_SECONDS} s"))
        stop_recorder(recorder)
    return rows


def make_day(history: Path, day: Path) -> tuple[int, int]:
    """Fills a file with the last real minute ten times over, and a day with copies of that file.

    Returns a pid, and the time at which the file's own ten minutes start.
    """
    lines = [json.loads(line) for line in text_of(files(history)[-1]).splitlines()]
    starts = [at for at, line in enumerate(lines) if line["type"] == "moment"]
    minute = [line for line in lines[starts[-62]:starts[-2]] if line["type"] in ("moment", "sample")]
    chunks = []
    for repeat in range(10):
        shifted = [{**line, **{name: line[name] + repeat * 60 * SECOND
                               for name in ("time", "since_boot", "uptime") if name in line}}
                   for line in minute]
        chunks.append(pack_lines([lines[0], *shifted]))
    start = minute[0]["time"] // SECOND
    day.mkdir()
    for number in range(DAY // 600):
        name = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(start + (number - 72) * 600))
        (day / f"pdstat-{number:08}-{name}.jsonl.zst").write_bytes(b"".join(chunks))
    return minute[JVMS // 2]["key"]["pid"], start


def reading_rows(history: Path, day: Path) -> list[Row]:
    pid, start = make_day(history, day)

    def timed(job: str, budget: float, rows: int, *words: object) -> Row:
        began, cpu = time.perf_counter(), sum(os.times()[2:4])
        output = pdstat(*words, "--from", day, "--json", text=False).stdout
        seconds, cpu = time.perf_counter() - began, sum(os.times()[2:4]) - cpu
        assert output.count(b"\n") >= rows
        return Row(f"replay: {job}", seconds, "s", "budget", budget, 1, f"{cpu:.2f} s of CPU")

    return [timed(f"a minute of all {JVMS} JVMs", 0.2, JVMS, "top", "1m", "--since", f"@{start + 540}"),
            timed(f"the whole day of one of {JVMS}", 5, DAY, "cpu", pid)]


def rows() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return [*size_rows(folder), *cost_rows(folder / "history"),
                *reading_rows(folder / "history", folder / "day")]
