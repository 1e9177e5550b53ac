"""--lean: what stays in sight, and where the rest goes."""

import shutil

import pytest

from support import CHECKOUT, bullets

RULES = "## House rules\n\n- Use tabs.\n- Small commits.\n\n"


def table(word, rows=30):
    return "| Name | Meaning |\n|---|---|\n" + bullets(rows, f"| `{word}_{{n}}` | The {word} of that number |") + "\n"


def fence(line, count=30, language="python"):
    return f"```{language}\n{bullets(count, line)}```\n\n"


def lean(sandbox, split, text, **files):
    """Split a file that has the text, rules, and enough reference to be worth it. Returns what loads at launch."""
    sandbox.write({"CLAUDE.md": f"# Shop\n\n{text}\n{RULES}## Glossary\n\n{table('term')}", **files})
    split.said = split("--lean", "--write")
    assert "Use tabs." in split.launch_text()
    assert "term_7" not in split.launch_text()
    return split.launch_text()


def test_the_example_with_the_installed_commands(sandbox):
    shutil.copytree(CHECKOUT / "examples/oversized", sandbox.root, dirs_exist_ok=True)
    before = sandbox.commit().snapshot()
    assert "`split-claude-md --lean` would leave about" in sandbox.run("split-claude-md").stdout
    shown = sandbox.run("split-claude-md", "--lean", "--write").stdout
    assert shown.startswith("At launch: about ")
    assert "Add each session at the bottom of this file." in shown.partition("may make wrong")[2]
    assert sandbox.run("doc-check", "--all", "--strict").returncode == 0
    root = sandbox.read("CLAUDE.md")
    assert len(root) < len(before["CLAUDE.md"]) * 0.55
    for kept in "Never rewrite a commit", "Never send a gauge", "Never delete a raw", "From now on", "ruff check":
        assert kept in root
    assert "- Before a release or a deployment, read [releasing.md](.claude/notes/releasing.md)" in root
    assert '"tidewatch/drivers/**"' in sandbox.read(".claude/rules/drivers.md")
    assert sandbox.read(".claude/session-summary.md").count("\n- [") == 11
    assert "nothing to do" in sandbox.run("split-claude-md", "--lean", "--write").stdout
    assert sandbox.run("split-claude-md", "--undo").returncode == 0
    assert sandbox.snapshot() == before


@pytest.mark.parametrize(
    "text",
    [
        "## Code style\n\n" + bullets(20, "- Held {n} as `snake_case`"),
        "## Style\n\n### Architecture\n\nKeep it so.\n\n" + bullets(20, "- Held {n} lives in `core`."),
        "## Testing\n\n" + bullets(20, "- Held {n} as `pytest`, with real files"),
        "## Alpha\n\n" + bullets(20, "- Held {n} is a plain statement."),
        "## Architecture\n\n" + bullets(20, "- Keep Held {n} pure."),
        "## Architecture\n\n**Rules:**\n\n" + bullets(20, "- Held {n} in layers"),
        "## Architecture\n\nNever do these:\n\n" + bullets(20, "- Held {n} by hand"),
        "## Releases\n\n### Coding standards\n\n" + bullets(20, "- Held {n} in short lines"),
        "## Changelog\n\n" + bullets(20, "- Write Held {n} as one line for users."),
        "## Rules\n\n" + bullets(20, "### 2026-01-{n:02}: Naming\n\nHeld {n} in lower case.\n"),
        "## Commands\n\n### Testing\n\n" + bullets(20, "- Held {n} is tested by hand."),
        "## Alpha\n\nAfter each change, run:\n\n" + fence("go Held {n} ", 20, "sh"),
        "## Roadmap\n\n" + bullets(20, "- [ ] Held {n} for the spring"),
        "## 코딩 규칙\n\n" + bullets(20, "- Held {n} 들여쓰기"),
        bullets(20, "- Held {n} is in `core`, which is a plain statement under no heading at all, and a long one."),
        "## Architecture\n\n**Invariants**\n\n" + bullets(20, "- Held {n} in layers"),
        "## Overview\n\n" + bullets(20, "- Held {n} is sold here."),
        "## Commands\n\n" + fence("make test  # Held {n} runs", 20, "sh"),
    ],
)
def test_what_must_be_seen_stays(sandbox, split, text):
    seen = lean(sandbox, split, text)
    assert all(f"Held {n} " in seen for n in range(1, 21))


