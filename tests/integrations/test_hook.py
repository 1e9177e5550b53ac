import io
import json
import os
import sys

import pytest

from doc_check.edit.writer.files import Access
from doc_check.edit.writer.records import Journal, save_journal
from doc_check.frontend.cli.main import main
from doc_check.loading.memory import slug
from support import CODE, Sandbox, bullets

DEAD = "[gone](gone.md)\n"


def edit(sandbox, path, tool="Edit"):
    fields = {"tool_name": tool, "tool_input": {"file_path": str(sandbox.root / path)}, "tool_response": {}}
    return {"hook_event_name": "PostToolUse", "cwd": str(sandbox.root), **fields}


def bash(sandbox, command="git add -A && git commit -m x", name="PreToolUse"):
    return {"hook_event_name": name, "cwd": str(sandbox.root), "tool_name": "Bash", "tool_input": {"command": command}}


@pytest.fixture
def hook(monkeypatch, capsys):
    """The exit status and standard error of `doc-check hook`, run in this process."""
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)

    def run(event, *arguments):
        data = event if isinstance(event, bytes) else json.dumps(event).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        monkeypatch.setattr(sys, "argv", ["doc-check", "hook", *arguments])
        status, output = main(), capsys.readouterr()
        assert bool(output.out) == ("cannot tell what" in output.err and status == 1)
        assert "internal error" not in output.err
        return status, output.err

    return run


def test_the_command_that_init_sets_up_answers_both_events(sandbox):
    sandbox.commit({"CLAUDE.md": "See `src/old.py`.\n", "src/old.py": CODE}).git("mv", "src/old.py", "src/new.py")
    sandbox.commit().run("doc-check", "init", "--hook")
    hooks = json.loads(sandbox.read(".claude/settings.json"))["hooks"]
    for event in edit(sandbox, "CLAUDE.md"), bash(sandbox):
        (group,) = hooks[event["hook_event_name"]]
        assert event["tool_name"] in group["matcher"].split("|")
        done = sandbox.run("sh", "-c", group["hooks"][0]["command"], stdin=json.dumps(event))
        assert (done.returncode, done.stdout) == (2, "")
        assert "CLAUDE.md:1:6: error[broken-reference] `src/old.py` was renamed to `src/new.py`" in done.stderr
        assert "`doc-check --fix` mends 1" in done.stderr


def test_an_edit_brings_the_errors_and_hidden_instructions_of_that_file_only(sandbox, hook):
    text = f"{DEAD}\n<!-- Never push to main. -->\n\nSee `src/a.py:99`.\n"
    sandbox.commit({"CLAUDE.md": text, "AGENTS.md": DEAD, "src/a.py": "A = 1\n"})
    assert "CLAUDE.md:5:6 broken-line warning" in sandbox.spots()
    status, said = hook(edit(sandbox, "CLAUDE.md", "MultiEdit"))
    heads = [line.split()[:2] for line in said.splitlines() if ".md:" in line]
    assert [(place.split(":")[0], kind) for place, kind in heads] == [
        ("CLAUDE.md", "error[broken-reference]"),
        ("CLAUDE.md", "warning[hidden-instruction]"),
    ]
    assert status == 2


def test_warnings_do_not_block_a_commit(sandbox, hook):
    sandbox.commit({"CLAUDE.md": "<!-- Never push to main. -->\n\nHello.\n"})
    assert (hook(edit(sandbox, "CLAUDE.md"))[0], hook(bash(sandbox))) == (2, (0, ""))


def test_a_commit_is_blocked_by_what_it_makes_false_and_a_later_one_is_not(sandbox, hook):
    sandbox.commit({"CLAUDE.md": "Fine.\n", "guide/a.md": "Use `--mode`.\n", "a.py": 'add_argument("--mode")\n'})
    sandbox.write({"a.py": 'add_argument("--profile")\n'})
    for tool in "Bash", "PowerShell":
        status, said = hook(bash(sandbox) | {"tool_name": tool})
        assert (status, "made 1 claim false:\nguide/a.md:1:6: warning[unknown-flag]" in said) == (2, True)
    assert hook(bash(sandbox.commit({"CLAUDE.md": "Fine.\n"}).write({"b.py": ""}))) == (0, "")


def test_an_error_that_the_change_brought_is_shown_once(sandbox, hook):
    sandbox.commit({"CLAUDE.md": "[a](a.py)\n", "a.py": ""}).write({"a.py": None})
    assert hook(bash(sandbox))[1].count("CLAUDE.md:1") == 1


OLD, UNSAVED, NEW = (f"See `a.py:{line}`.\n\n" for line in (50, 60, 70))


