"""What it costs to read a .NET process, and to list it among many others."""
import subprocess
from collections.abc import Iterator

from benchmarks.bench_pdstat import HELPERS, costs, versus
from benchmarks.row import Row
from support.dotnets import SERVER, Service
from support.jvms import idle
from support.paths import PDSTAT
from support.processes import run, spawner


def one_process(collector: str, environment: dict[str, str]) -> Iterator[Row]:
    with spawner() as spawn:
        service = Service(spawn, env=environment)
        service.ask("churn 200", "collect 2")
        (cost,) = costs((50, [PDSTAT, "cpu", service.pid]))
        yield Row(f"pdstat cpu PID, .NET {collector}", cost.milliseconds, "ms", "the budget", 3, 1,
                  f"{cost.mebibytes:.1f} MiB")
        first, again = map(float, run(HELPERS / "time_dotnet", service.pid).stdout.split())
        yield Row(f"The runtime's figures, .NET {collector}", again, "µs", "the budget", 30, 1,
                  f"{first:.0f} µs with finding them")


def listing() -> Row:
    with spawner() as spawn:
        for _ in range(5):
            idle(spawn)
            Service(spawn)
        for _ in range(2000):
            spawn("sleep", 600, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        return versus("pdstat ps, 5 JVMs and 5 .NET among 2,000 others", ["ps"], "jps", [], 5, runs=5)


def rows() -> list[Row]:
    return [*one_process("Workstation", {}), *one_process("Server", SERVER), listing()]
