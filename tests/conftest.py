import os
import shutil
from pathlib import Path

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone, translation
from hypothesis import HealthCheck, settings

from evaluation.site.locale.compiling import compile_catalogues
from surveys.base.campus import _campus_during
from surveys.campaigns.rating_form import _blank_questions
from surveys.indicators.models import frozen_layout
from tests.cast import Cast

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

#: These tests use no database.
WITHOUT_DATABASE = ("tests/models_engine/", "/base/sheets/", "/ratings_file/", "/test_analyze")


def pytest_configure():
    compile_catalogues()


def pytest_collection_modifyitems(config, items):
    """Leave out the tests that are marked for the other database.

    One run is enough for those that use none, and for those of a page's scripts.
    """
    other = "sqlite" if connection.vendor == "postgresql" else "postgres"
    for item in items:
        of_scripts = {"browser", "live_server"} <= set(item.fixturenames)
        if of_scripts or any(folder in item.path.as_posix() for folder in WITHOUT_DATABASE):
            item.add_marker("sqlite")
    left_out = [item for item in items if item.get_closest_marker(other)]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if not item.get_closest_marker(other)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _fresh_process_state(monkeypatch):
    """Ids are reused from test to test, so what is cached by id must go."""
    monkeypatch.setattr("surveys.base.campus.FRESH_SECONDS", 10**9)  # or query counts would vary
    yield
    for cached in (_campus_during, frozen_layout, _blank_questions):
        cached.cache_clear()
    timezone.deactivate()
    translation.deactivate()


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public rating files are not in ../shared/data")
    return folder


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def client_of(db):
    """`client_of(person)` is a test client that is signed in as that person."""

    def signed_in(person):
        client = Client()
        client.force_login(person)
        return client

    return signed_in


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop here
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
