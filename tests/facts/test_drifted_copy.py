import pytest

from doc_check.facts import copies, totals

RULE = "drifted-copy"
RULES = "- Keep each migration small enough to undo by hand.\n- Name every index after its table and columns.\n"


def marked(sandbox):
    return [f"{each.path} {each.subject}" for each in sandbox.findings(RULE)]


def test_twins_show_both_values_and_the_newer(sandbox):
    main, stable = (f"{RULES}- Releases are cut from the {name} branch.\n" for name in ("main", "stable"))
    sandbox.commit({"CLAUDE.md": main, "AGENTS.md": main}).commit({"CLAUDE.md": stable})
    (finding,) = sandbox.findings(RULE)
    assert (finding.path, finding.span) == ("AGENTS.md", (3, 29, 3, 33))
    assert finding.message == 'this has "main", but `CLAUDE.md:3` has "stable"; git shows that one to be newer'
    assert [(each.path, each.span) for each in finding.related] == [("CLAUDE.md", (3, 29, 3, 35))]
    assert sandbox.findings(RULE, ["AGENTS.md"]) == [finding]
    sandbox.write({"AGENTS.md": main.replace("main", "trunk")})
    assert sandbox.findings(RULE)[0].message.endswith("git shows that this one is newer")


def test_copies_of_one_commit_have_no_age(sandbox):
    sandbox.commit({"CLAUDE.md": "Backend: dev\n", "AGENTS.md": "Backend: staging\n"})
    assert sandbox.findings(RULE)[0].message == 'this has "staging", but `CLAUDE.md:1` has "dev"'


@pytest.mark.parametrize(
    ("form", "ours", "theirs"),
    [
        ("The backend is `{}`.", "dev", "staging"),
        ("The backend is {}.", "dev", "staging"),
        ("- **Default branch**: {}", "main", "develop"),
        ("| Key | Value |\n|---|---|\n| Region | {} |", "eu-west-1", "us-east-1"),
        ("Coverage must stay above {}% on every package.", "80", "90"),
        ("Never touch the accounts {}.", "alice, bob and carol", "alice, bob, carol and dave"),
        ("Never touch {} in production.", "root, admin, ops", "billing, root, admin, ops"),
        ("Releases are cut from the {} branch.", "stable", "main"),
        (RULES + "- Use {} for indentation.", "tabs", "spaces"),
        (RULES + "- Install with {} before anything else.", "yarn", "pnpm"),
        (RULES + "\n```sh\nmake serve --port {}\n```", "3000", "8080"),
        ("배포는 항상 {} 브랜치에서 진행한다.", "stable", "main"),
        ("リクエストのタイムアウトは{}秒です。", "30", "60"),
        ("Sessions expire after {} without use.", "30 minutes", "2 hours"),
        (RULES + "- Run `make {}` before each commit.", "test", "check"),
        (RULES + "- Never deploy on a {} alone.", "Friday", "Monday"),
        (RULES + "- {} rebase a shared branch.", "Always", "Never"),
        ("默认分支：{}", "main", "develop"),
    ],
)
def test_twins_that_differ_in_a_value(sandbox, form, ours, theirs):
    sandbox.write({"CLAUDE.md": form.format(ours) + "\n", "AGENTS.md": form.format(theirs) + "\n"})
    assert marked(sandbox) == [f"AGENTS.md {theirs}"]


