from django.urls import path

from evaluation.scoring.pages import campaign_policy, policies, runs, trials, voidings

POLICY = "scoring/policies/<int:policy_id>/"
CAMPAIGN = "campaigns/<int:campaign_id>/"
VOIDING = CAMPAIGN + "voided/<int:teaching_id>/"

urlpatterns = [
    path("scoring/", policies.policy_list, name="policies"),
    path("scoring/policies/new/", policies.new_policy, name="policy-new"),
    path("scoring/policies/standard/default/", policies.set_default, name="standard-default"),
    path(POLICY, policies.policy_page, name="policy"),
    path(POLICY + "edit/", policies.edit_policy, name="policy-edit"),
    path(POLICY + "default/", policies.set_default, name="policy-default"),
    path(
        POLICY + "questionnaires/<int:questionnaire_id>/",
        policies.edit_specifics,
        name="policy-questionnaire",
    ),
    path(CAMPAIGN + "policy/", campaign_policy.campaign_policy, name="campaign-policy"),
    path(CAMPAIGN + "runs/", runs.campaign_runs, name="campaign-runs"),
    path(CAMPAIGN + "voided/", voidings.voidings, name="campaign-voidings"),
    path(VOIDING, voidings.change_voiding, name="teaching-void"),
    path(VOIDING + "restore/", voidings.change_voiding, {"restore": True}, name="teaching-restore"),
    path("campaigns/runs/<int:run_id>/try/", trials.new_trial, name="trial-new"),
    path("campaigns/trials/<int:run_id>/", trials.trial_page, name="trial"),
]
