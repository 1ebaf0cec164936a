import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.reports.comments.patterns import Classmates, Phrases, reasons_to_hold

CLASS = Classmates(
    [("王小明", "S20231"), ("Mark Olsen", "00123"), ("Anna Berg", "7"), ("", "erased-1")],
    teacher="Anna Lind",
)
WORDS = Phrases(["fat", "垃圾", "waste of time", "a+b"])


@pytest.mark.parametrize(
    ("text", "reasons"),
    [
        ("Write to me at a.b@example.edu", "contact"),
        ("电话138 0013 8000", "contact"),
        ("电话１３８００１３８０００", "contact"),
        ("Call (555) 010-9999", "contact"),
        ("加我微信：abc_12345", "contact"),
        ("see www.example.org", "contact"),
        ("王小明总是迟到", "classmate"),
        ("王 小\u200b明总是迟到", "classmate"),
        ("olsen mark talks", "classmate"),
        ("Olsen talks", "classmate"),
        ("学号s20231的同学", "classmate"),
        ("Too FAT a book", "word"),
        ("这门课很垃圾", "word"),
        ("A waste  of\ntime, says 00123", "classmate word"),
        ("Please mark our work sooner", ""),
        ("Anna explains well", ""),
        ("My father liked week 7", ""),
        ("Best of 2025-2026, above all on 2026-01-12", ""),
        ("老师在微信群里回答问题很及时", ""),
    ],
)
def test_what_is_held(text, reasons):
    assert " ".join(reasons_to_hold(text, CLASS, WORDS)) == reasons


@given(st.text(), st.text())
def test_a_classmates_name_is_found_amid_any_text(before, after):
    assert "classmate" in reasons_to_hold(f"{before}王小明{after}", CLASS, WORDS)
