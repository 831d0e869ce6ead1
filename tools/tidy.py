#!/usr/bin/env python3
"""Runs clang-tidy on C and C++ files, with the flags that a configured build folder has for them.

Most of clang-tidy's time goes into the headers, so the files of one Meson target are linted as one. They are
joined as text, because several checks and the static analyzer pass over files that are only included.
"""
import argparse
import bisect
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

SETTINGS = Path(__file__).resolve().parents[1] / ".clang-tidy"
TIDY = ["clang-tidy-22", "--quiet", f"--config-file={SETTINGS}", "--extra-arg=-fno-caret-diagnostics"]
# After a change to a macro, clang-tidy forgets which headers it has seen, and so reports none as repeated.
SEPARATOR = "#undef PERFDATA_NEXT_FILE\n"
# The static analyzer leaves a function after this many steps. Its own limit is 225,000.
QUICK_ANALYSIS = ["--extra-arg=-Xclang=-analyzer-config", "--extra-arg=-Xclang=max-nodes=6000"]


@dataclass
class Unit:
    """Files that are linted together. Without a compiler's command, clang-tidy finds or guesses one."""
    files: list[Path] = field(default_factory=list)
    command: list[str] = field(default_factory=list)


def join_by_target(build: Path, files: list[Path]) -> list[Unit]:
    targets: dict[Path, Unit] = {}
    left = set(files)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = (build / entry["file"]).resolve()
        if file in left and file.suffix == ".cpp":
            left.remove(file)
            words = shlex.split(entry["command"])
            unit = targets.setdefault(Path(entry["output"]).parent, Unit(command=words[:words.index("-MD")]))
            unit.files.append(file)
    return [*targets.values(), *(Unit([file]) for file in left)]


def tidy(*arguments: str | Path) -> tuple[bool, str]:
    result = subprocess.run([*TIDY, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return result.returncode == 0, result.stdout


def lint(build: Path, unit: Unit, options: list[str]) -> tuple[bool, str]:
    """Whether the unit passes, and the findings, each with its place in the file that it came from."""
    if len(unit.files) == 1:
        return tidy(*options, "-p", build, unit.files[0])
    texts = [SEPARATOR + file.read_text().removesuffix("\n") + "\n" for file in unit.files]
    separator_lines = [1]
    for text in texts:
        separator_lines.append(separator_lines[-1] + text.count("\n"))

    def original_place(match: re.Match[str]) -> str:
        position = bisect.bisect(separator_lines, int(match[1])) - 1
        return f"{unit.files[position]}:{int(match[1]) - separator_lines[position]}"

    with tempfile.TemporaryDirectory(dir=build) as folder:
        joined = Path(folder) / "joined.cpp"
        joined.write_text("".join(texts))
        neighbours = [f"-iquote{parent}" for parent in sorted({file.parent for file in unit.files})]
        # A variable would seem to shadow the constants of other files.
        command = [*unit.command, "-Wno-shadow", *neighbours, str(joined)]
        entry = {"directory": str(build), "file": str(joined), "arguments": command}
        (joined.parent / "compile_commands.json").write_text(json.dumps([entry]))
        passed, findings = tidy(*options, "-p", folder, joined)
    return passed, re.sub(rf"{re.escape(str(joined))}:(\d+)", original_place, findings)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--thorough", action="store_true", help="lint each file alone and in full")
    parser.add_argument("build", type=Path, help="a build folder that is not set up for a unity build")
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    build, files = arguments.build.resolve(), [file.resolve() for file in arguments.files]
    units = [Unit([file]) for file in files] if arguments.thorough else join_by_target(build, files)
    units.sort(key=lambda unit: sum(file.stat().st_size for file in unit.files), reverse=True)
    library = subprocess.check_output([Path(__file__).with_name("gcc_library.sh")], text=True).strip()
    options = [f"--extra-arg={library}", *([] if arguments.thorough else QUICK_ANALYSIS)]
    status = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for passed, findings in pool.map(lambda unit: lint(build, unit, options), units):
            print(findings, end="", flush=True)
            status |= not passed
    return status


if __name__ == "__main__":
    sys.exit(main())
