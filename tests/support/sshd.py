"""An sshd of a test's own on loopback, from PERFDATA_SSHD, with its own keys, accounts and settings."""
import contextlib
import os
import signal
from pathlib import Path

import pytest

from support.paths import PDSTAT
from support.processes import reserve_port, run


class Sshd:
    """With `path` as PATH, ssh knows it as `one` and `two`, and `nowhere` as a port that refuses."""

    def __init__(self, spawn, folder):
        self._program = os.environ.get("PERFDATA_SSHD")
        if not self._program:
            pytest.skip("needs PERFDATA_SSHD, which tools/sshd.sh prints")
        self._spawn, self._folder = spawn, folder
        tools = Path(self._program).parent
        for key in "host_key", "user_key":
            run(tools / "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key)
        self._serving, self._refusing = reserve_port(), reserve_port()
        port = self._serving.getsockname()[1]
        (folder / "passwd").write_text(f"root:x:0:0::/:/bin/false\nguest:x:0:0::{folder}:/bin/sh\n"
                                       "sshd:x:65534:65534::/:/bin/false\n")
        (folder / "known_hosts").write_text(f"* {(folder / 'host_key.pub').read_text()}")
        (folder / "sshd_config").write_text(f"""ListenAddress 127.0.0.1:{port}
            HostKey {folder}/host_key
            AuthorizedKeysFile {folder}/user_key.pub
            PasswordAuthentication no
            StrictModes no
            PidFile none
            PerSourcePenalties no
            SetEnv PATH={PDSTAT.parent}
            """)
        (folder / "ssh_config").write_text(f"""Host nowhere
            Port {self._refusing.getsockname()[1]}
            Host *
            HostName 127.0.0.1
            Port {port}
            User guest
            IdentityFile {folder}/user_key
            IdentitiesOnly yes
            IdentityAgent none
            UserKnownHostsFile {folder}/known_hosts
            """)
        (folder / "bin").mkdir()
        (folder / "bin" / "ssh").write_text(f'#!/bin/sh\nexec {tools}/ssh -F {folder}/ssh_config "$@"\n')
        (folder / "bin" / "ssh").chmod(0o755)
        self.path = f"{folder}/bin:{os.environ['PATH']}"
        self.start()

    def start(self):
        """In a mount namespace of its own, which has the accounts and the empty folder that it needs."""
        script = f"""mount --bind {self._folder}/passwd /etc/passwd
            mount -t tmpfs -o mode=755 tmpfs /run
            mkdir /run/sshd /run/var; mount --rbind /var /run/var; mount -t tmpfs -o mode=755 tmpfs /var
            ln -s /run/var/* /var; rm -f /var/empty; mkdir /var/empty
            exec {self._program} -D -f {self._folder}/sshd_config -e 2>&1"""
        self.process = self._spawn("unshare", "--mount", "sh", "-ec", script)
        self.process.expect("Server listening")

    def sessions(self):
        """The pids of all that it has started."""
        parents = {}
        for file in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                parents[int(file.parent.name)] = int(file.read_text().rpartition(") ")[2].split()[1])
        found = [self.process.pid]
        for pid in found:
            found += [child for child, parent in parents.items() if parent == pid]
        return found[1:]

    def drop(self):
        """Ends the server and every connection at once."""
        for pid in [self.process.pid, *self.sessions()]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()
