from contextlib import ExitStack

import pytest
from django.db import connection

from tests.processes.sites import EmbeddedSite, ProductionSite


@pytest.fixture(scope="session")
def running_site():
    kind = ProductionSite if connection.vendor == "postgresql" else EmbeddedSite
    with ExitStack() as stack:
        # Long enough for a busy machine's heartbeat. `seeds.let_a_minute_pass` spares the wait.
        yield stack.enter_context(kind(PINGJIAO_JOB_QUIET_SECONDS=20)), stack


@pytest.fixture
def site(running_site, request):
    """Production when the test database is PostgreSQL, and otherwise the embedded default."""
    site, stack = running_site
    site.mend()
    yield site
    print(site.logs[-6000:])  # shown if the test failed
    users = [item for item in request.session.items if "running_site" in item.fixturenames]
    if request.node is users[-1]:
        stack.close()  # or it would go on sweeping beside all the other tests
