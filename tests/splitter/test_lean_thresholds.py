"""Each threshold of --lean, from both sides."""

import pytest

from split_claude_md.frame import Frame
from split_claude_md.lean.planner import lean_plan
from split_claude_md.original import OriginalFile
from split_claude_md.plan import Route, lines_of
from support import bullets

BALLAST = "## Troubleshooting\n\n" + bullets(40, "- Fault {n} has a cause.")
CODE = {"web/a.ts": "", "web/b.ts": "", "web/c.ts": "", "src/a.py": ""}


def filler(size, word="Mark"):
    """A line of so many bytes."""
    return f"{word} ".ljust(size - 1, "x") + "\n"


def fence(size, language="python", word="Mark"):
    return f"```{language}\n{filler(size - 10 - len(language), word)}```\n\n"


def home(sandbox, text, ballast=BALLAST, files=None):
    """Where the plan puts the last line with "Mark" in it."""
    text = f"# Shop\n\n{text}\n{ballast}"
    original = OriginalFile(sandbox.write({"CLAUDE.md": text, **CODE, **(files or {})}).project(), "CLAUDE.md", 200)
    plan = lean_plan(original, Frame(original), Route.IMPORT)
    line = text[: text.rindex("Mark")].count("\n") + 1
    homes = [file.path.removeprefix(".claude/") for file in plan.files if line in lines_of(file.stretches)]
    return homes[0] if homes else "logs" if line in lines_of(plan.history) else "root"


def command_list(count):
    return "```sh\n" + bullets(count, "make test-{n:03} # forty bytes, with Mark") + "```\n\n"


def local(citations, size=500):
    return "## Checkout\n\n" + "".join(f"- Keep `{path}` " + filler(size // len(citations)) for path in citations)


WEB = ["web/a.ts", "web/b.ts", "web/c.ts"]
LEAVES = {
    "an example among rules": lambda size: "## Rules\n\nBe brief.\n\n" + fence(size),
    "an example that a rule leads in to": lambda size: "## Rules\n\nAlways write this:\n\n" + fence(size),
    "a table among rules": lambda size: "## Rules\n\n### Alpha\n\n| a |\n|---|\n" + filler(size, "| Mark"),
    "the overview": lambda size: "## Overview\n\n" + filler(size),
    "the main commands": lambda count: "## Commands\n\n" + command_list(count),
    "further commands": lambda count: "## Testing\n\n" + command_list(count),
    "text to a command": lambda size: "## Testing\n\n" + fence(size, "sh", "make test\nmake lint # Mark"),
    "a part of a section": lambda size: "## Alpha\n\nBe brief.\n\n" + fence(size),
    "dated sections": lambda count: bullets(count, "## 2026-01-0{n}: carts\n\n" + filler(300)),
    "reports of work": lambda count: "## Alpha\n\n" + bullets(count, "- Fixed " + filler(300).strip()),
    "words after a bare verb": lambda count: "## API\n\n" + bullets(9, "- Create Mark" + " something" * (13 - count)),
    "local orders": lambda size: "## Pages (`web/`)\n\nKeep " + filler(size),
    "citations of a folder": lambda count: local(WEB[:count]),
}


@pytest.mark.parametrize(
    ("what", "stays", "leaves"),
    [
        ("an example among rules", 190, 210),
        ("an example that a rule leads in to", 290, 310),
        ("a table among rules", 970, 1000),
        ("the overview", 1190, 1210),
        ("the main commands", 58, 63),
        ("further commands", 28, 33),
        ("text to a command", 290, 310),
        ("a part of a section", 190, 210),
        ("dated sections", 2, 3),
        ("reports of work", 2, 3),
        ("words after a bare verb", 6, 7),
        ("local orders", 380, 410),
        ("citations of a folder", 2, 3),
    ],
)
def test_text_stays_up_to_a_threshold(sandbox, what, stays, leaves):
    assert home(sandbox, LEAVES[what](stays)) == "root"
    assert home(sandbox, LEAVES[what](leaves)) != "root"


@pytest.mark.parametrize(("size", "expected"), [(390, "root"), (410, "notes/architecture.md")])
def test_a_split_must_save_something(sandbox, size, expected):
    assert home(sandbox, "## Architecture\n\n" + filler(size), ballast="") == expected


@pytest.mark.parametrize(
    ("title", "size", "expected"),
    [
        ("Recent changes", 390, "notes/reference.md"),
        ("Recent changes", 410, "logs"),
        ("Architecture", 690, "notes/reference.md"),
        ("Architecture", 710, "notes/architecture.md"),
        ("Tax links", 990, "notes/reference.md"),
        ("Tax links", 1010, "notes/tax-links.md"),
        ("Tax architecture", 1990, "notes/architecture.md"),
        ("Tax architecture", 2010, "notes/tax-architecture.md"),
    ],
)
def test_size_decides_the_file(sandbox, title, size, expected):
    assert home(sandbox, f"## Links\n\nNone.\n\n## {title}\n\n{filler(size)}") == expected


@pytest.mark.parametrize(("others", "expected"), [(["src/a.py"], "rules/web.md"), (["src/a.py", "src/b.py"], "root")])
def test_most_citations_must_agree(sandbox, others, expected):
    assert home(sandbox, local([*WEB, *others]), files={"src/b.py": ""}) == expected


@pytest.mark.parametrize(
    ("inside", "outside", "expected"),
    [(16, 0, "rules/web.md"), (17, 0, "root"), (12, 14, "rules/web.md"), (13, 14, "root")],
)
def test_a_folder_with_most_of_the_project_is_no_part_of_it(sandbox, inside, outside, expected):
    files = {f"web/{n}.ts": "" for n in range(inside)} | {f"src/{n}.py": "" for n in range(outside)}
    assert home(sandbox, local(WEB), files=files) == expected


@pytest.mark.parametrize(("entries", "config", "is_told"), [(8, True, False), (9, True, True), (9, False, False)])
def test_the_root_tells_of_search_where_there_are_many_files(sandbox, split, entries, config, is_told):
    log = "## Work log\n\n" + bullets(entries, "- 2026-01-0{n}: " + filler(80))
    sandbox.write({"CLAUDE.md": f"# Shop\n\n{log}\n{BALLAST}"} | ({".doc-check.toml": ""} if config else {}))
    split("--lean", "--write")
    assert ("`doc-check search`" in sandbox.read("CLAUDE.md")) == is_told


@pytest.mark.parametrize(("own_lines", "split_file"), [(9, "AGENTS.md"), (10, "CLAUDE.md")])
def test_a_file_that_only_passes_the_agent_on_is_followed(sandbox, split, own_lines, split_file):
    sandbox.write({"CLAUDE.md": "@AGENTS.md\n\n" + bullets(own_lines), "AGENTS.md": BALLAST})
    assert f"{split_file}: " in split("--lean")


@pytest.mark.parametrize(("lines", "imports"), [(100, 0), (120, 1)])
def test_imports_are_only_for_a_root_over_the_limit(sandbox, split, lines, imports):
    sandbox.write({"CLAUDE.md": "# Shop\n\n" + split.section("Rules", 80) + split.section("Alpha", lines) + BALLAST})
    split("--lean", "--write")
    assert sandbox.read("CLAUDE.md").count("@") == imports
