"""A frozen /tmp holds up the library's own thread, and nothing of the host's."""
import contextlib
import os
import random
import time
from pathlib import Path

import pytest

from support import isolation
from support.hosts import Hosts, collect_and_see, finish, published, region_file, skip_under_tsan
from support.paths import BUILD
from support.processes import run, wait_until

pytestmark = pytest.mark.root


@pytest.fixture
def frozen():
    """Puts /tmp on an image of this test's own, and gives a context in which that is frozen."""
    @contextlib.contextmanager
    def freeze():
        assert run("findmnt", "-no", "SOURCE", "-T", "/tmp").stdout.split()[-1].startswith("/dev/loop")
        run("fsfreeze", "--freeze", "/tmp")
        try:
            yield
        finally:
            run("fsfreeze", "--unfreeze", "/tmp")

    image = BUILD / f"freezable-{os.urandom(4).hex()}.img"
    try:
        run("mkfs.ext4", "-q", image, "32M")
        with isolation.fresh_tmp("-o", "loop", image):
            yield freeze
    finally:
        image.unlink(missing_ok=True)


def worst_waits(host):
    """Ends a probe, and gives its longest collection, fork and mmap in seconds."""
    waits = [int(word) / 1000 for word in host.ask("collect 0").split()]
    host.read_line()
    return waits


@pytest.mark.quiet
def test_a_frozen_file_system_holds_up_no_hook_fork_or_mmap(frozen, hosts):
    host = hosts.start()
    assert host.ask("probe 0") == "probing"
    wait_until(lambda: published(host.pid) > 10)
    with frozen():
        time.sleep(1.5)
    assert max(worst_waits(host)) < 0.5
    collect_and_see(host)
    finish(host)


def test_the_same_freeze_does_stall_direct_stores(frozen, hosts):
    host = hosts.start(plain=True)
    assert host.ask("probe 1") == "probing"
    with frozen():
        wait_until(lambda: ") D " in Path(f"/proc/{host.pid}/stat").read_text(), "a store to block")
        time.sleep(2)
    assert worst_waits(host)[0] > 1


@pytest.mark.quiet
@pytest.mark.parametrize("freezes", [8, pytest.param(200, marks=pytest.mark.slow)])
def test_a_freeze_during_a_callback_holds_up_no_fork_or_mmap(frozen, spawn, freezes):
    host = Hosts("api", spawn).start(period=25)
    assert host.ask("slow-callback 20") == "ok"
    assert host.ask("probe 0") == "probing"
    chance = random.Random(1)
    for _ in range(freezes):
        time.sleep(chance.uniform(0.03, 0.1))
        with frozen():
            time.sleep(0.2)
    assert max(worst_waits(host)) < 0.1
    collect_and_see(host)
    finish(host)


def test_a_preloaded_program_starts_during_a_freeze_and_is_published_after_it(frozen, spawn):
    hosts = Hosts("libgc", spawn)
    with frozen():
        host = spawn(*hosts.command())
        assert host.read_line() == "ready"
        count = int(host.ask("collect 3"))
    wait_until(lambda: published(region_file(host)) == count)


def test_opening_a_region_gives_up_waiting_for_a_frozen_file_system(frozen, spawn):
    skip_under_tsan("ThreadSanitizer writes a file in /tmp before the program starts")
    with frozen():
        host = spawn(*Hosts("api", spawn).command(), env={"HOST_SKIPS_PUBLISH": "1"})
        assert host.read_line() == "ready"
    collect_and_see(host, region_file(host))


@pytest.mark.quiet
def test_output_ends_within_a_second_of_an_exit_during_a_freeze(frozen, hosts):
    host = hosts.start()
    with frozen():
        began = time.monotonic()
        host.send("exit 3")
        assert host.read_line(timeout=5).startswith("exit handler")
        assert host.read_line(timeout=5) is None
        assert time.monotonic() - began < 1
    assert host.wait() == 3