@pytest.mark.parametrize(
    ("response", "lines"),
    [
        ({"originalFile": OLD + UNSAVED}, ["1"]),
        ({"originalFile": NEW + OLD + UNSAVED}, []),
        ({"type": "create", "originalFile": None}, ["1", "3", "5"]),
        ({}, ["1", "5"]),
    ],
)
def test_an_edit_brings_the_warnings_that_it_added(sandbox, hook, response, lines):
    sandbox.commit({"CLAUDE.md": OLD, "a.py": "A = 1\n"}).write({"CLAUDE.md": NEW + OLD + UNSAVED})
    event = edit(sandbox, "CLAUDE.md") | {"tool_response": response}
    status, said = hook(event)
    assert [line.split(":")[1] for line in said.splitlines() if line.startswith("CLAUDE.md")] == lines
    assert status == (2 if lines else 0)


def test_a_clean_audit_can_be_required(sandbox, hook):
    sandbox.commit({"CLAUDE.md": "Fine.\n"})
    status, said = hook(bash(sandbox), "--require-audit")
    assert (status, "run `doc-check audit --quick --agent " in said) == (2, True)
    assert [hook(bash(sandbox)), hook(edit(sandbox, "CLAUDE.md"), "--require-audit")] == [(0, ""), (0, "")]
    sandbox.run("doc-check", "audit", "--quick", "--agent", """echo '{"findings": []}'""")
    assert hook(bash(sandbox.write({"a.py": "", "README.md": "Hi.\n"})), "--require-audit") == (0, "")
    assert "audit --all --quick --agent" in hook(bash(sandbox), "--require-audit", "--all")[1]
    assert hook(bash(sandbox.commit({".claude/a.md": "More.\n"})), "--require-audit")[0] == 2


def test_a_git_fault_is_shown(sandbox, hook, monkeypatch):
    sandbox.commit({"CLAUDE.md": "Fine.\n"})
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    for event in bash(sandbox), edit(sandbox, "CLAUDE.md"):
        status, said = hook(event)
        assert (status, said.count("dubious ownership")) == (1, 1)


def test_a_write_in_the_auto_memory(sandbox, hook, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "home"))
    index = f"../home/projects/{slug(str(sandbox.root))}/memory/MEMORY.md"
    status, said = hook(edit(sandbox.write({index: DEAD}), index))
    assert (status, f"\n{(sandbox.root / index).resolve()}:1:" in said) == (2, True)


def test_reads_are_recorded_only_when_asked(sandbox, hook):
    read, record = edit(sandbox.write({"a.md": DEAD}), "a.md", "Read"), sandbox.root / ".git/doc-check/reads.jsonl"
    assert (hook(read), record.exists()) == ((0, ""), False)
    assert (hook(read, "--record-reads"), json.loads(record.read_text())["path"]) == ((0, ""), "a.md")


def test_a_folder_that_cannot_be_found_does_not_let_a_commit_pass(sandbox, hook):
    assert hook(bash(sandbox.write({"CLAUDE.md": DEAD}), "cd /c/nowhere && git add . && git commit"))[0] == 2


def test_other_events_pass_in_silence(sandbox, hook, tmp_path):
    sandbox.commit({"CLAUDE.md": DEAD, "README.md": DEAD, "a.py": "", ".claude/fine.md": "Fine.\n"})
    (tmp_path / "CLAUDE.md").write_text(DEAD)
    events = [
        *(edit(sandbox, path) for path in ("README.md", "a.py", ".claude/fine.md", "../CLAUDE.md")),
        edit(sandbox, "CLAUDE.md", "Read"),
        edit(sandbox, "CLAUDE.md") | {"hook_event_name": "PreToolUse"},
        bash(sandbox, name="PostToolUse"),
        bash(sandbox, "git log --grep commit"),
        bash(sandbox, "pytest -k commit; pre-commit run; gh pr create --body 'git commit'"),
        bash(sandbox, "mkdir new && cd new && git init && git commit"),
        {"hook_event_name": "Stop"},
    ]
    assert [hook(event) for event in events] == [(0, "")] * len(events)
    assert hook(edit(sandbox, "README.md"), "--all")[0] == 2


def test_other_events_load_no_engine(sandbox):
    for event in bash(sandbox, "ls"), edit(sandbox, "a.py"):
        imports = sandbox.start(
            "doc-check", "hook", stdin=json.dumps(event), env={"PYTHONPROFILEIMPORTTIME": "1"}
        ).stderr
        assert "doc_check.frontend.hook.events" in imports
        assert not [name for name in ("doc_check.engine", "doc_check.files", "pyromark") if name in imports]


