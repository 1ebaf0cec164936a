"""The list and rating form of supervisors, peers and teachers who rate themselves."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters

from surveys.base.paging import page_of
from surveys.campaigns.models import Campaign
from surveys.campaigns.named_ratings import boxes_rated_by, find_task, give_rating, tasks_of
from surveys.campaigns.office.requests import matching, teaching_words
from surveys.campaigns.rating_form import RatingForm
from surveys.campaigns.rating_page import RatingPage, hand_back, not_on_the_list
from surveys.indicators.models import frozen_layout
from surveys.roster.access import SignedInRequest, allow, public
from surveys.roster.models import Role


@allow(Role.OBSERVER, Role.TEACHER)
def my_assignments(request: SignedInRequest) -> HttpResponse:
    rater, searched = request.user, matching(request, *teaching_words("teaching__"))
    unsealed = tasks_of(rater, searched, sealed=False)
    to_do = [task.box.pk for task in unsealed if task.is_open and not task.given]
    page = page_of(request, to_do + boxes_rated_by(rater, searched))
    shown = {task.box.pk: task for task in tasks_of(rater, pk__in=list(page))}
    page.object_list = [shown[box] for box in page if box in shown]
    context = {
        "left": len(to_do),
        "page": page,
        "classroom_campaigns": Campaign.objects.filter(
            state=Campaign.State.OPEN, boxes__teaching__teacher=rater
        ).distinct(),
    }
    return render(request, "observer/list.html", context)


@public  # sign-in and CSRF are checked here: see `rating_page`
@csrf_exempt
@sensitive_post_parameters()
def observe(request: HttpRequest, box_id: int) -> HttpResponseBase:
    return _observe(request, box_id) if request.user.is_authenticated else hand_back(request)


@allow(Role.OBSERVER, Role.TEACHER)
def _observe(request: SignedInRequest, box_id: int) -> HttpResponse:
    task = find_task(request.user, box_id)
    if task is None:
        return not_on_the_list(request, "my-assignments")
    page = RatingPage(request, "observer/rate.html", task.questionnaire_id, {"task": task})
    if request.method == "POST":
        teacher = str(task.box.teaching.teacher)
        refused = page.submit(partial(give_rating, request.user, box_id), teacher)
        return refused or redirect("my-assignments")
    if task.given:
        layout = frozen_layout(task.questionnaire_id)
        return page.show(RatingForm(layout, list(bytes(task.given.answers)), task.given.comments))
    if task.is_open:
        return page.show()
    messages.info(request, _("This evaluation is not open."))
    return redirect("my-assignments")
