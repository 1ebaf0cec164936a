"""The mapper's choices, and what it shows of a file: headers and counts, never a row."""

from dataclasses import dataclass, replace
from typing import Any

from django.http import QueryDict
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from models_engine.scales import MISSING, SCALES, Scale
from surveys.base.column_memory import recall_mapping, remember_mapping
from surveys.base.errors import Refused
from surveys.base.sheets import Table
from surveys.campaigns.ratings.upload import Upload
from surveys.indicators.checking import MOST_BUTTONS
from surveys.indicators.models import Questionnaire
from surveys.indicators.ratings_file import Mapping, answer_key, guess_mapping
from surveys.indicators.ratings_file.headers import question_text
from surveys.indicators.scale_titles import scale_titles

PURPOSE = "ratings"
SINGLE_ROLES = ("teacher", "teacher_name", "section", "course", "department", "overall")
MOST_ANSWERS_SHOWN = 40
_DIRECTIONS = {"best": True, "worst": False}
_ANSWER = "answer:"


def role_titles() -> dict[str, str]:
    return {
        "": _("Not kept"),
        "items": _("Rating"),
        "overall": _("Overall rating"),
        "comments": _("Comment"),
        "teacher": _("Teacher (ID or name)"),
        "teacher_name": _("Teacher's name, beside the ID"),
        "section": _("Section"),
        "course": _("Course"),
        "department": _("Department"),
    }


@dataclass(frozen=True, repr=False)
class Mapper:
    table: Table
    roles: dict[str, str]  # header → a key of `role_titles`
    target: str  # a preset scale's name, or a questionnaire's id
    questionnaire: Questionnaire | None
    one_is_best: bool | None
    overrides: dict[str, int]
    is_remembered: bool = False

    @property
    def scale(self) -> Scale | None:
        if self.questionnaire:
            return self.questionnaire.layout.scale
        return SCALES[self.target] if self.target in scale_titles() else None

    def columns(self, *roles: str) -> tuple[str, ...]:
        return tuple(header for header, role in self.roles.items() if role in roles)

    def mapping(self) -> Mapping:
        single: dict[str, Any] = {}
        for role in SINGLE_ROLES:
            single[role], *others = self.columns(role) or ("",)
            if others:
                raise Refused(
                    _("Only one column can be “%(role)s”.") % {"role": role_titles()[role]}
                )
        single["section"] = single["section"] or single["course"]
        single["teacher"] = single["teacher"] or single["teacher_name"]
        return Mapping(
            self.columns("items"),
            comments=self.columns("comments"),
            scale="" if self.questionnaire or not self.scale else self.target,
            one_is_best=self.one_is_best,
            overrides=self.overrides,
            **single,
        )

    def remember(self) -> None:
        # What was read as no answer may be anything that a student typed, even a name.
        overrides = {text: code for text, code in self.overrides.items() if code != MISSING}
        mapping = replace(self.mapping(), overrides={} if self.questionnaire else overrides)
        remember_mapping(PURPOSE, self.table.headers, mapping.to_data())

    def column_rows(self) -> list[dict[str, Any]]:
        return [
            {
                "header": header,
                "wording": question_text(self.table, header),
                "role": role,
                "different": sum(map(bool, self.table.distinct(header)[0])),
            }
            for header, role in self.roles.items()
        ]

    def answers(self) -> dict[str, Any] | None:
        """How each different answer is read."""
        scale, rated = self.scale, self.columns("items", "overall")
        if scale is None or not rated:
            return None
        key = answer_key(self.table, rated, scale, self.one_is_best, self.overrides)
        options = {code: _option_title(scale, code) for code in range(len(scale.options))[::-1]}
        options[MISSING] = _("No answer")
        answers = list(key.answers)
        if len(answers) > MOST_ANSWERS_SHOWN:
            # An override that is not on the page would not be sent back.
            answers.sort(key=lambda a: (a.text not in self.overrides, a.code is not None, -a.count))
        rows = [
            {
                "text": answer.text,
                "count": answer.count,
                "reading": "" if answer.code is None else options[answer.code],
                "override": self.overrides.get(answer.text),
                "can_change": 0 < len(answer.text) <= 80
                and (len(scale.options) <= MOST_BUTTONS or not answer.text.isdecimal()),
            }
            for answer in answers[:MOST_ANSWERS_SHOWN]
        ]
        return {"key": key, "rows": rows, "more": len(answers) - len(rows), "options": options}


def _option_title(scale: Scale, code: int) -> str:
    option = scale.options[code]
    label, points = option.label.pick(get_language()), f"{option.points:g}"
    return label if label == points else f"{label} ({points})"


def mapper_for(upload: Upload, post: QueryDict) -> Mapper:
    """As posted or, for a file that is new to the page, as remembered or guessed."""
    return _as_posted(upload.table, post) if upload.is_mapped else _proposed(upload.table)


def _proposed(table: Table) -> Mapper:
    remembered = recall_mapping(PURPOSE, table.headers)
    mapping = Mapping.from_data(remembered) if remembered else guess_mapping(table)
    roles = dict.fromkeys(table.headers, "")
    roles |= dict.fromkeys(mapping.items, "items") | dict.fromkeys(mapping.comments, "comments")
    roles |= {column: role for role in SINGLE_ROLES if (column := getattr(mapping, role))}
    return Mapper(
        table, roles, mapping.scale, None, mapping.one_is_best, mapping.overrides, bool(remembered)
    )


def _as_posted(table: Table, post: QueryDict) -> Mapper:
    known = role_titles()
    posted = {header: post.get(f"column{n}", "") for n, header in enumerate(table.headers)}
    roles = {header: role if role in known else "" for header, role in posted.items()}
    target = post.get("target", "")[:18]
    questionnaire = Questionnaire.objects.filter(pk=target).first() if target.isdecimal() else None
    mapper = Mapper(
        table, roles, target, questionnaire, _DIRECTIONS.get(post.get("one_is", "")), {}
    )
    if mapper.scale is None or post.get("answers_for") != target:
        return mapper
    codes = {str(code): code for code in (*range(len(mapper.scale.options)), MISSING)}
    overrides = {
        name.removeprefix(_ANSWER): codes[value]
        for name, value in post.dict().items()
        if name.startswith(_ANSWER) and isinstance(value, str) and value in codes
    }
    return replace(mapper, overrides=overrides)
