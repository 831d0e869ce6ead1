"""Runs each doctest case in a process of its own. PERFDATA_EMULATOR prefixes the command.

A case in the doctest suite `slow` or `quiet` gets that mark. One in the suite `heavy` takes too long on an
unoptimised build, and is left out of the short set that runs under the sanitizers.
"""
import os
import re
import shlex

import pytest

from support.paths import BUILD
from support.processes import run

EMULATOR = shlex.split(os.environ.get("PERFDATA_EMULATOR", ""))
MARKS = [(pytest.mark.sanitized, "--test-suite-exclude=heavy"), (pytest.mark.slow, "--test-suite=slow"),
         (pytest.mark.quiet, "--test-suite=quiet")]


def names_of_cases(program, *options):
    listing = run(*EMULATOR, program, "--list-test-cases", "--no-intro", "--no-colors", *options).stdout
    return [line for line in listing.splitlines() if not line.startswith(("[doctest]", "====="))]


def cases():
    programs = sorted((BUILD / "tests" / "unit").glob("*/*_test"))
    assert programs, f"no test programs in {BUILD}; run ./dev test"
    for program in programs:
        marked = [(mark, names_of_cases(program, option)) for mark, option in MARKS]
        for position, name in enumerate(names_of_cases(program), start=1):
            yield pytest.param(program, position, id=f"{program.name}: {name}",
                               marks=[mark for mark, names in marked if name in names])


@pytest.mark.parametrize("program, position", list(cases()))
def test_case(program, position):
    result = run(*EMULATOR, program, f"--first={position}", f"--last={position}", "--no-colors", check=False,
                 timeout=600, errors="replace")
    assert result.returncode == 0, result.stdout + result.stderr
    assert not re.search(r"assertions: +0 \|", result.stdout), "the case asserts nothing"
