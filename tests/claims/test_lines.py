import pytest

from support import CODE

HEADER = "import os\nimport re\nimport sys\n"
CITE = "The retry is in `a.py:5-6`.\n"


def cited(sandbox, text=CITE):
    return sandbox.commit({"CLAUDE.md": text, "a.py": CODE})


def test_past_the_end(sandbox):
    [finding] = sandbox.write({"CLAUDE.md": "`a.py:3` and `a.py:2-4`\n", "a.py": "a\nb\nc\n"}).findings()
    assert (finding.message, finding.edits) == ("`a.py` has 3 lines, so line 2-4 is past its end", ())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("`a.py:5-6`", "`a.py:8-9`"),
        ("See a.py:9.", "See a.py:12."),
        ("`a.py:5:3`", "`a.py:8:3`"),
        ("[x](a.py#L5-L6)", "[x](a.py#L8-L9)"),
        ("[x](a.py#L5C2-L6C9)", "[x](a.py#L8C2-L9C9)"),
        ("[`a.py:5-6`](a.py#L5-L6)", "[`a.py:8-9`](a.py#L8-L9)"),
        ("\ufeffOne `a.py:5`\r\n\r\nTwo `a.py:8`\r\n", "\ufeffOne `a.py:8`\r\n\r\nTwo `a.py:11`\r\n"),
    ],
)
def test_the_fix_follows_the_code_and_then_rests(sandbox, old, new):
    cited(sandbox, old).commit({"a.py": HEADER + CODE})
    assert sandbox.fixes() == {"CLAUDE.md": new}
    assert sandbox.write({"CLAUDE.md": new}).findings() == []
    assert sandbox.commit().findings() == []


def test_code_that_moved_up_from_past_the_end(sandbox):
    cited(sandbox, "`a.py:39`\n").write({"a.py": CODE[CODE.index("def step_10") :]})
    assert sandbox.fixes() == {"CLAUDE.md": "`a.py:19`\n"}


@pytest.mark.parametrize("code", [CODE + HEADER, CODE.replace("step_2(", "stage_2("), CODE.replace("\n", "\r\n")])
def test_code_that_stayed_in_place(sandbox, code):
    assert cited(sandbox).commit({"a.py": code}).findings() == []


def test_code_that_was_copied_is_not_guessed(sandbox):
    assert cited(sandbox).commit({"a.py": HEADER + CODE * 2}).fixes() == {}


def test_a_list_of_lines_is_reported_but_not_half_fixed(sandbox):
    [finding] = cited(sandbox, "`a.py:5,9`\n").commit({"a.py": HEADER + CODE}).findings()
    assert not finding.edits


def test_rewording_after_the_move_makes_the_fix_uncertain(sandbox):
    cited(sandbox).commit({"a.py": HEADER + CODE}).commit({"CLAUDE.md": "Our retry is in `a.py:5-6`.\n"})
    [finding] = sandbox.findings()
    assert "moved to 8-9" in finding.message
    assert not finding.edits


def test_rewording_before_the_move_does_not(sandbox):
    cited(sandbox).commit({"CLAUDE.md": "Retries: `a.py:5-6`.\n"}).commit({"a.py": HEADER + CODE})
    assert sandbox.fixes() == {"CLAUDE.md": "Retries: `a.py:8-9`.\n"}


def test_a_citation_is_followed_into_another_document(sandbox):
    cited(sandbox).commit({"a.py": HEADER + CODE}).commit({"CLAUDE.md": "# P\n", ".claude/retry.md": CITE})
    assert sandbox.fixes() == {".claude/retry.md": CITE.replace("5-6", "8-9")}


def test_a_citation_is_dated_on_its_branch(sandbox):
    sandbox.commit({"CLAUDE.md": "# P\n", "a.py": CODE}).git("switch", "-qc", "notes")
    sandbox.commit({"CLAUDE.md": CITE}).git("switch", "-q", "main")
    sandbox.commit({"a.py": HEADER + CODE}).git("merge", "-q", "--no-edit", "notes")
    assert sandbox.fixes() == {"CLAUDE.md": CITE.replace("5-6", "8-9")}


def test_history_and_examples_are_exempt(sandbox):
    sandbox.commit({"CLAUDE.md": "```sh\ncat a.py:5\n```\n", ".claude/archive/a.md": CITE, "a.py": CODE})
    assert sandbox.commit({"a.py": HEADER + CODE}).findings() == []


def test_a_common_line_is_found_by_its_neighbours(sandbox):
    code = "if first_condition:\n    return None\nif second_condition:\n    return None\n"
    sandbox.commit({"CLAUDE.md": "`a.py:4`\n", "a.py": code}).commit({"a.py": "return None\n" + code})
    assert sandbox.fixes() == {"CLAUDE.md": "`a.py:5`\n"}


@pytest.mark.parametrize(("added", "fixes"), [(2, {"CLAUDE.md": "`a.py:5-10`\n"}), (3, {})])
def test_a_range_that_grew_much_gets_no_fix(sandbox, added, fixes):
    lines = [f"value_{n} = compute_the_value({n})\n" for n in range(12)]
    sandbox.commit({"CLAUDE.md": "`a.py:5-8`\n", "a.py": "".join(lines)})
    sandbox.commit({"a.py": "".join(lines[:6] + ["other()\n"] * added + lines[6:])})
    assert (len(sandbox.findings("broken-line")), sandbox.fixes()) == (1, fixes)


@pytest.mark.parametrize(
    ("text", "is_fixed"),
    [
        ("`step_2()` is at `a.py:5`.", True),
        ("`a.py:5-6` has `step_2`, which `step_3` follows.", True),
        ("The `retry` is at `a.py:5`.", True),
        ("`step_2()` is at `a.py:6`.", False),
        ("See step_7 at [a.py:5](a.py#L5).", False),
        ("| Name | Place |\n|-|-|\n| `step_7` | `a.py:5` |", False),
    ],
)
def test_a_citation_that_was_never_right_gets_no_fix(sandbox, text, is_fixed):
    [finding] = cited(sandbox, text + "\n").commit({"a.py": HEADER + CODE}).findings("broken-line")
    assert bool(finding.edits) == is_fixed


@pytest.mark.parametrize("text", ["## 2026-03-01\n\n" + CITE, "On 2026-03-01 the retry is in `a.py:5`.\n"])
def test_a_dated_entry_keeps_the_lines_of_its_day(sandbox, text):
    assert cited(sandbox, text).commit({"a.py": HEADER + CODE}).findings("broken-line") == []


def test_a_table_that_was_made_again_is_left_alone(sandbox):
    cited(sandbox, "- `a.py:5`\n").commit({"CLAUDE.md": "- `a.py:5`\n- `a.py:8`\n", "a.py": HEADER + CODE})
    assert sandbox.findings() == []


def test_the_line_in_a_sample_command_is_no_citation(sandbox):
    assert cited(sandbox, "Run one test with `bin/test a.py:420`.\n").findings() == []
