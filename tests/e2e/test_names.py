"""What a process is called, and the one TARGET and the one duration of all commands."""
import csv
import json
import os
import shutil
import sys
import time
import zipfile
from pathlib import Path

import pytest

from support import jdks, regions
from support.exporter import Exporter
from support.hosts import skip_if_libgc_cannot_run, start_guile
from support.jvms import idle, oracle
from support.paths import PDSTAT, SOURCE, WORKLOADS
from support.processes import FAVOURED, pdstat, run, wait_until
from support.regions import by_pid, hold, listed, named, refusal, refused
from support.tomcat import Tomcat


def described(pid):
    rows = map(json.loads, pdstat("ps", "--json").stdout.splitlines())
    return next((row for row in rows if row["pid"] == pid), None)


def once_named(pid):
    """The row of a process that is still starting, once it has names."""
    return wait_until(lambda: (row := described(pid)) and row.get("name") and row, "its names")


def names_in_every_view(spawn, pid):
    """The name in ps, top and serve, which must agree."""
    top = next(row for row in map(json.loads, pdstat("top", "--json").stdout.splitlines())
               if row["pid"] == pid)
    (labels, _), = Exporter(spawn).scrape().find("perfdata_process_info", pid=pid)
    assert described(pid)["name"] == top["name"] == labels["name"]
    return labels["name"]


def idle_jar(path):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Idle\n")
        jar.write(jdks.classes("Idle") / "Idle.class", "Idle.class")
    return path


def test_a_jar_in_a_folder_with_a_space(spawn, tmp_path):
    jar = idle_jar(tmp_path / "My Apps" / "shop.jar")
    jvm = spawn(jdks.jdk().tool("java"), "-jar", jar, "--port", "80")
    jvm.expect("ready")
    assert names_in_every_view(spawn, jvm.pid) == "shop.jar"
    assert (described(jvm.pid)["main"], described(jvm.pid)["arguments"]) == (str(jar), "--port 80")
    assert json.loads(pdstat("cpu", "--json", "shop.jar").stdout)["pid"] == jvm.pid
    assert listed()[jvm.pid] == by_pid(oracle("jps").stdout)[jvm.pid]


def test_a_jvm_that_is_started_through_jni(spawn):
    host = spawn(sys.executable, WORKLOADS / "jni_host.py", next(jdks.jdk().home.glob("**/server/libjvm.so")))
    host.expect("ready")
    assert names_in_every_view(spawn, host.pid) == Path(sys.executable).name


def test_a_jvm_that_has_not_yet_recorded_its_command(spawn, tmp_path):
    (tmp_path / "java").symlink_to(sys.executable)
    (tmp_path / "com.example.Starting").write_text((WORKLOADS / "region_holder.py").read_text())
    starting = spawn(tmp_path / "java", "-S", "com.example.Starting", "--password=x", cwd=tmp_path)
    starting.ask(regions.region(regions.FREQUENCY, size=0).hex())
    assert described(starting.pid)["name"] == "Starting"


def test_no_argument_is_taken_for_the_module_of_a_jvm_that_is_starting(spawn):
    # Bash runs Python under the name `java`. After the script, Python takes any word for an argument.
    script = f"-c{(WORKLOADS / 'region_holder.py').read_text()}"
    starting = spawn("bash", "-c", 'exec -a java "$@"', "bash", sys.executable, "-S", script,
                     "--module=shop/com.example.Shop", "s3cret")
    starting.ask(regions.region(regions.FREQUENCY, size=0).hex())
    assert described(starting.pid)["name"] == "Shop"


def test_two_tomcats_are_told_apart(spawn, tmp_path):
    shop, admin = (Tomcat(spawn, tmp_path / name, flags=["-Xmx64m", "-XX:TieredStopAtLevel=1"])
                   for name in ("shop", "back office"))
    assert [(row["name"], row["service_name"]) for row in map(described, (shop.pid, admin.pid))] == [
        ("Bootstrap", "shop"), ("Bootstrap", "back office")]
    assert json.loads(pdstat("heap", "--json", "back office").stdout)["pid"] == admin.pid
    assert "(shop)" in refused("cpu", "Bootstrap")


