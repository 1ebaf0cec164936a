"""Everything that `pingjiao check` looks at."""

from collections.abc import Callable, Iterable, Iterator

from evaluation.reports.pdf.fonts import chinese_font_problem
from evaluation.site.checks.boxes import check_boxes
from evaluation.site.checks.findings import FAULT, OK, Finding
from evaluation.site.checks.services import check_broker, check_database, check_mail, check_workers


def check_fonts() -> Iterator[Finding]:
    problem = chinese_font_problem()
    yield Finding(FAULT, problem) if problem else Finding(OK, "A Chinese font is installed.")


CHECKS: dict[str, Callable[[], Iterable[Finding]]] = {
    "database": check_database,
    "boxes": check_boxes,
    "broker": check_broker,
    "workers": check_workers,
    "mail": check_mail,
    "fonts": check_fonts,
}


def check_site() -> Iterator[tuple[str, Finding]]:
    for subject, check in CHECKS.items():
        for finding in check():
            yield subject, finding
