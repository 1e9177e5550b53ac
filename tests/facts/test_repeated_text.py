import pytest

from doc_check.facts.repeats import MOST_COPIES

RULE = "repeated-text"
RULES = """\
- Have a second person review a deploy on Friday.
- Keep each migration small enough to undo by hand.
- Name every index after its table and columns.
"""
BAN = "Never write to the production database from a script, whatever the ticket says and whoever asks you for it.\n"
LISTING = """\
```sh
make bootstrap database fixtures
make serve-with-reloading PORT=8000
make check-everything VERBOSE=1
make clean
```
"""


def scoped(glob, text):
    return f'---\npaths: "{glob}"\n---\n{text}'


def test_an_import_repeats_the_root(sandbox):
    sandbox.write({"CLAUDE.md": "@docs/a.md\n\n" + RULES, "docs/a.md": "# A\n\n" + RULES})
    (finding,) = sandbox.findings(RULE)
    assert (finding.path, finding.span) == ("docs/a.md", (3, 3, 5, 48))
    assert finding.message == "this repeats `CLAUDE.md:3`, so the agent loads about 37 tokens twice"
    assert [(each.path, each.span.line) for each in finding.related] == [("CLAUDE.md", 3)]
    assert sandbox.findings(RULE, ["docs/a.md"]) == [finding]


@pytest.mark.parametrize(
    ("files", "place"),
    [
        (
            {"CLAUDE.md": RULES, ".claude/rules/a.md": RULES.replace("- ", "* **").replace(".", ".**")},
            ".claude/rules/a.md:1:3",
        ),
        (
            {"CLAUDE.md": RULES, "web/CLAUDE.md": RULES.replace("- ", "").replace(" after", "\nafter")},
            "web/CLAUDE.md:1:1",
        ),
        ({"CLAUDE.md": f"## One\n\n{RULES}\n## One\n\n{RULES}"}, "CLAUDE.md:9:3"),
        ({"CLAUDE.md": "@AGENTS.md\n\n" + RULES, "AGENTS.md": RULES}, "AGENTS.md:1:3"),
        ({"a/CLAUDE.md": RULES, "a/b/CLAUDE.md": RULES}, "a/b/CLAUDE.md:1:3"),
        ({"CLAUDE.md": LISTING, "a/CLAUDE.md": LISTING}, "a/CLAUDE.md:2:1"),
        ({"CLAUDE.md": BAN, ".claude/rules/a.md": BAN}, ".claude/rules/a.md:1:1"),
        ({"CLAUDE.md": RULES, ".claude/rules/a.md": scoped("*.py", RULES), "a.py": ""}, ".claude/rules/a.md:4:3"),
        (
            {
                ".claude/rules/a.md": scoped("*.py", RULES),
                ".claude/rules/b.md": scoped("src/*.py", RULES),
                "src/a.py": "",
            },
            ".claude/rules/b.md:4:3",
        ),
        (
            dict.fromkeys(
                ["CLAUDE.md", "a/CLAUDE.md"],
                "マイグレーションは手で戻せる大きさに保ち、金曜日の配備は二人で確認する。\n",
            ),
            "a/CLAUDE.md:1:1",
        ),
        ({"MEMORY.md": "- [A](a.md)\n- [B](a.md)\n- [A](a.md)\n", "a.md": "A\n"}, "MEMORY.md:3:3"),
    ],
)
def test_what_loads_twice(sandbox, files, place):
    assert sandbox.write(files).spots(RULE) == [f"{place} warning"]


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": RULES, "AGENTS.md": RULES, "GEMINI.md": RULES},
        {"CLAUDE.md": RULES, ".claude/notes.md": RULES, ".claude/commands/a.md": RULES},
        {"a/CLAUDE.md": RULES, "b/CLAUDE.md": RULES},
        {".claude/commands/a/CLAUDE.md": RULES, "a/CLAUDE.md": RULES},
        {
            ".claude/rules/a.md": scoped("*.py", RULES),
            ".claude/rules/b.md": scoped("*.go", RULES),
            "a.py": "",
            "a.go": "",
        },
        {"CLAUDE.md": BAN, ".claude/rules/a.md": scoped("*.py", BAN), "a.py": ""},
        {"CLAUDE.md": f"{RULES}\n<!--\n{RULES}-->\n"},
        {"CLAUDE.md": f"{LISTING}\nOr else:\n\n{LISTING}"},
        {"CLAUDE.md": "Run the tests first.\n", "a/CLAUDE.md": "Run the tests first.\n"},
        dict.fromkeys(
            ["CLAUDE.md", "a/CLAUDE.md"],
            "This file provides guidance to Claude Code (claude.ai/code) when working with code in this repository.\n",
        ),
        {"CLAUDE.md": LISTING.replace("make clean", "make a"), "a/CLAUDE.md": LISTING},
        {"MEMORY.md": "- None\n\n## Later\n\n- None\n"},
    ],
)
def test_what_is_left_alone(sandbox, files):
    assert sandbox.write(files).spots(RULE) == []


