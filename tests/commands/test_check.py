"""`doc-check` as users run it."""

import json
import os
import pty
import shutil
import subprocess

import pytest

from doc_check.frontend.cli import printing
from support import CHECKOUT, CODE, SCRIPTS, bullets

CONFIG = ".doc-check.toml"
FAULTY = {"CLAUDE.md": "# 가게\n\n결제 [문서](docs/gone.md) 참고.\n"}


def test_text_marks_the_span_under_wide_characters(sandbox):
    done = sandbox.write(FAULTY).run("doc-check")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "CLAUDE.md:3:9: error[broken-reference] `docs/gone.md` does not exist",
        "  3 | 결제 [문서](docs/gone.md) 참고.",
        "    |             ^^^^^^^^^^^^",
        "    = Correct the path, or remove the reference.",
        "",
        "Checked 1 file: 1 error, 0 warnings.",
    ]


def test_json_paths_start_at_the_root_and_text_paths_here(sandbox):
    sandbox.write({**FAULTY, "web/a.py": ""})
    assert json.loads(sandbox.run("doc-check", "--format", "json", cwd="web").stdout) == {
        "version": 1,
        "files": 1,
        "findings": [
            {
                "path": "CLAUDE.md", "line": 3, "column": 9, "end_line": 3, "end_column": 21,
                "rule": "broken-reference", "severity": "error", "message": "`docs/gone.md` does not exist",
                "cure": "Correct the path, or remove the reference.", "fixable": False,
            }
        ],
    }  # fmt: skip
    concise = sandbox.run("doc-check", "--format", "concise", "--quiet", cwd="web").stdout
    assert concise == "../CLAUDE.md:3:9: error[broken-reference] `docs/gone.md` does not exist\n"


