"""--undo, after a whole write and after a broken one."""

import errno
import os
from itertools import count

import pytest

from doc_check.core.errors import DocCheckError
from split_claude_md import undo
from split_claude_md.source import Source
from split_claude_md.split import planned_split
from support import Sandbox

KILLED = 9


@pytest.fixture
def write(sandbox, split):
    """Writes a split that makes files and changes others."""
    sandbox.write({"CLAUDE.md": split.big(), "README.md": "[style](CLAUDE.md#code-style)\n"})
    project = sandbox.project()
    changes = planned_split(Source(project, "CLAUDE.md", 200), as_rules=False).result.changes
    before = {path: project.repo.read_if_present(path) for path in changes}
    return lambda: undo.write_split(project.repo, "CLAUDE.md", before, changes)


def fail_from(step, failure, patch):
    """Every call that puts something on the disk fails, from the given one on."""
    calls = count()
    for call in os.fsync, os.replace:
        patch(os, call.__name__, lambda *args, real=call: failure() if next(calls) >= step else real(*args))


def killed_at(step, action):
    if not (child := os.fork()):
        fail_from(step, lambda: os._exit(KILLED), setattr)
        try:
            action()
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == KILLED


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_step_can_be_undone(sandbox, split, write):
    start, undone = sandbox.snapshot(), 0
    for step in count():
        if not killed_at(step, write):
            break
        if sandbox.snapshot() != start:
            assert "Code style point 1 " in split.launch_text()
            assert "--undo" in split.refusal()
            split("--undo")
            undone += 1
        assert sandbox.snapshot() == start
    assert undone >= 10
    location = sandbox.project().repo.location
    for step in count():
        if not killed_at(step, lambda: undo.undo(location, None)):
            break
    assert sandbox.snapshot() == start


def test_a_full_disk_at_any_step_leaves_the_old_files_or_an_undo(sandbox, split, write, monkeypatch):
    def no_space():
        raise OSError(errno.ENOSPC, "No space left on device")

    start = sandbox.snapshot()
    for step in range(13):
        with monkeypatch.context() as patch:
            fail_from(step, no_space, patch.setattr)
            with pytest.raises((DocCheckError, OSError), match="No space left"):
                write()
        if sandbox.snapshot() != start:
            split("--undo")
        assert sandbox.snapshot() == start
    split("--write")


@pytest.mark.parametrize(
    "change", [{".claude/conventions.md": "Edited.\n"}, {"CLAUDE.md": "Edited.\n"}, {"README.md": None}]
)
def test_later_edits_are_not_destroyed(sandbox, split, write, change):
    write()
    edited = sandbox.write(change).snapshot()
    assert next(iter(change)) in split("--undo", status=2)
    assert sandbox.snapshot() == edited


def test_an_edit_made_while_planning_is_not_overwritten(sandbox, write):
    sandbox.write({"README.md": "Edited.\n"})
    with pytest.raises(DocCheckError, match=r"README\.md changed"):
        write()


def test_undo_works_with_no_git(tmp_path, split, monkeypatch):
    plain = Sandbox(tmp_path / "plain", git=False).write({"CLAUDE.md": split.big()})
    monkeypatch.chdir(plain.root)
    split("--write")
    split("--undo")
    assert plain.snapshot() == {"CLAUDE.md": split.big().encode()}
    assert "no split" in split("--undo", status=2)


VERSION_1 = """{"version": 1, "source": "CLAUDE.md", "folders": [], "files": {"CLAUDE.md":
  {"before": "T2xkCg==", "after": "7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c"}}}"""


def test_a_version_1_record_opens_and_others_are_refused(sandbox, split):
    record = ".git/doc-check/splits/1.json"
    sandbox.write({"CLAUDE.md": "new\n"})
    for text, cause in [
        (VERSION_1.replace(": 1,", ": 2,"), "newer doc-check"),
        (VERSION_1.replace('{"CLAUDE.md"', '{"../CLAUDE.md"'), "outside the project"),
        (VERSION_1[:50], "not an undo record"),
    ]:
        sandbox.write({record: text})
        assert cause in split("--undo", status=2)
    sandbox.write({record: VERSION_1})
    split("--undo")
    assert sandbox.read("CLAUDE.md") == "Old\n"
