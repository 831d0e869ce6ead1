"""The JDKs to test with: the one on PATH, and those in PERFDATA_JDKS (homes, separated by colons)."""
import fcntl
import functools
import hashlib
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.paths import BUILD, WORKLOADS
from support.processes import run

VERSIONS = (8, 11, 17, 21, 25)

COLLECTOR_FLAGS = {
    "Serial": ["-XX:+UseSerialGC"],
    "Parallel": ["-XX:+UseParallelGC"],
    "CMS": ["-XX:+UseConcMarkSweepGC"],
    "G1": ["-XX:+UseG1GC"],
    "ZGC": ["-XX:+UnlockExperimentalVMOptions", "-XX:+UseZGC"],
    "GenerationalZGC": ["-XX:+UseZGC", "-XX:+ZGenerational"],
    "Shenandoah": ["-XX:+UseShenandoahGC"],
}
COLLECTORS = {
    8: ["Serial", "Parallel", "CMS", "G1"],
    11: ["Serial", "Parallel", "CMS", "G1", "ZGC"],
    17: ["Serial", "Parallel", "G1", "ZGC", "Shenandoah"],
    21: ["Serial", "Parallel", "G1", "ZGC", "GenerationalZGC", "Shenandoah"],
    25: ["Serial", "Parallel", "G1", "ZGC", "Shenandoah"],
}
EVERY_COLLECTOR = [(version, name) for version, names in COLLECTORS.items() for name in names]
# Each collector once, and each JDK at least once.
USUAL_COLLECTORS = [(8, "Parallel"), (8, "CMS"), (11, "G1"), (17, "Shenandoah"), (21, "ZGC"), (25, "Serial"),
                    (25, "G1"), (25, "ZGC")]


def matrix(pairs=EVERY_COLLECTOR):
    """Those (version, collector) pairs as parameters, of which all but the usual ones are marked slow."""
    return [pytest.param(*pair, marks=() if pair in USUAL_COLLECTORS else pytest.mark.slow) for pair in pairs]


@dataclass(frozen=True)
class Jdk:
    version: int
    home: Path

    def tool(self, name):
        return self.home / "bin" / name

    def java(self, main, *arguments, flags=()):
        """The command that runs tests/workloads/<main>.java."""
        return [self.tool("java"), *flags, "-cp", classes(main), main, *arguments]


@functools.cache
def installed():
    homes = [Path(home) for home in os.environ.get("PERFDATA_JDKS", "").split(":") if home]
    if javac := shutil.which("javac"):
        homes.append(Path(javac).resolve().parents[1])
    found = {}
    for home in homes:
        banner = run(home / "bin" / "java", "-version").stderr
        version = int(re.search(r'version "(?:1\.)?(\d+)', banner)[1])
        found.setdefault(version, Jdk(version, home))
    return found


def jdk(version=None):
    """That JDK, or the newest. Skips the test if there is none."""
    version = version or max(installed(), default=None)
    if version not in installed():
        pytest.skip(f"JDK {version} is not in PERFDATA_JDKS")
    return installed()[version]


@functools.cache
def classes(main, class_path="."):
    """Compiles a workload with the oldest JDK, so that every JDK runs it."""
    source = WORKLOADS / f"{main}.java"
    oldest = installed()[min(installed())]
    folder = BUILD / "classes" / f"{oldest.version}-{hashlib.sha256(source.read_bytes()).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run in parallel
        if not (folder / f"{main}.class").exists():
            run(oldest.tool("javac"), "-cp", class_path, "-d", folder, source)
    return folder
