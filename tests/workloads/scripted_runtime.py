"""A runtime that a test scripts through the C API.

Each line of input is Python, and is answered with its value. The argument is the path of libperfdata.so.
"""
import ctypes
import json
import os
import sys
import threading
import time

library = ctypes.CDLL(sys.argv[1])
YOUNG, FULL = 0, 1
EDEN, OLD = 0, 3
BYTES, TICKS, EVENTS = 2, 3, 4


class CollectorOptions(ctypes.Structure):
    _fields_ = [("pause_workers", ctypes.c_void_p), ("concurrent_workers", ctypes.c_void_p),
                ("count_by_hand", ctypes.c_bool)]


def call(function, *arguments, result=ctypes.c_int):
    def converted(argument):
        if isinstance(argument, list):
            return (ctypes.c_int64 * len(argument))(*argument)
        if isinstance(argument, str):
            return argument.encode()
        return ctypes.c_int64(argument) if isinstance(argument, int) else argument

    entry = getattr(library, f"perfdata_{function}")
    entry.restype = result
    return entry(*map(converted, arguments))


def make(function, *arguments):
    handle = ctypes.c_void_p()
    status = call(function, *arguments, ctypes.byref(handle))
    assert status == 0, call("error_message", result=ctypes.c_char_p)
    return handle


def main_heap():
    return ctypes.c_void_p(call("main_heap", gc, result=ctypes.c_void_p))


def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def collect(seconds=0.0, cause="Test", collector=None):
    call("pause_begin", collector or young, cause)
    burn(seconds)
    call("pause_end", collector or young)


def on_thread(work):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()


def fork_and_call(function):
    """The child carries on with the script, and answers with its pid."""
    if child := os.fork():
        os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    assert call(function, region) == 0
    return os.getpid()


region = make("region_open", None)
gc = make("gc_create", region)
young = make("collector_create", gc, YOUNG, "Copy", None)
for line in sys.stdin:
    value = eval(line)
    call("region_publish", region)
    print(json.dumps(value, default=str), flush=True)
