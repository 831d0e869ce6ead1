"""What the addon costs Node.js, from interleaved runs with and without it."""
from benchmarks.bench_preload import overhead
from benchmarks.row import Row
from support import nodes
from support.paths import WORKLOADS


def rows() -> list[Row]:
    version, node = max(nodes.installed().items())
    churn = [str(node), str(WORKLOADS / "churn.js"), "2000000", "0", "exit"]
    return [overhead(f"Node.js {version}, allocating", churn, 1 / 1.01),
            overhead(f"Node.js {version}, starting", [str(node), "-e", "0"], None)]
