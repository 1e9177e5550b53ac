"""undated-claim, missing-from-index, idle-config and unused-suppression."""

import pytest

CONFIG = ".doc-check.toml"


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The importer is not yet implemented.", 1),
        ("열린 질문 없음.", 1),
        ("インポートは未実装。", 1),
        ("导入功能尚未实现。", 1),
        ("As of 2026-03-02 the importer is not yet implemented.", 0),
        ("## State, March 2026\n\n\n\n\nNo open questions.", 0),
        ('If a step is not yet implemented, say so. Print "coming soon", or `not yet tested`.', 0),
    ],
)
def test_undated_claim(sandbox, text, count):
    found = sandbox.write({".claude/state.md": text, ".claude/archive/state.md": text}).findings()
    assert [(each.path, each.rule) for each in found] == [(".claude/state.md", "undated-claim")] * count


def test_index(sandbox):
    notes = {f"notes/{name}.md": "Text\n" for name in ("a", "b", "c", "data", "결제")}
    sandbox.write({CONFIG: '[[index]]\nfile = "INDEX.md"\ncovers = ["notes/*.md"]\n', **notes})
    sandbox.write({"INDEX.md": "- `a.md`\n- [b](notes/b.md)\n- [[data]]\n- 결제.md\n"})
    assert sandbox.spots() == ["notes/c.md:1:1 missing-from-index error"]


def test_index_of_files_with_a_banner(sandbox):
    sandbox.write({CONFIG: '[[index]]\nfile = "INDEX.md"\ncovers = ["n/*"]\ncontaining = "PENDING"\n', "INDEX.md": ""})
    sandbox.write({"n/a.md": "# A\n\n> **PENDING**\n", "n/b.md": "Write `PENDING` on top.\n\n    PENDING\n"})
    assert sandbox.spots() == ["n/a.md:3:5 missing-from-index error"]


def test_idle_config(sandbox):
    config = 'exclude = ["dist/**"]\nregistered = ["todos.md", "*-plan.md"]\nhistory = [\n  "old/**",\n]\n'
    sandbox.write({CONFIG: config, ".gitignore": "dist/\n", "CLAUDE.md": "See `todos.md`."})
    assert [(found.span.line, found.subject) for found in sandbox.findings("idle-config")] == [
        (2, "*-plan.md"),
        (4, "old/**"),
    ]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("{ignore}\n\n- [a](a.md)\n- [b](b.md)\n\n[c](c.md)", ["6:5 broken-reference error"]),
        ("[a](a.md) {ignore}\n[b](b.md)", ["2:5 broken-reference error"]),
        ("[a](a.md)\n\n<!-- doc-check: ignore-file[broken-reference] -->", []),
        ("{ignore}\n<!-- doc-check: ignore[undated-claim] -->\n[a](a.md) is not yet tested.", []),
        ("{ignore}\nFine.\n\n[a](a.md)", ["1:1 unused-suppression warning", "4:5 broken-reference error"]),
        ("<!-- doc-check: ignore[broken-reference, typo] -->\n[a](a.md)", ["1:1 unused-suppression warning"]),
        ("<!-- doc-check: ignore -->\nFine.", ["1:1 unused-suppression warning"]),
        ("```\n{ignore}\n```", []),
    ],
)
def test_suppressions(sandbox, text, left):
    sandbox.write({"CLAUDE.md": text.format(ignore="<!-- doc-check: ignore[broken-reference] -->")})
    assert sandbox.spots() == [f"CLAUDE.md:{place}" for place in left]
