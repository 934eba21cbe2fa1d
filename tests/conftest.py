import gc

import pytest
from hypothesis import HealthCheck, settings

from tests.support.clock import ManualClock
from tests.support.scratch import keep_scratch_in_memory

# Slow as a whole. Any other slow test carries the mark itself.
SLOW_PLACES = tuple(
    f"tests/{place}"
    for place in [
        "benchmarks/",
        "shipping/",
        "js/test_equal_to_python.py",
        "js/test_package.py",
        *(
            f"leaderboard/live/test_{name}.py"
            for name in ("lobby", "processes", "ready_check", "real_time", "results")
        ),
        "leaderboard/ratings/test_ladder.py",
        *(
            f"ledger/test_{name}.py"
            for name in (
                "cluster",
                "fault_run",
                "hosted_redis",
                "model",
                "redis_failover",
                "redis_outages",
                "sentinel",
            )
        ),
        "ledger/test_sqlite.py::test_processes_that_race",
        *(f"rules/test_{name}.py" for name in ("benchmarks", "compiled", "equal_to_reference", "plugins")),
        "sandbox/test_limits.py",
        *(f"verifier/test_{name}.py" for name in ("careless_plugins", "not_stopped", "processes")),
        "verifier/test_client.py::test_an_accept_whose_answer_is_lost",
        "verifier/test_commands.py::test_the_demo",
        "verifier/test_openapi.py::test_schemathesis",
    ]
)
SLOW_FIXTURES = {"browser", "postgres"}
# The same test also runs on SQLite, or on one Redis.
SLOW_SET_UPS = ("postgres", "sentinel", "cluster")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
keep_scratch_in_memory()


@pytest.fixture(scope="module", autouse=True)
def short_collections():
    """Servers run in the tests' process. Collecting among all that earlier tests left would stall them."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def clock():
    return ManualClock()


@pytest.fixture
def unhurried_batches(monkeypatch):
    """A stalled machine must not leave a batch's last rounds for later."""
    monkeypatch.setattr("verifier.http.batches.JUDGE_FOR_S", 600)


def pytest_collection_modifyitems(items):
    for item in items:
        chosen = item.callspec.params if hasattr(item, "callspec") else {}
        if (
            item.nodeid.startswith(SLOW_PLACES)
            or not SLOW_FIXTURES.isdisjoint(item.fixturenames)
            or any(chosen.get(name) in SLOW_SET_UPS for name in ("database_kind", "set_up"))
        ):
            item.add_marker(pytest.mark.slow)
