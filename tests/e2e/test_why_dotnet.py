"""`pdstat why` on .NET: each finding that can occur there is provoked, and ranked first."""
import pytest

from support import dotnets
from support.processes import spawner
from support.service import new_cgroup, two_cpus
from support.troubles import ONE_CPU, favoured_cgroup, ids, own_findings, variables_in, why
from support.watched import memory_cgroup

pytestmark = [pytest.mark.slow, pytest.mark.quiet]

MIB = 1 << 20


def report_on(habit, megabytes, env, duration="3s", prefix=ONE_CPU, prepare=lambda pid: None):
    command = [dotnets.dotnet().root / "dotnet", dotnets.compiled("Troubled") / "Troubled.dll"]
    with spawner() as spawn:
        # Without this, the room for new objects depends on the size of the processor's cache.
        env = {**dotnets.ENVIRONMENT, "DOTNET_GCgen0size": hex(4 * MIB), **env}
        process = spawn(*prefix, *command, habit, megabytes, env=env)
        process.expect("ready")
        prepare(process.pid)
        return why(process.pid, duration)


def provoke_and_cure(finding, habit, megabytes, env, **options):
    report = report_on(habit, megabytes, env, **options)
    assert ids(report)[:1] == [finding], report
    remedy = variables_in(own_findings(report)[0]["remedy"])
    assert remedy
    cured = report_on(habit, megabytes, {**env, **remedy}, **options)
    assert finding not in ids(cured), cured


def heap_limit(megabytes):
    return {"DOTNET_GCHeapHardLimit": hex(megabytes * MIB)}


def test_heap_too_small():
    with favoured_cgroup() as prefix:
        provoke_and_cure("heap_too_small", "replace", 30, heap_limit(48), prefix=[*prefix, *ONE_CPU])


def test_large_objects():
    provoke_and_cure("humongous", "large", 8, {})


def test_explicit_collections():
    assert ids(report_on("explicit", 8, {}))[:1] == ["explicit_gc"]


def test_a_leak():
    report = report_on("leak", 16, {**heap_limit(96), **dotnets.NOT_CONCURRENT}, "12s")
    assert ids(report)[:1] == ["leak"], report


def test_workstation_gc_with_two_cores():
    with favoured_cgroup() as prefix:
        provoke_and_cure("single_threaded_gc", "replace", 8, {}, prefix=[*prefix, *two_cpus()])


def test_long_pauses():
    env = {**dotnets.NOT_CONCURRENT, "DOTNET_GCgen0size": hex(200 * MIB)}
    with favoured_cgroup() as prefix:
        report = report_on("replace", 300, env, "5s", prefix=[*prefix, *ONE_CPU])
    assert ids(report)[:1] == ["long_pauses"], report


def test_a_quota():
    with new_cgroup() as cgroup:
        cgroup.set_quota(0.1)
        assert ids(report_on("compute", 1, {}, prepare=cgroup.add)) == ["cpu_throttled"]


def test_neighbours(spawn):
    for _ in range(3):
        spawn(*ONE_CPU, "sh", "-c", "while :; do :; done")
    assert [finding["id"] for finding in report_on("compute", 1, {}, "2s")["findings"]] == ["cpu_starved"]


def test_a_heap_limit_above_the_containers():
    with memory_cgroup(200 * MIB) as cgroup:
        provoke_and_cure("memory_limit", "explicit", 1, heap_limit(300), duration="500ms",
                         prefix=cgroup.prefix)


def test_an_oom_kill():
    with memory_cgroup(80 * MIB) as cgroup:
        report = report_on("hoard", 1, {}, "60s", prefix=cgroup.prefix)
    assert ids(report)[:1] == ["oom_killed"], report
