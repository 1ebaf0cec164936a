"""Catching ballots that have been imported before."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db.models import Q
from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.campaigns.models import BallotBox, Campaign
from surveys.campaigns.ratings.batch import Batch
from surveys.indicators.ratings_file.ballots import mirror_of
from surveys.roster.importing.matching import code_key
from surveys.roster.models import Person, Section, Term

_NO_COINCIDENCE = 8  # different ballots in common; two classes may well both give all fives

Offered = list[tuple[Person, Section, list[bytes]]]
#: An imported box's campaign and answers, and the ballots of each teaching that it may be.
Earlier = list[tuple[int, bytes, list[list[bytes]]]]


class OppositeReading(Refused):
    def __init__(self, earlier: Campaign) -> None:
        super().__init__(
            _(
                "These ballots have already been imported, as the campaign “%(name)s”, but with "
                "the scale read from its other end. Only one of the two readings can be right."
            )
            % {"name": earlier.name}
        )


def refuse_same_file(batch: Batch) -> None:
    if earlier := Campaign.objects.filter(fingerprint=batch.fingerprint).first():
        raise Refused(
            _("These ballots have already been imported, as the campaign “%(name)s”.")
            % {"name": earlier.name}
        )
    _refuse_opposite(batch, Campaign.objects.filter(fingerprint=batch.mirrored_fingerprint).first())


def _refuse_opposite(batch: Batch, earlier: Campaign | None) -> None:
    # A misreading mostly shows in a run's scores, when that import can no longer be deleted.
    if earlier and not batch.destination.corrects_direction:
        raise OppositeReading(earlier)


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


def refuse_overlap(batch: Batch, teachings: Offered) -> None:
    """Catch a later export of the same survey, a part of it, or the same with other key columns."""
    pairs = _earlier_ballots(teachings)
    if repeat := _repeated(pairs, None):
        raise Refused(
            _(
                "%(count)s of these ballots have already been imported, as the campaign "
                "“%(name)s”. Delete that import, or take its rows out of the file."
            )
            % {"name": repeat[0].name, "count": repeat[1]}
        )
    if repeat := _repeated(pairs, mirror_of(batch.layout.scale)):
        _refuse_opposite(batch, repeat[0])


def _earlier_ballots(teachings: Offered) -> Earlier:
    offered = defaultdict(list)  # several, where each of a teacher's courses has a section 01
    for person, section, ballots in teachings:
        # By name too, since each file that only numbers its teachers gets stand-ins of its own.
        for who in (person.pk, person.name) if ballots else ():
            offered[who, code_key(section.code)].append(ballots)
    boxes = BallotBox.objects.filter(
        Q(teaching__teacher__in={one.pk for one, *_rest in teachings if one.pk})
        | Q(teaching__teacher__name__in={one.name for one, *_rest in teachings if not one.pk}),
        imported__gt=0,
    )
    teaching = ("teaching__teacher", "teaching__teacher__name", "teaching__section__code")
    pairs = []
    for campaign, count, packed, teacher, name, code in boxes.values_list(
        "campaign", "ballots", "answers", *teaching
    ).iterator():
        new = offered.get((teacher, code_key(code))) or offered.get((name, code_key(code)))
        if new and len(new[0][0]) * count == len(packed):
            pairs.append((campaign, bytes(packed), new))
    return pairs


def _repeated(pairs: Earlier, table: bytes | None) -> tuple[Campaign, int] | None:
    """The campaign that has these ballots once its answers are put through `table`; how many."""
    compared: Counter[int] = Counter()
    repeated: Counter[int] = Counter()
    variety: Counter[int] = Counter()
    for campaign, stored, candidates in pairs:
        width, packed = len(candidates[0][0]), stored.translate(table)
        old = Counter(packed[n : n + width] for n in range(0, len(packed), width))
        overlaps = [(Counter(new) & old, min(old.total(), len(new))) for new in candidates]
        common, fewer = max(overlaps, key=lambda one: (one[0].total() == one[1], one[0].total()))
        compared[campaign] += fewer
        if common.total() == fewer:
            repeated[campaign] += fewer
            variety[campaign] += len(common)
    for campaign, count in repeated.items():
        if variety[campaign] >= _NO_COINCIDENCE and count >= 0.9 * compared[campaign]:
            return Campaign.objects.get(pk=campaign), count
    return None
