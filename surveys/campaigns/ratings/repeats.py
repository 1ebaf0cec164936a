"""Catching ballots that have been imported before."""

from collections import Counter
from collections.abc import Iterable

from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.campaigns.models import BallotBox, Campaign
from surveys.roster.importing.matching import code_key
from surveys.roster.models import Person, Section, Term

_NO_COINCIDENCE = 8  # different ballots in common; two classes may well both give all fives


def refuse_same_file(fingerprint: str) -> None:
    if earlier := Campaign.objects.filter(fingerprint=fingerprint).first():
        raise Refused(
            _("These ballots have already been imported, as the campaign “%(name)s”.")
            % {"name": earlier.name}
        )


def earlier_imports(term: Term, pairs: Iterable[tuple[Person, Section]]) -> list[str]:
    """Warnings. Other ballots for the same teachings may be a second survey, or a misreading."""
    wanted = {(teacher.pk, section.pk) for teacher, section in pairs}
    boxes = BallotBox.objects.filter(imported__gt=0, campaign__term=term.pk or 0)
    rows = boxes.values_list("campaign__name", "teaching__teacher", "teaching__section")
    message = _(
        "The campaign “%(name)s” already has imported ratings of some of these teachings. "
        "If it came from the same survey, delete it first."
    )
    names = {name for name, teacher, section in rows if (teacher, section) in wanted}
    return [message % {"name": name} for name in sorted(names)]


def refuse_overlap(teachings: list[tuple[Person, Section, list[bytes]]]) -> None:
    """Catch a later export of the same survey, a part of it, or the same with other key columns."""
    offered = {(one.pk, code_key(where.code)): ballots for one, where, ballots in teachings}
    boxes = BallotBox.objects.filter(
        imported__gt=0, teaching__teacher__in={teacher for teacher, _code in offered if teacher}
    )
    compared: Counter[int] = Counter()
    repeated: Counter[int] = Counter()
    variety: Counter[int] = Counter()
    for campaign, teacher, code, count, packed in boxes.values_list(
        "campaign", "teaching__teacher", "teaching__section__code", "ballots", "answers"
    ).iterator():
        new = offered.get((teacher, code_key(code)), [])
        width, packed = len(packed) // count, bytes(packed)
        if not new or len(new[0]) != width:
            continue
        common = Counter(new) & Counter(packed[n : n + width] for n in range(0, len(packed), width))
        compared[campaign] += (fewer := min(count, len(new)))
        if common.total() == fewer:
            repeated[campaign] += fewer
            variety[campaign] += len(common)
    for campaign, count in repeated.items():
        if variety[campaign] >= _NO_COINCIDENCE and count >= 0.9 * compared[campaign]:
            raise Refused(
                _(
                    "%(count)s of these ballots have already been imported, as the campaign "
                    "“%(name)s”. Delete that import, or take its rows out of the file."
                )
                % {"count": count, "name": Campaign.objects.get(pk=campaign).name}
            )
