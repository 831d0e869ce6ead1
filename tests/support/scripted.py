"""Drives tests/workloads/scripted_runtime.py."""
import json
import sys

from support.hosts import skip_if_sanitized
from support.paths import BUILD, WORKLOADS


class ScriptedRuntime:
    def __init__(self, spawn):
        skip_if_sanitized("Python cannot load the library")
        self._process = spawn(sys.executable, "-W", "ignore", WORKLOADS / "scripted_runtime.py",
                              BUILD / "libperfdata.so")
        self.pid = self._process.pid
        self.do("0")

    def do(self, *expressions):
        """Returns the value of the last expression, once readers can see what they all did."""
        answer = self._process.ask(f"[{', '.join(f'({each})' for each in expressions)}][-1]")
        assert answer is not None, f"the runtime failed in {expressions}"
        return json.loads(answer)

    def fork(self, reopen):
        self.pid = self.do(f"fork_and_call({reopen!r})")
