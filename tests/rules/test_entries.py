"""unloaded-file and lost-description on skills, commands and subagents."""

import json

import pytest

FRONT = "---\nname: ship\ndescription: Cuts a release.\n---\n"
SKILL = ".claude/skills/ship/SKILL.md"


@pytest.mark.parametrize(
    ("path", "text", "says"),
    [
        (".claude/skills/ship/skill.md", FRONT, "letter case"),
        (".claude/skills/team/ship/SKILL.md", FRONT, f"move this to `{SKILL}`"),
        (".claude/ship/SKILL.md", FRONT, f"move this to `{SKILL}`"),
        (".claude/skills/SKILL.md", FRONT, "this to `.claude/skills/NAME/SKILL.md`"),
        (".claude/agents/qa.md", "---\nname: qa\n---\n", "a `description`"),
        (".claude/agents/qa.md", "\n" + FRONT, "only on line 1"),
        (".claude/agents/qa.md", "# QA\n\nTest it.\n", "needs frontmatter"),
        (".claude/agents/team/checklist.md", "Test it.\n", None),
        (".claude/agents/README.md", "Our subagents.\n", None),
        (".claude/skills/notes.md", "Ideas for skills.\n", None),
        (".claude/archive/ship/SKILL.md", FRONT, None),
        (".agents/skills/ship/SKILL.md", FRONT, None),
    ],
)
def test_an_entry_that_is_not_listed(sandbox, path, text, says):
    assert sandbox.write({path: text}).spots() == ([f"{path}:1:1 unloaded-file warning"] if says else [])
    assert all(says in finding.message for finding in sandbox.findings())


def test_the_pages_of_a_skill_are_no_fault(sandbox):
    pages = dict.fromkeys([".claude/skills/ship/topics/AGENTS.md", ".claude/skills/ship/part/SKILL.md"], FRONT)
    assert sandbox.write({"CLAUDE.md": "Text.\n", SKILL: FRONT, **pages}).spots() == []


def test_a_page_that_is_read_by_its_path_is_no_fault(sandbox):
    sandbox.write({".claude/agents/ship.md": FRONT + "Read steps.md.\n", ".claude/agents/steps.md": "Tag it.\n"})
    sandbox.write({"CLAUDE.md": "Follow `.claude/tag/SKILL.md`.\n", ".claude/tag/SKILL.md": FRONT})
    assert sandbox.spots() == []


def test_two_subagents_of_one_name(sandbox):
    [found] = sandbox.write({".claude/agents/a.md": FRONT, ".claude/agents/b.md": FRONT}).findings()
    assert (found.path, found.rule, found.related[0].path) == (
        ".claude/agents/b.md",
        "unloaded-file",
        ".claude/agents/a.md",
    )


def test_a_symlinked_subagent_is_reported_by_its_real_path(sandbox):
    sandbox.write({"team/qa.md": "---\nname: qa\n---\n", SKILL: FRONT})
    (sandbox.root / ".claude/agents").symlink_to("../team")
    assert sandbox.spots() == ["team/qa.md:1:1 unloaded-file warning"]


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("\n" + FRONT, 4, 'gets "---"'),
        ("# Ship\n\n" + FRONT, 5, 'gets "Ship"'),
        ("---\ndescription: Cuts a release.\n\nTag it.\n", 2, "never closed"),
        ("---\ndescription: Examples:\n- one: two: three\n---\nTag it.\n", 2, 'gets "Tag it."'),
        ("---\ndescription: [Cuts a release]\n---\nTag it.\n", 2, "as text"),
        ("---\ndescription: Closes issue #12 too\n---\n", 2, "#` ends"),
        ("---\ndescription: Tags --- and ships\n---\n", 2, "`---` ends"),
        (f"---\ndescription: {'a' * 1537}\n---\n", 2, "1,536"),
        (f"---\ndescription: {'a' * 1536}\n---\n", 0, None),
        (f"---\ndescription: {'a' * 1537}\ndisable-model-invocation: true\n---\n", 0, None),
        ("---\ndescription: Ships. Use when: asked\nargument-hint: [a] [b]\n---\n", 0, None),
        ("---\ndescription: Ships.  # keep it short\n---\n", 0, None),
        ("---\ndescription: |\n  Ships.\n---\n", 0, None),
        ("# Ship\n\nTag it.\n", 0, None),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_lost_description(sandbox, text, line, says):
    assert sandbox.write({SKILL: text}).spots() == ([f"{SKILL}:{line}:1 lost-description warning"] if says else [])
    assert all(says in finding.message for finding in sandbox.findings())


def test_a_list_over_its_budget_is_reported_once(sandbox):
    sandbox.write({f".claude/commands/{n:02}.md": f"---\ndescription: {'w' * 993}\n---\n" for n in range(26)})
    [found] = sandbox.findings("lost-description")
    assert (found.path, found.message[-14:]) == (".claude/commands/23.md", "3 descriptions")


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({}, ["at 1,536", "over its budget"]),
        ({"skillListingMaxDescChars": "many", "skillListingBudgetFraction": -1, "env": 2}, ["at 1,536", "its budget"]),
        ({"skillListingMaxDescChars": 1900, "skillListingBudgetFraction": 0.1}, ["at 1,900"]),
        ({"skillListingMaxDescChars": 4000, "skillListingBudgetFraction": 0.1}, []),
        ({"skillListingMaxDescChars": 4000, "env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "60000"}}, []),
        ({"skillOverrides": {"a": "name-only", "b0": "off", "b1": "user-invocable-only", "b2": "name-only"}}, []),
    ],
)
def test_the_settings_for_the_list_count(sandbox, settings, says):
    lengths = {"a": 2000, **{f"b{n}": 1400 for n in range(18)}}
    sandbox.write({f".claude/commands/{name}.md": f"---\ndescription: {'w' * n}\n---\n" for name, n in lengths.items()})
    found = sandbox.write({".claude/settings.json": json.dumps(settings)}).findings("lost-description")
    assert [words in each.message for words, each in zip(says, found, strict=True)] == [True] * len(says)
