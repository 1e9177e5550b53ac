"""The facts of docs/loading.md."""

import json

import pytest

from doc_check.api.loading import LoadingView
from doc_check.core.text import Source
from doc_check.loading.scope import scope_of
from doc_check.loading.visible import visible_text


def loaded(sandbox, folder="", read=None, moment="launch"):
    return [file.path for file in sandbox.project().loader.context(folder, read).files if file.moment == moment]


@pytest.mark.parametrize(
    "text",
    [
        "@docs/a.md", "See @./docs/a.md.", "**@docs/a.md**", "`x`@docs/a.md", "## @docs/a.md", "> @docs/a.md#part",
        "| a |\n|---|\n| @docs/a.md |", "[@docs/a.md](x)", "- use `see @docs/a.md now`", "<!-- n --> @docs/a.md",
        "<div>\n\n@docs/a.md\n\n</div>", "詳細\u3000@docs/a.md", "(see @docs/a.md).", "\ufeff@docs/a.md\r\n",
    ],
)  # fmt: skip
def test_import_loads(sandbox, text):
    sandbox.write({"CLAUDE.md": text, "docs/a.md": "A"})
    assert loaded(sandbox) == ["CLAUDE.md", "docs/a.md"]


@pytest.mark.parametrize(
    "text",
    [
        "(@docs/a.md)", "See:@docs/a.md", "~~@docs/a.md~~", "|a|\n|-|\n|@docs/a.md|", "`see @docs/a.md now`",
        "```\n@docs/a.md\n```", "x <!-- @docs/a.md -->", "<rules>\n@docs/a.md\n</rules>", "\\@docs/a.md",
        "@docs/a.md를", "詳細は@docs/a.md", "@Docs/A.md", "@docs/*.md", "![@docs/a.md](x.png)",
        "@docs\\a.md", "@docs/a.md:12",
    ],
)  # fmt: skip
def test_import_does_not_load(sandbox, text):
    sandbox.write({"CLAUDE.md": text, "docs/a.md": "A"})
    assert loaded(sandbox) == ["CLAUDE.md"]


def test_imports_load_depth_first_once_and_for_four_hops(sandbox):
    chain = {f"h{n}.md": f"@h{n + 1}.md @CLAUDE.md" for n in range(1, 6)}
    sandbox.write({"CLAUDE.md": "@h1.md @b.md @c.mdc", "b.md": "@h2.md", "c.mdc": "C", **chain})
    assert loaded(sandbox) == ["CLAUDE.md", "h1.md", "h2.md", "h3.md", "h4.md", "b.md"]
    assert sandbox.project().loader.context().skipped.keys() == {"h5.md", "c.mdc"}


def test_folders_load_from_the_top_down_and_deeper_ones_on_read(sandbox):
    names = "CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/r.md", "CLAUDE.local.md", "a/CLAUDE.md", "a/b/CLAUDE.md"
    sandbox.write(dict.fromkeys([*names, "AGENTS.md", "x.md"], "Text") | {"CLAUDE.md": "@x.md"})
    assert loaded(sandbox, "a") == list(names[:5])  # x.md lies outside the launch folder
    assert loaded(sandbox, "a", "a/b/f.py", "on-read") == ["a/b/CLAUDE.md"]


def test_agents_md_loads_only_without_claude_md(sandbox):
    assert loaded(sandbox.write({"AGENTS.md": "A"})) == ["AGENTS.md"]
    assert loaded(sandbox.write({"CLAUDE.local.md": "L"})) == ["CLAUDE.local.md"]


def test_excludes_match_absolute_paths(sandbox):
    settings = json.dumps({"claudeMdExcludes": ["**/a.md", ".claude/rules/b.md"]})
    sandbox.write({".claude/rules/a.md": "A", ".claude/rules/b.md": "B", ".claude/settings.json": settings})
    assert loaded(sandbox) == [".claude/rules/b.md"]


@pytest.mark.parametrize(
    ("front", "moment"),
    [
        ("paths: lib/**, SRC/**/*.{ts,tsx}", "on-read"),
        ("paths: **/*.ts", "on-read"),
        ('paths: ["api/**"]', "on-read"),
        ('paths: ["./src/**"]', None),
        ('paths: ["src/**/*.ts", "!src/api/*.ts"]', None),
        ("paths:\n  - **/*.ts", "launch"),
        ('paths: ["**"]', "launch"),
        ("globs: lib/**", "launch"),
    ],
)
def test_scoped_rule(sandbox, front, moment):
    sandbox.write({".claude/rules/r.md": f"---\n{front}\n---\nRule\n"})
    files = sandbox.project().loader.context("", "src/api/x.ts").files
    assert [file.moment for file in files] == [moment] * bool(moment)


@pytest.mark.parametrize(
    ("text", "visible"),
    [
        ("---\na: b\n---\n\nA\n\n<!--\nx\n\ny\n-->\n\nB\n", "A\n\nB"),
        ("A\n<!-- x --> B <!-- y -->\n", "A\n B"),
        ("A <!-- x -->\n\n- B\n  <!-- y -->\n", "A <!-- x -->\n\n- B\n  <!-- y -->"),
        ("<!-- open\n\nA\n", "<!-- open\n\nA"),
        ("<!-- open\n\nA\n\n<!-- x -->\nB\n", "B"),
    ],
)
def test_what_is_stripped(sandbox, text, visible):
    assert visible_text(sandbox.write({"CLAUDE.md": text}).project().library.open("CLAUDE.md")) == visible


