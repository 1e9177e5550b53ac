"""--lean: text about one part of the tree, and files that other agents read."""

import pytest

from support import bullets

CODE = {"src/api/routes.py": "", "src/api/auth.py": "", "src/cart.py": "", "web/app.ts": ""}
ORDERS = bullets(15, "- Use helper {n} for each route.") + "- Never return a stack trace.\n\n"
LOCAL = f"## Handlers\n\nThey live in `src/api/`.\n\n{ORDERS}"
REFERENCE = "## Architecture\n\n" + bullets(40, "- Part {n} holds the cart.") + "- [Gone](gone.md)\n"


def on_read(sandbox, path):
    return "\n".join(file.document.text for file in sandbox.project().loader.context("", path).files)


def test_local_orders_wait_for_their_files_and_a_prohibition_stays_too(sandbox, split):
    sandbox.commit({"CLAUDE.md": f"# Shop\n\n{LOCAL}", **CODE})
    assert "loads on reading src/api/**" in split("--lean", "--write")
    root = sandbox.read("CLAUDE.md")
    assert "## Handlers\n\n- Never return a stack trace.\n" in root
    assert "- Before you work on `src/api/`, read [api.md](.claude/rules/api.md): Handlers." in root
    assert "load with this one" not in root
    assert "helper 3" in on_read(sandbox, "src/api/auth.py")
    assert "helper 3" not in on_read(sandbox, "src/cart.py")
    assert "Never return" in sandbox.read(".claude/rules/api.md")
    assert sandbox.findings() == []


@pytest.mark.parametrize(
    ("opening", "globs"),
    [
        ("## Endpoints (`src/api/`)\n\n", ["src/api/**"]),
        ("## API rules\n\nSee `routes.py`.\n\n", ["src/api/**"]),
        ("## Endpoints (`src/api/`)\n\nThey call `src/cart.py`.\n\n", ["src/api/**", "src/cart.py"]),
        ("## TypeScript conventions\n\n", ["**/*.ts"]),
        ("## Python conventions\n\n", []),
        ("## Code style\n\nSee `src/api/`.\n\n", []),
        ("## Logging\n\nThe logger is in `src/api/`.\n\n", []),
        ("## Testing\n\nTests are in `src/api/`.\n\n", []),
        ("## API directory\n\nNew routes go in `src/api/`.\n\n", []),
        ("## Handlers\n\nSee `src/api/auth.py` and `web/app.ts`.\n\n", []),
        ("## Commands\n\n### From `src/api/`\n\n", []),
    ],
)
def test_a_scope_needs_evidence(sandbox, split, opening, globs):
    sandbox.write({"CLAUDE.md": f"# Shop\n\n{opening}{ORDERS}", **CODE})
    split("--lean", "--write")
    rules = [data.decode() for path, data in sandbox.snapshot().items() if path.startswith(".claude/rules/")]
    assert [line.strip(' -"') for text in rules for line in text.split("\n") if line.startswith('  - "')] == globs


def test_a_nested_file_scopes_from_its_own_folder(sandbox, split):
    sandbox.write({"src/CLAUDE.md": f"# Source\n\n{LOCAL}", **CODE})
    split("src/CLAUDE.md", "--lean", "--write")
    assert '"api/**"' in sandbox.read("src/.claude/rules/api.md")
    assert "helper 3" in on_read(sandbox, "src/api/auth.py")


def test_a_second_split_adds_to_the_rule_with_that_scope(sandbox, split):
    sandbox.write({"CLAUDE.md": f"# Shop\n\n{LOCAL}", **CODE})
    split("--lean", "--write")
    sandbox.write(
        {
            "CLAUDE.md": sandbox.read("CLAUDE.md")
            + "\n## Tokens (`src/api/`)\n\n"
            + bullets(20, "- Keep token {n} in a cookie.")
        }
    )
    split("--lean", "--write")
    assert split.home("token 3 ") == split.home("helper 3 ") == ".claude/rules/api.md"


def test_where_git_ignores_dot_claude_the_folder_gets_its_own_file(sandbox, split):
    sandbox.commit({"CLAUDE.md": f"# Shop\n\n{LOCAL}{REFERENCE}", ".gitignore": ".claude/\n", **CODE})
    split("--lean", "--write")
    assert split.home("helper 3 ") == "src/api/CLAUDE.md"
    assert split.home("Part 3 ") == "docs/agent-notes/architecture.md"


@pytest.mark.parametrize("claude", ["none", "symlink", "import", "other text"])
def test_agents_md_gets_only_what_other_agents_follow(sandbox, split, claude):
    sandbox.write({"AGENTS.md": f"# Shop\n\n{LOCAL}{REFERENCE}", **CODE})
    if claude == "symlink":
        (sandbox.root / "CLAUDE.md").symlink_to("AGENTS.md")
    elif claude != "none":
        sandbox.write({"CLAUDE.md": "@AGENTS.md\n" if claude == "import" else "Be brief.\n"})
    before = sandbox.commit().snapshot()
    named = "CLAUDE.md" if claude in ("symlink", "import") else "AGENTS.md"
    split(named, "--lean", "--write")
    assert not (sandbox.root / ".claude").exists()
    assert "@" not in sandbox.read("AGENTS.md")
    assert "(docs/agent-notes/architecture.md)" in sandbox.read("AGENTS.md")
    dead = [(each.path, each.severity) for each in sandbox.findings("broken-reference")]
    assert dead == [("docs/agent-notes/architecture.md", "error")]
    if claude != "other text":
        assert "helper 3" in sandbox.read("src/api/AGENTS.md")
        assert "helper 3" in on_read(sandbox, "src/api/auth.py")
        assert (sandbox.root / "src/api/CLAUDE.md").exists() == (claude != "none")
    split(named, "--undo")
    assert sandbox.snapshot() == before


@pytest.mark.parametrize(("theirs", "home"), [("AGENTS.md", "src/api/AGENTS.md"), ("CLAUDE.md", "AGENTS.md")])
def test_a_folders_own_file_grows_only_if_every_agent_reads_it(sandbox, split, theirs, home):
    sandbox.write({"AGENTS.md": f"# Shop\n\n{LOCAL}{REFERENCE}", f"src/api/{theirs}": "# Mine\n", **CODE})
    split("--lean", "--write")
    assert split.home("helper 3 ") == home
    assert sandbox.read(f"src/api/{theirs}").startswith("# Mine\n")


def test_agents_md_stays_over_the_limit_rather_than_import(sandbox, split):
    sandbox.write({"AGENTS.md": "# Shop\n\n" + split.section("Rules", 250) + REFERENCE})
    assert "other agents follow no imports" in split("--lean", "--write")
    assert split.home("Rules point 240 ") == "AGENTS.md"


def test_notes_avoid_a_docs_folder_whose_files_are_counted(sandbox, split):
    fact = '[[fact]]\nsays = "{} pages"\ncount = "docs/**/*.md"\n'
    files = {".doc-check.toml": fact, "docs/a.md": "A\n", "docs/README.md": "We have 2 pages.\n"}
    sandbox.commit({"AGENTS.md": f"# Shop\n\n{REFERENCE}", **files})
    split("--lean", "--write")
    assert split.home("Part 3 ") == "agent-notes/architecture.md"