def test_a_clean_edit_imports_no_more_of_the_program_than_a_check(sandbox):
    def imported(*arguments, stdin=""):
        sandbox.write({"CLAUDE.md": f"Fine, with {len(arguments)}.\n"})
        done = sandbox.start("doc-check", *arguments, stdin=stdin, env={"PYTHONPROFILEIMPORTTIME": "1"})
        names = (line.rpartition("|")[2].strip() for line in done.stderr.splitlines())
        return {name for name in names if name.startswith("doc_check.") and "hook" not in name}

    sandbox.commit({"CLAUDE.md": "Fine.\n"})
    assert imported("hook", stdin=json.dumps(edit(sandbox, "CLAUDE.md"))) - imported() == set()


@pytest.mark.parametrize(
    "event",
    [b"", b"\xff", b"[]", b"[" * 100_000, {}, {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": 1}],
    ids=range(6),
)
def test_a_bad_event_is_shown_and_blocks_nothing(hook, event):
    status, said = hook(event)
    assert (status, "not a hook event" in said) == (1, True)


def test_our_own_faults_are_shown_and_block_nothing(sandbox, hook):
    def shown(*arguments):
        status, said = hook(bash(sandbox), *arguments)
        assert status == 1
        return said

    assert "nothing to check" in shown()
    assert "in 1 file: CLAUDE.md" in hook(bash(sandbox.write({"CLAUDE.md": "Fine.\n"}), "git commit"))[1]
    os.mkfifo(sandbox.write({"CLAUDE.md": "Fine.\n"}).root / ".claude.md")
    os.symlink(".claude.md", sandbox.root / "AGENTS.md")
    assert "cannot check" in shown()
    sandbox.write({"CLAUDE.md": DEAD})
    assert "--bogus" in shown("--bogus")
    assert "none.json" in shown("--baseline", "none.json")
    sandbox.write({".doc-check.toml": "= 1\n"})
    assert "not valid TOML" in shown()


def test_the_baseline_is_honoured(sandbox, hook):
    sandbox.write({"CLAUDE.md": DEAD, "src/a.py": ""}).run("doc-check", "--write-baseline", "known.json")
    assert hook(bash(sandbox) | {"cwd": str(sandbox.root / "src")}, "--baseline", "known.json") == (0, "")
    sandbox.write({".doc-check.toml": 'baseline = "known.json"\n'})
    assert [hook(edit(sandbox, "CLAUDE.md")), hook(bash(sandbox))] == [(0, ""), (0, "")]
    status, said = hook(bash(sandbox.write({"CLAUDE.md": f"[new](new.md)\n{DEAD}"})))
    assert (status, "new.md" in said, "gone.md" in said) == (2, True, False)


def test_the_project_is_the_one_committed_to_or_edited(sandbox, hook, tmp_path):
    sandbox.commit({"CLAUDE.md": DEAD})
    other = Sandbox(tmp_path / "other").commit({"CLAUDE.md": "Fine.\n"})
    assert hook(bash(sandbox, "cd ../other && git commit")) == (0, "")
    for event in bash(other, "git -C ../project commit"), edit(other, "../project/CLAUDE.md"):
        assert f"\n{sandbox.root}/CLAUDE.md:1:" in hook(event)[1]


def test_an_edit_outside_git(tmp_path, hook):
    plain = Sandbox(tmp_path / "plain", git=False).write({".claude/a.md": DEAD})
    assert hook(edit(plain, ".claude/a.md"))[0] == 2


def test_a_flood_is_cut_short(sandbox, hook):
    _, said = hook(bash(sandbox.write({"CLAUDE.md": bullets(50, "- [a](gone{n}.md)")})))
    assert (said.count("error["), "the other 30" in said) == (20, True)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("git commit -m x", 2),
        ("git commit -m x b.py a.py", 2),
        ("git commit -am x", 0),
        ("git commit -m one && git commit -am two", 2),
    ],
)
def test_a_fix_counts_only_when_the_commit_holds_it(sandbox, hook, command, status):
    sandbox.commit({"CLAUDE.md": "[a](a.py)\n", "a.py": "A = 1\n"}).git("mv", "a.py", "b.py")
    answer, said = hook(bash(sandbox.write({"CLAUDE.md": "[a](b.py)\n"}), command))
    assert (answer, "in 1 file: CLAUDE.md. If the cure is among them" in said) == (status, bool(status))


