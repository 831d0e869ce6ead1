"""Isolates the run, selects its tests, counts its results and gives tests their common fixtures."""
import os
import shlex

import pytest

from support import isolation
from support.hosts import Hosts, skip_if_sanitized
from support.paths import BUILD
from support.processes import spawner

collect_ignore = [] if list(BUILD.glob("tests/fuzz/*_fuzzer")) else ["fuzz"]

PARTS = {
    "parallel": lambda item: not item.get_closest_marker("quiet"),
    "quiet": lambda item: item.get_closest_marker("quiet"),
    "sanitized": lambda item: item.get_closest_marker("sanitized") and not item.get_closest_marker("quiet"),
}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the tests that are marked slow too")
    parser.addoption("--part", choices=PARTS, help="run only those so marked; parallel is all but quiet")


def pytest_configure(config):
    isolation.enter(["-m", "pytest", *config.invocation_params.args])
    config.option.all = config.option.all or "slow" in config.option.markexpr
    if hasattr(config, "workerinput"):
        # The folder that a worker is given lies in the /tmp that it has just covered.
        config.option.basetemp = None


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Tests often wait, so there are more workers than cores. Only namespaces keep the workers apart."""
    return min(2 * len(os.sched_getaffinity(0)), 16) if isolation.possible() else 0


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(specs):
    if isolation.isolated():
        for spec in specs:
            spec.python = shlex.join(isolation.ISOLATED_PYTHON)


def pytest_collection_modifyitems(config, items):
    in_part = PARTS.get(config.option.part, lambda item: True)
    left_out = {item for item in items
                if not in_part(item) or (item.get_closest_marker("slow") and not config.option.all)}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def pytest_runtest_setup(item):
    if item.get_closest_marker("root") and not isolation.isolated():
        pytest.skip("needs root and private namespaces")
    if item.get_closest_marker("quiet"):
        skip_if_sanitized("CPU shares are distorted")


def pytest_terminal_summary(terminalreporter):
    """Appends this run's counts to the file that PERFDATA_TALLY names."""
    passed, failed, errors, skipped = (len(terminalreporter.stats.get(outcome, []))
                                       for outcome in ("passed", "failed", "error", "skipped"))
    if (tally := os.environ.get("PERFDATA_TALLY")) and not hasattr(terminalreporter.config, "workerinput"):
        with open(tally, "a") as file:
            print(passed, failed + errors, skipped, file=file)


@pytest.fixture
def spawn():
    """Starts a Process that is killed when the test ends."""
    with spawner() as start:
        yield start


@pytest.fixture
def tmp():
    """A small /tmp of this test's own."""
    with isolation.fresh_tmp(size="16m") as path:
        yield path


@pytest.fixture(params=["api", "libgc"])
def hosts(request, spawn):
    """Runs the test once through the C++ API and once through the libgc preload."""
    return Hosts(request.param, spawn)
