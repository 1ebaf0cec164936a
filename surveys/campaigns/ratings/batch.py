"""All that is kept of a ratings file: its sorted ballots, and where they are to go."""

import json
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Self

from django.utils.translation import gettext as _

from models_engine.scales import SCALES
from surveys.base.errors import Refused
from surveys.base.sheets import Table, fold
from surveys.campaigns.models.campaigns import USUAL_THRESHOLD
from surveys.campaigns.ratings.questions import fit_questionnaire, layout_from_headers
from surveys.indicators.layout import Layout
from surveys.indicators.models import Questionnaire
from surveys.indicators.ratings_file import Ballots, Mapping, read_ballots
from surveys.indicators.ratings_file.headers import BOOKKEEPING


@dataclass(frozen=True)
class Destination:
    term: str
    name: str = ""  # the campaign's; by default the term's
    threshold: int = USUAL_THRESHOLD
    ended_on: str = ""  # an ISO date, which places the campaign in trends; by default today
    department: str = ""  # of new sections for which the file names none
    teachers_are: str = ""  # "ids" or "names"; by default judged from the values and the roster
    corrects_direction: bool = False  # an earlier import read this file the wrong way round


@dataclass(frozen=True, eq=False)
class Batch:
    destination: Destination
    mapping: Mapping  # its columns are in the order of the layout's questions
    layout: Layout
    questionnaire_id: int | None  # if the office chose one
    ballots: Ballots  # keys: teacher, section, and the course if the file has one

    @cached_property
    def fingerprint(self) -> str:
        return self.ballots.fingerprint()

    @cached_property
    def mirrored_fingerprint(self) -> str:
        return self.ballots.mirrored(self.layout.scale).fingerprint()

    def to_bytes(self) -> bytes:
        parts = (self.mapping.to_data(), self.layout.to_data(), self.ballots.to_data())
        return json.dumps([asdict(self.destination), self.questionnaire_id, *parts]).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        destination, questionnaire_id, mapping, layout, ballots = json.loads(content)
        return cls(
            Destination(**destination),
            Mapping.from_data(mapping),
            Layout.from_data(layout),
            questionnaire_id,
            Ballots.from_data(ballots),
        )


def read_batch(
    table: Table,
    mapping: Mapping,
    destination: Destination,
    questionnaire: Questionnaire | None = None,
) -> Batch:
    """Read the mapped columns, onto `questionnaire` or onto one made from their headers."""
    if not (mapping.teacher and mapping.section):
        raise Refused(_("Choose the columns that name the teacher and the section."))
    if not mapping.items:
        raise Refused(_("Choose at least one column of ratings."))
    for column in mapping.comments:
        if fold(column) in BOOKKEEPING:
            raise Refused(
                _("The column “%(name)s” could tell who answered, so it is not kept as comments.")
                % {"name": column}
            )
    if questionnaire:
        layout = questionnaire.layout
        mapping, prompts = fit_questionnaire(table, mapping, layout)
    elif mapping.scale in SCALES:
        layout, mapping = layout_from_headers(table, mapping, SCALES[mapping.scale])
        prompts = list(range(len(layout.prompts)))
    else:
        raise Refused(_("Choose the scale that the answers are on."))

    # The course is part of the key, since every course may have a section 01.
    group = [mapping.teacher, mapping.section, *filter(None, [mapping.course])]
    ballots = read_ballots(table, mapping, layout.scale, group).without_blanks()
    comments = [sorted((prompts[at], text) for at, text in some) for some in ballots.comments]
    return Batch(
        destination,
        replace(mapping, overrides={}),  # they quote cells, and have done their work
        layout,
        questionnaire.pk if questionnaire else None,
        replace(ballots, comments=comments),
    )
