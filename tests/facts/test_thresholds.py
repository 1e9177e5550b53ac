"""Both sides of each bound that the tests of the rules do not reach."""

import pytest

RULES = "- Keep each migration small enough to undo by hand.\n"
NAMES = ["alpha", "bravo", "delta", "echo", "golf", "hotel", "india", "kilo", "lima", "mike", "oscar", "papa"]


def drifts(sandbox, ours, theirs, other="AGENTS.md"):
    return len(sandbox.write({"CLAUDE.md": ours, other: theirs}).findings("drifted-copy"))


@pytest.mark.parametrize(("others", "count"), [(6, 1), (7, 0)])
def test_wordings_that_start_and_end_alike(sandbox, others, count):
    form = "In every single case {} before you go home.\n\n"
    filler = "".join(form.format(" ".join(f"{name}{letter}" for letter in "abcdefghi")) for name in NAMES[:others])
    assert drifts(sandbox, form.format("wait 3 hours") + filler, form.format("wait 5 hours")) == count


@pytest.mark.parametrize(("places", "count"), [(4, 1), (5, 0)])
def test_places_of_one_wording(sandbox, places, count):
    assert drifts(sandbox, "Retry limit: 3\n\n" * places, "Retry limit: 5\n") == count


@pytest.mark.parametrize(("others", "count"), [(2, 1), (3, 0)])
def test_variants_of_one_wording(sandbox, others, count):
    form = "In development the main {} service listens on the local port {}.\n\n"
    filler = "".join(form.format(name, 80) for name in NAMES[:others])
    assert drifts(sandbox, form.format("mail", 25) + filler, form.format("mail", 26)) == count


@pytest.mark.parametrize(("added", "count"), [(8, 1), (9, 0)])
def test_changed_words(sandbox, added, count):
    rule = "Never touch any of the accounts root, admin"
    assert drifts(sandbox, rule, ", ".join([rule, *NAMES[:added]])) == count


@pytest.mark.parametrize(("length", "count"), [(120, 1), (121, 0)])
def test_longest_statement(sandbox, length, count):
    form = "Wait " + "long " * (length - 3) + "{} hours."
    assert drifts(sandbox, form.format(3), form.format(5)) == count


def test_three_values_are_a_series(sandbox):
    sandbox.write({"GEMINI.md": "Retry limit: 7\n"})
    assert drifts(sandbox, "Retry limit: 3\n", "Retry limit: 5\n") == 0


@pytest.mark.parametrize(("neighbour", "count"), [("Keep it all small.", 1), ("Keep it small.", 0)])
def test_words_of_a_neighbour(sandbox, neighbour, count):
    assert drifts(sandbox, f"{neighbour} Wait 3 hours.", f"{neighbour} Wait 5 hours.") == count


@pytest.mark.parametrize(("value", "count"), [("make check", 1), ("make check all", 0)])
def test_words_in_a_value(sandbox, value, count):
    assert drifts(sandbox, "The test command is `tox`.", f"The test command is `{value}`.") == count


@pytest.mark.parametrize(
    ("form", "count"), [("Keep the big {} branch green.", 1), ("Keep the {} branch all green.", 0)]
)
def test_words_before_a_value(sandbox, form, count):
    assert drifts(sandbox, RULES + form.format("main"), RULES + form.format("stable")) == count


@pytest.mark.parametrize(("exact", "count"), [(221, 1), (220, 0)])
def test_a_rough_count(sandbox, exact, count):
    assert drifts(sandbox, "We have about 200 tools.", f"Run all {exact} tools.") == count


@pytest.mark.parametrize(("mentions", "count"), [(12, 1), (13, 0)])
def test_mentions_of_a_count(sandbox, mentions, count):
    assert drifts(sandbox, "We have 20 tools.\n\n" * (mentions - 1), "Run all 22 tools.") == count


@pytest.mark.parametrize(
    ("ours", "count"),
    [
        ("Protected accounts:\n- a1\n- b1\n", 1),
        ("Protected accounts:\n- a1\n", 0),
        ("Accounts:\n- a1\n- b1\n", 0),
        ("## Protected accounts\n- a1\n- the mail bot\n", 1),
        ("## Protected accounts\n- a1\n- the old mail bot\n", 0),
    ],
)
def test_what_makes_a_list(sandbox, ours, count):
    assert drifts(sandbox, ours, ours + "- z9\n") == count


@pytest.mark.parametrize(("others", "count"), [(1, 1), (2, 0)])
def test_lists_under_one_lead_in(sandbox, others, count):
    listed = "Protected accounts:\n- a1\n- b1\n"
    assert drifts(sandbox, f"{listed}\n" * (others + 1), listed + "- z9\n") == count


@pytest.mark.parametrize(("then", "count"), [(10, 1), (11, 0)])
def test_a_folder_that_shrank(sandbox, then, count):
    sandbox.commit({"CLAUDE.md": f"`src/` has {then} files.\n", **{f"src/{n}.py": "" for n in range(then)}})
    assert len(sandbox.commit({f"src/{n}.py": None for n in range(1, then)}).findings("stale-fact")) == count


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (f"- {'one ' * 6}\n  {'X' * 60}\n- B\n", 0),
        (f"- one {'one ' * 6}\n  {'X' * 60}\n- B\n", 1),
        (f"- {'X' * 40}\n- {'Y' * 40}\n", 0),
        (f"- {'X' * 40}\n- {'Y' * 40}\n- Z\n", 1),
        (f"- {'X' * 280}\n", 1),
        (f"- {'X' * 250}\n", 0),
    ],
)
def test_fragments_count_for_less_than_prose(sandbox, text, count):
    assert len(sandbox.write({"CLAUDE.md": text, "a/CLAUDE.md": text}).findings("repeated-text")) == count
