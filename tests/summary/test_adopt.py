"""`doc-check summary --adopt`."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doc_check.config.model import SummarySettings
from doc_check.core.errors import DocCheckError
from doc_check.summary.generate import regenerated
from doc_check.summary.takeover import take_over
from support import Sandbox

OUTPUT = ".claude/session-summary.md"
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


def test_a_digest_in_the_place_of_the_summary_is_taken_over(sandbox):
    sandbox.write({OUTPUT: DIGEST, "a.md": "A\n", **LOGS})
    said = sandbox.run("doc-check", "summary", "--adopt", OUTPUT).stdout
    assert "3 entries" in said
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
    changes = take_over(sandbox.project(), "docs/digest.md").changes
    assert changes["docs/digest.md"].decode() == (
        "# Sessions\n\nA footer.\n\nPast sessions are in the [session summary](../.claude/session-summary.md).\n"
    )


@pytest.mark.parametrize("sources", ["logs/**", "logs/", "logs/**/*.md", "logs/day-*.md"])
def test_new_logs_match_the_configured_sources(sandbox, sources):
    sandbox.write({"d.md": "- 2026-01-05: Opened.\n", ".doc-check.toml": f'[summary]\nsources = ["{sources}"]\n'})
    assert b"Opened." in take_over(sandbox.project(), "d.md").changes[OUTPUT]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"d.md": "No dates.\n"}, "no entries"),
        ({"d.md": "- 2026-01-05: Caf\xe9\n".encode("latin-1")}, "not UTF-8"),
        ({"d.md": "## 2026-01-05\n\n```\nNever closed.\n"}, "never closed"),
        ({"d.md": "- 2026-01-05: Opened.\n", OUTPUT: "Mine.\n"}, "not generated"),
    ],
)
def test_refusals(sandbox, files, cause):
    with pytest.raises(DocCheckError, match=cause):
        take_over(sandbox.write(files).project(), "d.md")


LEADS = ["## {day} topic\n", "**{day} — 주제**", "- {day}:", "**Topic** (`session/2026-01-05-a.md`)", "{day}"]
BODIES = ["{word}", "{word} [a](../a.md)", "x\n\n```\n<!--#summary-->\n{word}\n```", "x\n\n### Part\n\n- {word}"]


@settings(max_examples=50)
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
        sandbox.write(take_over(sandbox.project(), OUTPUT).changes)
        summary = sandbox.read(OUTPUT)
        assert [summary.count(f"W{n}W") for n in range(len(entries))] == [1] * len(entries)
        assert all(line.lstrip("#") in summary for line in digest.splitlines())
        assert regenerated(sandbox.project(), SummarySettings()) == {}
        sandbox.write({OUTPUT: None})
        assert regenerated(sandbox.project(), SummarySettings())[OUTPUT].decode() == summary.replace("\r", "")
