"""The office's queue of comments."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from evaluation.reports.comments import bulk, moderation, patterns
from evaluation.reports.comments.listing import Listing, matching
from evaluation.reports.comments.screening import screen_batch
from evaluation.reports.comments.words import held_words, read_word_list, set_held_words
from surveys.base.errors import Refused
from surveys.base.forms import form_page
from surveys.base.paging import query_id, query_text
from surveys.campaigns.models import Campaign, Comment
from surveys.indicators.models import frozen_layout
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Department, Role

State = Comment.State
STATES = (State.HELD, State.CLEAR, State.NEW, State.RELEASED, State.HIDDEN)
REASONS = {
    patterns.CONTACT: gettext_lazy("Contact details or a long number"),
    patterns.CLASSMATE: gettext_lazy("A classmate's name or ID"),
    patterns.WORD: gettext_lazy("A listed word"),
}


@allow(Role.OFFICE)
def queue(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=campaign_id)
    is_closed = campaign.state == Campaign.State.CLOSED
    if request.method == "POST" and is_closed:
        screen_batch(moderation.comments_to_moderate(campaign, request.user))
        return redirect("campaign-comments", campaign_id)
    if not campaign.answers_seen:  # merely opening the tab must not end the chance to reopen
        context = {"campaign": campaign, "is_closed": is_closed}
        return render(request, "office/comments/start.html", context)

    wanted = matching(campaign, query_text(request), query_id(request, "department"))
    listing = Listing(moderation.comments_to_moderate(campaign, request.user), wanted)
    counts, state = listing.counts, query_text(request, "state")
    waiting = [each for each in STATES if each in moderation.UNDECIDED and counts[each]]
    if state not in STATES:
        state = waiting[0] if waiting else State.HELD
    page, shown = listing.page(request, state)
    rows = [
        (
            comment,
            frozen_layout(comment.box.questionnaire_id).prompts[comment.prompt],
            [REASONS[code] for code in comment.held_for.split()],
        )
        for comment in shown
    ]
    return render(
        request,
        "office/comments/queue.html",
        {
            "campaign": campaign,
            "state": state,
            "states": [(each.value, each.label, counts[each]) for each in STATES],
            "counts": counts,
            "waiting": waiting,
            "page": page,
            "rows": rows,
            "departments": Department.objects.only("name"),
            "teaches": campaign.boxes.filter(teaching__teacher=request.user).exists(),
        },
    )


def _seen_campaign(campaign_id: int) -> Campaign:
    return get_object_or_404(Campaign, pk=campaign_id, answers_seen=True)


@allow(Role.OFFICE)
@require_POST
def decide(request: SignedInRequest, campaign_id: int, comment_id: int) -> HttpResponse:
    comments = moderation.comments_to_moderate(_seen_campaign(campaign_id), request.user)
    comment, error = get_object_or_404(comments, pk=comment_id), ""
    try:
        match request.POST.get("action"):
            case "release":
                moderation.release_comment(comment, request.user)
            case "hide":
                moderation.hide_comment(comment, request.user)
            case "redact":
                moderation.redact_comment(comment, request.POST.get("text", ""), request.user)
            case _:
                raise Http404
    except Refused as refusal:
        error = str(refusal)
    if request.headers.get("Accept") == "application/json":
        text = comment.redacted or comment.text
        return JsonResponse({"error": error, "state": comment.get_state_display(), "text": text})
    if error:
        messages.error(request, error)
    return redirect(reverse("campaign-comments", args=[campaign_id], query=request.GET))


@allow(Role.OFFICE)
@require_POST
def release_clear(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = _seen_campaign(campaign_id)
    if bulk.is_slow_to_release(campaign, request.user):
        return redirect("job", bulk.start_release(campaign, request.user).pk)
    messages.success(request, bulk.released(bulk.release_clear_comments(campaign, request.user)))
    return redirect("campaign-comments", campaign_id)


class WordsForm(forms.Form):
    words = forms.CharField(
        label=gettext_lazy("Words and phrases, one on each line"),
        help_text=gettext_lazy(
            "Capitals do not matter. Chinese matches anywhere; other words match only whole."
        ),
        widget=forms.Textarea({"rows": 16}),
        required=False,
    )


@allow(Role.OFFICE)
def word_list(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=campaign_id)
    back = reverse("campaign-comments", args=[campaign_id])

    def save(words: str) -> str:
        entries = read_word_list(words)
        if bulk.is_slow_to_screen_again():
            return reverse("job", args=[bulk.start_word_change(entries, campaign, request.user).pk])
        set_held_words(entries, request.user)
        messages.success(request, _("The list is saved."))
        return back

    intro = _(
        "A comment with one of these is held for review. The list serves every campaign. When it "
        "changes, comments that are not yet released or hidden are screened again."
    )
    initial = {"words": "\n".join(held_words())}
    return form_page(
        request, WordsForm, save, initial=initial, title=_("Words to hold"), intro=intro, back=back
    )
