"""`pdstat serve`: its series, its limits, and its HTTP side."""
import contextlib
import gzip
import os
import pwd
import re
import resource
import signal
import socket
import subprocess
import sys

import pytest

from support.exporter import Exporter, Scrape, fleet
from support.paths import PDSTAT
from support.hosts import skip_if_sanitized
from support.processes import run, spawner, wait_until
from support.regions import NOBODY, as_user, hold, named, overwrite, refused, region, wait_for_all_threads
from support.service import new_cgroup, start_service

OWN_WRITER = {"perfdata.generation": 0}
# Whether a process has these depends on the cgroup that the tests run in.
OF_THE_CGROUP = {"process_cgroup_memory_used_bytes", "process_cgroup_memory_limit_bytes",
                 "process_cgroup_oom_kills_total", "process_cpu_throttled_seconds_total"}


@pytest.fixture
def exporter(spawn):
    return Exporter(spawn)


def test_our_own_writer_is_exported_with_types_and_units(exporter):
    with fleet(1) as pid:
        scrape = exporter.scrape()
    scrape.check_with_promtool()
    for metric, kind, value in [
        ("shop_requests_total", "counter", 42), ("shop_bytes_sent_bytes_total", "counter", 123456789),
        ("shop_wait_time_seconds_total", "counter", 1.5), ("shop_queue_depth", "gauge", -7),
        ("shop_clock_hertz", "gauge", 50), ("jvm_memory_used_bytes", "gauge", 3 << 20),
        ("jvm_memory_max_bytes", "gauge", 1 << 30), ("jvm_gc_pause_is_upper_bound", "gauge", 0),
    ]:
        assert scrape.value(metric, pid=pid, name="fleet") == value
        assert f"# TYPE {metric} {kind}\n" in scrape.text
    assert scrape.by("gc", "jvm_gc_collection_seconds_count", pid=pid) == {"mark and sweep": 3}
    buckets = scrape.by("le", "jvm_gc_pause_duration_seconds_bucket", pid=pid)
    assert len(buckets) == 17 and buckets["10"] == buckets["+Inf"] == 3
    assert list(buckets.values()) == sorted(buckets.values()) and list(buckets)[0] == "0.0001"
    assert scrape.value("jvm_gc_pause_duration_seconds_sum",
                        pid=pid) == scrape.value("jvm_gc_pause_seconds_total", pid=pid)
    assert scrape.value("perfdata_process_info", pid=pid, user=pwd.getpwuid(os.geteuid()).pw_name,
                        runtime="Fleet VM", collector="mark and sweep") == 1
    assert "hunter2" not in scrape.text


def test_every_series_names_its_process_and_none_holds_a_secret(spawn, exporter):
    service = start_service(spawn, flags=["-Xmx64m", "-Dkey=hunter2"])
    others = [hold(spawn, named(command))
              for command in ("/opt/shop.jar --key hunter2", " hunter2", "a hunter2/b")]
    scrape = exporter.scrape()
    assert "hunter2" not in scrape.text
    assert all({"pid", "name", "service_name"} <= labels.keys() for name, labels, _ in scrape.series
               if not name.startswith("pdstat_"))
    names = {int(labels["pid"]): labels["name"] for labels, _ in scrape.find("perfdata_process_info")}
    assert [names[process.pid] for process in (service, *others)] == ["Service", "shop.jar", "", "a"]


def test_two_processes_of_one_program_are_told_apart_by_their_services(spawn, exporter):
    pids = {name: start_service(spawn, prefix=["env", f"OTEL_SERVICE_NAME={name}"]).pid for name in "ab"}
    scrape = exporter.scrape()
    for name, pid in pids.items():
        assert {labels["service_name"] for _, labels, _ in scrape.series
                if labels.get("pid") == str(pid)} == {name}


def test_open_and_maximum_descriptors(spawn, exporter):
    process = hold(spawn, named("Few"), "prlimit", "--nofile=77:99")
    scrape = exporter.scrape()
    assert scrape.value("process_open_fds", pid=process.pid) == len(os.listdir(f"/proc/{process.pid}/fd"))
    assert scrape.value("process_max_fds", pid=process.pid) == 77


