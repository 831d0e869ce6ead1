"""--from, on recordings that are made up, saved by an earlier release, or harmed."""
import json
import os
import re
import signal
import subprocess

import pytest

from support.hosts import skip_if_sanitized
from support.paths import PDSTAT, SOURCE
from support.processes import pdstat, run
from support.recordings import NIGHT, SECOND, UTC, MadeUp, files, lines_of, pack, replay, text_of
from support.tmux import Tmux
from support.watched import wait_for_first_sample

pytestmark = pytest.mark.sanitized

SAVED = SOURCE / "tests" / "data" / "recording-1"


@pytest.fixture
def made(tmp_path):
    return MadeUp(tmp_path / "history")


def seconds(rows):
    return [round(row["time"] - NIGHT, 3) for row in rows]


def pause(second):
    return {"collector": "Young", "end": NIGHT * SECOND + int(second * SECOND), "length": 51_000_000}


def test_the_recording_of_format_1_opens_whole():
    """Never make this recording or its rows again. A later release may only add members to the rows."""
    for line in SAVED.with_suffix(".rows").read_text().splitlines():
        (view, *target), old_rows = json.loads(line).values()
        rows, said = replay(view, SAVED, *target)
        assert all(old.items() <= row.items() for row, old in zip(rows, old_rows, strict=True))
        assert "left out" not in said and "cut short" not in said
    pids = [sample["key"]["pid"] for sample in lines_of(SAVED, "sample")]
    assert all(len(replay("cpu", SAVED, pid)[0]) == pids.count(pid) for pid in set(pids))
    assert "counted an OOM kill" in replay("cpu", SAVED, "Allocator")[1]


def test_every_member_in_the_recording_of_format_1_is_still_read():
    def names(text):
        return set(re.findall(r'"(\w+)":', text))
    recorded = set().union(*(names(text_of(file).decode()) for file in files(SAVED)))
    known = re.findall(r'as\("(\w+)"', (SOURCE / "jstat_like/sample/recorded_members.hpp").read_text())
    assert len(recorded) > 80 and recorded - set(known) <= {"type", "crc32", "lower", "upper", "estimate"}


def test_a_span_picks_rows_across_files(made):
    made.add_file(range(0, 600))
    made.add_file(range(600, 700))
    rows, said = replay("cpu", made.directory, "--since", "2027-01-04 03:09:58", "--until", "03:10:01", 7)
    assert seconds(rows) == [598, 599, 600, 601] and said == ""
    rows, _ = replay("heap", made.directory, "--since=2027-01-04T04:11+01", "Main", "10s", 3)
    assert seconds(rows) == [660, 670, 680]


def test_an_interval_coarsens_rows_and_keeps_every_pause(made):
    made.add_file(range(26), lambda at: [made.sample(100 + at, cpu={"process": min(at, 15) * SECOND},
                                                     pauses=[pause(at - 0.5)] * (at == 3))])
    rows, _ = replay("cpu", made.directory, 7, "10s")
    assert seconds(rows) == [0, 10, 20, 25] and [row["cpu_ratio"] for row in rows] == [0, 1, 0.5, 0]
    (row,), _ = replay("top", made.directory, "20s")
    assert (row["cpu_ratio"], row["longest_pause_seconds"]) == (0.75, 0.051)


def test_a_pause_belongs_to_the_span_in_which_it_ended(made):
    for span in range(3), range(3, 6):
        made.add_file(span, lambda at: [made.sample(100 + at, pauses=[pause(at - 0.75), pause(at - 0.25)])])
    rows, _ = replay("pauses", made.directory, "--since", f"@{NIGHT + 0.5}", "--until", f"@{NIGHT + 2.5}", 7)
    assert seconds(rows) == [0.75, 1.25, 1.75, 2.25]


@pytest.mark.parametrize("interval", [[], ["1h"]])
@pytest.mark.parametrize("later, change, remark", [
    (60, {}, "gap from 2027-01-04 03:00:02 to 2027-01-04 03:01:00\n"),
    (3, {"started": 2}, "the recorder was restarted"), (3, {"boot": "b"}, "the machine was rebooted")])
