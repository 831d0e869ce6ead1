#!/usr/bin/env python3
"""Holds a ZGC JVM's GC share of CPU near a target by moving its SoftMaxHeapSize. Prints CSV."""
import argparse
import json
import re
import subprocess
import sys

MIB = 1 << 20
SMALLEST_HEAP = 32 * MIB
MEMORY = 0.6  # how much of the past each second keeps: one second may hold a whole cycle, or none
GAIN = 0.25  # a heap twice as large roughly halves the GC's work; go a part of the way each second
DEAD_BAND = 0.1  # within this much of the target, spare the cost of a jcmd


def output(*command: str) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit((result.stderr or result.stdout or f"{command[0]} failed").splitlines()[0])
    return result.stdout


def steer(pid: str, target: float, pdstat: str, jcmd: str) -> None:
    output(pdstat, "cpu", pid)  # jcmd would send SIGQUIT to a process that has no counters
    flags = dict(re.findall(r"(\w+) +:?= (\S+)", output(jcmd, pid, "VM.flags", "-all")))
    if flags.get("UseZGC") != "true" or "SoftMaxHeapSize" not in flags:
        sys.exit(f"process {pid} cannot be sized: start it with -XX:+UseZGC on JDK 13 or later")
    size, largest = int(flags["SoftMaxHeapSize"]), int(flags["MaxHeapSize"])

    print("second,gc_share,soft_max_mib", flush=True)
    with subprocess.Popen([pdstat, "cpu", "--json", pid, "1s"], stdout=subprocess.PIPE) as watcher:
        samples = (json.loads(line)["cpu_seconds"] for line in watcher.stdout or ())
        before: dict[str, float] = next(samples, {})
        gc = process = 0.0
        for second, now in enumerate(samples, start=1):
            gc = MEMORY * gc + now["gc"] - before["gc"]
            process = MEMORY * process + now["process"] - before["process"]
            before = now
            share = gc / process if process > 0 else target
            print(f"{second},{share:.4f},{size // MIB}", flush=True)

            error = min(max(share / target, 0.5), 2.0)
            wanted = min(max(int(size * error**GAIN), SMALLEST_HEAP), largest)
            if abs(error - 1) > DEAD_BAND and wanted != size:
                size = wanted
                output(jcmd, pid, "VM.set_flag", "SoftMaxHeapSize", str(size))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pid", type=int)
    parser.add_argument("--target", type=float, default=0.15, help="GC CPU over process CPU (default 0.15)")
    parser.add_argument("--pdstat", default="pdstat", help="where pdstat is, if not on PATH")
    parser.add_argument("--jcmd", default="jcmd", help="where jcmd is, if not on PATH")
    arguments = parser.parse_args()
    if arguments.pid <= 0 or not 0 < arguments.target < 1:
        parser.error("the pid must be positive, and the target between 0 and 1")
    try:
        steer(str(arguments.pid), arguments.target, arguments.pdstat, arguments.jcmd)
    except FileNotFoundError as error:
        sys.exit(f"{error.filename} is not there: name it with --pdstat or --jcmd")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
