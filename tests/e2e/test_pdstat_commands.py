"""What pdstat adds to the JDK's tools: JSON, CSV, names, save, safe text and clear errors."""
import csv
import io
import json
import os
import pty
import re
import shutil
import subprocess

import pytest

from support import isolation, jdks, regions
from support.jvms import idle
from support.paths import PDSTAT
from support.processes import counters, pdstat, run
from support.regions import FREQUENCY, hold, named, refusal, refused, region, saved

pytestmark = pytest.mark.sanitized

HOSTILE = b"=cmd|\x1b[2J\x07\r\n\"\\,\xc2\x9b\x9b\xff"


def on_terminal(*arguments):
    """All that pdstat writes to a terminal."""
    master, terminal = pty.openpty()
    with open(master, "rb", buffering=0) as screen:
        subprocess.run([PDSTAT, *map(str, arguments)], stdout=terminal, stderr=terminal, timeout=60)
        os.write(terminal, b"END")
        text = b""
        while not text.endswith(b"END"):
            text += screen.read(65536)
        os.close(terminal)
    return text.removesuffix(b"END").decode()


@pytest.mark.parametrize("collector, missing", [("Serial", "CGC"), ("ZGC", "S0")])
def test_json_and_csv_hold_what_each_table_does(spawn, collector, missing):
    pid = idle(spawn, *jdks.COLLECTOR_FLAGS[collector]).pid
    regions.stop(pid)
    everything = "-J-Djstat.showUnsupported=true"
    for option in pdstat(everything, "-options").stdout.split():
        header, row = pdstat(everything, option, pid).stdout.splitlines()
        (record,) = csv.DictReader(io.StringIO(pdstat(everything, option, "--csv", pid).stdout))
        members = json.loads(pdstat(everything, option, "--json", pid).stdout, parse_float=str, parse_int=str)
        assert " ".join(re.sub(r"_\d$", "", key) for key in members).split() == header.split()
        assert " ".join("-" if value is None else value for value in members.values()).split() == row.split()
        assert record == {key: value or "" for key, value in members.items()}
    assert json.loads(pdstat("-gcutil", "--json", pid).stdout)[missing] is None


def test_json_and_csv_of_counters_by_name(tmp_path):
    uri = saved(tmp_path, {"a": 2**63 - 1, "b": "text"})
    assert pdstat("-snap", "--json", uri).stdout == '{"a":9223372036854775807,"b":"text"}\n'
    assert pdstat("-snap", "--csv", uri).stdout == "a,b\n9223372036854775807,text\n"
    assert pdstat("--csv", "-name", "a", "-h1", uri, 1, 2).stdout == "a\n" + "9223372036854775807\n" * 2
    assert json.loads(pdstat("dump", "--json", uri).stdout)["pid"] is None
    assert "exclude" in refused("-gc", "--json", "--csv", uri)
    assert "not supported" in refused("-name", "[a-z&&[^b]]", uri)
    assert "unknown property" in refused("-name", r"\p{javaLowerCase}", uri)


def test_text_from_a_target_stays_text(spawn):
    target = hold(spawn, {**named(HOSTILE), "sun.gc.lastCause": HOSTILE, HOSTILE: 1})
    twin = hold(spawn, named(HOSTILE))
    for arguments in (["ps", "-lm"], ["ps", "--json"], ["dump", target.pid], ["dump", "--json", target.pid],
                      ["-gccause", target.pid], ["-gccause", "--csv", target.pid], ["-list", target.pid],
                      ["-name", ".", "-s", target.pid], ["dump", "=cmd|"]):
        text = on_terminal(*arguments).replace("\r\n", "\n")
        assert "[2J" in text and not re.search("[\0-\x09\x0b-\x1f\x7f-\x9f]", text), arguments
    assert str(twin.pid) in refused("dump", "=cmd|")
    decoded = HOSTILE.decode(errors="replace")
    assert counters(target.pid)["sun.gc.lastCause"] == decoded and counters(target.pid)[decoded] == 1
    table = pdstat("-gccause", "--csv", target.pid, text=False).stdout.decode()
    assert next(csv.DictReader(io.StringIO(table, newline="")))["LGCC"] == "'" + decoded


def test_a_german_locale_keeps_the_decimal_point(tmp_path):
    if not shutil.which("localedef") or not os.path.exists("/usr/share/i18n/locales/de_DE"):
        pytest.skip("needs the sources of the locales")
    run("localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8")
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    assert run("printf", "%.1f", 1, env=german).stdout == "1,0"
    uri = saved(tmp_path, {**FREQUENCY, "sun.gc.collector.0.time": 1500 * 10**6})
    assert pdstat("-gcutil", "-J-Duser.language=de", uri, "0.5s", 1, env=german).stdout.split()[-1] == "1.500"


