"""When words came and went, and what a commit held."""

import pytest

from doc_check.history import origins
from doc_check.history.phrases import Phrase, holds

RULE = "Run `make check` before\neach commit.\n"
WORDS = "`make check` before each"


def history(sandbox):
    return sandbox.project().repo.history


def commit(sandbox, files=None):
    return sandbox.commit(files).git("rev-parse", "HEAD").strip()


def written(sandbox, path):
    return history(sandbox).written([Phrase(path, WORDS)])[Phrase(path, WORDS)]


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        ("b.py", "See a/b.py.", False),
        ("b.py", "See b.pyc.", False),
        ("b.py", "See a/b.py or `b.py`.", True),
        ("3 tools", "13 tools", False),
        ("3 tools", "has 3\n  tools.", True),
        ("", "any", False),
    ],
)
def test_words_match_whole_and_across_lines(words, text, expected):
    assert holds(Phrase("a.md", words), text) == expected


def test_words_date_from_the_start_of_their_unbroken_run(sandbox):
    sandbox.commit({"a.md": RULE}).commit({"a.md": "x\n"})
    again = commit(sandbox, {"a.md": RULE})
    assert written(sandbox.commit({"a.md": RULE + "More.\n"}), "a.md") == again


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("left_behind", [None, "Rest.\n"])
def test_words_are_followed_through_a_rename_or_a_split(sandbox, left_behind, is_committed):
    first = commit(sandbox.commit({"x": "x"}), {"a.md": RULE + "Rest.\n"})
    sandbox.write({"a.md": left_behind, "docs/b.md": RULE})
    assert written(sandbox.commit() if is_committed else sandbox, "docs/b.md") == first


def test_words_that_another_document_merely_has_too_are_new(sandbox):
    assert written(sandbox.commit({"a.md": RULE}).write({"b.md": RULE}), "b.md") == ""


def test_words_that_a_merge_brought_date_from_their_branch(sandbox):
    base = commit(sandbox, {"a.md": "x\n"})
    sandbox.git("checkout", "-qb", "side")
    on_side = commit(sandbox, {"a.md": RULE})
    later = commit(sandbox, {"a.md": RULE + "More.\n"})
    sandbox.git("checkout", "-q", "main")
    on_main = commit(sandbox, {"y": "y"})
    sandbox.git("merge", "-q", "side")
    assert written(sandbox, "a.md") == on_side
    precedes = history(sandbox).precedes
    assert [precedes(base, later), precedes(on_side, later), precedes(on_main, "")] == [True] * 3
    assert [precedes(on_main, later), precedes(on_side, on_main), precedes(base, base), precedes("", base)] == [
        False
    ] * 4


@pytest.mark.parametrize(("versions", "oldest_seen"), [(3, 0), (4, 1)])
def test_the_most_versions_that_are_read(sandbox, monkeypatch, versions, oldest_seen):
    monkeypatch.setattr(origins, "MOST_VERSIONS", 3)
    commits = [commit(sandbox, {"a.md": f"{RULE}{n}\n"}) for n in range(versions)]
    assert written(sandbox, "a.md") == commits[oldest_seen]


@pytest.mark.parametrize(("moves", "oldest_seen"), [(1, 0), (2, 1)])
def test_the_most_moves_that_are_followed(sandbox, monkeypatch, moves, oldest_seen):
    monkeypatch.setattr(origins, "MOST_MOVES", 2)
    commits = [commit(sandbox, {"0.md": RULE})]
    commits += [commit(sandbox, {f"{n}.md": None, f"{n + 1}.md": RULE}) for n in range(moves)]
    assert written(sandbox, f"{moves}.md") == commits[oldest_seen]


@pytest.mark.parametrize(("others", "is_followed"), [(origins.MOST_LEADS - 1, True), (origins.MOST_LEADS, False)])
def test_the_most_documents_that_words_may_have_come_from(sandbox, others, is_followed):
    first = commit(sandbox, {"z.md": RULE} | {f"{n}.md": "x\n" for n in range(others)})
    sandbox.commit({"z.md": "x\n", "new.md": RULE} | {f"{n}.md": "y\n" for n in range(others)})
    assert (written(sandbox, "new.md") == first) == is_followed


def test_the_commit_in_which_words_left(sandbox):
    cut = commit(sandbox.commit({"a.md": RULE, "b.md": RULE, "c.md": "x\n"}), {"a.md": "x\n"})
    sandbox.commit({"a.md": "y\n"}).write({"b.md": "x\n"})
    found = history(sandbox).left(Phrase(path, WORDS) for path in ("a.md", "b.md", "c.md"))
    assert {phrase.path: commit for phrase, commit in found.items()} == {"a.md": cut, "b.md": ""}


@pytest.mark.parametrize(("commits", "oldest"), [(2, b"0"), (3, b"1")])
def test_recent_versions_of_a_pair_of_files(sandbox, monkeypatch, commits, oldest):
    monkeypatch.setattr("doc_check.history.service.RECENT_VERSIONS", 2)
    for n in range(commits):
        sandbox.commit({"a.md": str(n)})
    assert list(history(sandbox).versions(["a.md", "b.md"])) == [[b"%d" % (commits - 1), None], [oldest, None]]


def test_the_tree_and_texts_at_a_commit(sandbox):
    first = commit(sandbox, {"a.md": "one\n"})
    second = commit(sandbox, {"a.md": "two\n", "d/b.md": "b\n"})
    past = history(sandbox.write({"c.md": "c\n"}))
    assert [past.files_at(first), past.files_at("")] == [["a.md"], ["a.md", "c.md", "d/b.md"]]
    asked = [(first, "a.md"), (first, "d/b.md"), (second, "a.md"), ("", "a.md")]
    assert past.texts_at(asked) == {(first, "a.md"): "one\n", (second, "a.md"): "two\n"}
    assert past.last_change("a.md") == second
    assert past.time(second) == int(sandbox.git("log", "-1", "--format=%ct"))
