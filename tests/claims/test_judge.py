"""Each kind of claim against each history."""

from typing import NamedTuple

import pytest

from doc_check.api import Rule
from doc_check.api.claims import Claim, Kind
from doc_check.claims.judge import judge_of
from doc_check.engine.registry import installed_rules
from support import CODE, Sandbox

OTHERS = {"keep/main.py": "keep = 1\n", "Makefile": "all:\n"}
PLAN = "# Plan\n\n## Backups\n\nKeep the core small and plain.\n"


class Case(NamedTuple):
    rule: str
    text: str  # its word "first" is what a rewording changes
    files: dict
    deleted: dict
    renamed: dict
    mended: tuple = ()  # the old and new text of the fix that follows a rename
    is_binding: bool = False


def of_a_file(rule, text, mended=("src/old.py", "src/new.py"), is_binding=False):
    moved = {"src/old.py": None, "src/new.py": CODE}
    return Case(rule, text, {"src/old.py": CODE, "src/b.txt": ""}, {"src/old.py": None}, moved, mended, is_binding)


CASES = {
    "path": of_a_file("broken-reference", "You should always start first from `src/old.py` here."),
    "link": of_a_file("broken-reference", "You should always start first from [it](/src/old.py).", is_binding=True),
    "row of a tree": of_a_file(
        "broken-reference", "```\nsrc/\n└── old.py # you should always start first here\n```", ("old.py", "new.py")
    ),
    "glob": Case(
        "broken-reference",
        "You should always start first from `src/*/a.py` here.",
        {"src/x/a.py": CODE, "src/b.txt": ""},
        {"src/x/a.py": None},
        {"src/x/a.py": None, "lib/x/a.py": CODE},
    ),
    "section": Case(
        "broken-section",
        "You should always read `plan.md#backups` first of all.",
        {"plan.md": PLAN},
        {"plan.md": "# Plan\n"},
        {"plan.md": "# Plan\n", "ops.md": PLAN},
        ("plan.md", "ops.md"),
    ),
    "quotation": Case(
        "broken-quote",
        'You should know first of all that plan.md says "keep the core small".',
        {"plan.md": PLAN},
        {"plan.md": "# Plan\n"},
        {"plan.md": "# Plan\n", "ops.md": PLAN},
    ),
    "citation of lines": Case(
        "broken-line",
        "You should always start first from `a.py:35` here.",
        {"a.py": CODE},
        {"a.py": "pass\n"},
        {"a.py": "import os\n" + CODE},
        (":35", ":36"),
    ),
    "symbol": Case(
        "unknown-symbol",
        "You should always call `load_orders()` first of all.",
        {"a.py": "def load_orders():\n    pass\n"},
        {"a.py": "pass\n"},
        {"a.py": "def read_orders():\n    pass\n"},
    ),
    "task": Case(
        "unknown-command",
        "You should always run `make lint` first of all.",
        {"Makefile": "all:\nlint:\n\truff check\n"},
        {"Makefile": "all:\n"},
        {"Makefile": "all:\nstyle:\n\truff check\n"},
    ),
}
each_kind = pytest.mark.parametrize("name", CASES)
# The judge dates all kinds alike, so two of them stand for the rest before a commit.
each_kind_and_state = pytest.mark.parametrize(
    ("name", "is_committed"), [*((name, True) for name in CASES), ("path", False), ("section", False)]
)


def written(sandbox, case, text=None):
    return sandbox.commit({**OTHERS, **case.files, "CLAUDE.md": f"# Shop\n\n{text or case.text}\n"})


def verdict(sandbox, name, path="CLAUDE.md"):
    """The last on the document, which for a tree is that of its inner row."""
    project = sandbox.project()
    [kind] = [kind for kind in installed_rules()[CASES[name].rule].kinds if kind.name == name]
    return judge_of(project).verdicts(kind, [project.library.open(path)])[-1]


def head(sandbox):
    return sandbox.git("rev-parse", "HEAD").strip()


@each_kind
def test_kept(sandbox, name):
    found = verdict(written(sandbox, CASES[name]).commit({"other.txt": "x"}), name)
    assert (found.status, found.fault) == ("holds", None)


