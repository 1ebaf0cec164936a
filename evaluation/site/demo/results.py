"""What the made-up office and teachers did with the ratings."""

from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from evaluation.reports.appeals import answer_appeal, make_appeal
from evaluation.reports.comments.bulk import release_clear_comments
from evaluation.reports.comments.screening import screen_comments
from evaluation.reports.models import Appeal, Publication
from evaluation.reports.publishing import publish_run
from evaluation.reports.replies import write_reply
from evaluation.scoring.campaign_policy import make_default
from evaluation.scoring.experts.adoption import adopt_weights
from evaluation.scoring.experts.judging import type_matrix
from evaluation.scoring.experts.panels import invite_person, open_panel
from evaluation.scoring.models import CampaignPolicy, Policy, Run, TeachingResult
from evaluation.scoring.policies import create_policy
from evaluation.scoring.runs import start_run
from evaluation.scoring.voiding import void_teaching
from evaluation.site.demo import words
from evaluation.site.demo.university import University
from models_engine.study import ROOT
from surveys.base.attempts import work_on
from surveys.campaigns.models import Campaign
from surveys.indicators.models import Questionnaire

MATRICES = ("1 1/2 1\n2 1 2\n1 1/2 1", "1 1/3 1/2\n3 1 2\n2 1/2 1", "1 1/2 1/2\n2 1 1\n2 1 1")


class Office:
    def __init__(self, university: University) -> None:
        self.university, self.language = university, university.language
        self.clerk = university.office

    def agree_on_policy(self, questionnaire: Questionnaire) -> None:
        """Experts weigh a questionnaire's three groups, years before the first campaign."""
        panel = open_panel(questionnaire, [ROOT], self.clerk)
        for n, matrix in enumerate(MATRICES):
            type_matrix(panel, words.person_name(7100 + n, self.language), ROOT, matrix, self.clerk)
        invite_person(panel, self.university.observer, self.clerk)
        policy = create_policy(words.POLICY.pick(self.language), {}, self.clerk)
        make_default(adopt_weights(panel, policy, self.clerk), self.clerk)
        rules = {"rater_weights": {"student": 80, "supervisor": 20}, "trim": 0.05, "quotas": [0.3]}
        create_policy(words.PROPOSAL.pick(self.language), rules, self.clerk)
        long_ago = timezone.now() - timedelta(days=3650)
        Policy.objects.update(created_at=long_ago)
        CampaignPolicy.objects.update(at=long_ago)

    def run(self, campaign: Campaign, reuses: Run | None = None) -> Run:
        run = start_run(campaign, self.clerk, reuses=reuses)
        assert run.job_id
        work_on(run.job_id)
        return Run.objects.get(pk=run.pk)

    def publish(self, campaign: Campaign, reason: str = "", reuses: Run | None = None) -> Run:
        run = self.run(campaign, reuses)
        screen_comments(campaign)
        release_clear_comments(campaign, self.clerk)
        publish_run(run, self.clerk, reason=reason)
        return run

    def correct_after_appeal(self, run: Run) -> Run:
        """One appeal is upheld and corrected, another awaits its answer, and a teacher replies."""
        mistaken = self._scored(run).order_by("score")[0]
        appeal = make_appeal(mistaken, words.WRONG_TEACHER.pick(self.language), mistaken.teacher)
        reason = words.CORRECTION.pick(self.language)
        void_teaching(run.campaign, mistaken.teaching, reason, self.clerk)
        corrected = self.publish(run.campaign, reason)
        answer_appeal(appeal, reason, self.clerk, upheld=True)
        lowest = self._scored(corrected).order_by("score")[0]
        make_appeal(lowest, words.ROOM_CHANGED.pick(self.language), lowest.teacher)
        own = self._scored(corrected).filter(teacher=self.university.teachers[0])[0]
        write_reply(own, words.PLAN.pick(self.language), own.teacher)
        return corrected

    @staticmethod
    def _scored(run: Run) -> QuerySet[TeachingResult]:
        return TeachingResult.objects.filter(analysis__run=run, status=TeachingResult.Status.SCORED)

    def backdate(self, campaign: Campaign, *, keep_appeals_open: bool = False) -> None:
        """Move a campaign's publications to three weeks after its deadline."""
        shift = timezone.now() - campaign.closes_at - timedelta(days=21)
        campaign.runs.update(
            created_at=F("created_at") - shift, finished_at=F("finished_at") - shift
        )
        publications = Publication.objects.filter(campaign=campaign)
        publications.update(
            announced=True,
            created_at=F("created_at") - shift,
            visible_from=F("visible_from") - shift,
        )
        answered = Appeal.objects.filter(result__analysis__run__campaign=campaign)
        answered.exclude(answered_at=None).update(
            made_at=F("made_at") - shift, answered_at=F("answered_at") - shift
        )
        if not keep_appeals_open:
            publications.update(appeals_until=F("appeals_until") - shift)
