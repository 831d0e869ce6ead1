"""Unmodified Node.js under `pdstat run`, against V8's own log and statistics."""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

import pytest

from support.hosts import published, skip_if_sanitized
from support.jdks import jdk
from support.nodes import TYPESCRIPT, VERSIONS, find_node
from support.paths import BUILD, PDSTAT, WORKLOADS
from support.processes import counters, pdstat, run, wait_until

TRACED = re.compile(r"\[\d+:(\w+)(?::\d+)?\] +\d+ ms: (?:Incremental )?(Scavenge|Mark-\w+)"
                    r".* ([\d.]+) / [\d.]+ ms")
# Prints what the program can see of its options.
REPORT = "console.log(JSON.stringify([process.env.NODE_OPTIONS, process.execArgv.length]))"
ADDON_FOLDER = BUILD / "collectors" / "node"


@pytest.fixture(params=VERSIONS)
def node(request):
    return find_node(request.param)


class Churned:
    """A Node.js that has run churn.js to its end, and its log."""

    def __init__(self, spawn, node, rounds, workers=0, young=("--min-semi-space-size=16",)):
        # V8 writes its log inside the pause, and a pipe would have it wake the reader there.
        with tempfile.NamedTemporaryFile("a+") as output:
            # With so large a young generation, no collection comes before the addon is loaded.
            self.process = spawn(PDSTAT, "run", "--", node, "--trace-gc", "--expose-gc",
                                 *young, WORKLOADS / "churn.js", rounds, workers,
                                 stdout=output, stderr=subprocess.PIPE)
            self.said = json.loads(self.process.stderr.readline())
            self.log = [(isolate, kind != "Scavenge", float(milliseconds) / 1000)
                        for isolate, kind, milliseconds in TRACED.findall(Path(output.name).read_text())]
        # The last collection is the main thread's.
        self.main_isolate = self.log[-1][0]
        pauses = len(self.logged(main_only=True))
        wait_until(lambda: (published(self.process.pid, "sun.gc.pause.count") or 0) >= pauses,
                   "the last collection to show")
        self.counters = counters(self.process.pid)

    def logged(self, full=None, main_only=False):
        return [seconds for isolate, is_full, seconds in self.log
                if full in (None, is_full) and (isolate == self.main_isolate or not main_only)]


@pytest.mark.parametrize("workers", [0, 2])
def test_counts_and_sizes_are_those_of_v8(spawn, node, workers):
    churned = Churned(spawn, node, 400_000, workers)
    seen = churned.counters
    assert seen["sun.gc.collector.0.invocations"] == len(churned.logged(full=False)) > 5
    assert seen["sun.gc.collector.1.invocations"] == len(churned.logged(full=True))
    assert seen["sun.gc.pause.count"] == len(churned.logged(main_only=True))
    assert seen["sun.gc.heap.allocated"] == pytest.approx(churned.said["allocated"], rel=0.05)
    # The workers have ended, and their heaps with them.
    assert seen["sun.gc.heap.maxCapacity"] == churned.said["heap"]["heap_size_limit"]
    assert "sun.gc.heap_is_missing" not in seen
    old = next(space for space in churned.said["spaces"] if space["space_name"] == "old_space")
    assert seen["sun.gc.space.old_space.used"] == pytest.approx(old["space_used_size"], abs=1 << 20)


@pytest.mark.quiet
@pytest.mark.parametrize("workers", [0, 1])
def test_pause_times_are_those_of_the_log(spawn, node, workers):
    # The log leaves out 15 to 40 µs of each pause, in which its line is written and we read the sizes.
    # A large young generation makes the pauses long beside that.
    churned = Churned(spawn, node, 2_000_000, workers,
                      ["--min-semi-space-size=128", "--max-semi-space-size=128"])
    seconds = {name: value / 1e9 for name, value in churned.counters.items() if name.endswith("time")}
    assert seconds["sun.gc.collector.0.time"] + seconds["sun.gc.collector.1.time"] == pytest.approx(
        sum(churned.logged()), rel=0.02)
    # With a worker, the main thread has one short pause, which the log of version 18 rounds to 0.1 ms.
    assert seconds["sun.gc.total_pause_time"] == pytest.approx(sum(churned.logged(main_only=True)), rel=0.02,
                                                               abs=0.0003)


