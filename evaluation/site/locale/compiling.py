"""Turns the catalogues into the binary form that Django reads. A new machine has no msgfmt."""

from pathlib import Path
from tempfile import NamedTemporaryFile

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po


def catalogue_paths() -> list[Path]:
    return sorted(Path(__file__).parent.glob("*/LC_MESSAGES/django.po"))


def read_catalogue(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, locale=path.parents[1].name, abort_invalid=True)


def compile_catalogues() -> None:
    """Compile each catalogue that is newer than its compiled form."""
    for path in catalogue_paths():
        target = path.with_suffix(".mo")
        if not target.exists() or target.stat().st_mtime_ns <= path.stat().st_mtime_ns:
            # Renamed into place, since a parallel test process may be reading the old one.
            with NamedTemporaryFile(dir=path.parent, suffix=".mo", delete=False) as file:
                write_mo(file, read_catalogue(path))
            Path(file.name).chmod(0o644)
            Path(file.name).replace(target)


if __name__ == "__main__":
    compile_catalogues()
