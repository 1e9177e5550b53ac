"""The server over its real transport, and the parts behind it."""

import io
import os
import signal
import sys
import threading

import pytest
from lsprotocol.types import ErrorCodes, Position, Range
from pygls.workspace import PositionCodec

from doc_check.claims.judge import Judge
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Edit, Span
from doc_check.files.location import locate
from doc_check.frontend.cli.server import BoundedInput
from doc_check.frontend.lsp.answers import Answers
from doc_check.frontend.lsp.server import Server
from doc_check.frontend.lsp.workspace import Buffer, Workspace
from integrations.clients import program, with_rename
from integrations.lsp_client import Client
from support import CODE, Sandbox

DEAD = "[gone](gone.md)\n"


def codes(diagnostics):
    return [each["code"] for each in diagnostics]


def editing(sandbox, path, text=None, encoding="utf-16"):
    """A refreshed workspace with one open file, and what answers for it."""
    workspace = Workspace(locate(str(sandbox.root)))
    buffer = Buffer((sandbox.root / path).as_uri(), path, sandbox.read(path) if text is None else text, 1, text is None)
    workspace.buffers[buffer.uri] = buffer
    workspace.refresh()
    return workspace, Answers(workspace, PositionCodec(encoding), buffer)


def diagnostics(sandbox, text=None):
    workspace, answers = editing(sandbox, "CLAUDE.md", text)
    return list(map(answers.diagnostic, workspace.findings["CLAUDE.md"]))


def test_the_life_of_a_document(sandbox, tmp_path):
    name = ".claude/a b#한.md"
    sandbox.commit({name: "Fine.\n", "README.md": DEAD})
    other = Sandbox(tmp_path / "other").commit({"AGENTS.md": DEAD})
    os.symlink("AGENTS.md", other.root / "CLAUDE.md")
    with Client(program("doc-check"), sandbox.root) as client:
        assert client.capabilities["positionEncoding"] == "utf-16"
        scratch = {"uri": "untitled:1", "languageId": "markdown", "version": 0, "text": DEAD}
        client.notify("textDocument/didOpen", {"textDocument": scratch})
        client.open("README.md")
        client.open(name)
        assert client.diagnostics(name) == []
        assert codes(client.diagnostics(name, client.change(name, DEAD))) == ["broken-reference"]
        sandbox.write({name: DEAD})
        client.send("didSave", name)
        client.send("didClose", name)
        assert client.diagnostics(name) == []
        client.open(other.root / "CLAUDE.md")
        assert codes(client.diagnostics(other.root / "CLAUDE.md")) == ["broken-reference"]
        assert client.ask("definition", "README.md", position={"line": 99, "character": 99}) == []
        assert client.response("textDocument/definition", {})["error"]["code"] == ErrorCodes.InvalidParams
        client.request("shutdown")
        client.open(name, DEAD)
        for method in "shutdown", "other/method":
            assert client.response(method)["error"]["code"] == ErrorCodes.InvalidRequest
        client.notify("exit")
        assert client.process.wait(60) == 0
    spoken_of = {message["params"]["uri"] for message in client.seen if "uri" in message.get("params", {})}
    assert spoken_of == {client.uri(name), client.uri(other.root / "CLAUDE.md")}


def test_outside_git_the_workspace_is_the_root_and_a_lost_editor_ends_the_server(tmp_path):
    plain = Sandbox(tmp_path / "plain", git=False).write({".claude/a.md": "[up](../gone.md)\n"})
    with Client(program("doc-check"), plain.root, {"general": {"positionEncodings": ["utf-8"]}}) as client:
        assert client.capabilities["positionEncoding"] == "utf-8"
        client.open(".claude/a.md")
        assert codes(client.diagnostics(".claude/a.md")) == ["broken-reference"]
        client.process.stdin.close()
        assert client.process.wait(60) == 1


@pytest.mark.parametrize(
    ("before", "encoding", "start"),
    [
        ("한😀 ", "utf-16", (0, 5)),
        ("한😀 ", "utf-8", (0, 9)),
        ("한😀 ", "utf-32", (0, 4)),
        ("\ufeff😀 ", "utf-16", (0, 5)),
        ("\ufeffa\r\n\r\nb\t😀 ", "utf-16", (2, 6)),
        ("a\u2028b\x0cc ", "utf-16", (0, 7)),
        ("half \ud83d ", "utf-16", (0, 8)),
    ],
)
def test_columns(sandbox, before, encoding, start):
    text = f"{before}`src/old.py` and `src/app.py`\n"
    with_rename(sandbox, {"src/app.py": "", "CLAUDE.md": text.encode(errors="replace")})
    workspace, answers = editing(sandbox, "CLAUDE.md", text, encoding)
    line, column = start
    place = Range(Position(line, column), Position(line, column + len("src/old.py")))
    assert [answers.diagnostic(each).range for each in workspace.findings["CLAUDE.md"]] == [place]
    (fix,) = answers.actions("CLAUDE.md", place, ["quickfix"])
    assert [(edit.range, edit.new_text) for edits in fix.edit.changes.values() for edit in edits] == [
        (place, "src/new.py")
    ]
    assert [len(list(answers.definitions("CLAUDE.md", Position(line, column + at)))) for at in (15, 16, 27, 28)] == [
        0,
        1,
        1,
        0,
    ]


