"""A Region that a native library opens inside a JVM leaves the JVM's own counters and tools alone."""
import pytest

from support import jdks
from support.hosts import region_file, workload
from support.processes import counters, run


def start_jvm(spawn, version, *flags):
    jvm = spawn(*jdks.jdk(version).java("Guest", workload("libjni_guest.so"), flags=["-Xmx32m", *flags]))
    assert jvm.read_line() == "ready"
    return jvm


@pytest.mark.parametrize("version", [8, 25])
def test_the_jvm_keeps_its_file_and_jcmd_works(spawn, version):
    jvm = start_jvm(spawn, version)
    assert "java.cls.loadedClasses" in counters(region_file(jvm))
    assert "JDK" in run(jdks.jdk(version).tool("jcmd"), jvm.pid, "VM.version").stdout


def test_a_jvm_without_a_file_is_not_given_ours(spawn):
    jvm = start_jvm(spawn, None, "-XX:+PerfDisableSharedMem")
    assert not region_file(jvm).exists()
    assert "JDK" in run(jdks.jdk().tool("jcmd"), jvm.pid, "VM.version").stdout
