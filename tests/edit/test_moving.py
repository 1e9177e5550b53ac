"""What points at moving text, and what it points at, still holds afterwards."""

import pytest

from doc_check.edit.layout import runs
from doc_check.edit.moving import move

ROOT = "# Shop\n\nKeep every change small.\n\n"
STYLE = "## Style\n\nName each thing for\nthe **job** that it does.\n"
PART = "docs/style.md"


def moved(sandbox, files, root=ROOT, style=STYLE):
    project = sandbox.write({"CLAUDE.md": root + style, **files}).project()
    source, cut = project.library.open("CLAUDE.md"), root.count("\n") + 1
    result = move(project, source, {"CLAUDE.md": [*range(1, cut)], PART: [*range(cut, len(source.lines) + 1)]})
    return {path: data.decode() for path, data in result.changes.items()}, result


@pytest.mark.parametrize(
    "text",
    [
        'CLAUDE.md says "name each thing for the job".',
        '`CLAUDE.md` says: "Name each … that it does".',
        '"Name each thing for the job" ([CLAUDE.md](CLAUDE.md))',
        "CLAUDE.md says:\n\n> Name each thing for the job that it does.",
        "`CLAUDE.md`には「Name each thing for the job」と書かれている。",
    ],
)
def test_a_quotation_follows_its_words(sandbox, text):
    changes, result = moved(sandbox, {"notes.md": text})
    assert changes["notes.md"] == text.replace("CLAUDE.md", PART)
    assert [note.path for note in result.repointed] == ["notes.md"]


@pytest.mark.parametrize(
    ("path", "text", "root"),
    [
        ("notes.md", 'CLAUDE.md says "keep every change small".', ROOT),
        ("notes.md", 'CLAUDE.md says "words that it never held".', ROOT),
        ("notes.md", 'CLAUDE.md says "name each thing".', ROOT + "Name each thing.\n\n"),
        ("archive/notes.md", 'CLAUDE.md says "name each thing".', ROOT),
        ("notes.md", "Read CLAUDE.md first.", ROOT),
    ],
)
def test_other_mentions_stay(sandbox, path, text, root):
    changes, result = moved(sandbox, {path: text}, root)
    assert (path in changes, result.left) == (False, [])


def test_a_quotation_whose_words_part_is_listed(sandbox):
    changes, result = moved(sandbox, {"notes.md": 'CLAUDE.md says "every change small … name each thing".'})
    assert "notes.md" not in changes
    assert [(note.path, note.line) for note in result.left] == [("notes.md", 1)]


def test_a_quotation_within_the_file_does_not_find_itself(sandbox):
    changes, _ = moved(sandbox, {}, root='# Shop\n\nCLAUDE.md says "name each thing".\n\n')
    assert changes["CLAUDE.md"] == f'# Shop\n\n{PART} says "name each thing".\n'


@pytest.mark.parametrize(("words", "is_repointed"), [("each thing", False), ("each thing for the job", True)])
def test_only_a_long_cited_title_is_looked_for_in_the_text(sandbox, words, is_repointed):
    changes, _ = moved(sandbox, {"notes.md": f'See `CLAUDE.md` "{words}".'})
    assert ("notes.md" in changes) == is_repointed


def test_a_link_through_a_symlink_is_repointed(sandbox):
    (sandbox.root / "GUIDE.md").symlink_to("CLAUDE.md")
    assert moved(sandbox, {"notes.md": "[x](GUIDE.md#style)"})[0]["notes.md"] == f"[x]({PART}#style)"


@pytest.mark.parametrize("path", ["CLAUDE.local.md", ".claude/rules/mine.md"])
def test_a_loaded_file_that_git_ignores_is_repointed(sandbox, path):
    files = {".gitignore": "CLAUDE.local.md\n.claude/\n", path: "[x](/CLAUDE.md#style)"}
    assert moved(sandbox, files)[0][path] == f"[x](/{PART}#style)"


def test_a_tracked_file_that_an_ignore_rule_matches_is_repointed(sandbox):
    sandbox.commit({"notes/n.md": "[x](../CLAUDE.md#style)"})
    assert moved(sandbox, {".gitignore": "notes/\n"})[0]["notes/n.md"] == f"[x](../{PART}#style)"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("notes.md", "[x](https://example.invalid/shop/blob/main/CLAUDE.md#{})"),
        ("site/page.html", '<a href="../CLAUDE.md#{}">x</a>'),
        ("lint.py", 'raise Error("see CLAUDE.md#{}")'),
        ("vendor/notes.md", "[x](../CLAUDE.md#{})"),
    ],
)
def test_an_anchor_that_cannot_be_repointed_is_listed(sandbox, path, text):
    files = {".doc-check.toml": 'exclude = ["vendor/**"]', path: f"{text.format('shop')}\n{text.format('style')}\n"}
    changes, result = moved(sandbox, files)
    assert path not in changes
    assert [(note.path, note.line, PART in note.text) for note in result.left] == [(path, 2, True)]


def test_every_relative_target_in_html_is_rebased(sandbox):
    html = (
        '<picture><source srcset="{0}a.png 1x, {0}b.png 2x,{0}c.png 3x, https://example.invalid/d.png 4x">\n'
        '<img src="{0}a.png"></picture><video poster=\'{0}p.jpg\' data="some words"></video>\n\n'
        '`<img srcset="a.png">`\n'
    )
    assert moved(sandbox, {}, style=html.format(""))[0][PART] == html.format("../")


def test_runs():
    assert runs([1, 2, 4, 7, 8]) == [range(1, 3), range(4, 5), range(7, 9)]
