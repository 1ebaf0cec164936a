import pytest

from surveys.base.narrowing import among
from surveys.roster.models import Enrolment, Section


@pytest.mark.parametrize("most_gaps", [0, 10])
@pytest.mark.parametrize("codes", [[], ["MA101-02"], ["MA101-01", "AR101-01"]])
def test_it_selects_what_a_subquery_would(cast, monkeypatch, codes, most_gaps):
    monkeypatch.setattr("surveys.base.narrowing.MOST_GAPS", most_gaps)
    found = Enrolment.objects.filter(among("section", Section.objects.filter(code__in=codes)))
    assert sorted(found.values_list("section__code", flat=True)) == sorted(codes * 6)
