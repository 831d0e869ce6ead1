"""pdstat top in a real terminal."""
import re
import shlex
import shutil

import pytest

from support.paths import PDSTAT
from support.processes import run, wait_until


class Tmux:
    """A tmux server of the test's own, whose one pane runs top and then says how it left the terminal."""

    def __init__(self, spawn, folder, arguments, prefix=(), size=(80, 24)):
        if not shutil.which("tmux"):
            pytest.skip("needs tmux")
        self.socket, self.folder = folder / "socket", folder
        spawn("tmux", "-S", self.socket, "-f", "/dev/null", "-u", "-D")
        wait_until(lambda: run("tmux", "-S", self.socket, "show-options", "-s", check=False).returncode == 0,
                   "tmux")
        top = shlex.join(map(str, [*prefix, PDSTAT, "top", *arguments]))
        script = f"""trap : INT; ulimit -c 0; before=$(stty -g); echo earlier text
            sh -c 'echo $$ >{folder}/pid; exec "$@"' sh {top}
            echo "status $?, modes $([ "$before" = "$(stty -g)" ] && echo kept || echo changed)"; exec cat"""
        self("new-session", "-d", "-x", size[0], "-y", size[1], "sh", "-c", script)

    def __call__(self, *command):
        return run("tmux", "-S", self.socket, *command).stdout

    def screen(self, *flags):
        return self("capture-pane", "-p", *flags)

    def shows(self, pattern):
        """Waits for the pattern, and returns the screen that has it."""
        def matching():
            screen = self.screen()
            return re.search(pattern, screen, re.MULTILINE) and screen
        try:
            return wait_until(matching)
        except AssertionError:
            raise AssertionError(f"no {pattern!r} in\n{self.screen()}") from None

    def press(self, *keys):
        self("send-keys", *keys)

    def pid(self):
        return int((self.folder / "pid").read_text())
