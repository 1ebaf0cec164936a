"""Made-up ratings like real ones: top-heavy, correlated, and often one answer throughout."""

import numpy as np
from django.db import connection, transaction
from django.utils import timezone
from numpy.typing import NDArray

from evaluation.site.demo import words
from evaluation.site.demo.university import University
from models_engine.scales import MISSING
from surveys.campaigns.ballot_box import pack_answers, with_comments
from surveys.campaigns.models import Assignment, Campaign, Invitation, RaterGroup
from surveys.indicators.layout import Layout
from surveys.indicators.models import Questionnaire, frozen_layout


class Raters:
    def __init__(self, university: University) -> None:
        self.university = university
        self.random = random = university.random
        # In steps of the scale. A teacher keeps their level and their strengths from term to term.
        count = len(university.teachers)
        department = random.normal(0, 0.1, len(university.departments))
        levels = 0.3 - random.gamma(2, 0.36, count) + np.resize(department, count)
        self.level = dict(zip(university.teachers, levels, strict=True))
        self.strengths = dict(
            zip(university.teachers, random.normal(0, 0.18, (count, 64)), strict=True)
        )

    def ballots(self, layout: Layout, teacher: int, count: int) -> NDArray[np.uint8]:
        random, width, top = self.random, len(layout.items), len(layout.scale.options) - 1
        mood = (
            top + self.level[teacher] + random.normal(0, 0.12) + random.normal(0, 0.6, (count, 1))
        )
        thoughtful = random.random((count, 1)) > 0.2
        felt = mood + thoughtful * (
            self.strengths[teacher][:width] + random.normal(0, 0.45, (count, width))
        )
        if layout.overall:  # the weakest point weighs on it more than the average does
            overall = 0.75 * felt.mean(axis=1) + 0.25 * felt.min(axis=1) + 0.15
            felt = np.column_stack(
                [felt, overall + thoughtful[:, 0] * random.normal(0, 0.25, count)]
            )
        codes: NDArray[np.uint8] = felt.round().clip(0, top).astype(np.uint8)
        codes[:, 1:width][random.random((count, width - 1)) < 0.01] = MISSING
        return codes

    def comments(self, count: int) -> str:
        share, language = self.university.size.comment_share, self.university.language
        return with_comments(
            "",
            (
                (prompt, texts[n].pick(language))
                for prompt, texts in enumerate((words.PRAISE, words.ADVICE))
                for n in self.random.integers(len(texts), size=self.random.binomial(count, share))
            ),
        )

    @transaction.atomic
    def vote(self, campaign: Campaign, turnout: float, abstaining: int | None = None) -> None:
        """Fill an open campaign's empty boxes at once, spending an invitation for each ballot."""
        waiting: dict[int, list[int]] = {}
        invitations = Invitation.objects.filter(box__campaign=campaign).exclude(student=abstaining)
        for pk, box in invitations.order_by("pk").values_list("pk", "box_id"):
            waiting.setdefault(box, []).append(pk)
        used, rows = [], []
        boxes = campaign.boxes.order_by("pk")
        for box, questionnaire, teacher in boxes.values_list(
            "pk", "questionnaire_id", "teaching__teacher_id"
        ):
            rate = self.random.beta(9 * turnout, 9 * (1 - turnout))
            voters = [pk for pk in waiting.get(box, []) if self.random.random() < rate]
            ballots = self.ballots(frozen_layout(questionnaire), teacher, len(voters))
            used += voters
            rows.append(
                (len(voters), pack_answers(map(bytes, ballots)), self.comments(len(voters)), box)
            )
        for start in range(0, len(used), 10_000):
            spent = Invitation.objects.filter(pk__in=used[start : start + 10_000])
            spent.update(state=Invitation.State.USED)
        with connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE campaigns_ballotbox SET ballots = %s, answers = %s, comments = %s"
                " WHERE id = %s",
                rows,
            )

    def visit(self, campaign: Campaign, questionnaire: Questionnaire, *, finish: bool) -> None:
        """Send the supervisor to every twelfth teaching, and if `finish`, have them rate it."""
        width, language = len(questionnaire.layout.questions), self.university.language
        boxes = campaign.boxes.order_by("pk").values_list("teaching_id", "teaching__teacher_id")
        visits = []
        for teaching, teacher in list(boxes)[::12]:
            visit = Assignment(
                campaign=campaign,
                teaching_id=teaching,
                rater=self.university.observer,
                group=RaterGroup.SUPERVISOR,
            )
            if finish:
                marks = self.random.normal(89 + 12 * self.level[teacher], 4, width).clip(0, 100)
                visit.questionnaire, visit.submitted_at = questionnaire, timezone.now()
                visit.answers = bytes(marks.astype(np.uint8))
                visit.comments = [words.PRAISE[teacher % len(words.PRAISE)].pick(language)]
            visits.append(visit)
        Assignment.objects.bulk_create(visits)