def launcher(spawn, folder, name, *options, arguments=()):
    """An idle JVM whose main class has the name of a well-known launcher."""
    package, _, simple = name.rpartition(".")
    source = folder / f"{simple}.java"
    source.write_text(f"package {package};" + (WORKLOADS / "Idle.java").read_text().replace("Idle", simple))
    run(jdks.jdk().tool("javac"), "-J-XX:TieredStopAtLevel=1", "-d", folder, source)
    jvm = spawn(jdks.jdk().tool("java"), *options, "-cp", ".", name, *arguments, cwd=folder)
    jvm.expect("ready")
    return described(jvm.pid)["service_name"]


def test_an_unpacked_spring_boot_application_is_named_by_its_manifest(spawn, tmp_path):
    (tmp_path / "META-INF").mkdir()
    (tmp_path / "META-INF" / "MANIFEST.MF").write_bytes(
        b"Main-Class: x\r\nStart-Class: com.example.Or\r\n ders\r\nSpring-Boot-Version: 3\r\n")
    assert launcher(spawn, tmp_path,
                    "org.springframework.boot.loader.launch.JarLauncher") == "com.example.Orders"


def test_jruby_is_named_by_its_script(spawn, tmp_path):
    for name in "worker.rb", "setup.rb":
        (tmp_path / name).touch()
    assert launcher(spawn, tmp_path, "org.jruby.Main",
                    arguments=["-r", "setup.rb", "worker.rb", "s3cret"]) == "worker.rb"


def test_jetty_is_named_by_its_base(spawn, tmp_path):
    assert launcher(spawn, tmp_path, "org.eclipse.jetty.xml.XmlConfiguration",
                    "-Djetty.base=/srv/wiki/") == "wiki"


def test_the_first_source_of_a_service_name_wins(spawn):
    def service_name(*flags, prefix=(), arguments=()):
        return described(idle(spawn, *flags, prefix=prefix, arguments=arguments).pid)["service_name"]

    assert service_name(arguments=["-Dapp.name=an argument"]) == "Idle"
    assert service_name("-Dapp.name=last", "-Dspring.application.name=order book") == "order book"
    assert service_name(prefix=["env", "JAVA_TOOL_OPTIONS=-Ddd.service=billing"]) == "billing"
    assert service_name("-Dotel.service.name=second", prefix=["env", "OTEL_SERVICE_NAME=first"]) == "first"


@pytest.mark.root
def test_a_systemd_service_is_named_by_its_unit(spawn):
    hierarchy = next((path for path in map(Path, ["/sys/fs/cgroup/systemd", "/sys/fs/cgroup"])
                      if (path / "cgroup.procs").exists()), None)
    if not hierarchy:
        pytest.skip("no hierarchy of systemd's kind")
    unit = hierarchy / f"perfdata-test-{os.urandom(4).hex()}.service"
    unit.mkdir()
    try:
        with idle(spawn) as jvm:
            (unit / "cgroup.procs").write_text(str(jvm.pid))
            assert described(jvm.pid)["service_name"] == unit.stem
    finally:
        unit.rmdir()


def test_a_guile_script(spawn):
    guile = start_guile(spawn)
    assert once_named(guile.pid)["service_name"] == "churn.scm"


@pytest.mark.parametrize("title, name", [("worker: user=x --token=y", "worker"), ("pool --token y", "pool")])
def test_a_title_leaves_no_argument_in_a_name(spawn, title, name):
    skip_if_libgc_cannot_run()
    guile = shutil.which("guile-3.0") or shutil.which("guile")
    host = spawn(PDSTAT, "run", "--", "bash", "-c", 'exec -a "$0" "$@"', title, guile, "--no-auto-compile",
                 SOURCE / "examples" / "churn.scm")
    once_named(host.pid)
    assert names_in_every_view(spawn, host.pid) == name
    assert "token" not in Exporter(spawn).scrape().text