@pytest.mark.parametrize(
    ("text", "note", "when"),
    [
        ("## Architecture\n\n" + bullets(40, "- Gone {n} holds the cart."), "architecture", "Before you look for"),
        ("## Release process\n\n" + bullets(40, "{n}. Run Gone {n} now."), "releasing", "Before a release"),
        ("## Workflow\n\nBe brief.\n\n### Publishing\n\n" + table("Gone "), "releasing", "Before a release"),
        ("## Troubleshooting\n\n" + table("Gone "), "troubleshooting", "When something fails"),
        ("## Installation\n\n" + fence("apt install Gone {n}", language="sh"), "setup", "When you set up"),
        ("## Adding a page\n\n" + bullets(40, "{n}. Create Gone {n} first."), "how-to", "Before one of these"),
        ("## Conventions\n\nBe brief.\n\n" + fence("# Gone {n} is shown", 50), "examples", "When a rule here"),
        ("## Tax engine\n\n" + table("Gone ", 70), "tax-engine", "When your task concerns Tax engine"),
    ],
)
def test_what_can_be_looked_up_gets_a_note_and_a_line_on_when_to_read_it(sandbox, split, text, note, when):
    seen = lean(sandbox, split, text)
    assert "Gone " not in seen
    assert "Gone " in sandbox.read(f".claude/notes/{note}.md")
    [pointer] = [line for line in seen.split("\n") if f"(.claude/notes/{note}.md)" in line]
    assert pointer.startswith(f"- {when}")
    assert sandbox.findings() == []


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        (bullets(30, "- Gone {n} was never served.") + "- Never cache prices.\n", "- Never cache prices.\n"),
        (table("Gone ")[:-1] + "| `x` | Never call it |\n", "| Name | Meaning |\n|---|---|\n| `x` | Never call it |\n"),
        (
            fence("echo Gone {n}", 50, "sh")[:-5] + "\n# NEVER on production\ndb reset\n```\n",
            "```sh\n# NEVER on production\ndb reset\n```\n",
        ),
        (
            "- Cart\n" + bullets(30, "  - Gone {n} is a part.") + "  - Do not share it.\n",
            "- Cart\n  - Do not share it.\n",
        ),
    ],
    ids=["item", "row", "comment", "nested item"],
)
def test_a_rule_in_reference_text_stays_by_itself_under_its_headings(sandbox, split, body, kept):
    seen = lean(sandbox, split, f"## Architecture\n\n### Prices\n\n{body}")
    assert f"## Architecture\n\n### Prices\n\n{kept}" in seen
    assert "Gone " not in seen


def test_a_rule_that_leads_in_to_a_long_example_gets_a_link_to_it(sandbox, split):
    seen = lean(
        sandbox, split, "## Conventions\n\nAlways write a handler like this:\n\n" + fence("step_{n}(cart, price)", 50)
    )
    assert "Always write a handler like this:\n\nSee [examples.md](.claude/notes/examples.md).\n" in seen
    assert "like this:\n\n```python\n" in sandbox.read(".claude/notes/examples.md")


