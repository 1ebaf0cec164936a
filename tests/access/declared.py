"""Who may use each route. A route that is not listed here fails the tests.

An address names objects that belong to `student`, `teacher`, `observer`, `head` and `office`.
Each has a twin, `other_…`, who holds the same role but owns none of them.
"""

OWNERS = ("student", "teacher", "observer", "head", "office")
SIGNED_IN = " ".join([*OWNERS, *(f"other_{role}" for role in OWNERS), "admin"])
OFFICE = "office other_office"
HEADS = "head other_head"
TEACHERS = "teacher other_teacher"

#: Who → the routes, by name, that they and nobody else may read or write.
ACCESS = {
    f"anonymous {SIGNED_IN}": """
        healthz language privacy api-schema api-docs guest-judgements guest-compare
        sign-in sign-in-by-mail sign-in-link sign-in-code sign-out
    """,
    # Off unless the site is a demo, has a sign-on provider, or has no administrator yet.
    "": """
        demo-sign-in sign-in-cas sign-in-cas-return sign-in-oidc sign-in-oidc-return first-admin
        api-nowhere
    """,
    SIGNED_IN: "home account password my-invitations my-judgements api-root api-invitations",
    "student": "rate decline restore api-invitation api-ballot api-decline",
    "observer": "observe",
    f"observer other_observer {TEACHERS}": "my-assignments",
    "teacher": "report-reply report-appeal judgements compare",
    TEACHERS: "my-reports",
    f"teacher head {OFFICE}": "report report-pdf dossier dossier-pdf api-report api-report-pdf",
    f"teacher {OFFICE} admin": "api-token-revoke",
    f"{TEACHERS} {HEADS} {OFFICE}": "campaign-qr api-results",
    f"{TEACHERS} {HEADS} {OFFICE} admin": "api-tokens",
    "head": "report-archive-file job-file",
    f"head {OFFICE}": """
        sign-off dashboard dashboard-teachings dashboard-teachers dashboard-workbook
        dashboard-summary job job-cancel job-retry api-job api-job-cancel api-job-retry
    """,
    f"{HEADS} {OFFICE}": "sign-offs response-rates dashboards report-archive api-rates",
    f"{OFFICE} admin": """
        jobs outbox outbox-retry audit campus codes codes-cancel
        people person person-new person-code person-erase person-deactivate person-reactivate
    """,
    OFFICE: """
        office-home
        terms term term-new term-edit term-delete term-sign-offs
        section section-new section-edit section-merge section-change section-delete
        roster-import roster-template roster-preview
        departments department department-new department-delete
        questionnaires questionnaire questionnaire-new questionnaire-preset questionnaire-edit
        questionnaire-copy questionnaire-delete questionnaire-preview
        ratings-import ratings-delete
        campaigns campaign campaign-new campaign-edit campaign-delete campaign-schedule
        campaign-unschedule campaign-open campaign-remind campaign-close campaign-reopen
        campaign-questionnaires campaign-windows campaign-window-add campaign-window-remove
        campaign-observers campaign-assign campaign-unassign campaign-rates
        campaign-completion campaign-completion-export
        policies policy policy-new policy-edit policy-default policy-questionnaire standard-default
        campaign-policy campaign-runs campaign-voidings teaching-void teaching-restore
        trial trial-new run-models run-compare run-compare-workbook
        panels panel panel-new panel-invite panel-invite-outsider panel-matrix panel-adopt
        panel-close panel-reopen panel-delete expert-link expert-remove
        studies study study-new study-models study-workbook study-delete
        appeals appeal campaign-publish publication-withdraw
        campaign-comments held-words comments-release comment-decide
        api-rosters api-terms api-teachings api-departments api-questionnaires api-questionnaire
        api-campaigns api-campaign api-choices api-windows api-window api-readiness api-schedule
        api-open api-remind api-close api-reopen api-completion
        api-runs api-run api-run-cancel api-publications api-publication
        api-policies api-policy api-campaign-policy api-grade-changes api-appeals
    """,
}

#: Routes that need other objects of `world.py` than their parameters name. "?" adds a query.
OBJECTS = {
    "campaign-qr campaign-unassign campaign-close campaign-window-remove api-window": {
        "campaign_id": "open_campaign"
    },
    "campaign-open campaign-delete campaign-assign campaign-window-add": {"campaign_id": "draft"},
    "ratings-delete": {"campaign_id": "imported"},
    "sign-in-link": {"secret": "sign_in_secret"},
    "expert-link": {"expert_id": "guest"},
    "trial": {"run_id": "trial"},
    "report-archive-file": {"job_id": "archive"},
    "dashboard dashboard-teachings dashboard-teachers dashboard-workbook dashboard-summary": {
        "?department": "department_id"
    },
    "run-compare": {"?first": "first_id", "?second": "second_id"},
}

#: What to post to the routes that answer 404 to an empty form.
FORMS = {
    "questionnaire-preset": "preset=classroom",
    "section-change": "action=leave-out",
    "comment-decide": "action=release",
}
