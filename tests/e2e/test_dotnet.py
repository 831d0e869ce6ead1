"""pdstat on real .NET processes, against the figures that each reports of itself."""
import functools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support import dotnets
from support.dotnets import NOT_CONCURRENT, SERVER, Service
from support.exporter import Exporter
from support.hosts import skip_if_sanitized
from support.paths import PDSTAT
from support.processes import FAVOURED, pdstat, run, wait_until
from support.regions import stop
from support.service import CpuStream, cpu_row, two_cpus
from support.throughput import Spell, assert_saturation_follows_throughput, row_over, warm_up

DATAS = {"DOTNET_gcServer": "1", "DOTNET_GCDynamicAdaptationMode": "1"}
# Frequent collections, whatever the size of the machine's cache.
SMALL_GEN0 = {"DOTNET_GCgen0size": "800000"}
CONTAINER = ["unshare", "--mount", "--pid", "--time", "--monotonic=86400", "--fork", "--kill-child",
             "--mount-proc"]
# These leave all in the oldest generation, so that no background collection starts unasked.
SETTLE = ["collect 2"] * 3
POOLS = ["gen0", "gen1", "gen2", "loh", "poh"]

# Each flavour's oldest version, and how it is started.
FLAVOURS = {
    "workstation": (6, {}),
    "not-concurrent": (6, {"env": NOT_CONCURRENT}),
    "server": (6, {"env": SERVER}),
    "datas": (8, {"env": DATAS}),
    "clrgc": (8, {"env": {"DOTNET_GCName": "libclrgc.so"}}),
    "clrgcexp": (9, {"env": {"DOTNET_GCName": "libclrgcexp.so", **SERVER}}),
    "hard-limit": (6, {"env": {"DOTNET_GCHeapHardLimit": "20000000"}}),
    "no-diagnostics": (6, {"env": {"DOTNET_EnableDiagnostics": "0"}}),
    "self-contained": (6, {"packaging": "self-contained"}),
    "single-file": (6, {"packaging": "single-file"}),
    "container": (6, {"prefix": CONTAINER}),
}


def flavours(usual):
    """Each version in each flavour. All are slow but those for which `usual` holds."""
    def marks(version, name):
        is_usual = version in dotnets.USUAL_VERSIONS and usual(version, name)
        return [pytest.mark.root] * (name == "container") + [pytest.mark.slow] * (not is_usual)

    return [pytest.param(version, name, marks=marks(version, name))
            for version in dotnets.VERSIONS for name, (oldest, _) in FLAVOURS.items() if version >= oldest]


def start(spawn, version, flavour, env=None):
    options = FLAVOURS[flavour][1]
    service = Service(spawn, version, **{**options, "env": {**options.get("env", {}), **(env or {})}})
    if "DOTNET_gcServer" in options.get("env", {}) and not service.ask("report")["server"]:
        pytest.skip("Server GC needs two CPUs")
    return service


def row_of(command, target):
    return json.loads(pdstat(command, "--json", target).stdout)


def listed(pid):
    return [row for row in map(json.loads, pdstat("ps", "--json").stdout.splitlines()) if row["pid"] == pid]


def microseconds(seconds):
    return round(seconds * 1e6)


def exported(exporter, pid):
    """The totals of a scrape, as the service reports them: its counts include the older generations."""
    scrape = exporter.scrape()
    counts = scrape.by("gc_heap_generation", "dotnet_gc_collections_total", pid=pid)
    sizes = scrape.by("gc_heap_generation", "dotnet_gc_last_collection_heap_size_bytes", pid=pid)
    return {"pause_us": microseconds(scrape.value("dotnet_gc_pause_time_seconds_total", pid=pid)),
            "counts": [sum(counts[name] for name in POOLS[first:3]) for first in range(3)],
            "sizes": [sizes.get(name) for name in POOLS],
            "committed": scrape.value("dotnet_gc_last_collection_memory_committed_size_bytes", pid=pid),
            "allocated": scrape.value("dotnet_gc_heap_total_allocated_bytes_total", pid=pid)}


def one_line_refusal(*arguments, prefix=(), program=PDSTAT):
    result = run(*prefix, program, *arguments, check=False)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1), result
    return result.stderr


