from django.urls import path

from evaluation.reports.comments import views as comments
from evaluation.reports.office import appeals, archives, publishing
from evaluation.reports.teacher import views as teacher

CAMPAIGN = "campaigns/<int:campaign_id>"

urlpatterns = [
    path("reports/", teacher.my_reports, name="my-reports"),
    path("reports/<int:result_id>/", teacher.report_page, name="report"),
    path("reports/<int:result_id>/pdf/", teacher.report_pdf, name="report-pdf"),
    path("reports/<int:result_id>/reply/", teacher.reply, name="report-reply"),
    path("reports/<int:result_id>/appeal/", teacher.appeal, name="report-appeal"),
    path("reports/dossier/<int:person_id>/", teacher.dossier_page, name="dossier"),
    path("reports/dossier/<int:person_id>/pdf/", teacher.dossier_pdf, name="dossier-pdf"),
    path("results/<int:run_id>/zip/", archives.archive_page, name="report-archive"),
    path("jobs/<int:job_id>/zip/", archives.archive_file, name="report-archive-file"),
    path("appeals/", appeals.appeal_list, name="appeals"),
    path("appeals/<int:appeal_id>/", appeals.appeal_page, name="appeal"),
    path(f"{CAMPAIGN}/publish/", publishing.publish_page, name="campaign-publish"),
    path(
        f"{CAMPAIGN}/publish/<int:publication_id>/withdraw/",
        publishing.withdraw,
        name="publication-withdraw",
    ),
    path(f"{CAMPAIGN}/comments/", comments.queue, name="campaign-comments"),
    path(f"{CAMPAIGN}/comments/words/", comments.word_list, name="held-words"),
    path(f"{CAMPAIGN}/comments/release/", comments.release_clear, name="comments-release"),
    path(f"{CAMPAIGN}/comments/<int:comment_id>/", comments.decide, name="comment-decide"),
]
