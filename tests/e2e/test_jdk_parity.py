"""pdstat prints what jstat, jps and PerfCounter.print do, byte for byte."""
import random
import re

import pytest

from support import jdks, regions
from support.jvms import QUICK, idle, oracle
from support.paths import PDSTAT, SAMPLES
from support.processes import Process, counters, pdstat, run
from support.regions import by_pid, named, saved

ALL = "-J-Djstat.showUnsupported=true"
TABLES = ["-class", "-compiler", "-gc", "-gccapacity", "-gccause", "-gcmetacapacity", "-gcnew",
          "-gcnewcapacity", "-gcold", "-gcoldcapacity", "-gcutil", "-printcompilation"]
EVERYTHING = [ALL, "-snap", "-v"]
MODES = [*([table] for table in TABLES), [ALL, "-classload"], ["-list"],
         ["-name", "java", "-c", "-s"], EVERYTHING]


def same(*arguments):
    expected = oracle("jstat", *arguments, text=False).stdout
    assert pdstat(*arguments, text=False).stdout == expected, arguments
    return expected


@pytest.fixture(scope="module")
def jvm():
    """A stopped JVM, whose counters stand still."""
    with Process(*jdks.jdk().java("Churn", 0, flags=["-Xmx64m"])) as process:
        process.expect("ready")
        regions.stop(process.pid)
        yield process.pid


@pytest.mark.parametrize("version, collector", jdks.matrix())
def test_every_option_on_every_collector_live_and_saved(spawn, tmp_path, version, collector):
    process = spawn(*jdks.jdk(version).java("Churn", 0, flags=["-Xmx128m", *jdks.COLLECTOR_FLAGS[collector]]))
    process.expect("ready")
    regions.stop(process.pid)
    copy = tmp_path / "copy"
    pdstat("save", process.pid, copy)
    for mode in MODES:
        expected = same(*mode, process.pid)
        assert regions.state(process.pid) == "T", "something has let the JVM run on"
        assert expected and pdstat(*mode, copy.as_uri(), text=False).stdout == expected, mode
    same(*EVERYTHING, copy.as_uri())
    assert pdstat("dump", process.pid).stdout == oracle("jcmd", process.pid, "PerfCounter.print").stdout
    assert regions.listed("-mlvV")[process.pid] == by_pid(oracle("jps", "-mlvV").stdout)[process.pid]


def test_regions_saved_by_other_jvms():
    if not SAMPLES:
        pytest.skip("PERFDATA_SAMPLES names no folder of saved regions")
    files = sorted(SAMPLES.glob("*.hsperfdata"))
    assert files
    for file in files:
        for mode in MODES:
            assert same(*mode, file.as_uri())


@pytest.mark.parametrize("line", [
    "-options", "-options ignored", f"{ALL} -options", f"-list {ALL} PID",
    "-gcutil -h2 PID 1 5", "-gcutil -h 1 PID 1ms 2", "-gc -h0 PID 0 3", "-gc PID -1",
    "-gc PID -1 -1", "-gc PID -5 +2",
    "-gcnew -a -d -v -c -s -name x PID", "-gcold PID -J-Xmx64m 1s 1",
    "-snap PID", "-snap -d -t PID", "-snap -d -a -name java.cls PID",
    r"-snap -name java\.(ci|rt)\..*s$,java.thr PID",
    "-snap -name (?i)JAVA.CLS PID", r"-snap -name \Qjava.ci\E PID", "-snap -name java.(?!property) PID",
    r"-snap -name [a-z]{4}\.\w+?\.total PID", "-snap -name cls PID",
    r"-snap -name \p{Lower}++\.cls PID", "-snap -name=Xjava.ci PID",
    "-name java.cls PID", "-name java.cls -h2 -t PID 1 3", "-name nothing PID 1s",
    "-name java.rt -constants -v PID",
    f"{ALL} -name sun.gc.l,sun.perfdata -strings -d PID", f"{ALL} -c -name sun.perfdata PID 1 2",
    "-gc 0PID", "-gc +PID", "-gc //PID", "-gc local:PID", "-gc local://PID", "-gc local://PID@localhost",
    "-gc PID?mode=r",
])
def test_flags_and_vmids(jvm, line):
    same(*line.replace("PID", str(jvm)).split())


