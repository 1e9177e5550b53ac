"""The skills, commands and subagents that the model gets. Each row was recorded from Claude Code."""

import json

import pytest

SKILL = ".claude/skills/ship/SKILL.md"


def described(text, **more):
    keys = "".join(f"{key.replace('_', '-')}: {value}\n" for key, value in more.items())
    return f"---\ndescription: {text}\n{keys}---\nBody\n"


def listed(sandbox, folder=""):
    entries = sandbox.project().loader.listings.at_launch(folder)
    return [(entry.kind, entry.name, entry.description) for entry in entries if not entry.obstacle]


@pytest.mark.parametrize(
    ("text", "description"),
    [
        (described("Ship it. Use when: asked"), "Ship it. Use when: asked"),
        (described('"Say \\"hi\\""'), 'Say "hi"'),
        (described('"Deploy" the app: now'), '"Deploy" the app: now'),
        (described("[beta] Deploy it"), "[beta] Deploy it"),
        (described("*Bold"), "*Bold"),
        (described("42"), "42"),
        (described("a\x7fb"), "a b"),
        (described("Use <b>"), "Use &lt;b&gt;"),
        (described("Fix issue #12"), "Fix issue"),
        (described("Fix issue #12", argument_hint="[a] [b]"), "Fix issue #12"),
        (described("Before --- after"), "Before"),
        (described("One\n  two"), "One two"),
        (described("|\n  One\n  two"), "One two"),
        (described("One\ndescription: Two"), "Two"),
        (described("D\nwhen_to_use:\n  - a\n  - b"), "D - a,b"),
        (described("D", paths='"**"'), "D"),
        (described("'Deploy' the app"), "Body"),
        (described('"Use when "x" is said"'), "Body"),
        (described("Ends with:"), "Body"),
        (described("Use when: x\n  second line"), "Body"),
        (described(">\n  Folded", argument_hint="[a] [b]"), "Body"),
        (described("D", key2="a: b"), "Body"),
        (described("[a, b]"), "Body"),
        (described("null"), "Body"),
        ("---\ndescription: Four\n----\nBody\n", "Four"),
        ("\n" + described("Late"), "---"),
        ("---\ndescription: Unclosed\n\nBody\n", "---"),
        ("\n## Title\n\nBody\n", "Title"),
        ("a" * 100, "a" * 100),
        ("a" * 101, "a" * 97 + "..."),
        (described("a" * 1536), "a" * 1536),
        (described("a" * 1537), "a" * 1535 + "…"),
        (described("😀" * 800), "😀" * 767 + "…"),
        ("", "Skill"),
        (described("D", disable_model_invocation="yes"), None),
        (described("D", paths="src/**"), None),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_skill_s_description(sandbox, text, description):
    assert listed(sandbox.write({SKILL: text})) == ([("skill", "ship", description)] if description else [])


def test_commands_are_named_by_their_path(sandbox):
    names = "ops/tag.md", "README.md", "kit/SKILL.md", "kit/page.md", "ship.md", "upper.MD"
    sandbox.write({f".claude/commands/{name}": described("C", paths="src/**") for name in names})
    assert [name for _, name, _ in listed(sandbox.write({SKILL: described("S")}))] == [
        "ship",
        "README",
        "kit",
        "ops:tag",
    ]


@pytest.mark.parametrize(
    ("front", "entry"),
    [
        ("name: qa\ndescription: Test <b>it</b>\\nnow", ("subagent", "qa", "Test <b>it</b>\nnow")),
        ("name: qa", None),
        ("description: Tests", None),
        ("name: 12\ndescription: Tests", None),
        ("name: a:b\ndescription: Tests", None),
        ("name: qa\ndescription: Examples:\n<example>\nContext: a bug", None),
    ],
)
def test_a_subagent_needs_a_name_and_a_description(sandbox, front, entry):
    assert listed(sandbox.write({".claude/agents/team/file.md": f"---\n{front}\n---\n"})) == ([entry] if entry else [])


def test_a_skill_behind_two_names_is_listed_once(sandbox):
    sandbox.write({SKILL: described("S"), "shared/tag/SKILL.md": described("T")})
    (sandbox.root / ".claude/skills/tag").symlink_to("../../shared/tag")
    (sandbox.root / ".claude/skills/twice").symlink_to("ship")
    assert listed(sandbox) == [("skill", "ship", "S"), ("skill", "tag", "T")]


def test_the_nearer_folder_wins_and_a_deeper_one_waits_for_a_read(sandbox):
    sandbox.write({SKILL: described("Root"), f"pkg/{SKILL}": described("Near")})
    sandbox.write({".claude/skills/sql/SKILL.md": described("Scoped", paths='"*.sql"')})
    assert listed(sandbox) == [("skill", "ship", "Root")]
    assert listed(sandbox, "pkg") == [("skill", "ship", "Near")]
    assert [
        entry.name
        for entry in sandbox.project().loader.listings.in_session("", "pkg/a.sql")
        if entry.moment == "on-read"
    ] == ["sql", "pkg:ship"]


@pytest.mark.parametrize(("count", "bare"), [(23, []), (24, ["z-23"])])
def test_entries_past_the_budget_keep_only_their_name(sandbox, count, bare):
    sandbox.write({f".claude/skills/z-{n:02}/SKILL.md": described("w" * 991) for n in range(count)})
    sandbox.write({".claude/commands/short.md": "It still fits."})
    assert [name for _, name, description in listed(sandbox) if not description] == bare


def test_context_shows_the_listings_and_why_others_are_dropped(sandbox):
    sandbox.write(
        {SKILL: described("Cut a release."), ".claude/commands/ship.md": "Old.", ".claude/agents/qa.md": "Qa."}
    )
    assert sandbox.run("doc-check", "context").stdout.splitlines()[1:] == [
        "Listed: 1 skill, about 6 tokens",
        "  ship  Cut a release.",
        "",
        "Skipped",
        "  .claude/agents/qa.md  it needs frontmatter with a `name` and a `description`",
        f"  .claude/commands/ship.md  `{SKILL}` is named `ship` too, and Claude Code keeps only one of the two",
    ]
    assert json.loads(sandbox.run("doc-check", "context", "--format", "json").stdout)["listings"] == [
        {
            "path": SKILL,
            "kind": "skill",
            "name": "ship",
            "description": "Cut a release.",
            "loaded": "launch",
            "tokens": 6,
        }
    ]


def test_a_symlink_to_nothing_is_not_listed(sandbox):
    sandbox.write({".claude/commands/ship.md": "Ship it."})
    (sandbox.root / ".claude/commands/gone.md").symlink_to("nowhere.md")
    assert listed(sandbox) == [("command", "ship", "Ship it.")]


@pytest.mark.parametrize(("length", "is_said"), [(1700, False), (1701, True)])
def test_context_tells_when_a_small_window_has_no_room(sandbox, length, is_said):
    # Each line adds its name and five characters.
    sandbox.write(
        {".claude/commands/a.md": described("w" * 1000), ".claude/commands/b.md": described("w" * (length - 1012))}
    )
    assert ("200,000 tokens" in sandbox.run("doc-check", "context").stdout) is is_said
