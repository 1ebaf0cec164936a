"""Brings the catalogues up to date with the source, compiles them and lists what is missing."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import write_po
from django.utils.translation.template import templatize

from evaluation.site.locale.compiling import catalogue_paths, compile_catalogues, read_catalogue

ROOT = Path(__file__).parents[3]
PACKAGES = ("models_engine", "surveys", "evaluation")
KEYWORDS = {
    **DEFAULT_KEYWORDS,
    "gettext_noop": None,
    **{
        f"{name}_lazy": DEFAULT_KEYWORDS[name]
        for name in ("gettext", "ngettext", "pgettext", "npgettext")
    },
}
HEADERS = {"Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding"}


class UndatedCatalog(Catalog):
    """Without dates and names in its header, the file changes only when a message does."""

    def _steady_headers(self) -> list[tuple[str, str]]:
        return [header for header in super().mime_headers if header[0] in HEADERS]

    mime_headers = property(_steady_headers)


def template_paths() -> list[Path]:
    return sorted(p for p in (ROOT / "templates").rglob("*") if p.suffix in {".html", ".txt"})


def _sources() -> Iterator[tuple[Path, str]]:
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*.py")):
            if "gettext" in (code := path.read_text("utf-8")):
                yield path, code
    for path in template_paths():
        # Python's tokenizer would object to the indentation of HTML.
        lines = templatize(path.read_text("utf-8"), origin=str(path)).splitlines()
        yield path, "\n".join(line.strip() for line in lines if "(" in line)


def marked_messages() -> Catalog:
    """Every string that the code and the templates mark for translation."""
    found = Catalog()
    for path, code in _sources():
        place = [(path.relative_to(ROOT).as_posix(), 0)]
        for _line, text, _notes, context in extract("python", BytesIO(code.encode()), KEYWORDS):
            found.add(text, locations=place, context=context)
    return found


def merged(marked: Catalog, old: Catalog) -> Catalog:
    """The marked messages with the translations that they have so far. Nothing is guessed."""
    new = UndatedCatalog(locale=old.locale, header_comment="", fuzzy=False)
    for message in marked:
        if message.id:
            known = old.get(message.id, message.context)
            kept = known and known.id == message.id and not known.fuzzy
            new.add(
                message.id,
                known.string if known and kept else None,
                locations=message.locations,
                context=message.context,
            )
    return new


def untranslated(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id and not all(forms(message.string))]


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """A message's singular and plural forms, or its only one."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def write_catalogue(path: Path, catalogue: Catalog) -> None:
    text = BytesIO()
    write_po(text, catalogue, width=0, sort_by_file=True, include_lineno=False)
    path.write_bytes(text.getvalue().strip() + b"\n")


def main() -> None:
    marked = marked_messages()
    for path in catalogue_paths():
        catalogue = merged(marked, read_catalogue(path))
        write_catalogue(path, catalogue)
        missing = untranslated(catalogue)
        for message in missing:
            print(f"{message.locations[0][0]}: {forms(message.id)[0]}")
        print(f"{path.relative_to(ROOT)}: {len(missing)} of {len(catalogue)} untranslated")
    compile_catalogues()


if __name__ == "__main__":
    main()