@pytest.mark.parametrize("line, message", [
    ("-t -gc PID", "illegal argument: -gc"), ("-gc -gcutil PID", "illegal argument: -gcutil"),
    ("-gc -h", "-h requires an integer"), ("-gc -hx PID", "illegal -h argument: x"),
    ("-gc -h-1 PID", "illegal -h argument: -1"), ("-name", "option argument expected"),
    ("PID", "-<option>"), ("-t PID", "-<option> required"), ("-gc", "invalid argument count"),
    ("-gc PID 2 3 4", "invalid argument count"), ("-snap PID 2", "invalid argument count"),
    ("-list PID 2", "invalid argument count"), ("-gc PID 5 x", "illegal count value: x"),
    ("-gc PID 1x", "Could not convert interval: 1x"), ("-gc PID 1sec", "interval: 1sec"),
    ("-name ( PID", "Bad name pattern"), ("-gc -name ( PID", "Bad name pattern"),
    ("-foo PID", "Unknown option: -foo"), ("-classload PID", "Unknown option"),
    ("-gc abc", "no process or file is named abc"), ("-gc -1", "no process or file is named -1"),
    ("-gc /some/path", "/some/path: No such file"),
    ("-gc file:relative", "absolute path"), ("-gc file:/no/such/file", "No such file"),
])
def test_what_jstat_refuses_is_refused_in_one_line(jvm, line, message):
    words = line.replace("PID", str(jvm)).split()
    theirs = oracle("jstat", *words, check=False)
    assert (theirs.returncode, theirs.stdout) == (1, "")
    assert message in regions.refused(*words)


@pytest.mark.parametrize("mode", ["-gcutil -t", "-timestamp", "-timestamp -t"])
def test_the_timestamp_is_that_of_jstat_25(jvm, mode):
    jdks.jdk(25)
    before, ours, after = (output.stdout for output in (
        oracle("jstat", *mode.split(), jvm), pdstat(*mode.split(), jvm), oracle("jstat", *mode.split(), jvm)))
    stamp = re.compile(r"(?<![^\n ])[ \d]{13}\.\d(?=[ \n])")
    assert stamp.sub("STAMP", ours) == stamp.sub("STAMP", before)
    assert float(stamp.search(before)[0]) <= float(stamp.search(ours)[0]) <= float(stamp.search(after)[0])


def odd_values(jvm, seed):
    """Most of a JVM's counters, with values that are hard to format."""
    generator = random.Random(seed)
    numbers = [0, 1, -1, 256, 768, 500000, -500000, 1500000, 5 * 10**6, 5 * 10**7, 10**14]
    texts = ["", "é日本😀", "two\nlines \"quoted\"", b"bad \xff \xe2\x82 \xed\xa0\x80 \xf0\x9f\x98",
             "x" * 40]
    values = {name: generator.choice([*numbers, generator.getrandbits(33)] if type(value) is int else texts)
              for name, value in counters(jvm).items()
              if generator.random() < 0.9 and not name.startswith("sun.perfdata")}
    return {**values, **regions.FREQUENCY}


@pytest.mark.parametrize("seed", range(4))
def test_odd_and_missing_values_in_either_byte_order(jvm, tmp_path, seed):
    uri = saved(tmp_path, regions.region(odd_values(jvm, seed), order="<>"[seed % 2]), name="a b%")
    encoding = ["-J-Dfile.encoding=UTF-8", "-J-Dstdout.encoding=UTF-8"]
    for mode in MODES:
        same(*mode, *encoding, uri)


def test_jps_names_and_flags(spawn):
    commands = ["p.q.Main a b", "/opt/app-1.2.jar x", "/app.jar", "app.war", "my dir/a.jar", "mod/p.q.Main",
                "", " lead", ".hidden", "a\\b.C  two", "a/b\\c/", "dot.", "Main ", "Unknown", "Ünï.Cödé é"]
    options = {"java.rt.vmArgs": "-Da=1\n2\r -Xss1m", "java.rt.vmFlags": "+UseSerialGC"}
    pids = [regions.hold(spawn, named(command, **options)).pid for command in commands]
    bare = named("Bare", **dict.fromkeys(options, ""))
    pids += [regions.hold(spawn, content).pid for content in ({}, bare)]
    for flags in ["", "-q", "-m", "-l", "-v", "-V", "-Vvlm", "-m -q", "- -ll -J-Xmx64m", "-l localhost"]:
        ours, theirs = regions.listed(*flags.split()), by_pid(oracle("jps", *flags.split()).stdout)
        assert [ours[pid] for pid in pids] == [theirs[pid] for pid in pids], flags
        assert list(ours) == sorted(ours)
    assert "illegal argument: -ql" in regions.refused("ps", "-ql")
    assert "invalid argument count" in regions.refused("ps", "localhost", "x")


def test_links_named_jstat_and_jps_are_those_tools(spawn, tmp_path, jvm):
    process = idle(spawn, arguments=["one"])
    for tool in ("jstat", "jps"):
        (tmp_path / tool).symlink_to(PDSTAT)
    assert run(tmp_path / "jstat", "-gc", jvm).stdout == oracle("jstat", "-gc", jvm).stdout
    assert by_pid(run(tmp_path / "jps", "-m").stdout)[process.pid] == "Idle one"
    assert "-<option> required" in regions.refusal(run(tmp_path / "jstat", "ps", check=False))


def assert_same_as_jstat_8(link, target, modes):
    for mode in modes:
        theirs = run(jdks.jdk(8).tool("jstat"), *QUICK, "-J-Dfile.encoding=UTF-8", *mode, target, text=False)
        assert run(link, *mode, target, text=False).stdout == theirs.stdout, mode