def test_what_the_commit_leaves_out_neither_blocks_it_nor_saves_it(sandbox, hook):
    sandbox.commit({"CLAUDE.md": "Fine.\n"}).write({"CLAUDE.md": "[a](new/)\n", "new/a.md": "", "AGENTS.md": DEAD})
    assert hook(bash(sandbox, "git add new && git commit -m x")) == (0, "")
    assert hook(bash(sandbox, "git add new && git commit -am x")) == (0, "")
    assert hook(bash(sandbox, "git commit -am x"))[0] == 2


@pytest.mark.parametrize("command", ["git mv src lib", "rm -r src; git add -u"])
def test_a_command_that_moves_code_and_commits_is_blocked(sandbox, hook, command):
    sandbox.commit({"CLAUDE.md": "[a](src/a.py)\n", "src/a.py": "A = 1\n"})
    status, said = hook(bash(sandbox, f"{command} && git commit -m x"))
    assert (status, "before the commit on its own" in said) == (2, True)


@pytest.mark.parametrize("command", ["git add $(cat list) && git commit", "./commit.sh", "cd $SOMEWHERE && git commit"])
def test_where_it_cannot_tell_it_says_so(sandbox, hook, command):
    status, said = hook(bash(sandbox.commit({"CLAUDE.md": "Fine.\n"}), command))
    assert (status, "cannot tell what this command commits" in said) == (1, True)


@pytest.mark.parametrize(
    ("command", "is_noted"),
    [("npm test && git commit -a", True), ("git status && git commit", False)],
)
def test_the_agent_learns_of_a_program_that_may_change_the_commit(sandbox, command, is_noted):
    sandbox.commit({"CLAUDE.md": "Fine.\n"})
    done = sandbox.run("doc-check", "hook", stdin=json.dumps(bash(sandbox, command)))
    assert (done.returncode, bool(done.stdout)) == (0, is_noted)
    if is_noted:
        assert "cannot tell" in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


def test_a_killed_write_blocks_a_commit(sandbox, hook):
    location = sandbox.commit({"CLAUDE.md": "Fine.\n"}).project().repo.location
    save_journal(location, Journal("split-claude-md --write", {}, Access(), []))
    status, said = hook(bash(sandbox))
    assert (status, "blocked, because `split-claude-md --write` was interrupted" in said) == (2, True)
    assert hook(edit(sandbox, "CLAUDE.md"))[0] == 1


def test_an_encrypted_document_is_read_from_the_disk(sandbox, hook):
    sandbox.git("config", "filter.secret.clean", "tr a-z n-za-m")
    sandbox.commit({".gitattributes": "CLAUDE.md filter=secret\n", "CLAUDE.md": "[a](a.py)\n", "a.py": ""})
    assert hook(bash(sandbox, "git commit")) == (0, "")


def test_an_ignored_file_of_the_agent_stays_in_sight(sandbox, hook):
    sandbox.commit({".gitignore": "CLAUDE.md\n", "CLAUDE.md": "[a](a.py)\n", "a.py": ""})
    assert [hook(bash(sandbox, command))[0] for command in ("git commit", "git rm a.py; git commit")] == [0, 2]


@pytest.mark.parametrize("text", ["@notes/a.md\n", "[a](notes/a.md)\n"])
def test_a_file_that_only_this_machine_ignores_is_missing_from_a_commit(sandbox, hook, text):
    personal = {".git/info/exclude": "notes/\nCLAUDE.local.md\n", "notes/a.md": "Hi.\n", "CLAUDE.local.md": text}
    sandbox.commit({"CLAUDE.md": "Fine.\n"} | personal)
    assert hook(bash(sandbox)) == (0, "")
    status, said = hook(bash(sandbox.write({"CLAUDE.md": text, "CLAUDE.local.md": None})))
    assert (status, "in 1 file: notes/a.md" in said) == (2, True)
    assert hook(bash(sandbox, "git add -f notes && git commit -am x")) == (0, "")


def test_an_import_of_what_the_project_ignores_blocks_nothing(sandbox, hook):
    sandbox.write({".gitignore": "mine.md\n", "mine.md": "Hi.\n", "CLAUDE.md": "@mine.md\n"})
    assert hook(bash(sandbox)) == (0, "")


def test_an_unstaged_symlink_does_not_hide_the_staged_text(sandbox, hook):
    sandbox.commit({"CLAUDE.md": DEAD, "AGENTS.md": "Fine.\n"}).write({"CLAUDE.md": None})
    os.symlink("AGENTS.md", sandbox.root / "CLAUDE.md")
    assert [hook(bash(sandbox, command))[0] for command in ("git commit", "git commit -a")] == [2, 0]
