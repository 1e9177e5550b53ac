"""`doc-check summary --adopt`."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doc_check.core.config.model import SummarySettings
from doc_check.core.errors import DocCheckError
from doc_check.edit.summary.adoption import plan_adoption
from doc_check.edit.summary.generate import regenerated
from doc_check.edit.writer import write
from doc_check.edit.writer.undo import ADOPTIONS
from support import Sandbox

OUTPUT, CONFIG = ".claude/session-summary.md", ".doc-check.toml"
DIGEST = """# Sessions

Newest last.

**2026-01-05 — cache** (`session/2026-01-05-a.md`)
Named its log. See [a](../a.md).

**2026-01-06 — till**
Has the only log of its day.

**2026-01-07 — door**
Could be in either log of its day.
"""
LOGS = {f".claude/session/2026-01-0{name}.md": "# Log" for name in ("5-a", "5-b", "6-a", "7-a", "7-b")}


def planned(sandbox, path):
    project = sandbox.project()
    return plan_adoption(project, project.library.open(path))


def adopted(sandbox, path):
    return planned(sandbox, path)[0]


def test_a_digest_in_the_place_of_the_summary_is_taken_over(sandbox):
    sandbox.write({OUTPUT: DIGEST, "a.md": "A\n", **LOGS})
    said = sandbox.run("doc-check", "summary", "--adopt", OUTPUT).stdout
    assert "collects: 3" in said
    assert f"{OUTPUT}:1-4 fits no log; the text is kept in .claude/session/0000-notes.md" in said
    assert sandbox.read(".claude/session/2026-01-05-a.md") == (
        "# Log\n\n<!--#summary-->\n\n**2026-01-05 — cache** (`session/2026-01-05-a.md`)\n"
        "Named its log. See [a](../../a.md).\n\n<!--#/summary-->\n"
    )
    assert "only log" in sandbox.read(".claude/session/2026-01-06-a.md")
    assert "either log" in sandbox.read(".claude/session/2026-01-07-door.md")
    assert all(line in sandbox.read(OUTPUT) for line in DIGEST.splitlines())
    assert sandbox.run("doc-check", "summary", "--check").returncode == 0
    assert sandbox.project().config.summary


def test_a_digest_elsewhere_keeps_what_fits_no_log(sandbox):
    sandbox.write({"docs/digest.md": "# Sessions\n\n- 2026-01-05: Opened.\n\nA footer.\n"})
    changes = adopted(sandbox, "docs/digest.md")
    assert changes["docs/digest.md"].decode() == (
        "# Sessions\n\nPast sessions are in the [session summary](../.claude/session-summary.md).\n\nA footer.\n"
    )


@pytest.mark.parametrize("sources", ["logs/**", "logs/", "logs/**/*.md", "logs/day-*.md"])
def test_new_logs_match_the_configured_sources(sandbox, sources):
    sandbox.write({"d.md": "- 2026-01-05: Opened.\n", CONFIG: f'[summary]\nsources = ["{sources}"]\n'})
    assert b"Opened." in adopted(sandbox, "d.md")[OUTPUT]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"d.md": "No dates.\n"}, "no entries"),
        ({"d.md": "- 2026-01-05: Caf\xe9\n".encode("latin-1")}, "not UTF-8"),
        ({"d.md": "## 2026-01-05\n\n```\nNever closed.\n"}, "never closed"),
        ({"d.md": "- 2026-01-05: Opened.\n", CONFIG: '[summary]\nsources = ["*.md"]\n'}, "one of the logs"),
        ({"d.md": "- 2026-01-05: Opened.\n", CONFIG: '[summary]\nsources = ["*/a.md"]\n'}, "cannot name a new log"),
        ({"d.md": "- 2026-01-05: Opened.\n", OUTPUT: "Mine.\n"}, "not generated"),
    ],
)
def test_refusals(sandbox, files, cause):
    with pytest.raises(DocCheckError, match=cause):
        adopted(sandbox.write(files), "d.md")


LEADS = ["## {day} topic\n", "**{day} — 주제**", "- {day}:", "**Topic** (`session/2026-01-05-a.md`)", "{day}"]
BODIES = ["{word}", "{word} [a](../a.md)", "x\n\n```\n<!--#summary-->\n{word}\n```", "x\n\n### Part\n\n- {word}"]


@settings(max_examples=25)
@given(
    entries=st.lists(st.tuples(st.sampled_from(LEADS), st.integers(4, 8), st.sampled_from(BODIES)), min_size=1),
    preamble=st.sampled_from(["", "# Sessions\n\nNewest last.\n\n"]),
    newline=st.sampled_from(["\n", "\r\n"]),
)
def test_adopting_keeps_every_entry_and_generating_again_changes_nothing(entries, preamble, newline):
    texts = [
        f"{lead}\n{body}".format(day=f"2026-01-0{day}", word=f"W{n}W") for n, (lead, day, body) in enumerate(entries)
    ]
    digest = preamble + "\n\n".join(texts)
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(Path(folder), git=False).write({OUTPUT: digest.replace("\n", newline), **LOGS})
        sandbox.write(adopted(sandbox, OUTPUT))
        summary = sandbox.read(OUTPUT)
        assert [summary.count(f"W{n}W") for n in range(len(entries))] == [1] * len(entries)
        assert all(line.lstrip("#") in summary for line in digest.splitlines())
        assert regenerated(sandbox.project(), SummarySettings()) == {}
        sandbox.write({OUTPUT: None})
        assert regenerated(sandbox.project(), SummarySettings())[OUTPUT].decode() == summary.replace("\r", "")


LOADED = """# Shop

