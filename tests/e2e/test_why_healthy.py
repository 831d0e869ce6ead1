"""Real programs that are healthy get no finding from `pdstat why`."""
import json
import re
import zipfile

import pytest

from support import jdks
from support.paths import PDSTAT
from support.tomcat import Tomcat
from support.troubles import ONE_CPU, ids, why

pytestmark = [pytest.mark.slow, pytest.mark.quiet]


@pytest.mark.parametrize("collector", jdks.COLLECTORS[25])
def test_tomcat_starting_idle_and_loaded(spawn, tmp_path, collector):
    watchers = []

    def spawn_and_watch(*command, **options):
        process = spawn(*command, **options)
        if not watchers:
            watchers.append(spawn(PDSTAT, "why", "--json", process.pid, "4s"))
        return process

    tomcat = Tomcat(spawn_and_watch, tmp_path / "shop", collector=collector, flags=["-Xmx256m"])
    reports = [json.loads(watchers[0].read_line()), why(tomcat.pid, "2s")]
    tomcat.start_load(60, connections=1)
    reports.append(why(tomcat.pid, "6s"))
    assert reports[-1]["figures"]["cores"] > 0.05
    assert [ids(report) for report in reports] == [[], [], []], reports


@pytest.mark.parametrize("collector", ["G1", "Parallel"])
def test_a_cache_that_fills_and_levels_off(spawn, tmp_path, collector):
    tomcat = Tomcat(spawn, tmp_path / "shop", collector=collector, flags=["-Xmx192m"], prefix=ONE_CPU)
    watcher = spawn(PDSTAT, "why", "--json", tomcat.pid, "1h")
    served = []
    # Each request adds 4 KiB, so the cache is filled and then replaced twice.
    while sum(served) < 3 * 40 * 256:
        served.append(tomcat.load(2, "cache=40&items=20", 1))
    watcher.terminate()
    report = json.loads(watcher.read_line())
    assert ids(report) == [], report


@pytest.mark.parametrize("collector", ["G1", "Parallel"])
def test_a_javac_build(spawn, tmp_path, collector):
    jdk = jdks.jdk(8)
    if not (jdk.home / "src.zip").exists():
        pytest.skip("needs the JDK's sources")
    with zipfile.ZipFile(jdk.home / "src.zip") as sources:
        names = [name for name in sources.namelist() if re.fullmatch(r"java/(util|time)/.*\.java", name)]
        sources.extractall(tmp_path, names)
    flags = [f"-J{flag}" for flag in jdks.COLLECTOR_FLAGS[collector]]
    javac = spawn(jdk.tool("javac"), *flags, "-nowarn", "-XDignore.symbol.file", *names, cwd=tmp_path)
    report = why(javac.pid, "90s")
    assert report["watched_seconds"] > 2 and ids(report) == [], report
