"""hidden-instruction, unloaded-file, rule-scope and bad-encoding."""

import pytest

from support import bullets


@pytest.mark.parametrize(
    "text",
    [
        "<!-- Never push to main. -->",
        "<!-- Never edit the generated files. -->",
        "<!-- Always start with the tests. -->",
        "<!--\nThese matter.\n- Never push to main.\n- Always use tabs.\n-->",
        "<!-- Bump the version with each release -->",
        "<!--\nRun the tests before you commit\n-->",
        "<!-- 새 내용을 여기에 쌓지 말 것 -->",
        "<!-- コミット前に必ずテストを実行してください -->",
        "<!-- 不要直接修改生成的文件 -->",
        "<!-- note\n\n## Rules\n\nTabs.\n\n<!-- end -->",
        "---\n\n## Tests\n\nNote: run them.\n\n---\n\n## Style",
    ],
)
def test_hidden_instruction(sandbox, text):
    assert sandbox.write({"CLAUDE.md": text}).spots() == ["CLAUDE.md:1:1 hidden-instruction warning"]


@pytest.mark.parametrize(
    "text",
    [
        "<!-- Last reviewed 2026-02-01 -->\n\n<!-- markdownlint-disable MD013 -->\n\n<!-- Use-cases -->",
        "<!-- Build commands -->\n\n<!-- Add your own rules below -->\n\n<!-- tool:start (do not edit) -->",
        "<!-- BEGIN GENERATED: do not edit by hand -->\nText.\n<!-- END GENERATED -->",
        "<!-- Note for humans: always keep this short. -->",
        "<!-- Do not remove this marker -->\n\n<!-- Keep the managed block -->\n\n<!-- Add rows above this line -->",
        "<!-- Run `x` to regenerate this block -->",
        "<!-- - Never push to main. -->\n\n<!-- ## Style\nAlways use tabs. -->",
        "<!-- This file is the index. AGENTS.md is a link to it. Do not add rules for one tool. -->",
        "Visible <!-- Never push. --> inline.\n\n- Item\n  <!-- Always use tabs. -->",
        "---\n# a remark\ndescription: Always on\n---\nText.",
    ],
)
def test_comments_that_are_fine(sandbox, text):
    assert sandbox.write({"CLAUDE.md": text, ".claude/on-demand.md": "<!-- Never push. -->"}).spots() == []


@pytest.mark.parametrize(
    ("path", "text", "says"),
    [
        ("AGENTS.md", "Never push.", "write `@AGENTS.md` in `CLAUDE.md`"),
        ("web/AGENTS.md", "Never push.", "write `@AGENTS.md` in `web/CLAUDE.md`"),
        (".claude/rules/style.mdc", "Tabs.", "`.claude/rules/style.md`"),
        (".claude/skills/ship.md", "---\ndescription: Release.\n---\nTag it.", "`.claude/skills/ship/SKILL.md`"),
        (".claude/CLAUDE.local.md", "Tabs.", "as `CLAUDE.local.md`"),
        ("AGENTS.md", "# Guide for Codex\n\nUse tabs.", None),
        ("AGENTS.md", "See CLAUDE.md.", None),
        ("docs/guides/AGENTS.md", "How to write an agent.", None),
        (".claude/skills/README.md", "Our skills.", None),
    ],
)
def test_unloaded_file(sandbox, path, text, says):
    found = sandbox.write({"CLAUDE.md": "# Guide for Claude Code\n\nUse tabs.\n", path: text}).findings()
    assert [(each.path, each.rule, says in each.message) for each in found] == [(path, "unloaded-file", True)] * bool(
        says
    )


