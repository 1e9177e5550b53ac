"""Every agent here is a short script."""

import json
import os
import shlex
import sys

import pytest

from support import CODE

LOG = ".claude/doc-sync.jsonl"
PRELUDE = """\
import os, shutil, signal, subprocess, sys, time
from pathlib import Path
def edit(path, old, new):
    Path(path).write_bytes(Path(path).read_bytes().replace(old.encode(), new.encode()))
"""
MEND = "edit('docs/setup.md', '--mode', '--profile')\n"
COMMIT = "subprocess.run('git -c user.name=A -c user.email=a@example.invalid commit -qam x'.split(), check=True)"
UNSAVED = {
    "README.md": "\ufeff# P\r\n\r\nMy draft \udcff".encode("utf-8", "surrogateescape"),
    "n/new.txt": "mine",
    ".env": "K=1",
}


def sync(sandbox, script, *options):
    command = shlex.join([sys.executable, "-S", "-c", PRELUDE + script])
    return sandbox.run("doc-check", "sync", "--agent", command, *options)


def log(sandbox, file=".git/doc-check/log.jsonl"):
    return [json.loads(line) for line in sandbox.read(file).splitlines()]


def state(sandbox):
    files = {path: (data, os.lstat(sandbox.root / path).st_mode) for path, data in sandbox.snapshot().items()}
    files.pop(LOG, None)
    git = [sandbox.git(*command.split()) for command in ("ls-files --stage", "log --format=%H%d", "config -l")]
    return files, git


@pytest.fixture
def busy(renamed):
    """With uncommitted work of every kind: staged, edited, new and ignored."""
    renamed.git("add", "configure.py")
    return renamed.write({**UNSAVED, "docs/setup.md": renamed.read("docs/setup.md") + "\n## Mine\n"})


def test_an_agent_that_mends(busy):
    before = busy.snapshot()
    done = sync(busy, "assert '--profile' in sys.stdin.read()\n" + MEND)
    assert done.returncode == 0
    after = busy.snapshot()
    assert after == before | {
        LOG: after[LOG],
        "docs/setup.md": before["docs/setup.md"].replace(b"--mode", b"--profile"),
    }
    [entry] = log(busy, LOG)
    assert (entry["version"], entry["event"], entry["document"], entry["claim"]) == (
        1,
        "kept",
        "docs/setup.md",
        "--mode",
    )
    assert (entry["before"], entry["after"]) == tuple(
        f"Run `python configure.py {f} dev`." for f in ("--mode", "--profile")
    )
    assert '-parser.add_argument("--mode")' in entry["hunk"]["diff"]
    assert [each.name for each in (busy.root / ".git/doc-check").glob("sync-*")] == []


@pytest.mark.parametrize(
    ("script", "said"),
    [
        pytest.param("edit('README.md', 'draft', 'text')", "README.md:3: an edit outside", id="another document"),
        pytest.param("edit('docs/setup.md', '\\n', '\\r\\n')", "an edit outside", id="line endings"),
        pytest.param("edit('configure.py', '--profile', '--mode')", "configure.py:1: only the text", id="code"),
        pytest.param("edit('.env', '1', '2')", ".env:1", id="an ignored file"),
        pytest.param("os.makedirs('x/y'); Path('x/y/.gitignore').write_text('*')", "x/y/", id="a new file"),
        pytest.param("shutil.rmtree('n'); os.symlink('docs', 'n')", "n/new.txt", id="a folder for a link"),
        pytest.param("os.remove('README.md'); os.makedirs('README.md/a')", "README.md", id="a file for a folder"),
        pytest.param("os.remove('README.md'); os.mkfifo('README.md')", "README.md", id="a pipe for a file"),
        pytest.param("Path('README.md').write_text('x' * 5_000_000)", "README.md:1: only", id="a huge document"),
        pytest.param("os.chmod('docs/setup.md', 0o755)", "docs/setup.md", id="permissions"),
        pytest.param(COMMIT, "committed", id="a commit"),
        pytest.param("edit('docs/setup.md', 'dev`.', 'dev`. <!-- doc-check: ignore[x] -->')", "silenced", id="a dodge"),
    ],
)
def test_an_agent_that_passes_a_guardrail(busy, script, said):
    before = state(busy)
    done = sync(busy, MEND + script)
    assert (done.returncode, state(busy)) == (1, before)
    assert said in done.stdout
    assert {entry["event"] for entry in log(busy)} == {"refused"}
    assert not (busy.root / "x").exists()


