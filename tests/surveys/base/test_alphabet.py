import pytest
from django.urls import reverse

from surveys.base import alphabet
from surveys.base.alphabet import Alphabetical, alphabetical
from surveys.roster.models import Department, Person

IN_ORDER = [
    *("3D Lab", "陈静", "褚明", "李娜", "李志", "黎安", "林安", "邬倩", "闫峰", "曾伟", "翟丽"),
    *("张安", "adams", "Baker", "Émile", "Evans", "Østby", "Zoe"),
]


def test_chinese_goes_by_pinyin_and_the_rest_ignores_case_and_accents():
    assert sorted(sorted(IN_ORDER), key=alphabetical) == IN_ORDER


@pytest.mark.django_db
def test_the_database_gives_the_same_order():
    names = [name for name in IN_ORDER if name != "黎安"]  # ICU tells lí from lǐ by its tone
    Department.objects.bulk_create(Department(name=name) for name in sorted(names))
    assert [one.name for one in Department.objects.all()] == names


@pytest.mark.django_db
def test_a_list_sorts_by_name_both_ways_and_puts_no_department_last(cast, client_of):
    for name, department in (("张安", "数学学院"), ("陈静", "物理学院"), ("闫峰", None)):
        within = Department.objects.create(name=department) if department else None
        Person.objects.create(number=f"zh-{name}", name=name, department=within)
    office = client_of(cast.office)

    def listed(sort):
        page = office.get(reverse("people"), {"q": "zh-", "sort": sort}).context["page"]
        return "".join(person.name[0] for person in page)

    assert [listed(one) for one in ("name", "-name", "department")] == [
        "陈闫张",
        "张闫陈",
        "张陈闫",
    ]


@pytest.mark.postgres
@pytest.mark.django_db
def test_a_server_without_icu_still_sorts(monkeypatch):
    monkeypatch.setattr(alphabet, "_has_pinyin", lambda alias: False)
    Department.objects.bulk_create(Department(name=name) for name in "BA")
    departments = Department.objects.order_by(Alphabetical("name"))
    assert "COLLATE" not in str(departments.query)
    assert [one.name for one in departments] == ["A", "B"]