@pytest.mark.parametrize(("characters", "count"), [(79, 1), (75, 0)])
def test_the_smallest_passage(sandbox, characters, count):
    text = "a" * characters + ".\n"
    assert len(sandbox.write({"CLAUDE.md": text, "a/CLAUDE.md": text}).spots(RULE)) == count


@pytest.mark.parametrize(("characters", "count"), [(399, 1), (395, 0)])
def test_the_smallest_passage_in_two_sections_of_a_file(sandbox, characters, count):
    text = "a" * characters + ".\n"
    assert len(sandbox.write({"CLAUDE.md": f"## One\n\n{text}\n## Two\n\n{text}"}).spots(RULE)) == count


def test_the_option(sandbox):
    sandbox.write({"CLAUDE.md": RULES, "a/CLAUDE.md": RULES, ".doc-check.toml": f"[rules.{RULE}]\nmin-tokens = 50\n"})
    assert sandbox.spots(RULE) == []


@pytest.mark.parametrize(("passages", "findings"), [(2, 2), (3, 1)])
def test_a_file_of_many_copied_passages_is_one_finding(sandbox, passages, findings):
    def text(filler):
        return "".join(f"{'abc'[n] * 100}.\n\n{filler}\n\n" for n in range(passages))

    assert len(sandbox.write({"CLAUDE.md": text("One."), "a/CLAUDE.md": text("Two.")}).spots(RULE)) == findings


def test_a_long_run_of_like_lines_is_judged_once(sandbox, monkeypatch):
    judged = []
    monkeypatch.setattr("doc_check.facts.repeats._wasted", lambda *run: judged.append(run) or 0)
    sandbox.write({"CLAUDE.md": "- See the notes\n" * 1000}).findings(RULE)
    assert 0 < len(judged) < 20


def test_every_copy_of_a_common_passage_names_the_first(sandbox):
    sandbox.write({f".claude/rules/{n:02}.md": RULES for n in range(MOST_COPIES + 3)})
    assert [each.related[0].path for each in sandbox.findings(RULE)] == [".claude/rules/00.md"] * (MOST_COPIES + 2)


def test_rules_of_a_subfolder_that_import_each_other(sandbox):
    sandbox.write({"CLAUDE.md": "x\n", "web/src/a.py": ""})
    for name, other in "ab", "ba":
        sandbox.write({f"web/.claude/rules/{name}.md": scoped("src/**", f"@{other}.md\n\n{RULES}")})
    assert sandbox.spots(RULE) == ["web/.claude/rules/a.md:6:3 warning"]


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": RULES, "testdata/app/CLAUDE.md": RULES},
        {"CLAUDE.md": RULES, "templates/.claude/rules/a.md": RULES},
        {"CLAUDE.md": f"```\n/// {BAN}```\n\nIt is shown as\n\n{BAN}"},
    ],
)
def test_test_data_templates_and_samples_repeat_with_reason(sandbox, files):
    assert sandbox.write(files).spots(RULE) == []
