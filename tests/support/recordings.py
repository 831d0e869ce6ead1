"""Recordings: making real ones, reading them without pdstat, and writing made-up ones."""
import json
import subprocess
import time

from support.paths import PDSTAT
from support.processes import pdstat, run, wait_until

SECOND = 10 ** 9
# 2027-01-04 03:00 UTC
NIGHT = 1799031600
UTC = {"TZ": "UTC"}


def start_recorder(spawn, directory, *arguments, interval="20ms", flush="20ms", prefix=()):
    """Returns once it has written a moment."""
    before = set(files(directory))
    recorder = spawn(*prefix, PDSTAT, "record", "-o", directory, "--interval", interval, "--flush", flush,
                     *arguments, stderr=subprocess.PIPE)
    wait_until(lambda: any(size_of(file) for file in set(files(directory)) - before), "a first moment")
    return recorder


def stop_recorder(recorder):
    """Returns what it said."""
    recorder.terminate()
    said = recorder.stderr.read().decode()
    assert recorder.wait() == 0, said
    return said


def files(directory):
    return sorted(directory.glob("pdstat-*.jsonl.zst"))


def size_of(file):
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0


def text_of(file):
    return run("zstd", "-dc", file, text=False, check=False).stdout


def lines_of(directory, kind):
    lines = (json.loads(line) for file in files(directory) for line in text_of(file).split(b"\n")[:-1])
    return [line for line in lines if line["type"] == kind]


def replay(view, source, *arguments, **options):
    """The JSON rows, and standard error."""
    result = pdstat(view, "--json", "--from", source, *arguments, env=UTC, **options)
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def wait_for_rows(directory, target, after=None):
    """Waits until the recording has a sample that was taken after that time, or now, and returns all rows."""
    after = after or time.time()

    def rows():
        found, _ = replay("cpu", directory, target, check=False)
        return found and found[-1]["time"] > after and found
    return wait_until(rows, "a later sample")


def pack(text):
    return run("zstd", "-c", input=text, text=False).stdout


def pack_lines(lines):
    return pack("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines).encode())


class MadeUp:
    """Writes a recording by the manual's description. Times are in seconds after NIGHT."""

    def __init__(self, directory):
        directory.mkdir(exist_ok=True)
        self.directory = directory

    @staticmethod
    def sample(age, pid=7, name="shop.Main", start=1, cores=0.5, **members):
        return {"type": "sample", "key": {"pid": pid, "start_time": start},
                "description": {"name": name, "short_name": name.split(".")[-1], "service_name": name},
                "time": None, "uptime": age * SECOND, "cpu": {"process": int(age * cores * SECOND)},
                "scheduling": {"cpus": 1, "limit": 1}, "pauses": [], **members}

    def add_file(self, seconds, samples=None, clock=0, boot="a", started=1, ended=None):
        """A moment at each of the `seconds`, by a clock that is `clock` seconds ahead.

        `samples` and `ended` map a second to a list.
        """
        lines = [{"type": "header", "version": 1, "boot_id": boot, "started": started, "interval": SECOND}]
        for second in seconds:
            now = (NIGHT + second + clock) * SECOND
            own = samples(second) if samples else [self.sample(100 + second)]
            lines += [{"type": "moment", "time": now, "since_boot": (1000 + second) * SECOND,
                       "samples": len(own), "ended": ended(second) if ended else []},
                      *({**one, "time": now} for one in own)]
        start = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(NIGHT + seconds[0] + clock))
        file = self.directory / f"pdstat-{len(files(self.directory)) + 1:08}-{start}.jsonl.zst"
        file.write_bytes(pack_lines(lines))
        return file
