import pytest
from django.db import connection

from tests.processes.sites import EmbeddedSite, ProductionSite


@pytest.fixture(scope="module")
def running_site():
    kind = ProductionSite if connection.vendor == "postgresql" else EmbeddedSite
    with kind(PINGJIAO_JOB_QUIET_SECONDS=4) as site:
        yield site


@pytest.fixture
def site(running_site):
    """Production when the test database is PostgreSQL, and otherwise the embedded default."""
    running_site.mend()
    yield running_site
    print(running_site.logs[-6000:])  # shown if the test failed
