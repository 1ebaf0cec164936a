"""How many have answered. Counts only: nothing here reads a ballot or names a student."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Count, FloatField, QuerySet, Sum
from django.db.models.functions import Cast, NullIf

from surveys.base.alphabet import Alphabetical
from surveys.campaigns.models import BallotBox, Campaign, Invitation, Withdrawal
from surveys.roster.access import departments_overseen_by
from surveys.roster.models import Person

DEPARTMENT = "teaching__section__department"
RATE = Cast("ballots", FloatField()) / NullIf("invited", 0, output_field=FloatField())


class Totals(NamedTuple):
    teachings: int = 0
    invited: int = 0
    ballots: int = 0

    @property
    def rate(self) -> float | None:
        """None where nobody was invited, as in an imported campaign."""
        return self.ballots / self.invited if self.invited else None


class DepartmentRate(NamedTuple):
    id: int
    name: str
    totals: Totals


def boxes_visible_to(person: Person, campaign: Campaign) -> QuerySet[BallotBox]:
    """The boxes whose counts this person may see: all for the office, a head's departments."""
    departments = departments_overseen_by(person)
    boxes = BallotBox.objects.filter(campaign=campaign)
    return boxes if departments is None else boxes.filter(**{f"{DEPARTMENT}__in": departments})


def campaign_totals(campaign: Campaign) -> Totals:
    return totals_by_campaign([campaign.pk]).get(campaign.pk, Totals())


def totals_by_campaign(campaign_ids: Iterable[int]) -> dict[int, Totals]:
    rows = (
        BallotBox.objects.filter(campaign__in=campaign_ids)
        .values_list("campaign")
        .annotate(Count("pk"), Sum("invited"), Sum("ballots"))
    )
    return {campaign: Totals(*counts) for campaign, *counts in rows}


def department_rates(boxes: QuerySet[BallotBox]) -> list[DepartmentRate]:
    """By name. A department counts its own sections, not those of departments under it."""
    rows = (
        boxes.values_list(DEPARTMENT, f"{DEPARTMENT}__name")
        .annotate(Count("pk"), Sum("invited"), Sum("ballots"))
        .order_by(Alphabetical(f"{DEPARTMENT}__name"))
    )
    return [DepartmentRate(pk, name, Totals(*counts)) for pk, name, *counts in rows]


def add_up(departments: Iterable[DepartmentRate]) -> Totals:
    return Totals(*map(sum, zip(*(department.totals for department in departments), strict=True)))


def declines_by_box(boxes: QuerySet[BallotBox]) -> dict[int, int]:
    """How many students said "did not teach me", for the boxes where any did."""
    declines: Counter[int] = Counter()
    for rows in (Invitation.objects, Withdrawal.objects):
        declined = rows.filter(box__in=boxes, state=Invitation.State.DECLINED)
        declines.update(declined.values_list("box", flat=True))
    return dict(declines)
