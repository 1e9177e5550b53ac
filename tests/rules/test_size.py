from support import bullets

MEMORY = ".claude/agent-memory/qa/MEMORY.md"


def test_line_limit_covers_what_loads_by_itself(sandbox):
    long = bullets(201)
    sandbox.write(
        {"CLAUDE.md": "@a.md\n" + bullets(199), "a.md": long, "web/CLAUDE.md": long, ".claude/notes.md": long}
    )
    assert sandbox.places() == ["a.md:201 line-limit error", "web/CLAUDE.md:201 line-limit error"]


def test_line_limit_counts_a_last_line_without_a_newline(sandbox):
    sandbox.write({"pyproject.toml": "[tool.doc-check.limits]\nlines = 2\n", "CLAUDE.md": "\ufeffa\r\nb\r\nc"})
    assert sandbox.places() == ["CLAUDE.md:3 line-limit error"]


def test_budget_warns_by_default_and_fails_when_set(sandbox):
    sandbox.write({f".claude/rules/{n}.md": bullets(200) for n in range(5)})
    assert sandbox.places() == []
    assert sandbox.write({"CLAUDE.md": "One more.\n"}).places() == ["CLAUDE.md:1 context-budget warning"]
    [found] = sandbox.write({".doc-check.toml": "[limits]\nlaunch-lines = 500\n"}).findings()
    assert (found.severity, found.message[:10]) == ("error", "1001 lines")


def test_memory_is_cut_after_stripping(sandbox):
    assert sandbox.write({MEMORY: "---\na: b\n---\n<!-- note -->\n" + bullets(200)}).places() == []
    assert sandbox.write({MEMORY: "<!-- note -->\n" + bullets(201)}).places() == [f"{MEMORY}:202 truncated-file error"]


def test_memory_counts_characters_not_bytes(sandbox):
    assert sandbox.write({MEMORY: bullets(100, "- " + "가" * 247)}).places() == []
    assert sandbox.write({MEMORY: bullets(130, "- " + "가" * 247)}).places() == [f"{MEMORY}:101 truncated-file error"]


def test_codex_counts_bytes_along_the_chain(sandbox):
    sandbox.write(
        {"AGENTS.md": bullets(31, "x" * 1023), "svc/AGENTS.md": bullets(3, "가" * 341), "web/AGENTS.md": "Ok."}
    )
    assert sandbox.places() == ["svc/AGENTS.md:2 truncated-file warning"]
    assert sandbox.write({"AGENTS.md": bullets(33, "x" * 1023)}).places() == ["AGENTS.md:33 truncated-file warning"]


def test_the_advice_fits_the_file(sandbox):
    sandbox.write({"AGENTS.md": bullets(201), "my app/CLAUDE.md": bullets(201)})
    shared, nested = (found.message for found in sandbox.findings("line-limit"))
    assert shared.endswith("`split-claude-md AGENTS.md --lean` shows a split")
    assert nested.endswith("`split-claude-md 'my app/CLAUDE.md' --lean` shows a split")