def test_nothing_is_averaged_over_a_gap(made, interval, later, change, remark):
    made.add_file(range(3))
    made.add_file(range(later, later + 2), **change)
    rows, said = replay("cpu", made.directory, 7, *interval)
    assert seconds(rows)[-3:] == [2, later, later + 1] and remark in said
    assert [row["cpu_ratio"] for row in rows[-3:]] == [0.5, None, 0.5]


@pytest.mark.parametrize("clock, remark", [(-3600, "set back by 3600 s"), (90, "set forward by 90 s")])
def test_a_clock_that_was_set_is_named_and_changes_no_rate(made, clock, remark):
    made.add_file(range(2))
    made.add_file(range(2, 4), clock=clock)
    rows, said = replay("cpu", made.directory, 7)
    assert seconds(rows) == [0, 1, 2 + clock, 3 + clock] and remark in said and "gap" not in said
    assert {row["cpu_ratio"] for row in rows} == {0.5}


def test_a_reused_pid_and_a_restarted_service_start_afresh(made):
    made.add_file(range(3))
    made.add_file(range(3, 5),
                  lambda at: [made.sample(at, name="Other", start=2, cores=1),
                              made.sample(at, pid=8, cores=0)],
                  ended=lambda at: [{"key": {"pid": 7, "start_time": 1}, "oom_killed": True}] * (at == 3))
    rows, said = replay("cpu", made.directory, 7, "1m")
    assert [row["cpu_ratio"] for row in rows] == [0.5, 0.5, 1, 1]
    assert "counted an OOM kill" in said and "another process: pid 7, Other" in said
    assert [row["pid"] for row in replay("cpu", made.directory, "shop")[0]] == [7, 7, 7, 8, 8]
    assert pdstat("ps", "-l", "--from", made.directory).stdout == "7 shop.Main\n7 Other\n8 shop.Main\n"
    assert pdstat("ps", "--from", made.directory, f"--until=@{NIGHT + 2}").stdout == "7 Main\n"


@pytest.mark.parametrize("words, message", [
    ("cpu Main", "ambiguous at 2027-01-04 03:00:00; give one of these pids: 7 shop.Main, 8 shop.Main"),
    ("cpu 9", "holds no sample of pid 9"), ("cpu --since 3 7", "3 is no time; write it as 03:00"),
    ("ps --since 2028-01-01",
     "holds no samples from 2028-01-01 00:00:00; its first file starts at 2027-01-04 03:00:00"),
    ("top --since -1m --until -2m", "is before --since"), ("top --host a", "excludes"),
    ("ps --since", "needs a value")])
def test_what_cannot_be_shown_is_explained(made, words, message):
    made.add_file([0], lambda at: [made.sample(1), made.sample(1, pid=8)])
    view, *rest = words.split()
    result = pdstat(view, "--from", made.directory, *rest, check=False, env=UTC)
    assert result.returncode == 1 and message in result.stderr


def test_a_bad_file_is_named_and_the_others_are_read(made):
    _, cut, damaged, foreign, _ = (made.add_file(range(at, at + 2)) for at in range(0, 10, 2))
    cut.write_bytes(cut.read_bytes()[:-20])
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"?" + damaged.read_bytes())
    foreign.write_bytes(pack(b"words\n"))
    rows, said = replay("cpu", made.directory, 7)
    assert seconds(rows) == [0, 1, 4, 5, 8, 9]
    for file, fault in (cut, "cut short"), (damaged, "damaged"), (foreign, "it is compressed with zstd, but"):
        assert f"{file}: {fault}" in said


def zeros(blocks, window=0x58):
    """A zstd frame of 128 KiB for every four bytes."""
    return b"\x28\xb5\x2f\xfd\x00" + bytes([window]) + b"\x02\x00\x10\n" * blocks + b"\x01\x00\x00"


