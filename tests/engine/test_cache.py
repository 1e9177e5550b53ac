"""The cache never changes a verdict."""

import contextlib
import io
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from doc_check.cli import check
from support import CODE, SCRIPTS, Sandbox

START = {
    "CLAUDE.md": "@docs/a.md\n\n`src/a.py:30` `src/b.py` [t](docs/a.md#top) `step_3()` `make x` [l](local/l.md#l)\n",
    "docs/a.md": "# Top\n",
    "src/a.py": CODE,
    "local/l.md": "# L\n",
    "Makefile": "x:\n",
    ".gitignore": "local/\n",
}
EDITS = [
    ("docs/a.md", "# Tip\n"),  # the same size as before
    ("docs/a.md", "# Top\n"),
    ("src/a.py", "# See docs/a.md § Gone\n"),
    ("src/b.py", CODE),
    ("local/l.md", "# M\n"),
    ("Makefile", "y:\n"),
    (".gitignore", "local/\nsrc/b.py\n"),
    (".claude/rules/r.md", "<!-- Never push. -->\nRule.\n"),
    (".doc-check.toml", 'registered = ["b.py"]\n'),
    (".doc-check.toml", "[limits]\nlines = 1\n"),
]
PATHS = st.sampled_from(["docs/a.md", "src/a.py", "src/b.py", "local/l.md", ".doc-check.toml"])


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

    @rule(change=st.sampled_from(EDITS))
    def edit(self, change):
        self.box.write(dict([change]))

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

    @rule(branch=st.sampled_from(["main", "other"]))
    def switch(self, branch):
        self.box.git("checkout", "-qf", branch)

    @invariant()
    def cached_equals_fresh(self):
        assert warmed(self.box) == output(self.box, "--no-cache") == output(self.box)


TestChanges = Changes.TestCase
TestChanges.settings = settings(max_examples=8, stateful_step_count=10)


def entries(sandbox):
    return list((sandbox.root / ".git/doc-check/cache").iterdir())


def test_a_warm_run_does_not_check_again(sandbox, monkeypatch):
    first = warmed(sandbox.commit(START))
    monkeypatch.setattr("doc_check.engine.check.check", None)
    assert output(sandbox) == first


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: b"\x80\x04.",
        lambda data: data.replace(b"src/b", b"src/z"),
    ],
)
def test_a_corrupt_entry_is_ignored(sandbox, spoil):
    first = warmed(sandbox.commit(START))
    [entry] = entries(sandbox)
    entry.write_bytes(spoil(entry.read_bytes()))
    assert output(sandbox) == first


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