@pytest.mark.parametrize(("on_terminal", "shown"), [(True, "Checking: 0 of 2\rChecking: 1 of 2\r\x1b[K"), (False, "")])
def test_a_long_run_shows_its_progress_on_a_terminal_and_erases_it(monkeypatch, capsys, on_terminal, shown):
    monkeypatch.setattr(printing, "_LONG_RUN", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: on_terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert list(printing.progress(["a", "b"], "Checking")) == ["a", "b"]
    assert capsys.readouterr().err == shown


@pytest.mark.parametrize(
    ("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_colour_on_a_terminal_and_markup_stays_text(sandbox, environment, coloured):
    sandbox.write({"CLAUDE.md": "[red]x[/red] [a](gone.md)\n"})
    screen, terminal = pty.openpty()
    settings = os.environ | {"TERM": "xterm-256color", "NO_COLOR": ""} | environment
    subprocess.run([f"{SCRIPTS}/doc-check"], cwd=sandbox.root, stdout=terminal, env=settings)
    shown = os.read(screen, 10_000)
    assert (b"31m" in shown) == coloured
    assert b"[red]x[/red]" in shown


def test_warnings_fail_only_when_strict_and_stats_show_idle_rules(sandbox):
    done = sandbox.write({"CLAUDE.md": "<!-- Never push. -->\nText.\n"}).run("doc-check", "--stats")
    rows = {line.split()[0]: line.split()[1:] for line in done.stdout.splitlines() if line}
    assert (rows["hidden-instruction"], rows["rule-scope"]) == (["1", "1"], ["0", "0", "applied", "to", "nothing"])
    assert (done.returncode, sandbox.run("doc-check", "--strict").returncode) == (0, 1)


@pytest.mark.parametrize(
    ("files", "arguments", "says"),
    [
        ({"main.py": ""}, [], "nothing to check"),
        ({CONFIG: 'exclude = ["**"]', **FAULTY}, [], "`exclude`"),
        ({"src/a.py": "", **FAULTY}, ["src"], "no Markdown in src"),
        (FAULTY, ["missing.md"], "missing.md: no such file"),
        (FAULTY, [".."], "outside the project"),
        (FAULTY, ["-"], "--stdin-filename PATH"),
        (FAULTY, ["--stdin-filename", "a.md", "--fix"], "need files"),
        (FAULTY, ["--explain", "CLAUDE.md:1", "--fix"], "--explain cannot go"),
        (FAULTY, ["--write-baseline", "a.json", "--fix"], "--write-baseline cannot go"),
        (FAULTY, ["--config", "none.toml"], "none.toml: No such file"),
        ({CONFIG: "registered = [", **FAULTY}, [], f"{CONFIG}: not valid TOML"),
        ({CONFIG: 'registerd = ["a"]', **FAULTY}, [], "the nearest is `registered`"),
        ({CONFIG: '[rules]\nline-limt = "off"', **FAULTY}, [], "the nearest is `line-limit`"),
    ],
)
def test_a_run_that_cannot_do_its_job_exits_2(sandbox, files, arguments, says):
    done = sandbox.write(files).run("doc-check", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert says in done.stderr


def test_diff_shows_what_fix_then_does(sandbox):
    sandbox.commit({"CLAUDE.md": "See `src/old.py`.\n", "src/old.py": CODE}).commit(
        {"src/old.py": None, "src/new.py": CODE}
    )
    (sandbox.root / "CLAUDE.md").chmod(0o600)
    shown = sandbox.run("doc-check", "--diff")
    assert (shown.returncode, shown.stdout.splitlines()[-2:]) == (1, ["-See `src/old.py`.", "+See `src/new.py`."])
    assert sandbox.read("CLAUDE.md") == "See `src/old.py`.\n"
    assert sandbox.run("doc-check", "--fix").returncode == 0
    assert sandbox.read("CLAUDE.md") == "See `src/new.py`.\n"
    assert (sandbox.root / "CLAUDE.md").stat().st_mode & 0o777 == 0o600


def test_git_applies_the_diff_of_an_odd_file(sandbox):
    name = '.claude/a "b".md'
    sandbox.commit({name: "See `src/old.py`.", "src/old.py": CODE}).commit({"src/old.py": None, "src/new.py": CODE})
    sandbox.write({"fixes.patch": sandbox.run("doc-check", "--diff").stdout}).git("apply", "fixes.patch")
    assert sandbox.read(name) == "See `src/new.py`."


def test_baseline_survives_moved_lines_and_reports_new_and_gone_findings(sandbox):
    sandbox.write({"CLAUDE.md": "[a](a.md)\n\n[b](b.md)\n" + bullets(200)})
    assert sandbox.run("doc-check", "--write-baseline", "known.json").returncode == 0
    sandbox.write({"CLAUDE.md": "# New\n\nNow [a](a.md)\n\n[b](b.md)\n" + bullets(198)})
    assert sandbox.run("doc-check", "--baseline", "known.json", "--strict").returncode == 0
    sandbox.write({"CLAUDE.md": "[a](a.md)\n\n[again](a.md)\n" + bullets(200), CONFIG: 'baseline = "known.json"'})
    assert sandbox.run("doc-check", "--format", "concise", "-q").stdout.splitlines() == [
        "CLAUDE.md:3:9: error[broken-reference] `a.md` does not exist",
        "known.json:1:1: warning[unused-suppression] the baseline holds a broken-reference finding in `CLAUDE.md` "
        "(`b.md`) that is gone",
    ]


@pytest.mark.parametrize(("version", "status"), [(1, 0), (2, 0), (3, 2)])
def test_stored_baseline_format(sandbox, version, status):
    entry = '{"path": "CLAUDE.md", "rule": "broken-reference", "subject": "docs/gone.md", "count": 1}'
    sandbox.write({**FAULTY, "known.json": f'{{"version": {version}, "entries": [{entry}]}}'})
    assert sandbox.run("doc-check", "--baseline", "known.json").returncode == status


def test_the_example_shows_its_faults_as_the_readme_says(sandbox):
    shutil.copytree(CHECKOUT / "examples/rotten", sandbox.root / "examples/rotten")
    assert [spot.removeprefix("examples/rotten/") for spot in sandbox.spots()] == [
        ".claude/rules/python.md:2:1 rule-scope warning",
        "CLAUDE.md:3:73 broken-reference warning",
        "CLAUDE.md:5:1 hidden-instruction warning",
        "CLAUDE.md:9:27 broken-import error",
        "CLAUDE.md:10:49 unknown-command warning",
        "CLAUDE.md:11:43 broken-section error",
        "CLAUDE.md:13:13 undated-claim warning",
    ]
    shown = (CHECKOUT / "README.md").read_text().split("```text\n")[1].split("```")[0]
    assert shown in sandbox.run("doc-check", "examples/rotten").stdout


def test_the_rules_page_is_the_rules_own_text(sandbox):
    page = (CHECKOUT / "docs/rules.md").read_text()
    assert sandbox.run("doc-check", "rule", "--all").stdout == page
    assert sandbox.run("doc-check", "rule", "line-limit").stdout in page
    assert len(sandbox.run("doc-check", "rule").stdout.splitlines()) == page.count("\n## ")
    assert "the nearest is `line-limit`" in sandbox.run("doc-check", "rule", "line").stderr