@pytest.fixture
def link(tmp_path):
    (tmp_path / "jstat").symlink_to(PDSTAT)
    return tmp_path / "jstat"


@pytest.mark.parametrize("version, collector", jdks.matrix([(8, name) for name in jdks.COLLECTORS[8]]))
def test_through_the_link_a_jdk_8_gets_the_tables_of_its_own_jstat(spawn, link, version, collector):
    process = spawn(*jdks.jdk(version).java("Churn", 0, flags=["-Xmx128m", *jdks.COLLECTOR_FLAGS[collector]]))
    process.expect("ready")
    regions.stop(process.pid)
    assert_same_as_jstat_8(link, process.pid, [*MODES, ["-gc", "-t"], ["-timestamp"]])
    assert "CGC" in pdstat("-gcutil", process.pid).stdout


@pytest.mark.parametrize("seed", range(2))
def test_odd_and_missing_values_are_shown_as_by_jstat_8(jvm, link, tmp_path, seed):
    uri = saved(tmp_path, {**odd_values(jvm, seed), "java.property.java.version": "1.8.0_472"})
    assert_same_as_jstat_8(link, uri, [[table, "-t"] for table in TABLES])


OWN_OPTIONS = """
// Tables of the user's own.
option mine {
  column { header "^Eden^" data sun.gc.generation.0.space.0.used scale M align right width 9 format "0.00" }
  column { data (sun.gc.collector.0.time + sun.gc.collector.1.time) / sun.os.hrt.frequency  /* seconds */
           header "A long header^" scale ms format "0.000000" align center }
  column { header "^Sum" data 1 + 2 * 3 - 8 / 2 - 0.5 format "0.0" }
  column { header "Why" data sun.gc.lastCause width 30 }
  column { header "Gap" data no.such.counter + 1 }
  column { header "Zero" data no.such.counter + 1 required true }
}
option gcutil { column { header "Mine" data java.threads.live } }
option timestamp { column { header "^Frequency" data sun.os.hrt.frequency width 12 } }
"""


def test_tables_from_the_users_options_file(jvm, tmp_path):
    file = tmp_path / ".jvmstat" / "jstat_options"
    file.parent.mkdir()
    file.write_text(OWN_OPTIONS)
    for arguments in (["-options"], ["-mine", jvm], ["-gcutil", jvm], ["-gcnew", "-t", jvm]):
        expected = same(f"-J-Duser.home={tmp_path}", *arguments)
        assert pdstat(*arguments, env={"HOME": str(tmp_path)}, text=False).stdout == expected
    for encoding, newline in ("utf-8-sig", "\r\n"), ("utf-8", "\r"):
        file.write_text("// größer\n" + OWN_OPTIONS, encoding=encoding, newline=newline)
        assert pdstat("-gcnew", "-t", jvm, env={"HOME": str(tmp_path)}, text=False).stdout == expected
    for end in range(len("option x {"), OWN_OPTIONS.index("option gcutil") - 2, 7):
        file.write_text(OWN_OPTIONS[:end])
        assert regions.refused("-mine", jvm, env={"HOME": str(tmp_path)})
    file.write_text('option x {\n column { data 1 format "#,##0" } }')
    assert f"{file}:2: expected a format" in regions.refused("-x", jvm, env={"HOME": str(tmp_path)})


@pytest.mark.parametrize("mistake", ["garbage", "}", "option bad { column { oops } }", "option bad { }"])
def test_a_mistake_in_the_options_file_spoils_only_its_own_table(jvm, tmp_path, mistake):
    file = tmp_path / ".jvmstat" / "jstat_options"
    file.parent.mkdir()
    home = f"-J-Duser.home={tmp_path}"
    file.write_text(f"{OWN_OPTIONS}{mistake}")
    for option in "-mine", "-gcutil", "-gcnew":
        same(home, option, jvm)
        assert pdstat(home, option, jvm).stderr == ""
    place = f"{file}:{OWN_OPTIONS.count(chr(10)) + 1}: expected"
    assert place in regions.refused(home, "-bad", jvm)
    listing = pdstat(home, "-options")
    assert place in listing.stderr and {"-mine", "-gc"} <= set(listing.stdout.split())

    file.write_text(f"{mistake}{OWN_OPTIONS}")
    assert "Eden" in pdstat(home, "-mine", jvm).stdout


def test_a_built_in_table_stands_in_for_one_with_a_mistake_only_where_it_does_in_jstat(jvm, tmp_path):
    file = tmp_path / ".jvmstat" / "jstat_options"
    file.parent.mkdir()
    home = f"-J-Duser.home={tmp_path}"
    file.write_text("option gcutil { column { oops } }")
    assert b"YGC" in same(home, "-gcutil", jvm) and f"{file}:1: " in pdstat(home, "-gcutil", jvm).stderr
    file.write_text('option gcutil { column { data 1 format "#,##0" } }')
    assert "expected a format" in regions.refused(home, "-gcutil", jvm)
