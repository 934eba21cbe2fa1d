"""The alert rules and the dashboards, against promtool and a real Prometheus."""

import contextlib
import json
import re
import sys
from urllib.parse import urlencode

import psutil
import pytest
import yaml

from tests.recorder.pages import write_page
from tests.shipping.commands import Background, answers, fetch, reserve_port, run
from tests.support.processes import ROOT, VerifierProcess, wait_until
from tests.support.wallets import Wallet

PROMETHEUS = ROOT / "deploy/prometheus"
GROUPS = yaml.safe_load((PROMETHEUS / "alerts.yml").read_text())["groups"]
ALERTS = [rule for group in GROUPS for rule in group["rules"] if "alert" in rule]
DASHBOARDS = sorted(ROOT.glob("deploy/grafana/*.json"))
PANELS = [panel for path in DASHBOARDS for panel in json.loads(path.read_text())["panels"]]
GRAFANA_VARIABLES = {"$instance": ".*", "$__rate_interval": "1m", "$__range": "1h"}


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    """A page game has series of its own."""
    return write_page(tmp_path_factory.mktemp("games"), "")


@pytest.fixture(scope="module")
def verifier(games, tmp_path_factory):
    flags = ("--workers", 2, "--games", games)
    with VerifierProcess(tmp_path_factory.mktemp("verifier"), *flags, VERIFIER_TOKEN=None) as process:
        wait_until(lambda: len(process.workers()) == 2, "both workers")
        yield process


@pytest.fixture(scope="module")
def leaderboard(verifier, games, tmp_path_factory):
    """Gives the address of its metrics."""
    port, metrics_port = reserve_port(), reserve_port()
    flags = ("--verifier", verifier.url, "--port", port, "--metrics-port", metrics_port)
    flags += ("--games", games)
    data = tmp_path_factory.mktemp("leaderboard")
    with Background(sys.executable, "-m", "leaderboard", "serve", *flags, "--data", data) as process:
        process.wait_for(lambda: answers(f"http://127.0.0.1:{port}/api/noku/boards/easy"))
        yield f"127.0.0.1:{metrics_port}"


@pytest.fixture(scope="module")
def query(verifier, leaderboard, tmp_path_factory):
    """Asks a Prometheus that has our own configuration, at a quicker pace and under a pod's job name."""

    def query(expression):
        return json.loads(fetch(f"http://{address}/api/v1/query?{urlencode({'query': expression})}"))["data"][
            "result"
        ]

    folder, address = tmp_path_factory.mktemp("prometheus"), f"127.0.0.1:{reserve_port()}"
    config = yaml.safe_load((PROMETHEUS / "prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
    config["rule_files"] = [str(PROMETHEUS / name) for name in config["rule_files"]]
    targets = [verifier.url.removeprefix("http://"), leaderboard]
    config["scrape_configs"] = [{"job_name": "kubernetes-pods", "static_configs": [{"targets": targets}]}]
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    flags = ("--config.file=prometheus.yml", "--storage.tsdb.path=data", f"--web.listen-address={address}")
    with Background("prometheus", *flags, cwd=folder) as prometheus:
        prometheus.wait_for(lambda: answers(f"http://{address}/-/ready"))
        prometheus.wait_for(lambda: query("rate(verifier:up[1m])") and query("rate(leaderboard:up[1m])"))
        prometheus.wait_for(lambda: query("rate(leaderboard_writable[1m])"))
        yield query


@contextlib.contextmanager
def paused(pid):
    worker = psutil.Process(pid)
    worker.suspend()
    wait_until(lambda: worker.status() == psutil.STATUS_STOPPED, "the worker to pause")
    try:
        yield
    finally:
        worker.resume()


def test_promtool_passes_the_configuration_and_the_tests_of_every_alert():
    run("promtool", "check", "config", PROMETHEUS / "prometheus.yml")
    files = list(PROMETHEUS.glob("*.test.yml"))
    run("promtool", "test", "rules", *files)
    tested = re.findall(r"alertname: (\w+)", "".join(file.read_text() for file in files))
    assert set(tested) == {rule["alert"] for rule in ALERTS}


def test_prometheus_sees_the_sum_of_two_workers(verifier, query):
    request = json.dumps({"game": "noku/1", "wallet": Wallet().address, "level": "easy"}).encode()
    for other_worker, tickets in zip(verifier.workers(), (3, 4), strict=True):
        with paused(other_worker):
            for _ in range(tickets):
                fetch(f"{verifier.url}/v1/tickets", request)

    wait_until(lambda: query('verifier_tickets_total{game="noku/1"} == 7'), "the sum")
    assert query("verifier_workers == 2")


@pytest.mark.parametrize("panel", PANELS, ids=lambda panel: panel["title"])
def test_every_query_of_the_dashboard_finds_series_with_the_labels_of_its_legend(query, panel):
    for target in panel["targets"]:
        series = query(re.sub(r"\$\w+", lambda name: GRAFANA_VARIABLES[name[0]], target["expr"]))
        assert series, target["expr"]
        assert set(re.findall(r"{{(\w+)}}", target.get("legendFormat", ""))) <= series[0]["metric"].keys()


@pytest.mark.parametrize("rule", ALERTS, ids=lambda rule: rule["alert"])
def test_every_alert_watches_series_that_exist(query, rule):
    # The leaderboard has a series for a status only once it has answered with it.
    expression = re.sub(r'(?<=leaderboard_requests_total\{status=")5\d\d', "200", rule["expr"])
    selectors = re.findall(r"\b(?:verifier|leaderboard)[_:]\w+(?:\{.*?\})?", expression)
    assert selectors
    assert [selector for selector in selectors if not query(selector)] == []


def test_a_verifier_is_up_under_any_job_name(query):
    assert query("verifier:up == 1")
    assert not query('ALERTS{alertname="VerifierDown", alertstate="firing"}')
    (replicas,) = (panel["targets"][0]["expr"] for panel in PANELS if panel["title"] == "Replicas up")
    assert query(replicas.replace("$instance", ".*"))[0]["value"][1] == "1"


def test_the_dashboards_rates_span_several_scrapes_at_the_default_interval():
    """Grafana makes `$__rate_interval` four times a query's least step, and otherwise assumes 15 s."""
    rates = [each for panel in PANELS for each in panel["targets"] if "$__rate_interval" in each["expr"]]
    assert {target.get("interval") for target in rates} == {"1m"}
