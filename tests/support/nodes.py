"""The Node.js programs to test with: those in PERFDATA_NODES (homes, separated by colons), and on PATH."""
import functools
import os
import shutil
from pathlib import Path

import pytest

from support.hosts import skip_if_sanitized
from support.processes import run

TYPESCRIPT = Path("/usr/share/nodejs/typescript/bin/tsc")
USUAL_VERSIONS = (18, 26)
VERSIONS = [pytest.param(version, marks=() if version in USUAL_VERSIONS else pytest.mark.slow)
            for version in (18, 20, 22, 24, 26)]


@functools.cache
def installed():
    homes = os.environ.get("PERFDATA_NODES", "").split(":")
    programs = [Path(home) / "bin" / "node" for home in homes if home]
    if on_path := shutil.which("node"):
        programs.append(Path(on_path))
    found = {}
    for program in programs:
        found.setdefault(int(run(program, "--version").stdout.removeprefix("v").split(".")[0]), program)
    return found


def find_node(version):
    """The program of that version. Skips the test if there is none."""
    skip_if_sanitized("Node.js cannot load the addon")
    if version not in installed():
        pytest.skip(f"Node.js {version} is not in PERFDATA_NODES")
    return installed()[version]
