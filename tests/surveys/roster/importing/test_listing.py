from hypothesis import given
from hypothesis import strategies as st

from surveys.roster.importing import Listing

cell = st.sampled_from(["", "a", "b", "c"])


@given(st.lists(st.tuples(cell, cell), max_size=20))
def test_rows_are_grouped_in_the_order_of_the_file(pairs):
    expected = {}
    for position, (section, student) in enumerate(pairs):
        expected.setdefault((section, "", student), []).append(position)
    listing = Listing.from_rows([{"section": a, "student_id": b} for a, b in pairs])
    groups = listing.grouped("section", "term", "student_id")
    assert [(cells, rows.tolist()) for cells, rows in groups.items()] == list(expected.items())
