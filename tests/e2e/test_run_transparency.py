"""Programs do the same under `pdstat run` as without it."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support.hosts import (COLLECTIONS, Hosts, after_next_tick, collect_and_see, finish, old_library,
                           region_directory, skip_if_sanitized, with_libgc, workload)
from support.paths import PDSTAT
from support.processes import pdstat, run, wait_until

CLONE_NEWNS, CLONE_NEWPID = 0x20000, 0x20000000


@pytest.fixture(autouse=True)
def plain_build():
    skip_if_sanitized("the preload needs its runtime")


SCHEME = "(display (apply + (map (lambda (i) (length (iota i))) (iota 2000)))) (exit 3)"
# Each is a command, and the files that it needs. They allocate enough for several collections.
PROGRAMS = {
    "guile-3.0": (["guile-3.0", "-c", SCHEME], {}),
    "w3m": (["w3m", "-dump", "page.html"], {"page.html": "<table>" + "<tr><td>some<td>words\n" * 3000}),
    "nix": (["nix-instantiate", "--store", "dummy://", "--eval", "-E",
             "builtins.foldl' (sum: i: sum + builtins.length (builtins.genList (x: x) i)) 0 "
             "(builtins.genList (i: i) 2000)"], {}),
    "neko": (["nekoc", "sum.neko"], {"sum.neko": "var sum = 0;\n" + "sum += 1;\n" * 3000}),
    "guile-2.2": (["guile-2.2", "-c", SCHEME], {}),
    "ecl": (["ecl", "--norc", "--eval",
             "(progn (print (loop for i below 3000 sum (length (make-list i)))) (ext:quit 4))"], {}),
    "asymptote": (["asy", "sum.asy"],
                  {"sum.asy": "int n; for (int i = 0; i < 5000; ++i) n += sequence(i).length; write(n);"}),
    "poke": (["poke", "-q", "-L", "sum.pk"],
             {"sum.pk": 'var s = ""; for (var i = 0; i < 5000; i++) s += "word"; '
                        'printf "%u64d\\n", s\'length;'}),
    "parser3": (["parser3", "sum.p"],
                {"sum.p": "@main[]\n$s(0)^for[i](1;10000){^s.inc($i)}^memory:compact[]$s\n"}),
}
QUICK = ["guile-3.0", "w3m", "nix", "neko"]


def open_once_read(fifo):
    try:
        return open(os.open(fifo, os.O_WRONLY | os.O_NONBLOCK), "wb")
    except OSError:
        return None


@pytest.mark.parametrize("libgc", ["8.0", "8.2"])
@pytest.mark.parametrize("name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow)
                                  for name in PROGRAMS])
def test_output_and_status_are_equal_and_collections_are_libgcs_own(spawn, tmp_path, name, libgc):
    command, files = PROGRAMS[name]
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    for file, text in files.items():
        (tmp_path / file).write_text(text)
    env = {**with_libgc(libgc), "HOME": str(tmp_path), "GC_INITIAL_HEAP_SIZE": "1M"}
    without = run(*command, cwd=tmp_path, env=env, check=False, text=False, stdin=subprocess.DEVNULL)

    fifo, log, out, err = (tmp_path / file for file in ("hold", "gc.log", "out", "err"))
    os.mkfifo(fifo)
    env.update(GC_PRINT_STATS="1", GC_LOG_FILE=str(log), LD_PRELOAD=str(workload("libhold_at_exit.so")),
               HOLD_AT_EXIT=str(fifo), HOLD_CHILD_OF=str(os.getpid()))
    with out.open("wb") as stdout, err.open("wb") as stderr:
        process = spawn(PDSTAT, "run", "--", *command, cwd=tmp_path, env=env, stdin=subprocess.DEVNULL,
                        stdout=stdout, stderr=stderr)
    with wait_until(lambda: open_once_read(fifo), "the program to reach its exit", timeout=120):
        ours = after_next_tick(process.pid)
        logged = re.findall(r"GC #(\d+) freed", log.read_text())
    assert (process.wait(), out.read_bytes(), err.read_bytes()) == (without.returncode, without.stdout,
                                                                    without.stderr)
    assert without.returncode in (0, 3, 4) and not without.stderr
    assert ours["java.property.java.vm.version"].startswith(libgc)
    assert ours[COLLECTIONS] == len(logged) > 1


@pytest.mark.root
@pytest.mark.parametrize("request_line", ["unshare 0", f"unshare {CLONE_NEWNS}", "setns"])
def test_a_program_enters_namespaces_and_is_still_published(tmp, spawn, request_line):
    host = Hosts("libgc", spawn).start()
    assert host.ask(request_line) == "ok"
    collect_and_see(host, region_directory() / str(host.pid))
    assert list(tmp.glob("hsperfdata_*")) == [region_directory()]
    finish(host)
    assert not list(region_directory().iterdir())


@pytest.mark.root
def test_a_program_that_may_start_no_more_threads_carries_on(tmp, spawn):
    host = Hosts("libgc", spawn).start()
    assert host.ask(f"unshare {CLONE_NEWPID}") == "ok"
    host.ask("collect 3")
    wait_until(lambda: "stale" in pdstat("dump", host.pid).stderr, "readers to be told")
    finish(host)


def test_a_call_that_fails_anyway_fails_alike(spawn):
    hosts = Hosts("libgc", spawn)
    with_us, without = hosts.start(), hosts.start(plain=True)
    assert with_us.ask("unshare 1") == without.ask("unshare 1") != "ok"
    collect_and_see(with_us)


@pytest.mark.root
def test_nix_shell_runs_a_command_in_its_own_store(tmp):
    if not shutil.which("nix"):
        pytest.skip("nix is not installed")
    nix = ["nix", "--extra-experimental-features", "nix-command", "--offline", "--store", tmp / "store",
           "--option", "build-users-group", ""]
    env = {"HOME": str(tmp), "GC_MARKERS": "1"}
    (tmp / "package").mkdir()
    package = run(*nix, "store", "add-path", tmp / "package", env=env).stdout.strip()
    command = [*nix, "shell", package, "--command", "ls", "/nix/store"]
    assert Path(package).name in run(*command, env=env).stdout
    assert Path(package).name in pdstat("run", "--", *command, env=env).stdout


@pytest.mark.parametrize("source, setting", [
    ("", "unset ASAN_OPTIONS"),
    ('const char* __asan_default_options(void) { return "detect_leaks=0"; }', ":"),
], ids=["its environment replaced", "defaults of its own"])
def test_a_child_built_with_address_sanitizer_runs(tmp_path, source, setting):
    run("gcc", "-fsanitize=address", "-xc", "-", "-o", tmp_path / "child",
        input=source + "int main(void) { return 5; }")
    result = pdstat("run", "sh", "-c", f'{setting}; "$0"', tmp_path / "child", check=False)
    assert (result.returncode, result.stderr) == (5, "")


def test_a_child_with_an_older_c_library_runs():
    system = next(old_library("glibc-2.17").glob("*/sysroot"))
    result = pdstat("run", system / "lib64" / "ld-2.17.so", "--library-path", system / "lib64",
                    system / "usr" / "bin" / "getconf", "GNU_LIBC_VERSION", check=False)
    assert (result.returncode, result.stdout, result.stderr) == (0, "glibc 2.17\n", "")


def test_a_program_runs_unobserved_if_the_observer_cannot_be_loaded(spawn, tmp_path):
    preload = pdstat("run", "printenv", "LD_PRELOAD").stdout.strip().split(":")[0]
    host = Hosts("libgc", spawn).start(plain=True, env={"LD_PRELOAD": shutil.copy(preload, tmp_path)})
    assert host.ask("set-handler") == "ok"
    host.ask("collect 7")
    assert host.ask("own-events") == "7"
    finish(host)