@each_kind_and_state
def test_deleted(sandbox, name, is_committed):
    born = head(written(sandbox, CASES[name]))
    sandbox.commit({"before.txt": "x"}).write(CASES[name].deleted)
    broke = head(sandbox.commit()) if is_committed else ""
    if is_committed:
        sandbox.commit({"after.txt": "x"})
    found = verdict(sandbox, name)
    assert (found.status, found.first_written, found.held_at, found.fault.edits) == ("broken", born, born, ())
    assert found.fault.is_certain == (name != "glob")
    assert found.fault.commit == (None if name == "citation of lines" else broke)


@each_kind
def test_renamed(sandbox, name):
    case = CASES[name]
    assert verdict(written(sandbox, case).commit(case.renamed), name).status == "broken"
    if case.mended:
        mended = {"CLAUDE.md": sandbox.read("CLAUDE.md").replace(*case.mended)}
        assert sandbox.fixes() == mended
        assert sandbox.write(mended).findings(case.rule) == []


@each_kind
def test_written_afterwards(sandbox, name):
    case = CASES[name]
    sandbox.commit({**OTHERS, **case.files, "CLAUDE.md": "# Shop\n"}).commit(case.deleted)
    assert verdict(sandbox.commit({"CLAUDE.md": case.text}), name).status == "never held"


@pytest.mark.parametrize("name", ["path", "symbol"])
def test_a_new_line_is_meant_once_it_is_committed(sandbox, name):
    case = CASES[name]
    sandbox.commit({**OTHERS, **case.files, "CLAUDE.md": "# Shop\n"}).write({**case.deleted, "CLAUDE.md": case.text})
    assert [found.severity for found in sandbox.findings(case.rule)] == ["warning"]
    assert sandbox.commit().findings(case.rule) == []


@each_kind_and_state
def test_reworded_after_the_loss(sandbox, name, is_committed):
    case = CASES[name]
    born = head(written(sandbox, case))
    sandbox.commit(case.renamed).write({"CLAUDE.md": case.text.replace("first", "now")})
    found = verdict(sandbox.commit() if is_committed else sandbox, name)
    assert (found.status, found.first_written, found.fault.is_certain) == ("broken", born, case.is_binding)
    assert bool(found.fault.edits) == case.is_binding


@each_kind
def test_reworded_before_the_loss(sandbox, name):
    case = CASES[name]
    reworded = head(written(sandbox, case).commit({"CLAUDE.md": case.text.replace("first", "now")}))
    found = verdict(sandbox.commit(case.deleted), name)
    assert (found.status, found.last_worded, found.fault.is_certain) == ("broken", reworded, name != "glob")


@pytest.mark.parametrize("text", ["Nadie usa ya `src/old.py`.", "`src/old.py` は削除されました。"])
def test_rewritten_to_say_something_else(sandbox, text):
    written(sandbox, CASES["path"]).commit(CASES["path"].deleted).commit({"CLAUDE.md": text})
    assert sandbox.findings() == []


def test_reworded_by_the_commit_that_broke_it_and_again_later(sandbox):
    case = CASES["path"]
    written(sandbox, case).commit({**case.deleted, "CLAUDE.md": case.text.replace("always", "never")})
    assert sandbox.commit({"CLAUDE.md": case.text.replace("always", "seldom")}).findings() == []


@each_kind_and_state
def test_moved_to_a_note(sandbox, name, is_committed):
    case = CASES[name]
    born = head(written(sandbox, case))
    sandbox.commit(case.deleted).write({"CLAUDE.md": "# Shop\n", ".claude/note.md": case.text})
    found = verdict(sandbox.commit() if is_committed else sandbox, name, ".claude/note.md")
    assert (found.status, found.last_worded, found.fault.is_certain) == ("broken", born, name != "glob")


@each_kind
def test_under_a_dated_heading(sandbox, name):
    case = CASES[name]
    written(sandbox, case, f"## 2026-03-02\n\n{case.text}").commit(case.deleted)
    assert verdict(sandbox, name).status == ("broken" if case.is_binding else "record")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("~~See `src/old.py`.~~", "record"),
        ("- [x] Mend `src/old.py`", "record"),
        ("- 2026-03-02: a retry\n  - in `src/old.py`", "record"),
        ("> **v2 (2026年3月2日)**\n>\n> - `src/old.py`", "record"),
        ("| Day | File |\n|-|-|\n| March 2, 2026 | `src/old.py` |", "record"),
        ("## 2026-03-02\n\n### Files ~~left~~\n\n~~a~~ `src/old.py`", "record"),
        ("- 02.03.2026: `src/old.py`", "record"),
        ("`src/old.py` was removed.", "record"),
        ("`src/old.py`は削除された。", "record"),
        ("`b.py` was removed, so use `src/old.py`.", "broken"),
        ("~~Gone~~ `src/old.py`", "broken"),
        ("- [ ] Mend `src/old.py`", "broken"),
        ("See notes/2026-03-02-a.md and `src/old.py`.", "broken"),
        ("Updated on 2026-03-02.\n\nSee `src/old.py`.", "broken"),
    ],
)
def test_records(sandbox, text, status):
    assert verdict(written(sandbox, CASES["path"], text).commit(CASES["path"].deleted), "path").status == status


