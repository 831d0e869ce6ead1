"""Regions made byte by byte, and processes that hold them."""
import contextlib
import os
import pwd
import signal
import struct
import sys
from pathlib import Path

from support.paths import WORKLOADS
from support.processes import pdstat, wait_until

NOBODY = pwd.getpwnam("nobody")
FREQUENCY = {"sun.os.hrt.frequency": 10**9}


def encoded(text):
    return text.encode() if isinstance(text, str) else text


def entry(name, value, order="<"):
    """A supported, variable counter: a number, or a string given as str or bytes."""
    name = encoded(name) + b"\0"
    if isinstance(value, int):
        name += bytes(-(20 + len(name)) % 8)
        body, vector, kind, units = name + struct.pack(order + "q", value), 0, b"J", 1
    else:
        body, vector, kind, units = name + encoded(value) + b"\0", len(encoded(value)) + 1, b"B", 5
    body += bytes(-(20 + len(body)) % 8)
    header = struct.pack(order + "iiicBBBi", 20 + len(body), 20, vector, kind, 1, units, 3, 20 + len(name))
    return header + body


def region(counters, order="<", overflow=0, size=32768):
    """A whole region of at least `size` bytes."""
    entries = b"".join(entry(name, value, order) for name, value in counters.items())
    used = 32 + len(entries)
    prologue = struct.pack(order + "BBBBiiqii", order == "<", 2, 0, 1, used, overflow, 0, 32, len(counters))
    return (b"\xca\xfe\xc0\xc0" + prologue + entries).ljust(max(size, used + -used % 4096), b"\0")


def saved(folder, content, name="saved"):
    """Writes a region, given as counters or bytes, and returns its URI."""
    path = folder / name
    path.write_bytes(region(content) if isinstance(content, dict) else content)
    return path.as_uri()


def overwrite(path, counters):
    """Changes a live region in place, the entries before the prologue."""
    content = region(counters)
    with open(path, "r+b", buffering=0) as file:
        os.pwrite(file.fileno(), content[32:], 32)
        os.pwrite(file.fileno(), content[:32], 0)


def hold(spawn, counters, *prefix):
    """Starts a process that has mapped a region with these counters. Its `path` is the file's."""
    script = (WORKLOADS / "region_holder.py").read_text()  # another user may not be able to open it
    process = spawn(*prefix, sys.executable, "-S", "-c", script, cwd="/")
    process.path = Path(process.ask(region(counters, size=0).hex()))
    return process


def named(command, **others):
    return {**FREQUENCY, "sun.rt.javaCommand": command, **others}


def as_user(uid):
    """A prefix that runs a command as that user."""
    return ["setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups"]


def state(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]


def wait_for_all_threads(pid, wanted, **options):
    """Waits until each thread of a process is in that state."""
    def all_are():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # a thread was ending
            return all(state(thread) == wanted for thread in os.listdir(f"/proc/{pid}/task"))

    wait_until(all_are, f"all threads to be in state {wanted}", **options)


def stop(pid):
    """Stops a process, and waits until all of its threads have."""
    os.kill(pid, signal.SIGSTOP)
    wait_for_all_threads(pid, "T")


def by_pid(lines):
    """What ps or jps says about each process."""
    return {int(line.partition(" ")[0]): line.partition(" ")[2] for line in lines.splitlines()}


def listed(*flags):
    return by_pid(pdstat("ps", *flags).stdout)


def refusal(result):
    """The one line with which a finished pdstat failed."""
    assert result.returncode == 1 and not result.stdout, result
    assert result.stderr.startswith("pdstat: ") and result.stderr.count("\n") == 1, result.stderr
    return result.stderr


def refused(*arguments, **options):
    return refusal(pdstat(*arguments, check=False, **options))
