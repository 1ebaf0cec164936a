from django.urls import include, path

from evaluation.site.demo.views import sign_in_as
from evaluation.site.health import healthz
from evaluation.site.views import failures, home, jobs, system

handler400 = failures.bad_request
handler500 = failures.server_error

urlpatterns = [
    # First, because addresses are tried in order and nearly every request is a student's.
    path("rate/", include("surveys.campaigns.student.urls")),
    path("", home.home, name="home"),
    path("healthz", healthz, name="healthz"),
    path("language/", home.switch_language, name="language"),
    path("jobs/<int:job_id>/", jobs.job_page, name="job"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="job-cancel"),
    path("jobs/<int:job_id>/retry/", jobs.retry, name="job-retry"),
    path("jobs/<int:job_id>/file/", jobs.job_file, name="job-file"),
    path("system/", jobs.job_list, name="jobs"),
    path("system/mail/", system.outbox, name="outbox"),
    path("system/mail/retry/", system.retry_mail, name="outbox-retry"),
    path("system/audit/", system.audit_trail, name="audit"),
    path("system/university/", system.campus_details, name="campus"),
    path("demo/sign-in/", sign_in_as, name="demo-sign-in"),
    path("system/api/", include("evaluation.site.api.pages")),
    path("api/v1/", include("evaluation.site.api.urls")),
    path("", include("surveys.roster.sign_in.urls")),
    path("", include("surveys.roster.urls")),
    path("", include("surveys.indicators.urls")),
    path("", include("surveys.campaigns.rosters.urls")),
    path("", include("surveys.campaigns.ratings.urls")),
    path("", include("surveys.campaigns.urls")),
    path("", include("evaluation.scoring.urls")),
    path("", include("evaluation.scoring.experts.urls")),
    path("", include("evaluation.reports.urls")),
    path("", include("evaluation.reports.dashboards.urls")),
    path("", include("evaluation.reports.runs.urls")),
    path("", include("evaluation.reports.studies.urls")),
]
