"""A real Prometheus with our rules, and recorded scrapes run through those rules."""
import bisect
import json
import subprocess
import urllib.parse
import urllib.request

from support.paths import SOURCE
from support.processes import FAVOURED, reserve_port, run

DEPLOY = SOURCE / "deploy"
RULES = DEPLOY / "prometheus-rules.yml"


class Prometheus:
    """A real one on loopback, with our rules, that scrapes one exporter every second.

    A scrape that takes longer fails, so the exporter should be FAVOURED.
    """

    def __init__(self, spawn, folder, exporter):
        (folder / "prometheus.yml").write_text(json.dumps({
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [str(RULES)],
            "scrape_configs": [{"job_name": "pdstat",
                                "static_configs": [{"targets": [f"127.0.0.1:{exporter.port}"]}]}],
        }))
        with reserve_port() as reserved:
            self.address = f"127.0.0.1:{reserved.getsockname()[1]}"
            process = spawn(*FAVOURED, "prometheus", f"--config.file={folder}/prometheus.yml",
                            f"--storage.tsdb.path={folder}/data", f"--web.listen-address={self.address}",
                            stderr=subprocess.STDOUT)
            assert any("Server is ready" in line for line in iter(process.read_line, None))

    def query(self, expression):
        url = f"http://{self.address}/api/v1/query?{urllib.parse.urlencode({'query': expression})}"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60) as response:
            return [(one["metric"], float(one["value"][1])) for one in json.load(response)["data"]["result"]]

    def values_of(self, pid):
        return lambda label, metric: {labels.get(label): value
                                      for labels, value in self.query(f'{metric}{{pid="{pid}"}}')}


def check_rules(folder, series, expectations):
    """Runs the rules over `series`, which maps a selector to its values 30 s apart.

    Each expectation is a time in seconds, a query, and the one unlabelled value that it must give, or None.
    """
    (folder / "rules-test.yml").write_text(json.dumps({
        "rule_files": [str(RULES)],
        "evaluation_interval": "30s",
        "tests": [{
            "interval": "30s",
            "input_series": [{"series": selector,
                              "values": " ".join("_" if v is None else f"{v:f}" for v in values)}
                             for selector, values in series.items()],
            "promql_expr_test": [{"eval_time": f"{int(time)}s", "expr": query,
                                  "exp_samples": [] if value is None else [{"labels": "{}", "value": value}]}
                                 for time, query, value in expectations]}]}))
    result = run("promtool", "test", "rules", folder / "rules-test.yml", check=False)
    assert result.returncode == 0, result.stdout + result.stderr


def stretched(moments, factor):
    """What scrapes 30 s apart would have held, had everything taken `factor` times as long.

    Each moment is a time in seconds from the first, and a dict of values by selector.
    """
    times = [time * factor for time, _ in moments]

    def value_at(selector, time):
        at = min(bisect.bisect_right(times, time), len(times) - 1)
        before, after = moments[at - 1][1].get(selector), moments[at][1].get(selector)
        if "_seconds_total{" not in selector or before is None or after is None:
            return before
        return factor * (before + (after - before) * (time - times[at - 1]) / (times[at] - times[at - 1]))

    return {selector: [value_at(selector, time) for time in range(0, int(times[-1]) + 1, 30)]
            for selector in {selector for _, values in moments for selector in values}}