@pytest.mark.parametrize("version, flavour", flavours(lambda version, name: True))
def test_figures_at_rest_are_the_process_own(spawn, version, flavour):
    service = start(spawn, version, flavour)
    exporter = Exporter(spawn)
    service.ask("live 12", "churn 50", *SETTLE)
    for command in ("collect 0", "collect 1", "collect 2", "background"):
        own = service.ask(command)
        ours = exported(exporter, service.pid)
        assert ours.pop("allocated") == pytest.approx(own["allocated"], rel=0.01)
        assert ours == {name: own[name] for name in ours}, command
        assert microseconds(cpu_row(service.pid)["pause_seconds"]) == own["pause_us"] > 0
        heap = row_of("heap", service.pid)
        assert [heap[f"{name}_bytes"] for name in ("used_after_gc", "committed", "max", "used")] == \
            [own["heap"], own["committed"], own["limit"], None]
        assert heap["bounds"]["committed_bytes"] == "estimate"
        if own["last_generation"] == 2:
            assert heap["live_bytes"] == own["heap"] - own["free"] > 8 << 20
            assert heap["bounds"].get("live_bytes") == ("upper" if own["last_concurrent"] else None)

    (row,) = listed(service.pid)
    assert row["name"] == ("Service" if "packaging" in FLAVOURS[flavour][1] else "Service.dll")
    assert row["runtime"] == f".NET {version}"
    ((labels, _),) = exporter.scrape().find("dotnet_runtime_info", pid=service.pid)
    assert labels["version"] == own["version"]


@pytest.mark.parametrize("version, flavour", flavours(
    lambda version, name: (version, name) in [(6, "server"), (10, "container"), (10, "datas")]))
def test_totals_under_load_never_fall_or_overshoot(spawn, version, flavour):
    service = start(spawn, version, flavour, SMALL_GEN0)
    exporter = Exporter(spawn)
    service.ask("live 8", "collect 2")
    exporter.scrape()  # a scrape that meets a half-written record gives the sizes of the scrape before
    own = service.ask("serve 3 0")
    first_count = own["counts"][0]
    readings = []
    while len(readings) < 40 or own["counts"][0] < first_count + 10:
        before = own
        ours = exported(exporter, service.pid)
        own = service.ask("report" if len(readings) % 15 else "start-background")
        assert before["pause_us"] <= ours["pause_us"] <= own["pause_us"]
        assert all(low <= count <= high
                   for low, count, high in zip(before["counts"], ours["counts"], own["counts"]))
        assert None not in ours["sizes"] and 8 << 20 < sum(ours["sizes"]) <= ours["committed"]
        readings.append([ours["pause_us"], ours["allocated"], *ours["counts"]])
    assert all(list(series) == sorted(series) for series in zip(*readings))
    own = service.ask("stop", "collect 2")
    ours = exported(exporter, service.pid)
    assert (ours["pause_us"], ours["counts"]) == (own["pause_us"], own["counts"])
    assert ours["allocated"] == pytest.approx(own["allocated"], rel=0.01)


@pytest.mark.parametrize("version, flavour", flavours(
    lambda version, name: (version, name) in [(6, "server"), (10, "container")]))
def test_the_total_holds_a_pause_in_progress(spawn, version, flavour):
    service = start(spawn, version, flavour)
    service.ask("live 40", "collect 2")

    def stop_within_a_pause():
        service.process.send("collect 2")
        time.sleep(0.005)
        stop(service.pid)
        first = cpu_row(service.pid)
        time.sleep(0.1)
        second = cpu_row(service.pid)
        os.kill(service.pid, signal.SIGCONT)
        own = json.loads(service.process.read_line())
        assert microseconds(second["pause_seconds"]) <= own["pause_us"]
        return first["pause_in_progress"] and second["pause_seconds"] >= first["pause_seconds"] + 0.1

    wait_until(stop_within_a_pause, "a total that grows during a pause")


class PauseStream:
    """The rows of a running `pdstat pauses --json`, from a moment at which the service reported `own`."""

    def __init__(self, spawn, service):
        self.process = spawn(*FAVOURED, PDSTAT, "pauses", "--json", service.pid, stderr=subprocess.DEVNULL)
        # It shows only what comes after its first look, so its first row says that it has had one.
        wait_until(lambda: service.ask("collect 0") and self.process.has_line(0.3))
        self.own = service.ask("collect 2")
        last = ("gen2", self.own["heap"], self.own["last_pauses_us"][0])
        for row in map(json.loads, iter(self.process.read_line, None)):
            if (row["collector"], row["heap_after_bytes"], microseconds(row["seconds"])) == last:
                break

    def rows_until(self, own):
        """The rows that add up to the growth of the service's total."""
        rows, missing = [], own["pause_us"] - self.own["pause_us"]
        while missing > 0:
            rows.append(json.loads(self.process.read_line()))
            missing -= microseconds(rows[-1]["seconds"])
        assert missing == 0
        self.own = own
        return rows


