import pytest

RULE = "broken-quote"
ROOT = {"CLAUDE.md": "# P\n\nKeep the **core**\nsmall and plain.\n"}
NOTE = ".claude/plan.md"


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ('CLAUDE.md says "keep the core large".', 17),
        ('[It](../CLAUDE.md) says "plain ... the core".', 26),
        ('`CLAUDE.md`에 "자동 위임은 폐기한다"고 적혀 있다.', 15),
        ("CLAUDE.md には「自動委任は廃止する」と書かれている。", 14),
        ("CLAUDE.md の「自動委任は廃止する」という記述に従う。", 13),
        ("CLAUDE.md「自動委任は廃止する」とある。", 11),
        ("CLAUDE.md 中写道：“不再自动委派”。", 16),
    ],
)
def test_words_that_are_not_there(sandbox, text, column):
    assert sandbox.write({**ROOT, NOTE: text}).spots() == [f"{NOTE}:1:{column} {RULE} warning"]
    assert sandbox.fixes() == {}


@pytest.mark.parametrize(
    "files",
    [
        {NOTE: 'CLAUDE.md says "Keep the *core* small".'},
        {NOTE: 'CLAUDE.md says "keep the … plain".'},
        {NOTE: 'If CLAUDE.md says "use two spaces", obey.'},
        {NOTE: 'CLAUDE.md says "always run X first".'},
        {NOTE: 'gone.md says "use two spaces".'},
        {NOTE: 'CLAUDE.md says "use two spaces".', "CLAUDE.md": "@docs/a.md\n", "docs/a.md": "Use two spaces.\n"},
        {NOTE: 'CLAUDE.md says "keep the core small".', ".claude/CLAUDE.md": "Other words.\n"},
        {".claude/session/a.md": 'CLAUDE.md says "use two spaces".'},
        {".claude/commands/a.md": 'spec.md says "users can log in".', "spec.md": "# Spec\n"},
    ],
)
def test_what_is_left_alone(sandbox, files):
    assert sandbox.write({**ROOT, **files}).spots(RULE) == []


def test_a_cited_title_is_no_quotation(sandbox):
    sandbox.write({"CLAUDE.md": "# P\n", NOTE: 'Per CLAUDE.md "How we name things", do it.\n'})
    assert sandbox.spots() == [f"{NOTE}:1:5 broken-section warning"]


def test_it_says_where_the_words_went_and_when(sandbox):
    quote = 'CLAUDE.md says "keep the core small".\n'
    sandbox.commit({**ROOT, NOTE: quote, ".claude/also.md": quote})
    sandbox.write({"CLAUDE.md": "# P\n", "docs/design.md": ROOT["CLAUDE.md"]})
    assert "they left it in the uncommitted change" in sandbox.findings(RULE)[0].message
    commit = sandbox.commit().git("rev-parse", "HEAD")[:7]
    finding = sandbox.commit({"CLAUDE.md": "# Q\n"}).findings(RULE)[1]
    assert finding.message == (
        f"`CLAUDE.md` does not have these words; they left it in {commit}; they are in `docs/design.md:3`"
    )
    assert [(each.path, each.span.line) for each in finding.related] == [("docs/design.md", 3)]


def test_a_command_is_held_to_words_that_were_there(sandbox):
    sandbox.commit({".claude/commands/a.md": 'spec.md says "users can log in".', "spec.md": "Users can log in.\n"})
    assert sandbox.commit({"spec.md": "# Spec\n"}).spots(RULE) == [".claude/commands/a.md:1:15 warning"]