@pytest.mark.parametrize(
    ("front", "says"),
    [
        ('---\npaths: ["db/**", "*.{sql,psql}", "!x/**", "dist/**"]\n---', None),
        ('---\npaths: ["db/**", "legacy/**"]\n---', "`legacy/**` matches no file"),
        ('---\npaths: ["app/[id]/page.tsx"]\n---', "stands for one character"),
        ('---\npaths: ["**/dist/**"]\n---', None),
        ('---\npaths: ["./db/**"]\n---', "starts with `./`"),
        ('---\nglobs: "db/**"\n---', "not `globs:`"),
        ("---\npaths:\n  - **/*.sql\n---", "YAML is invalid"),
        ('---\ndescription: a --- b\npaths: ["db/**"]\n---', "ends the frontmatter"),
        ('---\npaths: ["**/*.sql", "**/*.psql"]\n---', None),
        ("---\npaths: []\n---", "is empty"),
        ('<!-- note -->\n---\npaths: ["db/**"]\n---', "only on line 1"),
        ('---\npaths: ["' + "{a,b}" * 40 + '"]\n---', "cannot be checked"),
    ],
)
def test_rule_scope(sandbox, front, says):
    found = sandbox.write({".claude/rules/r.md": f"{front}\nRule.\n", "db/a.sql": "", ".gitignore": "dist/"}).findings()
    assert [(each.rule, says in each.message) for each in found] == [("rule-scope", True)] * bool(says)


def test_importing_a_scoped_rule_defeats_its_scope(sandbox):
    sandbox.write({"CLAUDE.md": "@.claude/rules/r.md", ".claude/rules/r.md": "---\npaths: '*.md'\n---\nRule.\n"})
    assert sandbox.spots() == ["CLAUDE.md:1:1 rule-scope warning"]


@pytest.mark.parametrize(("encoding", "place"), [("utf-16", "1:1"), ("utf-16-le", "1:2"), ("cp1252", "3:4")])
def test_bad_encoding(sandbox, encoding, place):
    text = "# P\n\nCafé\n" if encoding != "utf-16-le" else "# P\n"
    assert sandbox.write({"CLAUDE.md": text.encode(encoding)}).spots() == [f"CLAUDE.md:{place} bad-encoding error"]


def test_a_scoped_rule_s_imports_load_at_launch(sandbox):
    sandbox.write({".claude/rules/r.md": "---\npaths: '*.md'\n---\nAlso @../../a.md\n", "a.md": "Text.\n"})
    assert sandbox.spots() == [".claude/rules/r.md:4:6 rule-scope warning"]
    assert sandbox.write({"CLAUDE.md": "@a.md\n"}).spots() == []


@pytest.mark.parametrize("path", ["CLAUDE.md", "AGENTS.md", ".claude/rules/a.md"])
def test_an_empty_instruction_file_is_named(sandbox, path):
    [found] = sandbox.write({path: "\n"}).findings()
    assert (found.path, found.rule, "is empty" in found.message) == (path, "unloaded-file", True)


@pytest.mark.parametrize("path", ["claude.md", ".claude/claude.md"])
def test_claude_md_in_lower_case(sandbox, path):
    assert sandbox.write({path: "Use tabs.\n"}).spots() == [f"{path}:1:1 unloaded-file warning"]


@pytest.mark.parametrize(
    ("root", "is_fine"),
    [("Read `AGENTS.md` first.", True), ("Rules: [here](AGENTS.md)", True), ("`AGENTS.md` is for Codex.", False)],
)
def test_an_agents_md_that_the_agent_is_sent_to(sandbox, root, is_fine):
    assert (sandbox.write({"CLAUDE.md": root, "AGENTS.md": "Never push.\n"}).spots() == []) is is_fine


@pytest.mark.parametrize(("shared", "is_fine"), [(9, True), (5, False)])
def test_an_agents_md_that_is_mostly_a_copy(sandbox, shared, is_fine):
    sandbox.write({"CLAUDE.md": bullets(shared), "AGENTS.md": bullets(10)})
    assert (sandbox.spots("unloaded-file") == []) is is_fine


@pytest.mark.parametrize(("lines", "is_fine"), [(5, True), (30, False)])
def test_an_agents_md_that_only_points_at_claude_md(sandbox, lines, is_fine):
    sandbox.write({"CLAUDE.md": "Use tabs.\n", "AGENTS.md": "The rules: CLAUDE.md.\n" + bullets(lines - 1)})
    assert (sandbox.spots("unloaded-file") == []) is is_fine


