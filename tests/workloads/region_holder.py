"""Maps the region whose hex is the first line of its input, as a JVM would, then obeys one command a line."""
import ctypes
import mmap
import os
import pwd
import sys
import threading

directory = f"/tmp/hsperfdata_{pwd.getpwuid(os.geteuid()).pw_name}"
path = f"{directory}/{os.getpid()}"
os.makedirs(directory, mode=0o755, exist_ok=True)
with open(os.open(path, os.O_RDWR | os.O_CREAT | os.O_TRUNC, 0o600), "r+b", buffering=0) as file:
    file.write(bytes.fromhex(input()).ljust(32768, b"\0"))
    mapping = mmap.mmap(file.fileno(), 0)
print(path, flush=True)
libc = ctypes.CDLL(None, use_errno=True)


def hang_tmp():
    """Covers /tmp with a FUSE file system that never answers. Only for a private mount namespace."""
    assert os.readlink("/proc/self/ns/mnt") != os.readlink(f"/proc/{os.getppid()}/ns/mnt")
    options = f"fd={os.open('/dev/fuse', os.O_RDWR)},rootmode=40000,user_id=0,group_id=0,allow_other"
    assert libc.mount(b"silent", b"/tmp", b"fuse", 0, options.encode()) == 0, ctypes.get_errno()


def obey():
    for line in sys.stdin:
        reply = "done"
        if line == "exec\n":
            os.execvp("sleep", ["sleep", "600"])
        elif line == "exec again\n":
            print("again", flush=True)
            os.execv(sys.executable, sys.orig_argv)
        elif line == "fork\n":
            readable, writable = os.pipe()
            if (reply := os.fork()) == 0:
                os.close(writable)
                os._exit(len(os.read(readable, 1)))  # with its parent
        elif line == "end main thread\n":
            threading.Thread(target=obey).start()
            libc.pthread_exit(None)
        elif line == "forbid tracing\n":
            libc.prctl(4, 0, 0, 0, 0)  # PR_SET_DUMPABLE
        elif line == "hang tmp\n":
            hang_tmp()
        print(reply, flush=True)


obey()
