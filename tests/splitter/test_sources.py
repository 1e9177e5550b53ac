"""Every kind of file that the agent loads gets a good split, or a refusal that says what to do."""

import pytest


def test_a_nested_file_still_loads_with_its_folder(sandbox, split):
    sandbox.write({"CLAUDE.md": "# Top\n", "pkg/CLAUDE.md": split.big()})
    split("pkg/CLAUDE.md", "--write")
    assert split.home("Code style point 1 ") == "pkg/.claude/conventions.md"
    assert "Code style point" in split.launch_text("pkg")
    assert "Code style point" not in split.launch_text()


def test_an_imported_file_goes_on_beside_itself(sandbox, split):
    sandbox.write({"CLAUDE.md": "@docs/guide.md\n", "docs/guide.md": split.big()})
    split("docs/guide.md", "--write")
    assert split.home("Code style point 1 ") == "docs/guide.md"
    assert split.home("Architecture point 1 ") == "docs/guide-architecture.md"
    assert "Architecture point" in split.launch_text()


def test_the_parts_of_a_scoped_rule_keep_its_scope(sandbox, split):
    sandbox.write({".claude/rules/api.md": '---\npaths: "src/**, *.sql"\n---\n' + split.big(), "src/a.sql": ""})
    split(".claude/rules/api.md", "--write")
    assert split.launch_text() == ""
    on_read = sandbox.project().loader.context("", "b.sql").files
    assert {file.path for file in on_read} == {".claude/rules/api.md", ".claude/rules/api-architecture.md"}


def test_rule_files_load_in_a_subfolder(sandbox, split):
    sandbox.write({"CLAUDE.md": split.big(), "pkg/a.py": ""})
    split("--layout", "rules", "--write")
    assert "Code style point" in split.launch_text("pkg")
    (sandbox.root / ".claude/rules/conventions.md").unlink()
    assert len(sandbox.findings("broken-reference")) == 1


@pytest.mark.parametrize(
    ("ignored", "home"),
    [
        (".claude/", "agent-notes/conventions.md"),
        (".claude/\nagent-notes", "CLAUDE.conventions.md"),
        ("conventions.md", ".claude/code-style.md"),
    ],
)
def test_no_new_file_is_ignored(sandbox, split, ignored, home):
    sandbox.write({"CLAUDE.md": split.big(), ".git/info/exclude": ignored})
    split("--write")
    assert split.home("Code style point 1 ") == home


def test_names_that_mean_something_are_avoided(sandbox, split):
    text = "".join(split.section(title, 150) for title in ("Agents", "Changelog", "Releases", "Overview", "Memory"))
    sandbox.write({"CLAUDE.md": f"# Shop\n\n{text}", ".claude/project-context.md": "Mine.\n"})
    split("--write")
    names = {path.removeprefix(".claude/") for path in sandbox.snapshot()}
    assert names.isdisjoint({"agents.md", "changelog.md", "memory.md"})
    assert sandbox.read(".claude/project-context.md") == "Mine.\n"


@pytest.mark.parametrize(
    ("name", "files", "advice"),
    [
        ("AGENTS.md", {}, "follows no @import"),
        ("AGENTS.md", {"CLAUDE.md": "@AGENTS.md\n"}, "Codex reads AGENTS.md"),
        (".github/copilot-instructions.md", {}, "follows no @import"),
        ("CLAUDE.md", {".codex/config.toml": 'project_doc_fallback_filenames = ["CLAUDE.md"]'}, "Codex reads"),
        ("docs/a.txt", {"CLAUDE.md": "@docs/a.txt\n"}, "not Markdown"),
        ("CLAUDE.md", {".gitignore": "*.md\n!CLAUDE.md\n"}, "nowhere to go"),
        ("CLAUDE.local.md", {}, "private"),
        ("CLAUDE.md", {".gitignore": "CLAUDE.md\n"}, "private"),
        ("notes.md", {}, "no agent loads"),
        ("h4.md", {"CLAUDE.md": "@h1.md\n", **{f"h{n}.md": f"@h{n + 1}.md\n" for n in (1, 2, 3)}}, "4 imports deep"),
    ],
)
def test_refusals(sandbox, split, name, files, advice):
    sandbox.write({name: split.big(), **files})
    assert advice in split.refusal(name)


@pytest.mark.parametrize("link", ["AGENTS.md", ".cursorrules"])
def test_a_file_shared_through_a_symlink_is_refused(sandbox, split, link):
    sandbox.write({"CLAUDE.md": split.big()})
    (sandbox.root / link).symlink_to("CLAUDE.md")
    assert link in split.refusal()


