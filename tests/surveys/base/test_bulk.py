import pytest
from django.db import IntegrityError, transaction
from hypothesis import example, given
from hypothesis import strategies as st

from surveys.base.bulk import insert_rows
from surveys.roster.models import Person

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=20)


@pytest.mark.django_db
@given(st.lists(TEXT, max_size=5))
@example(["\\N", "", "a\tb\nc\r\\", "\\.", "张伟"])
def test_any_text_is_stored_as_given_and_other_fields_get_their_defaults(names):
    with transaction.atomic():
        rows = [(f"n{n}", name, None, True) for n, name in enumerate(names)]
        insert_rows(Person, ["number", "name", "department_id", "is_student"], rows)
        stored = Person.objects.order_by("pk")
        assert [(p.number, p.name, p.department, p.is_student) for p in stored] == rows
        assert all(person.is_active and not person.is_admin for person in stored)
        transaction.set_rollback(True)


@pytest.mark.django_db
def test_a_broken_constraint_is_djangos_error():
    with pytest.raises(IntegrityError):
        insert_rows(Person, ["number", "name"], [("1", "a"), ("1", "b")])
