"""pdstat top, in a real terminal."""
import csv
import json
import os
import re
import signal
import time

import pytest

from support import jdks, regions
from support.hosts import start_guile
from support.jvms import idle
from support.paths import SOURCE
from support.processes import pdstat, wait_until
from support.regions import hold, named, refused
from support.tmux import Tmux
from support.troubles import start_troubled

FIGURES = r" +[*<>=~]*[\d.]+M( +[<>=~]*\d+\.\d){3,6} +[▁-█]*$"


@pytest.fixture
def top(spawn, tmp_path_factory):
    def start(*arguments, prefix=(), size=(80, 24)):
        terminal = Tmux(spawn, tmp_path_factory.mktemp("tmux"), [*arguments, "100ms"], prefix, size)
        terminal.shows("q Quit")
        return terminal
    return start


def test_guile_in_80_by_24(spawn, top):
    guile = start_guile(spawn)
    top().shows(rf"^ *{guile.pid} churn.scm +\S+ +.*Boehm.* [■─·]+{FIGURES}")


def test_a_jvm_in_80_by_24(spawn, top):
    jvm = spawn(*jdks.jdk().java("Churn", 600, flags=["-Xmx64m", "-XX:+UseG1GC"]))
    terminal = top()
    terminal.shows(rf"^ *{jvm.pid} Churn +\S+ +Java {jdks.jdk().version} G1 +■+[─·]*{FIGURES}")
    terminal("resize-window", "-x", 140, "-y", 60)
    terminal.shows(r"ALLOC/s .*LONGEST")
    terminal.press("/", str(jvm.pid), "Enter", "Enter")
    terminal.shows(r"^  G1 Old Gen +[\d.]+M +[\d.]+M +64\.0M  ■")
    terminal.shows(r"^  gc_parallel_workers +[\d.]+m?s +\d\.\d\d +\d\.\d\d +[▁-█]+$")
    terminal.shows(r"^Stopped +[\d.]+m?s .*[▁-█]+$")
    terminal.shows(r"^Allocated +[>=]*[\d.]+[MGT] +[>=]*[\d.]+[MG] .*[▁-█]+$")
    terminal.shows(r"^LATEST PAUSES.*\n(.*\n)*"
                   r"G1 Young Generation +\d\d:\d\d:\d\d +[\d.]+ms .* G1 Evacuation Pause")
    terminal.press("/", "LASTCAUSE")
    assert "MEMORY" not in terminal.shows(r"COUNTERS  1 of \d+\n^sun.gc.lastCause +\w")
    jvm.kill()
    terminal.shows("The process has ended")
    terminal.press("Escape")
    terminal.shows("Esc Back")
    terminal.press("Escape")
    terminal.shows("^No process (matches|publishes)")


def test_sorting_filtering_and_help(spawn, top):
    for name in ("ZqBeta", "ZqGamma", "ZqAlpha"):
        hold(spawn, named(name))
    terminal = top("--filter", "zq", "--sort", "pid")
    terminal.shows(r"PID▲.*\n.*ZqBeta.*\n.*ZqGamma.*\n.*ZqAlpha")
    terminal.press("s")
    terminal.shows(r"NAME▲.*\n.*ZqAlpha.*\n.*ZqBeta.*\n.*ZqGamma")
    terminal.press("Down", "r")
    terminal.shows(r"NAME▼.*\n.*ZqGamma.*\n.*ZqBeta.*\n.*ZqAlpha")
    terminal.press("Down", "Left", "Enter")
    terminal.shows(r"\A\d+ ZqAlpha")
    terminal.press("?")
    terminal.shows("^KEYS$")
    terminal.press("x", "Escape")
    terminal.shows("PID▲")
    terminal.press("/", "gx", "BSpace")
    assert "ZqBeta" not in terminal.shows(r"Filter: zqg_ ")
    hold(spawn, named("ZqGamma2"))
    terminal.shows("ZqGamma2")


def test_it_scrolls_and_follows_the_size_of_the_window(spawn, top):
    for number in range(8):
        hold(spawn, named(f"ZqAVeryLongNameThatDoesNotFitIn{number}"))
    terminal = top("--filter", "zq", "--sort", "name", size=(140, 8))
    assert "FitIn5" not in terminal.shows("FitIn4")
    terminal.press("End")
    assert "FitIn2" not in terminal.shows("FitIn7")
    for width, height in ((3, 2), (80, 24)):
        terminal("resize-window", "-x", width, "-y", height)
        terminal.shows(r"\Apds$" if width == 3 else r"(.*ZqAVery\w*….*\n){8}")
    terminal.shows(r"\A(.*\n){23}.*q Quit$")


def test_the_whole_command_line_is_shown(spawn, top):
    pid = idle(spawn, arguments=[f"argument-{number:03}" for number in range(120)]).pid
    terminal = top("--filter", "argument-119", size=(80, 70))
    terminal.shows(f"^ *{pid} Idle")
    terminal.press("Enter")
    assert "argument-118argument-119" in re.sub(r"\s", "", terminal.shows(r"COMMAND LINE(.*\n)+COUNTERS"))


def test_odd_names_keep_the_columns_straight(spawn, top):
    for name in ("Zq\x1b[31m\x07", "Zq日本語", b"Zq\xff"):
        hold(spawn, named(name))
    screen = top("--filter", "zq", size=(100, 24)).shows(r"(^ *\d+ Zq.*\n){3}")
    assert r"Zq\x1b[31m\x07" in screen and r"Zq\xff" in screen
    rows = [line.replace("日本語", "x" * 6) for line in screen.splitlines()[2:5]]
    assert len({row.index("Java") for row in rows}) == 1


