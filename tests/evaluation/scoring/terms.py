"""Closed campaigns with chosen ballots, and their runs."""

import numpy as np
from django.utils import timezone

from evaluation.scoring.campaign_policy import choose_policy
from evaluation.scoring.models import TeachingResult
from evaluation.scoring.policies import create_policy
from evaluation.scoring.runs import start_run
from models_engine.rules import ModelSettings
from surveys.campaigns.ballot_box import pack_answers
from surveys.campaigns.lifecycle import close_campaign
from surveys.indicators.layout import Layout
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Person, Section, Teaching
from tests.cast import item, work_off

ALL_MODELS = ModelSettings()
QUICK = ModelSettings(learners=False)
#: Six ballots on the cast's questionnaire, whose items average 4.25.
MIXED = [[4, 3, 2, 4, 3], [1, 3, 2, 4, 2], [4, 4, 4, 4, 4]] * 2


def flat_layout(scale, items=2):
    return Layout(scale, tuple(item(f"Q{n + 1}") for n in range(items)))


def ask(cast, layout):
    cast.questionnaire.definition = layout.to_data()
    cast.questionnaire.save()


def more_teachings(cast, count):
    """In `maths`, with no students: `fill` gives them ballots."""
    teachers = Person.objects.bulk_create(
        Person(number=f"t{n}", name=f"Teacher {n}", is_teacher=True) for n in range(count)
    )
    sections = Section.objects.bulk_create(
        Section(term=cast.term, code=f"S{n}", course_name=f"Course {n}", department=cast.maths)
        for n in range(count)
    )
    return Teaching.objects.bulk_create(
        Teaching(section=s, teacher=t) for s, t in zip(sections, teachers, strict=True)
    )


def use_policy(cast, reason="", **rules):
    policy = create_policy(f"Policy {rules}"[:200], rules, cast.office)
    choose_policy(cast.campaign, policy, cast.office, reason)
    return policy


def fill(cast, teaching, ballots, invited=None, questionnaire=None):
    campaign = cast.campaign
    campaign.boxes.update_or_create(
        teaching=teaching,
        defaults={
            "questionnaire": questionnaire or cast.questionnaire,
            "opens_at": campaign.opens_at,
            "closes_at": campaign.closes_at,
            "answers": pack_answers(bytes(list(ballot)) for ballot in ballots),
            "ballots": len(ballots),
            "invited": invited or len(ballots),
        },
    )


def close_with(cast, ballots):
    if not cast.campaign.has_opened:
        cast.open()
    for teaching, given in ballots.items():
        fill(cast, teaching, given)
    close_campaign(cast.campaign, cast.office)


def finish(run):
    work_off()
    run.refresh_from_db()
    assert run.job.state == "done", run.job.error
    return run


def run_of(cast, settings=QUICK, **options):
    return finish(start_run(cast.campaign, cast.office, settings, **options))


def result(run, teaching):
    return TeachingResult.objects.get(analysis__run=run, teaching=teaching)


def everything(run):
    """Every stored figure of a run, without the ids that differ from run to run."""

    def values(rows):
        ids = ("id", "analysis_id", "run_id")
        return [{k: v for k, v in row.items() if k not in ids} for row in rows.values()]

    return [
        (
            values(run.analyses.filter(pk=analysis.pk)),
            values(analysis.results.order_by("teaching")),
            values(analysis.departments.order_by("department_id")),
        )
        for analysis in run.analyses.order_by("questionnaire_id")
    ]


def random_term(cast, teachings=12, width=5):
    rng = np.random.default_rng(1)
    return {
        teaching: (rng.normal(3, 0.5) + rng.normal(0, 0.8, (8, width)))
        .round()
        .clip(0, 4)
        .astype(int)
        for teaching in more_teachings(cast, teachings)
    }


def supervise(cast, teaching, layout, codes, group="supervisor", rater=None):
    questionnaire = Questionnaire.objects.create(name=group, definition=layout.to_data())
    return cast.campaign.assignments.create(
        teaching=teaching,
        rater=rater or cast.observer,
        group=group,
        questionnaire=questionnaire,
        answers=bytes(codes),
        submitted_at=timezone.now(),
    )
