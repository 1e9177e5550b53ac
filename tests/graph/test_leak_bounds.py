"""How long a hidden name must be to be found where it is not a word by itself."""

import pytest

from doc_check.graph.leaks import NameFinder


@pytest.mark.parametrize(("name", "found"), [("ore", None), ("core", "core")])
def test_a_name_of_four_letters_is_found_inside_a_word(name, found):
    assert NameFinder([name]).first_in("the scoreboard") == found


@pytest.mark.parametrize(("name", "found"), [("artland", None), ("eartland", "eartland")])
def test_a_name_of_eight_letters_is_found_across_two_words(name, found):
    assert NameFinder([name]).first_in("the heart land") == found