## {title}

### 2026-01-05: Production

{text}

## Work log

### 2026-01-06: Cache

Added one, though it was never served.

## Commands

Run it.
"""


@pytest.mark.parametrize(
    ("title", "text", "reason"),
    [
        ("Notes", "From now on, NEVER run migrations on production.", "may be an order"),
        ("Notes", "- [ ] The index is to come.", "[ ]"),
        ("Notes", "**Conventions**: tabs.", '"Conventions" may be'),
        ("Notes", "@a.md", "imports a file"),
        ("Notes", "<!-- BEGIN x -->\nText.\n<!-- END x -->", "another tool"),
        ("Notes", "<!-- MANUAL ADDITIONS START -->\nText.\n<!-- MANUAL ADDITIONS END -->", "another tool"),
        ("Rules", "The database is Postgres.", 'under "Rules"'),
    ],
)
def test_an_entry_that_instructs_stays_loaded(sandbox, title, text, reason):
    digest = LOADED.format(title=title, text=text)
    changes, (_, stays, *_) = planned(sandbox.write({"CLAUDE.md": digest, "a.md": "A\n"}), "CLAUDE.md")
    assert stays.startswith("  CLAUDE.md:5-")
    assert reason in stays
    assert changes["CLAUDE.md"].decode() == digest.replace(
        "### 2026-01-06: Cache\n\nAdded one, though it was never served.",
        "Past sessions are in the [session summary](.claude/session-summary.md).",
    )


@pytest.mark.parametrize(("path", "moved"), [("docs/log.md", 2), ("AGENTS.md", 1), ("GEMINI.md", 1), ("a.md", 1)])
def test_orders_stay_only_where_an_agent_loads_them(sandbox, path, moved):
    sandbox.write({"CLAUDE.md": "@a.md\n", path: LOADED.format(title="Notes", text="Never push.")})
    assert planned(sandbox, path)[1][0].endswith(f"collects: {moved}")


def test_an_imported_digest_may_become_a_full_summary_but_no_index(sandbox):
    sandbox.write({"CLAUDE.md": f"@{OUTPUT}\n", OUTPUT: "- 2026-01-05: Never push.\n"})
    assert b"Never push." in adopted(sandbox, OUTPUT)[OUTPUT]
    sandbox.write({CONFIG: "[summary]\nindex = true\n"})
    with pytest.raises(DocCheckError, match=f"{OUTPUT}:1-1 stays"):
        adopted(sandbox, OUTPUT)


@pytest.mark.parametrize(("ignored", "cause"), [(".claude/", "leave the repository"), ("d.md", "does not ignore")])
def test_entries_neither_leave_nor_enter_the_repository(sandbox, ignored, cause):
    sandbox.write({"d.md": "- 2026-01-05: Opened.\n", ".gitignore": ignored})
    with pytest.raises(DocCheckError, match=cause):
        adopted(sandbox, "d.md")


@pytest.mark.parametrize(("numbered", "folder"), [(3, "diary/"), (2, ".claude/session/")])
def test_the_folder_that_entries_name_holds_the_logs_if_it_holds_little_else(sandbox, numbered, folder):
    logs = {f"diary/2026-01-0{day + 1}.md": "Log\n" for day in range(numbered)}
    sandbox.write({**logs, "diary/README.md": "Logs\n", "d.md": "- `diary/2026-01-01.md`: Opened.\n"})
    assert sandbox.write(adopted(sandbox, "d.md")).project().config.summary.sources.patterns == (f"{folder}*.md",)


def test_adoptions_are_undone_in_turn_and_the_link_is_written_once(sandbox):
    start = sandbox.write({"CLAUDE.md": LOADED.format(title="Notes", text="Never push.")}).snapshot()
    assert "CLAUDE.md:5-8 stays, since" in sandbox.run("doc-check", "summary", "--adopt", "CLAUDE.md").stdout
    assert "cannot adopt" in sandbox.run("doc-check", "summary", "--adopt", "CLAUDE.md").stderr
    once = sandbox.read("CLAUDE.md")
    second = sandbox.write({"CLAUDE.md": once + "\n### 2026-01-07: Till\n\nOpened.\n"}).snapshot()
    sandbox.run("doc-check", "summary", "--adopt", "CLAUDE.md")
    assert sandbox.read("CLAUDE.md") == once
    assert "adoption of CLAUDE.md is undone" in sandbox.run("doc-check", "summary", "--undo").stdout
    assert sandbox.snapshot() == second
    assert "later edits to CLAUDE.md" in sandbox.run("doc-check", "summary", "--undo").stderr
    sandbox.write({"CLAUDE.md": once}).run("doc-check", "summary", "--undo")
    assert sandbox.snapshot() == start


def test_adopting_again_finishes_an_adoption_that_was_killed_at_its_end(sandbox, monkeypatch):
    project = sandbox.write({"d.md": "- 2026-01-05: Opened.\n"}).project()
    changes = adopted(sandbox, "d.md")
    monkeypatch.setattr(write, "close", lambda *_, **__: None)
    ADOPTIONS.write(project.repo, "d.md", changes)
    done = sandbox.run("doc-check", "summary", "--adopt", "d.md")
    assert (done.returncode, "is now finished" in done.stderr) == (0, True)
    assert sandbox.snapshot() == changes
