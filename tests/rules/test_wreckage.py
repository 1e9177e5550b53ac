"""unclosed-fence and merge-conflict."""

import pytest

CONFLICT = "<<<<<<< HEAD\nUse tabs.\n=======\nUse spaces.\n>>>>>>> side\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("# P\n\n```sh\nls\n\n## Rules\n", 3),
        ("````\nls\n```\n\n## Rules\n", 1),
        ("~~~\nls\n```\n\n## Rules\n", 1),
        ("```\nls\n```\n", None),
        ("Text.\n\n```\n", None),
        ("Text.\n\n```\n</output>\n", None),
        ("- Item\n  ```\n  ls\n\n## Rules\n", None),
        ("Text.\n\n    ls\n", None),
    ],
)
def test_unclosed_fence(sandbox, text, line):
    found = sandbox.write({"CLAUDE.md": text}).spots("unclosed-fence")
    assert found == ([f"CLAUDE.md:{line}:1 warning"] if line else [])


def test_the_cure_covers_a_nested_fence(sandbox):
    [found] = sandbox.write({"CLAUDE.md": "```markdown\n```sh\nls\n```\n```\n\n## Rules\n"}).findings("unclosed-fence")
    assert (found.span.line, "four backticks" in found.cure) == (5, True)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"# P\n\n{CONFLICT}\n{CONFLICT}", [3, 9]),
        (f"---\n{CONFLICT}---\nText.\n", [2]),
        ("Use tabs.\n>>>>>>> side\n", [2]),
        (f"```\n{CONFLICT}```\n", []),
        (f"<example>\n{CONFLICT}</example>\n", []),
        ("Title\n=======\n\nLook for `<<<<<<< HEAD`.\n", []),
        ("<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n", []),
    ],
)
def test_merge_conflict(sandbox, text, lines):
    assert sandbox.write({"CLAUDE.md": text}).spots("merge-conflict") == [f"CLAUDE.md:{line}:1 error" for line in lines]