def test_what_the_user_does_meanwhile_is_left_alone(renamed):
    typing = f"Path({str(renamed.root / 'draft.txt')!r}).write_text('typed meanwhile')"
    assert sync(renamed, MEND + typing).returncode == 0
    assert renamed.read("draft.txt") == "typed meanwhile"


def test_a_document_that_is_saved_meanwhile_is_not_overwritten(renamed):
    done = sync(renamed, MEND + f"Path({str(renamed.root / 'docs/setup.md')!r}).write_text('Mine.')")
    assert (done.returncode, renamed.read("docs/setup.md")) == (2, "Mine.")
    assert "docs/setup.md changed while the command ran" in done.stderr
    assert [(entry["event"], "--profile" in entry["after"]) for entry in log(renamed)] == [("refused", True)]


@pytest.mark.parametrize(("flag", "status"), [("--profile", 0), ("--banana", 1)])
def test_an_edit_to_the_project_itself_is_judged_and_left(renamed, cli, flag, status):
    done = cli("sync", "--agent", f"sed -i s/--mode/{flag}/ {renamed.root}/docs/setup.md")
    assert (done.returncode, flag in renamed.read("docs/setup.md")) == (status, True)
    assert "docs/setup.md changed in the project itself" in done.stdout


def test_an_agent_may_keep_its_own_ignored_state(renamed):
    renamed.write({".git/info/exclude": "build\n*.log\n", "build/out": "", "run.log": ""})
    state = "mkdir __pycache__; touch __pycache__/a .env *.py README.md; echo 1 | tee build/out run.log; git status"
    assert renamed.run("doc-check", "sync", "--agent", f"sed -i s/--mode/--profile/ docs/*; {state}").returncode == 0


def test_an_agent_that_does_nothing(renamed):
    done = sync(renamed, "")
    assert done.returncode == 1
    assert "docs/setup.md:3: `--mode` was dropped" in done.stdout
    assert [(entry["event"], entry["claim"]) for entry in log(renamed)] == [("left", "--mode")]


def test_doing_nothing_is_right_when_nothing_is_known_false(sandbox):
    sandbox.commit({"a.md": "Call `step_1()`.\n", "a.py": CODE}).write(
        {"a.py": CODE.replace("return 1\n", "return 0\n")}
    )
    assert sync(sandbox, "").returncode == 0


def test_an_agent_that_writes_a_new_false_claim(renamed):
    done = sync(renamed, MEND + "edit('docs/setup.md', 'dev`.', 'dev`, see [more](more.md).')")
    assert (done.returncode, "`more.md` does not exist" in done.stdout) == (1, True)
    assert "--mode" in renamed.read("docs/setup.md")


FENCED = "# P\n\n```sh\npython configure.py --mode dev\n```\n\nNever push.\n\n```\nls\n```\n"
IMPORTING = "Use `--mode`, as @rules.md says.\n"


@pytest.mark.parametrize(
    ("text", "script", "said"),
    [
        (FENCED.replace("```\nls", "```sh\nls"), "5d", "into code"),
        (FENCED.partition("Never")[0], "5d", "into code"),
        (IMPORTING, "s/^/<!-- /", "leaves a comment open"),
        (IMPORTING, "s/says/says <!--/", "leaves a comment open"),
        ("---\na: 1\n---\nUse `--mode`.\n\nBe kind.\n\n<!-- x -->\n", "4s/^/<!-- /", "into html"),
        (IMPORTING, "s/says/caf\\xe9/", "not UTF-8"),
        (IMPORTING, "s/@rules.md/`@rules.md`/", "rules.md:1: the agent would no longer load"),
        (IMPORTING, "s/$/\\nMore.\\nMore./", "limit"),
    ],
    ids=range(8),
)
def test_nothing_stops_loading_and_no_finding_is_new(renamed, cli, text, script, said):
    config = '[rules]\nunclosed-fence = "off"\nbad-encoding = "off"\n[limits]\nlines = 2\n'
    renamed.write({"CLAUDE.md": text, "rules.md": "Be brief.\n", ".doc-check.toml": config})
    done = cli("sync", "--agent", f"sed -i s/--mode/--profile/ CLAUDE.md docs/*; sed -i '{script}' CLAUDE.md")
    assert (done.returncode, renamed.read("CLAUDE.md")) == (1, text)
    assert said in done.stdout


