"""For generated documents, a split loses nothing and undo restores the bytes."""

import re
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from doc_check.edit.writer.undo import SPLITS
from split_claude_md.original import OriginalFile
from split_claude_md.plan import Route
from split_claude_md.planner import make_plan
from split_claude_md.split import settled
from support import Sandbox

LIMIT = 50
TITLES = ["Testing", "Architecture", "Notes", "Todo", "결제", "配送", "🚀", "Git history"]
# Each `§` becomes a word that is found nowhere else.
BLOCKS = [
    *(f"{'#' * level} {title}" for title in TITLES for level in (1, 2, 2, 3)),
    "Setext\n---",
    *["§ and §.", "- §\n- §\n  - §", "1. §\n\n   §\n2. §", "Do these:\n- §\n- §"] * 4,
    "```\n## §\n\n§\n```",
    "~~~~\n```\n§\n~~~~",
    "| a |\n|---|\n| § |",
    "> §\n> ###### §",
    "<details>\n\n###### §\n\n§\n\n</details>",
    "<!-- a remark -->",
    '<a name="here"></a>',
    "---",
    "§ [a](a.md) [t](#testing) [n](#notes-1) [h](#here) ![m](m.png) [r]",
    "[r]: a.md",
    "§ @a.md",
    '§ `CLAUDE.md` "Architecture"',
]


def planned(project, is_lean, route):
    original = OriginalFile(project, "CLAUDE.md", LIMIT)
    planner = partial(make_plan, original, is_lean, route)
    plan = planner()
    return plan.homes and settled(plan, planner)


def numbered(text):
    numbers = count()
    return re.sub("§", lambda _: f"w{next(numbers)}w", text)


def words_with_titles(documents):
    """Each word, and the titles that it stands under."""
    return {
        word[0]: [section.title for section in document.sections_over(word.start()) if section.level < 6]
        for document in documents
        for word in re.finditer(r"w\d+w", document.text)
    }


@settings(max_examples=20)
@given(
    blocks=st.lists(st.sampled_from(BLOCKS), min_size=25, max_size=60),
    start=st.sampled_from(["", "\ufeff", "---\nowner: me\n---\n"]),
    newline=st.sampled_from(["\n", "\r\n"]),
    end=st.sampled_from(["", "\n"]),
    route=st.sampled_from([Route.IMPORT, Route.RULE]),
)
def test_nothing_is_lost_and_undo_restores_the_bytes(blocks, start, newline, end, route):
    text = numbered(start + "\n\n".join(["# Shop", *blocks]) + end).replace("\n", newline)
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(Path(folder), git=False).write({"CLAUDE.md": text, "a.md": "A\n", "m.png": ""})
        project, original = sandbox.project(), sandbox.snapshot()
        split = planned(project, False, route)
        assume(split)
        split.ensure_proven()
        SPLITS.write(project.repo, "CLAUDE.md", split.result.changes)

        loaded = [file.document for file in sandbox.project().loader.context().files]
        before, after = words_with_titles([project.library.open("CLAUDE.md")]), words_with_titles(loaded)
        assert after.keys() == before.keys()
        for word, titles in before.items():
            if titles and titles[0] not in ("Shop", "🚀"):
                assert after[word][0].removesuffix(" (continued)").removesuffix(" (계속)") == titles[0]

        SPLITS.undo(project.repo.location, "CLAUDE.md")
        assert sandbox.snapshot() == original


LEAN_BLOCKS = [
    *BLOCKS,
    *["## Rules", "## Releases", "### Recent changes", "## API", "### 2026-01-05: §"] * 3,
    *["Never § it.", "- §\n- Never § it.", "| a |\n|---|\n| Never § it |\n| § |", "```sh\n# NEVER § it\nrm\n\n§\n```"]
    * 2,
    *["```\n" + "§ is a long line of an example\n" * 9 + "```"] * 12,
]


@settings(max_examples=15)
@given(blocks=st.lists(st.sampled_from(LEAN_BLOCKS), min_size=25, max_size=60))
def test_a_lean_split_loses_nothing_and_keeps_every_prohibition_loaded(blocks):
    text = numbered("\n\n".join(["# Shop", *blocks]))
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(Path(folder), git=False).write({"CLAUDE.md": text, "a.md": "A\n", "m.png": ""})
        split = planned(sandbox.project(), True, Route.IMPORT)
        assume(split)
        split.ensure_proven()
        changes = split.result.changes
        written = b"".join(data for path, data in changes.items() if "summary" not in path).decode()
        assert set(re.findall(r"w\d+w", written)) == set(re.findall(r"w\d+w", text))
        assert len(re.findall(r"Never w\d+w", written)) == len(re.findall(r"Never w\d+w", text))
        loaded = "".join(file.document.text for file in split.after.loader.context().files)
        assert set(re.findall(r"Never w\d+w", loaded)) == set(re.findall(r"Never w\d+w", text))