@pytest.mark.parametrize(
    ("form", "ours", "theirs"),
    [
        ("This file guides {} in the repository.", "Claude", "Codex"),
        ("Put new commands in `{}/commands`.", ".claude", ".cursor"),
        ("Before a release you {} run the tests.", "should", "must"),
        ("Keep the tests in one {}.", "folder", "folders"),
        ("The {} service listens on port 3000.", "web", "mail"),
        ("This page was last reviewed on {}.", "2026-01-02", "2026-03-04"),
        ("Then go on to step {} of the release.", "3", "4"),
        ("We build every service with Python {}.", "3.12", "3.12.4"),
        ("We build every service with TypeScript {}.", "5.x", "5.9.3"),
        ("Keep each entry of the log to {} lines.", "3-4", "3–4"),
        ("The script uses a key for {} summaries.", "AI", "AI-generated"),
        ("The scan looks for {}.", "keys, tokens, etc", "keys, tokens, passwords, certificates"),
        ("({}) The drawer lists each pupil with a badge.", "3", "4"),
        ("The entry point of the server is `{}`.", "src/main.py", "main.py"),
        ("Keep a pull request {}.", "small and about one thing", "as short as you can make it"),
        ("## {}\n\nThe service listens on port {}.", "Web", "Mail"),
    ],
)
def test_twins_that_differ_in_no_value(sandbox, form, ours, theirs):
    files = {"CLAUDE.md": RULES + form.format(ours, 1), "AGENTS.md": RULES + form.format(theirs, 2)}
    assert marked(sandbox.write(files)) == []


ACCOUNTS = "Never delete or rename the accounts `root`, `admin`, `ops`{}.\n"
LIST = "Protected accounts:\n\n- root\n- admin\n- ops\n"


