from datetime import timedelta

from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from evaluation.reports.appeals import answer_appeal
from evaluation.reports.comments.moderation import release_comment
from evaluation.reports.models import Appeal, Publication
from evaluation.reports.publishing import publish_run
from evaluation.scoring.models import TeachingResult
from evaluation.scoring.runs import start_run
from evaluation.scoring.voiding import void_teaching
from surveys.base.models import Job
from surveys.campaigns.lifecycle import close_campaign, open_campaign
from surveys.campaigns.models import Campaign, Comment
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Term
from tests.cast import make_person, work_off
from tests.evaluation.reports.dashboards.scored import ballots, run_again, score, words


def next_action(client):
    step = client.get(reverse("office-home")).context["standing"].next
    return step and step.action


def test_an_empty_site_starts_with_the_roster(client_of):
    page = client_of(make_person("clerk", is_office=True)).get(reverse("office-home"))
    assert page.context["standing"].next.address == reverse("roster-import")


def test_the_next_step_follows_a_whole_term(cast, client_of, django_assert_max_num_queries):
    office, definition = client_of(cast.office), cast.questionnaire.definition
    Campaign.objects.all().delete()
    Questionnaire.objects.all().delete()
    assert next_action(office) == "Make a questionnaire"
    cast.questionnaire = Questionnaire.objects.create(name="Lectures", definition=definition)
    assert next_action(office) == "Plan a campaign"
    cast.campaign = cast.add_campaign("End of term")
    assert next_action(office) == "Check and open"
    cast.open()
    cast.vote(cast.teaching, ballots(4, 4, 4, 4, 3))
    assert next_action(office) == "Remind students, or close"
    close_campaign(cast.campaign, cast.office)
    comment = Comment.objects.create(box=cast.box(), prompt=0, text="Clear slides")
    assert next_action(office) == "Run the models"
    run = start_run(cast.campaign, cast.office)
    assert next_action(office) == "Follow it"
    work_off()
    assert next_action(office) == "Review the comments"
    release_comment(comment, cast.office)
    run.refresh_from_db()
    assert next_action(office) == "Publish"
    publish_run(run, cast.office)
    with django_assert_max_num_queries(15):
        assert next_action(office) == "See the appeals"
    appeal = Appeal.objects.create(result=TeachingResult.objects.first(), grounds="Wrong class")
    assert next_action(office) == "Answer the appeals"
    answer_appeal(appeal, "Quite so.", cast.office, upheld=True)
    assert "1 appeal was upheld, and no correction" in office.get(reverse("office-home")).text
    Publication.objects.update(appeals_until=F("visible_from"))
    assert next_action(office) is None
    Term.objects.create(name="2027 spring")
    assert next_action(office) == "Import the roster"
    assert "1 appeal was upheld, and no correction" in office.get(reverse("office-home")).text
    cast.term = Term.objects.first()
    cast.add_teaching("MA102-01", cast.teacher)
    assert f"?like={cast.campaign.pk}" in office.get(reverse("office-home")).text


def test_a_voiding_sends_the_office_back_to_the_run(cast, client_of):
    score(cast)
    void_teaching(cast.campaign, cast.teaching, "Wrong teacher", cast.office)
    assert next_action(client_of(cast.office)) == "Run the models"
    run_again(cast)
    assert next_action(client_of(cast.office)) == "Publish"


def test_live_rates_and_failed_jobs_show(cast, client_of):
    cast.open()
    cast.vote(cast.teaching, ballots(4, 4, 4))
    Job.objects.create(kind="score-campaign", state="failed", finished_at=timezone.now())
    office = client_of(cast.office)
    text = words(office.get(reverse("office-home")))
    assert "Arts 0 0% Mathematics 3 25%" in text
    assert "1 job has failed" in text
    cast.vote(cast.teaching, ballots(1))
    part = office.get(reverse("office-home"), headers={"HX-Request": "true"}).text
    assert "33%" in part and "<html" not in part
    assert office.get(reverse("office-home"), {"campaign": 0}).status_code == 404
    assert client_of(cast.head).get(reverse("office-home")).status_code == 404


def test_an_earlier_campaign_is_offered_until_it_is_published(cast, client_of):
    def home():
        return words(office.get(reverse("office-home")))

    office, earlier = client_of(cast.office), cast.campaign
    cast.open()
    close_campaign(earlier, cast.office)
    open_campaign(cast.add_campaign("Resits"), cast.office)
    assert "End of term This campaign has closed, and waits for its run. Run the models" in home()
    run = run_again(cast)
    assert "End of term This campaign is scored, and waits to be published." in home()
    publish_run(run, cast.office)
    assert "waits" not in home()


def test_an_older_run_published_as_a_correction_is_the_one_that_counts(cast, client_of):
    older = score(cast)
    run_again(cast, publish=True)
    date = timezone.now() + timedelta(days=3)
    publish_run(older, cast.office, reason="The wrong run.", visible_from=date)
    assert next_action(client_of(cast.office)) == "See the publication"
