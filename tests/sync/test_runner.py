"""The copy that an agent gets, and its process."""

import os
import subprocess
import time
from pathlib import Path

import pytest

from doc_check.agents.runner import agent, copy
from doc_check.agents.runner.agent import Agent, ask_agent, ask_agents, workplace
from doc_check.agents.runner.answers import MOST_FALSE_STARTS, read_answer
from support import SCRIPTS, Sandbox

GIT = "git -c user.name=A -c user.email=a@example.invalid"


def run(sandbox, command):
    with workplace(sandbox.project()) as place:
        return place.ask(Agent(command, 60), "")


def printed(sandbox, command):
    reply = run(sandbox, command)
    assert not reply.failure, reply.errors
    return reply.output


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


@pytest.mark.parametrize("kind", ["plain", "linked", "detached", "shallow", "submodule", "split index"])
def test_git_shows_the_same_in_the_copy_and_cannot_reach_the_project(sandbox, tmp_path, kind):
    sandbox.commit({"a.md": "1\n"}).commit({"a.md": "2\n"}).git("tag", "v1")
    project, elsewhere = sandbox, tmp_path / "other"
    if kind == "linked":
        sandbox.git("worktree", "add", "-q", elsewhere)
    elif kind == "shallow":
        sandbox.git("clone", "-q", "--depth=1", sandbox.root.as_uri(), elsewhere)
    elif kind == "submodule":
        Sandbox(elsewhere).git("-c", "protocol.file.allow=always", "submodule", "add", sandbox.root, "inner")
        elsewhere /= "inner"
    elif kind != "plain":
        sandbox.git(*(["checkout", "-q", "--detach"] if kind == "detached" else ["update-index", "--split-index"]))
    if elsewhere.exists():
        project = Sandbox(elsewhere, git=False)
    project.write({"a.md": "stashed\n"}).git("stash")
    project.write({"b.txt": "staged\n"}).git("add", "b.txt")
    project.write({"a.md": "3\n", "c.txt": "new\n"})
    look = "git status --short --branch && git diff HEAD && git log --format=%H && git tag"
    assert printed(project, look) == project.run("sh", "-c", look).stdout
    before = everything(tmp_path)
    hooks = '"$(git rev-parse --git-common-dir)/hooks"'
    havoc = f"git stash clear; git config a.b c; touch {hooks}/x; {GIT} commit -am x; git push origin HEAD:refs/heads/x"
    run(project, f'{havoc}; git gc -q --prune=now; rm -rf "$(git rev-parse --show-toplevel)"/*')
    assert everything(tmp_path) == before


def test_a_push_address_does_not_let_the_agent_push(sandbox, tmp_path):
    remote = Sandbox(tmp_path / "remote")
    sandbox.commit().git("remote", "add", "origin", remote.root)
    sandbox.git("config", "remote.origin.pushurl", remote.root)
    assert (bool(run(sandbox, "git push origin HEAD:x").failure), remote.git("branch")) == (True, "")


def test_what_a_git_hook_exports_does_not_lead_back(sandbox, monkeypatch):
    sandbox.commit({"a.md": "1\n"})
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", str(sandbox.root / ".git"))
        patch.setenv("GIT_INDEX_FILE", str(sandbox.root / ".git/index"))
        patch.setenv("GIT_AUTHOR_NAME", "Kept")
        assert printed(sandbox, "git rm -q a.md && echo $GIT_AUTHOR_NAME") == "Kept\n"
    assert sandbox.git("status", "--short") == ""


@pytest.mark.parametrize(
    "command",
    [
        "./tools/agent",
        ".venv/bin/agent",
        "sh ../beside/agent",
        "sh {root}/../beside/agent",
        "../project/tools/agent",
        "linked/agent",
        ". ./.env && $AGENT",
        "cd {root} && tools/agent",
        "git -C '{root}/' ls-files -u && {root}/tools/agent",
        'sed -i s/1/2/ "$PWD/a.md"',
        "echo 2 | tee absolute-link",
    ],
)
def test_commands_work_as_they_would_in_the_project(sandbox, command):
    files = dict.fromkeys(["tools/agent", ".venv/bin/agent", "../beside/agent"], "#!/bin/sh\necho 2 > a.md\n")
    sandbox.write({"a.md": "1\n", ".gitignore": ".venv\n.env\n", ".env": "AGENT=tools/agent\n", **files})
    for name in files:
        (sandbox.root / name).chmod(0o755)
    (sandbox.root / "linked").symlink_to("../beside")
    (sandbox.root / "absolute-link").symlink_to(sandbox.root / "a.md")
    output = printed(sandbox, command.format(root=sandbox.root) + " > /dev/null; cat a.md")
    assert (output, sandbox.read("a.md")) == ("2\n", "1\n")


@pytest.mark.parametrize(("limit", "most"), [("MOST_IGNORED_FILES", 2), ("MOST_IGNORED_BYTES", 25_000)])
def test_large_ignored_folders_are_left_out(sandbox, monkeypatch, limit, most):
    monkeypatch.setattr(copy, limit, most)
    names = "small/a", "small/b", "large/a", "large/b", "large/c", "src/a", "src/b", "src/c"
    sandbox.write({".gitignore": "small\nlarge\n", **dict.fromkeys(names, "ten bytes\n" * 1000)})
    assert printed(sandbox, "ls") == "small\nsrc\n"
    assert printed(sandbox, "head -1 large/a; rm -rf large/a large/* large") == "ten bytes\n"
    assert sorted(os.listdir(sandbox.root / "large")) == ["a", "b", "c"]


