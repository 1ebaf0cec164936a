"""Log lines that hold neither answers nor sign-in tokens."""

import logging
import re
import traceback

# A long, unbroken piece of an address.
_TOKEN = re.compile(r"(?<=[/=])[\w:%-]{20,}")
_DATABASE_MODULES = ("django.db", "psycopg2", "sqlite3")


class DiscreetFormatter(logging.Formatter):
    """Keeps every frame and type of an error, but not a text that may quote what was sent."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record.message = _TOKEN.sub("[hidden]", record.getMessage())
        record.asctime = self.formatTime(record)
        lines = [self.formatMessage(record)]
        method = getattr(getattr(record, "request", None), "method", "GET")
        for error in _causes(record.exc_info[1] if record.exc_info else None):
            lines.append("Traceback (most recent call last):")
            lines += (frame.rstrip() for frame in traceback.format_tb(error.__traceback__))
            text = _text_of(error, has_form_data=method not in ("GET", "HEAD"))
            lines.append(f"{type(error).__module__}.{type(error).__qualname__}: {text}")
        return "\n".join(lines)


def _causes(error: BaseException | None) -> list[BaseException]:
    """The error and those that led to it, the first of them first."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.insert(0, error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return chain


def _text_of(error: BaseException, *, has_form_data: bool) -> str:
    if has_form_data:
        return "(text left out, as it may quote the form)"
    text = str(error)
    if type(error).__module__.startswith(_DATABASE_MODULES):
        text = text.partition("\n")[0]  # the later lines quote the statement or the row
    return _TOKEN.sub("[hidden]", text)