def test_fixes_are_offered_on_their_line_only_and_never_guessed(sandbox):
    with_rename(sandbox, {"CLAUDE.md": f"`src/old.py`\n\n{DEAD}\n[code](src/old.py)\n"})
    _, answers = editing(sandbox, "CLAUDE.md")
    on_line = [
        list(answers.actions("CLAUDE.md", Range(Position(line, 0), Position(line, 0)), ["quickfix"])) for line in (0, 2)
    ]
    assert [[len(*fix.edit.changes.values()) for fix in fixes] for fixes in on_line] == [[1, 2], []]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See `src/app.py:|7`.", ["src/app.py:7"]),
        ('See `docs/a.md` "Se|cond".', ["docs/a.md:3"]),
        ("See [the te|xt](docs/a.md#second).", ["docs/a.md:3"]),
        ("See [the te|xt][A].\n\n[b]: src/app.py\n[a]: docs/a.md#second", ["docs/a.md:3"]),
        ("[do|wn](#end)\n\n## End", ["CLAUDE.md:3"]),
        ("[lo|st](docs/a.md#lost)", ["docs/a.md:1"]),
        ("See `do|cs/`.", ["docs/README.md:1"]),
        ("See `ap|p.py`.", ["lib/app.py:1", "src/app.py:1"]),
        ("See `sr|c/`.", []),
        ("[go|ne](gone.md)", []),
        ("[o|ut](../outside.md)", []),
        ("Pla|in words about `src/app.py`.", []),
    ],
)
def test_definitions(sandbox, text, expected):
    sandbox.write({"src/app.py": CODE, "lib/app.py": "", "docs/a.md": "# First\n\n## Second\n", "docs/README.md": ""})
    (sandbox.root.parent / "outside.md").write_text("")
    _, answers = editing(sandbox, "CLAUDE.md", text.replace("|", ""))
    found = answers.definitions("CLAUDE.md", Position(0, text.index("|")))
    root = sandbox.root.as_uri()
    assert [f"{each.uri.removeprefix(root + '/')}:{each.range.start.line + 1}" for each in found] == expected


def test_an_idle_buffer_does_not_hide_that_its_file_was_deleted(sandbox):
    sandbox.commit({"CLAUDE.md": "[a](.claude/a.md)\n", ".claude/a.md": "A.\n"})
    workspace, _ = editing(sandbox, "CLAUDE.md")
    workspace.buffers["a"] = Buffer("a", ".claude/a.md", "A.\n", 1, saved=True)
    workspace.refresh()
    assert workspace.findings == {"CLAUDE.md": [], ".claude/a.md": []}
    sandbox.write({".claude/a.md": None})
    workspace.refresh()
    assert {path: len(found) for path, found in workspace.findings.items()} == {"CLAUDE.md": 1}


def test_an_editor_that_decodes_a_file_does_not_hide_its_encoding(sandbox):
    sandbox.write({"CLAUDE.md": "한글\n".encode("cp949")})
    workspace = Workspace(locate(str(sandbox.root)))
    workspace.buffers["a"] = Buffer("a", "CLAUDE.md", "한글\n", 1, saved=True)
    workspace.refresh()
    assert [found.rule for found in workspace.findings["CLAUDE.md"]] == ["bad-encoding"]


@pytest.mark.parametrize(
    ("path", "checked"), [("build/AGENTS.md", False), ("node_modules/a/CLAUDE.md", False), ("CLAUDE.local.md", True)]
)
def test_opening_an_ignored_file_does_not_add_it_to_the_corpus(sandbox, path, checked):
    sandbox.write({".gitignore": "build/\n*.local.md\n", path: "Fine.\n"})
    workspace, _ = editing(sandbox, path, DEAD)
    assert {path: len(found) for path, found in workspace.findings.items()} == ({path: 1} if checked else {})


def test_the_baseline_hides_known_findings(sandbox):
    sandbox.write({"CLAUDE.md": DEAD}).run("doc-check", "--write-baseline", "known.json")
    sandbox.write({".doc-check.toml": 'baseline = "known.json"\n'})
    assert [each.range.start.line for each in diagnostics(sandbox, f"[new](new.md)\n{DEAD}")] == [0]


def test_a_file_that_cannot_be_checked_is_not_shown_as_clean(sandbox):
    assert [each.code for each in diagnostics(sandbox, "x" * (5 << 20))] == ["not-checked"]


def test_a_bad_configuration_at_the_start_marks_agent_files_only(sandbox):
    sandbox.write({".doc-check.toml": "= 1\n", "CLAUDE.md": "Fine.\n", "README.md": "Fine.\n"})
    assert editing(sandbox, "README.md")[0].findings == {}
    (shown,) = diagnostics(sandbox)
    assert ".doc-check.toml: not valid TOML" in shown.message


