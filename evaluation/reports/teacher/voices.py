"""What people wrote about a teaching: students' comments, named ratings and the reply."""

from collections import defaultdict
from collections.abc import Collection

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from evaluation.reports.models import Reply
from evaluation.reports.teacher.report import NamedRating, Remark
from evaluation.scoring.models import Run
from evaluation.scoring.wording import rater_names
from models_engine.scales import MISSING
from surveys.campaigns.models import Assignment, Comment
from surveys.indicators.models import frozen_layout


def released_comments(run: Run, teachings: Collection[int]) -> dict[int, list[Remark]]:
    released = Comment.objects.filter(
        box__campaign=run.campaign_id, box__teaching__in=teachings, state=Comment.State.RELEASED
    )
    remarks, language = defaultdict(list), get_language()
    for teaching, questionnaire, prompt, text, redacted in released.order_by(
        "prompt", "pk"
    ).values_list("box__teaching", "box__questionnaire", "prompt", "text", "redacted"):
        asked = frozen_layout(questionnaire).prompts[prompt].pick(language)
        remarks[teaching].append(Remark(asked, redacted or text, bool(redacted)))
    return remarks


def named_ratings(run: Run, teachings: Collection[int]) -> dict[int, list[NamedRating]]:
    """Those that the run knew of, so that a published report gains none."""
    given = Assignment.objects.filter(
        campaign=run.campaign_id, teaching__in=teachings, submitted_at__lte=run.created_at
    )
    ratings, language = defaultdict(list), get_language()
    for rating in given.select_related("rater").order_by("-group", "submitted_at", "pk"):
        assert rating.questionnaire_id and rating.submitted_at
        layout = frozen_layout(rating.questionnaire_id)
        answers = [
            (
                question.wording.pick(language) or question.code,
                _("Not applicable")
                if code == MISSING
                else layout.scale.options[code].label.pick(language),
            )
            for question, code in zip(layout.questions, bytes(rating.answers), strict=True)
        ]
        comments = [
            (prompt.pick(language), text)
            for prompt, text in zip(layout.prompts, rating.comments, strict=False)
            if text
        ]
        group = rater_names()[rating.group]
        ratings[rating.teaching_id].append(
            NamedRating(group, str(rating.rater), rating.submitted_at, answers, comments)
        )
    return ratings


def replies(run: Run, teachings: Collection[int]) -> dict[int, Reply]:
    written = Reply.objects.filter(campaign=run.campaign_id, teaching__in=teachings)
    return {reply.teaching_id: reply for reply in written}
