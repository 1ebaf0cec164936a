import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import escape

from evaluation.scoring.campaign_policy import policy_of
from evaluation.scoring.models import Policy, Run
from evaluation.scoring.policies import create_policy
from evaluation.scoring.runs import start_trial
from tests.cast import work_off
from tests.evaluation.scoring.terms import (
    MIXED,
    close_with,
    finish,
    more_teachings,
    result,
    run_of,
    use_policy,
)

POLICY = {
    "name": "Senate",
    "official": "shrunken",
    "weighting": "equal",
    "low_response": "ungraded",
    "threshold": "8",
    "min_response_rate": "60",
    "trim": "5",
    "exclude_one_answer": "on",
    "student": "70",
    "supervisor": "30",
    "quota_0": "20",
}


@pytest.fixture
def office(cast, client_of):
    return client_of(cast.office)


def test_the_run_button_starts_one_run_and_the_tab_follows_it(cast, office):
    url = reverse("campaign-runs", args=[cast.campaign.pk])
    assert "once the campaign has closed" in office.get(url).text
    close_with(cast, {cast.teaching: MIXED})
    assert "cannot be reopened" in office.get(url).text
    for _ in range(2):
        page = office.post(url, {"after": 0, "seed": 9, "som": "published"}, follow=True).text
    run = Run.objects.get()
    assert (run.settings["seed"], run.settings["som"]) == (9, "published")
    assert reverse("job-cancel", args=[run.job_id]) in page
    assert "Run the models" not in page
    work_off()
    page = office.get(url).text
    for route, pk in [("dashboard", run.pk), ("run-models", run.pk)]:
        assert reverse(route, args=[pk]) in page
    assert "SOM: As published" in page
    assert 'name="seed" value="9"' in page and "<details open>" in page
    comparison = f"{reverse('run-compare')}?first={run.pk}&second={run_of(cast).pk}"
    assert escape(comparison) in office.get(url).text
    assert office.get(comparison).context["first"] == run


@pytest.mark.parametrize("bad", [{"seed": "-1"}, {"bp": "x"}, {"reuses": "9"}, {"tiers": "1e99"}])
def test_bad_settings_start_no_run(cast, office, bad):
    close_with(cast, {})
    page = office.post(reverse("campaign-runs", args=[cast.campaign.pk]), bad).text
    assert "errorlist" in page
    assert not Run.objects.exists()


def test_a_policy_is_typed_in_percent_and_read_back_in_words(cast, office):
    page = office.post(reverse("policy-new"), POLICY, follow=True).text
    policy = Policy.objects.get()
    assert policy.rules == {
        "official": "shrunken",
        "weighting": "equal",
        "low_response": "ungraded",
        "threshold": 8,
        "min_response_rate": 0.6,
        "trim": 0.05,
        "exclude_one_answer": True,
        "rater_weights": {"student": 0.7, "supervisor": 0.3},
        "quotas": [0.2],
    }
    assert "Students 70% · Supervisors 30%" in page
    assert "Top grade ≤ 20%" in page
    edit = reverse("policy-edit", args=[policy.pk])
    shown = {f.name: f.value() for f in office.get(edit).context["form"] if f.value() is not None}
    assert office.post(edit, shown).url == reverse("policy", args=[policy.pk])
    assert Policy.objects.count() == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"student": "60"}, "add up to 90, not 100"),
        ({"student": "0", "supervisor": "100"}, "must be above 0"),
        ({"quota_0": "", "quota_1": "30"}, "because a lower one has one"),
        ({"trim": "nan"}, "Enter a number"),
    ],
)
def test_a_bad_policy_is_explained_and_not_saved(cast, office, change, message):
    assert message in office.post(reverse("policy-new"), POLICY | change).text
    assert not Policy.objects.exists()