def test_unknown_means_no_series(spawn, exporter):
    plain = hold(spawn, {**OWN_WRITER, **named("plain")})
    assert exporter.scrape().names_of(plain.pid) - OF_THE_CGROUP == {
        "perfdata_process_info", "process_cpu_seconds_total", "process_cpu_limit_cores",
        "process_resident_memory_bytes", "process_open_fds", "process_max_fds"}


def test_a_stalled_publisher_keeps_only_the_kernels_series(exporter):
    with fleet(1) as pid:
        os.kill(pid, signal.SIGSTOP)
        try:
            scrape = wait_until(lambda: (one := exporter.scrape()).value("pdstat_stalled_processes") and one)
        finally:
            os.kill(pid, signal.SIGCONT)
        assert {name for name in scrape.names_of(pid) if not name.startswith("process_")} == {
            "perfdata_process_info", "jvm_runtime_info"}
        wait_until(lambda: exporter.scrape().value("shop_requests_total", pid=pid) == 42)


def test_counters_never_fall(spawn, exporter):
    def totals(value):
        return named("Falling", **dict.fromkeys(
            ["sun.gc.collector.0.time", "sun.gc.collector.0.invocations", "sun.rt.safepointTime",
             "sun.rt.safepoints",
             "java.cls.loadedClasses", "java.threads.started", "java.ci.totalTime", "java.threads.live"],
            value))

    process = hold(spawn, totals(5000))
    before = exporter.scrape()
    overwrite(process.path, totals(10))
    after = exporter.scrape()
    assert after.value("jvm_threads_current", pid=process.pid) == 10
    risen = [name for name in before.names_of(process.pid) if name.endswith(("_total", "_count", "_sum"))]
    assert len(risen) >= 8
    for name in risen:
        assert after.value(name, pid=process.pid) >= before.value(name, pid=process.pid), name


def test_any_bytes_give_valid_series_that_do_not_collide(spawn, exporter):
    names = [b"x.y", b"x_y", b"x-y", b"xY", b"x\xffy", b"x\xfey", b"x%FFy", b'x"\\\ny', "é".encode(),
             b"9lives", b"up",
             b"jvm.threads.current", b"process.cpu.seconds.total", b"x.count", b"x.count.value",
             b"pdstat.processes"]
    values = {name: 1000 + index for index, name in enumerate(names)}
    groups = {b"sun.threads.cpu_time." + name: 10**9 for name in (b"\xff", b"\xfe", b'"\n')}
    twins = {f"sun.gc.collector.{index}.{key}": value for index in (0, 1)
             for key, value in (("name", "twin"), ("time", 1), ("invocations", 1))}
    process = hold(spawn, {**OWN_WRITER, **named(b'q"\\\n\xff'), **values, **groups, **twins})
    scrape = exporter.scrape()
    scrape.check_with_promtool()
    exported = [value for _, labels, value in scrape.series if labels.get("pid") == str(process.pid)]
    assert all(exported.count(value) == 1 for value in values.values())
    assert scrape.by("counter", "x_y", pid=process.pid, name='q"\\\n\ufffd')[None] == values[b"x.y"]
    assert len(scrape.find("jvm_thread_group_cpu_seconds_total", pid=process.pid)) == 3
    assert len(scrape.find("jvm_gc_collection_seconds_count", pid=process.pid)) == 2
    assert scrape.value("jvm_threads_current", pid=process.pid) is None


def test_a_process_has_at_most_1000_series_of_its_own(spawn, exporter):
    process = hold(spawn,
                   named("Many", **{"x" * 200: 1}, **{f"many.n{index}": index for index in range(1200)}))
    scrape = exporter.scrape()
    assert {name for name in scrape.names_of(process.pid) if name.startswith("many_")} == {
        f"many_n{index}" for index in range(1000)}
    assert scrape.value("pdstat_dropped_series") == 201


