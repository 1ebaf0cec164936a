import pytest
from playwright.sync_api import expect

from tests.journeys.users import TIMEOUT, User

expect.set_options(timeout=TIMEOUT)


@pytest.fixture
def new_user(browser, site):
    """`new_user("office")` is at their home page; `new_user()` has yet to open the site.

    The test fails if anyone met a fault on the way, or if a server logged an exception.
    """
    users, logged = [], site.logs.count("Traceback")

    def arrive(number=None, **options):
        users.append(user := User(browser, site, **options))
        if number:
            site.sign_in_browser(user.context, number)
            user.open(site.url)
        return user

    yield arrive
    for user in users:
        user.context.close()
    faults = sorted(fault for user in users for fault in user.faults)
    assert not faults, "\n".join(faults)
    assert site.logs.count("Traceback") == logged, site.logs
