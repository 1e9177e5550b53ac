"""`--watch`, and standard input."""

import os
import signal
import subprocess
import threading

from doc_check.files.changes import GIT_STATE, changes_in
from doc_check.files.location import locate
from doc_check.frontend.cli import watch
from integrations.clients import program, with_rename


def next_round(process, until):
    """The lines of the next round that says `until`. One change may start more than one."""
    lines = []
    for line in process.stdout:
        lines.append(line.rstrip("\n"))
        if "watching for changes" in line:
            if any(until in each for each in lines):
                return lines
            lines = []
    raise AssertionError(f"the watch ended before saying {until!r}")


def test_each_round_stands_between_the_two_lines_that_editors_match(sandbox):
    with_rename(sandbox, {".claude/my 메모.md": "Fine.\n"})
    command = [program("doc-check"), "--watch", "--format", "concise"]
    process = subprocess.Popen(
        command, cwd=sandbox.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )
    deadline = threading.Timer(90, process.kill)
    deadline.start()
    try:
        lines = next_round(process, "no problems")
        sandbox.write({".doc-check.toml": "= 1\n"})
        lines += next_round(process, "not valid TOML")
        sandbox.write({".claude/my 메모.md": "\n[ab](../src/old.py)\n", ".doc-check.toml": None})
        lines += next_round(process, "1 error")
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    finally:
        deadline.cancel()
        process.kill()
    begins, ends = "doc-check: checking...", "doc-check: watching for changes; Ctrl-C stops"
    problem = f".claude/my 메모.md:2:6: error[broken-reference] {sandbox.findings()[0].message}"
    marks = [line for line in lines if line in (begins, ends, problem)]
    assert marks == [begins, ends, begins, ends, begins, problem, ends]


def test_only_changes_that_can_alter_a_verdict_count(sandbox):
    sandbox.commit({".gitignore": "build/\n*.local.md\n", "build/keep": "", "src/a.py": ""})
    sandbox.git("worktree", "add", "-q", ".claude/worktrees/a")
    location, stop = locate(str(sandbox.root)), threading.Event()
    deadline = threading.Timer(60, stop.set)
    deadline.start()
    bursts = changes_in(location, stop)
    next(bursts)
    noise = [".git/doc-check/cache", ".doc-check-cache/cache", "build/out.js", "node_modules/a/b.md", ".a.md.swp"]
    noise += [".claude/worktrees/a/CLAUDE.md", "watch.log"]
    sandbox.write(dict.fromkeys(noise, "x")).write({"CLAUDE.local.md": "x", "src/a.py": "x"})
    sandbox.git("commit", "-qam", "Change")
    seen = set()
    while GIT_STATE not in seen:
        seen |= next(bursts)
    deadline.cancel()
    assert seen == {"CLAUDE.local.md", "src/a.py", GIT_STATE}


def test_a_round_does_not_answer_its_own_output(sandbox, monkeypatch):
    bursts = [set(), {"graph.html"}, {"graph.html", "CLAUDE.md"}, {"log"}]
    monkeypatch.setattr(watch, "changes_in", lambda location: bursts)
    rounds, stdout = [], os.dup(1)
    with (sandbox.root / "log").open("w") as log:
        os.dup2(log.fileno(), 1)
        try:
            watch.watch(locate(str(sandbox.root)), lambda: rounds.append(1) or 0, [str(sandbox.root / "graph.html")])
        finally:
            os.dup2(stdout, 1)
            os.close(stdout)
    assert len(rounds) == 2


def test_standard_input_stands_for_the_named_file(sandbox):
    with_rename(sandbox, {"docs/a.md": "[gone](gone.md)\n", "docs/b.md": "B.\n", "CLAUDE.md": "[gone](gone.md)\n"})
    before = sandbox.snapshot()
    command = "doc-check", "-", "--format", "concise", "--quiet", "--stdin-filename"
    assert sandbox.run(*command, "a.md", cwd="docs", stdin="[b](b.md)\n").returncode == 0
    done = sandbox.run(*command, "unsaved/new.md", cwd="docs", stdin="\ufeff# New\r\n\r\n한글 `src/old.py`\r\n")
    assert (done.returncode, done.stdout.count("\n")) == (0, 1)
    assert done.stdout.startswith("unsaved/new.md:3:5: warning[broken-reference]")
    assert sandbox.snapshot() == before


def test_standard_input_needs_a_name_inside_the_project(sandbox):
    for arguments, cause in ((), "--stdin-filename"), (("--stdin-filename", "../a.md"), "outside the project"):
        done = sandbox.run("doc-check", "-", *arguments)
        assert (done.returncode, cause in done.stderr) == (2, True)
