"""What Codex and Gemini CLI load."""

import json

import pytest

CODEX = ".codex/config.toml"
BAD = "project_doc_max_bytes ="
GEMINI = ".gemini/settings.json"


def context(sandbox, agent, *arguments):
    return json.loads(sandbox.run("doc-check", "context", "--agent", agent, "--format", "json", *arguments).stdout)


def loaded(sandbox, agent, *arguments):
    return [file["path"] for file in context(sandbox, agent, *arguments)["files"]]


def skipped(sandbox, agent, *arguments):
    return {each["path"]: each["reason"] for each in context(sandbox, agent, *arguments)["skipped"]}


def test_every_agent_gives_the_same_keys_and_its_own_text(sandbox):
    text = "---\na: b\n---\n<!-- note -->\n\nRule."
    sandbox.write(dict.fromkeys(["CLAUDE.md", "AGENTS.md", "GEMINI.md", ".claude/rules/r.md"], text))
    views = [context(sandbox, agent) for agent in ("claude", "codex", "gemini")]
    assert len({(*view, *view["files"][0]) for view in views}) == 1
    assert [[(file["path"], file["text"]) for file in view["files"]] for view in views] == [
        [("CLAUDE.md", "Rule."), (".claude/rules/r.md", "Rule.")],
        [("AGENTS.md", text)],
        [("GEMINI.md", text)],
    ]


def test_codex_loads_one_file_a_folder_down_to_where_it_starts(sandbox):
    sandbox.write({"AGENTS.md": "@b.md", "b.md": "B", "a/AGENTS.md": "A", "a/b/AGENTS.md": "B"})
    assert loaded(sandbox, "codex", "a", "--read", "a/b/x.py") == ["AGENTS.md", "a/AGENTS.md"]
    assert "only when it starts" in skipped(sandbox, "codex", "a", "--read", "a/b/x.py")["a/b/AGENTS.md"]


@pytest.mark.parametrize(("override", "files"), [("Mine.", ["AGENTS.override.md"]), ("", [])])
def test_an_override_hides_the_agents_md_beside_it(sandbox, override, files):
    sandbox.write({"AGENTS.md": "A", "AGENTS.override.md": override})
    assert loaded(sandbox, "codex") == files
    assert "AGENTS.override.md comes first" in skipped(sandbox, "codex")["AGENTS.md"]


def test_codex_falls_back_on_other_names_if_the_project_is_trusted(sandbox):
    sandbox.write({CODEX: 'project_doc_fallback_filenames = ["CLAUDE.md", 3, "../x"]', "CLAUDE.md": "C"})
    sandbox.write({"a/CLAUDE.md": "C", "a/AGENTS.md": "A"})
    assert loaded(sandbox, "codex", "a") == ["CLAUDE.md", "a/AGENTS.md"]
    assert "trusted" in context(sandbox, "codex")["notices"][0]
    agents = sandbox.project().agents
    assert [agent.name for agent in agents.reading("CLAUDE.md")] == ["claude", "codex"]
    assert [agent.follows_imports for agent in agents] == [True, False, True]


def test_codex_stops_at_the_limit_of_the_nearest_settings(sandbox):
    sandbox.write({CODEX: "project_doc_max_bytes = 2", f"a/{CODEX}": "project_doc_max_bytes = 9", f"a/b/{CODEX}": BAD})
    sandbox.write({"AGENTS.md": "One.\n", "a/AGENTS.md": "x\nTwo.\n", "a/b/AGENTS.md": "Three.\n"})
    view = context(sandbox, "codex", "a/b")
    assert [file["text"] for file in view["files"]] == ["One.", "x\nTw"]
    assert [each["path"] for each in view["skipped"]] == ["a/b/AGENTS.md"]
    assert "line 2 of a/AGENTS.md" in sandbox.run("doc-check", "context", "--agent=codex", "a").stdout


def test_the_cure_for_a_cut_says_that_settings_need_trust(sandbox):
    [found] = sandbox.write({"AGENTS.md": "word " * 7000}).findings("truncated-file")
    assert "trusted" in found.cure


