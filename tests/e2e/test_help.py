"""The man page and the bash completion know all that pdstat's help does."""
import re

import pytest

from support.paths import PDSTAT, SOURCE
from support.processes import pdstat, run
from support.regions import hold, named

pytestmark = pytest.mark.sanitized

MAN_PAGE = (SOURCE / "jstat_like/cli/pdstat.1").read_text().replace("\\-", "-").replace("Fl ", "-")


def completions(*words):
    script = f'source "{SOURCE}/jstat_like/cli/pdstat.bash"; COMP_WORDS=("$@");' \
             'COMP_CWORD=$(($# - 1)); _pdstat; printf "%s\\n" "${COMPREPLY[@]}"'
    return run("bash", "-c", script, "bash", PDSTAT, *words).stdout.split()


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", text))


def commands():
    listed = re.search(r"^Commands.*\n((?:  .*\n)+)", pdstat("--help").stdout, re.M)[1]
    return [line.split()[0] for line in listed.splitlines()]


def test_pdstat_alone_prints_its_help_and_knows_its_version():
    assert re.fullmatch(r"pdstat \d+\.\d+\.\d+\n", pdstat("--version").stdout)
    usage = pdstat("--help").stdout
    assert "Examples" in usage and pdstat().stdout == usage


def test_a_commands_words_are_shown_as_they_are_typed():
    assert "Usage: pdstat top [OPTIONS] [TARGET] [INTERVAL]\n" in pdstat("top", "--help").stdout
    assert re.search(r"^  TARGET +A pid", pdstat("heap", "--help").stdout, re.M)


def test_every_table_and_option_of_jstat_is_in_the_man_page_and_is_completed():
    usage = pdstat("--help").stdout.split("\nCommands")[0]
    flags = flags_in(usage.replace("-hN", "-h").replace("-OPTION", ""))
    assert flags > set(pdstat("-options").stdout.split())
    assert flags - flags_in(MAN_PAGE) == set()
    assert flags - {*completions(""), *completions("-gcutil", "-")} == set()


def test_every_command_and_its_options_are_in_the_man_page_and_are_completed():
    entries = dict(re.findall(r"^\.It Cm (\w+)(.*?)(?=^\.It Cm|^\.S[hs])", MAN_PAGE, re.M | re.S))
    assert sorted(entries) == sorted(commands()) == sorted(completions("help", ""))
    assert set(entries) <= set(completions(""))
    replay = re.search(r"^\.Ss Replay(.*?)^\.Sh", MAN_PAGE, re.M | re.S)[1]
    for command, entry in entries.items():
        flags = flags_in(" ".join(re.findall(r"^  (-\S+)", pdstat(command, "--help").stdout, re.M)))
        assert flags or command == "run"
        described = entry + (replay if re.search(rf"^\.Cm .*\b{command}\b", replay, re.M) else "")
        assert flags - {"-h", "--help"} - flags_in(described) == set(), command
        assert flags == set(completions(command, "-")), command


def test_every_order_of_top_is_in_the_man_page_and_is_completed():
    listed = re.search(r"--sort COLUMN\S* +(.*)", pdstat("top", "--help").stdout)[1]
    assert completions("top", "--sort", "") == re.split(", | or ", listed)
    assert listed in " ".join(MAN_PAGE.split())


def test_completion_offers_targets_and_never_runs_their_names(spawn):
    target = hold(spawn, named("org.zq.Completed"))
    hold(spawn, named("Comp$(echo${IFS}ran)"))
    assert str(target.pid) in completions("-gcutil", "-t", "")
    assert completions("dump", "Comp") == ["Completed"]
    assert completions("top", "Comp") == ["Completed"]
