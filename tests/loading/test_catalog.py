"""Which files a plain check covers, and which of them are history."""

import pytest

NOTE = ".claude/cart.md"
HANDOFF = ".claude/handoffs/cart.md"


def link(sandbox, path, target):
    (sandbox.root / path).parent.mkdir(parents=True, exist_ok=True)
    (sandbox.root / path).symlink_to(target)


def test_references_are_followed_for_one_hop(sandbox):
    root = "Read `docs/a.md`, [b](docs/b.md), CHANGELOG.md and `docs/`.\n\n```\ndocs/\n└── tree.md\n```\n"
    others = dict.fromkeys(["docs/b.md", "docs/c.md", "docs/tree.md", "CHANGELOG.md"], "Text.\n")
    project = sandbox.write({"CLAUDE.md": root, "docs/a.md": "[c](c.md)\n", **others}).project()
    assert project.corpus == ["CLAUDE.md", "docs/a.md", "docs/b.md"]
    assert [project.is_only_followed(path) for path in project.corpus] == [False, True, True]
    assert [project.covers(path) for path in ("CLAUDE.md", "docs/a.md", "docs/c.md")] == [True, True, False]


@pytest.mark.parametrize(
    ("sender", "is_followed"),
    [
        ("AGENTS.md", True),
        ("notes/imported.md", True),
        (".cursor/rules/a.mdc", True),
        (".claude/note.md", False),
        (".claude/commands/ship.md", False),
        ("archive/CLAUDE.md", False),
    ],
)
def test_only_a_file_that_loads_sends_the_agent(sandbox, sender, is_followed):
    sandbox.write({"CLAUDE.md": "@notes/imported.md\n", "notes/imported.md": "A.\n", "docs/a.md": "A.\n"})
    assert sandbox.write({sender: "Read `docs/a.md`.\n"}).project().covers("docs/a.md") is is_followed


def test_a_followed_file_gives_warnings_until_it_is_named(sandbox):
    sandbox.write({"CLAUDE.md": "Read `docs/a.md`.\n", "docs/a.md": "[x](gone.md)\n"})
    assert sandbox.spots() == ["docs/a.md:1:5 broken-reference warning"]
    assert sandbox.spots(named=["docs/a.md"]) == ["docs/a.md:1:5 broken-reference error"]
    sandbox.write({".doc-check.toml": 'include = ["docs/a.md"]\n'})
    assert sandbox.spots() == ["docs/a.md:1:5 broken-reference error"]
    assert sandbox.write({".doc-check.toml": 'exclude = ["docs/"]\n'}).spots() == []


def test_a_symlinked_folder_is_entered_and_tells_what_its_files_are(sandbox):
    sandbox.write({"shared/changelog.md": "Text.\n", "docs/guide.md": "Text.\n", "CLAUDE.md": "Text.\n"})
    link(sandbox, ".claude/commands", "../shared")
    link(sandbox, ".claude/docs", "../docs")
    project = sandbox.project()
    assert project.corpus == ["CLAUDE.md", "docs/guide.md", "shared/changelog.md"]
    assert [project.is_only_followed(path) for path in project.corpus] == [False, True, False]
    assert project.kind("shared/changelog.md").role == "command"
    assert not project.is_history("shared/changelog.md")


