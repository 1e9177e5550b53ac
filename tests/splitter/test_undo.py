"""--undo. The writer's own tests cover kills and full disks."""

import pytest

from support import Sandbox


@pytest.mark.parametrize(
    "change", [{".claude/conventions.md": "Edited.\n"}, {"CLAUDE.md": "Edited.\n"}, {"README.md": None}]
)
def test_later_edits_are_not_destroyed(sandbox, split, change):
    sandbox.write({"CLAUDE.md": split.big(), "README.md": "[style](CLAUDE.md#code-style)\n"})
    split("--write")
    edited = sandbox.write(change).snapshot()
    assert next(iter(change)) in split("--undo", status=2)
    assert sandbox.snapshot() == edited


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
        (VERSION_1.replace(": 1,", ": 99,"), "newer doc-check"),
        (VERSION_1.replace('{"CLAUDE.md"', '{"../CLAUDE.md"'), "outside the project"),
        (VERSION_1[:50], "not an undo record"),
    ]:
        sandbox.write({record: text})
        assert cause in split("--undo", status=2)
    sandbox.write({record: VERSION_1})
    split("--undo")
    assert sandbox.read("CLAUDE.md") == "Old\n"