@pytest.mark.parametrize("agent", ["codex", "gemini"])
def test_they_list_the_shared_skills(sandbox, agent):
    skill = "---\nname: tide\ndescription: Reads the tables.\n---\n"
    sandbox.write(
        {".agents/skills/a/SKILL.md": skill, ".agents/skills/b/SKILL.md": "B", ".claude/skills/c/SKILL.md": skill}
    )
    listings = context(sandbox, agent)["listings"]
    assert [(each["name"], each["description"]) for each in listings] == [("tide", "Reads the tables.")]
    assert list(skipped(sandbox, agent)) == [".agents/skills/b/SKILL.md"]


def test_the_auto_memory_is_claude_codes_alone(sandbox):
    done = sandbox.start("doc-check", "context", "--agent", "codex", "--memory")
    assert (done.returncode, "Claude Code's auto-memory" in done.stderr) == (2, True)


def test_gemini_loads_a_deeper_file_on_a_read_and_imports_from_anywhere(sandbox):
    sandbox.write({"GEMINI.md": "@r.mdc", "r.mdc": "R", "AGENTS.md": "A", "a/b/GEMINI.md": "B"})
    files = context(sandbox, "gemini", "a", "--read", "a/b/x.py")["files"]
    assert [(file["path"], file["loaded"], file["imported_by"]) for file in files] == [
        ("GEMINI.md", "launch", None),
        ("r.mdc", "launch", "GEMINI.md"),
        ("a/b/GEMINI.md", "on-read", None),
    ]
    assert "context.fileName" in skipped(sandbox, "gemini")["AGENTS.md"]


@pytest.mark.parametrize(
    ("settings", "files"),
    [
        ('{"context": {"fileName": "AGENTS.md"}}', ["AGENTS.md", "GEMINI.md"]),
        ('{"a": "//", /* b */\n"context": {"fileName": ["AGENTS.md", 1]} // c\n}', ["AGENTS.md", "GEMINI.md"]),
        ('{"context": []}', ["GEMINI.md"]),
        ("{", ["GEMINI.md"]),
    ],
)
def test_geminis_settings_add_names(sandbox, settings, files):
    assert loaded(sandbox.write({GEMINI: settings, "AGENTS.md": "A", "GEMINI.md": "G"}), "gemini") == files


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("See @docs/a.md first", None),
        ("<rules>\n@docs/a.md\n</rules>", None),
        ("@c.mdc @pkg/__init__.py", None),
        ("Write `see @docs/a.md.` or ask @alice.", None),
        ("A stray ` here\n\n@docs/a.md\n\nand ` there", None),
        ("See @docs/a.md.", "never loads in Gemini CLI: `.` is read as part of the path"),
        ("@docs/a.md#part", "`#part` is read"),
        ("**@docs/a.md**", "follows `*`"),
        ("@team\\ notes/b.md", "a space ends the path"),
        ("@1.md", "write `@./1.md`"),
        ("@docs/gone.md", "does not exist"),
    ],
)
def test_geminis_imports(sandbox, text, says):
    files = dict.fromkeys(["docs/a.md", "c.mdc", "pkg/__init__.py", "team notes/b.md", "1.md"], "# Part\n")
    found = sandbox.write({"GEMINI.md": text, **files}).findings()
    assert [(each.rule, says in each.message) for each in found] == [("broken-import", True)] * bool(says)


def test_gemini_follows_five_hops(sandbox):
    sandbox.write({"GEMINI.md": "@h1.md", **{f"h{n}.md": f"@h{n + 1}.md" for n in range(1, 6)}, "h6.md": "x"})
    assert sandbox.spots() == ["h5.md:1:1 broken-import error"]


def test_an_import_that_two_agents_read_gets_one_finding(sandbox):
    sandbox.write({"CLAUDE.md": "See @a.md.\n\n@gone.md\n", "a.md": "A\n", "GEMINI.md": "@CLAUDE.md\n"})
    assert sandbox.spots() == ["CLAUDE.md:1:5 broken-import error", "CLAUDE.md:3:1 broken-import error"]


def test_a_renamed_import_is_mended_for_gemini(sandbox):
    sandbox.commit({"GEMINI.md": "@a.md\n", "a.md": "One.\n"}).commit({"a.md": None, "_b.mdc": "One.\n"})
    assert sandbox.fixes() == {"GEMINI.md": "@./_b.mdc\n"}


def test_gemini_reads_the_files_of_deeper_folders_too(sandbox):
    assert sandbox.write({"web/GEMINI.md": "See @a.md, then", "web/a.md": "A"}).spots() == [
        "web/GEMINI.md:1:5 broken-import error"
    ]
