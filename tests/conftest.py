"""Isolates the run, counts its results and gives tests their common fixtures."""
import os

import pytest

from support import isolation
from support.hosts import Hosts, skip_if_sanitized
from support.processes import spawner


def pytest_configure(config):
    isolation.enter(["-m", "pytest", *config.invocation_params.args])


def pytest_runtest_setup(item):
    if item.get_closest_marker("root") and not isolation.isolated():
        pytest.skip("needs root and private namespaces")
    if item.get_closest_marker("quiet"):
        skip_if_sanitized("CPU shares are distorted")


def pytest_terminal_summary(terminalreporter):
    """Appends this run's counts to the file that PERFDATA_TALLY names."""
    passed, failed, errors, skipped = (len(terminalreporter.stats.get(outcome, []))
                                       for outcome in ("passed", "failed", "error", "skipped"))
    if tally := os.environ.get("PERFDATA_TALLY"):
        with open(tally, "a") as file:
            print(passed, failed + errors, skipped, file=file)


@pytest.fixture
def spawn():
    """Starts a Process that is killed when the test ends."""
    with spawner() as start:
        yield start


@pytest.fixture(params=["api", "libgc"])
def hosts(request, spawn):
    """Runs the test once through the C++ API and once through the libgc preload."""
    return Hosts(request.param, spawn)