def printing(*edits):
    return f"printf %s {shlex.quote(json.dumps({'edits': edits}))}"


RENAME = {"path": "docs/setup.md", "old": "--mode", "new": "--profile"}


@pytest.mark.parametrize("agent", [printing(RENAME), f"sed -i s/--mode/--profile/ docs/*; {printing(RENAME)}"])
def test_edits_may_be_printed(renamed, cli, agent):
    text = "\ufeff# Setup\r\n\r\nUse `--mode`.\r\n"
    renamed.write({"docs/setup.md": text})
    assert cli("sync", "--agent", agent).returncode == 0
    assert renamed.read("docs/setup.md") == text.replace("--mode", "--profile")


@pytest.mark.parametrize(
    ("agent", "said"),
    [
        (printing(RENAME, RENAME | {"old": "often"}), "`often`, must occur once"),
        (printing(RENAME | {"path": "../project/configure.py"}), "must occur once"),
        (printing(RENAME | {"old": "o"}), "must occur once"),
        (printing(RENAME | {"new": "--banana \ud800"}), "surrogates not allowed"),
        (printing(RENAME | {"new": None}), "lacks its"),
        (printing(RENAME) + " | head -c 30", "not valid JSON"),
        ("cat", "The agent edited 0 documents"),
    ],
)
def test_printed_edits_are_held_to_the_guardrails(renamed, cli, agent, said):
    before = state(renamed)
    done = cli("sync", "--agent", agent)
    assert (done.returncode, said in done.stdout, state(renamed)) == (1, True, before)


def test_an_unedited_file_under_dot_claude_gets_its_likely_cause(renamed, cli):
    assert ".claude/" not in cli("sync", "--agent", "true").stdout
    renamed.write({".claude/a.md": "Use `--mode`.\n"})
    assert "may not edit files under .claude/" in cli("sync", "--agent", "true").stdout


def test_certain_fixes_do_not_count_against_max_files(renamed, cli):
    names = [f"docs/{n}.md" for n in range(8)]
    renamed.git("stash")
    renamed.commit({"lib/a.py": CODE, **dict.fromkeys(names, "See `lib/a.py`.\n")}).git("stash", "pop")
    renamed.git("mv", "lib/a.py", "lib/b.py")
    assert "docs/0.md" not in cli("sync", "--dry-run").stdout
    assert cli("sync", "--agent", "sed -i s/--mode/--profile/ docs/setup.md").returncode == 0
    assert {renamed.read(name) for name in names} == {"See `lib/b.py`.\n"}
    assert cli("guard").returncode == 0


def test_the_copy_that_a_killed_first_release_left_is_named(renamed, cli):
    renamed.write({".git/doc-check/sync-x/before/notes.txt": "precious"})
    assert ".git/doc-check/sync-x/before" in cli("sync", "--dry-run").stderr


@pytest.mark.parametrize(
    ("script", "options", "status", "said"),
    [
        pytest.param("sys.exit(3)", [], 2, "exit status 3", id="crashes"),
        pytest.param("time.sleep(60)", ["--timeout", "1"], 2, "timed out after 1 s", id="hangs"),
    ],
)
def test_an_agent_that_fails(busy, script, options, status, said):
    before = state(busy)
    done = sync(busy, MEND + script, *options)
    assert (done.returncode, state(busy)) == (status, before)
    assert said in done.stderr
    assert said in log(busy)[0]["reason"]


def test_an_agent_that_cannot_start(renamed):
    done = renamed.run("doc-check", "sync", "--agent", "./no-such-agent -p")
    assert (done.returncode, "not found" in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["INT", "TERM"])
def test_an_interrupted_run_changes_nothing(busy, name):
    before = state(busy)
    done = busy.run("doc-check", "sync", "--agent", f"echo x >> docs/setup.md; kill -{name} $PPID; sleep 60")
    assert (done.returncode, state(busy)) == (130, before)
    [entry] = log(busy)
    assert (entry["event"], entry["after"], entry["reason"]) == ("refused", "x", "the run was interrupted")


def test_a_program_that_the_agent_names_in_its_git_settings_is_not_run(renamed, cli, tmp_path):
    script = tmp_path / "script"
    script.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    script.chmod(0o755)
    steps = [f"git config {key} {script}" for key in ("core.fsmonitor", "filter.a.clean", "pager.ls-files")]
    steps += [f"cp {script} .git/hooks/{hook}" for hook in ("post-index-change", "reference-transaction")]
    steps += ["echo '* filter=a' > .git/info/attributes", "sed -i s/--mode/--profile/ docs/setup.md"]
    assert cli("sync", "--agent", " && ".join(steps)).returncode == 0
    assert (os.path.exists(tmp_path / "ran"), "filter" in renamed.read(".git/config")) == (False, False)


