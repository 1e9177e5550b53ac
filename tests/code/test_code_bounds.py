"""Thresholds that decide whether a name is lost, and where a name or a line went. The sizes are literal."""

import pytest

from doc_check.code.code import Code
from doc_check.code.differences import differences
from doc_check.code.hunks import Side, hunks_between
from doc_check.code.relocate import LineRange, StrippedLines, relocate
from doc_check.code.replacement import replacement


@pytest.mark.parametrize(("name", "is_derived"), [("MY_SHOP_POOL_SIZE", True), ("MY_OLD_SHOP_POOL_SIZE", False)])
def test_a_settings_library_may_put_two_words_before_a_field(sandbox, name, is_derived):
    sandbox.write({"settings.py": "class Settings(BaseSettings):\n    pool_size: int = 4\n"})
    assert Code(sandbox.project().repo).may_derive(name, "variable") == is_derived


@pytest.mark.parametrize(("new", "is_named"), [("load_user_list", True), ("load_user_lists", False)])
def test_a_replacement_shares_four_fifths_of_its_spelling(new, is_named):
    [hunk] = hunks_between(
        Side("a.py", b"def load_user(): a\n"), Side("a.py", f"def {new}(): b\ndef c(): d\n".encode())
    )
    assert replacement(hunk, "load_user") == (new if is_named else None)


@pytest.mark.parametrize(("length", "moved"), [(19, None), (20, LineRange(3, 3))])
def test_a_line_of_twenty_characters_is_followed_by_itself(length, moved):
    line = "x" * length
    assert relocate(StrippedLines(f"a\n{line}\nb\n"), StrippedLines(f"c\nd\n{line}\ne\n"), LineRange(2, 2)) == moved


@pytest.mark.parametrize(("alike", "moved"), [(7, LineRange(22, 22)), (8, None)])
def test_a_line_among_its_like_is_placed_by_the_eight_lines_on_each_side(alike, moved):
    run = "pass\n" * (2 * alike + 1)
    old = "x\n" * (19 - alike) + f"one\n{run}two\n{run}"
    assert relocate(StrippedLines(old), StrippedLines("new\n" + old), LineRange(21, 21)) == moved


@pytest.mark.parametrize(("lines", "changes"), [(500, 2), (501, 1)])
def test_a_long_stretch_with_no_unique_line_in_common_is_one_change(lines, changes):
    def text(word):
        return [*(f"{word} {n}" for n in range(lines - 3)), "same", "same", word]

    assert len(list(differences(text("old"), text("new")))) == changes


@pytest.mark.parametrize(("alike", "found"), [(3, "fetch_all"), (2, None)])
def test_a_replacement_in_the_same_place_is_known_by_its_first_three_lines(alike, found):
    def function(name, letter):
        return f"def {name}(path, mode):\n" + f"    step({name[0]})\n" * (alike - 1) + f"    {letter * 60}\n"

    [hunk] = hunks_between(
        Side("a.py", function("read", "x").encode()), Side("a.py", function("fetch_all", "y").encode())
    )
    assert replacement(hunk, "read") == found
