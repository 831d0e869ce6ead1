"""Starting, waiting for and stopping the processes of a test."""
import contextlib
import json
import os
import select
import socket
import subprocess
import time
from pathlib import Path

from support.paths import PDSTAT

ENVIRONMENT = {**os.environ, "LC_ALL": "C.UTF-8"}
for noisy in ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"):
    ENVIRONMENT.pop(noisy, None)

# A prefix that puts a program ahead of the machine's other work, where we may. A JVM times each pause for its
# log, its beans and its counters apart, and they agree only if it keeps its CPU in between.
FAVOURED = ["nice", "-n", "-20"]
if subprocess.run([*FAVOURED, "true"], capture_output=True).stderr:
    FAVOURED = []


def run(*command, check=True, env=None, timeout=120, text=True, **options):
    """Runs a command to its end and returns the CompletedProcess. `env` adds to the environment."""
    result = subprocess.run([str(word) for word in command], capture_output=True, timeout=timeout, text=text,
                            env={**ENVIRONMENT, **(env or {})}, **options)
    assert not check or result.returncode == 0, f"{command}: {result.returncode}\n{result.stderr}"
    return result


def pdstat(*arguments, **options):
    return run(PDSTAT, *arguments, **options)


def counters(target):
    """All counters of a target, by name."""
    return json.loads(pdstat("dump", "--json", target).stdout)["counters"]


def wait_until(condition, what="the condition", timeout=90):
    """Polls until `condition()` is truthy and returns that value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.01)
    return value


def reserve_port():
    """A loopback socket that keeps its port from others while it is open. It never listens, so the port
    refuses connections until a server that sets SO_REUSEADDR takes it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder


def child_of(process):
    """The pid of the one child that a wrapper such as unshare has forked."""
    return int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())


def cpu_seconds(pid):
    """The CPU time of a process's live threads."""
    files = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(file.read_text().split()[0]) for file in files) / 1e9


class Process(subprocess.Popen):
    """A child that is spoken to in lines, and killed when its `with` block ends."""

    def __init__(self, *command, env=None, **options):
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, **options}
        super().__init__([str(word) for word in command], bufsize=0, env={**ENVIRONMENT, **(env or {})},
                         **options)
        self._unread = b""

    def read_line(self, timeout=60):
        """The next line of stdout without its newline, or None at the end."""
        while b"\n" not in self._unread:
            assert select.select([self.stdout], [], [], timeout)[0], f"{self.args} printed no line"
            chunk = self.stdout.read(65536)
            if not chunk:
                return None
            self._unread += chunk
        line, self._unread = self._unread.split(b"\n", 1)
        return line.decode(errors="replace")

    def has_line(self, timeout):
        """Whether output is waiting, or comes within that many seconds."""
        return bool(self._unread or select.select([self.stdout], [], [], timeout)[0])

    def expect(self, prefix):
        """Skips to the first line that starts with `prefix` and returns it."""
        while (line := self.read_line()) is not None:
            if line.startswith(prefix):
                return line
        raise AssertionError(f"{self.args} ended with {self.wait()} before printing {prefix!r}")

    def send(self, line):
        self.stdin.write(f"{line}\n".encode())

    def ask(self, line):
        self.send(line)
        return self.read_line()

    def __exit__(self, *exception):
        self.kill()
        super().__exit__(*exception)


@contextlib.contextmanager
def spawner():
    """Gives a function that starts a Process, which is killed when the block ends."""
    with contextlib.ExitStack() as stack:
        yield lambda *command, **options: stack.enter_context(Process(*command, **options))
