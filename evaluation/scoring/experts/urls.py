from django.urls import path

from evaluation.scoring.experts import expert_pages, office_pages

PANEL = "scoring/experts/<int:panel_id>/"
EXPERT = "scoring/experts/seats/<int:expert_id>/"

urlpatterns = [
    path("scoring/experts/", office_pages.panel_list, name="panels"),
    path("scoring/experts/new/<int:questionnaire_id>/", office_pages.new_panel, name="panel-new"),
    path(PANEL, office_pages.panel_page, name="panel"),
    path(PANEL + "invite/", office_pages.invite, name="panel-invite"),
    path(PANEL + "invite/outside/", office_pages.invite_outsider, name="panel-invite-outsider"),
    path(PANEL + "matrix/<int:number>/", office_pages.matrix_page, name="panel-matrix"),
    path(PANEL + "adopt/", office_pages.adopt, name="panel-adopt"),
    path(PANEL + "close/", office_pages.set_closed, {"closed": True}, name="panel-close"),
    path(PANEL + "reopen/", office_pages.set_closed, {"closed": False}, name="panel-reopen"),
    path(PANEL + "delete/", office_pages.delete_panel, name="panel-delete"),
    path(EXPERT + "link/", office_pages.renew_link, name="expert-link"),
    path(EXPERT + "remove/", office_pages.remove_expert, name="expert-remove"),
    path("judgements/", expert_pages.my_judgements, name="my-judgements"),
    path("judgements/<int:expert_id>/", expert_pages.judgements, name="judgements"),
    path("judgements/<int:expert_id>/<int:number>/", expert_pages.judgements, name="compare"),
    path("expert/<slug:secret>/", expert_pages.guest_judgements, name="guest-judgements"),
    path("expert/<slug:secret>/<int:number>/", expert_pages.guest_judgements, name="guest-compare"),
]