@each_kind
def test_shallow_clone(sandbox, tmp_path, name):
    written(sandbox, CASES[name]).commit(CASES[name].deleted)
    sandbox.git("clone", "-q", "--depth=1", sandbox.root.as_uri(), str(tmp_path / "clone"))
    assert verdict(Sandbox(tmp_path / "clone", git=False), name).status == "unknown"


@pytest.mark.parametrize(
    ("name", "left_out", "status"),
    [("path", "blob:none", "broken"), ("section", "blob:none", "unknown"), ("path", "tree:0", "unknown")],
)
def test_partial_clone(sandbox, tmp_path, name, left_out, status):
    written(sandbox, CASES[name]).commit(CASES[name].deleted).git("config", "uploadpack.allowFilter", "true")
    sandbox.git("clone", "-q", f"--filter={left_out}", sandbox.root.as_uri(), str(tmp_path / "clone"))
    assert verdict(Sandbox(tmp_path / "clone", git=False), name).status == status


def test_a_clone_without_old_files_does_not_call_a_rename_a_deletion(sandbox, tmp_path):
    written(sandbox, CASES["path"]).commit({"src/old.py": None, "src/new.py": CODE + "x = 1\n"})
    sandbox.git("config", "uploadpack.allowFilter", "true")
    sandbox.git("clone", "-q", "--filter=blob:none", sandbox.root.as_uri(), str(tmp_path / "clone"))
    assert "was deleted or renamed" in verdict(Sandbox(tmp_path / "clone", git=False), "path").fault.message


@each_kind
def test_sparse_checkout(sandbox, name):
    written(sandbox, CASES[name]).git("sparse-checkout", "set", "--no-cone", "/CLAUDE.md")
    assert verdict(sandbox, name).status == "holds"


@each_kind
def test_no_git(tmp_path, name):
    case = CASES[name]
    sandbox = Sandbox(tmp_path, git=False).write({**OTHERS, **case.files, "CLAUDE.md": case.text})
    assert verdict(sandbox.write(case.deleted), name).status == "never held"


class Marker(Kind):
    name = "marker"

    def extract(self, document):
        start = document.text.index("MARK")
        yield Claim(document.path, start, start + 4, "MARK")

    def holds(self, claim, snapshot):
        return claim.subject in (snapshot.text("marks.txt") or "")


def test_a_new_kind_needs_only_to_extract_and_to_test(sandbox, monkeypatch):
    kind = Marker()

    def check(run):
        for claim, fault in run.claims.faults(kind):
            yield run.claims.finding(claim, fault, "Put it back.")

    monkeypatch.setitem(installed_rules(), "marker", Rule("marker", "error", "Marks.", check, kinds=[kind]))
    sandbox.commit({"CLAUDE.md": "Set MARK.\n", "marks.txt": "MARK"}).commit({"a": "a"}).commit({"marks.txt": ""})
    broke = head(sandbox)
    [found] = sandbox.commit({"b": "b"}).findings("marker")
    assert (found.severity, found.message) == ("error", f"`MARK` stopped being true in {broke[:7]}")
    assert "marker `MARK`\n  broken" in sandbox.run("doc-check", "--explain", "CLAUDE.md:1").stdout


def test_a_commit_of_another_branch_can_be_asked(sandbox):
    case = CASES["path"]
    written(sandbox, case, "See `src/old.py`, `old.py`, `src/` and `lib/`.").git("switch", "-qc", "side")
    side = head(sandbox.commit({"side.txt": "x"}))
    sandbox.git("switch", "-q", "main")
    project = sandbox.commit(case.deleted).project()
    judge, kind = judge_of(project), installed_rules()[case.rule].kinds[1]
    claims = judge.claims(kind, project.library.open("CLAUDE.md"))
    assert list(judge.held(kind, claims, side).values()) == [True, True, True, False]
