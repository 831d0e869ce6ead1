"""Starts the JVM of the given libjvm.so, as a native program would, and idles until stdin closes."""
import ctypes
import sys


class Arguments(ctypes.Structure):
    _fields_ = [("version", ctypes.c_int), ("option_count", ctypes.c_int), ("options", ctypes.c_void_p),
                ("ignore_unrecognised", ctypes.c_bool)]


machine, environment = ctypes.c_void_p(), ctypes.c_void_p()
assert ctypes.CDLL(sys.argv[1]).JNI_CreateJavaVM(ctypes.byref(machine), ctypes.byref(environment),
                                                 ctypes.byref(Arguments(version=0x10008))) == 0
print("ready", flush=True)
sys.stdin.read()
