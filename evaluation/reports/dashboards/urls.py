from django.urls import path

from evaluation.reports.dashboards import home, views

urlpatterns = [
    path("overview/", home.office_home, name="office-home"),
    path("results/", views.run_list, name="dashboards"),
    path("results/<int:run_id>/", views.dashboard, name="dashboard"),
    path("results/<int:run_id>/teachings/", views.teachings, name="dashboard-teachings"),
    path("results/<int:run_id>/teachers/", views.teachers, name="dashboard-teachers"),
    path("results/<int:run_id>/workbook/", views.workbook, name="dashboard-workbook"),
    path("results/<int:run_id>/summary/", views.summary, name="dashboard-summary"),
]
