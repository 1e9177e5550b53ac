"""The cache never changes a verdict."""

import contextlib
import io
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from doc_check.claims.code.past import PastCode
from doc_check.claims.judge import Judge
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.frontend.cli import check
from doc_check.markdown import block_builder
from support import CODE, SCRIPTS, Sandbox

GUIDE = """@docs/a.md

`src/a.py:30` `src/b.py` [t](docs/a.md#crates) `step_3()` `make x` [l](local/l.md#l) `old_name()` `conf/x.json`
[g](gone.md)
"""
# No edit below touches this note, so its findings are replayed unless what it cites has changed.
BYSTANDER = """# Notes

See [the top](../docs/a.md#crates), [local](../local/l.md#l) and `src/a.py:30`.
`docs/a.md` says "Seal each crate before it leaves".

Call `step_3()` in `src/a.py`, or `old_name()`. Run `make x`, `npm run build` and `python cli.py --dry-run`.

It uses React 18, and `MAX_CRATES` is 12. The 2 files in `src/` write `out/x.json`.
"""
CLI = 'import argparse\nMAX_CRATES = 12\nargparse.ArgumentParser().add_argument("--dry-run")\n'
MANIFEST = '{"scripts": {"build": "tsc"}, "dependencies": {"react": "^18.2.0"}}'
TOP = "# Crates\n\nSeal each crate before it leaves.\n"
START = {
    "CLAUDE.md": GUIDE,
    ".claude/notes.md": BYSTANDER,
    "docs/a.md": TOP,
    "src/a.py": CODE,
    "src/b.py": "def old_name(): ...\n",
    "cli.py": CLI,
    "local/l.md": "# L\n",
    "Makefile": "x:\n",
    "package.json": MANIFEST,
    ".gitignore": "local/\n",
}
EDITS = [
    ("docs/a.md", TOP.replace("Crates", "Cranes")),  # the same size as before
    ("docs/a.md", TOP.replace("Seal each crate", "Weigh a box")),
    ("src/a.py", "# See docs/a.md § Gone\n"),
    ("src/a.py", "import os\n" + CODE.replace("step_3", "stage_3")),
    ("src/b.py", CODE),
    ("src/b.py", ""),
    ("cli.py", CLI.replace("--dry-run", "--preview")),
    ("cli.py", CLI.replace("12", "20")),
    ("cli.py", CLI + "def old_name(): ...\n"),
    ("package.json", MANIFEST.replace("build", "compile")),
    ("package.json", MANIFEST.replace("18", "19")),
    ("Makefile", "y:\n"),
    ("local/l.md", "# M\n"),
    ("CLAUDE.md", GUIDE + "\nCall `stage_3()` in `src/a.py`, and see `src/c.py`.\n"),
    ("CLAUDE.md", GUIDE + "\n@.claude/notes.md\n"),
    (".gitignore", "local/\nsrc/b.py\n"),
]
ADDITIONS = [
    ("tests/test_a.py", "step_3()\nopen('x.json')\n"),
    (".claude/b.md", "# Crates\n\n" + GUIDE),
    (".claude/rules/r.md", "<!-- Never push. -->\nRule.\n"),
    (".doc-check.toml", 'registered = ["b.py"]\n'),
    (".doc-check.toml", '[limits]\nlines = 1\n[[override]]\npaths = ["notes.md"]\nrules.unknown-symbol = "off"\n'),
]
PATHS = st.sampled_from(["docs/a.md", "src/a.py", "src/b.py", "tests/test_a.py", "local/l.md", ".doc-check.toml"])


def output(sandbox, *arguments):
    with contextlib.chdir(sandbox.root), contextlib.redirect_stdout(io.StringIO()) as printed:
        return check.main(["--stats", *arguments]), printed.getvalue()


def warmed(sandbox):
    time.sleep(0.03)  # a run does not cache files that changed within the last clock tick
    return output(sandbox)


class Changes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.box = Sandbox(Path(tempfile.mkdtemp())).commit(START)
        self.box.git("branch", "other")

    def teardown(self):
        shutil.rmtree(self.box.root)

    @rule(
        changes=st.lists(st.sampled_from([*EDITS, *ADDITIONS, *START.items()]), min_size=1, max_size=3),
        committed=st.booleans(),
    )
    def edit(self, changes, committed):
        self.box.write(dict(changes))
        if committed:
            self.box.commit()

    @rule(path=PATHS)
    def delete(self, path):
        (self.box.root / path).unlink(missing_ok=True)

    @precondition(lambda self: (self.box.root / "src/a.py").exists())
    @rule(staged=st.booleans())
    def rename(self, staged):
        (self.box.root / "src/a.py").rename(self.box.root / "src/c.py")
        if staged:
            self.box.git("add", "-A")

    @rule()
    def commit(self):
        self.box.commit()

    @rule()
    def amend(self):
        self.box.git("commit", "-qa", "--amend", "--allow-empty", "-m", "Again")

    @rule(branch=st.sampled_from(["main", "other"]))
    def merge(self, branch):
        self.box.commit()
        with contextlib.suppress(subprocess.CalledProcessError):  # conflicts stay in the files
            self.box.git("merge", "-q", "--no-ff", "--allow-unrelated-histories", branch)
        self.box.commit()

    @rule(branch=st.sampled_from(["main", "other"]))
    def switch(self, branch):
        self.box.git("checkout", "-qf", branch)

    @invariant()
    def cached_equals_fresh(self):
        assert warmed(self.box) == output(self.box, "--no-cache") == output(self.box)


