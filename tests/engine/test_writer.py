import errno
import os

import pytest

from doc_check.core.errors import DocCheckError
from doc_check.repo.location import locate
from doc_check.repo.writer import write_files

CHANGES = {"a.md": b"new", "deep/er/b.md": b"new", "c.md": None, "d.md": b"new"}


@pytest.mark.parametrize(("step", "failing_call"), [("fsync", 1), ("fsync", 3), ("replace", 2), ("replace", 3)])
def test_a_failure_at_any_step_leaves_the_old_files(sandbox, monkeypatch, step, failing_call):
    before = sandbox.write({"a.md": "old", "c.md": "old", "d.md": "old"}).snapshot()
    calls, real = [], getattr(os, step)

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == failing_call:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(os, step, failing)
    with pytest.raises(DocCheckError, match="No space left"):
        write_files(locate(str(sandbox.root)), CHANGES)
    assert sandbox.snapshot() == before
    assert not (sandbox.root / "deep").exists()


@pytest.mark.parametrize("path", ["../x.md", "link/x.md", ".git/config"])
def test_it_writes_only_the_projects_files(sandbox, path):
    (sandbox.root / "link").symlink_to("..")
    with pytest.raises(DocCheckError, match="refusing"):
        write_files(locate(str(sandbox.root)), {path: b"x"})