@pytest.mark.parametrize("version, flavour", flavours(
    lambda version, name: (version, name) in [(6, "workstation"), (10, "server")]))
def test_single_pauses_are_the_process_own(spawn, version, flavour):
    service = start(spawn, version, flavour, SMALL_GEN0)
    service.ask("live 12", *SETTLE)
    stream = PauseStream(spawn, service)
    for command in ("collect 0", "collect 1", "collect 2"):
        began = time.time()
        own = service.ask(command)
        ended = time.time()
        (row,) = stream.rows_until(own)
        assert [row["kind"], row["collector"], row["count"], row["heap_after_bytes"]] == \
            ["gc", f"gen{own['last_generation']}", 1, own["heap"]]
        assert microseconds(row["seconds"]) == own["last_pauses_us"][0]
        assert "time" in row.get("bounds", {}) or began - 0.05 < row["time"] < ended + 0.05

    own = service.ask("background")
    lengths = [microseconds(row["seconds"]) for row in stream.rows_until(own) if row["collector"] == "gen2"]
    assert own["last_concurrent"] == (flavour != "not-concurrent")
    assert own["last_pauses_us"][1] in lengths or not own["last_concurrent"]

    before = own
    for command in ("serve 3 0", "start-background"):
        enough = service.ask(command)["counts"][0] + 4
        wait_until(lambda: service.ask("report")["counts"][0] >= enough, "some collections")
    own = service.ask("stop", "collect 2")
    collections, full = (own["counts"][generation] - before["counts"][generation] for generation in (0, 2))
    # A background collection has a second pause.
    assert collections <= sum(row["count"] for row in stream.rows_until(own)) < collections + full


def thread_seconds(pid, name):
    threads = [thread for thread in Path(f"/proc/{pid}/task").iterdir()
               if (thread / "comm").read_text() == f"{name}\n"]
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def test_cpu_of_the_collector_is_its_threads_or_else_a_marked_estimate(spawn):
    server, workstation = (start(spawn, None, flavour) for flavour in ("server", "not-concurrent"))
    server.ask("live 12", "background")
    groups = {"gc_parallel_workers": ".NET Server GC", "gc_conc_mark": ".NET BGC"}
    before = {group: thread_seconds(server.pid, name) for group, name in groups.items()}
    seconds = cpu_row(server.pid)["cpu_seconds"]
    for group, name in groups.items():
        assert 0 < before[group] <= seconds[group] + 1e-6 <= thread_seconds(server.pid, name) + 2e-6
    assert seconds["gc"] == pytest.approx(sum(seconds[group] for group in groups), abs=2e-6)

    own = workstation.ask("live 8", "collect 2")
    row = cpu_row(workstation.pid)
    assert 0 < microseconds(row["cpu_seconds"]["gc"]) <= own["pause_us"]
    assert row["bounds"]["cpu_seconds.gc"] == row["bounds"]["gc_cpu_ratio"] == "estimate"


def test_before_the_first_collection_sizes_are_unknown(spawn):
    service = Service(spawn)
    heap = row_of("heap", service.pid)
    assert [heap["used_after_gc_bytes"], heap["committed_bytes"], heap["live_bytes"]] == [None] * 3
    assert heap["max_bytes"] == service.ask("report")["limit"]
    assert cpu_row(service.pid)["pause_seconds"] == 0


def test_a_process_that_is_starting_is_followed_until_it_ends(spawn):
    # pdstat gives a process 5 s to show a runtime.
    process = spawn(*FAVOURED, *dotnets.dotnet().command(), env=dotnets.ENVIRONMENT)
    stream = CpuStream(spawn, process.pid, "20ms")
    own = json.loads(process.ask("collect 2"))
    stream.until(lambda row: microseconds(row["pause_seconds"] or 0) == own["pause_us"])
    process.stdin.close()
    assert f"{process.pid}: the process has ended" in stream.process.communicate()[1].decode()


def test_every_view_shows_it_and_the_jvm_tools_refuse_it(spawn, tmp_path):
    service = Service(spawn, env={"OTEL_SERVICE_NAME": f"shop-{os.getpid()}"})
    service.ask("collect 2")
    assert cpu_row(f"shop-{os.getpid()}")["pid"] == service.pid
    for view in ("ps", "top"):
        assert any(line.split()[:1] == [str(service.pid)] for line in pdstat(view).stdout.splitlines())
    Exporter(spawn).scrape().check_with_promtool()

    (tmp_path / "jps").symlink_to(PDSTAT)
    assert str(service.pid) not in run(tmp_path / "jps").stdout.split()
    for arguments in (["-gcutil", service.pid], ["-snap", service.pid], ["dump", service.pid],
                      ["save", service.pid, tmp_path / "saved"]):
        message = one_line_refusal(*arguments)
        assert ".NET" in message and f"pdstat heap {service.pid}" in message
    assert not (tmp_path / "saved").exists()


