"""An index finds the whole words that a plain search does."""

import re

from hypothesis import given
from hypothesis import strategies as st

from doc_check.core import haystack
from doc_check.core.haystack import Haystack

PIECES = st.sampled_from(["load", "load_all", "a.py", "-", " ", "\n", "한글"])


@given(st.lists(PIECES).map("".join), st.sampled_from(["load", "a.py", "load-a", "한글"]))
def test_with_an_index_and_without(text, phrase):
    padded = text + "\n" + " " * haystack.SHORT_TEXT
    whole = {match.start() for match in re.finditer(rf"(?a)(?<!\w){re.escape(phrase)}(?!\w)", text)}
    searched = Haystack(padded)
    rounds = [set(searched.find(phrase)) for _ in range(haystack.FEW_SEARCHES + 1)]
    assert whole <= rounds[-1] <= rounds[0]
    assert all(padded.startswith(phrase, start) for start in rounds[0])


def test_a_line_is_cut_at_the_reach():
    text = Haystack("one\ntwo three four\nfive")
    assert [text.line_around(8, 100), text.line_around(8, 2), text.line_around(20, 100)] == [(4, 18), (6, 10), (19, 23)]
