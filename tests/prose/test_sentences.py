import pytest

from doc_check.markdown.prose.sentences import REACH, sentence_after, sentence_before, sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["We use Node 20.", "It came in 2026.", "Run it!", "Why?"],
        ["Use a linter, e.g. ruff, i.e. the fast one."],
        ["**Never push.**", "Ask first."],
        ['He said "stop."', "We did."],
        ["See docs/a.md and v1.2.3 for more."],
        ["1. Build it.", "Steps: 2. ship it."],
        ["2026. 3. 2 배포했다.", "끝났다."],
        ["テストを書く。", "「出荷する。」", "完了"],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_wrapped_line_goes_on_but_a_label_or_bullet_starts_anew():
    text = "One that\nwraps\n**Label** two\n- three\n\nfour"
    assert sentences(text) == ["One that\nwraps", "**Label** two", "- three", "four"]


def test_the_sentence_around_a_place():
    text = "It was old. Now call NAME, e.g. twice. Then stop."
    at = text.index("NAME")
    assert sentence_before(text, at) == " Now call "
    assert sentence_after(text, at + 4) == ", e.g. twice"


def test_a_dot_just_before_the_place_ends_nothing():
    assert sentence_before("Edit .env now", 6) == "Edit ."


@pytest.mark.parametrize(("length", "seen"), [(REACH, REACH), (REACH + 1, REACH), (REACH - 1, REACH - 1)])
def test_reach(length, seen):
    assert len(sentence_before("a" * length, length)) == len(sentence_after("a" * length, 0)) == seen
