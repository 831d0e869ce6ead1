"""`pdstat serve` as it is deployed: under a real Prometheus, and with the files in deploy/."""
import bisect
import json
import math
import re
import shutil

import pytest
import yaml

from support import isolation
from support.exporter import Exporter, fleet
from support.hosts import start_guile
from support.jdks import matrix
from support.paths import PDSTAT
from support.processes import FAVOURED, child_of, run, wait_until
from support.prometheus import DEPLOY, Prometheus, check_rules
from support.regions import NOBODY, as_user
from support.service import new_cgroup, start_service
from support.watched import memory_cgroup, settle

CONTAINER = [*isolation.UNSHARE, "sh", "-c", 'mount -t tmpfs tmpfs /tmp && exec "$@"', "sh"]
HEAP_FLAGS = ["-Xmx256m"]


def beans_at_rest(service, pid=None):
    service.ask("beans")  # loads the classes that it needs
    service.ask("keep 60")
    service.ask("gc")
    settle(pid or service.pid)  # ZGC starts cycles of its own while it warms up
    return json.loads(service.ask("beans"))


def assert_agrees_with_beans(by, beans, collector):
    """`by(label, metric)` gives one process's values of a metric, by that label."""
    # An allocating thread takes a piece of the heap that the counters see later than the beans do.
    slack = 8 << 20
    for figure in "used", "committed", "max":
        for pool, value in by("pool", f"jvm_memory_pool_{figure}_bytes").items():
            allowed = 0 if figure == "max" else slack
            assert value == pytest.approx(beans["pools"][pool][figure], abs=allowed), pool
        assert by("area", f"jvm_memory_{figure}_bytes")["heap"] == pytest.approx(
            beans["heap"][figure], abs=slack if figure == "used" else 0)
    # ZGC's pools have no use that can be read, and the class metadata's shows only after a collection.
    assert by("pool", "jvm_memory_pool_used_bytes").keys() >= {
        pool for pool in beans["pools"] if not re.search("Code|Meta|Class|^Z", pool)}
    shows_collections = collector != "ZGC" or not beans["version"].startswith("11")
    assert ("Metaspace" in by("pool", "jvm_memory_pool_used_after_gc_bytes")) == shows_collections

    counts, seconds = (by("gc", f"jvm_gc_collection_seconds_{part}") for part in ("count", "sum"))
    expected = {name: bean for name, bean in beans["collectors"].items()
                if not name.endswith(("Cycles", "ZGC")) and collector != "Shenandoah"}
    if collector == "CMS":  # its bean counts whole concurrent cycles
        assert expected.pop("ConcurrentMarkSweep") and "ConcurrentMarkSweep" not in counts
    for name, bean in expected.items():
        assert counts[name] == bean["count"]
        assert seconds[name] == pytest.approx(bean["millis"] / 1000, rel=0.05, abs=0.01)

    assert by(None, "jvm_threads_current") == {None: beans["threads"]}
    assert by(None, "jvm_classes_currently_loaded")[None] == pytest.approx(beans["classes"], abs=5)
    assert by(None, "process_start_time_seconds") == {None: beans["started"] / 1000}
    assert by("version", "jvm_runtime_info").popitem()[0] in beans["version"]
    assert by("vendor", "jvm_runtime_info") == {beans["vendor"]: 1}


@pytest.mark.parametrize("version, collector", matrix())
def test_series_agree_with_the_management_beans(spawn, version, collector):
    service = start_service(spawn, version, collector, [*HEAP_FLAGS, "-Xms256m"], FAVOURED)
    beans = beans_at_rest(service)
    scrape = Exporter(spawn).scrape()
    scrape.check_with_promtool()
    assert_agrees_with_beans(lambda label, metric: scrape.by(label, metric, pid=service.pid), beans,
                             collector)
    assert scrape.value("perfdata_process_info", pid=service.pid,
                        collector=collector.removeprefix("Generational")) == 1
    gc_cpu, paused, stopped = (scrape.value(f"jvm_{name}_seconds_total", pid=service.pid)
                               for name in ("gc_cpu", "gc_pause", "safepoint"))
    assert gc_cpu > 0 and 0 < paused <= stopped


