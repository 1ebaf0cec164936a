"""docker-compose.yml, as far as it can be tested with no Docker engine."""

import re
import subprocess
import sys

import pytest

from tests.processes import seeds
from tests.processes.compose import DOT_ENV, SOURCE, ComposedSite, read_compose_file
from tests.processes.console import CHECKOUT
from tests.processes.programs import wait_until
from tests.processes.sites import pingjiao

pytestmark = pytest.mark.sqlite  # these bring their own PostgreSQL, so one run is enough

FROM_PROXY = {"Host": "pingjiao.example.edu", "X-Forwarded-Proto": "https"}


def test_only_the_web_port_is_published_and_only_the_database_has_a_volume():
    file = read_compose_file()
    services = file["services"].items()
    assert {name: s["ports"] for name, s in services if "ports" in s} == {
        "web": ["127.0.0.1:8000:8000"]
    }
    assert [name for name, service in services if "volumes" in service] == ["postgres"]
    assert [name for name, service in services if "healthcheck" not in service] == ["migrate"]


def test_no_secret_has_a_default():
    assert set(re.findall(r"\$\{(\w+):\?", SOURCE)) == set(DOT_ENV)
    assert re.findall(r"\$\{\w*(?:PASSWORD|SECRET)\w*(?:\}|:-)", SOURCE) == []
    example = dict(re.findall(r"^(\w+)=(.*)$", (CHECKOUT / ".env.example").read_text(), re.M))
    assert example == dict.fromkeys(DOT_ENV, "") | {"PINGJIAO_URL": DOT_ENV["PINGJIAO_URL"]}


def test_every_setting_is_passed_on_and_documented():
    source = "".join(f.read_text() for f in (CHECKOUT / "evaluation/site").glob("*.py"))
    names = set(re.findall(r'"(PINGJIAO_[A-Z_]+[A-Z])"', source)) - {"PINGJIAO_DEMO"}
    passed_on = read_compose_file()["services"]["web"]["environment"]
    assert names - set(passed_on) == {"PINGJIAO_HOME"}
    manual = (CHECKOUT / "docs/settings.md").read_text()
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.fixture(scope="module")
def site():
    with ComposedSite() as site:
        yield site


def test_its_commands_make_a_site_that_scores_a_campaign_and_passes_the_check(site):
    assert site.is_healthy("postgres") and site.is_healthy("redis")
    job = site.call(seeds.run_models, site.call(seeds.closed_term))
    wait_until(lambda: site.call(seeds.stored_by, job) == (True, 2), "the run")
    lines = site.run("check").stdout.splitlines()
    assert [line.split()[:2] for line in lines] == [
        ["ok", subject]
        for subject in ("database", "boxes", "broker", "workers", "workers", "mail", "fonts")
    ]
    assert not (site.folder / "home").exists()  # nothing is kept on a local disk


def test_behind_a_tls_proxy_cookies_are_secure_and_plain_http_is_sent_on(site):
    visitor = site.visitor()
    page = visitor.get("/sign-in/", headers=FROM_PROXY)
    assert page.headers["Strict-Transport-Security"].startswith("max-age=31536000")
    assert "; Secure" in page.headers["Set-Cookie"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    plain = visitor.get("/sign-in/", allow_redirects=False)
    assert plain.headers["Location"] == "https://pingjiao.example.edu/sign-in/"
    assert visitor.get("/sign-in/", headers=FROM_PROXY | {"Host": "other.test"}).status_code == 400


def test_django_s_deployment_check_is_clean(site):
    done = subprocess.run(
        [sys.executable, CHECKOUT / "manage.py", "check", "--deploy"],
        env=site.env,
        capture_output=True,
        text=True,
    )
    assert done.stdout + done.stderr == "System check identified no issues (0 silenced).\n"


def test_the_site_refuses_to_start_as_a_superuser_or_before_migrating(site):
    for url, message in [
        (site.postgres.url(role="postgres"), "postgres is a superuser"),
        (site.postgres.create_database("bare"), "Run `pingjiao migrate`"),
    ]:
        done = pingjiao("serve", "--port", 0, env=site.env | {"DATABASE_URL": url}, check=False)
        assert (done.returncode, done.stdout) == (1, "")
        assert message in done.stderr


def test_the_checks_notice_a_stopped_redis_and_a_talkative_log(site):
    site.postgres.sql("ALTER DATABASE pingjiao SET log_statement = 'mod'")
    site.redis.kill()
    assert not site.is_healthy("redis") and not site.is_healthy("worker")
    assert site.is_healthy("web")
    done = site.run("check", check=False)
    faults = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("FAULT")]
    assert (done.returncode, faults) == (1, ["database", "broker", "workers"])