@pytest.mark.parametrize("bomb, message", [
    (lambda: zeros(1 << 20), "32 MiB or more"),
    (lambda: (pack(b'{"type":"header"}\n') + zeros(1)) * 50_000, "expands more than 1000 times"),
    (lambda: zeros(1 << 20, window=0xa0), "too much memory"),
    (lambda: pack(b"".join(os.urandom(2000) + bytes(100_000) for _ in range(1000))), "32 MiB or more"),
    (lambda: b"\x28\xb5\x2f\xfd\xff" * 100_000, "damaged in more than 200 places"),
], ids=["one frame", "many frames", "huge window", "modest ratio", "false starts"])
def test_a_bomb_is_refused_under_a_memory_cap(tmp_path, bomb, message):
    skip_if_sanitized("no memory cap can be set")
    (tmp_path / "bomb").write_bytes(bomb())
    result = run("prlimit", f"--as={128 << 20}", "--cpu=3", PDSTAT, "top", "--from", tmp_path / "bomb",
                 check=False)
    assert result.returncode == 1 and message in result.stderr


def test_recorded_text_cannot_steer_a_terminal(made):
    made.add_file([0], lambda at: [made.sample(1, name="\x1b[2J", pauses=[{**pause(0), "cause": "\x1b[2J"}])])
    for words in ["top"], ["pauses", 7]:
        assert r"\x1b[2J" in pdstat(*words, "--from", made.directory).stdout


def test_keys_step_jump_and_play(spawn, made, tmp_path):
    def samples(at):
        return [made.sample(100 + at), *[made.sample(at, pid=8, name="Brief")] * (10 <= at < 20)]
    made.add_file(range(0, 100), samples)
    made.add_file(range(100, 200), samples)
    made.add_file(range(4000, 4010), samples)
    top = Tmux(spawn, tmp_path, ["--from", made.directory, "--since", f"@{NIGHT + 9}"], ["env", "TZ=UTC"])
    assert "Brief" not in top.shows("^2027-01-04 03:00:09  paused")
    for keys, pattern in [
        (".", r"03:00:10(.*\n)* +8 Brief"), ("]]", "03:02:10"), (",,", r"03:02:08(.*\n)* +7 Main .* 50\.0"),
        ("[", "03:01:08"), ("}", "04:06:40  paused  gap from"), (",", "03:03:19"), ("0", "03:00:00"),
        ("g3:01:30\n", "03:01:30"), ("gsoon\n", "soon is no time"), ("/0.", r"03:01:30(.*\n)*Filter: 0\."),
        ("\n$", "04:06:49"), ("0++++++ ", "04:06:49  paused  the recording ends here"),
    ]:
        top.press("-l", keys)
        top.shows(pattern)
    top.press("q")
    top.shows("status 0, modes kept")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("view, summary",
                         [("pauses", r"Young +5 +255\.000ms"), ("why", r"watched for 4\.00s")])
def test_ctrl_c_on_a_stream_sums_up_what_has_arrived(spawn, made, view, summary, ending):
    file = made.add_file(range(5), lambda at: [made.sample(100 + at, pauses=[pause(at - 0.5)])])
    reader = spawn(PDSTAT, view, "--from", "-", 7, stderr=subprocess.PIPE)
    reader.stdin.write(file.read_bytes())
    wait_for_first_sample(reader)
    reader.send_signal(ending)
    assert reader.wait(60) == 0
    assert re.search(summary, reader.stdout.read().decode()) and reader.stderr.read() == b""


def test_a_view_of_a_silent_stream_ends_with_its_reader(spawn):
    view = spawn(PDSTAT, "cpu", "--from", "-", 7)
    view.stdout.close()
    assert view.wait(60) == 0


def test_files_can_be_piped_in(made):
    made.add_file(range(2))
    made.add_file(range(2, 4))
    joined = b"".join(file.read_bytes() for file in files(made.directory))
    assert pdstat("cpu", "--json", "--from", "-", 7, input=joined, text=False).stdout.count(b"\n") == 4