def test_the_rules_pass_their_tests():
    run("promtool", "check", "rules", DEPLOY / "prometheus-rules.yml")
    run("promtool", "test", "rules", DEPLOY / "prometheus-rules-test.yml")


def test_the_keda_recipe_is_safe_when_exporters_are_down(tmp_path):
    spec = yaml.safe_load((DEPLOY / "keda-scaledobject.yaml").read_text())["spec"]
    saturation, cpu = spec["triggers"]
    assert spec["minReplicaCount"] >= 1 and cpu["type"] == "cpu"
    assert saturation["metricType"] == "Value" and saturation["metadata"]["ignoreNullValues"] == "false"
    query = f'round(100 * {saturation["metadata"]["query"]})'
    # One node's exporter goes down after 5 minutes, and the other's after 15.
    series = {f'process_saturation_seconds_total{{instance="{node}",service_name="shop"}}':
              [24 * scrape for scrape in range(scrapes)] for node, scrapes in (("a", 11), ("b", 31))}
    check_rules(tmp_path, series, [(240, query, 80), (840, query, 80), (1500, query, None)])


def test_the_99th_percentile_pause_is_in_the_bucket_of_the_gc_logs(spawn, tmp_path):
    log = tmp_path / "gc.log"
    service = start_service(spawn, 21, "Serial", ["-Xms512m", "-Xmx512m", f"-Xlog:gc:file={log}"], FAVOURED)
    prometheus = Prometheus(spawn, tmp_path, Exporter(spawn, FAVOURED))
    histogram = f'jvm_gc_pause_duration_seconds_%s{{pid="{service.pid}"}}'

    def logged():
        return [float(millis) / 1000 for millis in re.findall(r"Pause .* ([\d.]+)ms$", log.read_text(), re.M)]

    def counted():
        return sum(value for _, value in prometheus.query(histogram % "count"))

    wait_until(lambda: prometheus.query(histogram % "count"), "the first scrape")
    assert not logged()
    # Many short pauses, and a few long ones that hold the percentile.
    service.ask("serve 1 4000")
    wait_until(lambda: len(logged()) >= 20, "young collections")
    service.ask("serve 0 0")
    service.ask("keep 60")
    service.ask("gc")
    wait_until(lambda: counted() == len(logged()), "Prometheus to have every pause")

    pauses = sorted(logged())
    [(_, quantile)] = prometheus.query(f'histogram_quantile(0.99, {histogram % "bucket"})')
    bounds = sorted(float(labels["le"]) for labels, _ in prometheus.query(histogram % "bucket"))
    # The log and the counters time a pause a little differently, which matters at a bucket's edge.
    percentile = pauses[math.ceil(0.99 * len(pauses)) - 1]
    assert bisect.bisect_left(bounds, quantile) in {bisect.bisect_left(bounds, percentile * error)
                                                    for error in (0.98, 1.02)}


def dashboard_queries():
    dashboard = json.loads((DEPLOY / "grafana-dashboard.json").read_text())
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    for variable in dashboard["templating"]["list"]:
        if match := re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]):
            queries.append(f'count by ({match[2]}) ({match[1]}) and on ({match[2]}) {{{match[2]}!=""}}')
    return [re.sub(r"\$\w+", ".*", query.replace("$__rate_interval", "1m")) for query in queries]


@pytest.mark.root
def test_prometheus_scrapes_a_jvm_a_contained_jvm_and_guile(spawn, tmp_path):
    plain = start_service(spawn, collector="Serial", flags=HEAP_FLAGS, prefix=FAVOURED)
    contained = start_service(spawn, collector="G1", flags=HEAP_FLAGS, prefix=[*FAVOURED, *CONTAINER])
    guile = start_guile(spawn)
    jvms = [(plain.pid, beans_at_rest(plain), "Serial"),
            (child_of(contained), beans_at_rest(contained, child_of(contained)), "G1")]
    prometheus = Prometheus(spawn, tmp_path, Exporter(spawn, FAVOURED))

    wait_until(lambda: len(prometheus.query("process:saturation:ratio_rate2m")) == 3, "the recording rules")
    assert prometheus.query("min_over_time(up[1m])")[0][1] == 1
    for pid, beans, collector in jvms:
        assert_agrees_with_beans(prometheus.values_of(pid), beans, collector)
    # Guile's figures are absent while its publishing thread is kept from a CPU.
    of_guile = prometheus.values_of(guile.pid)
    [(name, gc_cpu)] = wait_until(lambda: of_guile("name", "jvm_gc_cpu_seconds_total"), "Guile").items()
    assert name.startswith("guile") and gc_cpu > 0
    with new_cgroup() as cgroup, memory_cgroup(1 << 30) as memory:
        cgroup.set_quota(0.5)
        busy = start_service(spawn, collector="Serial", flags=["-Xmx32m"], prefix=memory.prefix)
        cgroup.add(busy.pid)
        busy.ask("gc")
        busy.ask("serve 1 0")
        queries = dashboard_queries()
        assert len(queries) > 25
        for query in queries:  # NaN is no data
            wait_until(lambda: any(value == value for _, value in prometheus.query(query)), query)