def test_a_second_sync_is_kept_out(renamed):
    second = f"cd {renamed.root.parent} && cd project && doc-check sync --agent true"
    assert "another `doc-check sync`" in renamed.run("doc-check", "sync", "--agent", second).stderr


def test_no_agent_starts_when_nothing_or_too_much_is_affected(renamed):
    crowd = {f"{n}.md": "`--mode`\n" for n in range(5)}
    done = sync(renamed.write(crowd), "print('STARTED')")
    assert (done.returncode, done.stderr) == (1, "")
    assert "6 documents are affected, and `max-files` is 5" in done.stdout
    assert [entry["event"] for entry in log(renamed)] == ["refused"]
    done = sync(renamed.commit(), "print('STARTED')")
    assert (done.returncode, done.stderr) == (0, "")


def test_certain_fixes_need_no_agent(sandbox):
    sandbox.commit({"a.md": "See `a.py:5`.\n\nAnd `b.py`.\n", "a.py": CODE, "b.py": "b = 1\n"})
    sandbox.write({"a.py": "x = 1\n" + CODE}).git("mv", "b.py", "c.py")
    assert sync(sandbox, "sys.exit(9)").returncode == 0
    assert sandbox.read("a.md") == "See `a.py:6`.\n\nAnd `c.py`.\n"
    assert [(entry["event"], entry["claim"]) for entry in log(sandbox)] == [("fixed", "a.py:5"), ("fixed", "b.py")]
    assert sandbox.run("doc-check", "guard").returncode == 0


def test_a_dry_run_prints_the_prompt_and_writes_nothing(renamed):
    before = renamed.write({"b.md": "~~~sh\n```\ntool --mode\n~~~\n"}).snapshot()
    done = sync(renamed, MEND, "--dry-run")
    assert (done.returncode, renamed.snapshot()) == (0, before)
    assert "## docs/setup.md, line 3\n\n```markdown\nRun `python configure.py --mode dev`.\n```\n" in done.stdout
    assert "````markdown\n~~~sh\n```\n" in done.stdout
    assert done.stdout.count('+parser.add_argument("--profile")') == 1
    assert "Run them often" not in done.stdout


def test_the_agent_never_comes_from_the_configuration(renamed):
    assert renamed.run("doc-check", "sync").returncode == 2
    done = renamed.write({".doc-check.toml": '[sync]\nagent = "touch ran"\n'}).run("doc-check", "sync", "--dry-run")
    assert (done.returncode, "ran" in renamed.snapshot()) == (2, False)


@pytest.mark.parametrize("place", ["configure.py", "docs", ".git/config", "out/log.jsonl"])
def test_a_bad_place_for_the_log_stops_the_run(renamed, tmp_path, place):
    (renamed.root / "out").symlink_to(tmp_path)
    before = renamed.write({".doc-check.toml": f'[sync]\nlog = "{place}"\n'}).snapshot()
    assert (sync(renamed, MEND).returncode, renamed.snapshot()) == (2, before)
    assert not (tmp_path / "log.jsonl").exists()


def test_a_version_1_log_is_continued(renamed):
    entry = (
        '{"version": 1, "time": "2026-01-05T10:00:00+00:00", "since": null, "event": "kept", "document": "a.md", '
        '"line": 1, "claim": "--x", "hunk": {"path": "a.py", "diff": ""}, "before": "", "after": "", "reason": ""}'
    )
    assert sync(renamed.write({LOG: entry}), MEND).returncode == 0
    old, new = log(renamed, LOG)
    assert old == json.loads(entry)
    assert old.keys() == new.keys()


def test_a_newer_log_is_refused(renamed):
    done = sync(renamed.write({LOG: '{"version": 2}\n'}), MEND)
    assert (done.returncode, "newer doc-check" in done.stderr) == (2, True)


def test_a_document_that_cannot_be_read_stops_sync_and_the_guard(renamed, cli):
    renamed.write({"docs/huge.md": "x" * 5_000_000})
    assert [cli("sync", "--agent", "true").returncode, cli("guard").returncode] == [2, 2]
