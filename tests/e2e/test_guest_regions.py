"""A Region that a native library opens inside a JVM leaves the JVM's own counters and tools alone."""
import subprocess

import pytest

from support import jdks
from support.exporter import Exporter
from support.hosts import Hosts, collect_and_see, region_file, workload
from support.processes import counters, run


def start_jvm(spawn, version, *flags):
    jvm = spawn(*jdks.jdk(version).java("Guest", workload("libjni_guest.so"), flags=["-Xmx32m", *flags]),
                stderr=subprocess.DEVNULL)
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


@pytest.mark.parametrize("version, flags, delete", [
    (8, [], False), (None, [], True), (None, ["-XX:+PerfDisableSharedMem"], False),
], ids=["file", "deleted file", "no file"])
def test_the_pid_means_the_jvm_and_both_sets_of_counters_are_read(spawn, version, flags, delete):
    jvm = start_jvm(spawn, version, *flags)
    if delete:
        region_file(jvm).unlink()
    both = counters(jvm.pid)
    assert both["java.cls.loadedClasses"] > 0 and both["guest.loads"] == 1
    assert "perfdata.generation" not in both and both["region2.perfdata.generation"] > 0
    scrape = Exporter(spawn).scrape()
    assert scrape.value("guest_loads_total", pid=jvm.pid) == 1
    assert scrape.value("jvm_classes_loaded_total", pid=jvm.pid) > 100


def test_in_a_jvm_without_counters_the_pid_means_the_region(spawn):
    assert counters(start_jvm(spawn, None, "-XX:-UsePerfData").pid)["guest.loads"] == 1


def test_a_host_that_loads_libjvm_later_gives_up_the_file(spawn):
    libjvm = next(jdks.jdk().home.resolve().glob("**/server/libjvm.so"))
    host = Hosts("api", spawn).start(env={"HOST_LIBRARY": str(libjvm)})
    assert "JVM" in host.ask("load-library")
    assert not region_file(host).exists()
    collect_and_see(host)
