"""What the addon costs Node.js, from interleaved runs with and without it."""
import tempfile
from pathlib import Path

from benchmarks.bench_preload import overhead
from benchmarks.row import Row
from support import nodes
from support.paths import WORKLOADS


def rows() -> list[Row]:
    version, node = max(nodes.installed().items())
    churn = [str(node), str(WORKLOADS / "churn.js"), "2000000", "0", "exit"]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "main.ts"
        source.write_text("export const size: number = 1;\n")
        check = [str(node), str(nodes.TYPESCRIPT), "--noEmit", "--lib", "es2020,dom", str(source)]
        return [overhead(f"Node.js {version}, TypeScript", check, 1 / 1.01),
                overhead(f"Node.js {version}, allocating", churn, 1 / 1.01),
                overhead(f"Node.js {version}, starting", [str(node), "-e", "0"], None)]
