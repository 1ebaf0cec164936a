"""`pingjiao serve` on the embedded default."""

import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.processes.console import CHECKOUT
from tests.processes.sites import EmbeddedSite, clean_environment, pingjiao

pytestmark = pytest.mark.sqlite


@pytest.fixture(scope="module")
def site():
    with EmbeddedSite(mail=False, PINGJIAO_URL="") as site:
        yield site


def test_an_empty_site_offers_one_link_for_its_first_administrator(site):
    assert site.web.log.startswith(f"Pingjiao is at {site.url}/\n")
    link = re.search(r"first administrator.* (http\S+)", site.web.log)[1]
    founder = site.visitor()
    fields = re.findall(r'<input type="password" name="(\w+)"', founder.get(link).text)
    form = dict.fromkeys(fields, "plum kettle orbit lantern") | {
        "name": "A made-up founder",
        "number": "A1",
        "campus-name": "A made-up university",
        "campus-time_zone": "Asia/Shanghai",
        "campus-language": "en",
    }
    assert founder.post(link, form).status_code == 302
    assert site.visitor().get(link).status_code == 404

    site.web.stop_signal = signal.SIGINT
    assert site.web.stop() == 0
    site.web.start()
    assert site.web.log.count("first administrator") == 1
    assert "A made-up founder" in founder.get("/system/").text  # the secret was kept
    assert site.run("sign-in-link", "a1").stdout.startswith(f"{site.url}/sign-in/link/")
    assert "WARNING" not in site.logs and "ERROR" not in site.logs


def test_it_shows_no_debugging_page_and_has_no_one_click_sign_in(site):
    visitor = site.visitor()
    assert "DEBUG" not in visitor.get("/no-such-page/").text
    assert 'name="role"' not in visitor.get("/sign-in/").text


def test_mistakes_get_one_line_that_names_the_cause(site, tmp_path):
    nowhere = clean_environment(PINGJIAO_HOME=tmp_path / "typo")
    not_a_folder = clean_environment(PINGJIAO_HOME=site.web.log_file)
    mistakes = [
        (["serve", "--port", 0], site.env, "already running on"),
        (["serve", "--port", 0], not_a_folder, "The data folder cannot be used"),
        (["serve", "--port", site.port], nowhere, "Address already in use"),
        (["backup", tmp_path / "file"], nowhere, "There is no site in"),
        (["backup", site.web.log_file], site.env, "exists already"),
        (["restore", site.web.log_file], site.env, "not a Pingjiao backup"),
    ]
    with ThreadPoolExecutor(3) as pool:
        ends = list(pool.map(lambda one: pingjiao(*one[0], env=one[1], check=False), mistakes))
    for done, (*_, message) in zip(ends, mistakes, strict=True):
        assert (done.returncode, done.stderr.count("\n")) == (1, 1)
        assert message in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_help_loads_no_large_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "evaluation.site.cli", "--help"],
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
    )
    assert "import-roster" in done.stdout
    assert re.findall(r"\b(django|numpy|pandas|celery)\b", done.stderr) == []
