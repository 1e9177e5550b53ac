"""The verifier catches each kind of harm, in splits that are made by hand."""

import pytest

from split_claude_md.verify import BY_POINTER, Promise, on_reading, verify

BODY = "## Style\n\nTabs. See [a](a.md) and [r].\n\n[r]: a.md\n\n@b.md\n\n```\n# keep\n```\n"
GOOD = BODY.replace("a.md", "../a.md").replace("@b.md", "@../b.md")
ROOT = "# Shop\n\n@x/style.md\n"


def problems(sandbox, root, moved):
    files = {"a.md": "A\n", "b.md": "B\n", "x/a.md": "Other\n", "c.md": "C\n"}
    before = sandbox.write({"CLAUDE.md": f"# Shop\n\n{BODY}", **files}).project()
    changes = {"CLAUDE.md": root.encode(), "x/style.md": moved.encode()}
    return " ".join(verify(before, before.with_changes(changes), Promise("CLAUDE.md", "", changes, {})))


def test_a_sound_split_passes(sandbox):
    assert problems(sandbox, ROOT, GOOD) == ""


@pytest.mark.parametrize(
    ("root", "moved", "said"),
    [
        (ROOT, GOOD.replace("Tabs", "Spaces"), "would be lost: Tabs"),
        (ROOT + "\n```\n", GOOD.removesuffix("```\n"), "code would not stay"),
        ("# Shop\n", GOOD, "would not load this line at launch:  Style"),
        (ROOT, GOOD.replace("@../b.md", "@b.md"), "would not load this line at launch: B"),
        (ROOT + "\n@c.md\n", GOOD, "would start to load c.md"),
        (ROOT, GOOD.replace("(../a.md)", "(a.md)"), "no longer lead to a.md"),
        (ROOT + "\n[r]: a.md\n", GOOD.replace("[r]: ../a.md\n", ""), "no longer lead to label"),
    ],
)
def test_harm_is_caught(sandbox, root, moved, said):
    assert said in problems(sandbox, root, moved)


NOT_ON_READING = "Claude Code would not load this line on reading src/**: Tabs."


def scoped(glob):
    return {".claude/rules/a.md": f'---\npaths: ["{glob}"]\n---\nTabs.\n'}


@pytest.mark.parametrize(
    ("trigger", "root", "files", "said"),
    [
        (BY_POINTER, "[Style](n.md)\n", {"n.md": "Tabs.\n"}, ""),
        (BY_POINTER, "", {"n.md": "Tabs.\n"}, "no pointer would lead to this line: Tabs."),
        (on_reading("src"), "", {"src/CLAUDE.md": "Tabs.\n"}, ""),
        (on_reading("src"), "", scoped("src/**"), ""),
        (on_reading("src"), "", scoped("**/*.py"), NOT_ON_READING),
        (on_reading("src"), "", {"src/AGENTS.md": "Tabs.\n"}, NOT_ON_READING),
    ],
)
def test_each_line_must_have_the_promised_trigger(sandbox, trigger, root, files, said):
    before = sandbox.write({"CLAUDE.md": "# Shop\n\nTabs.\n", "src/a.py": ""}).project()
    changes = {path: text.encode() for path, text in {"CLAUDE.md": f"# Shop\n\n{root}", **files}.items()}
    found = verify(before, before.with_changes(changes), Promise("CLAUDE.md", "", changes, {3: trigger}))
    assert " ".join(found) == said


def test_every_agent_that_reads_the_file_keeps_its_text(sandbox):
    before = sandbox.write({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "# Shop\n\nTabs.\n"}).project()
    changes = {"AGENTS.md": b"# Shop\n\n@a.md\n", "a.md": b"Tabs.\n"}
    found = verify(before, before.with_changes(changes), Promise("AGENTS.md", "", changes, {}))
    assert set(found) == {"Codex would not load this line at launch: Tabs."}
