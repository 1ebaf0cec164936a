"""The worker's side of a run."""

from dataclasses import replace
from functools import partial

from django.urls import reverse
from django.utils import timezone
from threadpoolctl import threadpool_limits

from evaluation.scoring.loading import load_study
from evaluation.scoring.models import Analysis, Run
from evaluation.scoring.rules import student_rules
from evaluation.scoring.storing import Prepared, prepare_rows
from evaluation.scoring.wording import refusing_engine_errors, stage_names
from models_engine import ModelSettings, score_study
from models_engine.pipeline import Progress
from surveys.base.attempts import Attempt
from surveys.indicators.models import Questionnaire


def score_campaign(attempt: Attempt) -> None:
    run = Run.objects.select_related("campaign", "policy").get(job=attempt.job)
    in_use = Questionnaire.objects.filter(pk__in=run.campaign.boxes.values("questionnaire"))
    questionnaires, stages = list(in_use.order_by("pk")), stage_names()

    def report(done: int, fraction: float, stage: str) -> None:
        attempt.progress(0.9 * (done + fraction) / len(questionnaires), stages[stage])

    # More threads would only fight with other workers, and add up floats in another order.
    with threadpool_limits(limits=1), refusing_engine_errors():
        analyses = [_analyse(run, q, partial(report, n)) for n, q in enumerate(questionnaires)]
    with attempt.finishing() as outcome:
        for analysis in analyses:
            analysis.store()
        Run.objects.filter(pk=run.pk).update(finished_at=timezone.now())
        outcome["url"] = reverse("trial" if run.trial else "dashboard", args=[run.pk])


def _analyse(run: Run, questionnaire: Questionnaire, progress: Progress) -> Prepared:
    progress(0, "reading")
    rules = student_rules(run.policy, questionnaire, run.campaign.threshold)
    rules = replace(rules, official=run.trial_official or rules.official)
    settings = ModelSettings.from_data(run.settings)
    if run.reuses_id:
        lender = Analysis.objects.filter(run=run.reuses_id, questionnaire=questionnaire)
        settings = replace(settings, trained=lender.values_list("trained", flat=True).first())
    loaded = load_study(run, questionnaire, rules)
    result = score_study(loaded.study, rules, settings, progress)
    return prepare_rows(run, questionnaire, rules, loaded, result)