def test_stalled_and_unreadable_processes_are_marked(spawn, top):
    stalled = hold(spawn, named("Stuck", **{"perfdata.generation": 2, "perfdata.period": 10**8,
                                            "perfdata.last_tick": time.time_ns() - 10**10}))
    broken = hold(spawn, named("Broken"))
    os.truncate(broken.path, 0)
    terminal = top()
    terminal.shows(rf"^ *{stalled.pid} Stuck .* stalled( +\d+\.\d)? +- +- +.*-$")
    terminal.shows(f"^pid {broken.pid}: the file is empty")


def test_no_color_and_ascii(spawn, top):
    idle(spawn)
    colour = re.compile(r"\x1b\[(\d+;)*[34][0-7][;m]")
    assert colour.search(top().screen("-e"))
    plain = top(prefix=["env", "NO_COLOR=1", "LC_ALL=C"])
    assert plain.shows(r"Idle .* [|.-]{5}").isascii()
    assert not colour.search(plain.screen("-e")) and "\x1b[7m" in plain.screen("-e").replace("0;7", "7")


def test_a_terminal_that_terminfo_does_not_know(spawn, top):
    first, second = (hold(spawn, named(name)) for name in ("ZqFirst", "ZqSecond"))
    # ncurses leaks one block when it cannot open a terminal.
    unknown = ["env", "TERM=no-such-terminal", "ASAN_OPTIONS=detect_leaks=0"]
    terminal = top("--filter", "zq", "--sort", "pid", prefix=unknown)
    terminal.shows(rf"^ *{first.pid} ZqFirst.*\n *{second.pid} ZqSecond")
    terminal.press("Down", "Enter")
    terminal.shows(rf"\A{second.pid} ZqSecond")
    terminal.press("q")
    terminal.shows("earlier text\nstatus 0, modes kept")


@pytest.mark.parametrize("end, status", [("q", 0), ("C-c", 130), (signal.SIGTERM, 143), (signal.SIGHUP, 129),
                                         (signal.SIGABRT, 134), (signal.SIGPIPE, 141), (signal.SIGXFSZ, 153)])
def test_the_terminal_is_restored(top, end, status):
    terminal = top(prefix=["env", "--default-signal"])
    terminal.press(end) if isinstance(end, str) else os.kill(terminal.pid(), end)
    assert "earlier text" in terminal.shows(f"status {status}, modes kept")
    assert terminal("display", "-p", "#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}") == "0 1 0\n"


def test_it_ends_with_its_terminal_even_if_it_ignores_the_hang_up(top):
    terminal = top(prefix=["env", "--ignore-signal=HUP"])
    pid = terminal.pid()
    terminal("kill-server")

    def ended():
        try:
            return regions.state(pid) == "Z"
        except OSError:
            return True
    wait_until(ended, "top to end")


def test_without_a_terminal_it_prints_one_table(spawn):
    pid = idle(spawn, "-XX:+UseSerialGC").pid
    for interval in ([], ["50ms"]):
        header, row = pdstat("top", "--filter", pid, *interval).stdout.splitlines()
        assert header.split() == ("PID NAME USER RUNTIME HEAP MAX CPU% GC% STOP% SAT% "
                                  "STARVE% THROT% LONGEST ALLOC/s MEM%").split()
        shares = r"( +([<>=~]*\d+\.\d|-)){6}( +\S+){3}"
        assert re.fullmatch(rf" *{pid} +Idle +\S+ +Java \d+ Serial +\*?[\d.]+[BKM] +3\d\.\dM{shares}", row)
    assert "cannot sort by size" in refused("top", "--sort", "size")
    assert "at least 50ms" in refused("top", 1)
    assert pdstat("top", "--sort", "PAUSE%", "--filter", "no such process").stdout.split() == header.split()


def test_a_target_filters_and_a_service_has_its_own_name(spawn):
    wanted = hold(spawn, named("Zq"), "env", "OTEL_SERVICE_NAME=2fa-zq-shop")
    hold(spawn, named("Zq"))
    for words in (["2fa-zq-shop"], ["zq-shop", "50ms"], [wanted.pid, "50MS"]):
        [row] = pdstat("top", *words).stdout.splitlines()[1:]
        assert row.split()[:2] == [str(wanted.pid), "2fa-zq-shop"]
    assert "not both" in refused("top", "--filter", "a", "b")


def test_json_and_csv(spawn):
    pid = idle(spawn, "-XX:+UseG1GC").pid
    row = json.loads(pdstat("top", "--json", pid, "50ms").stdout)
    [cells] = csv.DictReader(pdstat("top", "--csv", pid, "50ms").stdout.splitlines())
    assert cells.keys() == row.keys() | {"bounds"}
    assert (row["pid"], row["name"], row["collector"], row["max_bytes"]) == (pid, "Idle", "G1", 32 << 20)
    assert (cells["pid"], cells["name"], cells["max_bytes"]) == (str(pid), "Idle", str(32 << 20))
    manual = (SOURCE / "docs" / "top.md").read_text()
    assert all(f"`{member}`" in manual for member in cells)


def test_an_open_process_shows_its_findings(spawn, top):
    process = start_troubled(spawn, "explicit", 4, "Serial", ["-Xmx64m"])
    terminal = top("--filter", str(process.pid))
    terminal.shows("Troubled")
    terminal.press("Enter")
    terminal.shows(r"^explicit_gc: (.|\n)*Remedy: Set -XX:\+DisableExplicitGC")