@pytest.mark.parametrize(
    ("history", "logs"),
    [
        ("## Recent updates\n\n" + bullets(4, "### v1.{n}: carts\n\n" + bullets(6, "- Gone for good, fix {n}.")), 4),
        (bullets(4, "## 2026-03-0{n}: carts\n\n" + bullets(6, "- Gone for good, fix {n}.")), 4),
        ("## Changelog\n\n" + bullets(9, "- 2026-03-0{n}: Gone is the slow cart that everybody hated."), 9),
        ("## Phase 1: carts (complete)\n\n" + bullets(30, "- Gone {n} is built."), 1),
        ("## Alpha\n\n" + bullets(30, "- Fixed Gone {n} at last."), 1),
    ],
)
def test_history_goes_to_logs_with_an_index(sandbox, split, history, logs):
    seen = lean(sandbox, split, history)
    assert "Gone" not in seen
    assert "read [session-summary.md](.claude/session-summary.md)" in seen
    assert sandbox.read(".claude/session-summary.md").count("\n- [") == logs
    assert sandbox.findings() == []


def test_orders_and_other_text_around_a_log_stay(sandbox, split):
    entries = bullets(9, "**2026-03-0{n}**\nGone is the slow cart that everybody hated.\n")
    marked = "**2026-03-10**\nFrom now on, tabs.\n\n**2026-03-11**\nGone too.\n\n"
    seen = lean(sandbox, split, f"## Work log\n\nNewest last.\n\n{entries}{marked}Spaces, not tabs.\n")
    assert all(text in seen for text in ("## Work log", "Newest last.", "From now on, tabs.", "Spaces, not tabs."))
    assert "Gone" not in seen
    assert sandbox.read(".claude/session-summary.md").count("\n- [") == 11


def test_history_goes_to_a_note_where_the_summary_is_kept_by_hand(sandbox, split):
    files = {".doc-check.toml": "[summary]\n", ".claude/session-summary.md": "Mine\n"}
    assert "Gone" not in lean(sandbox, split, "## Recent changes\n\n" + bullets(40, "- Gone {n} is new."), **files)
    assert "summary --adopt" in split.said
    assert sandbox.read(".claude/session-summary.md") == "Mine\n"


def test_rules_come_first_after_the_opening(sandbox, split):
    seen = lean(sandbox, split, "## Overview\n\nA shop.\n\n## Commands\n\n```sh\nmake test\n```\n")
    titles = [line for line in seen.split("\n") if line.startswith("## ")]
    assert titles == ["## Overview", "## House rules", "## Commands", "## Other files"]


def test_a_root_that_is_still_too_long_keeps_its_rules_and_imports_the_rest(sandbox, split):
    lean(sandbox, split, split.section("Alpha", 150) + split.section("Naming", 100))
    assert (split.home("Naming point 1 "), split.home("Alpha point 1 ")) == ("CLAUDE.md", ".claude/project-context.md")
    assert "Alpha point 1 " in split.launch_text()
    assert split.longest() <= 200


def test_imports_and_generated_blocks_stay(sandbox, split):
    block = f"<!-- BEGIN:tool -->\n## API\n\n{table('made')}<!-- END:tool -->\n"
    seen = lean(sandbox, split, f"## Architecture\n\n@a.md\n\n{table('part')}{block}", **{"a.md": "Imported.\n"})
    assert block in seen
    assert "Imported." in seen
    assert "part_7" not in seen


def test_prose_in_another_language_stays(sandbox, split):
    vocabulary = [f"mot{first}{second}" for first in "abcdefghijkl" for second in "abcdefghij"]
    seen = lean(sandbox, split, "## Architecture\n\n" + "".join(f"- Utiliser `x` {word}\n" for word in vocabulary))
    assert "motaa" in seen
    assert "so all prose stays" in split.said


def test_the_plan_lists_an_order_that_leaves_and_no_plain_step(sandbox, split):
    lean(sandbox, split, "## Releases\n\n" + bullets(30, "{n}. Run step {n} now.") + "\nPrefer a Friday.\n")
    listed = split.said.partition("might be a rule")[2]
    assert "CLAUDE.md:36  Prefer a Friday." in listed
    assert "Run step" not in listed