@pytest.mark.parametrize(
    ("files", "place"),
    [
        (
            {"CLAUDE.md": "# P\n\nThe suite has 1,989 tests.\n\n## Testing\n\nRun all 1,780 tests first.\n"},
            "CLAUDE.md:7:9",
        ),
        ({"CLAUDE.md": "The server exposes 19 tools.\n", "AGENTS.md": "It has 22 tools in total.\n"}, "AGENTS.md:1:8"),
        (
            {"CLAUDE.md": "We have 40 unit tests.\n", ".claude/notes.md": "All 52 unit tests pass.\n"},
            ".claude/notes.md:1:5",
        ),
        ({"CLAUDE.md": "전체 테스트는 120개다.\n\n## 테스트\n\n총 135개의 테스트를 실행한다.\n"}, "CLAUDE.md:5:3"),
        ({"CLAUDE.md": "共有 120 个测试。\n\n## 测试\n\n运行全部 135 个测试。\n"}, "CLAUDE.md:5:6"),
        (
            {"CLAUDE.md": "## Overview\n\n- Default branch: main\n\n## Releases\n\n- Default branch: develop\n"},
            "CLAUDE.md:7:19",
        ),
        (
            {
                "CLAUDE.md": "Each request times out after 30 seconds.\n",
                ".claude/api.md": "Each request times out after 60 seconds.\n",
            },
            ".claude/api.md:1:30",
        ),
        ({"CLAUDE.md": ACCOUNTS.format(""), ".claude/deploy.md": ACCOUNTS.format(", `ci`")}, ".claude/deploy.md:1:38"),
        (
            {".claude/billing.md": ACCOUNTS.format(""), ".claude/deploy.md": ACCOUNTS.format(", `ci`")},
            ".claude/deploy.md:1:38",
        ),
        (
            {"CLAUDE.md": ACCOUNTS.format(""), ".claude/agents/ops.md": ACCOUNTS.format(", `ci`")},
            ".claude/agents/ops.md:1:38",
        ),
        ({"CLAUDE.md": ACCOUNTS.format(""), "db/CLAUDE.md": ACCOUNTS.format(", `ci`")}, "db/CLAUDE.md:1:38"),
        ({"CLAUDE.md": "We have 212 tests.\n\nBefore a release, run all 198 tests.\n"}, "CLAUDE.md:3:27"),
        ({"CLAUDE.md": "テストは全部で120件あります。\n\nリリース前に全135件のテストを実行する。\n"}, "CLAUDE.md:3:8"),
        (
            {"CLAUDE.md": "@docs/deploy.md\n\nBackend: `dev`\n", "docs/deploy.md": "Backend: `qa`\n"},
            "docs/deploy.md:1:11",
        ),
        (
            {"CLAUDE.md": "Never use these two: a1, b1.\n", "AGENTS.md": "Never use these three: a1, b1, c1.\n"},
            "AGENTS.md:1:24",
        ),
        ({"CLAUDE.md": "We have 212 tests.\n\n```sh\npytest -x  # all 198 tests\n```\n"}, "CLAUDE.md:4:18"),
        ({"CLAUDE.md": "Default branch: main\n\nDefault branch: trunk\n"}, "CLAUDE.md:3:17"),
        ({"CLAUDE.md": LIST, "AGENTS.md": LIST + "- ci\n"}, "AGENTS.md:1:1"),
        ({"CLAUDE.md": LIST + "- ci\n", ".claude/safety.md": LIST}, ".claude/safety.md:1:1"),
        ({"CLAUDE.md": LIST, "AGENTS.md": LIST.replace("ops", "ci")}, "AGENTS.md:1:1"),
        (
            {
                ".claude/commands/ship.md": RULES + "Wait 5 minutes.\n",
                ".cursor/commands/ship.md": RULES + "Wait 9 minutes.\n",
            },
            ".cursor/commands/ship.md:3:6",
        ),
    ],
)
def test_one_thing_with_two_values(sandbox, files, place):
    assert sandbox.write(files).spots(RULE) == [f"{place} warning"]


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "- The web service listens on port 3000.\n- The mail service listens on port 3001.\n"},
        {"CLAUDE.md": "## Web\n\n- Dev port: 3000\n\n## Mail\n\n- Dev port: 3001\n"},
        {"CLAUDE.md": "- Web\n  - Dev port: 3000\n- Mail\n  - Dev port: 3001\n"},
        {"CLAUDE.md": "## Tiers\n\n### Full\n\nRetry limit: 3\n\n### Standard\n\nRetry limit: 2\n"},
        {"CLAUDE.md": "## Development\n\nPort: 3000\n\n## Testing\n\nPort: 3001\n"},
        {"CLAUDE.md": "**Web**\n\nPort: 3000\n\n**Mail**\n\nPort: 3001\n"},
        {"CLAUDE.md": "Keep a thread for background work.\n", ".claude/a.md": "Keep a thread for background jobs.\n"},
        {".claude/a1/README.md": "Core topics: 7\n", ".claude/b2/README.md": "Core topics: 9\n"},
        {"CLAUDE.md": "Worker 1 listens on port 3001.\n\nWorker 2 listens on port 3002.\n"},
        {"CLAUDE.md": "Worker 1 listens on port 80.\n\nWorker 2 listens on port 80.\n"},
        {"CLAUDE.md": "The suite has 120 tests.\n\n80 tests need a database.\n"},
        {"CLAUDE.md": "The suite has about 200 tests.\n\nRun all ~210 tests.\n"},
        {"CLAUDE.md": "We have 40 tools, so run all 42 tools.\n"},
        {"CLAUDE.md": "If the count is 0, stop the job.\n\nIf the count is 1, stop the job.\n"},
        {"CLAUDE.md": "Retry limit: 3\n", ".cursor/rules/a.mdc": "---\nglobs: *.py\n---\nRetry limit: 5\n"},
        {"CLAUDE.md": "Retry limit: 3\n", "a/CLAUDE.md": "@b.md\n", "a/b.md": "Retry limit: 5\n"},
        {"CLAUDE.md": "There are 40 unit tests and 32 browser tests.\n"},
        {"CLAUDE.md": "The parser has 40 tests.\n\nThe suite has 52 tests.\n"},
        {"CLAUDE.md": "There are 40 tests in `web/`.\n\nThere are 52 tests in `api/`.\n"},
        {"CLAUDE.md": "## Web\n\nIt has 40 tests.\n\n## Mail\n\nIt has 52 tests.\n"},
        {"CLAUDE.md": "The suite has about 200 tests.\n\nRun all 212 tests.\n"},
        {"CLAUDE.md": "The suite has 200+ tests.\n\nRun all 312 tests.\n"},
        {"CLAUDE.md": "The suite had 200 tests.\n\nRun all 312 tests.\n"},
        {"CLAUDE.md": "The suite has 200 tests (2026-01-02).\n\nRun all 312 tests.\n"},
        {"CLAUDE.md": "It has at most 200 tests.\n\nRun all 312 tests.\n"},
        {"CLAUDE.md": "The cache is fast.\n\n## Setup\n\nThe cache is optional.\n"},
        {
            "CLAUDE.md": "Lines must be at most 100 columns wide.\n",
            "web/CLAUDE.md": "Lines must be at most 120 columns wide.\n",
        },
        {"CLAUDE.md": "Dev port: 3000\n", "CLAUDE.local.md": "Dev port: 3001\n"},
        {"CLAUDE.md": "Port: 3000\n", ".claude/mail.md": "Port: 3001\n"},
        {"CLAUDE.md": "The suite has 40 tests.\n", ".claude/session/2026-01-02.md": "The suite has 30 tests.\n"},
        {
            f".claude/{name}.md": f"{RULES}- The client pays within {days} days.\n"
            for name, days in (("acme", 30), ("zenith", 45))
        },
        dict.fromkeys(["CLAUDE.md", "AGENTS.md"], "- Retry a read up to 3 times.\n- Retry a read up to 5 times.\n"),
        {".claude/billing.md": LIST, ".claude/deploy.md": LIST + "- ci\n"},
        {"CLAUDE.md": RULES, "AGENTS.md": RULES + "- Squash each branch before it is merged.\n"},
    ],
)
def test_what_is_no_drift(sandbox, files):
    assert marked(sandbox.write(files)) == []


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        (10, 10 * totals.WIDEST_RATIO, 1),
        (10, 10 * totals.WIDEST_RATIO + 1, 0),
        (totals.SMALLEST_TOTAL, 7, 1),
        (totals.SMALLEST_TOTAL - 1, 7, 0),
    ],
)
def test_which_counts_are_compared(sandbox, one, other, count):
    assert len(marked(sandbox.write({"CLAUDE.md": f"We have {one} tools.\n\nRun all {other} tools.\n"}))) == count