def test_bad_huge_and_vanishing_regions_are_skipped_and_counted(spawn, exporter):
    good, damaged, huge, cut = (hold(spawn, named(name)) for name in ("Good", "Damaged", "Huge", "Cut"))
    with fleet(1):
        before = exporter.scrape()
    assert all(before.names_of(process.pid) for process in (good, damaged, huge, cut))
    with open(damaged.path, "r+b") as file:
        file.write(b"junk")
    huge.path.write_bytes(region(named("Huge", **{f"n{index}": "x" * 1000 for index in range(1100)})))
    os.truncate(cut.path, 0)

    after = exporter.scrape()
    after.check_with_promtool()
    assert after.names_of(good.pid) and not any(after.names_of(process.pid)
                                                for process in (damaged, huge, cut))
    skipped, skipped_before = (one.by("reason", "pdstat_skipped_processes") for one in (after, before))
    assert skipped["too_large"] == 1 and skipped["damaged"] >= 1
    assert sum(skipped.values()) - sum(skipped_before.values()) == 3
    assert exporter.scrape().value("pdstat_skips_total", reason="too_large") == 2

    overwrite(damaged.path, named("Damaged"))
    wait_until(lambda: exporter.scrape().names_of(damaged.pid), "the mended region")


@pytest.mark.root
def test_the_container_id_and_the_pods_uid_come_from_the_cgroup(spawn, exporter):
    identifier, uid = "0123456789abcdef" * 4, "12345678-9abc-def0-1234-56789abcdef0"
    process = hold(spawn, named("Boxed"))
    with (new_cgroup() as node, node.child(f"kubepods-pod{uid.replace('-', '_')}.slice") as pod,
          pod.child(f"cri-containerd-{identifier}.scope") as container):
        container.set_quota(0.5)
        container.add(process.pid)
        scrape = exporter.scrape()
    assert scrape.by("container_id", "perfdata_process_info", pid=process.pid, pod_uid=uid) == {identifier: 1}
    assert scrape.value("process_cpu_limit_cores", pid=process.pid) == 0.5


@pytest.mark.root
def test_throttled_time_is_the_cgroups(spawn, exporter):
    service = start_service(spawn)
    with new_cgroup() as cgroup:
        def throttled():
            stat = dict(line.split() for line in (cgroup.path / "cpu.stat").read_text().splitlines())
            return int(stat["throttled_usec"]) / 1e6 if cgroup.unified else int(stat["throttled_time"]) / 1e9

        cgroup.set_quota(0.1)
        cgroup.add(service.pid)
        exporter.scrape()
        service.ask("spin 100 burst")
        least, scrape, most = throttled(), exporter.scrape(), throttled()
    exported = scrape.value("process_cpu_throttled_seconds_total", pid=service.pid)
    assert 0 < least - 1e-6 <= exported <= most + 1e-6
    assert scrape.value("process_cpu_quota_exhausted_seconds_total", pid=service.pid) > 0


@pytest.mark.root
@pytest.mark.parametrize("users", [1, pytest.param(3, marks=pytest.mark.slow)])
def test_a_flood_of_counters_leaves_memory_bounded_and_others_whole(spawn, exporter, users):
    def start_other():
        return hold(spawn, named("Other", **{f"other.n{index}": index for index in range(1000)}),
                    *as_user(NOBODY.pw_uid)).pid

    others = [start_other()]
    exporter.scrape()
    with contextlib.ExitStack() as stack:
        for user in range(users):
            stack.enter_context(fleet(250, period_ms=1000, flood=1000, prefix=as_user(61000 + user)))
        if users == 1:  # One user cannot even keep out a later process.
            others.append(start_other())
        answers = []
        for _ in range(2):  # Neither server takes its answer until both answers are made.
            server = stack.enter_context(exporter.connect())
            server.request("GET", "/metrics")
            answers.append(server.getresponse())
        texts = [answer.read().decode() for answer in answers]
    for text in texts:
        def value(series):
            return int(re.search(rf"^{series} (\d+)", text, re.M)[1])

        assert len(text) > 16 << 20 and value("pdstat_dropped_series") > 0
        assert all(len(re.findall(rf'^other_n\d+{{pid="{pid}"', text, re.M)) == 1000 for pid in others)
        assert value("pdstat_processes") + value('pdstat_skipped_processes{reason="too_large"}') == (
            250 * users + len(others))
    skip_if_sanitized("resident memory includes the sanitizer's")
    assert exporter.kibibytes("VmHWM") < 200 << 10