def test_a_second_split_adds_to_the_notes_that_exist(sandbox, split):
    lean(sandbox, split, "## Troubleshooting\n\n" + table("old"))
    first = sandbox.snapshot()
    sandbox.write(
        {"CLAUDE.md": sandbox.read("CLAUDE.md") + f"\n## Debugging\n\n{table('new')}## Deploying\n\n{table('ship')}"}
    )
    assert "added to" in split("--lean", "--write")
    assert sandbox.snapshot().keys() - first.keys() == {".claude/notes/releasing.md"}
    assert split.home("old_7") == split.home("new_7")
    root = sandbox.read("CLAUDE.md")
    assert [root.count(text) for text in ("## Other files", "Open each", "[troubleshooting.md]")] == [1, 1, 1]
    assert root.endswith("(.claude/notes/releasing.md): Deploying.\n")


def test_a_note_of_the_users_is_left_alone(sandbox, split):
    lean(sandbox, split, "## Troubleshooting\n\n" + table("old"), **{".claude/notes/troubleshooting.md": "Mine.\n"})
    assert sandbox.read(".claude/notes/troubleshooting.md") == "Mine.\n"
    assert split.home("old_7") == ".claude/notes/troubleshooting-notes.md"


def test_a_file_of_rules_alone_is_left_as_it_is(sandbox, split):
    sandbox.write({"CLAUDE.md": f"# Shop\n\n{RULES}@big.md\n@b.md\n", "big.md": split.big(), "b.md": "B\n"})
    said = split("--lean", "--write")
    assert "nothing to do" in said
    assert "split-claude-md big.md --lean" in said


def test_the_title_of_a_rule_file_says_what_is_in_it(sandbox, split):
    text = (
        "# Conventions\n\n## Alpha\n\n"
        + bullets(30, "- Held {n} is `x`.")
        + "\n## Examples\n\n"
        + fence("gone_{n}(cart, price)")
    )
    sandbox.write({".claude/rules/api.md": f'---\npaths: ["*.py"]\n---\n{text}', "a.py": ""})
    assert split(".claude/rules/api.md", "--lean", "--write").startswith("When this rule loads: ")
    assert split.home("Held 7 ") == ".claude/rules/api.md"
    assert split.home("gone_7") == ".claude/notes/examples.md"


def test_one_verb_in_a_list_of_descriptions_is_listed_and_not_kept(sandbox, split):
    features = bullets(20, "- **Mode {n}**: one more way to sell") + "- **Library**: Use as a package\n"
    assert "Use as a package" not in lean(sandbox, split, f"## Features\n\n{features}")
    assert "Use as a package" in split.said.partition("might be a rule")[2]


def test_an_order_about_the_text_after_it_gets_a_link_to_that(sandbox, split):
    seen = lean(sandbox, split, "## Architecture\n\nKeep these apart.\n\n" + table("layer"))
    assert "Keep these apart.\n\nSee [architecture.md](.claude/notes/architecture.md).\n" in seen


def test_a_pointer_names_the_headings_under_a_general_one(sandbox, split):
    tasks = "".join(f"### Adding a {thing}\n\n{table(thing, 15)}" for thing in ("page", "tax"))
    assert "how-to.md): Adding a page, Adding a tax.\n" in lean(sandbox, split, f"## Common tasks\n\n{tasks}")


@pytest.mark.parametrize(("others", "home"), [(10, ".claude/project-context.md"), (40, "CLAUDE.md")])
def test_the_rules_in_a_long_section_have_their_own_claim_to_the_root(sandbox, split, others, home):
    mixed = "## Alpha\n\n" + split.section("Beta", others + 10, 3) + split.section("Naming", 10, 3)
    lean(sandbox, split, split.section("Standards", 150) + mixed + split.section("Gamma", 50))
    assert split.home("Naming point 1 ") == home
    assert split.longest() <= 200


def test_a_long_file_that_cannot_be_cut_is_told_why(sandbox, split):
    sandbox.write({"AGENTS.md": f"# Shop\n\n<docs>\n\n## API\n\n{table('route', 250)}</docs>\n"})
    assert "HTML element" in split("--lean")
