#!/usr/bin/env python3
"""layers.py [ROOT]: checks that each folder of jstat_like keeps to its job."""
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Rule:
    folders: tuple[str, ...]
    forbidden: str
    pattern: str


def including(*headers: str) -> str:
    """A pattern for a line that includes one of these headers, or one below these folders, by any path."""
    return rf'^\s*#\s*include\s*[<"](.*/)?({"|".join(map(re.escape, headers))})'


PURE = ("analysis", "sample")
RULES = [
    Rule(("views",), "know a runtime", including("runtimes/")),
    Rule(("views",), "read a process", including("perfdata/proc/", "perfdata/finder/") + r"|/proc\b"),
    # The last two headers include the first.
    Rule(("views",), "read a snapshot",
         including("perfdata/snapshot.hpp", "perfdata/reader", "perfdata/perfdata.h")),
    Rule(PURE, "depend on a later layer", including("sources/", "runtimes/", "views/")),
    Rule(PURE, "read a clock",
         including("perfdata/os/cpu_clock.hpp")
         + r"|::now\b|\b(clock_gettime|gettimeofday|timespec_get)\b|(?<![\w.>])time\((nullptr|NULL|0|&)"),
    Rule(PURE, "read a file",
         including("fstream", "filesystem", "iostream", "fcntl.h", "unistd.h", "dirent.h", "perfdata/proc/",
                   "perfdata/finder/", "perfdata/reader", "perfdata/os/file.hpp", "perfdata/os/safe_open.hpp")
         + r'|\b(fopen|fread|i?fstream)\b|(?<!\w)::(open|openat|read|pread)\(|"/(proc|sys)\b'),
    Rule(("runtimes",), "depend on a later layer", including("analysis/", "views/")),
]


def violations(root: Path) -> Iterator[str]:
    for rule in RULES:
        for folder in rule.folders:
            for file in sorted((root / "jstat_like" / folder).rglob("*.[ch]pp")):
                for number, line in enumerate(file.read_text().splitlines(), start=1):
                    if re.search(rule.pattern, line):
                        place = f"{file.relative_to(root)}:{number}"
                        yield f"{place}: {folder} may not {rule.forbidden}: {line.strip()}"


def main() -> int:
    found = list(violations(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parents[1]))
    for violation in found:
        print(violation)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
