import pytest
from click.testing import CliRunner

from evaluation.site.cli import COMMANDS, main
from evaluation.site.home import DEMO_MARK, prepare_home, recall
from evaluation.site.safeguards import refuse_missing_broker, refuse_unsafe_environment
from surveys.base.errors import Refused
from tests.processes.sites import SECRET

PRODUCTION = {
    "DATABASE_URL": "postgres://pingjiao@127.0.0.1/pingjiao",
    "REDIS_URL": "redis://127.0.0.1/0",
    "PINGJIAO_SECRET_KEY": SECRET,
}


@pytest.fixture
def environment(monkeypatch, tmp_path):
    def use(**variables):
        for name, value in {**dict.fromkeys(PRODUCTION, ""), **variables}.items():
            monkeypatch.setenv(name, value)

    use(PINGJIAO_HOME=str(tmp_path / "home"))
    return use


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"PINGJIAO_SECRET_KEY": ""}, "PINGJIAO_SECRET_KEY is not set"),
        ({"PINGJIAO_SECRET_KEY": "correct horse battery"}, "too easy to guess"),
        ({"PINGJIAO_SECRET_KEY": "abc" * 30}, "too easy to guess"),
        ({"PINGJIAO_DEMO": "1"}, "would let anyone sign in"),
        ({"DATABASE_URL": ""}, "REDIS_URL is set but DATABASE_URL is not"),
        ({"REDIS_URL": ""}, "DATABASE_URL is set but REDIS_URL is not"),
        ({"DATABASE_URL": "mysql://127.0.0.1/x"}, "must look like postgres://"),
        ({"DATABASE_URL": "postgres://me:a/b@127.0.0.1/x"}, "must look like postgres://"),
        ({"REDIS_URL": "127.0.0.1"}, "must look like redis://"),
        ({"PINGJIAO_URL": "pingjiao.example.edu"}, "PINGJIAO_URL must look like"),
        ({"PINGJIAO_URL": "https://example.edu/pingjiao"}, "with no path"),
        ({"PINGJIAO_SMTP_PORT": "smtp"}, "PINGJIAO_SMTP_PORT must be a number"),
        ({"PINGJIAO_SWEEP_SECONDS": "0"}, "PINGJIAO_SWEEP_SECONDS must be a number above 0"),
        ({"PINGJIAO_SMTP_SECURITY": "tls"}, "starttls, ssl or none"),
    ],
)
def test_an_unsafe_or_mistyped_set_up_is_refused_with_its_cause(environment, change, message):
    environment(**PRODUCTION)
    refuse_unsafe_environment()
    environment(**PRODUCTION | change)
    with pytest.raises(Refused, match=message):
        refuse_unsafe_environment()
        refuse_missing_broker()


def test_the_real_site_never_uses_the_demo_s_folder(environment, tmp_path):
    prepare_home()
    (tmp_path / "home" / DEMO_MARK).touch()
    with pytest.raises(Refused, match="is the demo's folder"):
        refuse_unsafe_environment()


def test_the_demo_never_uses_a_real_site_s_folder(environment, tmp_path):
    real = tmp_path / "home" / "demo" / "pingjiao.sqlite3"
    real.parent.mkdir(parents=True)
    real.write_text("ballots")
    result = CliRunner().invoke(main, ["demo", "--port", "0", "--reset"])
    assert (result.exit_code, real.read_text()) == (1, "ballots")
    assert "not the demo's" in result.output


def test_the_data_folder_is_private_and_keeps_its_secret(environment, tmp_path):
    prepare_home()
    secret = recall("secret")
    prepare_home()
    assert recall("secret") == secret
    assert len(secret) >= 50
    home = tmp_path / "home"
    assert {path.stat().st_mode & 0o077 for path in (home, *home.iterdir())} == {0}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_listed_command_has_help(command):
    result = CliRunner().invoke(main, [command, "--help"], prog_name="pingjiao")
    assert result.output.startswith(f"Usage: pingjiao {command} ")


@pytest.mark.parametrize("command", ["worker", "beat"])
def test_the_embedded_default_needs_no_other_process(environment, command):
    result = CliRunner().invoke(main, [command])
    assert result.exit_code == 1
    assert "`pingjiao serve` does its work too" in result.output