@pytest.mark.parametrize(("words", "count"), [("Retry each failed {} times.", 1), ("Retry failed {} times.", 0)])
def test_fewest_shared_words(sandbox, words, count):
    assert len(marked(sandbox.write({"CLAUDE.md": words.format(3), "AGENTS.md": words.format(5)}))) == count


@pytest.mark.parametrize(("lines", "count"), [(copies.MOST_LINES_APART - 2, 1), (copies.MOST_LINES_APART - 1, 0)])
def test_twin_commands_must_be_near_copies(sandbox, lines, count):
    extra = "".join(f"\n{'x' * n}\n" for n in range(1, lines + 1))
    files = {
        ".claude/commands/a.md": f"{RULES}Wait 5 minutes.\n\n",
        ".cursor/commands/a.md": f"{RULES}Wait 9 minutes.\n{extra}",
    }
    assert len(marked(sandbox.write(files))) == count


@pytest.mark.parametrize(("end", "count"), [(",\n      Menu.tsx, Bar.tsx", 0), ("", 1)])
def test_a_list_that_wraps_in_a_listing(sandbox, end, count):
    form = "```\nmap/  Area.tsx, Canvas.tsx, Grid.tsx\nlab/  Lab.tsx, Viewer.tsx, Slot.tsx, Ring.tsx{}\n```\n"
    sandbox.write({"CLAUDE.md": form.format(end), "AGENTS.md": form.format(", Menu.tsx, Bar.tsx")})
    assert len(sandbox.findings("drifted-copy")) == count


def test_a_table_with_a_further_column_is_no_copy(sandbox):
    ours = "| Service | Port | Owner |\n|-|-|-|\n| web server | 80 | ops |\n"
    theirs = "| Service | Port | Owner | Tier |\n|-|-|-|-|\n| web server | 80 | ops | gold |\n"
    assert marked(sandbox.write({"CLAUDE.md": ours, "AGENTS.md": theirs})) == []


@pytest.mark.parametrize(("title", "count"), [("Module: Source", 0), ("Module", 1)])
def test_a_value_that_its_heading_names_belongs_to_that_section(sandbox, title, count):
    text = f"## {title}\n\n**Aggregate root**: `Source`\n\n## Module: Extraction\n\n**Aggregate root**: `Job`\n"
    assert len(marked(sandbox.write({"CLAUDE.md": text}))) == count