def test_the_jdk_tools_and_the_views_show_it_under_the_name_of_its_script(spawn, node):
    churned = Churned(spawn, node, 200_000)
    pid = churned.process.pid

    def row(view):
        return json.loads(pdstat(view, "--json", pid).stdout)

    assert f"{pid} churn_js" in run(jdk().tool("jps")).stdout.splitlines()
    table = dict(zip(*map(str.split, run(jdk().tool("jstat"), "-gcutil", pid).stdout.splitlines())))
    assert int(table["YGC"]) == len(churned.logged(full=False))
    assert 0 < float(table["O"]) <= 100
    listed = next(entry for entry in map(json.loads, pdstat("ps", "--json").stdout.splitlines())
                  if entry["pid"] == pid)
    assert (listed["name"], listed["service_name"]) == ("churn.js", "churn.js")
    assert listed["runtime"].startswith("Node.js")
    assert row("cpu")["bounds"]["gc_cpu_ratio"] == "lower"
    assert row("heap")["max_bytes"] == churned.said["heap"]["heap_size_limit"]
    assert row("heap")["allocated_bytes"] == churned.counters["sun.gc.heap.allocated"]


@pytest.mark.quiet
def test_compiling_on_the_helpers_does_not_pass_for_gc_work(spawn, node):
    process = spawn(PDSTAT, "run", "--", node, "--no-liftoff", "--no-wasm-lazy-compilation",
                    "--single-threaded-gc", "--expose-gc",
                    WORKLOADS / "compile_while_collecting.js")
    assert process.read_line() == "done"
    seen = wait_until(lambda: (now := counters(process.pid)).get("sun.gc.collector.1.invocations") and now)
    assert seen["sun.threads.cpu_time.v8_helpers"] > seen["sun.gc.total_pause_time"] / 4 > 0
    # V8 was told to collect on the main thread alone, which cannot use more CPU than the pauses last.
    # The helpers are taken for idle in the pause before which they begin, and may compile in it.
    excess = seen["sun.gc.cpu_time"] - seen["sun.gc.total_pause_time"]
    assert excess < seen["sun.threads.cpu_time.v8_helpers"] / 10


@pytest.mark.parametrize("options", ["{}", "{ env: {} }"])
def test_a_worker_that_is_not_observed_leaves_only_bounds(spawn, node, options):
    script = (f"new worker_threads.Worker('setInterval(() => {{}}, 1000)', {{ eval: true, ...{options} }})"
              ".on('online', () => setImmediate(() => { gc(); console.log('ready'); }))")
    process = spawn(PDSTAT, "run", "--", node, "--expose-gc", "-e", script)
    process.expect("ready")
    wait_until(lambda: published(process.pid, "sun.gc.pause.count"), "the counters")
    heap = wait_until(lambda: (row := json.loads(pdstat("heap", "--json", process.pid).stdout))["live_bytes"]
                      and row, "the full collection to show")
    is_observed = options == "{}"
    assert (heap["max_bytes"] is not None, heap["committed_bytes"] is not None) == (is_observed, is_observed)
    assert heap.get("bounds", {}).get("allocated_bytes") == (None if is_observed else "lower")
    assert is_observed or heap["bounds"]["live_bytes"] == "lower"


def with_and_without(*command, **options):
    plain = run(*command, check=False, **options)
    observed = pdstat("run", "--", *command, check=False, **options)
    for outcome in ("returncode", "stdout", "stderr"):
        assert getattr(observed, outcome) == getattr(plain, outcome)
    return plain


def permission_option(node):
    return "--permission" if "--permission" in run(node, "--help").stdout else "--experimental-permission"


@pytest.mark.parametrize("version", [20, 26])
def test_a_worker_that_turns_the_permission_model_on_runs_as_without_us(version):
    node = find_node(version)
    options = json.dumps({"eval": True, "execArgv": ["--no-warnings", permission_option(node)]})
    script = (f"new worker_threads.Worker('console.log(typeof process.permission)', {options})"
              ".on('error', (error) => console.log(error.code))")
    for env in ({}, {"NODE_OPTIONS": "--no-deprecation"}):
        assert with_and_without(node, "-e", script, env=env).stdout == "object\n"


def test_where_the_loader_takes_its_option_out_it_leaves_those_of_the_user():
    node = find_node(20)
    for env in ({}, {"NODE_OPTIONS": ""}, {"NODE_OPTIONS": "--no-deprecation"}):
        with_and_without(node, "-e", REPORT, env=env)
    by_hand = f"--require={ADDON_FOLDER}/register.cjs"
    assert json.loads(run(node, "-e", REPORT, env={"NODE_OPTIONS": by_hand}).stdout)[0] == by_hand


