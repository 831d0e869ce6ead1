"""top --host through a real sshd, and top on a pipe."""
import json
import os
import signal

import pytest

from support.paths import PDSTAT
from support.processes import pdstat, wait_until
from support.scripted import ScriptedRuntime
from support.sshd import Sshd
from support.tmux import Tmux


@pytest.fixture
def sshd(spawn, tmp_path_factory):
    return Sshd(spawn, tmp_path_factory.mktemp("sshd"))


@pytest.mark.root
def test_hosts_share_a_list_and_a_lost_one_is_marked_and_comes_back(spawn, sshd, tmp_path):
    pid = ScriptedRuntime(spawn).pid
    top = Tmux(spawn, tmp_path, ["--host", "one", "--host", "two", "100ms"],
               ["env", f"PATH={sshd.path}"], (140, 24))
    top.shows(rf"^ *{pid}@one .*\n *{pid}@two |^ *{pid}@two .*\n *{pid}@one ")
    sshd.drop()
    assert f"{pid}@" not in top.shows(r"^one lost +two lost(.*\n)+.* 0 processes")
    sshd.start()
    assert "lost" not in top.shows(r"^one [\d:]+ +two [\d:]+(.*\n)+.* 2 processes")
    top.press("q")
    top.shows("status 0, modes kept")
    wait_until(lambda: not sshd.sessions(), "the remote recorders to end")


@pytest.mark.root
def test_a_host_that_falls_silent_is_connected_anew(spawn, sshd, tmp_path):
    pid = ScriptedRuntime(spawn).pid
    top = Tmux(spawn, tmp_path, ["--host", "one", "100ms"], ["env", f"PATH={sshd.path}"], (140, 24))
    top.shows(f"{pid}@one")
    silent = sshd.sessions()
    for session in silent:
        os.kill(session, signal.SIGSTOP)
    wait_until(lambda: set(sshd.sessions()) - set(silent), "a new connection")
    top.shows(rf"^one [\d:]+(.*\n)+ *{pid}@one")
    sshd.drop()


@pytest.mark.root
def test_one_table_has_every_host_that_answers(spawn, sshd):
    pid = ScriptedRuntime(spawn).pid
    result = pdstat("top", "--json", "--host", "one", "--host", "nowhere", "--host", "two", "100ms",
                    env={"PATH": sshd.path}, check=False)
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert sorted(row["host"] for row in rows if row["pid"] == pid) == ["one", "two"]
    assert result.returncode == 1 and "nowhere: ssh: connect to host 127.0.0.1" in result.stderr


@pytest.mark.parametrize("host",
                         ["-oProxyCommand=touch ran", "a;touch ran", "a b", "$(touch ran)", "me@-v", ""])
def test_a_host_is_never_an_option_or_shell_text(tmp_path, host):
    (tmp_path / "ssh").write_text("#!/bin/sh\n: >ran\n")
    (tmp_path / "ssh").chmod(0o755)
    result = pdstat("top", "--host", host, env={"PATH": str(tmp_path)}, cwd=tmp_path, check=False)
    assert result.returncode == 1 and "is no host name" in result.stderr
    assert not (tmp_path / "ran").exists()


def test_a_missing_ssh_is_named(tmp_path):
    result = pdstat("top", "--host", "web1", env={"PATH": str(tmp_path)}, check=False)
    assert "web1: cannot run ssh" in result.stderr


@pytest.mark.parametrize("words, command", [
    ("-gcutil 4242@web1 1s", "ssh web1 pdstat -gcutil 4242 1s"),
    ("cpu rmi://7@web1:1099/x", "ssh web1 pdstat cpu 7"),
    ("ps -l web1", "ssh web1 pdstat ps -l"), ("-name a.* 7@$x", r"ssh HOST 'pdstat -name '\''a.*'\'' 7'")])
def test_a_remote_target_is_refused_with_the_ssh_command(words, command):
    assert f"run `{command}`" in pdstat(*words.split(), check=False).stderr


def test_top_reads_a_pipe_and_takes_keys_from_the_terminal(spawn, tmp_path):
    runtime = ScriptedRuntime(spawn)
    pipe = ["sh", "-c", f'{PDSTAT} record -o - --interval 100ms {runtime.pid} 2>/dev/null | "$@"', "sh"]
    top = Tmux(spawn, tmp_path, ["--from", "-"], pipe)
    top.shows(rf"^standard input [\d:]+(.*\n)+ *{runtime.pid} ")
    top.press("?")
    top.shows("^KEYS")
    os.kill(runtime.pid, signal.SIGKILL)
    top.shows("^standard input: it has ended")
    top.press("q", "q")
    top.shows("status 0, modes kept")
