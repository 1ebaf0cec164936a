"""An installed copy runs the demo outside the checkout, with only its declared dependencies."""

import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from evaluation.site.home import DEMO_MARK
from tests.processes.console import CHECKOUT
from tests.processes.programs import Program, free_port
from tests.processes.sites import clean_environment, is_healthy
from tests.processes.visitors import Visitor

pytestmark = pytest.mark.sqlite


def run(*arguments):
    done = subprocess.run([sys.executable, "-m", *arguments], cwd=CHECKOUT, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


def needed_distributions():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    waiting, found = [(text, set()) for text in project["dependencies"]], {}
    while waiting:
        text, extras = waiting.pop()
        needed = Requirement(text)
        key = (needed.name, frozenset(needed.extras))
        applies = not needed.marker or any(
            needed.marker.evaluate({"extra": e}) for e in {"", *extras}
        )
        if applies and key not in found:
            found[key] = distribution(needed.name)
            waiting += [(further, needed.extras) for further in found[key].requires or ()]
    return found.values()


def environment_with_dependencies(folder):
    """A new virtual environment, with links to this one's packages in place of downloads."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    tops = {file.parts[0] for found in needed_distributions() for file in found.files}
    for name in tops - {"..", "__pycache__"}:
        (packages / name).symlink_to(Path(sysconfig.get_path("purelib"), name))


def wheel_from(source, folder):
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
    run("pip", "wheel", *offline, "--wheel-dir", folder, source)
    return next(folder.glob("*.whl"))


def test_a_wheel_from_git_has_the_templates_and_the_compiled_catalogue(tmp_path):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this copy is not a Git clone")
    assert {
        "evaluation/site/templates/shared/base.html",
        "evaluation/site/static/site.css",
        "evaluation/site/locale/zh_Hans/LC_MESSAGES/django.mo",
    } <= set(ZipFile(wheel_from(f"git+{CHECKOUT.as_uri()}", tmp_path)).namelist())


def test_the_installed_demo_serves_pages_and_static_files(tmp_path):
    run("hatchling", "build", "--target", "sdist", "--directory", tmp_path)
    wheel = wheel_from(next(tmp_path.glob("*.tar.gz")), tmp_path)
    environment_with_dependencies(tmp_path / "venv")
    run("pip", "--python", tmp_path / "venv", "install", "--no-index", "--no-compile", wheel)

    half_built = tmp_path / "home/demo"
    half_built.mkdir(parents=True)
    (half_built / DEMO_MARK).touch()
    (half_built / "pingjiao.sqlite3").write_text("cut short")
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    unused = f"127.0.0.1:{free_port()}"
    env = clean_environment(
        PINGJIAO_HOME=tmp_path / "home",
        PINGJIAO_URL="https://pingjiao.example.edu",  # a real site's settings, all to be ignored
        DATABASE_URL=f"postgres://pingjiao@{unused}/pingjiao",
        REDIS_URL=f"redis://{unused}/0",
        PYTHONPATH="",
    )
    command = [tmp_path / "venv/bin/pingjiao", "demo", "--port", port]
    demo = Program(
        command,
        tmp_path / "log",
        lambda: f"The demo is at {url}/" in demo.log and is_healthy(url),
        env=env,
        cwd=tmp_path,
    )
    try:
        demo.start()
        visitor = Visitor(url)
        page = visitor.get("/sign-in/").text
        assert "--" in visitor.get(re.search(r'href="(/static/site\.css[^"]*)', page)[1]).text
        visitor.post("/demo/sign-in/", {"role": "teacher"})
        reports = visitor.get("/")
        assert (reports.status_code, reports.url) == (200, f"{url}/reports/")
        assert "退出" in visitor.get("/reports/", headers={"Accept-Language": "zh-CN"}).text
        assert demo.stop() == 0
    finally:
        demo.kill()
    assert "Traceback" not in demo.log
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["demo"]
