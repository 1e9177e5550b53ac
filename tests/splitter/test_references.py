"""Links, imports, citations and the configuration after a split."""

import tomllib

import pytest


def test_links_and_imports_are_rebased(sandbox, split):
    links = '[a](docs/a%20b.md#x) [up](#code-style) [out](../other/x.md) [web](https://x.test) <img src="m.png">'
    files = {"docs/a b.md": "# X\n", "m.png": "", "docs/i.md": "Imported.\n"}
    sandbox.write({"CLAUDE.md": split.big(f"## Links\n\n{links}\n\n@docs/i.md @~/me.md @scope/pkg\n\n"), **files})
    split("--write")
    text = sandbox.read(".claude/project-context.md")
    assert (
        "[a](../docs/a%20b.md#x) [up](conventions.md#code-style) [out](../../other/x.md) [web](https://x.test)" in text
    )
    assert '<img src="../m.png">' in text
    assert "@../docs/i.md @~/me.md @scope/pkg" in text


def test_a_definition_reaches_each_file_that_uses_it(sandbox, split):
    text = (
        split.big("See [it][r].[^n]\n\n") + "See [r] and [gone].\n\n[r]: a.md\n[gone]: no.md\n\n[^n]: A short note.\n"
    )
    sandbox.write({"CLAUDE.md": text, "a.md": "A\n"})
    split("--write")
    assert sandbox.read(".claude/conventions.md").endswith("[r]: ../a.md\n\n[^n]: A short note.\n")
    assert sandbox.read(".claude/project-context.md").endswith("[r]: ../a.md\n[gone]: ../no.md\n")
    assert len(sandbox.findings("broken-reference")) == 1


def test_the_anchor_of_a_repeated_title_is_renumbered(sandbox, split):
    text = split.big("### Notes\n\nFirst.\n\n") + "### Notes\n\nSecond.\n"
    sandbox.write({"CLAUDE.md": text, "README.md": "[CLAUDE.md](CLAUDE.md#notes-1)\n"})
    split("--write")
    assert sandbox.read("README.md") == "[.claude/project-context.md](.claude/project-context.md#notes)\n"


def test_certain_citations_are_repointed_anywhere(sandbox, split):
    cited = 'See `CLAUDE.md` "Code style", and CLAUDE.md § Architecture.\r\n'
    quoted = 'As `CLAUDE.md` "Code style point 7 holds" says.\n'
    sandbox.write({"CLAUDE.md": split.big(), "docs/a.md": cited, "b.md": quoted, "a.py": "# CLAUDE.md#code-style\n"})
    split("--write")
    assert sandbox.read("docs/a.md") == (
        'See `.claude/conventions.md` "Code style", and .claude/project-context.md § Architecture.\r\n'
    )
    assert sandbox.read("b.md") == quoted.replace("CLAUDE.md", ".claude/conventions.md")
    assert sandbox.read("a.py") == "# .claude/conventions.md#code-style\n"


def test_uncertain_citations_are_listed_and_left_alone(sandbox, split):
    notes = {
        ".claude/a.md": 'See `CLAUDE.md` "Notes".\n\nAnd `CLAUDE.md:150`.\n',
        "pkg/b.md": 'See `CLAUDE.md` "Code style".\n',
    }
    text = split.big("### Notes\n\nFirst.\n\n") + "### Notes\n\nSecond.\n"
    sandbox.write({"CLAUDE.md": text, "pkg/CLAUDE.md": "## Code style\n", **notes})
    shown = split("--write").partition("Citations left alone")[2]
    assert all(place in shown for place in (".claude/a.md:1", ".claude/a.md:3", "pkg/b.md:1"))
    assert {path: sandbox.read(path) for path in notes} == notes


