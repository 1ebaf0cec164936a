"""The list and rating form of supervisors, peers and teachers who rate themselves."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters

from surveys.base.errors import Refused
from surveys.base.paging import page_of
from surveys.campaigns.casting import AlreadyAnswered
from surveys.campaigns.handing_back import check_csrf, hand_back, ticket_for
from surveys.campaigns.models import Campaign
from surveys.campaigns.named_ratings import Task, boxes_rated_by, give_rating, tasks_of
from surveys.campaigns.rating_form import RatingForm, blank_questions
from surveys.indicators.models import frozen_layout
from surveys.roster.access import SignedInRequest, allow, public
from surveys.roster.models import Role


@allow(Role.OBSERVER, Role.TEACHER)
def my_assignments(request: SignedInRequest) -> HttpResponse:
    unsealed = tasks_of(request.user, sealed=False)
    to_do = [task.box.pk for task in unsealed if task.is_open and not task.given]
    page = page_of(request, to_do + boxes_rated_by(request.user))
    shown = {task.box.pk: task for task in tasks_of(request.user, pk__in=list(page))}
    page.object_list = [shown[box] for box in page if box in shown]
    context = {
        "left": len(to_do),
        "page": page,
        "classroom_campaigns": Campaign.objects.filter(
            state=Campaign.State.OPEN, boxes__teaching__teacher=request.user
        ).distinct(),
    }
    return render(request, "observer/list.html", context)


@public  # sign-in and CSRF are checked here: see `handing_back`
@csrf_exempt
@sensitive_post_parameters()
def observe(request: HttpRequest, box_id: int) -> HttpResponseBase:
    return _observe(request, box_id) if request.user.is_authenticated else hand_back(request)


@allow(Role.OBSERVER, Role.TEACHER)
def _observe(request: SignedInRequest, box_id: int) -> HttpResponse:
    task = next(iter(tasks_of(request.user, pk=box_id)), None)
    if task is None:
        raise Http404
    if request.method == "POST":
        return _submit(request, task)
    if task.given:
        layout = frozen_layout(task.questionnaire_id)
        given = RatingForm(layout, list(bytes(task.given.answers)), task.given.comments)
        return _form_page(request, task, given.render())
    if not task.is_open:
        messages.info(request, _("This evaluation is not open."))
        return redirect("my-assignments")
    return _form_page(request, task, blank_questions(task.questionnaire_id))


def _form_page(request: HttpRequest, task: Task, questions: str, problem: str = "") -> HttpResponse:
    context = {
        "task": task,
        "ticket": ticket_for(task.questionnaire_id),
        "questions": questions,
        "problem": problem,
    }
    return render(request, "observer/rate.html", context, status=422 if problem else 200)


def _submit(request: SignedInRequest, task: Task) -> HttpResponse:
    form = RatingForm.from_post(frozen_layout(task.questionnaire_id), request.POST)
    try:
        check_csrf(request)
        give_rating(request.user, task.box.pk, form.ballot())
    except AlreadyAnswered as repeat:
        messages.info(request, str(repeat), extra_tags=request.path)
    except Refused as refusal:
        return _form_page(request, task, form.render(), str(refusal))
    else:
        messages.success(
            request,
            _("Thank you. Your rating of %(teacher)s was counted.")
            % {"teacher": task.box.teaching.teacher},
            extra_tags=request.path,  # tells the next page which draft to forget
        )
    return redirect("my-assignments")