def test_a_node_that_refuses_addons_runs_as_without_us(node, tmp_path):
    permission = permission_option(node)
    (tmp_path / "options.env").write_text("NODE_OPTIONS=--max-old-space-size=77\n")
    for option in ("--no-addons", "--no_addons", permission, f"--env-file={tmp_path}/options.env"):
        with_and_without(node, "--no-warnings", option, "-e", REPORT)
        with_and_without(node, "--no-warnings", "-e", REPORT, env={"NODE_OPTIONS": option})
    # A child that refuses them does not inherit its parent's, and neither does a shell.
    spawning = f"""const {{ execFileSync }} = require('child_process');
                   execFileSync(process.execPath, ['--no-addons', '-e', `{REPORT}`], {{ stdio: 'inherit' }});
                   execFileSync('sh', ['-c', 'echo ${{NODE_OPTIONS-unset}}'], {{ stdio: 'inherit' }});"""
    assert with_and_without(node, "-e", spawning).stdout.endswith("unset\n")
    assert with_and_without(node, "-e", spawning, env={"NODE_OPTIONS": "--no-warnings"}).returncode == 0


def test_an_addon_that_cannot_be_loaded_is_passed_over(node, tmp_path):
    for file in ("libperfdata-node.so", "register.cjs"):
        shutil.copy(ADDON_FOLDER / file, tmp_path)
    (tmp_path / "perfdata.node").write_bytes(b"not a library")
    env = {"LD_PRELOAD": str(tmp_path / "libperfdata-node.so")}
    result = run(node, "-p", "6 * 7", env=env)
    assert (result.stdout, result.stderr) == ("42\n", "")
    assert "cannot load the addon" in run(node, "-p", "6 * 7", env={**env, "PERFDATA_LOG": "1"}).stderr


def test_a_host_that_lacks_the_functions_of_v8_is_left_alone():
    skip_if_sanitized("Python cannot load the addon")
    script = ("import ctypes, os, sys; print(ctypes.CDLL(sys.argv[1]).napi_register_module_v1(None, 7),"
              " len(os.listdir('/proc/self/task')))")
    assert run(sys.executable, "-c", script, ADDON_FOLDER / "perfdata.node").stdout == "7 1\n"


def npm_project(folder, node, **scripts):
    """Returns the options with which to run npm there."""
    if not (node.parent / "npm").exists():
        pytest.skip(f"{node} comes without npm")
    (folder / "package.json").write_text(json.dumps({"name": "project", "scripts": scripts}))
    return {"cwd": folder, "env": {"PATH": f"{node.parent}:{os.environ['PATH']}", "HOME": str(folder),
                                   "npm_config_update_notifier": "false"}}


def test_a_build_through_npm_gives_the_same_output_and_status(node, tmp_path):
    if not TYPESCRIPT.exists():
        pytest.skip("TypeScript is not installed")
    (tmp_path / "main.ts").write_text("export const size: number = 'text';\n")
    options = npm_project(tmp_path, node, build=f"node {TYPESCRIPT} --lib es5 --skipLibCheck main.ts")
    plain = with_and_without("npm", "run", "--silent", "build", **options)
    assert plain.returncode == 2 and "TS2322" in plain.stdout


def test_a_server_that_npm_starts_is_published_and_answers_as_without_us(spawn, node, tmp_path):
    start = f"NODE_OPTIONS=--max-old-space-size=99 node {WORKLOADS}/server.js"
    options = npm_project(tmp_path, node, start=start)

    def serve(*prefix):
        npm = spawn(*prefix, "npm", "start", "--silent", stderr=subprocess.PIPE, **options)
        pid, port = npm.read_line().split()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        answers = [opener.open(f"http://127.0.0.1:{port}/{size}").read() for size in range(0, 30_000, 1000)]
        if prefix:
            wait_until(lambda: published(pid, "sun.gc.pause.count"), "the server's pauses")
            assert counters(pid)["sun.rt.script"] == f"{WORKLOADS}/server.js"
            assert counters(pid)["sun.gc.heap.maxCapacity"] < 300 << 20
        npm.stdin.close()
        return answers, npm.read_line(), npm.wait(), npm.stderr.read()

    assert serve(PDSTAT, "run", "--") == serve()