def test_an_import_at_the_end_of_its_reach_stays_in_the_root(sandbox, split):
    chain = {f"h{n}.md": f"Hop {n}. @h{n + 1}.md\n" for n in (1, 2, 3)} | {"h4.md": "Hop 4.\n"}
    sandbox.write({"CLAUDE.md": split.big("@h1.md\n\n"), **chain})
    split("--write")
    assert split.home("@h1.md") == "CLAUDE.md"
    assert "Hop 4." in split.launch_text()


def test_suppressions_follow_what_they_silence(sandbox, split):
    whole = "<!-- doc-check: ignore-file[undated-claim] -->\n\n"
    one = "<!-- doc-check: ignore[broken-reference] -->\n## Old [map](gone.md)\n\n"
    sandbox.write({"CLAUDE.md": whole + split.big(f"The till is not yet implemented.\n\n{one}")})
    split("--write")
    assert sandbox.findings() == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".doc-check.toml", "# Ours.\r\n[limits]\r\nlines = 150 # strict\r\n"),
        ("pyproject.toml", "# Ours.\n[tool.doc-check.limits]\nlines = 150 # strict\n\n[tool.other]\nx = 1\n"),
        ("pyproject.toml", "[tool.doc-check]\n# Ours.\nlimits.lines = 150\n[tool.x]\n[tool.doc-check.rules]\n"),
    ],
)
def test_the_configuration_gains_a_summary_and_keeps_its_comments(sandbox, split, name, text):
    history = "## Session log\n\n- 2026-01-05: Opened.\n- 2026-01-06: Closed.\n"
    sandbox.write({"CLAUDE.md": split.big() + history, name: text, "a.md": ""})
    split("--write")
    assert set(text.splitlines(keepends=True)) <= set(sandbox.read(name).splitlines(keepends=True))
    assert tomllib.loads(sandbox.read(name)).get("tool", {}).keys() == tomllib.loads(text).get("tool", {}).keys()
    assert sandbox.project().config.summary


def test_a_configuration_is_never_garbled(sandbox, split):
    text = split.big() + "## 2026-01-05 session\n\nOpened.\n"
    sandbox.write({"CLAUDE.md": text, "pyproject.toml": "[tool]\ndoc-check.limits.lines = 150\n"})
    assert "`[tool.doc-check]` header" in split.refusal()


def test_a_document_whose_link_moves_to_a_note_has_no_new_findings(sandbox, split):
    reference = split.section("Architecture", 60) + "See [the guide](docs/guide.md).\n"
    sandbox.commit({"AGENTS.md": f"# Shop\n\n{reference}", "docs/guide.md": "[Gone](gone.md)\n"})
    assert "no finding is new" in split("--lean", "--write")
    assert "guide.md" not in sandbox.read("AGENTS.md")

    assert "docs/guide.md" in sandbox.project().corpus


def test_a_fault_that_was_there_before_never_stops_a_split(sandbox, split):
    sandbox.commit({"CLAUDE.md": split.big("See [the map](gone.md).\n\n")})
    shown = split("--write")
    assert "The check before: 2 errors and 0 warnings in 1 checked file. After: 1 error and 0 warnings in 3" in shown
    assert "no finding is new" in shown


def test_text_that_would_earn_a_finding_elsewhere_stays(sandbox, split):
    hidden = "## Hosts\n\n<!-- doc-check: ignore-file[broken-reference] --> See [the map](gone.md).\n\n"
    sandbox.commit({"CLAUDE.md": split.big(f"{hidden}## Maps\n\nAnd [the old one](old.md).\n\n")})
    assert sandbox.findings("broken-reference") == []
    split("--write")
    assert sandbox.findings() == []


def test_a_document_that_only_moved_text_led_to_stays_checked(sandbox, split):
    sandbox.commit({"CLAUDE.md": "# Shop\n\nTabs.\n\n## Hosts\n\nSee [a](docs/a[1].md).\n", "docs/a[1].md": "A\n"})
    split("--move", "Hosts", "--to", "wiki/hosts.md", "--write")
    assert {"wiki/hosts.md", "docs/a[1].md"} <= set(sandbox.project().corpus)
