"""The page that `pdstat why --html` writes."""
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from support.processes import spawner
from support.troubles import start_troubled, why_over_full_collections

NAME = '<img src=x onerror="alert(1)">&amp;</script>'
CHARTS = ["Heap", "Pauses", "CPU, in cores", "Saturation", "Allocation", "Memory"]


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    path = tmp_path_factory.mktemp("why") / "incident.html"
    with spawner() as spawn:
        process = start_troubled(spawn, "explicit", 4, "Serial", ["-Xmx64m"],
                                 prefix=["env", f"OTEL_SERVICE_NAME={NAME}"])
        why_over_full_collections(process.pid, 12, "--html", path)
    return path


class Parts(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_has_its_charts_refers_to_nothing_and_keeps_a_name_as_text(page):
    parts = Parts(page.read_text())
    assert NAME in parts.text and "MarkSweepCompact" in parts.text
    assert [attributes["aria-label"] for tag, attributes in parts.elements if tag == "svg"] == CHARTS
    tags = [tag for tag, _ in parts.elements]
    assert tags.count("script") == 1 and "img" not in tags and "circle" in tags
    links = {attributes.get(name) for _, attributes in parts.elements for name in ("src", "href")}
    assert links == {None, "data:,"}


class Browser:
    """Headless Chromium, driven through its debugging pipe. `events` holds all that it has reported."""

    def __init__(self, spawn, profile):
        chromium = shutil.which("chromium") or pytest.skip("needs Chromium")
        self._process = spawn(
            "sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", chromium, "--headless",
            "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
            "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
            "--remote-debugging-pipe", f"--user-data-dir={profile}",
            *(["--no-sandbox"] if os.geteuid() == 0 else []), stderr=subprocess.DEVNULL)
        self.events, self._unread, self._session = [], b"", {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def _read_until(self, is_wanted):
        while True:
            while b"\0" not in self._unread:
                chunk = self._process.stdout.read(1 << 20)
                assert chunk, "Chromium has ended"
                self._unread += chunk
            text, self._unread = self._unread.split(b"\0", 1)
            self.events.append(json.loads(text))
            if is_wanted(self.events[-1]):
                return self.events[-1]

    def call(self, method, **parameters):
        message = {"id": 1, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        return self._read_until(lambda event: "id" in event)["result"]

    def open(self, path):
        self.call("Page.navigate", url=path.as_uri())
        self._read_until(lambda event: event.get("method") == "Page.loadEventFired")

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"]["value"]

    def point_at(self, selector):
        box = self.value(f"{{const it = document.querySelector('{selector}');"
                         "it.scrollIntoView({block: 'center'}); it.getBoundingClientRect().toJSON()}")
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=box["x"] + box["width"] / 2,
                  y=box["y"] + box["height"] / 2)

    def reported(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]


@pytest.mark.slow
def test_chromium_shows_values_under_the_pointer_with_no_error_and_no_request(page, spawn, tmp_path):
    browser = Browser(spawn, tmp_path)
    browser.open(page)
    browser.point_at("circle")
    readout = browser.value("document.querySelector('.pause').textContent")
    assert re.search(r"ms at [\d:.]+, MarkSweepCompact", readout)
    assert re.search(r"committed [\d.]+M", browser.value("document.querySelector('figcaption').textContent"))
    assert browser.reported("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening") == []
    requests = [event["request"]["url"] for event in browser.reported("Network.requestWillBeSent")]
    assert requests == [page.as_uri()]
    browser.call("Browser.close")
