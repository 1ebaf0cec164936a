from django.urls import include, path

from surveys.campaigns.launching import schedule_campaign, unschedule_campaign
from surveys.campaigns.mailings import send_reminders
from surveys.campaigns.observer import views as observer
from surveys.campaigns.office import arrangements, campaigns, observers, preview, progress, steps

one_campaign = [
    path("", campaigns.summary, name="campaign"),
    path("edit/", campaigns.edit, name="campaign-edit"),
    path("delete/", steps.delete, name="campaign-delete"),
    path("schedule/", steps.take, {"step": schedule_campaign}, name="campaign-schedule"),
    path("unschedule/", steps.take, {"step": unschedule_campaign}, name="campaign-unschedule"),
    path("open/", steps.open_now, name="campaign-open"),
    path("remind/", steps.take, {"step": send_reminders}, name="campaign-remind"),
    path("close/", steps.close, name="campaign-close"),
    path("reopen/", steps.reopen, name="campaign-reopen"),
    path("questionnaires/", arrangements.questionnaires, name="campaign-questionnaires"),
    path("dates/", arrangements.windows, name="campaign-windows"),
    path("dates/add/", arrangements.add_windows, name="campaign-window-add"),
    path("dates/<int:section_id>/remove/", arrangements.drop_window, name="campaign-window-remove"),
    path("observers/", observers.assignments, name="campaign-observers"),
    path("observers/assign/", observers.assign, name="campaign-assign"),
    path("observers/<int:assignment_id>/withdraw/", observers.withdraw, name="campaign-unassign"),
    path("responses/", progress.rates, name="campaign-rates"),
    path("finished/", progress.completion, name="campaign-completion"),
    path("finished/export/", progress.export_completion, name="campaign-completion-export"),
    path("code/", progress.qr_code, name="campaign-qr"),
]

urlpatterns = [
    path("campaigns/", campaigns.campaign_list, name="campaigns"),
    path("campaigns/new/", campaigns.new, name="campaign-new"),
    path("campaigns/<int:campaign_id>/", include(one_campaign)),
    path(
        "questionnaires/<int:questionnaire_id>/preview/",
        preview.preview_page,
        name="questionnaire-preview",
    ),
    path("response-rates/", progress.heads_rates, name="response-rates"),
    path("observe/", observer.my_assignments, name="my-assignments"),
    path("observe/<int:box_id>/", observer.observe, name="observe"),
]
