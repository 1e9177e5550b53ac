"""What the server does beyond diagnostics: fixes on save, edits for a rename, and the size at launch."""

import pytest

from doc_check.edit.writer.splice import edited
from doc_check.frontend.lsp.references import rename_edits
from integrations.clients import program, with_rename
from integrations.lsp_client import Client
from support import CODE

START = {"line": 0, "character": 0}
FILES = {
    "src/app.py": CODE,
    "docs/guide.md": "# Guide\n",
    "docs/other.md": "# Other\n",
    ".claude/ops.md": "# Running\n",
}


def after_rename(sandbox, files, renames):
    project = sandbox.write({**FILES, **files}).project()
    return {path: data.decode() for path, data in edited(project.repo, rename_edits(project, renames)).items()}


@pytest.mark.parametrize(
    ("before", "renames", "after"),
    [
        ("Start in `src/app.py:7`.", {"src/app.py": "src/main.py"}, "Start in `src/main.py:7`."),
        ("Start in `app.py`.", {"src/app.py": "lib/main.py"}, "Start in `main.py`."),
        ("Start in `app.py`.", {"src": "lib"}, None),
        ("[Guide](docs/guide.md#guide) `docs/`", {"docs": "doc s"}, "[Guide](doc%20s/guide.md#guide) `docs/`"),
        ("[`docs/guide.md`](docs/guide.md)", {"docs": "manual"}, "[`manual/guide.md`](manual/guide.md)"),
        ("@docs/guide.md", {"docs": "manual"}, "@manual/guide.md"),
        ("[[ops]] and [[Running]]", {".claude/ops.md": ".claude/runbook.md"}, "[[runbook]] and [[Running]]"),
        ("```sh\npython src/app.py\n```", {"src": "lib"}, "```sh\npython lib/app.py\n```"),
        ("See `docs/other.md` and `gone/guide.md`.", {"docs/guide.md": "guide.md"}, None),
        ("~~It is in `src/app.py`.~~", {"src": "lib"}, None),
    ],
)
def test_a_rename_edits_what_cites_the_file(sandbox, before, renames, after):
    assert after_rename(sandbox, {"CLAUDE.md": before}, renames).get("CLAUDE.md") == after


def test_a_note_that_moves_keeps_its_own_links(sandbox):
    note = {".claude/a.md": "[Ops](ops.md), `src/app.py` and [top](#top)"}
    moved = after_rename(sandbox, note, {".claude/a.md": ".claude/team/a.md"})
    assert moved == {".claude/a.md": "[Ops](../ops.md), `src/app.py` and [top](#top)"}
    assert after_rename(sandbox, note, {".claude": "notes"}) == {}


def test_a_record_keeps_its_wording_and_its_links_follow(sandbox):
    log = {".claude/archive/a.md": "`src/app.py` [it](../../src/app.py)"}
    assert after_rename(sandbox, log, {"src": "lib"}) == {".claude/archive/a.md": "`src/app.py` [it](../../lib/app.py)"}


def test_a_rename_is_answered_with_no_note_open(sandbox, tmp_path):
    sandbox.write({**FILES, "CLAUDE.md": "😀 `src/app.py`\n"})
    with Client(program("doc-check"), sandbox.root) as client:

        def rename(new):
            files = [{"oldUri": client.uri("src/app.py"), "newUri": client.uri(new)}]
            return client.request("workspace/willRenameFiles", {"files": files})

        [edit] = rename("src/main.py")["changes"][client.uri("CLAUDE.md")]
        assert (edit["range"]["start"], edit["newText"]) == ({"line": 0, "character": 4}, "src/main.py")
        assert rename(tmp_path / "app.py") is None
        sandbox.write({"CLAUDE.md": "한글 `src/app.py`\n".encode("cp949")})
        assert rename("src/main.py") is None


def test_all_fixes_are_offered_for_a_save(sandbox):
    with_rename(sandbox, {"CLAUDE.md": "# Shop\n\n[a](src/old.py) [b](src/old.py)\n", "web/AGENTS.md": "Use spaces.\n"})
    with Client(program("doc-check"), sandbox.root) as client:

        def actions(path, only):
            context = {"diagnostics": [], "only": only}
            return client.ask("codeAction", path, range={"start": START, "end": START}, context=context)

        client.open("CLAUDE.md")
        [action] = actions("CLAUDE.md", ["source.fixAll"])
        assert (action["kind"], len(action["edit"]["changes"][client.uri("CLAUDE.md")])) == (
            "source.fixAll.docCheck",
            2,
        )
        assert actions("CLAUDE.md", ["source.fixAll.ruff", "source.fix"]) == actions("CLAUDE.md", None) == []
        # A fix that makes another file is left to the command line.
        assert "web/CLAUDE.md" in sandbox.fixes()
        client.open("web/AGENTS.md")
        assert actions("web/AGENTS.md", ["quickfix", "source.fixAll"]) == []


def test_the_size_at_launch_counts_unsaved_text(sandbox):
    sandbox.commit({**FILES, "CLAUDE.md": "Use tabs.\n"})
    with Client(program("doc-check"), sandbox.root) as client:

        def sizes():
            files = client.request("docCheck/launchSize", {"uri": sandbox.root.as_uri()})["files"]
            return [(file["path"], file["lines"], file["tokens"]) for file in files]

        assert sizes() == [("CLAUDE.md", 1, 2)]
        client.open("CLAUDE.md", "Use tabs.\n@docs/guide.md\n")
        assert sizes() == [("CLAUDE.md", 2, 6), ("docs/guide.md", 1, 2)]
        assert client.request("docCheck/launchSize", {"uri": "untitled:1"}) is None


def test_a_repository_that_git_cannot_read_is_not_shown_as_clean(sandbox):
    sandbox.commit({"CLAUDE.md": "Fine.\n"}).write({".git/config": "[broken"})
    with Client(program("doc-check"), sandbox.root) as client:
        client.open("CLAUDE.md")
        [shown] = client.diagnostics("CLAUDE.md")
    assert (shown["code"], "bad config" in shown["message"]) == ("not-checked", True)


def test_a_change_on_the_disk_renews_the_diagnostics(sandbox):
    sandbox.commit({"CLAUDE.md": "[a](src/a.txt)\n", "src/a.txt": "A.\n"})
    with Client(program("doc-check"), sandbox.root) as client:
        client.open("CLAUDE.md")
        assert client.diagnostics("CLAUDE.md") == []
        sandbox.write({"src/a.txt": None})
        assert [each["code"] for each in client.diagnostics("CLAUDE.md")] == ["broken-reference"]
        sandbox.write({".doc-check.toml": "= 1\n"})
        shown = client.wait(lambda message: message.get("method") == "window/showMessage")
        assert ".doc-check.toml" in shown["params"]["message"]
        # What is not open, is no file, or lies in a faulty project gets an empty answer.
        assert client.request("docCheck/launchSize", {"uri": sandbox.root.as_uri()}) is None
        client.change("AGENTS.md", "Other.\n")
        for event in "didSave", "didClose":
            client.send(event, "AGENTS.md")
        place = {"start": START, "end": START}
        assert client.ask("codeAction", "AGENTS.md", range=place, context={"diagnostics": []}) == []
        for old in "untitled:1", client.uri("CLAUDE.md"):
            files = [{"oldUri": old, "newUri": client.uri("AGENTS.md")}]
            assert client.request("workspace/willRenameFiles", {"files": files}) is None
