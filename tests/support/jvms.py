"""Idle JVMs to read, and the JDK's own tools to compare with."""
import pytest

from support import jdks
from support.processes import run

QUICK = ["-J-XX:-UsePerfData", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1",
         "-J-Duser.home=/nonexistent"]


def idle(spawn, *flags, version=None, prefix=(), arguments=()):
    process = spawn(*prefix, *jdks.jdk(version).java("Idle", *arguments, flags=["-Xmx32m", *flags]), cwd="/")
    process.expect("ready")
    return process


def oracle(tool, *arguments, **options):
    """Runs a tool of the newest JDK. Apart from jstat's timestamp, those of 17 to 25 print the same."""
    if jdks.jdk().version < 17:
        pytest.skip("needs the tools of JDK 17 or later")
    return run(jdks.jdk().tool(tool), *QUICK, *arguments, **options)
