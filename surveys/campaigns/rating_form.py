"""The questions of a rating form: reading what was posted, and drawing them, filled or blank."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language, ngettext

from models_engine.scales import MISSING, Wording
from surveys.base.errors import Refused
from surveys.base.sheets import to_number
from surveys.campaigns.ballot_box import Ballot, plain_text
from surveys.campaigns.casting import MAX_COMMENT_LENGTH
from surveys.indicators.checking import MOST_BUTTONS, outline
from surveys.indicators.layout import Indicator, Layout
from surveys.indicators.models import frozen_layout


@dataclass(repr=False)
class RatingForm:
    layout: Layout
    codes: list[int | None] = field(default_factory=list)  # per question; None if unanswered
    comments: list[str] = field(default_factory=list)

    @classmethod
    def from_post(cls, layout: Layout, post: QueryDict) -> Self:
        offered = {name: code for code, name in enumerate(_values(layout))}
        if layout.allows_not_applicable:
            offered["na"] = MISSING
        given = {name: values[-1] for name, values in post.lists()}  # quicker on missing names
        posted = (
            given.get(f"na{n}") or given.get(f"q{n}", "") for n in range(len(layout.questions))
        )
        codes = [offered.get(text if text in offered else _plain_number(text)) for text in posted]
        comments = [plain_text(given.get(f"c{n}", "")) for n in range(len(layout.prompts))]
        return cls(layout, codes, comments)

    def ballot(self) -> Ballot:
        if missing := self.codes.count(None):
            raise Refused(
                ngettext(
                    "%(count)s question still needs an answer. Nothing has been counted yet.",
                    "%(count)s questions still need an answer. Nothing has been counted yet.",
                    missing,
                )
                % {"count": missing}
            )
        answers = bytes(code for code in self.codes if code is not None)
        return Ballot(answers, tuple(self.comments))

    def render(self) -> SafeString:
        layout = self.layout
        values = _values(layout)
        value_of = dict(enumerate(values)) | {MISSING: "na"}
        first_missing = self.codes.index(None) if None in self.codes else None
        questions = []
        for n, (headings, item) in enumerate(_with_headings(layout)):
            code = self.codes[n] if self.codes else None
            questions.append(
                {
                    "index": n,
                    "headings": headings,
                    "wording": item.wording,
                    "is_overall": item is layout.overall,
                    "value": "" if code is None else value_of[code],
                    "missing": bool(self.codes) and code is None,
                    "focus": n == first_missing,
                }
            )
        labels = [option.label for option in layout.scale.options]
        context = {
            "questions": questions,
            "options": list(zip(values, labels, strict=True))[::-1],
            "numeric": len(values) > MOST_BUTTONS,
            "lowest": values[0],
            "highest": values[-1],
            "allows_not_applicable": layout.allows_not_applicable,
            "prompts": zip(
                layout.prompts, self.comments or [""] * len(layout.prompts), strict=True
            ),
            "max_comment_length": MAX_COMMENT_LENGTH,
        }
        # Indentation would be a third of the page, on a phone's connection.
        html = render_to_string("student/questions.html", context)
        return SafeString(html if self.comments else " ".join(html.split()))


def blank_questions(questionnaire_id: int) -> SafeString:
    return _blank_questions(questionnaire_id, get_language())


@lru_cache(maxsize=256)
def _blank_questions(questionnaire_id: int, language: str) -> SafeString:
    return RatingForm(frozen_layout(questionnaire_id)).render()


def _values(layout: Layout) -> list[str]:
    """What the form posts for each option: its points."""
    return [f"{points:g}" for points in layout.scale.points]


def _plain_number(typed: str) -> str:
    """A browser posts 85 as it was typed, which may be 085 or 85.0."""
    number = to_number(typed.strip())
    return "" if number is None else f"{number:.12g}"


def _with_headings(layout: Layout) -> list[tuple[list[Wording], Indicator]]:
    """Each question, with the names of the groups that begin at it."""
    rows: list[tuple[list[Wording], Indicator]] = []
    headings = []
    for _place, node in outline(layout.indicators):
        if node.children:
            headings.append(node.wording)
        else:
            rows.append((headings, node))
            headings = []
    return [*rows, ([], layout.overall)] if layout.overall else rows
