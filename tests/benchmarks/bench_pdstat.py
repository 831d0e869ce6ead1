"""Each pdstat command beside its counterpart in the newest JDK, in time and peak memory."""
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.row import Row, either
from support import jdks, regions
from support.jvms import idle
from support.paths import BUILD, BUILT_WORKLOADS, PDSTAT
from support.processes import Process, cpu_seconds, run, spawner

HELPERS = BUILD / "tests" / "benchmarks" / "pdstat"
Spawn = Callable[..., Process]
Command = list[object]


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    mebibytes: float


def costs(*commands: tuple[int, Command]) -> list[Cost]:
    """The median cost of each command. They take turns, each with its number of runs, five times."""
    runs: list[list[list[float]]] = [[] for _ in commands]
    for _ in range(5):
        for results, (count, command) in zip(runs, commands):
            lines = run(HELPERS / "time_runs", count, *command).stdout.splitlines()
            results += [list(map(float, line.split())) for line in lines]
    return [Cost(statistics.median(time for time, _ in results) / 1000,
                 statistics.median(peak for _, peak in results) / 1024) for results in runs]


def versus(job: str, ours: Command, tool: str, theirs: Command, target: float | None = None,
           runs: int = 20) -> Row:
    jdk = jdks.jdk()
    we, they = costs((runs, [PDSTAT, *ours]), (1, [jdk.tool(tool), *theirs]))
    return Row(job, we.milliseconds, "ms", f"{tool} {jdk.version}", they.milliseconds, target,
               f"{we.mebibytes:.1f} MiB against {they.mebibytes:.0f}")


def alone(job: str, ours: Command, runs: int = 20) -> Row:
    (we,) = costs((runs, [PDSTAT, *ours]))
    return Row(job, we.milliseconds, "ms", note=f"{we.mebibytes:.1f} MiB")


def row_cost(spawn: Spawn, *command: object) -> float:
    """The microseconds of CPU for each line of a program that prints one a second, without its start-up."""
    samples = 10
    with spawn(*command) as poller:
        for _ in range(4):
            poller.read_line()
        before = cpu_seconds(poller.pid)
        for _ in range(samples):
            poller.read_line()
        return (cpu_seconds(poller.pid) - before) * 1e6 / samples


def polling(spawn: Spawn, pid: int) -> list[Row]:
    ours = row_cost(spawn, PDSTAT, "-gcutil", pid, "1s")
    theirs = row_cost(spawn, jdks.jdk().tool("jstat"), "-gcutil", pid, "1s")
    floor = row_cost(spawn, HELPERS / "sleep_and_print")
    job = "CPU for a row of -gcutil PID 1s"
    return either(Row(job, ours, "µs", f"jstat {jdks.jdk().version}", theirs, 40),
                  Row(job, ours, "µs", "a program that only sleeps and prints", floor, 1 / 1.5))


def one_jvm() -> Iterator[Row]:
    with spawner() as spawn, tempfile.TemporaryDirectory() as folder:
        jvm = spawn(*jdks.jdk().java("Churn", 0, flags=["-Xmx128m"]))
        jvm.expect("ready")
        table: Command = ["-gcutil", jvm.pid]
        yield versus("pdstat -gcutil PID", table, "jstat", table, 120, runs=100)
        ours, empty = costs((200, [PDSTAT, *table]), (200, [HELPERS / "empty"]))
        yield Row("pdstat -gcutil PID", ours.milliseconds, "ms", "an empty static program",
                  empty.milliseconds, 1 / 1.75)
        yield Row("pdstat -gcutil PID, peak memory", ours.mebibytes, "MiB", "the budget", 3, 1)
        yield from polling(spawn, jvm.pid)
        yield versus("pdstat -snap PID", ["-snap", jvm.pid], "jstat", ["-snap", jvm.pid])
        yield versus("pdstat dump PID", ["dump", jvm.pid], "jcmd", [jvm.pid, "PerfCounter.print"])
        yield alone("pdstat cpu PID", ["cpu", jvm.pid])
        yield alone("pdstat heap PID", ["heap", jvm.pid])
        yield alone("pdstat save PID FILE", ["save", "--force", jvm.pid, Path(folder) / "copy"])


def hard_targets() -> Iterator[Row]:
    with spawner() as spawn:
        table: Command = ["-gcutil", idle(spawn, "-Dmappings=30000").pid]
        yield versus("pdstat -gcutil, a JVM with 30,000 mappings", table, "jstat", table)
        private = "-XX:+PerfDisableSharedMem"
        yield alone(f"pdstat -gcutil, {private}", ["-gcutil", idle(spawn, private).pid])
        for count in (1_000, 100_000):
            pid = regions.hold(spawn, {f"app.shard{number}.requests": number for number in range(count)}).pid
            yield versus(f"pdstat dump, {count:,} counters", ["dump", pid], "jcmd",
                         [pid, "PerfCounter.print"], 25 if count == 100_000 else None, runs=3)


def listings() -> Iterator[Row]:
    with spawner() as spawn:
        idle(spawn)
        yield versus("pdstat ps, 1 JVM", ["ps"], "jps", [])
        for _ in range(9):
            idle(spawn)
        yield versus("pdstat ps, 10 JVMs", ["ps"], "jps", [], 40)
        yield alone("pdstat top into a pipe, 10 JVMs", ["top"])
        for _ in range(2000):
            spawn("sleep", 600, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        yield versus("pdstat ps, 10 JVMs among 2,000 other processes", ["ps"], "jps", [], 5, runs=5)
    for count in (100, 1000):
        with spawner() as spawn:
            fleet = spawn(BUILT_WORKLOADS / "fleet", count, 0)
            fleet.expect("ready")
            yield versus(f"pdstat ps, {count:,} publishers", ["ps"], "jps", [], runs=3)
            fleet.communicate()


def rows() -> list[Row]:
    return [*one_jvm(), *hard_targets(), *listings()]