def connect(exporter):
    return socket.create_connection(("127.0.0.1", exporter.port), timeout=20)


@pytest.mark.parametrize("request_bytes, status, has_body", [
    (b"GET /healthz HTTP/1.0\r\n\r\n", 200, True),
    (b"GET /metrics?x=1 HTTP/1.1\r\nConnection: close\r\n\r\n", 200, True),
    (b"HEAD /metrics HTTP/1.0\r\n\r\n", 200, False),
    (b"GET /other HTTP/1.0\r\n\r\n", 404, True),
    (b"DELETE /metrics HTTP/1.0\r\n\r\n", 405, True),
    (b"GET /metrics HTTP/1.1\r\nX: " + b"x" * 100000 + b"\r\n\r\n", 431, True),
    (b"POST /metrics HTTP/1.1\r\nContent-Length: 1000000000\r\n\r\nxx", 413, True),
    (b"POST /metrics HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n", 413, True),
    (b"\x16\x03\x01 hello\r\n\r\n", 400, True),
], ids=lambda value: value if isinstance(value, int) else "")
def test_requests_get_the_right_status(exporter, request_bytes, status, has_body):
    with connect(exporter) as client:
        client.sendall(request_bytes)
        head, _, body = client.makefile("rb").read().partition(b"\r\n\r\n")
    assert int(head.split()[1]) == status and bool(body) == has_body
    assert exporter.get("/healthz") == b"ok\n"


@pytest.mark.parametrize("accepted, coding", [("gzip", "gzip"), ("br, GZIP;q=0.5", "gzip"),
                                              ("gzip;q=0", None), ("identity", None)])
def test_the_answer_is_compressed_when_that_is_asked_for(spawn, exporter, accepted, coding):
    counters = {f"n{os.urandom(50).hex()}": index for index in range(1000)}  # for several pieces, even packed
    pid = hold(spawn, named("Packed", **counters)).pid
    with exporter.connect() as connection:
        connection.request("GET", "/metrics", headers={"Accept-Encoding": accepted})
        response = connection.getresponse()
        body = response.read()
    assert response.getheader("Content-Encoding") == coding
    assert Scrape((gzip.decompress(body) if coding else body).decode()).names_of(pid) >= counters.keys()


