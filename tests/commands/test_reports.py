"""What a check says besides its findings, and the output that other programs read."""

import json
import subprocess

import pytest

from doc_check.core.findings import FILE_START, Finding, Report
from doc_check.core.terminal import plain
from doc_check.frontend.report.formats import MANY_FINDINGS, render
from integrations.clients import with_rename
from support import CODE, SCRIPTS, Sandbox, bullets

CONFIG = ".doc-check.toml"


def overview_of(*files):
    findings = [Finding(path, FILE_START, "broken-reference", "error", "") for path in files]
    lines = plain(render(Report([], findings, [], [], []), "", "concise")).splitlines(keepends=True)
    return "".join(lines[len(files) : -1])


def test_only_a_long_report_ends_with_where_its_findings_are():
    assert overview_of(*["CLAUDE.md"] * (MANY_FINDINGS - 1)) == ""
    assert overview_of(*["CLAUDE.md"] * MANY_FINDINGS) == "Where the findings are:\n    20  ./  broken-reference 20\n\n"


def test_the_folders_with_most_findings_come_first_and_deep_ones_count_together():
    said = overview_of("CLAUDE.md", *[f"pkg/a/{number}/CLAUDE.md" for number in range(20)], "/home/me/memory/a.md")
    assert [line.split()[1] for line in said.splitlines()[1:4]] == ["pkg/a/", "./", "/home/me/memory/"]


@pytest.mark.parametrize("path", [".claude/skills/a/SKILL.md", ".claude/note.md", ".claude/archive/a.md", "src/a.py"])
def test_history_is_not_suggested_for_what_cannot_become_a_record(path):
    assert "history" not in overview_of(*[path] * MANY_FINDINGS)


def test_the_setting_that_a_long_report_suggests_quiets_the_folder(sandbox):
    notes = {f".claude/work [old]/{number}.md": "Start from `src/old.py`.\n" for number in range(MANY_FINDINGS)}
    sandbox.commit({"CLAUDE.md": "# Shop\n", "src/old.py": CODE, "src/a.py": "", **notes}).commit({"src/old.py": None})
    setting = sandbox.run("doc-check").stdout.partition("the setting `")[2].partition("`")[0]
    assert "Where the findings are" not in sandbox.run("doc-check", "--quiet").stdout
    assert sandbox.write({CONFIG: setting}).run("doc-check", "--strict").returncode == 0


def test_a_baselined_size_is_a_ceiling(sandbox):
    advice = sandbox.write({"CLAUDE.md": bullets(250)}).run("doc-check", "--write-baseline", "known.json").stdout
    sandbox.write({CONFIG: advice.split("`")[1]})
    for lines in 250, 210:
        assert sandbox.write({"CLAUDE.md": bullets(lines)}).run("doc-check", "--strict").returncode == 0
    grown = sandbox.write({"CLAUDE.md": bullets(251)}).run("doc-check")
    assert (grown.returncode, "grown from the 250 that the baseline allows" in grown.stdout) == (1, True)
    again = sandbox.run("doc-check", "--write-baseline", "known.json")
    assert again.stdout == "Recorded 1 finding in known.json.\n"


def test_a_baseline_with_no_sizes_hides_what_it_did_and_says_so(sandbox):
    entry = {"path": "CLAUDE.md", "rule": "line-limit", "subject": "", "count": 1}
    sandbox.write({"CLAUDE.md": bullets(300), "known.json": json.dumps({"version": 1, "entries": [entry]})})
    done = sandbox.run("doc-check", "--strict", "--baseline", "known.json")
    assert (done.returncode, "records no sizes" in done.stderr) == (0, True)


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"pkg/.doc-check.toml": ""}, "not used: pkg/.doc-check.toml."),
        ({"pkg/pyproject.toml": "[tool.doc-check]\n"}, "not used: pkg/pyproject.toml."),
        ({f"{folder}/.doc-check.toml": "" for folder in "abc"}, "c/.doc-check.toml."),
        ({f"{folder}/.doc-check.toml": "" for folder in "abcd"}, "c/.doc-check.toml and 1 more."),
        ({"pkg/pyproject.toml": "[tool.ruff]\n"}, ""),
        ({"pkg/.doc-check.toml": "", CONFIG: 'exclude = ["pkg/"]'}, ""),
    ],
)
def test_a_configuration_that_is_not_used_is_named(sandbox, files, named):
    said = sandbox.write({"CLAUDE.md": "# Shop\n", **files}).run("doc-check").stderr
    assert named in said if named else said == ""


def test_a_repository_that_git_cannot_read_fails_in_every_format(sandbox):
    sandbox.commit({"CLAUDE.md": "# Shop\n"}).write({".git/config": "[broken"})
    quiet = sandbox.run("doc-check", "--quiet")
    assert (quiet.returncode, "bad config" in quiet.stderr) == (2, True)
    assert "bad config" in json.loads(sandbox.run("doc-check", "--format", "json").stdout)["failures"][0]
    [invocation] = json.loads(sandbox.run("doc-check", "--format", "sarif").stdout)["runs"][0]["invocations"]
    assert not invocation["executionSuccessful"]


def test_sarif_says_that_there_was_nothing_to_check(sandbox):
    done = sandbox.run("doc-check", "--format", "sarif")
    [invocation] = json.loads(done.stdout)["runs"][0]["invocations"]
    assert (done.returncode, invocation["executionSuccessful"]) == (2, False)
    assert "nothing to check" in invocation["toolExecutionNotifications"][0]["message"]["text"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("CLAUDE.md", "\ufeff# 안내\r\n\r\n`src/old.py`\r\n".encode()),
        (".claude/안내 a.md", b"a\x0cb\x1b\n`src/old.py`"),
        ('.claude/a"\tb.md', b"\n\n`src/old.py`\n"),
    ],
)
def test_a_piped_diff_applies_whatever_the_locale(sandbox, monkeypatch, name, content):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    with_rename(sandbox.write({name: content}), {})
    patch = subprocess.run([f"{SCRIPTS}/doc-check", "--diff"], cwd=sandbox.root, capture_output=True).stdout
    subprocess.run(["git", "apply"], cwd=sandbox.root, input=patch, check=True)
    assert sandbox.snapshot()[name] == content.replace(b"old", b"new")


def test_piped_findings_are_utf_8_whatever_the_locale(sandbox):
    done = sandbox.write({"CLAUDE.md": "[a](안내.md)\n"}).run("doc-check", env={"PYTHONIOENCODING": "cp1252"})
    assert "`안내.md` does not exist" in done.stdout


def test_a_command_wins_over_a_folder_of_its_name(tmp_path):
    box = Sandbox(tmp_path, git=False).write({"search/a.md": "[a](gone.md)\n"})
    assert json.loads(box.run("doc-check", "./search", "--format", "json").stdout)["files"] == 1
    assert box.run("doc-check", "search").stderr.startswith("usage: doc-check search")
