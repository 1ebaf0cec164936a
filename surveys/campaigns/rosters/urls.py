from django.urls import path

from surveys.campaigns.rosters.views import departments, imports, sections, sign_offs, terms

urlpatterns = [
    path("roster/", terms.term_list, name="terms"),
    path("roster/terms/new/", terms.term_form, name="term-new"),
    path("roster/terms/<int:term_id>/", terms.term_page, name="term"),
    path("roster/terms/<int:term_id>/rename/", terms.term_form, name="term-edit"),
    path("roster/terms/<int:term_id>/delete/", terms.term_delete, name="term-delete"),
    path("roster/terms/<int:term_id>/add/", sections.section_new, name="section-new"),
    path("roster/terms/<int:term_id>/sign-offs/", sign_offs.term_sign_offs, name="term-sign-offs"),
    path("roster/sections/<int:section_id>/", sections.section_page, name="section"),
    path("roster/sections/<int:section_id>/edit/", sections.section_edit, name="section-edit"),
    path("roster/sections/<int:section_id>/merge/", sections.section_merge, name="section-merge"),
    path(
        "roster/sections/<int:section_id>/change/", sections.section_change, name="section-change"
    ),
    path(
        "roster/sections/<int:section_id>/delete/", sections.section_delete, name="section-delete"
    ),
    path("roster/import/", imports.upload, name="roster-import"),
    path("roster/import/template/", imports.template, name="roster-template"),
    path("roster/import/<uuid:preview_id>/", imports.preview_page, name="roster-preview"),
    path("roster/departments/", departments.department_list, name="departments"),
    path("roster/departments/new/", departments.department_form, name="department-new"),
    path("roster/departments/<int:department_id>/", departments.department_form, name="department"),
    path(
        "roster/departments/<int:department_id>/delete/",
        departments.department_delete,
        name="department-delete",
    ),
    path("sign-off/", sign_offs.my_sign_offs, name="sign-offs"),
    path("sign-off/<int:term_id>/<int:department_id>/", sign_offs.list_to_sign, name="sign-off"),
]
