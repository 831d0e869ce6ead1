"""Private mount and pid namespaces, so that tests see and harm nothing but what they started."""
import contextlib
import os
import subprocess
import sys
from pathlib import Path

from support.paths import BUILD, SAMPLES, SOURCE

UNSHARE = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
# Python in new namespaces. The shell stays as pid 1, which reaps orphans.
ISOLATED_PYTHON = [*UNSHARE, "bash", "-c", '"$@"; exit $?', "init", sys.executable]


def isolated():
    return os.environ.get("PERFDATA_ISOLATED") == "1"


def possible():
    return os.geteuid() == 0 and subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0


def enter(arguments):
    """As root, runs Python again with `arguments` in new namespaces, with an empty /tmp."""
    if "PERFDATA_ISOLATED" not in os.environ:
        if possible():
            command = [*ISOLATED_PYTHON, *arguments]
            os.execvpe(command[0], command, {**os.environ, "PERFDATA_ISOLATED": "1", "TMPDIR": "/tmp"})
    elif isolated():
        mount_tmp("-t", "tmpfs", "-o", "mode=1777", "tmpfs")


def mount_tmp(*mount_arguments):
    """Mounts over /tmp, keeping visible whatever the tests need from below it."""
    assert isolated()
    homes = [Path(home) for home in os.environ.get("PERFDATA_JDKS", "").split(":") if home]
    needed = [path for path in [SOURCE, BUILD, SAMPLES, *homes] if path and path.is_relative_to("/tmp")]
    kept = {path: os.open(path, os.O_PATH) for path in needed if path.exists()}
    subprocess.run(["mount", *mount_arguments, "/tmp"], check=True)
    for path, descriptor in kept.items():
        path.mkdir(parents=True, exist_ok=True)
        subprocess.run(["mount", "--no-canonicalize", "--bind", f"/proc/self/fd/{descriptor}", path],
                       check=True, pass_fds=[descriptor])
        os.close(descriptor)


@contextlib.contextmanager
def fresh_tmp(*mount_arguments, size="256m"):
    """Another /tmp for the length of the block: a tmpfs, or what `mount_arguments` name."""
    mount_tmp(*(mount_arguments or ("-t", "tmpfs", "-o", f"mode=1777,size={size}", "tmpfs")))
    try:
        yield Path("/tmp")
    finally:
        subprocess.run(["umount", "--lazy", "/tmp"], check=True)
