"""Taking the cast from ballots to published reports."""

import io

from django.urls import reverse
from pypdf import PdfReader

from evaluation.reports.publishing import publish_run
from evaluation.scoring.campaign_policy import choose_policy
from evaluation.scoring.models import TeachingResult
from evaluation.scoring.policies import create_policy
from evaluation.scoring.runs import start_run
from models_engine.rules import ModelSettings
from surveys.base.attempts import work_on
from surveys.campaigns.lifecycle import close_campaign

#: Item means 4.83, 4.00, 3.50 and 4.33: with equal weights, 4.17.
BALLOTS = [
    [4, 3, 2, 3, 3],
    [4, 3, 3, 4, 4],
    [4, 2, 2, 3, 3],
    [4, 4, 4, 4, 4],
    [3, 3, 1, 3, 2],
    [4, 3, 3, 3, 3],
]


def rate(cast, comments=(), colleague_comments=(), close=True):
    """The teacher scores 4.17, the colleague 2.75 and the outsider 3.25."""
    cast.open()
    cast.vote(cast.teaching, BALLOTS, comments)
    cast.vote(cast.colleague_teaching, [[2, 2, 2, 1, 2]] * 6, colleague_comments)
    cast.vote(cast.outsider_teaching, [[2, 2, 2, 3, 2]] * 6)
    if close:
        close_campaign(cast.campaign, cast.office)


def run(cast, learners=False):
    started = start_run(cast.campaign, cast.office, ModelSettings(learners=learners))
    work_on(started.job_id)
    started.refresh_from_db()
    return started


def publish(cast, **options):
    return publish_run(run(cast), cast.office, **options)


def change_rules(cast, **rules):
    policy = create_policy(f"Rules {sorted(rules)}", rules, cast.office)
    choose_policy(cast.campaign, policy, cast.office, "The senate decided so.")


def result_of(publication, teaching):
    return TeachingResult.objects.get(analysis__run=publication.run, teaching=teaching)


def page(client, route, *args):
    response = client.get(reverse(route, args=args))
    assert response.status_code == 200
    return response.content.decode()


def words_in(pdf):
    return " ".join(" ".join(p.extract_text() for p in PdfReader(io.BytesIO(pdf)).pages).split())


def pdf(client, route, pk, **query):
    return words_in(client.get(reverse(route, args=[pk]), query).getvalue())