def test_a_symlink_stays_one(sandbox, split):
    sandbox.write({"docs/main.md": split.big()})
    (sandbox.root / "CLAUDE.md").symlink_to("docs/main.md")
    split("--write")
    assert (sandbox.root / "CLAUDE.md").is_symlink()
    assert "Architecture point" in split.launch_text()
    split("CLAUDE.md", "--undo")


def test_nothing_is_written_through_a_symlinked_folder(sandbox, split, tmp_path):
    (tmp_path / "outside").mkdir()
    (sandbox.root / ".claude").symlink_to(tmp_path / "outside")
    sandbox.write({"CLAUDE.md": split.big() + "## 2026-04-01 session\n\nDid.\n"})
    split("--write")
    assert not any((tmp_path / "outside").iterdir())


def test_bad_files_are_named(sandbox, split):
    assert "no CLAUDE.md" in split.refusal()
    assert "gone.md: no such file" in split.refusal("gone.md")
    assert "outside the project" in split.refusal("../CLAUDE.md")
    sandbox.write({"CLAUDE.md": split.big("Caf\xe9\n\n").encode("latin-1"), "pkg/CLAUDE.md/a": ""})
    assert "CLAUDE.md: not UTF-8" in split.refusal()
    assert "it is a folder" in split.refusal("pkg/CLAUDE.md")


def test_gemini_gets_imports_and_no_rule_files(sandbox, split):
    sandbox.write({"CLAUDE.md": split.big(), "GEMINI.md": "@CLAUDE.md\n"})
    assert "Gemini CLI reads CLAUDE.md" in split.refusal("--layout", "rules")
    split("--write")
    assert "agent-notes/conventions.md" in sandbox.project().agents.gemini.at_root.seen


def test_the_list_stands_where_codex_still_reads(sandbox, split):
    rules = "## Rules\n\n" + "Never skip the checks that stand in this long line of text, whatever happens.\n\n" * 450
    sandbox.write({"AGENTS.md": f"# Shop\n\n{split.section('Architecture', 50)}{rules}"})
    split("--lean", "--write")
    assert "architecture.md" in sandbox.read("AGENTS.md")[:1000]


def test_all_is_one_plan_and_one_undo(sandbox, split):
    files = {"CLAUDE.md": split.big(), "pkg/CLAUDE.md": split.big(), "lib/CLAUDE.md": "# Short\n"}
    before = sandbox.commit(files).snapshot()
    assert split("--all", "--write").count("Verified") == 1
    assert split.longest() <= 200
    assert "No file is over its limit" in split("--all")
    split("--undo")
    assert sandbox.snapshot() == before


def test_all_names_what_it_cannot_split_and_splits_the_rest(sandbox, split):
    sandbox.commit({"CLAUDE.md": split.big(), "pkg/AGENTS.md": split.big()})
    assert "pkg/AGENTS.md is not split" in split("--all", "--write", status=2)
    assert ".claude/conventions.md" in sandbox.snapshot()


def test_diff_is_the_patch_that_write_would_apply(sandbox, split):
    before = sandbox.commit({"CLAUDE.md": split.big(), "README.md": "[style](CLAUDE.md#code-style)\n"}).snapshot()
    patch = sandbox.start("split-claude-md", "--diff").stdout
    assert sandbox.snapshot() == before
    split("--write")
    written = sandbox.snapshot()
    split("--undo")
    sandbox.start("git", "apply", stdin=patch)
    assert sandbox.snapshot() == written


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--max-lines", "9"], "at least 10"),
        (["--timeout", "5"], "goes with --agent"),
        (["--move", "A"], "go together"),
        (["--agent", ""], "--agent is empty"),
        (["--all", "CLAUDE.md"], "cannot go with FILE"),
        (["--verify", "HEAD", "--write"], "cannot go with --write"),
    ],
)
def test_options_that_make_no_sense_are_refused(sandbox, arguments, said):
    done = sandbox.run("split-claude-md", *arguments)
    assert (done.returncode, said in done.stderr) == (2, True)


def test_all_leaves_a_file_that_is_allowed_to_be_long(sandbox, split):
    allowed = '[[override]]\npaths = ["pkg/**"]\nrules = { line-limit = "off" }\n'
    sandbox.commit({"CLAUDE.md": "# Shop\n", "pkg/CLAUDE.md": split.big(), ".doc-check.toml": allowed})
    assert "nothing to do" in split("--all")
    assert "pkg/.claude/conventions.md" in split("--all", "--max-lines", "150")