@pytest.mark.parametrize(
    ("guide", "is_fine"),
    [
        (f"Also read CLAUDE.md.\n\n{bullets(20)}", True),
        (f"CLAUDE.md is older than this.\n\n{bullets(20)}", False),
        (f"<!-- indexer:start -->\n{bullets(20)}<!-- indexer:end -->\n", True),
        (f"<!-- BEGIN:indexer -->\n{bullets(20)}<!-- END:indexer -->\n\nNever push.\n", False),
        ("<!-- a:start -->\nA.\n<!-- a:end -->\nNever push.\n<!-- b:start -->\nB.\n<!-- b:end -->\n", False),
    ],
)
def test_an_agents_md_that_is_meant_for_other_agents(sandbox, guide, is_fine):
    assert (sandbox.write({"CLAUDE.md": "Use tabs.\n", "AGENTS.md": guide}).spots("unloaded-file") == []) is is_fine


@pytest.mark.parametrize(("glob", "count"), [("**/auth/**", 0), (".toolrc", 0), ("auth/**", 1), ("**/old/**", 1)])
def test_a_spare_glob_for_any_folder_is_foresight_unless_git_saw_its_files_go(sandbox, glob, count):
    sandbox.commit({".claude/rules/r.md": f"---\npaths: ['db/**', '{glob}']\n---\nR\n", "db/a": "", "old/a": "a"})
    assert len(sandbox.commit({"old/a": None}).findings("rule-scope")) == count


@pytest.mark.parametrize(
    ("guide", "is_fine"),
    [
        ("Read the target module's `AGENTS.md` before you touch it.", True),
        ("Follow the nearest AGENTS.md.", True),
        ("Keep `AGENTS.md` short.", False),
    ],
)
def test_nested_guides_that_the_agent_is_sent_to(sandbox, guide, is_fine):
    sandbox.write({"CLAUDE.md": "Read `AGENTS.md`.\n", "AGENTS.md": guide, "web/AGENTS.md": "Never push.\n"})
    assert (sandbox.spots("unloaded-file") == []) is is_fine


@pytest.mark.parametrize(
    "marker", ["rule:41", "rule: 41", "split: keep", "rule:41 level=must", 'rule id="never-push"', "rule: never-push"]
)
def test_a_marker_is_no_hidden_instruction(sandbox, marker):
    assert sandbox.write({"CLAUDE.md": f"# P\n\n<!-- {marker} -->\n- Use tabs.\n"}).spots() == []


@pytest.mark.parametrize(
    ("comment", "count"),
    [
        ("Keep this file under 200 lines.", 0),
        ("Keep in sync with AGENTS.md", 0),
        ("Do not edit manually", 0),
        ("Add project-specific rules here", 0),
        ("Never edit the lock file by hand.", 1),
        ("Keep the schema in sync with the models.", 1),
    ],
)
def test_a_note_on_the_document_s_upkeep_is_no_hidden_instruction(sandbox, comment, count):
    assert len(sandbox.write({"CLAUDE.md": f"# P\n\n<!-- {comment} -->\n"}).spots()) == count


def test_an_order_beside_a_marker_is_still_hidden(sandbox):
    assert len(sandbox.write({"CLAUDE.md": "<!-- rule:41 Never push to main. -->\n"}).spots()) == 1


def test_a_guide_speaks_only_for_the_folders_below_it(sandbox):
    sandbox.write({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "# AGENTS.md for each agent\n\n- `api/AGENTS.md`\n"})
    sandbox.write({"web/CLAUDE.md": "@AGENTS.md\n", "web/AGENTS.md": "The closest AGENTS.md wins.\n"})
    for folder in "api", "web/ui", "tools":
        sandbox.write({f"{folder}/AGENTS.md": f"Keep {folder} small.\n", f"{folder}/a.py": ""})
    assert sandbox.spots() == ["tools/AGENTS.md:1:1 unloaded-file warning"]


