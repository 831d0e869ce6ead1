"""A running `pdstat serve`, and the text that it gives."""
import contextlib
import http.client
import os
import re
import subprocess
from pathlib import Path

from support.paths import BUILT_WORKLOADS, PDSTAT
from support.processes import Process, run

SERIES = re.compile(r'([a-zA-Z_]\w*)(?:\{((?:\w+="(?:[^"\\\n]|\\[\\"n])*",?)*)\})? (\S+)', re.ASCII)


def parse(text):
    """Each series as (name, labels, value). Fails on a malformed line, or on two equal series."""
    series = []
    for line in text.removesuffix("\n").split("\n"):
        if not line.startswith("#"):
            match = SERIES.fullmatch(line)
            assert match, line
            labels = {name: re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], value)
                      for name, value in re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', match[2] or "")}
            series.append((match[1], labels, float(match[3])))
    assert len({(name, *sorted(labels.items())) for name, labels, _ in series}) == len(series)
    return series


class Scrape:
    def __init__(self, text):
        self.text = text
        self.series = parse(text)

    def find(self, metric, **wanted):
        """The labels and value of each series of that name that has these labels."""
        return [(labels, value) for name, labels, value in self.series
                if name == metric and all(labels.get(key) == str(text) for key, text in wanted.items())]

    def value(self, metric, **wanted):
        """The value of the one such series, or None."""
        found = self.find(metric, **wanted)
        assert len(found) <= 1, found
        return found[0][1] if found else None

    def by(self, label, metric, **wanted):
        return {labels.get(label): value for labels, value in self.find(metric, **wanted)}

    def names_of(self, pid):
        return {name for name, labels, _ in self.series if labels.get("pid") == str(pid)}

    def check_with_promtool(self):
        run("promtool", "check", "metrics", input=self.text)


class Exporter:
    """`pdstat serve` on a free loopback port."""

    def __init__(self, spawn, prefix=(), program=PDSTAT):
        self.process = spawn(*prefix, program, "serve", "--listen", "127.0.0.1:0", stderr=subprocess.STDOUT)
        self.port = int(re.search(r":(\d+)/metrics", self.process.expect("pdstat: serving"))[1])

    def connect(self):
        return contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60))

    def get(self, path, connection=None):
        with contextlib.nullcontext(connection) if connection else self.connect() as link:
            link.request("GET", path)
            response = link.getresponse()
            assert response.status == 200
            return response.read()

    def scrape(self):
        return Scrape(self.get("/metrics").decode())

    def descriptors(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def kibibytes(self, field):
        """A figure of /proc/PID/status, such as VmRSS."""
        return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1])


@contextlib.contextmanager
def fleet(count, period_ms=100, flood=0, prefix=()):
    """That many processes that publish with our own writer. Gives the pid of the last."""
    with open(BUILT_WORKLOADS / "fleet", "rb") as program, Process(  # Another user may not reach its folder.
            *prefix, f"/proc/self/fd/{program.fileno()}", count, period_ms, flood,
            pass_fds=[program.fileno()]) as parent:
        try:
            yield int(parent.expect("ready").split()[1])
        finally:
            parent.stdin.close()
            parent.wait()