def test_every_metric_that_the_rules_and_the_dashboard_name_is_in_the_manual():
    manual = (DEPLOY.parent / "docs" / "metrics.md").read_text()
    patterns = re.findall(r"`(\w+)\{([\w,]+)\}(\w*)", manual)
    documented = {start + choice + end for start, choices, end in patterns for choice in choices.split(",")}
    documented |= set(re.findall(r"`(\w+)", manual))
    documented |= {name.replace("jvm_", "dotnet_") for name in documented}
    text = (DEPLOY / "prometheus-rules.yml").read_text() + " ".join(dashboard_queries())
    named = set(re.findall(r"\b(?:jvm|dotnet|process|perfdata|pdstat)_\w+", text))
    assert {name.removesuffix("_bucket") for name in named} <= documented


def unit_privileges():
    """The capabilities of the systemd unit, and the command prefix that gives them to a user as it does."""
    unit = (DEPLOY / "pdstat-serve.service").read_text()
    names = re.search(r"^AmbientCapabilities=(.*)", unit, re.M)[1].replace("CAP_", "").split()
    return names, lambda caps: [*as_user(61234), "--no-new-privs", f"--inh-caps={caps}",
                                f"--ambient-caps={caps}", f"--bounding-set={caps}"]


def daemonset_privileges():
    """The same for the DaemonSet: root with few capabilities, in a cgroup namespace of its own."""
    pod = yaml.safe_load((DEPLOY / "daemonset.yaml").read_text())["spec"]["template"]["spec"]
    context = pod["containers"][0]["securityContext"]
    assert pod["hostPID"] and context["runAsUser"] == 0 and context["capabilities"]["drop"] == ["ALL"]
    return context["capabilities"]["add"], lambda caps: [
        "unshare", "--cgroup", "setpriv", "--no-new-privs", "--inh-caps=-all", f"--bounding-set={caps}"]


@pytest.mark.root
@pytest.mark.parametrize("privileges", [unit_privileges, daemonset_privileges])
def test_the_shipped_capabilities_are_enough_and_each_is_needed(spawn, privileges):
    program = shutil.copy(PDSTAT, "/tmp/pdstat")  # where any user can run it
    private_tmp = ["unshare", "--mount", "sh", "-c", 'exec 3<"$0"; mount -t tmpfs tmpfs /tmp && exec "$@"',
                   program]
    stranger = as_user(NOBODY.pw_uid)
    pids = {start_service(spawn, prefix=stranger).pid,
            start_service(spawn, prefix=stranger, flags=["-XX:+PerfDisableSharedMem"]).pid,
            child_of(start_service(spawn, prefix=[*CONTAINER, *stranger]))}
    names, prefix = privileges()

    def seen_with(capabilities):
        caps = ",".join(["-all", *(f"+{name.lower()}" for name in capabilities)])
        scrape = Exporter(spawn, [*private_tmp, *prefix(caps)], "/proc/self/fd/3").scrape()
        return {int(pid) for pid in scrape.by("pid", "jvm_gc_cpu_seconds_total").keys()
                & scrape.by("pid", "process_cpu_limit_cores").keys()}

    with fleet(1) as own_writer:
        wait_until(lambda: seen_with(names) == {*pids, own_writer}, "all four processes")
    for name in names:
        assert not seen_with(set(names) - {name}) & pids, name