def test_a_scrape_that_fails_is_logged(exporter):
    skip_if_sanitized("descriptors must not run out")
    with exporter.connect() as connection:
        exporter.get("/metrics", connection)
        limits = resource.prlimit(exporter.process.pid, resource.RLIMIT_NOFILE)
        resource.prlimit(exporter.process.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
        connection.request("GET", "/metrics")
        response = connection.getresponse()
        cause = response.read().decode().strip()
        resource.prlimit(exporter.process.pid, resource.RLIMIT_NOFILE, limits)
        assert response.status == 500
        assert exporter.process.expect("pdstat: error: a scrape failed").endswith(cause)
        assert b"pdstat_processes" in exporter.get("/metrics", connection)


def test_slow_clients_time_out_and_hold_up_nobody(spawn, exporter):
    for _ in range(40):  # a page larger than the sockets' buffers
        hold(spawn, named("x" * 100, **{f"{'n' * 100}{index}": index for index in range(1000)}))
    with contextlib.ExitStack() as stack:
        for _ in range(20):
            deaf = stack.enter_context(connect(exporter))
            deaf.sendall(b"GET /metrics HTTP/1.1\r\n\r\n")
            deaf.recv(1)
        for _ in range(300):
            dribbler = stack.enter_context(connect(exporter))
            dribbler.sendall(b"GET /metr")
        assert len(exporter.get("/metrics")) > 8 << 20
        dribbler.setblocking(False)
        with pytest.raises(BlockingIOError):  # so the scrape did not wait for it to time out
            dribbler.recv(1)
        assert exporter.descriptors() < 150
        dribbler.settimeout(20)
        assert dribbler.recv(1) == b""


@pytest.mark.sanitized
def test_with_nothing_to_watch_it_sleeps_between_scrapes(exporter):
    exporter.scrape()
    wait_for_all_threads(exporter.process.pid, "S", timeout=20)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_cleanly(exporter, ending):
    with exporter.connect() as idle, connect(exporter) as asking:
        exporter.get("/metrics", idle)
        asking.sendall(b"GET /metrics HTTP/1.1\r\n\r\n")
        exporter.process.send_signal(ending)
        assert exporter.process.wait(timeout=4) == 0
    assert exporter.process.read_line() is None


def test_a_bad_address_gets_one_line(exporter):
    assert "already in use" in refused("serve", "--listen", f"localhost:{exporter.port}")
    for address in "nowhere.invalid:1", "127.0.0.1", "127.0.0.1:65536":
        assert "numeric address and a port" in refused("serve", "--listen", address)


@pytest.mark.root
def test_the_default_address_is_loopback():
    result = run("unshare", "--net", "sh", "-c", 'ip link set lo up; exec timeout 1 "$0" serve', PDSTAT,
                 check=False)
    assert "serving http://127.0.0.1:9779/metrics" in result.stderr


@pytest.mark.root
def test_a_bare_port_listens_on_both_families(spawn):
    if not os.path.exists("/proc/net/if_inet6"):
        pytest.skip("needs IPv6")
    script = 'ip link set lo up; echo 1 >/proc/sys/net/ipv6/bindv6only; exec "$0" serve --listen :9779'
    server = spawn("unshare", "--net", "sh", "-c", script, PDSTAT, stderr=subprocess.STDOUT)
    server.expect("pdstat: serving")
    ask = ("import http.client, sys; c = http.client.HTTPConnection(sys.argv[1], 9779); "
           "c.request('GET', '/healthz'); print(c.getresponse().status)")
    for address in "::1", "127.0.0.1":
        assert run("nsenter", f"--net=/proc/{server.pid}/ns/net", sys.executable, "-c", ask,
                   address).stdout == "200\n"


@pytest.mark.quiet
@pytest.mark.slow
def test_memory_and_descriptors_stay_flat_over_10000_scrapes(spawn, exporter):
    """On a busy machine a slow reading gets another thread, and each raises the peak once."""
    start_service(spawn).ask("flicker 50")
    usage = []
    with exporter.connect() as connection:
        for batch in range(200):
            with fleet(5), spawner() as briefly:
                counters = {f"batch{batch}.n{index}": index for index in range(50)}
                hold(briefly, named(f"Batch{batch}", **counters))
                for _ in range(48):
                    page = exporter.get("/metrics", connection)
                assert f"batch{batch}_n49".encode() in page and page.count(b"\nshop_requests_total") == 5
            exporter.get("/metrics")
            assert b"shop_requests_total" not in exporter.get("/metrics", connection)
            usage.append((exporter.kibibytes("RssAnon"), exporter.descriptors()))
    early, late = usage[20:40], usage[-20:]
    assert min(count for _, count in late) == min(count for _, count in early)
    exporter.process.terminate()
    assert exporter.process.wait() == 0  # LeakSanitizer's verdict, if it is there
    skip_if_sanitized("resident memory includes freed memory and ended threads")
    # A leak grows in both halves. The heap may also reach a new peak once, at any time, and keep it.
    middle = usage[100:120]
    growths = [min(after)[0] - max(before)[0] for before, after in ((early, middle), (middle, late))]
    assert min(growths) < 64 and sum(growths) < 512, growths