def test_options_that_the_jvm_has_cut_are_marked(spawn):
    long, short = idle(spawn, "-Dlong=" + "x" * 2000), idle(spawn)
    assert described(long.pid)["jvm_options_are_cut"] and not described(short.pid)["jvm_options_are_cut"]
    assert "-Dlong=" + "x" * 2000 in described(long.pid)["command_line"]


def test_every_command_takes_every_form_of_target(spawn, tmp_path):
    jvm = idle(spawn, "-Dapp.name=myapp")
    pdstat("save", "myapp", tmp_path / "saved")
    thread = min(set(map(int, os.listdir(f"/proc/{jvm.pid}/task"))) - {jvm.pid})  # later ones may end
    files = "./saved", "saved", (tmp_path / "saved").as_uri()
    for target in jvm.pid, f"local://{jvm.pid}", thread, "Idle", "myapp", *files:
        expected = None if target in files else jvm.pid
        for view in "cpu", "heap", "dump":
            assert json.loads(pdstat(view, "--json", target, cwd=tmp_path).stdout)["pid"] == expected
        for table in "-gcutil", "gcutil":
            assert pdstat(table, target, cwd=tmp_path).stdout.split()[:2] == ["S0", "S1"]


def test_a_dash_reads_a_region_from_standard_input(spawn):
    region = pdstat("save", idle(spawn).pid, "-", text=False).stdout
    assert b'sun.rt.javaCommand="Idle"' in pdstat("dump", "-", input=region, text=False).stdout
    assert b"YGC" in pdstat("-gc", "-", input=region, text=False).stdout
    assert "magic" in refused("dump", "-", input="no region" * 10)


def test_durations_are_the_same_everywhere(spawn):
    pid = hold(spawn, named("Timed")).pid
    for command in "cpu", "heap", "-gcutil":
        assert "as in 0.5s" in refused(command, pid, "0.5")
        assert pdstat(command, pid, "1m", 1).stdout and pdstat(command, pid, "1H", 1).stdout
    first, second = map(json.loads, pdstat("cpu", "--json", pid, ".2S", 2).stdout.splitlines())
    assert second["time"] - first["time"] >= 0.199


def test_help_is_a_command():
    assert pdstat("help").stdout == pdstat("--help").stdout
    for command in "cpu", "ps", "pauses":
        assert pdstat("help", command).stdout == pdstat(command, "--help").stdout


def test_ps_as_csv(spawn):
    pid = hold(spawn, named("=cmd a,b")).pid
    row, = (row for row in csv.DictReader(pdstat("ps", "--csv").stdout.splitlines())
            if row["pid"] == str(pid))
    assert (row["name"], row["arguments"], row["runtime"], row["error"]) == ("'=cmd", "a,b", "Java", "")


@pytest.mark.root
@pytest.mark.quiet
def test_a_target_whose_tmp_hangs_gets_one_line_and_is_not_taken_for_its_twin(spawn):
    if not os.path.exists("/dev/fuse"):
        pytest.skip("needs /dev/fuse")
    healthy, hanging, lonely = (hold(spawn, named(name), "unshare", "--mount")
                                for name in ("Twin", "Twin", "Lonely"))
    assert hanging.ask("hang tmp") == lonely.ask("hang tmp") == "done"
    # LeakSanitizer would wait for the blocked thread.
    reader = ["env", "ASAN_OPTIONS=detect_leaks=0", *FAVOURED, PDSTAT]
    for command, target in [("cpu", hanging.pid), ("dump", hanging.pid), ("-gcutil", hanging.pid),
                            ("heap", "Lonely")]:
        began = time.monotonic()
        assert "blocks" in refusal(run(*reader, command, target, check=False))
        assert time.monotonic() - began < 2
    message = refusal(run(*reader, "cpu", "Twin", check=False))
    assert "ambiguous" in message and str(healthy.pid) in message and str(hanging.pid) in message