def test_cut_offs_and_weights_are_set_per_questionnaire(cast, office):
    url = reverse("policy-questionnaire", args=[use_policy(cast).pk, cast.questionnaire.pk])
    typed = {f"cutoff_{n}": cutoff for n, cutoff in enumerate([4.8, 4, 3, 2])}
    assert "No weight is given for A2" in office.post(url, typed | {"weight_0": 1}).text
    office.post(url, typed | {f"weight_{n}": n + 1 for n in range(4)})
    page = office.get(reverse("campaign-policy", args=[cast.campaign.pk])).text
    assert "Excellent ≥ 4.8 · Good ≥ 4" in page
    assert "A1 10% · A2 20% · B1 30% · B2 40%" in page


def test_the_policy_tab_asks_for_a_reason_only_after_opening(cast, office):
    url = reverse("campaign-policy", args=[cast.campaign.pk])
    policy = create_policy("Senate", {}, cast.office)
    office.post(url, {"policy": policy.pk})
    cast.open()
    assert "This field is required" in office.post(url, {"policy": ""}).text
    assert policy_of(cast.campaign) == policy
    page = office.post(url, {"policy": "", "reason": "<b>Senate</b>"}, follow=True).text
    assert policy_of(cast.campaign) is None
    assert "&lt;b&gt;Senate" in page


def test_a_teaching_is_found_voided_and_restored(cast, office):
    close_with(cast, {cast.teaching: MIXED})
    run_of(cast)
    args, runs = (
        [cast.campaign.pk, cast.teaching.pk],
        reverse("campaign-runs", args=[cast.campaign.pk]),
    )
    found = office.get(reverse("campaign-voidings", args=args[:1]), {"q": "ma101-01"}).text
    assert reverse("teaching-void", args=args) in found
    page = office.post(reverse("teaching-void", args=args), {"reason": "Swapped"}, follow=True).text
    assert "Swapped" in page
    assert "Run the models again" in office.get(runs).text
    assert result(run_of(cast), cast.teaching).status == "voided"
    office.post(reverse("teaching-restore", args=args), {"reason": "Not swapped"})
    assert result(run_of(cast), cast.teaching).status == "scored"


def test_the_trial_page_lists_changes_with_a_steady_number_of_queries(cast, office):
    close_with(cast, dict.fromkeys(more_teachings(cast, 20), [[0] * 5] + [[4] * 5] * 5))
    policy = create_policy("Trim", {"trim": 0.2}, cast.office)
    office.post(reverse("trial-new", args=[run_of(cast).pk]), {"policy": policy.pk})
    url = finish(Run.objects.get(trial=True)).job.outcome["url"]
    with CaptureQueriesContext(connection) as many:
        page = office.get(url, {"q": "teacher"})
    with CaptureQueriesContext(connection) as one:
        found = office.get(url, {"q": "teacher 7", "direction": "up", "sort": "change"})
    assert (page.text.count("↑"), found.text.count("↑"), len(many)) == (20, 1, len(one))
    assert page.context["differences"] == [("Ballots trimmed at each end", "None", "20%")]


def test_the_trial_page_says_when_a_quota_is_what_lowers_a_grade(cast, office):
    close_with(cast, {cast.teaching: [[4] * 5] * 6})
    policy = create_policy("Quota", {"quotas": [0.2]}, cast.office)
    trial = finish(start_trial(run_of(cast), cast.office, policy))
    assert office.get(reverse("trial", args=[trial.pk])).text.count("Lowered by a quota") == 1


def test_only_the_office_reaches_these_pages(cast, client_of, office):
    policy = use_policy(cast)
    close_with(cast, {cast.teaching: MIXED})
    run = run_of(cast)
    trial, head = finish(start_trial(run, cast.office, None)), client_of(cast.head)
    for route, args in {
        "policies": [],
        "policy-new": [],
        "policy": [policy.pk],
        "policy-edit": [policy.pk],
        "policy-questionnaire": [policy.pk, cast.questionnaire.pk],
        "campaign-policy": [cast.campaign.pk],
        "campaign-runs": [cast.campaign.pk],
        "campaign-voidings": [cast.campaign.pk],
        "teaching-void": [cast.campaign.pk, cast.teaching.pk],
        "trial-new": [run.pk],
        "trial": [trial.pk],
    }.items():
        url = reverse(route, args=args)
        statuses = [r.status_code for r in (office.get(url), head.get(url), head.post(url))]
        assert statuses == [200, 404, 404], route
