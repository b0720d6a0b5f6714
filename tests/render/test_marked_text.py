from hypothesis import given
from hypothesis import strategies as st

from ssa_core.render.marked_text import ROW_CHARACTERS, Mark, marked_segments


def test_a_short_text_is_whole_and_marks_count_in_characters():
    segments = marked_segments("👍 Cold soup", [Mark(7, 11, 0.5), Mark(2, 6, 1)])
    assert segments == [("👍 ", None), ("Cold", 1), (" ", None), ("soup", 0.5)]


def test_a_long_text_shows_its_opening_and_a_mark_far_into_it():
    text = "First " + "filler " * 500 + "so superb here " + "filler " * 500
    before, marked, after = marked_segments(text, [Mark(3509, 3515, 1)])
    assert marked == ("superb", 1)
    assert set(before.text.split()) == {"First", "filler", "…", "so"}
    assert set(after.text.split()) == {"here", "filler", "…"}


@given(
    st.text("ab 好", max_size=3_000), st.lists(st.tuples(st.integers(0, 3_000), st.integers(1, 9)))
)
def test_a_row_stays_short_and_repeats_no_character(text, places):
    marks = [Mark(start, start + length, 1) for start, length in places if start < len(text)]
    shown = "".join(segment.text for segment in marked_segments(text, marks))
    assert len(shown) < 2 * ROW_CHARACTERS
    remaining = iter(text)
    assert all(character in remaining for character in shown.replace(" … ", ""))
