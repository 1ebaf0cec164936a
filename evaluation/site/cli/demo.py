"""`pingjiao demo`: a made-up university, apart from any real site."""

import hashlib
import os
from pathlib import Path

import click
from django.utils.module_loading import import_string

from evaluation.site.cli.serve import port_option
from evaluation.site.cli.startup import set_up_site, using_data_folder
from evaluation.site.home import DEMO_MARK, LOCK, home_folder, lock_folder
from evaluation.site.serving.listening import LOOPBACK, address_of, listen
from surveys.base.errors import Refused


@click.command()
@port_option
@click.option("--reset", is_flag=True, help="Throw away the demo's data and build it again.")
def demo(port: int, reset: bool) -> None:
    """Try a made-up university, with one-click sign-in.

    It has its own data folder, listens only on this machine, sends no mail and ignores the
    settings of a real site. With LANG=zh_CN.UTF-8 it is built in Chinese.
    """
    listener = listen(LOOPBACK, port)
    folder = home_folder() / "demo"
    with using_data_folder():
        is_built = _claim(folder, reset)
    for name in list(os.environ):
        if name.startswith("PINGJIAO_") or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    address = address_of(listener)
    os.environ.update(PINGJIAO_DEMO="1", PINGJIAO_HOME=str(folder), PINGJIAO_URL=address)
    if not is_built:
        click.echo("Building a made-up university...")
    set_up_site(demo=True)
    if not is_built:
        import_string("evaluation.site.demo.build.build_demo")()
        (folder / DEMO_MARK).write_text(_schema_digest())
    click.echo(f"The demo is at {address}/")
    click.echo(f"Its data is in {folder}; --reset builds it afresh. Press Ctrl+C to stop.")
    import_string("evaluation.site.serving.embedded.serve_embedded")(listener)


def _schema_digest() -> str:
    """What the mark holds once the demo is whole. Another release then builds its own."""
    source = Path(__file__).parents[3]
    files = [
        file
        for package in ("surveys", "evaluation")
        for file in sorted(source.glob(f"{package}/*/migrations/*.py"))
    ]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def _claim(folder: Path, reset: bool) -> bool:
    """Make sure that the folder is the demo's, and either whole or empty. True if it is whole."""
    mark = folder / DEMO_MARK
    if not mark.exists() and _contents(folder):
        raise Refused(f"{folder} holds files that are not the demo's, so it was left alone.")
    lock_folder(folder)
    if mark.exists() and mark.read_text() == _schema_digest() and not reset:
        return True
    mark.write_text("")
    for file in _contents(folder) - {mark}:
        file.unlink()
    return False


def _contents(folder: Path) -> set[Path]:
    return set(folder.glob("*")) - {folder / LOCK}
