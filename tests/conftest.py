import gc

import pytest
from hypothesis import HealthCheck, settings

from fastpoly._core import cpu
from fastpoly.cover.count import tuning

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def at_any_speed(request, monkeypatch):
    """Keeps a test's outcome from depending on the machine, or on collecting the garbage of earlier tests.

    A count always gets its plan, whatever the timeout, unless the test is one that measures delay.
    """
    if request.node.get_closest_marker("no_sanitizer"):
        gc.freeze()
        request.addfinalizer(gc.unfreeze)
    else:
        monkeypatch.setattr(tuning, "GRACE_SECONDS", 60)


@pytest.fixture(params=cpu.available())
def cpu_path(request):
    """Runs a test once on each CPU path that this processor has."""
    before = cpu.current()
    cpu.use(request.param)
    yield request.param
    cpu.use(before)
