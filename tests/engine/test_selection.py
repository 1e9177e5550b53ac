from doc_check.engine.selection import Selection

AGENT_FILES = [
    ".claude/notes/a.md", ".cursor/rules/a.mdc", ".cursorrules", ".github/copilot-instructions.md", "CLAUDE.local.md",
    "CLAUDE.md", "docs/imported.md", "memory-bank/a.md", "memory/MEMORY.md", "memory/topic/a.md", "web/AGENTS.md",
    "web/GEMINI.md",
]  # fmt: skip
OTHERS = ["README.md", "docs/guide.md"]


def files(sandbox, *named, all_markdown=False):
    return Selection(named, all_markdown).files(sandbox.project())


def filled(sandbox):
    sandbox.write(dict.fromkeys([*AGENT_FILES, *OTHERS, "build/CLAUDE.md"], "Text\n"))
    return sandbox.write({"CLAUDE.md": "@docs/imported.md\n", ".gitignore": "build/\nCLAUDE.local.md\n"})


def test_default_all_and_named(sandbox):
    assert files(filled(sandbox)) == files(sandbox, "") == AGENT_FILES
    assert files(sandbox, all_markdown=True) == sorted(AGENT_FILES + OTHERS)
    assert files(sandbox, "docs", "README.md") == ["README.md", "docs/guide.md", "docs/imported.md"]
    assert files(sandbox, "build") == ["build/CLAUDE.md"]


def test_include_and_exclude_yield_to_a_named_file(sandbox):
    filled(sandbox).write({".doc-check.toml": 'include = ["docs/**"]\nexclude = ["web/"]\n'})
    assert set(files(sandbox)) ^ set(AGENT_FILES) == {"docs/guide.md", "web/AGENTS.md", "web/GEMINI.md"}
    assert files(sandbox, "web/AGENTS.md") == ["web/AGENTS.md"]
    assert files(sandbox, "web") == ["web/AGENTS.md", "web/GEMINI.md"]


def test_a_symlinked_file_is_reported_once_by_its_real_path(sandbox):
    (sandbox.write({"AGENTS.md": "[x](gone.md)\n"}).root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert sandbox.spots() == sandbox.spots(named=["CLAUDE.md"]) == ["AGENTS.md:1:5 broken-reference error"]
