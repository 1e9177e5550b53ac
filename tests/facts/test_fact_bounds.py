"""Thresholds of the rules on facts and quotations, from both sides. The sizes are literal."""

import pytest

RULES = "- Keep each migration small enough to undo by hand.\n"
NODE = {"package.json": '{"engines": {"node": ">=22"}}'}


def drifts(sandbox, ours, theirs):
    return len(sandbox.write({"CLAUDE.md": ours, "AGENTS.md": theirs}).findings("drifted-copy"))


@pytest.mark.parametrize(("one", "other", "count"), [(10, 20, 1), (10, 21, 0), (5, 7, 1), (4, 7, 0)])
def test_totals_are_compared_from_five_on_and_up_to_twice_each_other(sandbox, one, other, count):
    assert drifts(sandbox, f"We have {one} tools.\n", f"Run all {other} tools.\n") == count


@pytest.mark.parametrize(("level", "count"), [("##", 1), ("###", 0)])
def test_like_statements_in_sibling_subsections_are_cases_of_one_kind(sandbox, level, count):
    form = "{} {}\n\nRetry each failed upload {} times.\n\n"
    text = "# Shop\n\n" + form.format(level, "Overview", 3) + form.format(level, "Notes", 5)
    assert len(sandbox.write({"CLAUDE.md": text}).findings("drifted-copy")) == count


@pytest.mark.parametrize(("between", "count"), [(5, 0), (6, 1)])
def test_a_line_in_bold_is_the_subject_of_six_blocks(sandbox, between, count):
    form = "**{}**\n\n" + "So.\n\n" * between + "Retry each failed upload {} times.\n"
    assert drifts(sandbox, form.format("Mail", 3), form.format("Billing", 5)) == count


@pytest.mark.parametrize(("length", "count"), [(80, 0), (81, 1)])
def test_a_lead_in_of_eighty_characters_is_the_subject_of_its_list(sandbox, length, count):
    def text(subject, times):
        return f"{subject} ".ljust(length - 1, "x") + f":\n\n- Retry each failed upload {times} times.\n"

    assert drifts(sandbox, text("Mail", 3), text("Billing", 5)) == count


@pytest.mark.parametrize(("ours", "theirs", "count"), [("grey", "gray", 0), ("release", "relaxed", 1)])
def test_words_that_are_spelled_much_alike_are_one_value(sandbox, ours, theirs, count):
    form = RULES + "- Releases are cut from the {} branch.\n"
    assert drifts(sandbox, form.format(ours), form.format(theirs)) == count


@pytest.mark.parametrize(("limits", "count"), [(("", ""), 1), ((" for 3 days", " for 5 days"), 0)])
def test_a_count_and_its_list_may_change_together_but_nothing_more(sandbox, limits, count):
    ours = f"Never touch these 2 protected accounts of the shop: root, admin, on any host{limits[0]}.\n"
    theirs = f"Never touch these 3 protected accounts of the shop: root, admin, mail, on any host{limits[1]}.\n"
    assert drifts(sandbox, ours, theirs) == count


@pytest.mark.parametrize(("lines", "count"), [(6, 1), (7, 0)])
def test_twin_commands_are_near_copies_up_to_eight_lines_apart(sandbox, lines, count):
    extra = "".join(f"\n{'x' * n}\n" for n in range(1, lines + 1))
    sandbox.write({".claude/commands/a.md": f"{RULES}Wait 5 minutes.\n\n"})
    sandbox.write({".cursor/commands/a.md": f"{RULES}Wait 9 minutes.\n{extra}"})
    assert len(sandbox.findings("drifted-copy")) == count


@pytest.mark.parametrize(("releases", "count"), [((18, 20), 2), ((16, 18, 20), 0)])
def test_a_file_that_names_three_releases_of_a_language_is_a_guide_to_them(sandbox, releases, count):
    text = "".join(f"- Node {release}\n" for release in releases)
    assert len(sandbox.write({**NODE, "CLAUDE.md": text}).findings("stale-fact")) == count


@pytest.mark.parametrize(("reach", "count"), [(24, 1), (25, 0)])
def test_a_word_such_as_requires_is_about_a_version_close_behind_it(sandbox, reach, count):
    text = "The shop (" + "requires ".ljust(reach - 1, "x") + " Node 18) is small.\n"
    assert len(sandbox.write({**NODE, "CLAUDE.md": text}).findings("stale-fact")) == count


@pytest.mark.parametrize(("length", "count"), [(600, 1), (601, 0)])
def test_a_quotation_has_at_most_600_characters(sandbox, length, count):
    words = "keep the core ".ljust(length, "x")
    sandbox.commit({"docs/a.md": words + "\n", "CLAUDE.md": f'`docs/a.md` says "{words}".\n'})
    assert len(sandbox.commit({"docs/a.md": "Other words.\n"}).findings("broken-quote")) == count


@pytest.mark.parametrize(("opening", "count"), [("Never retry any uploads ", 1), ("Never retry any upload ", 0)])
def test_a_command_is_compared_with_a_rule_whose_first_24_characters_are_the_same(sandbox, opening, count):
    form = opening + "{} times in a row.\n"
    sandbox.write({"CLAUDE.md": RULES + "- " + form.format(3), ".claude/commands/a.md": RULES + "- " + form.format(5)})
    assert len(sandbox.findings("drifted-copy")) == count