def test_a_plug_in_is_known_by_its_manifest(sandbox):
    files = ["kit/agents/qa.md", "kit/skills/ship/SKILL.md", "kit/skills/ship/steps.md"]
    sandbox.write(dict.fromkeys([*files, "kit/README.md", "skills/other/SKILL.md"], "---\nname: a\n---\n"))
    sandbox.write({"kit/agents/overview.md": "Our subagents.\n"})
    assert sandbox.project().corpus == []
    assert sandbox.write({"kit/.claude-plugin/plugin.json": "{}"}).project().corpus == files
    assert [sandbox.project().is_only_followed(path) for path in files] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "is_history"),
    [
        ("# Cart\n\n> Historical document, kept for the record.\n", True),
        ("# Cart\n\n**Status:** ✅ Completed\n", True),
        ("# Cart (archived)\n", True),
        ("# Cart\n\nThis plan has been superseded by the next.\n", True),
        ("---\nstatus: closed\n---\n# Cart\n", True),
        ("---\narchived: true\n---\n# Cart\n", True),
        ("# 장바구니\n\n상태: 완료\n", True),
        ("# Cart\n\n> **Note:** Deprecated - see the till.\n", True),
        ("# Cart\n\n*Archived on 2026-01-05*\n", True),
        ("# Cart [ARCHIVED]\n", True),
        ("# Cart\n\nKept for historical reference.\n", True),
        ("# Cart\n\nThis design document is out of date.\n", True),
        ("# 购物车\n\n> **已归档**\n", True),
        ("# Cart\n\nStatus: complete through phase 2\n", False),
        ("# Cart\n\n* Deprecated: the old cart.\n", False),
        ("# Cart — deprecated endpoints\n", False),
        ("# Cart\n\nStatus: in progress\n", False),
        ("# Historical prices\n\nArchived orders are kept for a year.\n", False),
        ("# Cart\n\n## Step one\n\nStatus: done\n", False),
        ("---\ntodos:\n  - id: a\n    status: done\n---\n", False),
        ("---\narchived: false\n---\n", False),
        ("# Cart\n\n- Deprecated: the old cart.\n", False),
        ("# Cart\n" + "Text.\n" * 14 + "Status: done\n", False),
    ],
)
def test_a_note_may_call_itself_history(sandbox, text, is_history):
    assert sandbox.write({NOTE: text}).project().is_history(NOTE) is is_history


@pytest.mark.parametrize(
    ("root", "path", "is_history"),
    [
        ("Text.", HANDOFF, True),
        (f"@{HANDOFF}", HANDOFF, False),
        (f"Before you start, read `{HANDOFF}`.", HANDOFF, False),
        (f"For the earlier design, see `{HANDOFF}`.", HANDOFF, True),
        (f"- `{HANDOFF}`: the cart", HANDOFF, True),
        ("Read `docs/adr/1.md`.", "docs/adr/1.md", True),
        ("@docs/adr/1.md", "docs/adr/1.md", False),
        ("@CHANGELOG.md", "CHANGELOG.md", True),
        ("Plans are in `.claude/plans/`.", ".claude/plans/cart.md", True),
        ("The cart: `.claude/tasks/cart.md`.", ".claude/tasks/cart.md", False),
        ("Text.", ".claude/commands/tasks/cart.md", False),
    ],
)
def test_a_record_is_current_when_the_agent_loads_it_or_is_sent_to_it(sandbox, root, path, is_history):
    assert sandbox.write({"CLAUDE.md": root, path: "Text.\n"}).project().is_history(path) is is_history


def test_a_vendored_library_keeps_its_own_instructions(sandbox):
    sandbox.commit({"CLAUDE.md": "Text.\n", "vendor/lib/AGENTS.md": "[a](gone.md)\n", "vendor/lib/a.go": "package a\n"})
    assert sandbox.project().corpus == ["CLAUDE.md"]


@pytest.mark.parametrize("path", [".claude/skills/archived/ship/SKILL.md", ".claude/agents-off/qa.md"])
def test_a_retired_skill_or_subagent_is_history(sandbox, path):
    assert sandbox.write({path: "[a](gone.md)\n"}).project().is_history(path)


def test_a_stored_copy_revives_nothing(sandbox):
    sandbox.write({"archive/CLAUDE.md": "@style.md\n", "archive/style.md": "Text.\n"})
    assert sandbox.project().is_history("archive/style.md")


