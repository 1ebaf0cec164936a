"""The office's home page."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from itertools import takewhile
from typing import Any

from django.db.models import Count, Exists, OuterRef
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from evaluation.reports.appeals import appeals_to_answer
from evaluation.reports.dashboards.next_steps import Appeals, standing_of
from evaluation.reports.models import Appeal, Publication
from evaluation.reports.visibility import runs_visible_to
from surveys.base.models import Job
from surveys.base.paging import query_id
from surveys.campaigns.models import Campaign
from surveys.campaigns.response_rates import add_up, boxes_visible_to, department_rates
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Person, Role, Term

FAILURES_SHOWN_FOR = timedelta(days=14)
UPHELD_SHOWN_FOR = timedelta(days=30)  # some need no correction
OTHERS_SHOWN = 6
OVERDUE_SHOWN = 3


def _in_view(campaigns: Sequence[Any], asked: int | None) -> tuple[Term | None, Campaign | None]:
    """The campaign asked for; else the one being rated; else wherever the newest term stands."""
    if asked is not None:
        chosen = [campaign for campaign in campaigns if campaign.pk == asked]
        if not chosen:
            raise Http404
    else:
        chosen = [campaign for campaign in campaigns if campaign.state == Campaign.State.OPEN]
        chosen += [campaign for campaign in campaigns if campaign.in_newest_term]
    return (chosen[0].term, chosen[0]) if chosen else (Term.objects.first(), None)


def _overdue(campaigns: Sequence[Any]) -> list[Campaign]:
    """Closed and not published, latest first. A later publication means that one was let go."""
    closed = [campaign for campaign in campaigns if campaign.state == Campaign.State.CLOSED]
    closed.sort(key=lambda campaign: campaign.closed_at or campaign.closes_at, reverse=True)
    return list(takewhile(lambda campaign: not campaign.is_published, closed))


def _appeals(person: Person) -> tuple[Counter[int], Counter[int]]:
    """How many are waiting in each campaign, and how many were upheld against each run."""
    waiting, upheld = Counter[int](), Counter[int]()
    groups = appeals_to_answer(person).values_list(
        "state", "result__analysis__run", "result__analysis__run__campaign"
    )
    for state, run, campaign, count in groups.annotate(Count("pk")):
        if state == Appeal.State.WAITING:
            waiting[campaign] += count
        elif state == Appeal.State.UPHELD:
            upheld[run] += count
    return waiting, upheld


def _lately_upheld(person: Person, apart_from: Campaign | None) -> int:
    """And not corrected since. Appeals often run on into the next term."""
    later = Publication.objects.filter(
        campaign=OuterRef("result__analysis__run__campaign"),
        version__gt=OuterRef("result__analysis__run__publication__version"),
    )
    since = timezone.now() - UPHELD_SHOWN_FOR
    upheld = appeals_to_answer(person).filter(state=Appeal.State.UPHELD, answered_at__gte=since)
    return upheld.exclude(result__analysis__run__campaign=apart_from).filter(~Exists(later)).count()


@allow(Role.OFFICE)
def office_home(request: SignedInRequest) -> HttpResponse:
    finished = runs_visible_to(request.user)
    campaigns = list(
        Campaign.objects.select_related("term").annotate(
            is_published=Exists(Publication.objects.filter(campaign=OuterRef("pk"))),
            has_run=Exists(finished.filter(campaign=OuterRef("pk"))),
            in_newest_term=~Exists(Term.objects.filter(pk__gt=OuterRef("term"))),
        )
    )
    term, campaign = _in_view(campaigns, query_id(request, "campaign"))
    context: dict[str, object] = {"term": term, "campaign": campaign}
    if campaign and campaign.has_opened:
        rates = department_rates(boxes_visible_to(request.user, campaign))
        rates.sort(key=lambda department: department.totals.rate or 0)
        context |= {"rates": rates, "totals": add_up(rates)}
    if "HX-Request" in request.headers:
        return render(request, "office/home/rates.html", context)

    waiting, upheld = _appeals(request.user)
    appeals = Appeals(waiting[campaign.pk] if campaign else 0, upheld)
    since = timezone.now() - FAILURES_SHOWN_FOR
    others = [other for other in campaigns if other != campaign]
    context |= {
        "standing": standing_of(term, campaign, appeals),
        "appeals": waiting.total(),
        "upheld": _lately_upheld(request.user, campaign) if upheld else 0,
        "failures": Job.objects.filter(state=Job.State.FAILED, finished_at__gte=since).count(),
        "overdue": [other for other in _overdue(campaigns) if other != campaign][:OVERDUE_SHOWN],
        "others": sorted(others, key=lambda other: other.is_published)[:OTHERS_SHOWN],
    }
    return render(request, "office/home/home.html", context)