@pytest.mark.slow
def test_it_is_read_after_its_runtime_has_been_deleted(spawn, tmp_path):
    (program,) = dotnets.dotnet().command("self-contained")
    shutil.copytree(program.parent, tmp_path / "app")
    process = spawn(tmp_path / "app" / "Service", env=dotnets.ENVIRONMENT)
    own = json.loads(process.ask("collect 2"))
    assert str(tmp_path / "app" / "libcoreclr.so") in Path(f"/proc/{process.pid}/maps").read_text()
    shutil.rmtree(tmp_path / "app")
    assert microseconds(cpu_row(process.pid)["pause_seconds"]) == own["pause_us"]
    assert listed(process.pid)[0]["name"] == "Service"


def overwrite(pid, old, new):
    """Changes the runtime's data in a process that the test started."""
    found = 0
    with open(f"/proc/{pid}/mem", "r+b", buffering=0) as memory:
        for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
            if line.endswith("/libcoreclr.so") and " rw" in line:
                low, high = (int(address, 16) for address in line.split()[0].split("-"))
                data = os.pread(memory.fileno(), high - low, low)
                for match in re.finditer(re.escape(old), data):
                    found += os.pwrite(memory.fileno(), new, low + match.start())
    assert found


def skipped(exporter, reason):
    return exporter.scrape().value("pdstat_skipped_processes", reason=reason)


@pytest.mark.parametrize("stamp, version", [("6.0.2023.32017 ", "6.0.20"), ("11.0.26.10000 ", "11.0.0")])
def test_another_version_gets_one_line_and_counts_as_skipped(spawn, stamp, version):
    service = Service(spawn)
    overwrite(service.pid, b"@(#)Version ", f"@(#)Version {stamp}".encode())
    assert f".NET {version}, and pdstat reads 6.0.25 to 10" in one_line_refusal("cpu", service.pid)
    exporter = Exporter(spawn)
    assert skipped(exporter, "unsupported") >= 1 and not exporter.scrape().names_of(service.pid)


def test_a_runtime_without_coreclr_gets_one_line_and_counts_as_skipped(spawn):
    """Like a program that NativeAOT compiled, this has the runtime's thread but not its table of globals."""
    program = spawn(sys.executable, "-uc", "import pathlib, threading\n"
                    "thread = threading.Thread(target=input); thread.start()\n"
                    "pathlib.Path(f'/proc/self/task/{thread.native_id}/comm').write_text('.NET Finalizer')\n"
                    "print()")
    program.read_line()
    assert "NativeAOT" in one_line_refusal("cpu", program.pid)
    assert skipped(Exporter(spawn), "unsupported") >= 1


@pytest.mark.root
def test_a_missing_right_to_trace_gets_one_line_and_counts_as_skipped(spawn):
    """With another real user, we may read the process's maps but not its memory, as under Yama."""
    skip_if_sanitized("the check for leaks needs the right to trace")
    no_capabilities = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
    service = Service(spawn, prefix=no_capabilities)
    restricted = [*no_capabilities, "--ruid=65534"]
    message = one_line_refusal("cpu", service.pid, prefix=restricted)
    assert ".NET" in message and "CAP_SYS_PTRACE" in message
    assert skipped(Exporter(spawn, prefix=restricted), "permission") >= 1


def run_spell(service, rate):
    before = service.ask("stop", f"serve 8 {rate}")
    row = row_over(service.pid, "250ms")
    after = service.ask("report")
    return Spell((after["requests"] - before["requests"]) / (after["seconds"] - before["seconds"]), row)


@pytest.mark.quiet
def test_workstation_saturation_is_the_share_of_peak_throughput(spawn):
    spell = functools.partial(run_spell, Service(spawn, prefix=two_cpus()))
    warm_up(spell)
    peak = assert_saturation_follows_throughput(spell, spells=20, tolerance=0.1)
    assert peak.mean("cpu_ratio") <= 0.8
    # Background collections hide delays. A wait for a virtual machine's neighbours makes that an estimate.
    assert peak.bounds() & {"lower", "estimate"}
