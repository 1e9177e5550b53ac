"""What leaves the launch context, and above all what does not."""

import pytest

from support import bullets

DAYS = [f"2026-04-0{n}" for n in range(1, 5)]


def entries(form):
    return "".join(form.format(day=day, n=n) for n, day in enumerate(DAYS, 1))


@pytest.mark.parametrize(
    "history",
    [
        "## Session history\n\n" + entries("**{day} — cache**\nDid thing {n}.\n\n"),
        "## Work log\n\n" + entries("- {day}: Did thing {n}.\n"),
        "## Past sessions\n\n### April\n\n" + entries("#### Session {n}\n\nDid thing {n}.\n\n"),
        "## Notes\n\n### Progress log\n\n" + entries("**April {n}, 2026**\n\nDid thing {n}.\n\n"),
        "## 작업 기록\n\n" + entries("### 2026년 4월 {n}일\n\nDid thing {n}.\n\n"),
        entries("## Session {day}: cache\n\nDid thing {n}.\n\n"),
        entries("## {day} 作業ログ\n\nDid thing {n}.\n\n"),
    ],
)
def test_history_goes_to_logs(sandbox, split, history):
    sandbox.write({"CLAUDE.md": split.big() + history})
    assert "go to 4 logs" in split("--write")
    assert "Did thing" not in split.launch_text()
    assert ".claude/session-summary.md" in sandbox.read("CLAUDE.md")
    summary = sandbox.read(".claude/session-summary.md")
    assert sorted(range(1, 5), key=lambda n: summary.index(f"Did thing {n}.")) == [1, 2, 3, 4]
    assert len({split.home(f"Did thing {n}.") for n in range(1, 5)}) == 4
    assert sandbox.findings() == []


@pytest.mark.parametrize(
    "text",
    [
        "## Changelog\n\n" + entries("### {day}\n\nHeld {n}.\n\n"),
        "## Session log rules\n\n" + entries("- {day}: Held {n}.\n"),
        "## Session history\n\n" + bullets(4, "- Held {n}."),
        entries("## Session handling ({day})\n\nHeld {n}.\n\n"),
        entries("## {day} session cookies\n\nHeld {n}.\n\n"),
        "## Session history\n\n" + entries("- {day}: Held {n}. Use tabs.\n"),
        "## Session history\n\n" + entries("### {day}\n\n- [ ] Held {n}.\n\n"),
        "## Session history\n\n" + entries("### {day}\n\n#### Naming\n\nHeld {n}.\n\n"),
        "## 세션 기록\n\n" + entries("- {day}: Held {n}. 반드시 확인한다.\n"),
    ],
)
def test_what_may_be_a_rule_stays_loaded(sandbox, split, text):
    sandbox.write({"CLAUDE.md": split.big() + text})
    assert "stops loading" not in split("--write")
    assert all(f"Held {n}" in split.launch_text() for n in range(1, 5))


@pytest.mark.parametrize("rule", ["---\n\n", ""])
def test_the_text_around_the_entries_stays_loaded(sandbox, split, rule):
    digest = entries("**{day}**\nDid thing {n}.\n\n")
    sandbox.write(
        {"CLAUDE.md": split.big() + f"## Session history\n\nNewest last.\n\n{digest}{rule}Tabs, not spaces.\n"}
    )
    split("--write")
    assert all(text in split.launch_text() for text in ("Newest last.", "Tabs, not spaces."))
    assert "Did thing" not in split.launch_text()


def test_an_entry_that_imports_a_file_stays_loaded(sandbox, split):
    sandbox.write({"CLAUDE.md": split.big() + "## Work log\n\n- 2026-04-01: Wrote @a.md\n", "a.md": "Imported.\n"})
    split("--write")
    assert "Imported." in split.launch_text()


def test_entries_join_the_logs_that_they_name(sandbox, split):
    logs = {f"notes/sessions/{day}.md": "# Log\r\n" for day in [*DAYS, "2026-05-01"]}
    digest = entries("**Cache** (`notes/sessions/{day}.md`)\nDid thing {n}.\n\n")
    sandbox.write({"CLAUDE.md": split.big() + f"## What happened\n\n{digest}", **logs})
    split("--write")
    assert sandbox.read("notes/sessions/2026-04-02.md") == (
        "# Log\r\n\r\n<!--#summary-->\r\n\r\n**Cache** (`notes/sessions/2026-04-02.md`)\r\n"
        "Did thing 2.\r\n\r\n<!--#/summary-->\r\n"
    )
    assert sandbox.project().config.summary.sources.patterns == ("notes/sessions/*.md",)
    assert sandbox.findings() == []


def test_a_hand_kept_summary_is_never_overwritten(sandbox, split):
    files = {
        "CLAUDE.md": split.big() + entries("## {day} session\n\nDid {n}.\n\n"),
        ".claude/session-summary.md": "Mine",
    }
    sandbox.write(files)
    split("--write")
    assert sandbox.read(".claude/session-summary.md") == "Mine"
    assert "Did 1." in sandbox.read(".claude/session-index.md")
    split("--undo")
    sandbox.write({".doc-check.toml": "[summary]\n"})
    assert "doc-check summary --adopt" in split("--write")
    assert "Did 1." in split.launch_text()


def test_links_to_an_entry_lead_to_its_log(sandbox, split):
    history = entries("## {day} session\n\nSee [style](#code-style).\n\n")
    sandbox.write({"CLAUDE.md": split.big() + history, "README.md": "[then](CLAUDE.md#2026-04-02-session)\n"})
    split("--write")
    assert sandbox.read("README.md") == "[then](.claude/session/2026-04-02-session.md#2026-04-02-session)\n"
    assert "[style](conventions.md#code-style)" in sandbox.read(".claude/session-summary.md")


@pytest.mark.parametrize("options", [[], ["--lean"]])
def test_a_log_whose_entries_name_logs_leaves_whole_and_its_orders_are_listed(sandbox, split, options):
    digest = entries("**Cache** (`notes/sessions/{day}.md`)\nDid thing {n}. Never do it again.\n\n")
    logs = {f"notes/sessions/{day}.md": "# Log\n" for day in DAYS}
    sandbox.write({"CLAUDE.md": split.big() + f"## What happened\n\n{digest}", **logs})
    listed = split(*options, "--write").partition("might be a rule")[2]
    assert listed.count("Never do it again") == 4
    assert "Did thing" not in split.launch_text()
    assert "## What happened\n\nPast sessions are in" in sandbox.read("CLAUDE.md")


def test_an_open_task_stays_in_one_place(sandbox, split):
    log = entries("### {day}\n\nDid thing {n}.\n\n").replace("Did thing 3.", "- [ ] Drop the table")
    sandbox.write({"CLAUDE.md": f"# Shop\n\n## Session history\n\n{log}"})
    assert "may be an order or an open task" in split("--lean", "--write")
    assert split.home("Drop the table") == "CLAUDE.md"
    assert "Did thing" not in split.launch_text()


def test_a_later_split_adds_logs_and_no_second_pointer(sandbox, split):
    sandbox.write({"CLAUDE.md": "# Shop\n\n## Work log\n\n" + entries("### {day}\n\nDid thing {n}.\n\n")})
    split("--lean", "--write")
    first = sandbox.read("CLAUDE.md")
    sandbox.write({"CLAUDE.md": f"{first}\n### 2026-05-01\n\nDid more.\n"})
    split("--lean", "--write")
    assert (sandbox.read("CLAUDE.md"), split.home("Did more.")) == (first, ".claude/session/2026-05-01.md")
    assert "nothing to do" in split("--lean")