def test_no_link_leads_to_real_data(sandbox, tmp_path):
    sandbox.write({"../data/a": "kept", "inner/b": "kept"})
    for name, target in {"up": "../data", "abs": tmp_path / "data", "back": "../project/inner", "in": "inner"}.items():
        (sandbox.root / name).symlink_to(target)
    assert printed(sandbox, "ls; rm -f up/* abs/* back/* in/*") == "back\nin\ninner\n"
    assert sandbox.read("../data/a") == sandbox.read("inner/b") == "kept"


def test_a_program_in_a_folder_that_is_left_out_still_starts(tmp_path, monkeypatch):
    monkeypatch.setattr(copy, "MOST_IGNORED_FILES", 0)
    files = {".gitignore": ".venv\n", ".venv/agent": '#!/bin/sh\ncat "$(dirname "$0")/lib"\n', ".venv/lib": "ran"}
    spaced = Sandbox(tmp_path / "my project").write(files)
    (spaced.root / ".venv/agent").chmod(0o755)
    assert printed(spaced, f".venv/agent; cd '{spaced.root}' && ls && '.venv/agent'") == "ranran"


def test_a_document_in_a_large_ignored_folder_is_copied(sandbox, monkeypatch):
    monkeypatch.setattr(copy, "MOST_IGNORED_FILES", 0)
    sandbox.write({".gitignore": ".claude\n", ".claude/rules/a.md": "1\n"})
    assert (printed(sandbox, "cat .claude/*/*; rm .claude/*/*"), sandbox.read(".claude/rules/a.md")) == ("1\n", "1\n")


def test_an_agent_with_no_tools_gets_only_the_files_that_its_command_names(sandbox, monkeypatch):
    monkeypatch.chdir(sandbox.write({"tools/a.sh": "cat; ls\n", "a.md": "1\n", "b.md": "1\n"}).root)
    reply = ask_agent(Agent("sh tools/a.sh; echo 2 > a.md; echo Please log in >&2"), "Hello\n")
    assert (reply.output, reply.hint, sandbox.read("a.md")) == ("Hello\na.md\ntools\n", " (Please log in)", "1\n")


def test_the_copy_and_all_that_the_agent_started_go(sandbox):
    reply = run(sandbox.commit({"a.md": ""}), "mkdir -p a/b; chmod 0 a; rm -rf .git; sleep 60 & echo $!")
    assert not Path(reply.root).parents[1].exists()
    eventually(lambda: not is_running(reply.output.strip()))


def test_a_kill_ends_the_agent_and_removes_the_copy(renamed, tmp_path):
    note = tmp_path / "note"
    command = f"rm README.md; echo $$ $PWD > {note}.new; mv {note}.new {note}; exec sleep 120"
    before = renamed.snapshot()
    with subprocess.Popen([f"{SCRIPTS}/doc-check", "sync", "--agent", command], cwd=renamed.root) as sync:
        eventually(note.exists)
        sync.kill()
    pid, copy = note.read_text().split()
    eventually(lambda: not is_running(pid) and not os.path.exists(copy))
    assert renamed.snapshot() == before


def test_agents_run_side_by_side_each_in_its_own_copy(sandbox, tmp_path):
    meet = f"touch $N {tmp_path}/$N; until [ -e {tmp_path}/1 -a -e {tmp_path}/2 ]; do sleep 0.02; done; ls; cat"
    questions = {n: (Agent(meet, 60, {"N": n}), "한\n") for n in "123"}
    replies = dict(ask_agents(sandbox.project(), questions, 2))
    assert [replies[n].output for n in "123"] == ["1\n한\n", "2\n한\n", "3\n한\n"]


def test_endless_output_is_cut_off(sandbox, monkeypatch):
    monkeypatch.setattr(agent, "MOST_OUTPUT_BYTES", 10)
    assert run(sandbox, "printf 0123456789; sleep 0.1").failure == ""
    assert run(sandbox, "printf 0123456789a; sleep 60").failure.startswith("printed more than")


@pytest.mark.parametrize(
    ("output", "items", "is_damaged"),
    [
        ('{"k": []}', [], False),
        ('Use {braces} or {"a": 1}.\n```json\r\n{\n "k": [1]\n}\n```\nBye.', [1], False),
        ('{"k": [1]} and then {"k": []}', [1], False),
        ('{"k": ["a\nb"]}', ["a\nb"], False),
        ('{"type": "result", "result": "Here: {\\"k\\": [2]}"}', [2], False),
        ('{"k": []} {"k": [{"a":', [], True),
        ('{"result": "{\\"k\\": [2]}", "structured_output": {"k": [2]}}', [2], False),
        ('{"k": null} k', None, False),
        ('{"k":' * 5000, None, True),
        ('Quoted: {"k": []}\n', None, False),
        ('{"' * MOST_FALSE_STARTS + '\x00{"k": []}', [], False),
        ('{"' * (MOST_FALSE_STARTS + 1) + '\x00{"k": []}', None, True),
    ],
    ids=range(12),
)
def test_answers(output, items, is_damaged):
    assert read_answer(output, 'Quoted: {"k": []}\n', "k") == (items, is_damaged)