TestChanges = Changes.TestCase
TestChanges.settings = settings(max_examples=6, stateful_step_count=10)


@pytest.mark.parametrize("is_committed", [False, True])
def test_each_edit_and_its_undoing_reach_the_documents_that_they_touch(sandbox, is_committed):
    """With nothing else changed, which is when the most is replayed."""
    reports = {warmed(sandbox.commit(START))}
    for path, text in EDITS:
        sandbox.write({path: text})
        if is_committed:
            warmed(sandbox.commit())
        for step in {}, {path: START[path]}:
            report = warmed(sandbox.write(step))
            assert report == output(sandbox, "--no-cache"), (path, text, step)
            reports.add(report)
    assert len(reports) > 12


def test_an_editors_snapshot_replays_only_what_still_stands(sandbox):
    checker = Checker.of(sandbox.commit(START).project())
    for path, text in [*EDITS, *ADDITIONS]:
        checker.report(Selection())
        checker = checker.with_changes({path: text.encode()})
        fresh = Checker.of(sandbox.project().with_changes(checker.project.repo.overlay))
        assert checker.report(Selection()) == fresh.report(Selection()), (path, text)


def test_batches_change_no_finding(sandbox, monkeypatch):
    sandbox.commit(START).commit(dict(EDITS))
    in_one = output(sandbox, "--no-cache")
    monkeypatch.setattr("doc_check.engine.check.BATCH", 1)
    assert output(sandbox, "--no-cache") == in_one


def entries(sandbox):
    return list((sandbox.root / ".git/doc-check/store").glob("*.sqlite"))


def test_a_warm_run_does_not_check_again(sandbox, monkeypatch):
    first = warmed(sandbox.commit(START))
    monkeypatch.setattr("doc_check.engine.check.check_since", None)
    assert output(sandbox) == first


def test_an_edit_to_code_that_nothing_drew_on_runs_no_rule(sandbox, monkeypatch):
    sandbox.commit(START | {"src/d.py": "x = 1\n"})
    first = warmed(sandbox.write({"CLAUDE.md": GUIDE + "\nCall `brand_new()`.\n"}))
    with monkeypatch.context() as patch:
        patch.setattr("doc_check.engine.check.check_since", None)
        assert warmed(sandbox.write({"src/d.py": "x = 2\n"})) == first
    for text in "# See docs/a.md#gone\n", "x = 3\n":
        assert warmed(sandbox.write({"src/d.py": text})) == output(sandbox, "--no-cache")
        assert (output(sandbox) == first) == (text == "x = 3\n")


def test_at_a_second_edit_only_the_changed_lines_count(sandbox, monkeypatch):
    sandbox.commit(START)
    old = "def old_name(): ...\n"
    warmed(sandbox)
    first = warmed(sandbox.write({"src/b.py": old + "x = 1\n"}))
    with monkeypatch.context() as patch:
        patch.setattr("doc_check.engine.check.check_since", None)
        assert warmed(sandbox.write({"src/b.py": old + "x = 2\n"})) == first
    assert first != warmed(sandbox.write({"src/b.py": f"# {old}"})) == output(sandbox, "--no-cache")
    assert warmed(sandbox.write({"src/b.py": old})) == first


@pytest.mark.parametrize("most_changed", [0, 100])
def test_a_new_name_is_looked_up_in_code_that_changed_since_it_was_indexed(sandbox, monkeypatch, most_changed):
    monkeypatch.setattr("doc_check.claims.code.present.MOST_CHANGED", most_changed)
    kept, gone = "def kept_name(): ...\n", "def gone_name(): ...\n"
    warmed(sandbox.commit(START | {"src/d.py": gone + "def moved_name(): ...\n", "src/e.py": kept}))
    warmed(sandbox.commit({"src/d.py": "", "src/f.py": "def moved_name(): ...\n"}))
    sandbox.write({".claude/new.md": "Call `kept_name()`, `moved_name()` and `gone_name()`.\n"})
    status, printed = warmed(sandbox)
    assert (status, printed) == output(sandbox, "--no-cache")
    assert [name for name in ("kept", "moved", "gone") if f"`{name}_name` was dropped" in printed] == ["gone"]