def test_a_commit_is_noticed(sandbox):
    sandbox.commit({"CLAUDE.md": "`src/a.py`\n", "src/a.py": CODE}).write({"src/a.py": None})
    workspace, _ = editing(sandbox, "CLAUDE.md")
    sandbox.commit()
    workspace.notice({".git"})
    workspace.refresh()
    assert sandbox.git("rev-parse", "HEAD")[:7] in workspace.findings["CLAUDE.md"][0].message


def test_a_bad_message_is_answered_and_ctrl_c_stops_the_server(sandbox, capfd):
    with Client(program("doc-check"), sandbox.root) as client:
        client.process.stdin.write(b"Content-Length: 3\r\n\r\n{x}")
        assert client.ask("definition", "unopened.md", position={"line": 0, "character": 0}) == []
        assert client.seen[-2]["method"] == "window/showMessage"
        client.process.send_signal(signal.SIGINT)
        assert client.process.wait(60) == -signal.SIGINT
    assert capfd.readouterr().err == ""


def test_a_save_is_told_from_any_other_change(sandbox):
    workspace, _ = editing(sandbox.commit({"CLAUDE.md": "Fine.\n", "src/a.py": ""}), "CLAUDE.md")
    sandbox.write({"b.py": "", "src/a.py": None})
    workspace.watcher = threading.current_thread()
    for path, is_stale in ("CLAUDE.md", False), ("CLAUDE.md.tmp", False), ("b.py", True), ("src", True):
        workspace.is_stale = False
        workspace.notice({path})
        assert workspace.is_stale == is_stale


def test_a_bug_of_ours_is_shown_and_the_next_check_goes_on(sandbox, monkeypatch):
    monkeypatch.setattr("doc_check.engine.checker.Checker.report", lambda *arguments, **options: 1 / 0)
    workspace, _ = editing(sandbox.write({"CLAUDE.md": "Fine.\n"}), "CLAUDE.md")
    assert ["ZeroDivisionError" in each.message for each in workspace.findings["CLAUDE.md"]] == [True]
    monkeypatch.undo()
    workspace.refresh()
    assert (workspace.fault, workspace.findings) == ("", {"CLAUDE.md": []})


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse a name that is not UTF-8")
def test_when_the_watch_fails_a_save_reads_the_disk_again(sandbox):
    sandbox.commit({"CLAUDE.md": "[a](a.md)\n", "a.md": "A.\n"})
    with Client(program("doc-check"), sandbox.root) as client:
        sandbox.write({"\udcff/a": ""})
        client.open("CLAUDE.md")
        client.wait(lambda message: "cannot watch" in message["params"].get("message", ""))
        sandbox.write({"a.md": None})
        client.send("didSave", "CLAUDE.md")
        assert codes(client.diagnostics("CLAUDE.md")) == ["broken-reference"]


@pytest.mark.parametrize(
    ("start", "filling", "cause"),
    [
        (b"", b"\0", "no message starts"),
        (b"", b"y\n", "no message starts"),
        (b"Content-Length: 3000000000\r\n\r\n", b" ", "larger than 64 MiB"),
    ],
)
def test_endless_input_is_refused_before_it_is_read(start, filling, cause):
    stream = io.BytesIO(start + filling * 100_000)
    with pytest.raises(DocCheckError, match=cause):
        Server().serve(BoundedInput(stream), io.BytesIO())
    assert stream.tell() < 20_000


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_edits_keep_the_line_ending_and_never_overlap(sandbox, ending):
    _, answers = editing(sandbox, "CLAUDE.md", f"abcdef{ending}")
    spans = Span(1, 3, 1, 5), Span(1, 1, 1, 4), Span(1, 4, 1, 6)

    def made(*spans):
        [edits] = answers.edit(Edit("CLAUDE.md", span, "x\n") for span in spans).changes.values()
        return [(str(edit.range), edit.new_text) for edit in edits]

    assert made(*spans) == [("0:0-0:3", f"x{ending}"), ("0:3-0:5", f"x{ending}")]
    assert made(None, spans[0]) == [("0:0-1:0", f"x{ending}")]


def test_an_edit_judges_another_open_note_again_only_if_that_depends_on_it(sandbox, monkeypatch):
    files = {"CLAUDE.md": "# Steps\n", ".claude/cites.md": "[a](../CLAUDE.md#steps)\n", ".claude/other.md": DEAD}
    workspace = Workspace(locate(str(sandbox.commit(files).root)))
    workspace.buffers = {path: Buffer(path, path, text, 1, saved=True) for path, text in files.items()}
    workspace.refresh()
    judged, claims = set(), Judge.claims
    monkeypatch.setattr(Judge, "claims", lambda *given: judged.add(given[-1].path) or claims(*given))
    for text, faults in ("# Renamed\n", 1), ("# Steps\n\nMore.\n", 0):
        workspace.buffers["CLAUDE.md"].text = text
        workspace.refresh()
        assert [len(workspace.findings[path]) for path in files] == [0, faults, 1]
    assert judged == {"CLAUDE.md", ".claude/cites.md"}
