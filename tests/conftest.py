import pytest
from hypothesis import HealthCheck, settings

from fastpoly._core import cpu

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(params=cpu.available())
def cpu_path(request):
    """Runs a test once on each CPU path that this processor has."""
    before = cpu.current()
    cpu.use(request.param)
    yield request.param
    cpu.use(before)