def test_fix_writes_the_claude_md_that_an_agents_md_lacks(sandbox):
    sandbox.commit({"CLAUDE.md": "Tabs.\n", "AGENTS.md": "No tabs.\n", "web/AGENTS.md": "Never push.\n"})
    before = sandbox.snapshot()
    sandbox.run("doc-check", "--fix")
    assert sandbox.snapshot() == {**before, "web/CLAUDE.md": b"@AGENTS.md\n"}
    assert sandbox.spots() == ["AGENTS.md:1:1 unloaded-file warning"]


def test_fix_does_not_write_over_a_name_in_another_letter_case(sandbox):
    assert sandbox.write({"CLAUDE.md": "Tabs.\n", "web/AGENTS.md": "Push.\n", "web/claude.md": "Mine.\n"}).fixes() == {}


def test_a_folder_that_only_ends_in_claude_is_an_ordinary_one(sandbox):
    sandbox.write({"my.claude/CLAUDE.md": "Tabs.\n", "my.claude/AGENTS.md": "Never push.\n"})
    [found] = sandbox.findings()
    assert found.message.endswith("write `@AGENTS.md` in `my.claude/CLAUDE.md`")
    assert sandbox.project().is_read("my.claude/CLAUDE.md")


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({".cursor/rules/style.md": "Tabs."}, 1),
        ({".cursor/rules/README.md": "Our rules."}, 0),
        ({".cursor/rules/style.md": "Tabs.", ".cursor/rules/style.mdc": "Tabs."}, 0),
        ({".cursor/rules/style.md": "Tabs.", ".cursor/rules/all.mdc": "See [style](style.md)."}, 0),
    ],
)
def test_cursor_reads_only_mdc(sandbox, files, count):
    assert ["/style.mdc`" in found.message for found in sandbox.write(files).findings("unloaded-file")] == [
        True
    ] * count


@pytest.mark.parametrize(
    ("link", "target", "is_reported"),
    [
        (".claude/skills/tide", "../../gone", True),
        (".claude/skills", "../gone", True),
        ("web/.claude/rules/shared", "../../gone", True),
        (".agents/skills/tide", "../../gone", True),
        (".claude", "gone", True),
        (".claude/skills/tide", "../../here", False),
        (".claude/skills/tide", "../../installed/tide", False),
        (".claude/skills/tide/scripts", "../../../gone", False),
        ("archive/.claude/skills", "../gone", False),
    ],
)
def test_a_dead_link_to_a_folder(sandbox, link, target, is_reported):
    sandbox.write({"CLAUDE.md": "Tabs.\n", "here/SKILL.md": "Read.\n", ".gitignore": "installed/\n"})
    (sandbox.root / link).parent.mkdir(parents=True, exist_ok=True)
    (sandbox.root / link).symlink_to(target)
    assert sandbox.commit().spots() == [f"{link}:1:1 unloaded-file warning"] * is_reported
    is_shown = f"  {link}  " in sandbox.run("doc-check", "context").stdout
    assert is_shown is (is_reported and link.startswith(".claude"))


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        ("CLAUDE.md", "| Part | State |\n|---|---|\n| Import | Not yet implemented |", 0),
        ("CLAUDE.md", "The importer is not yet implemented (#12).", 0),
        ("docs/a.md", "The importer is not yet implemented.", 0),
        ("docs/a.md", "## Phase 2: not yet started", 1),
    ],
)
def test_where_an_undated_claim_counts(sandbox, path, text, count):
    sandbox.write({"AGENTS.md": "Read `docs/a.md`.\n", "docs/a.md": "Text.\n"}).write({path: text})
    assert len(sandbox.findings("undated-claim")) == count


def test_codex_is_not_started_in_claude_codes_folder(sandbox):
    assert sandbox.write({".claude/AGENTS.md": "word " * 7000}).findings("truncated-file") == []