def test_context_command_lists_what_loads(sandbox):
    sandbox.write({"CLAUDE.md": "@a.md\n", "a.md": "One.\nTwo.\n", "AGENTS.md": "Other.\n"})
    assert sandbox.run("doc-check", "context").stdout.splitlines() == [
        "At launch in the root: 2 files, 3 lines, about 3 tokens",
        "  CLAUDE.md  1 line, about 1 token",
        "  a.md  2 lines, about 2 tokens, imported by CLAUDE.md",
        "",
        "Skipped",
        "  AGENTS.md  CLAUDE.md exists and does not import it",
    ]
    record = json.loads(sandbox.run("doc-check", "context", "--format", "json").stdout)
    assert record["files"][1] == {
        "path": "a.md", "loaded": "launch", "imported_by": "CLAUDE.md", "lines": 2, "tokens": 2, "text": "One.\nTwo."
    }  # fmt: skip


@pytest.mark.parametrize(
    ("name", "loads"), [("a.md", True), ("A.MD", True), ("package.json", False), ("LICENSE", False)]
)
def test_punctuation_is_forgiven_after_md_only(sandbox, name, loads):
    assert (name in loaded(sandbox.write({"CLAUDE.md": f"See @{name}, which helps.", name: "Text"}))) is loads


def test_an_imported_agents_md_is_skipped_for_the_true_reason(sandbox):
    sandbox.write({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Text.\n", "pkg/a.py": ""})
    assert "outside the launch folder" in sandbox.project().loader.context("pkg").skipped["AGENTS.md"]


def test_context_shows_sections_by_size(sandbox):
    body = "A line of forty characters, with its end\n"
    sandbox.write({"CLAUDE.md": f"# Shop\n## Small\n### Hidden\n{body}## Large\n{body * 3}### Part\n{body * 10}"})
    assert sandbox.run("doc-check", "context", "--sections").stdout.splitlines()[3:] == [
        "Sections of CLAUDE.md, largest first",
        "      138 tokens  90%  Large  15 lines from line 5",
        "      104 tokens  68%    Part  11 lines from line 9",
        "       15 tokens  10%  Small  3 lines from line 2",
    ]
    [file] = json.loads(sandbox.run("doc-check", "context", "--sections", "--format", "json").stdout)["files"]
    assert file["sections"][1]["sections"] == [{"title": "Hidden", "line": 3, "lines": 2, "tokens": 13, "sections": []}]


def test_the_globs_of_one_rule_expand_only_so_far():
    globs = "".join(f"  - '{'{a,b}' * 8}{n}'\n" for n in range(9))
    scope = scope_of(Source("r.md", f"---\npaths:\n{globs}---\n"))
    assert scope.overflow == scope.globs[3]
    assert (scope.matches("ABABABAB3"), scope.matches("abababab4")) == (True, False)
    assert scope_of(Source("r.md", "---\npaths: a, b\n---\n")).overflow is None


def test_context_names_where_a_file_comes_from(sandbox):
    rule = "---\npaths: '*.py'\n---\n@../../a.md\n"
    skill = f"---\npaths: '*.py'\ndescription: {'w' * 80}\n---\n"
    sandbox.write({"AGENTS.md": "A\n", "a.md": "B\n", ".claude/rules/r.md": rule, ".claude/skills/s/SKILL.md": skill})
    sandbox.write({".claude/commands/c.md": "C\n", ".claude/settings.json": '{"skillOverrides": {"c": "name-only"}}'})
    (sandbox.root / "CLAUDE.md").symlink_to("AGENTS.md")
    shown = sandbox.run("doc-check", "context", "--read", "x.py", "--sections").stdout
    for words in "a symlink to AGENTS.md", "imported by .claude/rules/r.md", "On reading x.py", "w…", "only its name":
        assert words in shown
    assert "Skipped" not in shown


def test_context_needs_a_folder(sandbox):
    done = sandbox.run("doc-check", "context", "nowhere")
    assert (done.returncode, "nowhere: no such folder" in done.stderr) == (2, True)


def test_a_plug_in_can_ask_for_the_dead_globs_of_a_rule(sandbox):
    project = sandbox.write({".claude/rules/r.md": "---\npaths: db/**, old/**\n---\nR\n", "db/a": ""}).project()
    dead = LoadingView(project).dead_globs(project.library.open(".claude/rules/r.md"))
    assert {glob.text: reason for glob, reason in dead.items()} == {"old/**": "`old/**` matches no file"}


def test_a_file_too_complex_to_parse_is_skipped_or_still_listed(sandbox):
    deep = "---\na: " + "[" * 5000 + "]" * 5000 + "\n---\nBody.\n"
    project = sandbox.write(dict.fromkeys(["CLAUDE.md", ".claude/commands/a.md", ".claude/note.md"], deep)).project()
    assert not project.is_history(".claude/note.md")
    assert "nests more than" in project.loader.at_root.skipped["CLAUDE.md"]
    assert [entry.description for entry in project.loader.listings.at_launch("")] == ["Body."]
