from django.urls import path

from surveys.roster.people import slips, views

urlpatterns = [
    path("people/", views.people_list, name="people"),
    path("people/new/", views.new_person, name="person-new"),
    path("people/codes/", slips.codes, name="codes"),
    path("people/codes/cancel/", slips.cancel_all, name="codes-cancel"),
    path("people/<int:person_id>/", views.person_page, name="person"),
    path("people/<int:person_id>/code/", slips.person_code, name="person-code"),
    path("people/<int:person_id>/erase/", views.erase, name="person-erase"),
    path(
        "people/<int:person_id>/deactivate/",
        views.set_active,
        {"active": False},
        name="person-deactivate",
    ),
    path(
        "people/<int:person_id>/reactivate/",
        views.set_active,
        {"active": True},
        name="person-reactivate",
    ),
]
