from hypothesis import given
from hypothesis import strategies as st

from doc_check.code.differences import differences

LINES = st.lists(st.sampled_from(["", *"abcdefghij"]))


@given(LINES, LINES)
def test_the_differences_turn_the_old_text_into_the_new(old, new):
    text = list(old)
    for removed, added in reversed(list(differences(old, new))):
        assert removed or added
        text[removed.start : removed.stop] = new[added.start : added.stop]
    assert text == new


def test_edits_at_both_ends_of_a_long_text_stay_small():
    old = [str(number) for number in range(20_000)]
    found = list(differences(old, ["first", *old[1:], "last"]))
    assert found == [(range(1), range(1)), (range(20_000, 20_000), range(20_000, 20_001))]
