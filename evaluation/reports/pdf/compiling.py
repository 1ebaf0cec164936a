"""Typst templates to PDF. Users' text travels as JSON, so none of it is ever read as markup."""

import re
import threading
from pathlib import Path
from typing import Any

import orjson
from django.utils.functional import Promise
from django.utils.translation import get_language

from evaluation.reports.pdf import fonts
from surveys.base.errors import Refused

PDF_TYPE = "application/pdf"
ROOT = Path(__file__).resolve().parents[1]

_HAN = re.compile("[\u3400-\u9fff]")
_per_thread = threading.local()  # a compiler serves one document at a time


def compile_pdf(template: str, data: Any, *, tagged: bool = True) -> bytes:
    """Compile a template, named by its path under `evaluation/reports/`.

    `data` is JSON values, dataclasses or lazy translations, in the active language. Tags serve
    screen readers, and make the file twice as large until it is compressed.

    Typst's threads do not survive a fork: never call this in a process that will fork.
    """
    text = orjson.dumps(data, default=_plain).decode()
    if (problem := fonts.chinese_font_problem()) and _HAN.search(text):
        raise Refused(problem)
    if not hasattr(_per_thread, "compiler"):
        from typst import Compiler

        _per_thread.compiler = Compiler(root=ROOT, font_paths=fonts.system_fonts())
    inputs = {
        "data": text,
        "language": get_language()[:2],
        "latin": fonts.installed(fonts.LATIN) or "Libertinus Serif",  # comes with typst
        "chinese": fonts.installed(fonts.CHINESE) or "Libertinus Serif",
    }
    pdf: bytes = _per_thread.compiler.compile(
        ROOT / template, format="pdf", sys_inputs=inputs, pdf_tags=tagged
    )
    return pdf


def _plain(value: Any) -> str:
    if isinstance(value, Promise):
        return str(value)
    raise TypeError(type(value).__name__)