def test_ps_json_has_a_command_line_of_any_length(spawn):
    arguments = [f"argument-{number}" for number in range(1000)]
    pid = idle(spawn, "-Dkey=two words", arguments=arguments).pid
    rows = map(json.loads, pdstat("ps", "--json").stdout.splitlines())
    (process,) = (row for row in rows if row["pid"] == pid)
    assert process["name"] == "Idle" and process["arguments"] == " ".join(arguments)
    assert process["command_line"][-1000:] == arguments and "-Dkey=two words" in process["command_line"]


def test_targets_by_name(spawn, tmp_path):
    broker, tool = hold(spawn, named("org.zq.Broker secret")), hold(spawn, named("/opt/BrokerTool.jar"))
    (tmp_path / "BrokerTool.jar").write_text("no region")

    def pid_of(name):
        return json.loads(pdstat("dump", "--json", name, cwd=tmp_path).stdout)["pid"]

    assert pid_of("Broker") == pid_of("org.zq") == broker.pid
    assert pid_of("kerTool") == pid_of("BrokerTool.jar") == tool.pid
    assert f"{broker.pid} org.zq.Broker, {tool.pid} /opt/BrokerTool.jar" in refused("dump", "Brok")
    assert "no process or file is named secret" in refused("dump", "secret")


@pytest.mark.parametrize("arguments, message", [
    ("-gc 1@localhost", "pdstat serve"), ("-gc rmi://1@localhost:1099", "RMI"), ("ps elsewhere", "RMI"),
    ("-gc 0", "pdstat ps"), ("-list", "pdstat ps"), ("dump", "TARGET"), ("dump --frob 1", "--frob"),
    ("frob", "pdstat --help"), ("dump /etc/passwd", "not an hsperfdata region"),
    ("dump /", "not a regular file"), ("dump /no/such/file", "No such file"),
])
def test_mistakes_get_one_clear_line(arguments, message):
    assert message in refused(*arguments.split())


def test_damaged_copies_are_refused_with_offset_and_cause(tmp_path):
    whole = region({"a": 1, "b": 2, "c": 3})
    for content, message in ((whole[:70], "offset 70: truncated"),
                             (whole[:64] + bytes(4) + whole[68:], "offset 64: an entry has zero length"),
                             ({"sun.os.hrt.frequency": 0}, "offset 80: sun.os.hrt.frequency is 0")):
        for mode in ("-gcutil", "dump"):
            assert message in refused(mode, saved(tmp_path, content))


def test_the_size_limit(tmp_path):
    uri = saved(tmp_path, {f"counter.{number}": number for number in range(100_000)})
    os.truncate(tmp_path / "saved", 64 << 20)
    assert counters(uri)["counter.99999"] == 99_999
    for size in ((64 << 20) + 1, 1 << 40):
        os.truncate(tmp_path / "saved", size)
        assert "limit of 64 MiB" in refused("dump", uri)


def test_save_copies_a_region_privately(spawn, tmp_path):
    target = hold(spawn, named("Saved"))
    pdstat("save", target.pid, "copy", cwd=tmp_path)
    assert (tmp_path / "copy").read_bytes() == target.path.read_bytes()
    assert (tmp_path / "copy").stat().st_mode & 0o777 == 0o600
    assert pdstat("save", "copy", "-", cwd=tmp_path, text=False).stdout == target.path.read_bytes()
    assert "binary" in on_terminal("save", target.pid, "-")


def test_save_never_clobbers_by_accident(spawn, tmp_path):
    target = hold(spawn, named("Saved"))
    precious, link = tmp_path / "precious", tmp_path / "link"
    precious.write_text("precious")
    link.symlink_to(precious)
    assert "--force" in refused("save", target.pid, precious)
    assert "not a regular file" in refused("save", "--force", target.pid, link)
    assert "no such process" in refused("save", "--force", 2**31 - 1, precious)
    cut_short = run("prlimit", "--fsize=4096", PDSTAT, "save", "-f", target.pid, precious, check=False)
    assert "File too large" in refusal(cut_short)
    assert "live regions" in refused("save", "--force", target.pid, target.path.name, cwd=target.path.parent)
    assert precious.read_text() == "precious" and sorted(os.listdir(tmp_path)) == ["link", "precious"]
    for source in (target.pid, precious):
        pdstat("save", "--force", source, precious)
        assert precious.read_bytes() == target.path.read_bytes()


@pytest.mark.root
def test_save_to_a_full_disk_leaves_nothing(tmp_path):
    content = region({})
    with isolation.fresh_tmp(size="48k") as tmp:
        assert "No space left" in refused("save", saved(tmp, content), tmp / "copy")
        assert not list(tmp.glob("copy")) and not list(tmp.glob(".pdstat*"))