@pytest.mark.parametrize(
    ("folder", "beside", "text", "is_template"),
    [
        ("src/templates", "base.py", "Text.", False),
        ("src/templates", "README.md", "Text.", True),
        ("templates/web", "package.json", "Text.", True),
        ("tests/new-project", ".claude/settings.json", "Text.", True),
        ("tests/browser", "package.json", "Text.", False),
        ("tests/browser", "test_cart.py", "Text.", False),
        ("web", "package.json", "Text.", False),
    ],
)
def test_instructions_among_templates_are_judged_by_their_neighbours(sandbox, folder, beside, text, is_template):
    project = sandbox.write({f"{folder}/CLAUDE.md": text, f"{folder}/{beside}": ""}).project()
    assert project.kind(f"{folder}/CLAUDE.md").is_template is is_template


@pytest.mark.parametrize(
    ("name", "entries", "is_history"), [("work-log", 5, True), ("work-log", 4, False), ("todo", 5, False)]
)
def test_a_log_is_known_by_its_name_and_its_entries(sandbox, name, entries, is_history):
    path = f".claude/{name}.md"
    assert sandbox.write({path: "- 2026-01-05: done\n" * entries}).project().is_history(path) is is_history


def test_projects_that_serve_as_test_data_are_left_out_until_they_are_included(sandbox):
    made = ["tests/fixtures/CLAUDE.md", "tests/new/.claude/note.md", "tests/new/CLAUDE.md"]
    sandbox.write(dict.fromkeys([*made, "tests/browser/CLAUDE.md", "tests/browser/a.py"], "Text.\n"))
    assert sandbox.project().corpus == ["tests/browser/CLAUDE.md"]
    assert sandbox.write({".doc-check.toml": 'include = ["tests/"]\n'}).project().corpus == [
        "tests/browser/CLAUDE.md",
        *made,
    ]


def test_a_linked_skill_is_checked_wherever_it_is_kept(sandbox):
    sandbox.write({"skills/ship/SKILL.md": "[x](gone.md)\n"})
    link(sandbox, ".claude/skills", "../skills")
    assert sandbox.spots() == ["skills/ship/SKILL.md:1:5 broken-reference error"]


def test_a_symlink_does_not_change_what_an_agent_s_file_is(sandbox):
    sandbox.write({".claude/skills/ship/steps.md": "Text.\n"})
    link(sandbox, ".github/agents/skills", "../../.claude/skills")
    assert sandbox.project().kind(".claude/skills/ship/steps.md").role == "skill page"


@pytest.mark.parametrize("note", [".claude/notes/api.md", "docs/agent-notes/api.md", "pkg/agent-notes/api.md"])
def test_a_guide_stays_checked_when_its_link_moves_into_a_note(sandbox, note):
    guides = {"guides/a.md": "See `guides/b.md`.\n", "guides/b.md": "Text.\n"}
    project = sandbox.write({"AGENTS.md": f"[API]({note})\n", note: "More in `guides/a.md`.\n", **guides}).project()
    assert project.corpus == sorted(["AGENTS.md", note, "guides/a.md"])
    assert not project.is_only_followed(note)


def test_what_codex_and_gemini_are_set_to_load_is_checked_and_leads_on(sandbox):
    sandbox.write({".codex/config.toml": 'project_doc_fallback_filenames = ["TEAM.md"]\n', "TEAM.md": "[a](a.md)\n"})
    project = sandbox.write({"GEMINI.md": "@b.md\n", "a.md": "A.\n", "b.md": "B.\n", "c.md": "C.\n"}).project()
    assert project.corpus == ["GEMINI.md", "TEAM.md", "a.md", "b.md"]
    assert list(filter(project.is_only_followed, project.corpus)) == ["a.md"]


def test_a_link_to_a_folder_outside_is_named_and_fails_nothing(sandbox, tmp_path_factory):
    link(sandbox.write({"CLAUDE.md": "Text.\n"}), ".claude/skills/tide", tmp_path_factory.mktemp("skill"))
    done = sandbox.run("doc-check", "--strict")
    assert (done.returncode, ".claude/skills/tide: it is a symlink to outside" in done.stdout + done.stderr) == (
        0,
        True,
    )
