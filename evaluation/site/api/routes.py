"""The API's addresses, each with its view in `views/` and its route's name."""

from functools import cache

from django.utils.module_loading import import_string

from surveys.roster.access import View

ROUTES = (
    ("", "account.Root", "api-root"),
    ("rosters/", "rosters.Rosters", "api-rosters"),
    ("terms/", "terms.Terms", "api-terms"),
    ("terms/<int:term_id>/teachings/", "terms.Teachings", "api-teachings"),
    ("departments/", "terms.Departments", "api-departments"),
    ("questionnaires/", "questionnaires.Questionnaires", "api-questionnaires"),
    (
        "questionnaires/<int:questionnaire_id>/",
        "questionnaires.OneQuestionnaire",
        "api-questionnaire",
    ),
    ("policies/", "policies.Policies", "api-policies"),
    ("policies/<int:policy_id>/", "policies.OnePolicy", "api-policy"),
    ("campaigns/", "campaigns.Campaigns", "api-campaigns"),
    ("campaigns/<int:campaign_id>/", "campaigns.OneCampaign", "api-campaign"),
    ("campaigns/<int:campaign_id>/questionnaires/", "campaigns.Choices", "api-choices"),
    ("campaigns/<int:campaign_id>/policy/", "policies.PolicyOfCampaign", "api-campaign-policy"),
    ("campaigns/<int:campaign_id>/windows/", "windows.Windows", "api-windows"),
    ("campaigns/<int:campaign_id>/windows/<int:section_id>/", "windows.OneWindow", "api-window"),
    ("campaigns/<int:campaign_id>/readiness/", "lifecycle.Readiness", "api-readiness"),
    ("campaigns/<int:campaign_id>/schedule/", "lifecycle.Schedule", "api-schedule"),
    ("campaigns/<int:campaign_id>/open/", "lifecycle.Open", "api-open"),
    ("campaigns/<int:campaign_id>/remind/", "lifecycle.Remind", "api-remind"),
    ("campaigns/<int:campaign_id>/close/", "lifecycle.Close", "api-close"),
    ("campaigns/<int:campaign_id>/reopen/", "lifecycle.Reopen", "api-reopen"),
    ("campaigns/<int:campaign_id>/response-rates/", "progress.ResponseRates", "api-rates"),
    ("campaigns/<int:campaign_id>/completion/", "progress.Completion", "api-completion"),
    ("invitations/", "ballots.Invitations", "api-invitations"),
    ("invitations/<int:invitation_id>/", "ballots.OneInvitation", "api-invitation"),
    ("invitations/<int:invitation_id>/ballot/", "ballots.Submit", "api-ballot"),
    ("invitations/<int:invitation_id>/decline/", "ballots.Decline", "api-decline"),
    ("runs/", "runs.Runs", "api-runs"),
    ("runs/<int:run_id>/", "runs.OneRun", "api-run"),
    ("runs/<int:run_id>/cancel/", "runs.CancelRun", "api-run-cancel"),
    ("runs/<int:run_id>/grade-changes/", "results.GradeChanges", "api-grade-changes"),
    ("publications/", "publications.Publications", "api-publications"),
    ("publications/<int:publication_id>/", "publications.OnePublication", "api-publication"),
    ("results/", "results.Results", "api-results"),
    ("reports/<int:result_id>/", "reports.OneReport", "api-report"),
    ("reports/<int:result_id>/pdf/", "reports.ReportPdf", "api-report-pdf"),
    ("appeals/", "appeals.Appeals", "api-appeals"),
    ("jobs/<int:job_id>/", "jobs.OneJob", "api-job"),
    ("jobs/<int:job_id>/cancel/", "jobs.CancelJob", "api-job-cancel"),
    ("jobs/<int:job_id>/retry/", "jobs.RetryJob", "api-job-retry"),
)


@cache
def load_view(name: str, package: str = "evaluation.site.api.views") -> View:
    view: View = import_string(f"{package}.{name}").as_view()
    return view
