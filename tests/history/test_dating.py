"""When a line was written."""

import pytest

from doc_check.history import dating
from doc_check.history.wording import Line

LINE = "- Run `make check` before each commit, and mend what it finds."
RULE = LINE + "\n"


def history(sandbox):
    return sandbox.project().repo.history


def commit(sandbox, files=None):
    return sandbox.commit(files).git("rev-parse", "HEAD").strip()


def dates(sandbox, path, text=LINE):
    line = Line(path, text, "make check")
    return history(sandbox).dates([line])[line]


def written(sandbox, path):
    return dates(sandbox, path).first_written


def test_lines_date_from_the_start_of_their_unbroken_run(sandbox):
    sandbox.commit({"a.md": RULE}).commit({"a.md": "x\n"})
    again = commit(sandbox, {"a.md": RULE})
    assert written(sandbox.commit({"a.md": RULE + "More.\n"}), "a.md") == again


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("left_behind", [None, "Rest.\n"])
def test_lines_are_followed_through_a_rename_or_a_split(sandbox, left_behind, is_committed):
    first = commit(sandbox.commit({"x": "x"}), {"a.md": RULE + "Rest.\n"})
    sandbox.write({"a.md": left_behind, "docs/b.md": RULE})
    assert written(sandbox.commit() if is_committed else sandbox, "docs/b.md") == first


def test_lines_that_another_document_merely_has_too_are_new(sandbox):
    assert written(sandbox.commit({"a.md": RULE}).write({"b.md": RULE}), "b.md") == ""


def test_lines_that_a_merge_brought_date_from_their_branch(sandbox):
    sandbox.commit({"a.md": "x\n"})
    sandbox.git("checkout", "-qb", "side")
    on_side = commit(sandbox, {"a.md": RULE})
    sandbox.commit({"a.md": RULE + "More.\n"})
    sandbox.git("checkout", "-q", "main")
    sandbox.commit({"y": "y"})
    sandbox.git("merge", "-q", "side")
    assert written(sandbox, "a.md") == on_side


@pytest.mark.parametrize(("versions", "oldest_seen"), [(3, 0), (4, 1)])
def test_the_most_versions_that_are_read(sandbox, monkeypatch, versions, oldest_seen):
    monkeypatch.setattr(dating, "MOST_VERSIONS", 3)
    commits = [commit(sandbox, {"a.md": f"{RULE}{n}\n"}) for n in range(versions)]
    assert written(sandbox, "a.md") == commits[oldest_seen]


@pytest.mark.parametrize(("moves", "oldest_seen"), [(1, 0), (2, 1)])
def test_the_most_moves_that_are_followed(sandbox, monkeypatch, moves, oldest_seen):
    monkeypatch.setattr(dating, "MOST_MOVES", 2)
    commits = [commit(sandbox, {"0.md": RULE})]
    commits += [commit(sandbox, {f"{n}.md": None, f"{n + 1}.md": RULE}) for n in range(moves)]
    assert written(sandbox, f"{moves}.md") == commits[oldest_seen]


@pytest.mark.parametrize(("others", "is_followed"), [(dating.MOST_LEADS - 1, True), (dating.MOST_LEADS, False)])
def test_the_most_documents_that_words_may_have_come_from(sandbox, others, is_followed):
    first = commit(sandbox, {"z.md": RULE} | {f"{n}.md": "x\n" for n in range(others)})
    sandbox.commit({"z.md": "x\n", "new.md": RULE} | {f"{n}.md": "y\n" for n in range(others)})
    assert (written(sandbox, "new.md") == first) == is_followed


@pytest.mark.parametrize(
    ("old", "is_same_line", "is_same_wording"),
    [
        ("3.  Run **`make check`** before each commit, and mend what it finds.", True, True),
        ("- Run `make check` before each\n  commit, and mend what it finds.", True, True),
        ("- Run `make check` before each push, and mend what it fnids.", True, False),
        ("Nothing but `make check` is slow here.", False, False),
        ("- Run `make checks` before each commit, and mend what it finds.", False, False),
    ],
)
def test_an_earlier_wording(sandbox, old, is_same_line, is_same_wording):
    first, second = commit(sandbox, {"a.md": old}), commit(sandbox, {"a.md": RULE})
    expected = first if is_same_line else second, first if is_same_wording else second, False
    assert dates(sandbox, "a.md")[:3] == expected


def test_a_line_that_is_still_there_is_no_earlier_wording_of_another(sandbox):
    old = RULE.replace("commit", "push")
    second = commit(sandbox.commit({"a.md": old}), {"a.md": old + RULE})
    assert written(sandbox, "a.md") == second


def test_a_document_keeps_its_dates_however_many_moved_with_it(sandbox):
    old = {f"a/{n}/SKILL.md": f"{n}\n" for n in range(dating.MOST_LEADS)} | {"a/z/SKILL.md": RULE}
    first = commit(sandbox, old)
    sandbox.git("mv", "a", "b")
    assert written(sandbox.commit(), "b/z/SKILL.md") == first
