import pytest

from evaluation.site.api.callers import AccountRate
from tests.evaluation.site.api.calling import Api


@pytest.fixture(autouse=True)
def _fresh_rates():
    AccountRate.cache.clear()


@pytest.fixture
def office(cast):
    return Api(cast.office)