def test_a_name_that_each_new_commit_drops_is_known_to_have_gone(sandbox):
    names = [f"part_{n}" for n in range(3)]
    sandbox.commit(START | {f"src/{name}.py": f"def load_{name}(): ...\n" for name in names})
    for name in names:
        sandbox.commit({f"src/{name}.py": ""}).write({"CLAUDE.md": GUIDE + f"\nCall `load_{name}()`.\n"})
        assert f"`load_{name}` was dropped" in warmed(sandbox)[1]
        sandbox.write({"CLAUDE.md": GUIDE})


def test_after_a_commit_the_old_code_is_not_indexed_again(sandbox, monkeypatch):
    first = warmed(sandbox.commit(START).commit({"src/b.py": "", "cli.py": CLI.replace("12", "20")}))
    assert "`old_name` was dropped" in first[1]
    monkeypatch.setattr(PastCode, "_index", None)
    assert warmed(sandbox.commit({"src/d.py": "x = 1\n"})) == first


def test_a_corrupt_store_is_ignored(sandbox):
    first = warmed(sandbox.commit(START))
    [file] = entries(sandbox)
    file.write_bytes(file.read_bytes().replace(b"src/b", b"src/z"))
    assert output(sandbox) == first


@pytest.fixture
def work(monkeypatch):
    """The documents that are parsed, and those whose claims are judged."""
    parsed, judged = [], set()
    parse, claims = block_builder.parse_blocks, Judge.claims
    monkeypatch.setattr(block_builder, "parse_blocks", lambda text, line: parsed.append(text.path) or parse(text, line))
    monkeypatch.setattr(Judge, "claims", lambda self, kind, text: judged.add(text.path) or claims(self, kind, text))
    return parsed, judged


@pytest.mark.parametrize(
    ("edit", "parsed", "judged"),
    [
        ({".claude/other.md": "# Other\n\nCall `brand_new()`.\n"}, [".claude/other.md"], {".claude/other.md"}),
        ({"src/d.py": "x = 2\n"}, [], set()),
    ],
)
def test_an_edit_costs_only_its_own_work(sandbox, work, edit, parsed, judged):
    """This also fails when a rule about the whole project parses documents that it does not report."""
    warmed(sandbox.commit(START | {".claude/other.md": "# Other\n\nSee `src/d.py`.\n", "src/d.py": "x = 1\n"}))
    for done in work:
        done.clear()
    warmed(sandbox.write(edit))
    assert work == (parsed, judged)


def test_a_cache_that_cannot_be_written_does_no_harm(sandbox):
    sandbox.commit(START).write({".git/doc-check": "a file where the folder should be"})
    assert warmed(sandbox) == output(sandbox, "--no-cache")


def test_a_named_baseline_is_part_of_the_state(sandbox):
    sandbox.commit(START).write({"../known.json": '{"version": 1, "entries": []}'})
    time.sleep(0.03)
    assert output(sandbox, "--strict", "--baseline", "../known.json")[0] == 1
    output(sandbox, "--write-baseline", "../known.json")
    assert output(sandbox, "--strict", "--baseline", "../known.json")[0] == 0


def test_runs_at_once_agree(sandbox):
    sandbox.commit(START)
    runs = [subprocess.Popen([f"{SCRIPTS}/doc-check"], cwd=sandbox.root, stdout=subprocess.PIPE) for _ in range(3)]
    assert {run.communicate()[0].decode() for run in runs} == {sandbox.run("doc-check", "--no-cache").stdout}
    assert len(entries(sandbox)) == 1


def test_a_cached_run_imports_little(sandbox, monkeypatch):
    monkeypatch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)  # measuring would import modules of its own
    script = "import sys; from doc_check.frontend.cli.main import main; main(); print(*sys.modules, file=sys.stderr)"

    def imported(files):
        sandbox.write(files)
        time.sleep(0.03)
        return set(sandbox.run(sys.executable, "-P", "-c", script).stderr.split())

    sandbox.commit(START)
    first, unchanged, edited = imported({}), imported({}), imported({"CLAUDE.md": GUIDE + "\nCall `brand_new()`.\n"})
    engine = {"doc_check.files.tree", "doc_check_rules", "pyromark"}
    slow = {"importlib.metadata", "pathspec", "dataclasses", "inspect"}
    assert (engine | slow) - first == set()
    assert (engine | slow) & unchanged == set()
    assert {*slow, "yaml", "doc_check.graph.build", "doc_check.search.index"} & edited == set()


def test_a_document_that_reads_many_files_follows_an_edit_to_any(sandbox, monkeypatch):
    monkeypatch.setattr("doc_check.files.subjects._MOST_LISTED", 0)
    before = warmed(sandbox.commit(START))
    for path, text in EDITS[0], ("Makefile", "y:\n"):
        after = warmed(sandbox.write({path: text}))
        assert after == output(sandbox, "--no-cache")
        assert after != before, path
        before = after
