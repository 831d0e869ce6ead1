"""Runs each doctest case in a process of its own. PERFDATA_EMULATOR prefixes the command."""
import os
import re
import shlex

import pytest

from support.paths import BUILD
from support.processes import run

EMULATOR = shlex.split(os.environ.get("PERFDATA_EMULATOR", ""))


def cases():
    programs = sorted((BUILD / "tests" / "unit").glob("*/*_test"))
    assert programs, f"no test programs in {BUILD}; run ./dev test"
    for program in programs:
        listing = run(*EMULATOR, program, "--list-test-cases", "--no-intro", "--no-colors").stdout
        names = [line for line in listing.splitlines() if not line.startswith(("[doctest]", "====="))]
        for position, name in enumerate(names, start=1):
            yield pytest.param(program, position, id=f"{program.name}: {name}")


@pytest.mark.parametrize("program, position", list(cases()))
def test_case(program, position):
    result = run(*EMULATOR, program, f"--first={position}", f"--last={position}", "--no-colors", check=False,
                 timeout=600, errors="replace")
    assert result.returncode == 0, result.stdout + result.stderr
    assert not re.search(r"assertions: +0 \|", result.stdout), "the case asserts nothing"
